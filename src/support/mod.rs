//! Plumbing that several layers share. It knows nothing about draughts.

#[cfg(feature = "cli")]
pub(crate) mod files;
pub(crate) mod format;
#[cfg(feature = "cli")]
pub(crate) mod interrupt;
pub(crate) mod lines;
#[cfg(feature = "cli")]
pub(crate) mod progress;
#[cfg(feature = "cli")]
pub(crate) mod shard;
