//! The capture extension: no position is scored while a capture is due.

use super::score::{INFINITE, Score};
use super::worker::{Node, Worker};
use crate::rules::{Board, movegen};

impl<B: Board> Worker<'_, B> {
    /// Scores a leaf.
    pub fn quiesce(&mut self, node: &Node<B>, alpha: Score, beta: Score) -> Score {
        if let Some(score) = self.enter(node) {
            return score;
        }
        match movegen::capturers::<B>(node.board.tops()) {
            0 if !movegen::has_step(&node.board) => node.stuck(),
            0 => self.probe_tables(node).unwrap_or_else(|| self.evaluate(node)),
            capturers => self.best_capture(node, capturers, alpha, beta),
        }
    }

    #[inline(always)]
    fn best_capture(&mut self, node: &Node<B>, capturers: u64, alpha: Score, beta: Score) -> Score {
        let (first, mut best) = (self.moves.len(), -INFINITE);
        movegen::generate_captures(&node.board, capturers, &mut self.moves);
        for index in first..self.moves.len() {
            let score = -self.quiesce(&node.child(self.moves[index]), -beta, -alpha.max(best));
            if score > best {
                best = score;
                if score >= beta {
                    break;
                }
                if score > alpha {
                    self.memory.extend_line(node.ply, index - first);
                }
            }
        }
        self.moves.truncate(first);
        best
    }
}
