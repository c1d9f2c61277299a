//! The engine as programs use it. It knows no protocol.
//!
//! [`Engine`] searches any game that it is given. [`Controller`] adds what a text protocol needs:
//! a current game, and options that are set by name.

mod api;
pub(crate) mod bench;
mod controller;
pub(crate) mod options;
#[cfg(target_family = "wasm")]
mod supply;

pub use api::Engine;
pub(crate) use controller::{Controller, Event, Request, Task};
pub(crate) use options::Setting;
#[cfg(target_family = "wasm")]
pub use supply::supply;
