//! Plumbing that several layers share. It knows nothing about draughts.

pub(crate) mod cpu;
#[cfg(feature = "cli")]
pub(crate) mod database;
#[cfg(feature = "cli")]
pub(crate) mod files;
pub(crate) mod format;
#[cfg(feature = "cli")]
pub(crate) mod home;
#[cfg(feature = "cli")]
pub(crate) mod interrupt;
#[cfg(feature = "cli")]
pub(crate) mod lines;
pub(crate) mod lock;
pub(crate) mod memory;
pub(crate) mod message;
#[cfg(feature = "cli")]
pub(crate) mod progress;
#[cfg(feature = "cli")]
pub(crate) mod shard;
pub(crate) mod shipped;
