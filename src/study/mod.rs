//! Tools for study: the solver, exercises, the opening explorer, and what they share with the game review.
//!
//! Nothing here reads a clock or needs a thread, so it runs as WebAssembly too.

#[cfg(feature = "cli")]
mod campaign;
pub(crate) mod certainty;
#[cfg(feature = "cli")]
pub(crate) mod certificate;
mod claim;
pub(crate) mod exercise;
mod explore;
mod filter;
mod guide;
pub(crate) mod judge;
pub(crate) mod lines;
mod plain;
mod prover;
mod solve;

#[cfg(feature = "cli")]
pub(crate) use campaign::{Campaign, Front};
pub(crate) use claim::Claim;
pub(crate) use explore::{Explorer, Sighting, Tally};
pub(crate) use filter::{Filter, MAX_NAMESAKES, WantedResult, known_tag, player};
#[cfg(feature = "cli")]
pub(crate) use prover::Store;
#[cfg(feature = "cli")]
pub(crate) use solve::solve_and_certify;
pub(crate) use solve::{
    Finding, Limit, Ruling, Solution, SolveLimits, Step, Try, solve_claim, solve_watched,
};
