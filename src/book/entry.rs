//! What a grown book knows of one position, and which of its moves are played.

use super::value::{Bounds, Value};
use crate::tables::Wdl;

/// A move is played e times as often for this many points more of appeal.
const APPEAL_SPREAD: f32 = 4.0;
const TOP_WEIGHT: f32 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rating {
    /// By the search of the position itself, and by proofs.
    pub searched: Value,
    /// Backed up from the positions below, where the book has them.
    pub value: Value,
    /// Whether the move looks good at a glance.
    pub natural: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    /// What the search was given.
    pub nodes: u64,
    /// The result that a proof guarantees, though it may not say by which move.
    pub least: Wdl,
    /// The chance in a hundred that natural moves soon spoil the result of the side to move.
    pub difficulty: u8,
    /// One for each of [`options`](super::key::options), so never empty.
    pub moves: Vec<Rating>,
}

impl Entry {
    pub const MOST_DIFFICULTY: u8 = 100;

    pub fn value(&self) -> Value {
        self.value_of(self.moves.iter().map(|rating| rating.value))
    }

    /// The position's value if its moves have these.
    pub fn value_of(&self, moves: impl Iterator<Item = Value>) -> Value {
        Value::of_choice(moves).within(Bounds { least: self.least, most: Wdl::Win })
    }

    /// How often to play each move, where 0 is never. `difficulty` gives the opponent's after a move.
    ///
    /// A move is played only if no other is surer of a result, it does not lose, and its score is within
    /// `margin` of the best. Its appeal is the opponent's difficulty, less the hundredths that it gives up.
    pub fn weights(&self, margin: u8, difficulty: impl Fn(usize) -> u8) -> Vec<u32> {
        let standing = |value: Value| (value.verdict() == Some(Wdl::Win), value.holds());
        let values = || self.moves.iter().map(|rating| rating.value);
        let best = values().max_by_key(|&value| (standing(value), value.rank())).unwrap_or(Value::LEVEL);
        let appeal = |(place, value): (usize, Value)| {
            let given_up = (best.score - value.score).max(0);
            let is_played = standing(value) == standing(best)
                && value.verdict() != Some(Wdl::Loss)
                && given_up <= margin.into();
            is_played.then(|| i16::from(difficulty(place)) - given_up)
        };
        let appeals: Vec<_> = values().enumerate().map(appeal).collect();
        let top = appeals.iter().flatten().copied().max().unwrap_or(0);
        let weight =
            |appeal: i16| (TOP_WEIGHT * (f32::from(appeal - top) / APPEAL_SPREAD).exp()).ceil() as u32;
        appeals.into_iter().map(|appeal| appeal.map_or(0, weight)).collect()
    }

    /// Takes in another entry for the same position: the longer search, and all that either has proved.
    #[cfg(feature = "cli")]
    pub fn absorb(&mut self, mut other: Entry) {
        if other.nodes > self.nodes {
            std::mem::swap(self, &mut other);
        }
        self.least = self.least.max(other.least);
        for (own, other) in self.moves.iter_mut().zip(other.moves) {
            own.learn(other.searched.bounds);
        }
    }
}

#[cfg(feature = "cli")]
impl Rating {
    pub fn learn(&mut self, bounds: Bounds) {
        (self.searched, self.value) = (self.searched.within(bounds), self.value.within(bounds));
    }
}
