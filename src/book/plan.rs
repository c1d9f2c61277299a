//! Chooses where a book grows next: drop-out expansion, with what a line gives up counted as a chance.
//!
//! Attention flows down from each first move of the openings, in proportion to the doubt about its
//! result. It does so twice, once with each side as the keeper. The keeper plays its best move or the
//! book's, as in a proof, and the other side tries everything plausible. The positions outside the book
//! that get most are searched.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::graph::{Graph, Id, Node, fingerprint};
use super::key::{self, Key};
use super::store::About;
use super::value::Value;

/// What flows from an opening along its likely lines, however sure its results are.
const INTEREST: f32 = 0.15;
/// No result that is not proved has less doubt than this.
const LEAST_DOUBT: f32 = 0.002;
/// What is left after each choice.
const FADING: f32 = 0.9;
/// A level side tries a move e times less for this many hundredths of a man that it gives up.
const DROP_OUT: f32 = 6.0;
/// It tries a natural move at least this often, against the best.
const NATURAL_TRY: f32 = 0.1;
/// A plan has a search for this many positions below the openings.
const POSITIONS_A_SEARCH: usize = 32;
/// A position is searched again when the run gives each over this many times its nodes.
const DEEPER: u64 = 4;

/// A move of a position, or the position itself.
type Target = (Id, Option<usize>);

pub(super) struct Planner<'a> {
    pub about: About,
    pub openings: &'a [Key],
    /// The nodes of a search.
    pub nodes: u64,
    /// The least searches in a plan, if there are as many to do.
    pub least: usize,
    /// The fingerprints of positions that a book cannot hold.
    pub closed: HashSet<u64>,
}

fn doubt(value: Value) -> f32 {
    value.doubt().max(LEAST_DOUBT)
}

fn normalised(mut shares: Vec<f32>) -> Vec<f32> {
    let total: f32 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= total);
    shares
}

impl Planner<'_> {
    /// The openings that are still to be searched for the first time.
    pub fn missing(&self, graph: &Graph) -> impl Iterator<Item = &Key> {
        let is_missing = |print| graph.find(print).is_none() && !self.closed.contains(&print);
        self.openings.iter().filter(move |key| is_missing(fingerprint(key)))
    }

    /// The positions to search, the most wanted first. It backs up the graph below the openings.
    pub fn plan(&self, graph: &mut Graph) -> Vec<Key> {
        let missing: Vec<_> = self.missing(graph).cloned().collect();
        if !missing.is_empty() {
            return missing;
        }
        let roots: Vec<_> = self.openings.iter().filter_map(|key| graph.find(fingerprint(key))).collect();
        let order = graph.back_up(roots.iter().copied());
        let (room, mut wanted) = ((order.len() / POSITIONS_A_SEARCH).max(self.least), BinaryHeap::new());
        self.flow(graph, &roots.into_iter().collect(), &order, |attention, target| {
            // Positive floats are ordered as their bits are.
            let offer = Reverse((attention.to_bits(), target));
            if wanted.len() < room {
                wanted.push(offer);
            } else if let Some(mut least) = wanted.peek_mut().filter(|least| offer < **least) {
                *least = offer;
            }
        });
        let mut seen = HashSet::new();
        let keys = wanted.into_sorted_vec().into_iter().map(|Reverse((_, (id, place)))| match place {
            Some(place) => key::options(&graph.node(id).position(self.about.variant)).swap_remove(place).1,
            None => graph.node(id).key.clone(),
        });
        keys.filter(|key| seen.insert(fingerprint(key))).collect()
    }

    /// Offers each search that could be made, with the attention that it gets.
    fn flow(&self, graph: &Graph, roots: &HashSet<Id>, order: &[Id], mut offer: impl FnMut(f32, Target)) {
        // For each position, by the keeper's colour.
        let mut reach = vec![[0.0f32; 2]; graph.nodes.len()];
        for &id in order.iter().rev() {
            let (node, is_root) = (graph.node(id), roots.contains(&id));
            let here = reach[id as usize].map(|reach| reach + if is_root { INTEREST } else { 0.0 });
            if here == [0.0; 2] || node.value.is_proved() && !is_root {
                continue;
            }
            if self.is_too_shallow(node) {
                offer(here[0] + here[1], (id, None));
            }
            let (kept, tried) = (self.kept(graph, node), tried(node));
            let fading = if node.links.len() > 1 { FADING } else { 1.0 };
            for (place, (rating, link)) in node.entry.moves.iter().zip(&node.links).enumerate() {
                if rating.value.is_proved() {
                    continue;
                }
                let flows = [0, 1].map(|keeper| {
                    let share = if keeper == node.side as usize { kept[place] } else { tried[place] };
                    here[keeper] * share * fading + if is_root { doubt(rating.value) } else { 0.0 }
                });
                match link.to {
                    Some(to) => {
                        [0, 1].into_iter().for_each(|keeper| reach[to as usize][keeper] += flows[keeper])
                    }
                    None if self.closed.contains(&link.fingerprint) => {}
                    None => offer((flows[0] + flows[1]) * doubt(rating.value).sqrt(), (id, Some(place))),
                }
            }
        }
    }

    fn is_too_shallow(&self, node: &Node) -> bool {
        let is_open = node.links.len() > 1 && !node.value.is_proved();
        is_open
            && node.entry.nodes < self.nodes.div_ceil(DEEPER)
            && !self.closed.contains(&fingerprint(&node.key))
    }

    /// How often the keeper plays each move: the best half of the time, and else as the book does.
    fn kept(&self, graph: &Graph, node: &Node) -> Vec<f32> {
        let difficulty = |place: usize| node.links[place].to.map_or(0, |id| graph.node(id).entry.difficulty);
        let weights = node.entry.weights(self.about.margin, difficulty);
        let mut shares: Vec<_> = weights.iter().map(|&weight| weight as f32).collect();
        let best = (0..shares.len()).max_by_key(|&place| node.entry.moves[place].value.rank()).unwrap_or(0);
        shares[best] += weights.iter().sum::<u32>().max(1) as f32;
        normalised(shares)
    }
}

/// How often the other side tries each move. Scores spread out as they grow, and so do its tries.
fn tried(node: &Node) -> Vec<f32> {
    let best = node.entry.moves.iter().map(|rating| rating.value.score).max().unwrap_or(0);
    let spread = DROP_OUT + f32::from(best.abs()) / 4.0;
    let shares = node.entry.moves.iter().map(|rating| {
        let share = (f32::from(rating.value.score - best) / spread).exp();
        if rating.natural { share.max(NATURAL_TRY) } else { share }
    });
    normalised(shares.collect())
}
