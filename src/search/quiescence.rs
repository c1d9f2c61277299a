//! Quiescence search with a null window: no position is scored while a capture is due.

use super::node::Node;
use super::path::{Ending, tie_break};
use super::score::{INFINITE, Score};
use super::sweep::Sweep;
use super::worker::Worker;
use crate::rules::{Board, movegen};
use crate::support::cpu::Cpu;

impl<B: Board, C: Cpu> Worker<'_, B, C> {
    /// Scores a leaf, well enough to tell whether it reaches `beta`.
    #[inline(always)]
    pub fn quiesce(&mut self, node: &Node<B>, beta: Score) -> Score {
        self.cpu.call_with(
            self,
            node,
            beta,
            #[inline(always)]
            |worker, node, beta| worker.visit_leaf(node, beta),
        )
    }

    #[inline(always)]
    fn visit_leaf(&mut self, node: &Node<B>, beta: Score) -> Score {
        self.memory.scores.prefetch(node.key);
        let is_counted_out = match self.enter(node) {
            Some(Ending::Score(score)) => return score,
            ending => ending.is_some(),
        };
        match movegen::capturers::<B>(node.board.tops()) {
            0 if !movegen::has_step(&node.board) => node.stuck(),
            0 => {
                let score = match self.probe_tables(node) {
                    Some(score) => score,
                    None => self.evaluate(node),
                };
                if is_counted_out { tie_break(score) } else { score }
            }
            _ if is_counted_out => self.scout_past_count(node, beta, 0),
            capturers => self.cpu.call_with(
                self,
                node,
                (capturers, beta),
                #[inline(always)]
                |worker, node, (capturers, beta)| worker.best_capture(node, capturers, beta),
            ),
        }
    }

    #[inline(always)]
    fn best_capture(&mut self, node: &Node<B>, capturers: u64, beta: Score) -> Score {
        if let Some(mv) = movegen::lone_jump(&node.board, capturers) {
            return -self.quiesce(&node.child(mv), 1 - beta);
        }
        let (first, mut best) = (self.listed.len(), -INFINITE);
        movegen::generate_captures(&node.board, capturers, &mut self.listed);
        let (mut place, end) = (first, self.listed.len());
        if B::SPEC.towers && self.params.hashed_exchanges == 1 && end > first + 1 {
            best = self.scout_choice(node, Sweep::new(beta, 0, first));
        } else {
            while (place < end) & (best < beta) {
                best = best.max(-self.quiesce(&node.child(self.listed[place]), 1 - beta));
                place += 1;
            }
        }
        self.listed.truncate(first);
        best
    }
}
