//! The solver's limits, and the count of work against them.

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
    pub limit: Option<Limit>,
    /// What one board's graph may take.
    max_bytes: usize,
    max_nodes: u64,
    turn_ends: u64,
    next_poll: u64,
    stop: &'a dyn Fn() -> bool,
}

impl<'a> Meter<'a> {
    pub fn new(max_nodes: u64, max_bytes: usize, stop: &'a dyn Fn() -> bool) -> Meter<'a> {
        Meter { nodes: 0, limit: None, max_bytes, max_nodes, turn_ends: 0, next_poll: 0, stop }
    }

    /// Gives the next question this many nodes.
    pub fn start_turn(&mut self, nodes: u64) {
        self.turn_ends = self.nodes.saturating_add(nodes);
    }

    /// Counts work on a graph that now takes `bytes`.
    pub fn spend(&mut self, nodes: u64, bytes: usize) {
        self.nodes += nodes;
        if self.nodes >= self.max_nodes {
            self.limit = Some(Limit::Nodes);
        } else if bytes >= self.max_bytes {
            self.limit = Some(Limit::Memory);
        } else if self.nodes >= self.next_poll {
            self.next_poll = self.nodes + POLL_INTERVAL;
            self.limit = self.limit.or_else(|| (self.stop)().then_some(Limit::Stopped));
        }
    }

    pub fn turn_is_over(&self) -> bool {
        self.limit.is_some() || self.nodes >= self.turn_ends
    }
}
