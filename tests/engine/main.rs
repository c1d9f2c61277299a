//! The binary, as front ends and scripts use it.

#![cfg(feature = "cli")]

mod commands;
#[path = "../common/mod.rs"]
mod common;
mod examples;
mod games;
mod hub;
mod robustness;
mod search;
mod server;
mod talk;
mod training;
mod truth;
mod uci;
