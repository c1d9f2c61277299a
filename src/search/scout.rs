//! The null-window search, which is nearly all of the tree: is a position's score at least `beta`?
//! It is fail-soft, so the score that it returns is a bound that may lie well beyond `beta`.
//!
//! There is no null-move pruning: zugzwang is routine in draughts, so passing proves nothing.

use super::hash::{Bound, Entry};
use super::node::Node;
use super::ordering::{self, Ends};
use super::path::{Ending, TIE_BREAK_RANGE, before_tie_break, tie_break};
use super::reductions::Reductions;
use super::score::{COUNTED_WIN, INFINITE, Score, WIN, is_certain, win_in};
use super::worker::Worker;
use crate::rules::Board;
use crate::rules::movegen::{self, Steps};
use crate::support::cpu::Cpu;

/// A node with a choice of moves, and how to go through them.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub beta: Score,
    pub depth: i32,
    /// The node's first place on the worker's stack of listed moves. If that is the top, it has steps.
    pub first: usize,
    /// Perhaps no legal move, as two positions can share an entry.
    pub hash_move: Ends,
    pub treatment: Treatment,
}

/// What is done with the hash move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Treatment {
    Plain,
    Extended,
    Excluded,
}

impl<B: Board, C: Cpu> Worker<'_, B, C> {
    #[inline(always)]
    pub fn scout(&mut self, node: &Node<B>, beta: Score, depth: i32) -> Score {
        if depth <= 0 {
            return self.quiesce(node, beta);
        }
        self.cpu.call_with(
            self,
            node,
            (beta, depth),
            #[inline(always)]
            |worker, node, (beta, depth)| worker.visit(node, beta, depth),
        )
    }

    /// The score of the move that leads to `child`. A reduced search that reaches `beta` is repeated
    /// in full before it is believed.
    #[inline(always)]
    pub fn scout_move(&mut self, child: &Node<B>, beta: Score, depth: i32, mut reduction: i32) -> Score {
        loop {
            let score = -self.scout(child, 1 - beta, depth - reduction);
            if score < beta || reduction == 0 {
                return score;
            }
            reduction = 0;
        }
    }

    #[inline(always)]
    fn visit(&mut self, node: &Node<B>, beta: Score, depth: i32) -> Score {
        match self.enter(node) {
            Some(Ending::Score(score)) => return score,
            Some(Ending::Count) => return self.scout_past_count(node, beta, depth),
            None => {}
        }
        let first = self.listed.len();
        let sweep = Sweep { beta, depth, first, hash_move: Ends::NONE, treatment: Treatment::Plain };
        match movegen::capturers::<B>(node.board.tops()) {
            0 => {
                // The entry comes from memory while the tables and the network are asked.
                self.hash.prefetch(node.key, depth);
                let steps = Steps::of(&node.board);
                let count = steps.len_up_to(2);
                if count == 0 {
                    return node.stuck();
                } else if let Some(score) = self.settle_quiet(node, beta, depth) {
                    return score;
                } else if count == 1 {
                    steps.for_each(|mv| self.listed.push(mv));
                }
            }
            capturers => match movegen::lone_jump(&node.board, capturers) {
                Some(mv) => return self.scout_forced(node, mv, beta, depth),
                None => movegen::generate_captures(&node.board, capturers, &mut self.listed),
            },
        }
        let score = if beta > win_in(node.ply + 1) || beta <= -win_in(node.ply + 1) {
            // Mate-distance pruning: nothing found here could beat a quicker result found elsewhere.
            beta - Score::from(beta > 0)
        } else if self.listed.len() == first + 1 {
            self.scout_forced(node, self.listed[first], beta, depth)
        } else {
            self.scout_choice(node, sweep)
        };
        self.listed.truncate(first);
        score
    }

    /// Single-reply extension: a forced move is worth neither a ply of depth nor a hash entry.
    #[inline(always)]
    fn scout_forced(&mut self, node: &Node<B>, mv: B::Move, beta: Score, depth: i32) -> Score {
        -self.scout(&node.child(mv), 1 - beta, depth - 1 + self.params.single_reply)
    }

    /// Searches a position that a move count has drawn, as if there were no count, to break the tie.
    #[cold]
    pub fn scout_past_count(&mut self, node: &Node<B>, beta: Score, depth: i32) -> Score {
        if beta > TIE_BREAK_RANGE || beta <= -TIE_BREAK_RANGE {
            return beta.signum() * TIE_BREAK_RANGE;
        }
        let draws = self.path.waive_counts();
        let score = self.scout(node, before_tie_break(beta), depth);
        self.path.restore_counts(draws);
        tie_break(score)
    }

    /// The score of a node without a capture, if the tables or its static score make searching needless.
    #[inline(always)]
    fn settle_quiet(&mut self, node: &Node<B>, beta: Score, depth: i32) -> Option<Score> {
        if let Some(score) = self.probe_tables(node) {
            return Some(score);
        }
        if depth > self.params.static_depth
            || is_certain(beta)
            || movegen::is_threatened::<B>(node.board.tops())
        {
            return None;
        }
        let score = self.evaluate(node);
        // Reverse futility pruning (RFP): the static score is far above beta, and no piece hangs.
        let least = score - self.params.static_base - self.params.static_margin * depth;
        (least >= beta).then_some(least)
    }

    #[inline(always)]
    fn scout_choice(&mut self, node: &Node<B>, mut sweep: Sweep) -> Score {
        let key = self.path.hash_key(node);
        if let Some(entry) = self.recall(node, key, sweep.depth) {
            if self.answers(node, &entry, sweep) {
                return entry.score;
            }
            sweep.hash_move = entry.best;
            if sweep.depth >= self.params.singular_depth && self.is_singular(node, sweep, entry) {
                sweep.treatment = Treatment::Extended;
            }
        }
        let (score, best) = self.sweep(node, &sweep);
        let bound = if score >= sweep.beta { Bound::Lower } else { Bound::Upper };
        self.remember(node, key, Entry { score, bound, depth: sweep.depth, best });
        score
    }

    /// Transposition cut-off: whether a hash entry makes searching needless.
    #[inline(always)]
    fn answers(&self, node: &Node<B>, entry: &Entry, sweep: Sweep) -> bool {
        // The entry may come from a line on which the move counts had further to run.
        let outlasts_counts = || {
            let plies = WIN - entry.score.abs() - node.ply as Score;
            node.counts.material_plies() > 0 && plies > Score::from(self.path.plies_left(node))
        };
        (entry.depth >= sweep.depth) & entry.bound.settles(entry.score, sweep.beta)
            && !(entry.score.abs() >= COUNTED_WIN && outlasts_counts())
    }

    /// Singular extension: whether every other move falls well short of the hash move, in a
    /// shallower search.
    #[inline(always)]
    pub fn is_singular(&mut self, node: &Node<B>, sweep: Sweep, entry: Entry) -> bool {
        let trusted =
            entry.bound != Bound::Upper && entry.depth + 3 >= sweep.depth && !is_certain(entry.score);
        if !trusted || sweep.hash_move == Ends::NONE {
            return false;
        }
        let (beta, depth) = (entry.score - self.params.singular_margin, sweep.depth / 2);
        self.sweep(node, &Sweep { beta, depth, treatment: Treatment::Excluded, ..sweep }).0 < beta
    }

    /// The best score, and the move that cut off or else the hash move.
    #[inline(always)]
    fn sweep(&mut self, node: &Node<B>, sweep: &Sweep) -> (Score, Ends) {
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
        let (side, hash_move) = (node.board.side(), sweep.hash_move);
        let has_hash_move = hash_move != Ends::NONE
            && sweep.treatment != Treatment::Excluded
            && Steps::of(&node.board).contains(hash_move.from(), hash_move.to());
        let mut best = -INFINITE;
        if has_hash_move {
            let depth = sweep.depth - 1 + i32::from(sweep.treatment == Treatment::Extended);
            best = -self.scout(&node.after_step(hash_move), 1 - sweep.beta, depth);
            if best >= sweep.beta {
                self.memory.history.reward(side, hash_move, self.bonus(sweep.depth));
                return (best, hash_move);
            }
        }
        let reductions = Reductions::new(&self.params, sweep.depth, false);
        let mut list = self.memory.steps.push(&node.board, &self.memory.history, hash_move);
        for rank in usize::from(has_hash_move)..usize::from(has_hash_move) + list.len() {
            let ends = self.memory.steps.pick(&mut list);
            let child = node.after_step(ends);
            let score =
                self.scout_move(&child, sweep.beta, sweep.depth - 1, reductions.of(rank, &child.board));
            if score >= sweep.beta {
                let bonus = self.bonus(sweep.depth);
                self.memory.steps.teach(&list, &mut self.memory.history, side, bonus);
                self.memory.history.reward(side, hash_move, -bonus * i32::from(has_hash_move));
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
            if is_hash_move && sweep.treatment == Treatment::Excluded {
                continue;
            }
            let depth = sweep.depth - 1 + i32::from(is_hash_move && sweep.treatment == Treatment::Extended);
            let score = -self.scout(&node.child(mv), 1 - sweep.beta, depth);
            if score >= sweep.beta {
                let bonus = self.bonus(sweep.depth);
                self.memory.history.teach(node.board.side(), &self.listed[sweep.first..=place], bonus);
                return (score, Ends::of(mv));
            }
            best = best.max(score);
        }
        (best, sweep.hash_move)
    }
}
