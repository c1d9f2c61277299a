//! When a search should end.

use std::time::Duration;

use crate::rules::Move;

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Clock {
    pub remaining: Duration,
    /// Added after the move.
    pub increment: Duration,
    pub moves_to_go: Option<u32>,
}

/// The search ends at the first limit that it meets. With none it runs until it is stopped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Limits {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// No iteration starts after this many nodes, so that none is wasted.
    pub soft_nodes: Option<u64>,
    pub move_time: Option<Duration>,
    pub clock: Option<Clock>,
    /// Ends the search on finding a win in this many moves or fewer.
    pub mate: Option<u32>,
    /// Time that a move loses on its way to the other side's clock.
    pub overhead: Duration,
    /// If there are any, only these moves are searched.
    pub only: Vec<Move>,
}

impl Limits {
    pub fn nodes(nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..Limits::default() }
    }

    pub fn depth(depth: u32) -> Limits {
        Limits { depth: Some(depth), ..Limits::default() }
    }

    pub fn is_bounded(&self) -> bool {
        self.depth.is_some()
            || self.nodes.is_some()
            || self.soft_nodes.is_some()
            || self.move_time.is_some()
            || self.clock.is_some()
            || self.mate.is_some()
    }
}
