//! The null-window search's loops over the moves of one node.

use super::forecast::Futility;
use super::node::Node;
use super::ordering::{self, Ends};
use super::reductions::Reductions;
use super::score::{INFINITE, Score};
use super::worker::Worker;
use crate::rules::Board;
use crate::rules::movegen::{self, Steps};
use crate::support::cpu::Cpu;

/// A node with a choice of moves, and how to go through them.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub beta: Score,
    pub depth: i32,
    /// Infinite where it is not heeded.
    pub static_score: Score,
    /// A search that is shallower by this many plies comes first, and is believed if it reaches beta.
    pub spared: i32,
    /// The node's first place on the worker's stack of listed moves. If that is the top, it has steps.
    pub first: usize,
    /// Perhaps no legal move, as two positions can share an entry.
    pub hash_move: Ends,
    /// The plies that the hash move gains, or none if it is left out.
    pub extension: Option<i32>,
}

impl Sweep {
    #[inline(always)]
    pub fn new(beta: Score, depth: i32, first: usize) -> Sweep {
        Sweep {
            beta,
            depth,
            static_score: INFINITE,
            spared: 0,
            first,
            hash_move: Ends::NONE,
            extension: Some(0),
        }
    }
}

impl<B: Board, C: Cpu> Worker<'_, B, C> {
    /// The best score, and the move that cut off or else the hash move.
    #[inline(always)]
    pub fn sweep(&mut self, node: &Node<B>, sweep: &Sweep) -> (Score, Ends) {
        if sweep.first == self.listed.len() {
            self.cpu.call_with(
                self,
                node,
                sweep,
                #[inline(always)]
                |worker, node, sweep| worker.sweep_steps(node, sweep),
            )
        } else {
            self.cpu.call_with(
                self,
                node,
                sweep,
                #[inline(always)]
                |worker, node, sweep| worker.sweep_captures(node, sweep),
            )
        }
    }

    /// Staged move generation: the other steps are listed only if the hash move does not cut off.
    #[inline(always)]
    fn sweep_steps(&mut self, node: &Node<B>, sweep: &Sweep) -> (Score, Ends) {
        let (board, hash_move) = (&node.board, sweep.hash_move);
        let is_legal =
            || hash_move != Ends::NONE && Steps::of(board).contains(hash_move.from(), hash_move.to());
        let extension = sweep.extension.filter(|_| is_legal());
        let (has_hash_move, mut best) = (extension.is_some(), -INFINITE);
        if let Some(extension) = extension {
            best = -self.scout(&node.after_step(hash_move), 1 - sweep.beta, sweep.depth - 1 + extension);
            if best >= sweep.beta {
                self.memory.history.reward(board, hash_move, self.bonus(sweep.depth));
                return (best, hash_move);
            }
        }
        let more = self.params.reduction_unguided * i32::from(!has_hash_move)
            + self.params.reduction_cut * i32::from(node.expects_cut);
        let reductions = Reductions::new(&self.params, sweep.depth, more);
        let futility = Futility::of(&self.params, sweep.static_score, sweep.beta, sweep.depth);
        let mut list = self.memory.steps.push(board, &self.memory.history, hash_move);
        for rank in usize::from(has_hash_move)..usize::from(has_hash_move) + list.len() {
            let ends = self.memory.steps.pick(&mut list);
            let mut child = node.after_step(ends);
            if rank >= futility.first_rank && !movegen::has_capture(&child.board) {
                best = best.max(futility.most);
                continue;
            }
            let reduction = reductions.of(rank, &child.board);
            let score = self.scout_move(&mut child, sweep.beta, sweep.depth - 1, reduction);
            if score >= sweep.beta {
                let bonus = self.bonus(sweep.depth);
                self.memory.steps.teach(&list, &mut self.memory.history, board, bonus);
                self.memory.history.reward(board, hash_move, -bonus * i32::from(has_hash_move));
                self.memory.steps.pop(&list);
                return (score, ends);
            }
            best = best.max(score);
        }
        self.memory.steps.pop(&list);
        (best, hash_move)
    }

    #[inline(always)]
    fn sweep_captures(&mut self, node: &Node<B>, sweep: &Sweep) -> (Score, Ends) {
        let mut best = -INFINITE;
        for place in sweep.first..self.listed.len() {
            let mv =
                ordering::pick(&node.board, &mut self.listed[place..], &self.memory.history, sweep.hash_move);
            let is_hash_move = place == sweep.first && Ends::of(mv) == sweep.hash_move;
            let Some(extension) = (if is_hash_move { sweep.extension } else { Some(0) }) else { continue };
            let score = -self.scout(&node.child(mv), 1 - sweep.beta, sweep.depth - 1 + extension);
            if score >= sweep.beta {
                let bonus = self.bonus(sweep.depth);
                self.memory.history.teach(&node.board, &self.listed[sweep.first..=place], bonus);
                return (score, Ends::of(mv));
            }
            best = best.max(score);
        }
        (best, sweep.hash_move)
    }
}
