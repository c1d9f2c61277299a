//! Files as people save and type them, through the library and the commands.
#![cfg(feature = "cli")]

mod clean;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod encodings;
mod leniency;
mod lists;
mod players;
mod rules;
mod run;
mod typed;
