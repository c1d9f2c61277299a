//! What a review found.

use crate::rules::{Move, Position};
use crate::search::Chances;
use crate::study::judge::Assessment;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mark {
    OnlyMove,
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub const ALL: [Mark; 4] = [Mark::OnlyMove, Mark::Inaccuracy, Mark::Mistake, Mark::Blunder];

    /// For a move after which its player's chances are `played` instead of `best`. A change of the
    /// result is worth half a point, so a quarter means that it is more likely than not.
    pub fn for_mistake(best: Chances, played: Chances) -> Option<Mark> {
        match best.expected() - played.expected() {
            _ if changes_result(best, played) => Some(Mark::Blunder),
            0.25.. => Some(Mark::Mistake),
            0.10.. => Some(Mark::Inaccuracy),
            _ => None,
        }
    }

    pub fn glyph(self) -> u8 {
        [1, 6, 2, 4][self as usize]
    }

    pub fn sign(self) -> &'static str {
        ["!", "?!", "?", "??"][self as usize]
    }
}

/// Whether both results are sure or nearly so, and the second is worse.
pub(super) fn changes_result(best: Chances, other: Chances) -> bool {
    best.verdict().zip(other.verdict()).is_some_and(|(best, other)| other < best)
}

/// A mark and its grounds.
pub(crate) struct Remark {
    pub mark: Mark,
    /// The share of a point that the move gave away, or that any other would have.
    pub stake: f32,
    /// Instead of a mistake; empty for an only move.
    pub better: Vec<Move>,
    /// Best play after the move.
    pub sequel: Vec<Move>,
}

pub(crate) struct ReviewedMove {
    pub before: Position,
    pub mv: Move,
    pub after: Assessment,
    /// The share of a point given away, if there was a choice.
    pub loss: Option<f32>,
    pub remark: Option<Remark>,
}

impl ReviewedMove {
    pub fn mark(&self) -> Option<Mark> {
        self.remark.as_ref().map(|remark| remark.mark)
    }

    /// Whether a line starts with this move.
    pub fn starts(&self, line: &[Move]) -> bool {
        line.first().is_some_and(|first| self.before.same_move(first, &self.mv))
    }
}

pub(crate) struct Review {
    pub start: Assessment,
    pub moves: Vec<ReviewedMove>,
}
