//! Plumbing that several layers share. It knows nothing about draughts.

pub(crate) mod files;
pub(crate) mod interrupt;
pub(crate) mod lines;
pub(crate) mod progress;
pub(crate) mod shard;
