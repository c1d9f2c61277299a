//! The capture extension: no position is scored while a capture is due.

use super::score::{INFINITE, Score};
use super::worker::{Node, Worker};
use crate::rules::{Board, movegen};

impl<B: Board> Worker<'_, B> {
    /// Scores a leaf. One that is `fresh` from the main search may try a last quiet move.
    pub fn quiesce(&mut self, node: &Node<B>, alpha: Score, beta: Score, fresh: bool) -> Score {
        if let Some(score) = self.enter(node) {
            return score;
        }
        let first = self.moves.len();
        let capturers = movegen::capturers::<B>(node.board.tops());
        if capturers != 0 {
            movegen::generate_captures(&node.board, capturers, &mut self.moves);
            return self.best_leaf(node, first, -INFINITE, alpha, beta, fresh);
        }
        if !movegen::has_step(&node.board) {
            return node.stuck();
        }
        if let Some(score) = self.probe_tables(node) {
            return score;
        }
        if fresh && self.params.threat_ply != 0 && movegen::is_threatened(&node.board) {
            movegen::for_each_step(&node.board, |mv| self.moves.push(mv));
            return self.best_leaf(node, first, -INFINITE, alpha, beta, false);
        }
        let standing = self.evaluate(node);
        if !fresh || standing >= beta || standing + self.params.sacrifice_margin <= alpha {
            return standing;
        }
        if self.params.sacrifice_margin == 0 {
            return standing;
        }
        movegen::for_each_step(&node.board, |mv| {
            if movegen::has_capture(&node.board.play(mv)) {
                self.moves.push(mv);
            }
        });
        self.best_leaf(node, first, standing, alpha, beta, false)
    }

    /// The better of `best` and the moves from `first` on, which it takes off the stack.
    #[inline(always)]
    fn best_leaf(
        &mut self,
        node: &Node<B>,
        first: usize,
        mut best: Score,
        alpha: Score,
        beta: Score,
        fresh: bool,
    ) -> Score {
        let all_moves = best == -INFINITE;
        for index in first..self.moves.len() {
            let score = -self.quiesce(&node.child(self.moves[index]), -beta, -alpha.max(best), fresh);
            if score > best {
                best = score;
                if score >= beta {
                    break;
                }
                if score > alpha && all_moves {
                    self.memory.extend_line(node.ply, index - first);
                }
            }
        }
        self.moves.truncate(first);
        best
    }
}
