//! Opening books. `docs/books.md` is the manual.
//!
//! A book is grown in a database (`store`), as a `graph` of positions with a value for every move.
//! `plan` chooses where it grows, and `examine` searches there. It can be packed into a small file
//! (`packed`), which needs no database to read. A book from games has only weights (`weighted`).

#[cfg(feature = "cli")]
mod backup;
#[cfg(feature = "cli")]
pub(crate) mod draft;
mod entry;
#[cfg(feature = "cli")]
pub(crate) mod examine;
mod format;
#[cfg(feature = "cli")]
pub(crate) mod from_games;
#[cfg(feature = "cli")]
mod graph;
#[cfg(feature = "cli")]
pub(crate) mod grow;
pub(crate) mod key;
mod known;
#[cfg(feature = "cli")]
pub(crate) mod pack;
mod packed;
#[cfg(feature = "cli")]
mod plan;
mod source;
#[cfg(feature = "cli")]
pub(crate) mod store;
#[cfg(all(test, feature = "cli"))]
mod tests;
pub(crate) mod value;
mod weighted;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

#[cfg(target_family = "wasm")]
pub(crate) use format::FORMAT;
pub use known::BookMove;
pub(crate) use known::Known;
use source::Source;
use weighted::Weighted;

use crate::rules::{Position, Variant};
use crate::support::format::FileError;
use crate::support::shipped::shipped;

/// An opening book for one game.
///
/// ```
/// # use shashki::{Book, Position, Variant, Wdl};
/// let start = Position::start(Variant::Russian);
/// let moves = Book::built_in().all_moves(&start);
/// assert!(moves.iter().any(|entry| entry.mv.to_string() == "c3-d4" && entry.verdict == Some(Wdl::Draw)));
/// assert!(Book::built_in().moves(&start).iter().all(|entry| entry.weight > 0));
/// ```
pub struct Book(Source);

impl fmt::Debug for Book {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Book").field("variant", &self.variant()).finish_non_exhaustive()
    }
}

impl Book {
    /// The Russian book in the binary. In WebAssembly it is empty until it has been supplied.
    pub fn built_in() -> Arc<Book> {
        let empty = || Book(Source::Weighted(Weighted::new(Variant::Russian, String::new()))).into();
        Book::built_in_for(Variant::Russian).unwrap_or_else(empty)
    }

    /// The book in the binary for a game, if there is one: for Russian and Brazilian. In WebAssembly
    /// there is none until the page has supplied `russian.book` or `brazilian.book`.
    pub fn built_in_for(variant: Variant) -> Option<Arc<Book>> {
        static OPENED: [OnceLock<Arc<Book>>; Variant::ALL.len()] = [const { OnceLock::new() }; _];
        let bytes = match variant {
            Variant::Russian => shipped!("russian.book"),
            Variant::Brazilian => shipped!("brazilian.book"),
            _ => None,
        }?;
        let open = || Book::from_static(bytes).expect("the tests read the built-in books").into();
        Some(OPENED[variant as usize].get_or_init(open).clone())
    }

    /// Opens a book that `shashki book` has written. Without the feature `cli`, a grown book must be
    /// packed first.
    pub fn load(path: impl AsRef<Path>) -> Result<Book, FileError> {
        Source::load(path.as_ref(), false).map(Book)
    }

    pub(crate) fn from_static(bytes: &'static [u8]) -> anyhow::Result<Book> {
        Source::read(bytes, Into::into).map(Book)
    }

    /// The game that it is for.
    pub fn variant(&self) -> Variant {
        self.0.variant()
    }

    /// The moves that the book plays, the most played first. None of them loses.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        self.known(position).map(Known::played).unwrap_or_default()
    }

    /// Every move that the book knows, the best first. In a grown book these are all the legal ones.
    pub fn all_moves(&self, position: &Position) -> Vec<BookMove> {
        self.known(position).map(|known| known.moves).unwrap_or_default()
    }

    fn known(&self, position: &Position) -> Option<Known> {
        self.look_up(position).inspect_err(|error| log::error!("{error}")).ok()?
    }

    /// It fails where a book that is read piece by piece turns out to be damaged.
    pub(crate) fn look_up(&self, position: &Position) -> anyhow::Result<Option<Known>> {
        if position.variant() == self.variant() { self.0.get(position) } else { Ok(None) }
    }
}
