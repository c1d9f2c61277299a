//! A search as the runner sees it in any protocol: its limits, and what the engine says of it.

use std::fmt;
use std::time::Duration;

use super::clock::Clock;

/// What an engine may spend on a move.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// White's and Black's, if the engine has a clock.
    pub clocks: Option<[Clock; 2]>,
    pub move_time: Option<Duration>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

/// For the side that moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Score {
    Centi(i32),
    Mate(i32),
}

impl Score {
    /// In hundredths of a man, with a forced result beyond any threshold.
    pub fn centi(self) -> i32 {
        match self {
            Score::Centi(centi) => centi.max(-i32::MAX),
            Score::Mate(moves) if moves > 0 => i32::MAX,
            Score::Mate(_) => -i32::MAX,
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Score::Centi(centi) => write!(f, "{:+.2}", f64::from(centi) / 100.0),
            Score::Mate(moves) => write!(f, "{}M{}", if moves > 0 { '+' } else { '-' }, moves.unsigned_abs()),
        }
    }
}

/// The last that an engine said about its best line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Info {
    pub score: Option<Score>,
    pub depth: Option<u32>,
    pub nps: Option<u64>,
}

pub(super) struct Answer {
    pub best_move: String,
    /// The reply that the engine expects.
    pub guess: Option<String>,
    pub info: Info,
    pub used: Duration,
}
