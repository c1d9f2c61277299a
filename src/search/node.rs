//! A position in the tree, and what it is asked.

use super::ordering::Ends;
use super::score::{Score, win_in};
use crate::rules::{Board, BoardMove, MoveCounts, movegen};

/// A position with what the draw rules need to know of the way there.
#[derive(Clone, Copy)]
pub(super) struct Node<B> {
    pub board: B,
    pub key: u64,
    pub counts: MoveCounts,
    pub ply: usize,
    /// Not 0 while the line is a sacrifice, in which every step lets the other side capture. It falls
    /// with each such offer. Meanwhile the line is not given up for its score, nor at the horizon.
    pub offers: u8,
    /// Whether the side to move is expected to reach beta (a cut node).
    pub expects_cut: bool,
}

impl<B: Board> Node<B> {
    pub fn new(board: B, counts: MoveCounts, ply: usize) -> Node<B> {
        Node { board, key: board.key(), counts, ply, offers: 0, expects_cut: false }
    }

    /// Towers follow no sacrifices: they have too many offers.
    #[inline(always)]
    pub fn is_sacrifice(&self) -> bool {
        !B::SPEC.towers && self.offers > 0
    }

    #[inline(always)]
    fn count_offer(&mut self) {
        if self.is_sacrifice() {
            self.offers = if movegen::has_capture(&self.board) { self.offers - 1 } else { 0 };
        }
    }

    /// Makes a copy of its parent, in which the move has been made, a node of the next ply.
    #[inline(always)]
    fn pass_turn(&mut self) {
        (self.key, self.ply, self.expects_cut) = (self.board.key(), self.ply + 1, !self.expects_cut);
    }

    /// The move is made in the child itself, since a board of towers is costly to copy twice.
    #[inline(always)]
    pub fn child(&self, mv: B::Move) -> Node<B> {
        let mut child = *self;
        child.board.make(mv);
        if !mv.is_capture() {
            child.count_offer();
        }
        // Without a king no count can draw, and the first king restarts them all.
        child.counts = if child.board.tops().kings == 0 {
            MoveCounts::default()
        } else {
            self.counts.after(&self.board, mv, &child.board)
        };
        child.pass_turn();
        child
    }

    /// As [`Node::child`], for a legal step, without making a move of it first.
    #[inline(always)]
    pub fn after_step(&self, step: Ends) -> Node<B> {
        let mut child = *self;
        child.board.make_step(step.from(), step.to());
        child.count_offer();
        child.counts = if child.board.tops().kings == 0 {
            MoveCounts::default()
        } else {
            self.counts.after_step::<B>(self.board.tops(), child.board.tops())
        };
        child.pass_turn();
        child
    }

    /// The score when the side to move has no move.
    #[inline(always)]
    pub fn stuck(&self) -> Score {
        if B::SPEC.giveaway { win_in(self.ply) } else { -win_in(self.ply) }
    }
}

/// What a node is asked: its score between `alpha` and `beta`, to `depth` plies.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub alpha: Score,
    pub beta: Score,
    pub depth: i32,
}

impl Query {
    /// The same window from the other side.
    #[inline(always)]
    pub fn reply(self, depth: i32) -> Query {
        Query { alpha: -self.beta, beta: -self.alpha, depth }
    }
}
