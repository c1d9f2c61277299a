//! Tools for study: the solver, the opening explorer, and what they share with the game review.
//!
//! Nothing here starts a thread or reads a clock, so it all runs as WebAssembly too.

mod explore;
mod filter;
pub(crate) mod judge;
pub(crate) mod lines;
mod solve;

pub(crate) use explore::{Explorer, Sighting, Tally};
pub(crate) use filter::{Filter, MAX_NAMESAKES, WantedResult, known_tag, player};
pub(crate) use solve::{Finding, Limit, Solution, SolveLimits, solve};
