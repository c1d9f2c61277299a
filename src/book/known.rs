//! What a look-up gives, whatever the kind of book.

use std::cmp::Reverse;

use anyhow::{Result, ensure};

use super::entry::Entry;
use super::key;
use super::value::{self, Value};
use crate::rules::{Move, Position};
use crate::search::Verdict;
use crate::tables::Wdl;

/// A move, and what a book says of it. All is for the side that plays it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BookMove {
    /// The move.
    pub mv: Move,
    /// How often the book plays it, relative to the position's other moves; 0 if never.
    pub weight: u32,
    /// In hundredths of a man, unless the book was made from games.
    pub score: Option<i32>,
    /// The result under best play, if the book is nearly sure of it.
    pub verdict: Option<Wdl>,
    /// Whether the verdict is certain.
    pub proved: bool,
    /// Whether the move looks good at a glance. If it loses all the same, it is a trap.
    pub natural: bool,
    /// From 0 to 100, how narrow a path it leaves the opponent, if the book goes on after it.
    pub difficulty: Option<u32>,
}

impl BookMove {
    /// The score as people read it, which tells the length of a forced win.
    pub fn shown_score(&self) -> Option<Verdict> {
        self.score.map(value::shown)
    }
}

/// What a grown book says of a position as a whole.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) struct Grade {
    pub value: Value,
    /// For the side to move.
    pub difficulty: u8,
}

pub(crate) struct Known {
    /// Nothing in a weighted book.
    pub grade: Option<Grade>,
    /// The best first, and never empty.
    pub moves: Vec<BookMove>,
}

impl Known {
    /// Looks a position up with `get`, which finds the entry of a key.
    pub(super) fn graded(
        position: &Position,
        margin: u8,
        get: impl Fn(&[u8]) -> Result<Option<Entry>>,
    ) -> Result<Option<Known>> {
        let Some(entry) = get(&key::of(position))? else { return Ok(None) };
        let options = key::options(position);
        ensure!(options.len() == entry.moves.len(), "it is damaged: it has the wrong moves for {position}");
        let below = options.iter().map(|(_, key)| Ok(get(key)?.map(|below| below.difficulty)));
        let below = below.collect::<Result<Vec<_>>>()?;
        let weights = entry.weights(margin, |place| below[place].unwrap_or(0));
        let mut places: Vec<_> = (0..options.len()).collect();
        places.sort_by_key(|&place| Reverse((entry.moves[place].value.rank(), weights[place])));
        let book_move = |place: usize| {
            let rating = entry.moves[place];
            BookMove {
                mv: options[place].0,
                weight: weights[place],
                score: Some(rating.value.score.into()),
                verdict: rating.value.verdict(),
                proved: rating.value.is_proved(),
                natural: rating.natural,
                difficulty: below[place].map(u32::from),
            }
        };
        let grade = Some(Grade { value: entry.value(), difficulty: entry.difficulty });
        Ok(Some(Known { grade, moves: places.into_iter().map(book_move).collect() }))
    }

    /// The moves that the book plays, the most played first.
    pub fn played(mut self) -> Vec<BookMove> {
        self.moves.retain(|entry| entry.weight > 0);
        self.moves.sort_by_key(|entry| Reverse(entry.weight));
        self.moves
    }

    /// At `variety` 0 the most played move; at 50 one in proportion to the weights; at 100 any alike.
    pub fn choose(self, variety: u32, random: &mut fastrand::Rng) -> Option<BookMove> {
        let moves = self.played();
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
