//! Books of version 1: a few moves for each position, with weights. `book import` writes them.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};

use super::known::{BookMove, Known};
use super::value::SCORES;
use crate::rules::{Position, Variant};
#[cfg(feature = "cli")]
use crate::support::format::Format;

/// The file is text: the variant, the settings that built the book, then a position a line.
pub(crate) struct Weighted {
    pub variant: Variant,
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub settings: String,
    /// From a FEN to its moves, each as `MOVE,WEIGHT,SCORE`. They are parsed when looked up.
    pub entries: BTreeMap<String, String>,
}

impl Weighted {
    pub const VERSION: u32 = 1;

    pub fn new(variant: Variant, settings: String) -> Weighted {
        Weighted { variant, settings, entries: BTreeMap::new() }
    }

    pub fn read(payload: &[u8]) -> Result<Weighted> {
        let mut lines = std::str::from_utf8(payload)?.lines();
        let (Some(variant), Some(settings)) = (lines.next(), lines.next()) else {
            bail!("the book has no header")
        };
        let mut book = Weighted::new(variant.parse()?, settings.to_owned());
        for (index, line) in lines.enumerate() {
            let (fen, moves) =
                line.split_once(' ').with_context(|| format!("entry {} is malformed", index + 1))?;
            book.entries.insert(fen.to_owned(), moves.to_owned());
        }
        Ok(book)
    }

    pub fn get(&self, position: &Position) -> Option<Known> {
        known(position, self.entries.get(&position.to_string())?)
    }
}

#[cfg(feature = "cli")]
impl Weighted {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut text = format!("{}\n{}\n", self.variant, self.settings);
        text.extend(self.entries.iter().flat_map(|(fen, moves)| [fen, " ", moves, "\n"]));
        super::format::sealed(Format { version: Weighted::VERSION, ..super::format::FORMAT }, text.as_bytes())
    }

    pub fn insert(&mut self, fen: String, mut moves: Vec<(crate::rules::Move, u32)>) {
        moves.sort_by_key(|&(_, weight)| std::cmp::Reverse(weight));
        let written: Vec<_> = moves.iter().map(|(mv, weight)| format!("{mv},{weight},")).collect();
        self.entries.insert(fen, written.join(" "));
    }

    /// The margin, if an earlier release's `book build` made the book.
    pub fn searched_margin(&self) -> Option<u8> {
        self.settings.strip_prefix("search of ")?.rsplit(' ').next()?.parse().ok()
    }
}

/// What the moves of one line of the file say.
pub(super) fn known(position: &Position, moves: &str) -> Option<Known> {
    let read = |text: &str| {
        let mut fields = text.split(',');
        Some(BookMove {
            mv: position.parse_move(fields.next()?).ok()?,
            weight: fields.next()?.parse::<u32>().ok()?.max(1),
            score: fields.next()?.parse().ok().filter(|score| SCORES.contains(score)).map(i32::from),
            verdict: None,
            proved: false,
            natural: false,
            difficulty: None,
        })
    };
    let moves: Vec<_> = moves.split(' ').filter_map(read).collect();
    (!moves.is_empty()).then_some(Known { grade: None, moves })
}
