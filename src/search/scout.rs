//! The null-window search, which is nearly all of the tree: is a position's score at least `beta`?
//! It is fail-soft, so the score that it returns is a bound that may lie well beyond `beta`.
//!
//! There is no null-move pruning: zugzwang is routine in draughts, so passing proves nothing.

use super::forecast::{Forecast, shortfall};
use super::hash::{Bound, Entry};
use super::node::Node;
use super::ordering::Ends;
use super::path::{Ending, TIE_BREAK_RANGE, before_tie_break, tie_break};
use super::score::{COUNTED_WIN, INFINITE, Score, WIN, is_certain, win_in};
use super::sweep::Sweep;
use super::worker::Worker;
use crate::rules::Board;
use crate::rules::movegen::{self, Steps};
use crate::support::cpu::Cpu;

/// A line whose depth grew with every move would never end, so only this many plies can gain two.
const DOUBLY_EXTENDED_PLIES: usize = 30;

impl<B: Board, C: Cpu> Worker<'_, B, C> {
    #[inline(always)]
    pub fn scout(&mut self, node: &Node<B>, beta: Score, depth: i32) -> Score {
        if depth <= 0 && !node.is_sacrifice() {
            return self.quiesce(node, beta);
        }
        self.cpu.call_with(
            self,
            node,
            (beta, depth.max(1)),
            #[inline(always)]
            |worker, node, (beta, depth)| worker.visit(node, beta, depth),
        )
    }

    /// The score of the move that leads to `child`. A reduced search that reaches `beta` is repeated
    /// in full before it is believed.
    #[inline(always)]
    pub fn scout_move(&mut self, child: &mut Node<B>, beta: Score, depth: i32, mut reduction: i32) -> Score {
        let expects_cut = child.expects_cut;
        loop {
            child.expects_cut = expects_cut | (reduction > 0);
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
        let mut sweep = Sweep::new(beta, depth, self.listed.len());
        match movegen::capturers::<B>(node.board.tops()) {
            0 => {
                // The entry comes from memory while the tables and the network are asked. Waiting for it
                // first would cost more than the scores that it saves.
                self.hash.prefetch(node.key, depth);
                self.memory.scores.prefetch(node.key);
                let steps = Steps::of(&node.board);
                let count = steps.len_up_to(2);
                if count == 0 {
                    return node.stuck();
                }
                match self.forecast(node, beta, depth) {
                    Forecast::Settled(score) => return score,
                    Forecast::Open { static_score, spared } => {
                        sweep = Sweep { static_score, spared, ..sweep }
                    }
                }
                if count == 1 {
                    steps.for_each(|mv| self.listed.push(mv));
                }
            }
            capturers => match movegen::lone_jump(&node.board, capturers) {
                Some(mv) => return self.scout_forced(node, mv, beta, depth),
                None => {
                    self.hash.prefetch(node.key, depth);
                    movegen::generate_captures(&node.board, capturers, &mut self.listed);
                }
            },
        }
        let score = if beta > win_in(node.ply + 1) || beta <= -win_in(node.ply + 1) {
            // Mate-distance pruning: nothing found here could beat a quicker result found elsewhere.
            beta - Score::from(beta > 0)
        } else if self.listed.len() == sweep.first + 1 {
            self.scout_forced(node, self.listed[sweep.first], beta, depth)
        } else {
            self.scout_choice(node, sweep)
        };
        self.listed.truncate(sweep.first);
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

    /// What the tables or the static score say of a node without a capture.
    #[inline(always)]
    fn forecast(&mut self, node: &Node<B>, beta: Score, depth: i32) -> Forecast {
        if let Some(score) = self.probe_tables(node) {
            return Forecast::Settled(score);
        } else if depth > self.params.static_depth || is_certain(beta) {
            return Forecast::NONE;
        }
        let score = self.evaluate(node);
        if node.is_sacrifice() && score < beta {
            return Forecast::NONE;
        }
        Forecast::of(&self.params, score, movegen::is_threatened::<B>(node.board.tops()), beta, depth)
    }

    #[inline(always)]
    pub fn scout_choice(&mut self, node: &Node<B>, mut sweep: Sweep) -> Score {
        let key = self.path.hash_key(node);
        let entry = self.recall(node, key, sweep.depth);
        if let Some(entry) = entry {
            if self.answers(node, &entry, sweep) {
                return entry.score;
            } else if !node.is_sacrifice()
                && let Some(most) = shortfall(&self.params, &entry, sweep.beta, sweep.depth)
            {
                return most;
            }
            sweep.hash_move = entry.best;
            // A search that has fallen short knows more than the static score.
            sweep.spared *= i32::from(entry.bound == Bound::Lower || entry.score >= sweep.beta);
        }
        let (mut score, mut best) = (-INFINITE, Ends::NONE);
        if sweep.spared > 0 {
            (score, best) = self.sweep(node, &Sweep { depth: sweep.depth - sweep.spared, ..sweep });
        }
        if score < sweep.beta {
            if let Some(entry) = entry {
                sweep.extension = Some(self.singular_extension(node, sweep, entry));
            }
            (score, best) = self.sweep(node, &sweep);
        }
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

    /// Singular extension: the plies that the hash move gains if every other move falls well short of
    /// it, in a shallower search.
    #[inline(always)]
    pub fn singular_extension(&mut self, node: &Node<B>, sweep: Sweep, entry: Entry) -> i32 {
        let is_trusted =
            || entry.bound != Bound::Upper && entry.depth + 3 >= sweep.depth && !is_certain(entry.score);
        if sweep.depth < self.params.singular_depth || !is_trusted() || sweep.hash_move == Ends::NONE {
            return 0;
        }
        let (beta, depth) = (entry.score - self.params.singular_margin, sweep.depth / 2);
        let (rest, _) = self.sweep(node, &Sweep { beta, depth, extension: None, ..sweep });
        let is_far_short = rest < beta - self.params.double_margin && node.ply < DOUBLY_EXTENDED_PLIES;
        i32::from(rest < beta) + i32::from(is_far_short)
    }
}
