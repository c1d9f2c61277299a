//! The positions that the solver has met on one board, and what is known of each.
//!
//! Every position carries two questions, one for each side: does that side, the attacker, win?
//! An answer is recorded only when it follows from the rules, the tables or the answers below it,
//! or comes from the prover. It never depends on the way to the position, so there is no graph-history interaction (GHI).

use std::ops::Range;

use crate::rules::{Color, Route};
use crate::study::prover::Key;

pub(super) type Id = u32;

pub(super) const SIDES: [Color; 2] = [Color::White, Color::Black];

/// Proof and disproof numbers: guesses at the work left to show that the attacker wins, or does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Numbers {
    pub proof: f32,
    pub disproof: f32,
}

impl Numbers {
    pub const PROVED: Numbers = Numbers { proof: 0.0, disproof: f32::INFINITY };
    pub const DISPROVED: Numbers = Numbers { proof: f32::INFINITY, disproof: 0.0 };

    /// The only way to make numbers from a guess. They can never pass for an answer.
    pub fn open(proof: f32, disproof: f32) -> Numbers {
        let bounded = |number: f32| if number >= 1.0 { number.min(1e30) } else { 1.0 };
        Numbers { proof: bounded(proof), disproof: bounded(disproof) }
    }

    pub fn is_proved(self) -> bool {
        self.proof == 0.0
    }

    pub fn is_disproved(self) -> bool {
        self.disproof == 0.0
    }

    pub fn is_open(self) -> bool {
        !self.is_proved() && !self.is_disproved()
    }
}

pub(super) struct Node {
    /// By attacker.
    numbers: [Numbers; 2],
    /// Empty until the node is expanded.
    edges: Range<u32>,
    /// Where the winner goes from here. It was proved before this node, so a proof has no cycle.
    pub choice: Id,
    /// The moves in the proof, written out as a tree.
    pub size: f32,
    pub side: Color,
    /// The rules or the tables decide it, so a proof may end here.
    pub is_final: bool,
    pub on_path: bool,
}

impl Node {
    pub fn new(side: Color, numbers: [Numbers; 2]) -> Node {
        Node { numbers, edges: 0..0, choice: 0, size: 0.0, side, is_final: false, on_path: false }
    }

    /// A position that the rules or the tables decide.
    pub fn decided(side: Color, winner: Option<Color>) -> Node {
        let answer = |attacker| if winner == Some(attacker) { Numbers::PROVED } else { Numbers::DISPROVED };
        Node { is_final: true, ..Node::new(side, SIDES.map(answer)) }
    }

    pub fn numbers(&self, attacker: Color) -> Numbers {
        self.numbers[attacker as usize]
    }

    pub fn is_leaf(&self) -> bool {
        self.edges.is_empty()
    }

    pub fn winner(&self) -> Option<Color> {
        SIDES.into_iter().find(|&side| self.numbers(side).is_proved())
    }
}

/// The least and the most that a side is proved to get: -1, 0 or 1 a board for a loss, draw or win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub least: i32,
    pub most: i32,
}

impl Bounds {
    pub fn of(node: &Node, side: Color) -> Bounds {
        let most_for = |side| match (node.numbers(side).is_disproved(), node.numbers(!side).is_proved()) {
            (_, true) => -1,
            (cannot_win, _) => i32::from(!cannot_win),
        };
        Bounds { least: -most_for(!side), most: most_for(side) }
    }
}

/// The boards behind the nodes, with their type hidden so that the search is compiled once.
pub(super) trait Boards {
    /// Appends the position after each move to `edges`, adding those that are new to `nodes`.
    fn expand(&mut self, id: Id, nodes: &mut Vec<Node>, edges: &mut Vec<Id>);
    /// The moves, in the order of the edges.
    fn routes(&self, id: Id) -> Vec<Route>;
    /// The place among the moves of the tables' best one, if they hold the position.
    fn table_move(&mut self, id: Id) -> Option<usize>;
    /// The claim that `holder` does not lose here.
    fn key(&self, id: Id, holder: Color) -> Key;
    /// The node of a claim's position, if it has one.
    fn id(&self, key: Key) -> Option<Id>;
    /// The place among the moves of one that the prover shows not to lose.
    fn holding_move(&self, id: Id) -> Option<usize>;
    /// The memory that one position takes here.
    fn bytes_each(&self) -> usize;
}

pub(super) struct Graph<'a> {
    pub nodes: Vec<Node>,
    edges: Vec<Id>,
    pub boards: Box<dyn Boards + 'a>,
}

impl<'a> Graph<'a> {
    pub const ROOT: Id = 0;

