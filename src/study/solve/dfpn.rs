//! Depth-first proof-number search (df-pn) over a graph with transpositions and cycles.

use super::graph::{Graph, Id, Numbers};
use super::meter::Meter;
use crate::rules::Color;

/// No line is followed further than this in one descent.
const MAX_PLIES: usize = 200;
/// A move back to a position on the path counts as this many times harder to prove than that position.
const CYCLE_PENALTY: f32 = 16.0;
/// The 1+ε trick: a side stays with a move until it is this many times harder than the second best,
/// which saves switching to and fro.
const ATTACKER_PATIENCE: f32 = 1.3;
const DEFENDER_PATIENCE: f32 = 2.0;
/// Weak proof numbers: transpositions make a plain sum too large, so all but the largest child count
/// for only this much.
const UNSHARED: f32 = 0.4;

/// A node's numbers as its mover sees them.
#[derive(Clone, Copy)]
struct Effort {
    /// To get what the mover wants, for which one move is enough.
    one: f32,
    /// To deny it, for which all moves must fail.
    all: f32,
}

impl Effort {
    const UNLIMITED: Effort = Effort { one: f32::INFINITY, all: f32::INFINITY };

    fn of(numbers: Numbers, attacks: bool) -> Effort {
        let effort = Effort { one: numbers.proof, all: numbers.disproof };
        if attacks { effort } else { effort.swapped() }
    }

    fn swapped(self) -> Effort {
        Effort { one: self.all, all: self.one }
    }
}

/// What the children of a node add up to.
struct Survey {
    total: Effort,
    /// The most-proving child.
    best: Id,
    best_effort: Effort,
    second_best: f32,
}

/// Works on whether `attacker` wins from `id`, until that is answered or the meter's turn is over.
pub(super) fn search(graph: &mut Graph, id: Id, attacker: Color, meter: &mut Meter) {
    let mut search = Search { graph, attacker, meter };
    while search.graph.node(id).numbers(attacker).is_open() && !search.meter.turn_is_over() {
        search.descend(id, Effort::UNLIMITED, 0);
    }
}

struct Search<'s, 'g, 'm> {
    graph: &'s mut Graph<'g>,
    attacker: Color,
    meter: &'s mut Meter<'m>,
}

impl Search<'_, '_, '_> {
    fn descend(&mut self, id: Id, threshold: Effort, ply: usize) {
        if !self.graph.node(id).numbers(self.attacker).is_open() {
            return;
        }
        let looked_at = self.graph.expand(id);
        self.meter.spend_on_graph(looked_at + 1, self.graph.bytes());
        self.graph.node_mut(id).on_path = true;
        while let Some((child, threshold)) = self.update(id, threshold, ply) {
            self.descend(child, threshold, ply + 1);
        }
        self.graph.node_mut(id).on_path = false;
    }

    /// Renews a node's numbers, and gives the child to search next unless it is time to go back.
    fn update(&mut self, id: Id, threshold: Effort, ply: usize) -> Option<(Id, Effort)> {
        if self.graph.settle(id, self.attacker) {
            return None;
        }
        let node = self.graph.node(id);
        let (attacks, old) = (node.side == self.attacker, node.numbers(self.attacker));
        let Survey { total, best, best_effort, second_best } = self.survey(id, attacks);
        let Effort { one: mut proof, all: disproof } = if attacks { total } else { total.swapped() };
        // A repetition holds only on this path, so it is never recorded as a disproof. The node
        // just looks harder each time, until the attacker tries something else.
        let blocked = self.graph.node(best).on_path || ply >= MAX_PLIES;
        if blocked {
            proof = proof.max(2.0 * old.proof);
        }
        self.graph.set_guess(id, self.attacker, proof, disproof);
        if blocked || total.one >= threshold.one || total.all >= threshold.all || self.meter.turn_is_over() {
            return None;
        }
        let one =
            threshold.one.min(second_best * if attacks { ATTACKER_PATIENCE } else { DEFENDER_PATIENCE });
        let all = best_effort.all + (threshold.all - total.all);
        Some((best, Effort { one, all: all.max(best_effort.all * 1.01) }.swapped()))
    }

    fn survey(&self, id: Id, attacks: bool) -> Survey {
        let (mut best, mut best_effort, mut second_best) = (id, Effort::UNLIMITED, f32::INFINITY);
        let (mut sum, mut largest) = (0.0, 0.0f32);
        for &child in self.graph.children(id) {
            let node = self.graph.node(child);
            let mut numbers = node.numbers(self.attacker);
            if node.on_path {
                numbers = Numbers::open(numbers.proof * CYCLE_PENALTY, 1.0);
            }
            let effort = Effort::of(numbers, attacks);
            if effort.one < best_effort.one {
                (best, best_effort, second_best) = (child, effort, best_effort.one);
            } else {
                second_best = second_best.min(effort.one);
            }
            (sum, largest) = (sum + effort.all, largest.max(effort.all));
        }
        let all = largest + (sum - largest) * UNSHARED;
        Survey { total: Effort { one: best_effort.one, all }, best, best_effort, second_best }
    }
}
