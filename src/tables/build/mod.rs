//! Building and verifying a set of files. `docs/tables.md` describes the method.

mod army;
mod builder;
mod cell;
mod check;
mod finished;
mod job;
mod memo;
mod pack;
mod pair;
mod routes;
mod schedule;
mod seed;
mod solve;
mod tile;
mod transcript;
mod verifier;

pub(crate) use builder::{Build, Needs};
pub(super) use job::with_flat_type;
pub(crate) use job::{Job, Tally};
pub(crate) use verifier::Sample;
