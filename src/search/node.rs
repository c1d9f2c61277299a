//! A position in the tree, and what it is asked.

use super::score::{Score, win_in};
use crate::rules::{Board, MoveCounts};

/// No line is searched further than this.
pub(super) const MAX_PLY: usize = 128;

/// A position with what the draw rules need to know of the way there.
#[derive(Clone, Copy)]
pub(super) struct Node<B> {
    pub board: B,
    pub key: u64,
    pub counts: MoveCounts,
    pub ply: usize,
}

impl<B: Board> Node<B> {
    #[inline(always)]
    pub fn child(&self, mv: B::Move) -> Node<B> {
        let board = self.board.play(mv);
        // Without a king no count can draw, and the first king restarts them all.
        let counts = if board.tops().kings == 0 {
            MoveCounts::default()
        } else {
            self.counts.after(&self.board, mv, &board)
        };
        Node { key: board.key(), board, counts, ply: self.ply + 1 }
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
    /// A null window: whether the score is at least `beta`.
    #[inline(always)]
    pub fn at_least(beta: Score, depth: i32) -> Query {
        Query { alpha: beta - 1, beta, depth }
    }

    /// Whether the node is on the principal variation, and so needs its exact score.
    #[inline(always)]
    pub fn is_principal(self) -> bool {
        self.beta - self.alpha > 1
    }

    /// The same window from the other side.
    #[inline(always)]
    pub fn reply(self, depth: i32) -> Query {
        Query { alpha: -self.beta, beta: -self.alpha, depth }
    }
}
