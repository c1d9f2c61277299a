//! Quiescence search: no position is scored while a capture is due.

use super::node::Node;
use super::path::{Ending, tie_break};
use super::score::{INFINITE, Score};
use super::worker::Worker;
use crate::rules::{Board, movegen};
use crate::support::cpu::Cpu;

impl<B: Board, C: Cpu> Worker<'_, B, C> {
    /// Scores a leaf.
    #[inline(always)]
    pub fn quiesce(&mut self, node: &Node<B>, alpha: Score, beta: Score) -> Score {
        self.cpu.call(
            #[inline(always)]
            move || self.visit_leaf(node, alpha, beta),
        )
    }

    #[inline(always)]
    fn visit_leaf(&mut self, node: &Node<B>, alpha: Score, beta: Score) -> Score {
        let ending = self.enter(node);
        if let Some(Ending::Score(score)) = ending {
            return score;
        }
        match movegen::capturers::<B>(node.board.tops()) {
            0 if !movegen::has_step(&node.board) => node.stuck(),
            0 => {
                let score = match self.probe_tables(node) {
                    Some(score) => score,
                    None => self.evaluate(node),
                };
                if ending.is_some() { tie_break(score) } else { score }
            }
            capturers => self.best_capture(node, capturers, alpha, beta),
        }
    }

    #[inline(always)]
    fn best_capture(&mut self, node: &Node<B>, capturers: u64, alpha: Score, beta: Score) -> Score {
        let (first, mut best, is_principal) = (self.captures.len(), -INFINITE, beta - alpha > 1);
        movegen::generate_captures(&node.board, capturers, &mut self.captures);
        for index in first..self.captures.len() {
            let mv = self.captures[index];
            if is_principal {
                self.clear_line(node.ply + 1);
            }
            let score = -self.quiesce(&node.child(mv), -beta, -alpha.max(best));
            if is_principal && score > alpha.max(best) {
                self.extend_line(node.ply, mv);
            }
            best = best.max(score);
            if score >= beta {
                break;
            }
        }
        self.captures.truncate(first);
        best
    }
}