    pub fn new(root: Node, boards: Box<dyn Boards + 'a>) -> Graph<'a> {
        Graph { nodes: vec![root], edges: Vec::new(), boards }
    }

    pub fn node(&self, id: Id) -> &Node {
        &self.nodes[id as usize]
    }

    pub fn node_mut(&mut self, id: Id) -> &mut Node {
        &mut self.nodes[id as usize]
    }

    pub fn children(&self, id: Id) -> &[Id] {
        let edges = &self.node(id).edges;
        &self.edges[edges.start as usize..edges.end as usize]
    }

    pub fn bytes(&self) -> usize {
        self.nodes.len() * (size_of::<Node>() + self.boards.bytes_each()) + size_of_val(&self.edges[..])
    }

    /// Gives a leaf its children, and says how many positions that looked at.
    pub fn expand(&mut self, id: Id) -> u64 {
        if !self.node(id).is_leaf() {
            return 0;
        }
        let first = self.edges.len() as u32;
        self.boards.expand(id, &mut self.nodes, &mut self.edges);
        self.node_mut(id).edges = first..self.edges.len() as u32;
        self.children(id).len() as u64
    }

    pub fn set_guess(&mut self, id: Id, attacker: Color, proof: f32, disproof: f32) {
        self.node_mut(id).numbers[attacker as usize] = Numbers::open(proof, disproof);
    }

    pub fn set_disproved(&mut self, id: Id, attacker: Color) {
        self.node_mut(id).numbers[attacker as usize] = Numbers::DISPROVED;
    }

    /// Gives a node its children, and them the prover's answers that follow from its own.
    pub fn unfold(&mut self, id: Id) {
        self.expand(id);
        let (side, children) = (self.node(id).side, self.children(id).to_vec());
        let cannot_win = |graph: &Graph, id, attacker| graph.node(id).numbers(attacker).is_disproved();
        if cannot_win(self, id, side) {
            children.iter().for_each(|&child| self.set_disproved(child, side));
        }
        if cannot_win(self, id, !side)
            && !children.iter().any(|&child| cannot_win(self, child, !side))
            && let Some(place) = self.boards.holding_move(id)
        {
            self.set_disproved(children[place], !side);
        }
    }

    /// Records the answer to an open question, if the children's answers give one.
    pub fn settle(&mut self, id: Id, attacker: Color) -> bool {
        let answers = || self.children(id).iter().map(|&child| self.node(child).numbers(attacker));
        let (proved, disproved) = match self.node(id) {
            node if node.is_leaf() || !node.numbers(attacker).is_open() => (false, false),
            node if node.side == attacker => {
                (answers().any(Numbers::is_proved), answers().all(Numbers::is_disproved))
            }
            _ => (answers().all(Numbers::is_proved), answers().any(Numbers::is_disproved)),
        };
        if proved {
            let (size, choice) = self.smallest_proof(id, attacker);
            let node = self.node_mut(id);
            (node.numbers[attacker as usize], node.size, node.choice) = (Numbers::PROVED, size, choice);
            self.set_disproved(id, !attacker);
        } else if disproved {
            self.set_disproved(id, attacker);
        }
        proved || disproved
    }

    /// The size of the smallest proof that the children offer, and the winner's choice in it.
    fn smallest_proof(&self, id: Id, winner: Color) -> (f32, Id) {
        let proved = self.children(id).iter().filter(|&&child| self.node(child).numbers(winner).is_proved());
        let proofs = proved.map(|&child| (self.node(child).size + 1.0, child));
        if self.node(id).side == winner {
            proofs.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default()
        } else {
            (proofs.map(|(size, _)| size).sum(), id)
        }
    }

    /// Lets the proof from `id` use smaller ones that were found after it. No node's size is below
    /// that of a node in its proof, and a choice changes only for a smaller size, so no cycle forms.
    pub fn shrink_proof(&mut self, id: Id) {
        let Some(winner) = self.node(id).winner() else { return };
        let mut seen = vec![false; self.nodes.len()];
        let mut pending = vec![(id, false)];
        while let Some((id, children_done)) = pending.pop() {
            if children_done {
                let (size, choice) = self.smallest_proof(id, winner);
                let node = self.node_mut(id);
                if size < node.size {
                    (node.size, node.choice) = (size, choice);
                }
            } else if !self.node(id).is_leaf() && !std::mem::replace(&mut seen[id as usize], true) {
                pending.push((id, true));
                let proved = |child: &&Id| self.node(**child).numbers(winner).is_proved();
                pending.extend(self.children(id).iter().filter(proved).map(|&child| (child, false)));
            }
        }
    }
}
