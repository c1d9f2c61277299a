//! The prover's eyes: the moves of a position, and what is known or guessed after each.

use super::guess::guess;
use super::key::Key;
use super::knowledge::Knowledge;
use super::size::Size;
use crate::eval::{Evaluator, Kernel};
use crate::rules::{Board, Color, movegen};
use crate::support::cpu::{Baseline, Cpu};

/// The most captures that one look plays out. Towers can go on capturing for ever.
const MAX_CAPTURES: u32 = 48;

/// A claim, with what is known of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub key: Key,
    pub size: Size,
    /// As in an [`Entry`](super::size::Entry).
    pub depth: u8,
    /// A hash of where the holder's pieces stand.
    pub formation: u32,
}

/// A [`Scout`] with the type of its boards hidden, so that the search is compiled once.
pub(super) trait Scouting {
    /// Appends the claims after each move, or only one that settles `key`. Says how many positions
    /// that looked at. The position must be one that neither the rules nor the tables decide.
    fn expand(&mut self, key: Key, nodes: &mut Vec<Node>) -> u64;
    /// What is known of a claim, which may come back as that after some forced captures.
    fn node(&mut self, key: Key) -> Node;
}

pub(super) struct Scout<'a, B: Board, C = Baseline> {
    cpu: C,
    known: &'a Knowledge<'a>,
    evaluator: Evaluator<'a, B>,
    moves: Vec<B::Move>,
    /// The positions whose guess can wait, with their places among the nodes.
    unguessed: Vec<(usize, B)>,
    captures_left: u32,
    looked_at: u64,
}

impl<'a, B: Board, C: Cpu> Scout<'a, B, C> {
    pub fn new(known: &'a Knowledge<'a>, cpu: C) -> Self {
        let evaluator = Evaluator::new(known.network, Kernel::detect());
        Scout {
            cpu,
            known,
            evaluator,
            moves: Vec::new(),
            unguessed: Vec::new(),
            captures_left: 0,
            looked_at: 0,
        }
    }

    #[inline(always)]
    fn guess(&mut self, board: &B, holder: Color) -> Size {
        guess::<B>(board.tops(), holder, self.evaluator.evaluate(board), self.known.reach)
    }

    pub fn look(&mut self, board: B, holder: Color) -> Node {
        self.captures_left = MAX_CAPTURES;
        self.look_on(board, holder)
    }

    fn look_on(&mut self, mut board: B, holder: Color) -> Node {
        self.cpu.call(
            #[inline(always)]
            || {
                let (node, needs_guess) = self.glance(&mut board, holder);
                if needs_guess { Node { size: self.guess(&board, holder), ..node } } else { node }
            },
        )
    }

    /// Plays forced captures on `board`, and finds all that needs no guess there. Says whether the
    /// size is still to be guessed.
    #[inline(always)]
    fn glance(&mut self, board: &mut B, holder: Color) -> (Node, bool) {
        let first = self.moves.len();
        let winner = loop {
            self.looked_at += 1;
            let (winner, capturers) = (self.known.winner(board), movegen::capturers::<B>(board.tops()));
            if winner.is_some() || capturers == 0 {
                break winner;
            }
            movegen::generate_captures(board, capturers, &mut self.moves);
            if B::SPEC.towers || self.moves.len() > first + 1 {
                break None;
            }
            board.make(self.moves[first]);
            self.moves.truncate(first);
        };
        let (key, tops) = (Key::of(board, holder), board.tops());
        let pieces = Key([tops.of(holder), tops.of(holder) & tops.kings]);
        let mut node = Node { key, size: Size::guess(0.0), depth: 0, formation: pieces.scrambled() as u32 };
        let mut needs_guess = false;
        if let Some(winner) = winner {
            node.size = Size::of_answer(winner != Some(!holder));
        } else if let Some(entry) = self.known.recall(key) {
            (node.size, node.depth) = (entry.size, entry.depth);
        } else if self.moves.len() > first && self.captures_left > 0 {
            node.size = self.after_captures(board, holder, first);
        } else {
            needs_guess = true;
        }
        self.moves.truncate(first);
        (node, needs_guess)
    }

    /// Quiescence search over the captures from `first` on.
    fn after_captures(&mut self, board: &B, holder: Color, first: usize) -> Size {
        let (last, holder_moves) = (self.moves.len(), board.side() == holder);
        let mut is_settled = false;
        let sizes = (first..last).map_while(|place| {
            self.captures_left = self.captures_left.saturating_sub(1);
            let size = (!is_settled).then(|| self.look_on(board.play(self.moves[place]), holder).size)?;
            is_settled = holder_moves && size == Size::HELD;
            Some(size)
        });
        if holder_moves { Size::of_any(sizes) } else { Size::of_all(sizes) }
    }
}

impl<B: Board, C: Cpu> Scout<'_, B, C> {
    #[inline(always)]
    fn list(&mut self, key: Key, nodes: &mut Vec<Node>) -> u64 {
        let (board, holder, first) = (key.board::<B>(), key.holder(), nodes.len());
        let settling = if key.holder_moves() { Size::HELD } else { Size::LOST };
        self.moves.clear();
        self.unguessed.clear();
        movegen::generate(&board, &mut self.moves);
        for place in 0..self.moves.len() {
            let mut next = board.play(self.moves[place]);
            self.captures_left = MAX_CAPTURES;
            let (node, needs_guess) = self.glance(&mut next, holder);
            if node.size == settling {
                nodes.truncate(first);
                nodes.push(node);
                return std::mem::take(&mut self.looked_at);
            } else if needs_guess {
                self.unguessed.push((nodes.len(), next));
            }
            nodes.push(node);
        }
        while let Some((place, next)) = self.unguessed.pop() {
            nodes[place].size = self.guess(&next, holder);
        }
        std::mem::take(&mut self.looked_at)
    }
}

impl<B: Board, C: Cpu> Scouting for Scout<'_, B, C> {
    fn expand(&mut self, key: Key, nodes: &mut Vec<Node>) -> u64 {
        self.cpu.call(
            #[inline(always)]
            || self.list(key, nodes),
        )
    }

    fn node(&mut self, key: Key) -> Node {
        self.look(key.board(), key.holder())
    }
}
