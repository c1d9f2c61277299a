//! Games as PDN 3.0: a streaming reader, a tree for each game, and a writer.
//!
//! A [`Reader`] gives a [`Record`] or a [`PdnError`] for each game of a file, and a record displays as
//! clean PDN. Every move is checked, so a record holds legal moves only.
//!
//! ```
//! use shashki::pdn::{GameResult, Reader};
//! use shashki::{Color, Variant};
//!
//! let file = "[White \"Sokov\"] 1. cd4 fe5?! {bold} 2. d:f6 2-0";
//! for game in Reader::new(file.as_bytes(), Variant::Russian) {
//!     let record = game?;
//!     assert_eq!(record.tag("White"), Some("Sokov"));
//!     assert_eq!(record.result, GameResult::Win(Color::White));
//!     assert_eq!(record.main_line().nodes()[1].comments, ["bold"]);
//!     assert!(record.to_string().contains("1. c3-d4 f6-e5?! {bold} 2. d4:f6 *"));
//! }
//! # Ok::<(), shashki::pdn::PdnError>(())
//! ```

mod aside;
mod ballots;
mod draft;
mod error;
mod extents;
mod header;
pub(super) mod headings;
mod lexer;
mod movetext;
mod numbers;
mod options;
mod pasted;
mod reader;
mod record;
mod remarks;
mod steps;
mod tags;
#[cfg(test)]
mod tests;
pub(super) mod words;
mod writer;

pub use super::encoding::{Encoding, UnknownEncoding};
pub use error::{Cause, PdnError};
pub(crate) use movetext::MAX_NESTING;
pub(crate) use options::ChosenRules;
pub(super) use options::Options;
#[cfg(feature = "cli")]
pub(crate) use pasted::play_line;
pub(super) use pasted::read_choices;
pub use pasted::{LineError, play_moves};
pub use reader::Reader;
pub(crate) use record::FirstPly;
pub use record::{GameResult, Line, Node, Record};
pub use writer::Style;
