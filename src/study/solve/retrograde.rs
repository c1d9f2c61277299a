//! Retrograde analysis of the graph, which settles the cycles that df-pn cannot.
//!
//! A game that never ends is a draw. So the attacker does not win from a position if it could not
//! force its way to a win even were every unexplored position one.

use super::graph::{Graph, Id, Numbers};
use super::meter::Meter;
use crate::rules::Color;

/// Expands the open leaves below `from`, nearest first, for when df-pn only goes round in circles.
pub(super) fn widen(graph: &mut Graph, from: Id, attacker: Color, meter: &mut Meter) {
    for id in open_below(graph, from, attacker) {
        if meter.turn_is_over() {
            break;
        }
        let looked_at = graph.expand(id);
        meter.spend(looked_at, graph.bytes());
    }
}

/// Records every answer below `from` that follows from the graph as it stands.
pub(super) fn settle_cycles(graph: &mut Graph, from: Id, attacker: Color) {
    let open = open_below(graph, from, attacker);
    let parents = Parents::among(graph, &open);
    let mut pending = open.clone();
    while let Some(id) = pending.pop() {
        if graph.settle(id, attacker) {
            pending.extend(parents.of(id));
        }
    }

    // The attractor of the open leaves: for each node, the children that must still join it first.
    let is_open = |graph: &Graph, id: Id| graph.node(id).numbers(attacker).is_open();
    let mut missing = vec![0; graph.nodes.len()];
    for &id in open.iter().filter(|&&id| is_open(graph, id)) {
        let children = graph.children(id).iter().filter(|&&child| is_open(graph, child)).count() as u32;
        missing[id as usize] = if graph.node(id).side == attacker { children.min(1) } else { children };
        if children == 0 {
            pending.push(id);
        }
    }
    while let Some(id) = pending.pop() {
        for parent in parents.of(id) {
            let count = &mut missing[parent as usize];
            if *count == 1 {
                pending.push(parent);
            }
            *count = count.saturating_sub(1);
        }
    }
    for id in open.into_iter().filter(|&id| missing[id as usize] > 0) {
        graph.set_disproved(id, attacker);
    }
}

/// The open positions that can be reached from `from` through open ones, nearest first.
fn open_below(graph: &Graph, from: Id, attacker: Color) -> Vec<Id> {
    let mut seen = vec![false; graph.nodes.len()];
    let mut is_new = |&id: &Id| {
        Numbers::is_open(graph.node(id).numbers(attacker)) && !std::mem::replace(&mut seen[id as usize], true)
    };
    let mut found: Vec<Id> = Some(from).filter(&mut is_new).into_iter().collect();
    let mut next = 0;
    while let Some(&id) = found.get(next) {
        found.extend(graph.children(id).iter().copied().filter(&mut is_new));
        next += 1;
    }
    found
}

/// The edges that leave some nodes, turned round, as a linked list for each child.
struct Parents {
    heads: Vec<Option<u32>>,
    links: Vec<(Id, Option<u32>)>,
}

impl Parents {
    fn among(graph: &Graph, ids: &[Id]) -> Parents {
        let mut parents = Parents { heads: vec![None; graph.nodes.len()], links: Vec::new() };
        for &id in ids {
            for &child in graph.children(id) {
                let next = parents.heads[child as usize].replace(parents.links.len() as u32);
                parents.links.push((id, next));
            }
        }
        parents
    }

    fn of(&self, id: Id) -> impl Iterator<Item = Id> {
        let link = |place: Option<u32>| place.map(|place| self.links[place as usize]);
        std::iter::successors(link(self.heads[id as usize]), move |&(_, next)| link(next)).map(|(id, _)| id)
    }
}
