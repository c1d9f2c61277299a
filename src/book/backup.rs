//! Backs values and difficulties up through a graph.
//!
//! Play that never ends is a draw. So where moves go round in a circle, every position starts as
//! level and is swept until nothing changes. Only a way out of the circle can then make it won or lost,
//! and no value depends on the way to its position.

use super::entry::{Entry, Rating};
use super::graph::{Graph, Id, Link, Node};
use super::value::Value;

/// What a mistake counts for, against one at the choice before.
const DISCOUNT: f32 = 0.7;
/// A side sets problems only by moves with no more than this chance of spoiling its own result.
const SAFE_REGRET: f32 = 0.05;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Unseen,
    OnPath,
    Done,
}

impl Graph {
    /// Brings all positions from `starts` down up to date. It gives them with each after those below it.
    pub(super) fn back_up(&mut self, starts: impl Iterator<Item = Id>) -> Vec<Id> {
        let (order, has_cycle) = self.walk(starts);
        if has_cycle {
            self.each(
                &order,
                |_, _| (),
                |node, ()| (node.work, node.risks, node.value) = (0.0, [0.0; 2], Value::LEVEL),
            );
        }
        self.each(&order, Graph::work_from, |node, work| node.work = work);
        if has_cycle {
            // Proofs come first, since a value that one of them overrules could live on in a circle.
            while self.sweep(&order, |value| value.bounds) {}
            self.each(
                &order,
                |_, node| Value::LEVEL.within(node.value.bounds),
                |node, value| node.value = value,
            );
            while self.sweep(&order, Value::rank) {}
        }
        order.iter().for_each(|&id| self.settle(id));
        order
    }

    /// Depth first, linking on the way. It also tells whether it met a circle.
    fn walk(&mut self, starts: impl Iterator<Item = Id>) -> (Vec<Id>, bool) {
        let (mut visits, mut order, mut has_cycle) =
            (vec![Visit::Unseen; self.nodes.len()], Vec::new(), false);
        let mut path: Vec<(Id, usize)> = Vec::new();
        for start in starts {
            let mut next = Some(start);
            loop {
                match next.map(|id| (id, visits[id as usize])) {
                    Some((id, Visit::Unseen)) => {
                        visits[id as usize] = Visit::OnPath;
                        path.push((id, 0));
                    }
                    Some((_, Visit::OnPath)) => has_cycle = true,
                    _ => {}
                }
                let Some((id, place)) = path.last_mut() else { break };
                if let Some(link) = self.node(*id).links.get(*place) {
                    next = link.to.or_else(|| self.find(link.fingerprint));
                    self.nodes[*id as usize].links[*place].to = next;
                    *place += 1;
                } else {
                    (visits[*id as usize], next) = (Visit::Done, None);
                    order.extend(path.pop().map(|(id, _)| id));
                }
            }
        }
        (order, has_cycle)
    }

    fn each<T>(
        &mut self,
        order: &[Id],
        find: impl Fn(&Graph, &Node) -> T,
        mut keep: impl FnMut(&mut Node, T),
    ) {
        for &id in order {
            let found = find(self, self.node(id));
            keep(&mut self.nodes[id as usize], found);
        }
    }

    fn below(&self, link: &Link) -> Option<&Node> {
        link.to.map(|id| self.node(id))
    }

    fn work_from(&self, node: &Node) -> f32 {
        node.entry.nodes as f32
            + node.links.iter().filter_map(|link| self.below(link)).map(|it| it.work).sum::<f32>()
    }

    /// A move is worth what the book says after it, once that rests on as much work as its own search.
    fn move_values<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = Value> + 'a {
        let own_work = node.entry.nodes as f32 / node.links.len() as f32;
        node.entry.moves.iter().zip(&node.links).map(move |(&Rating { searched, .. }, link)| {
            match self.below(link).filter(|_| !searched.is_proved()) {
                None => searched,
                Some(below) if below.work < own_work => searched.within(-below.value.bounds),
                Some(below) => below.value.one_ply_up().within(searched.bounds),
            }
        })
    }

    /// Tells whether `aspect` of any value has changed.
    fn sweep<T: PartialEq>(&mut self, order: &[Id], aspect: impl Fn(Value) -> T) -> bool {
        let mut has_changed = false;
        let find = |graph: &Graph, node: &Node| node.entry.value_of(graph.move_values(node));
        self.each(order, find, |node, value| {
            has_changed |= aspect(std::mem::replace(&mut node.value, value)) != aspect(value);
        });
        has_changed
    }

    /// Writes what is found below a position into its entry.
    fn settle(&mut self, id: Id) {
        let values: Vec<_> = self.move_values(self.node(id)).collect();
        let risks = self.risks(self.node(id), &values);
        let node = &mut self.nodes[id as usize];
        for (rating, value) in node.entry.moves.iter_mut().zip(values) {
            node.is_unsaved |= std::mem::replace(&mut rating.value, value) != value;
        }
        let difficulty = (risks[0] * f32::from(Entry::MOST_DIFFICULTY)).round() as u8;
        node.is_unsaved |= std::mem::replace(&mut node.entry.difficulty, difficulty) != difficulty;
        (node.value, node.risks) = (node.entry.value(), risks);
    }

    /// A side's risk is the chance of spoiling its result by playing any natural move, while the
    /// other side plays the safe moves that make that likeliest.
    fn risks(&self, node: &Node, values: &[Value]) -> [f32; 2] {
        let best = Value::of_choice(values.iter().copied());
        let discount = if values.len() > 1 { DISCOUNT } else { 1.0 };
        let (mut own, mut naturals, mut others) = (0.0, 0.0, 0.0f32);
        for ((rating, link), value) in node.entry.moves.iter().zip(&node.links).zip(values) {
            let (regret, [theirs, later]) =
                (value.regret(best), self.below(link).map_or([0.0; 2], |it| it.risks));
            if rating.natural {
                (own, naturals) = (own + regret + (1.0 - regret) * discount * later, naturals + 1.0);
            }
            if regret <= SAFE_REGRET {
                others = others.max(theirs);
            }
        }
        [own / f32::max(naturals, 1.0), others]
    }
}
