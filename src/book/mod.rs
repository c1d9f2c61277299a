//! Opening books: for each position, the moves worth playing and how often.

#[cfg(feature = "cli")]
pub(crate) mod from_games;
#[cfg(feature = "cli")]
pub(crate) mod grow;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};

use crate::rules::{Move, Position, Variant};
use crate::support::format::{FileError, Format, load};
use crate::support::shipped::shipped;

/// The payload is text: the variant, the settings that built the book, then a position a line.
/// FENs and written moves, unlike hash keys, mean the same in every release.
pub(crate) const FORMAT: Format = Format { name: "book", magic: *b"SHASHBOK", version: 1 };
const MAX_FILE_SIZE: u64 = 256 << 20;

/// A move that a book recommends.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BookMove {
    /// The move.
    pub mv: Move,
    /// Relative to the other moves of the position; at least 1.
    pub weight: u32,
    /// In hundredths of a man for the side that plays it, if a search chose the move.
    pub score: Option<i32>,
}

/// An opening book for one game.
///
/// ```
/// # use shashki::{Book, Position, Variant};
/// let moves = Book::built_in().moves(&Position::start(Variant::Russian));
/// assert!(moves.iter().any(|entry| entry.mv.to_string() == "c3-d4"));
/// ```
#[derive(Debug, PartialEq, Eq)]
pub struct Book {
    pub(crate) variant: Variant,
    pub(crate) settings: String,
    /// From a FEN to its moves, each as `MOVE,WEIGHT,SCORE`. They are parsed when looked up.
    entries: BTreeMap<String, String>,
}

impl Book {
    pub(crate) fn new(variant: Variant, settings: String) -> Book {
        Book { variant, settings, entries: BTreeMap::new() }
    }

    /// The Russian book in the binary, unpacked on first use.
    pub fn built_in() -> Arc<Book> {
        static UNPACKED: OnceLock<Arc<Book>> = OnceLock::new();
        let Some(bytes) = shipped!("russian.book") else {
            return Arc::new(Book::new(Variant::Russian, String::new()));
        };
        let unpack = || Arc::new(Book::from_bytes(bytes).expect("the tests read the built-in book"));
        UNPACKED.get_or_init(unpack).clone()
    }

    /// Reads a book that `shashki book` has written.
    pub fn load(path: impl AsRef<Path>) -> Result<Book, FileError> {
        load(path.as_ref(), MAX_FILE_SIZE, Book::from_bytes)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Book> {
        let mut lines = std::str::from_utf8(FORMAT.open(bytes)?)?.lines();
        let (Some(variant), Some(settings)) = (lines.next(), lines.next()) else {
            bail!("the book has no header")
        };
        let mut book = Book::new(variant.parse()?, settings.to_owned());
        for (index, line) in lines.enumerate() {
            let (fen, moves) =
                line.split_once(' ').with_context(|| format!("entry {} is malformed", index + 1))?;
            book.entries.insert(fen.to_owned(), moves.to_owned());
        }
        Ok(book)
    }

    #[cfg(any(test, feature = "cli"))]
    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut text = format!("{}\n{}\n", self.variant, self.settings);
        text.extend(self.entries.iter().flat_map(|(fen, moves)| [fen, " ", moves, "\n"]));
        let bytes = FORMAT.seal(text.as_bytes());
        anyhow::ensure!(
            bytes.len() as u64 <= MAX_FILE_SIZE,
            "the book would pass the limit of {MAX_FILE_SIZE} bytes"
        );
        Ok(bytes)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    #[cfg(any(test, feature = "cli"))]
    pub(crate) fn insert(&mut self, position: &Position, mut moves: Vec<BookMove>) {
        moves.sort_by_key(|entry| std::cmp::Reverse(entry.weight));
        let written = moves.iter().map(|BookMove { mv, weight, score }| {
            format!("{mv},{weight},{}", score.map(|score| score.to_string()).unwrap_or_default())
        });
        self.entries.insert(position.to_string(), written.collect::<Vec<_>>().join(" "));
    }

    /// The book's moves, the most played first.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let entry = self.entries.get(&position.to_string()).filter(|_| position.variant() == self.variant);
        let read = |text: &str| {
            let mut fields = text.split(',');
            let mv = position.parse_move(fields.next()?).ok()?;
            Some(BookMove {
                mv,
                weight: fields.next()?.parse::<u32>().ok()?.max(1),
                score: fields.next()?.parse().ok(),
            })
        };
        entry.iter().flat_map(|moves| moves.split(' ')).filter_map(read).collect()
    }

    /// At `variety` 0 the first move; at 50 one in proportion to the weights; at 100 any alike.
    pub(crate) fn choose(
        &self,
        position: &Position,
        variety: u32,
        random: &mut fastrand::Rng,
    ) -> Option<BookMove> {
        let moves = self.moves(position);
        let (best, sharpness) = (f64::from(moves.first()?.weight), 100.0 / f64::from(variety.max(1)) - 1.0);
        let chance = |entry: &BookMove| (f64::from(entry.weight) / best).powf(sharpness);
        let mut left = if variety == 0 { 0.0 } else { random.f64() * moves.iter().map(chance).sum::<f64>() };
        let chosen = moves.iter().find(|entry| {
            left -= chance(entry);
            left < 0.0
        });
        chosen.or(moves.first()).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variety_runs_from_the_best_move_to_all_alike() {
        let start = Position::start(Variant::Russian);
        let entry = |text, weight| BookMove { mv: start.parse_move(text).unwrap(), weight, score: Some(-3) };
        let mut book = Book::new(Variant::Russian, "test".into());
        book.insert(&start, vec![entry("a3-b4", 10), entry("c3-d4", 90)]);
        let book = Book::from_bytes(&book.to_bytes().unwrap()).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let mut rare = |variety| {
            (0..1000)
                .filter(|_| book.choose(&start, variety, &mut random) == Some(entry("a3-b4", 10)))
                .count()
        };
        assert_eq!(rare(0), 0);
        assert!((70..130).contains(&rare(50)));
        assert!((450..550).contains(&rare(100)));
        assert_eq!(book.moves(&Position::start(Variant::Poddavki)), []);
    }
}
