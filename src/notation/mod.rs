//! Moves, positions and games as text.

mod described;
mod diagram;
mod encoding;
mod expected;
mod fen;
mod layout;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) mod list;
mod moves;
mod named;
mod pattern;
pub mod pdn;
pub(crate) mod squares;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) mod svg;
mod table;
mod text;

pub(crate) use diagram::diagram;
pub use fen::FenError;
pub use moves::MoveError;

/// The start of a user's text, quoted, safe to put in a one-line message.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let start: String = text.chars().take(LONGEST).collect();
    format!("{start:?}{}", if start.len() < text.len() { "…" } else { "" })
}
