//! The solver's limits, and the count of work against them.

use std::cell::Cell;
use std::rc::Rc;

/// Positions between calls of the stop callback: about a millisecond.
const POLL_INTERVAL: u64 = 2048;

/// What ended a search that had questions left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Nodes,
    Memory,
    Stopped,
}

pub(super) struct Meter<'a> {
    /// Positions looked at, each time that they are.
    pub nodes: u64,
    /// That count, for whoever answers `stop`.
    pub shown: Rc<Cell<u64>>,
    pub limit: Option<Limit>,
    pub max_bytes: usize,
    /// What the graph may take in this turn.
    graph_room: usize,
    max_nodes: u64,
    turn_ends: u64,
    next_poll: u64,
    pub stop: &'a dyn Fn() -> bool,
}

impl<'a> Meter<'a> {
    pub fn new(max_nodes: u64, max_bytes: usize, stop: &'a dyn Fn() -> bool) -> Meter<'a> {
        Meter {
            nodes: 0,
            shown: Rc::default(),
            limit: None,
            max_bytes,
            graph_room: 0,
            max_nodes,
            turn_ends: 0,
            next_poll: 0,
            stop,
        }
    }

    pub fn nodes_left(&self) -> u64 {
        self.max_nodes.saturating_sub(self.nodes)
    }

    /// Gives df-pn this many nodes, and its graph this many bytes.
    pub fn start_turn(&mut self, nodes: u64, graph_room: usize) {
        (self.turn_ends, self.graph_room) = (self.nodes.saturating_add(nodes), graph_room);
    }

    /// Counts work on a graph that now takes `bytes`.
    pub fn spend_on_graph(&mut self, nodes: u64, bytes: usize) {
        self.spend(nodes);
        if bytes >= self.graph_room {
            self.turn_ends = 0;
        }
    }

    pub fn spend(&mut self, nodes: u64) {
        self.nodes += nodes;
        self.shown.set(self.nodes);
        if self.nodes >= self.max_nodes {
            self.limit = Some(Limit::Nodes);
        } else if self.nodes >= self.next_poll || nodes == 0 {
            // A turn that got nothing done may have been stopped.
            self.next_poll = self.nodes + POLL_INTERVAL;
            self.limit = self.limit.or_else(|| (self.stop)().then_some(Limit::Stopped));
        }
    }

    pub fn turn_is_over(&self) -> bool {
        self.limit.is_some() || self.nodes >= self.turn_ends
    }
}
