//! Matches between engines: who plays what, the games themselves, and what the results mean.

mod adjudication;
mod client;
mod clock;
mod command_line;
mod contents;
mod dialect;
mod difference;
mod elo;
mod group;
mod journal;
mod openings;
mod plan;
mod played;
mod player;
mod process;
mod referee;
mod runner;
mod search;
mod settings;
mod sprt;
mod standings;
mod suites;

pub(crate) use adjudication::{Adjudication, DrawRule, ResignRule};
pub(crate) use journal::{Journal, State};
pub(crate) use openings::Openings;
pub(crate) use plan::{Format, Plan};
pub(crate) use played::Played;
pub(crate) use player::Player;
pub(crate) use runner::{introduce, run};
pub(crate) use sprt::{Model, Sprt, Verdict};
pub(crate) use standings::{Pairing, Standings, Totals};
pub(crate) use suites::Suite;
