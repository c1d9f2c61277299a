//! When a search should end.

use std::time::Duration;

use crate::rules::Move;

/// No iteration is deeper than this.
pub(crate) const MAX_DEPTH: u32 = 100;

/// No line is searched further than this.
pub(super) const MAX_PLY: usize = 128;

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The time that is left.
    pub remaining: Duration,
    /// Added after the move.
    pub increment: Duration,
    /// The moves until the clock is next refilled, if it ever is.
    pub moves_to_go: Option<u32>,
}

/// The search ends at the first limit that it meets. With none it runs until it is stopped, or
/// until it has solved the position.
///
/// ```
/// # use std::time::Duration;
/// let mut limits = shashki::Limits::depth(20);
/// limits.move_time = Some(Duration::from_secs(1));
/// assert!(limits.is_bounded());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Plies, of which at most 100 count. Forced moves and the captures that end a line come on top.
    pub depth: Option<u32>,
    /// Positions to visit. On one thread such a search is repeatable.
    pub nodes: Option<u64>,
    /// No iteration starts after this many nodes, so that none is wasted.
    pub(crate) soft_nodes: Option<u64>,
    /// The time for this move.
    pub move_time: Option<Duration>,
    /// A game's clock, from which the engine takes what it thinks the move is worth.
    pub clock: Option<Clock>,
    /// Ends the search on finding a win in this many moves or fewer.
    pub mate: Option<u32>,
    /// The part of `clock` that each move loses on its way to the other side.
    pub overhead: Duration,
    /// If there are any, only the legal ones of these moves are searched.
    pub only: Vec<Move>,
}

impl Limits {
    /// A search of this many positions.
    pub fn nodes(nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..Limits::default() }
    }

    /// A search of this many plies.
    pub fn depth(depth: u32) -> Limits {
        Limits { depth: Some(depth), ..Limits::default() }
    }

    /// A search of this length.
    pub fn time(time: Duration) -> Limits {
        Limits { move_time: Some(time), ..Limits::default() }
    }

    /// A move in a game with this clock.
    pub fn clock(clock: Clock) -> Limits {
        Limits { clock: Some(clock), ..Limits::default() }
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.clock.is_some()
    }

    /// Whether there is any limit.
    pub fn is_bounded(&self) -> bool {
        self.depth.is_some()
            || self.nodes.is_some()
            || self.soft_nodes.is_some()
            || self.is_timed()
            || self.mate.is_some()
    }
}
