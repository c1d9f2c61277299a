//! Better guesses, from a search that is small beside the proof that it chooses.

use super::knowledge::Knowledge;
use super::scout::{Node, Scout, Scouting};
use super::size::{Entry, Size};
use crate::rules::{Board, with_variant};
use crate::support::cpu::with_cpu;

/// Positions between calls of the stop callback: about a millisecond.
const POLL_INTERVAL: u64 = 2048;
/// A depth is the logarithm of the lines to follow, times this.
const DEPTH_UNITS: f32 = 4.0;
/// The depth for each unit of size,
const DEPTH_PER_SIZE: f32 = 1.93;
/// from this size on.
const LEAST_SIZE: f32 = 3.45;
/// Deeper look-aheads would take minutes each.
const MAX_DEPTH: f32 = 48.0;
/// The depth that an attacker's move costs even if it is the only hard one.
const MOVE_COST: f32 = 1.41;
/// How far the attacker's easier moves are searched less deeply.
const FOCUS: f32 = 0.85;
/// The holder's moves are deepened by this much at a time,
const DEPTH_STEP: f32 = 8.0;
/// and each unit of depth that one lacks may hide this much of a gain.
const OPTIMISM: f32 = 0.15;
/// How far a move may fall behind the next best before its look-ahead is cut off.
const SLACK: f32 = 0.65;
/// A formation that the proof has already makes lines transpose.
const FORMATION_BONUS: f32 = 0.39;
/// It counts for more where cycles must close.
const CYCLE_BONUS: f32 = 8.0;
/// A planned move has work behind it that its size does not show.
const PLAN_BONUS: f32 = 2.5;

/// One thread's means for one turn.
pub(super) struct Worker<'a> {
    pub known: &'a Knowledge<'a>,
    pub scout: Box<dyn Scouting + 'a>,
    /// Positions looked at.
    pub clock: u64,
    turn_ends: u64,
    next_poll: u64,
    stop: &'a dyn Fn() -> bool,
}

/// The holder's best move, by its place among the nodes.
pub(super) struct Pick {
    pub place: usize,
    /// The size of the next best, or its own if that is larger.
    pub rival: f32,
}

impl<'a> Worker<'a> {
    /// The clock starts at `clock`, and the turn lasts `nodes`.
    pub fn new(known: &'a Knowledge<'a>, clock: u64, nodes: u64, stop: &'a dyn Fn() -> bool) -> Self {
        let scout = with_variant!(known.variant, B => with_cpu!(!B::SPEC.towers, cpu => Box::new(Scout::<B, _>::new(known, cpu)) as Box<dyn Scouting>));
        let (turn_ends, next_poll) = (clock.saturating_add(nodes), clock + POLL_INTERVAL);
        Worker { known, scout, clock, turn_ends, next_poll, stop }
    }

    pub fn turn_is_over(&mut self) -> bool {
        if self.clock >= self.next_poll {
            self.next_poll = self.clock + POLL_INTERVAL;
            if (self.stop)() {
                self.turn_ends = 0;
            }
        }
        self.clock >= self.turn_ends
    }

    pub fn expand(&mut self, node: &Node, nodes: &mut Vec<Node>) {
        self.clock += self.scout.expand(node.key, nodes);
    }

    /// Chooses among the holder's moves, which are the nodes from `first` on, with as much care as
    /// the size of the proof deserves. Sizes above `limit` are all as bad as each other.
    pub fn choose(&mut self, nodes: &mut Vec<Node>, first: usize, limit: f32) -> Pick {
        let least = Size::of_any(nodes[first..].iter().map(|node| node.size)).log();
        let most = if self.known.needs_cycles(nodes[first].key) { 0.0 } else { MAX_DEPTH };
        self.pick(nodes, first, ((least - LEAST_SIZE) * DEPTH_PER_SIZE).min(most) as u8, limit)
    }

    fn pick(&mut self, nodes: &mut Vec<Node>, first: usize, depth: u8, limit: f32) -> Pick {
        loop {
            let (mut place, mut best, mut second) = (first, f32::INFINITY, f32::INFINITY);
            for (nth, node) in nodes.iter().enumerate().skip(first) {
                let hope = self.hope(node, depth, limit);
                if hope < best {
                    (place, best, second) = (nth, hope, best);
                } else {
                    second = second.min(hope);
                }
            }
            let node = nodes[place];
            let rival = if node.size.is_open() { node.size.log() + (second - best) } else { second };
            if !node.size.is_open() || node.depth >= depth || best > limit || self.turn_is_over() {
                return Pick { place, rival };
            }
            let deeper = depth.min(node.depth + DEPTH_STEP as u8);
            nodes[place] = self.foresee(node, nodes, deeper, limit.min(rival + SLACK));
        }
    }

    /// The least that a move may turn out to cost. One that is over the limit gets no bonus: if it were
    /// chosen the limit would have to rise, and could do so at every step of an endless line.
    fn hope(&self, node: &Node, depth: u8, limit: f32) -> f32 {
        let hope = node.size.log() - OPTIMISM * f32::from(depth.saturating_sub(node.depth));
        if node.size.log() > limit {
            return hope;
        }
        let bonus = if self.known.needs_cycles(node.key) { CYCLE_BONUS } else { FORMATION_BONUS };
        let familiar = if self.known.formations.has(node.formation) { bonus } else { 0.0 };
        let planned = if node.depth == Entry::PLANNED { PLAN_BONUS } else { 0.0 };
        hope - familiar - planned
    }

    /// Backs up the sizes below an open node. `nodes` is only room to work in.
    fn foresee(&mut self, node: Node, nodes: &mut Vec<Node>, depth: u8, limit: f32) -> Node {
        let (first, started) = (nodes.len(), self.clock);
        self.expand(&node, nodes);
        let size = if node.key.holder_moves() {
            self.pick(nodes, first, depth - 1, limit);
            Size::of_any(nodes[first..].iter().map(|node| node.size))
        } else {
            self.foresee_attacks(nodes, first, depth, limit)
        };
        nodes.truncate(first);
        if size.is_open() && self.turn_is_over() {
            return node;
        }
        self.known.note(node.key, Entry::new(size, depth, self.clock - started));
        Node { size, depth, ..node }
    }

    /// Each move gets a share of the lines that goes by its share of the proof.
    fn foresee_attacks(&mut self, nodes: &mut Vec<Node>, first: usize, depth: u8, limit: f32) -> Size {
        let total = |nodes: &[Node]| Size::of_all(nodes[first..].iter().map(|node| node.size));
        let before = total(nodes);
        if !before.is_open() || f32::from(depth) < MOVE_COST + 1.0 {
            return before;
        }
        nodes[first..].sort_unstable_by(|a, b| b.size.log().total_cmp(&a.size.log()));
        let mut size = before;
        for place in first..nodes.len() {
            let node = nodes[place];
            let share = (node.size.log() - before.log()).min(0.0) * DEPTH_UNITS * FOCUS;
            let deeper = (f32::from(depth) - MOVE_COST + share) as u8;
            if size.log() > limit || !size.is_open() || self.turn_is_over() {
                break;
            } else if node.size.is_open() && node.depth < deeper {
                nodes[place] = self.foresee(node, nodes, deeper, limit);
                size = total(nodes);
            }
        }
        size
    }
}
