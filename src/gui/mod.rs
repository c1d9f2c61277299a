//! The board in a browser. The page in `web/` knows no rules of its own: it plays and analyses over
//! the UCI dialect, and asks `service` for all else. Both reach it through `server`, or as WebAssembly.

#[cfg(feature = "cli")]
pub(crate) mod server;
mod service;

pub use service::answer_board;
