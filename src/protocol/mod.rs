//! The text protocols: lines in, lines out, over one engine.
//!
//! `uci` and `hub` decide what a line means, and act on it through `host`. `session` runs each
//! search on the caller's thread, and `serve` runs it on another while it goes on reading.

mod board_state;
mod host;
pub(crate) mod hub;
#[cfg(feature = "cli")]
mod outlet;
#[cfg(feature = "cli")]
mod serve;
mod session;
mod text;
mod uci;

#[cfg(feature = "cli")]
pub(crate) use board_state::outcome_json;
#[cfg(feature = "cli")]
pub(crate) use serve::serve;
#[cfg(feature = "cli")]
pub(crate) use session::Dialect;
pub use session::Session;
