//! What is proved of a position or a move, and how a move that falls short is refuted.

use std::fmt;

use serde_json::{Value, json};

use super::forest::{Forest, Place, Turn};
use super::graph::Bounds;
use crate::rules::{Color, Move};
use crate::study::lines::{names, with_forced_captures};
use crate::tables::Wdl;

/// What is proved of a position or a move, for the side to move. Move counts are left aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finding {
    Win,
    Draw,
    Loss,
    /// A draw or a loss.
    NoWin,
    Unknown,
}

impl Finding {
    pub(super) fn of(bounds: Bounds) -> Finding {
        match (bounds.least.signum(), bounds.most.signum()) {
            (1, _) => Finding::Win,
            (_, -1) => Finding::Loss,
            (0, 0) => Finding::Draw,
            (_, 0) => Finding::NoWin,
            _ => Finding::Unknown,
        }
    }

    /// The result, if it is proved.
    pub fn result(self) -> Option<Wdl> {
        [Some(Wdl::Win), Some(Wdl::Draw), Some(Wdl::Loss), None, None][self as usize]
    }

    pub fn falls_short_of(self, goal: Wdl) -> bool {
        self.result().map_or(self == Finding::NoWin && goal == Wdl::Win, |result| result < goal)
    }

    /// What a move does that should have done better.
    pub fn as_failure(self) -> &'static str {
        ["wins", "only draws", "loses", "does not win", "is not proved"][self as usize]
    }

    pub(super) fn winner(self, mover: Color) -> Option<Color> {
        match self {
            Finding::Win => Some(mover),
            Finding::Loss => Some(!mover),
            _ => None,
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["win", "draw", "loss", "no win", "unknown"][*self as usize])
    }
}

/// A move that does not reach the goal, or is not proved to.
pub(crate) struct Try {
    pub mv: Move,
    pub finding: Finding,
    /// A reply that is proved to refute it, with the captures that must follow.
    pub refutation: Vec<Move>,
}

impl Try {
    pub(super) fn of(forest: &mut Forest, place: &Place, turn: &Turn, goal: Wdl) -> Try {
        let after = turn.from(place);
        let finding = Finding::of(forest.bounds(&after, place.side()));
        let reply = finding.falls_short_of(goal).then(|| forest.best_turn(&after)).flatten();
        let refutation = reply.map(|reply| with_forced_captures(&after.game, &[reply.mv]));
        Try { mv: turn.mv, finding, refutation: refutation.unwrap_or_default() }
    }

    pub(super) fn to_json(&self) -> Value {
        let (mv, result) = (self.mv.to_string(), self.finding.to_string());
        json!({ "move": mv, "result": result, "refutation": names(&self.refutation) })
    }
}
