//! What a search has found.

use std::time::Duration;

use super::score::{Score, Verdict};
use crate::rules::Move;
use crate::tables::Wdl;

/// One of the best moves, with the play that the engine expects after it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// In the search's own units.
    pub(crate) score: Score,
    /// The score for the side to move. In Vigman it is the sum over the games that still run.
    pub verdict: Verdict,
    /// The result for the side to move, if the tables or the search have made it certain.
    pub result: Option<Wdl>,
    /// The expected wins, draws and losses in a thousand games.
    pub chances: [u32; 3],
    /// Never empty.
    pub moves: Vec<Move>,
}

impl Line {
    /// The moves in the written notation, with spaces between.
    pub fn text(&self) -> String {
        self.moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
    }
}

/// The state of a search after an iteration, or at its end.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The plies of the last iteration that finished; 0 for a book move.
    pub depth: u32,
    /// The plies of its longest principal line.
    pub deepest: u32,
    /// The positions visited, by all threads.
    pub nodes: u64,
    /// The positions that the endgame tables answered.
    pub table_hits: u64,
    /// How many hash entries in a thousand are from this search.
    pub hash_full: u32,
    /// The time since the search's [`Control`](super::Control) was made.
    pub elapsed: Duration,
    /// Best first; empty only without a legal move.
    pub lines: Vec<Line>,
}

impl Report {
    /// The move to play, unless there is none.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first().map(|line| line.moves[0])
    }

    /// The move to ponder on.
    pub fn expected_reply(&self) -> Option<Move> {
        self.lines.first()?.moves.get(1).copied()
    }

    /// The speed, over all threads.
    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)) as u64
    }
}
