//! Principal-variation search (PVS) below the root.
//!
//! There is no null-move pruning: zugzwang is routine in draughts, so passing proves nothing.

use super::hash::{Bound, Entry};
use super::node::{Node, Query};
use super::ordering::{Ends, HISTORY_LIMIT, StepList};
use super::path::{Ending, TIE_BREAK_RANGE, before_tie_break, tie_break};
use super::score::{COUNTED_WIN, INFINITE, Score, WIN, is_certain, moved_up, win_in};
use super::worker::Worker;
use crate::rules::movegen::{self, Steps};
use crate::rules::{Board, BoardMove};
use crate::support::cpu::Cpu;

/// 64 times the natural logarithm of 0 to 63, with 0 for that of 0.
const LOGARITHMS: [u16; 64] = {
    let (mut table, mut n, mut sum) = ([0; 64], 2, 0.0);
    while n < 64 {
        // The step from n - 1 to n is 2 artanh(x), of whose series three terms are enough.
        let x = 1.0 / (2 * n - 1) as f64;
        sum += 2.0 * (x + x * x * x / 3.0 + x * x * x * x * x / 5.0);
        table[n] = (64.0 * sum + 0.5) as u16;
        n += 1;
    }
    table
};

/// Where a node's moves are, and what the hash table says of them.
#[derive(Clone, Copy)]
struct Choice {
    /// The node's first place on the worker's stack of captures. If that is the top, it has steps.
    first_capture: usize,
    /// Perhaps no legal move, as two positions can share an entry.
    hash_move: Ends,
    treatment: Treatment,
}

/// What is done with the hash move.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Treatment {
    Plain,
    Extended,
    Excluded,
}

/// A node's moves so far.
struct Sweep {
    query: Query,
    is_principal: bool,
    best_score: Score,
    /// The best move, if it beat alpha.
    best: Ends,
    searched: usize,
}

impl<B: Board, C: Cpu> Worker<'_, B, C> {
    #[inline(always)]
    pub fn search(&mut self, node: &Node<B>, query: Query) -> Score {
        if query.depth <= 0 {
            return self.quiesce(node, query.alpha, query.beta);
        }
        self.hash.prefetch(node.key);
        self.cpu.call(
            #[inline(always)]
            move || self.visit(node, query),
        )
    }

    #[inline(always)]
    fn visit(&mut self, node: &Node<B>, query: Query) -> Score {
        match self.enter(node) {
            Some(Ending::Score(score)) => return score,
            Some(Ending::Count) => return self.search_past_count(node, query),
            None => {}
        }
        let first = self.captures.len();
        let count = match movegen::capturers::<B>(node.board.tops()) {
            0 => match Steps::of(&node.board).len() {
                0 => return node.stuck(),
                // These come before the hash table, whose entry is still on its way from memory.
                count => match self.settle_quiet(node, query) {
                    Some(score) => return score,
                    None => count,
                },
            },
            capturers => {
                movegen::generate_captures(&node.board, capturers, &mut self.captures);
                self.captures.len() - first
            }
        };
        let score = match count {
            // Mate-distance pruning: nothing found here could beat a quicker result found elsewhere.
            _ if query.alpha >= win_in(node.ply + 1) => query.alpha,
            _ if query.beta <= -win_in(node.ply + 1) => query.beta,
            1 => self.search_forced(node, first, query),
            _ => self.search_choice(node, first, query),
        };
        self.captures.truncate(first);
        score
    }

    /// Searches a position that a move count has drawn, as if there were no count, to break the tie.
    #[cold]
    fn search_past_count(&mut self, node: &Node<B>, query: Query) -> Score {
        if query.alpha >= TIE_BREAK_RANGE || query.beta <= -TIE_BREAK_RANGE {
            return query.alpha.signum() * TIE_BREAK_RANGE;
        }
        let (alpha, beta) = (before_tie_break(query.alpha + 1) - 1, before_tie_break(query.beta));
        let draws = self.path.waive_counts();
        let score = self.search(node, Query { alpha, beta, depth: query.depth });
        self.path.restore_counts(draws);
        tie_break(score)
    }

    /// The score of a node without a capture, if the tables or its static score make searching needless.
    #[inline(always)]
    fn settle_quiet(&mut self, node: &Node<B>, query: Query) -> Option<Score> {
        if let Some(score) = self.probe_tables(node) {
            return Some(score);
        }
        // Reverse futility pruning (RFP): the static score is far above beta, and no piece hangs.
        let applies =
            query.depth <= self.params.static_depth && !query.is_principal() && !is_certain(query.beta);
        if !applies || movegen::is_threatened(&node.board) {
            return None;
        }
        let score = self.evaluate(node) - self.params.static_base - self.params.static_margin * query.depth;
        (score >= query.beta).then_some(score)
    }

    /// Single-reply extension: a forced move is worth neither a ply of depth nor a hash entry.
    #[inline(always)]
    fn search_forced(&mut self, node: &Node<B>, first_capture: usize, query: Query) -> Score {
        let mut only = self.captures.get(first_capture).copied();
        if only.is_none() {
            Steps::of(&node.board).for_each(|mv| only = Some(mv));
        }
        let Some(mv) = only else { return node.stuck() };
        if query.is_principal() {
            self.clear_line(node.ply + 1);
        }
        let score = -self.search(&node.child(mv), query.reply(query.depth - 1 + self.params.single_reply));
        if query.is_principal() {
            self.extend_line(node.ply, mv);
        }
        score
    }

    #[inline(always)]
    fn search_choice(&mut self, node: &Node<B>, first_capture: usize, query: Query) -> Score {
        let key = self.path.hash_key(node);
        let mut choice = Choice { first_capture, hash_move: Ends::NONE, treatment: Treatment::Plain };
        if let Some(stored) = self.hash.probe(key) {
            let entry = Entry { score: moved_up(stored.score, node.ply as i32), ..stored };
            if self.answers(node, &entry, query) {
                return entry.score;
            }
            choice.hash_move = entry.best;
            if query.depth >= self.params.singular_depth && self.is_singular(node, choice, entry, query) {
                choice.treatment = Treatment::Extended;
            }
        }
        let (score, best) = self.search_moves(node, choice, query);
        if !self.aborted {
            let bound = Bound::of(score, query.alpha, query.beta);
            let best = if best == Ends::NONE { choice.hash_move } else { best };
            self.hash.store(
                key,
                Entry { score: moved_up(score, -(node.ply as i32)), bound, depth: query.depth, best },
            );
        }
        score
    }

    /// Transposition cut-off: whether a hash entry makes searching needless.
    #[inline(always)]
    fn answers(&self, node: &Node<B>, entry: &Entry, query: Query) -> bool {
        // The entry may come from a line on which the move counts had further to run.
        let outlasts_counts = || {
            let plies = WIN - entry.score.abs() - node.ply as Score;
            node.counts.material_plies > 0 && plies > Score::from(self.path.plies_left(node))
        };
        let settles = entry.bound.settles(entry.score, query.alpha, query.beta);
        !query.is_principal() & (entry.depth >= query.depth) & settles
            && !(entry.score.abs() >= COUNTED_WIN && outlasts_counts())
    }

    /// Singular extension: whether every other move falls well short of the hash move, in a
    /// shallower search.
    #[inline(always)]
    fn is_singular(&mut self, node: &Node<B>, choice: Choice, entry: Entry, query: Query) -> bool {
        let trusted =
            entry.bound != Bound::Upper && entry.depth + 3 >= query.depth && !is_certain(entry.score);
        if !trusted || choice.hash_move == Ends::NONE {
            return false;
        }
        let probe = Query::at_least(entry.score - self.params.singular_margin, query.depth / 2);
        self.search_moves(node, Choice { treatment: Treatment::Excluded, ..choice }, probe).0 < probe.beta
    }

    /// The best score, and the move if it beat alpha.
    #[inline(always)]
    fn search_moves(&mut self, node: &Node<B>, choice: Choice, query: Query) -> (Score, Ends) {
        let is_principal = query.is_principal();
        let start =
            move || Sweep { query, is_principal, best_score: -INFINITE, best: Ends::NONE, searched: 0 };
        if choice.first_capture == self.captures.len() {
            self.cpu.call(
                #[inline(always)]
                move || self.search_steps(node, choice, start()),
            )
        } else {
            self.cpu.call(
                #[inline(always)]
                move || self.search_captures(node, choice, start()),
            )
        }
    }

    /// Staged move generation: the other steps are listed only if the hash move does not cut off.
    #[inline(always)]
    fn search_steps(&mut self, node: &Node<B>, choice: Choice, mut sweep: Sweep) -> (Score, Ends) {
        let (steps, side, hash_move) = (Steps::of(&node.board), node.board.side(), choice.hash_move);
        let has_hash_move =
            (choice.treatment != Treatment::Excluded) & steps.contains(hash_move.from(), hash_move.to());
        if has_hash_move {
            let mv = steps.between(hash_move.from(), hash_move.to());
            if self.try_move(node, mv, choice.treatment == Treatment::Extended, &mut sweep) {
                self.memory.history.reward(side, hash_move, self.bonus(sweep.query.depth));
                return (sweep.best_score, sweep.best);
            }
        }
        let mut list = self.memory.steps.push(&node.board, &self.memory.history, hash_move);
        while let Some(ends) = self.memory.steps.pick(&mut list) {
            if self.try_move(node, steps.between(ends.from(), ends.to()), false, &mut sweep) {
                self.learn_from_cutoff(node, &list, has_hash_move.then_some(hash_move), &sweep);
                break;
            }
        }
        self.memory.steps.pop(&list);
        (sweep.best_score, sweep.best)
    }

    /// History heuristic: rewards the move that cut off, at the cost of those tried before it.
    #[inline(always)]
    fn learn_from_cutoff(&mut self, node: &Node<B>, list: &StepList, hash_move: Option<Ends>, sweep: &Sweep) {
        let (side, bonus) = (node.board.side(), self.bonus(sweep.query.depth));
        let memory = &mut *self.memory;
        memory.history.reward(side, sweep.best, bonus);
        if sweep.searched > 1 {
            memory.history.reward(side, hash_move.unwrap_or(Ends::NONE), -bonus);
            memory.steps.passed_over(list).for_each(|failed| memory.history.reward(side, failed, -bonus));
        }
    }

    #[inline(always)]
    fn bonus(&self, depth: i32) -> i32 {
        if self.aborted { 0 } else { (120 * depth).min(1200) }
    }

    #[inline(always)]
    fn search_captures(&mut self, node: &Node<B>, choice: Choice, mut sweep: Sweep) -> (Score, Ends) {
        let (first, side) = (choice.first_capture, node.board.side());
        for place in first..self.captures.len() {
            let mv = self.pick_capture(node, place, choice.hash_move);
            let is_hash_move = place == first && Ends::of(mv) == choice.hash_move;
            if is_hash_move && choice.treatment == Treatment::Excluded {
                continue;
            }
            if self.try_move(node, mv, is_hash_move && choice.treatment == Treatment::Extended, &mut sweep) {
                let bonus = self.bonus(sweep.query.depth);
                self.memory.history.reward(side, Ends::of(mv), bonus);
                for &failed in &self.captures[first..place] {
                    self.memory.history.reward(side, Ends::of(failed), -bonus);
                }
                break;
            }
        }
        (sweep.best_score, sweep.best)
    }

    /// Brings to `place` the best of the captures from there on: the hash move, or else the one that
    /// takes most, by its history.
    #[inline(always)]
    fn pick_capture(&mut self, node: &Node<B>, place: usize, hash_move: Ends) -> B::Move {
        let (rest, mut best) = (&mut self.captures[place..], i64::MIN);
        for (index, &mv) in rest.iter().enumerate() {
            let haul = if B::SPEC.giveaway { 0 } else { mv.captured() as i32 };
            let lead = haul + 64 * i32::from(Ends::of(mv) == hash_move);
            let priority = lead * HISTORY_LIMIT + self.memory.history.score(node.board.side(), Ends::of(mv));
            best = best.max(i64::from(priority) << 32 | index as i64);
        }
        rest.swap(0, best as u32 as usize);
        rest[0]
    }

    /// Searches one move, and tells whether the node is done with: by a cut-off, or by an abort.
    #[inline(always)]
    fn try_move(&mut self, node: &Node<B>, mv: B::Move, extends: bool, sweep: &mut Sweep) -> bool {
        let (query, child) = (sweep.query, node.child(mv));
        if sweep.is_principal {
            self.clear_line(child.ply);
        }
        let reduction = self.reduction(query, sweep.searched, mv, &child);
        let depth = query.depth - 1 + i32::from(extends);
        let score = self.search_child(&child, Query { depth, ..query }, sweep.searched == 0, reduction);
        sweep.searched += 1;
        sweep.best_score = sweep.best_score.max(score);
        if score > query.alpha {
            (sweep.best, sweep.query.alpha) = (Ends::of(mv), score);
            if sweep.is_principal {
                self.extend_line(node.ply, mv);
            }
        }
        (score >= query.beta) | self.aborted
    }

    /// The score of a move, from the parent's side. A later move must first show, with a null window
    /// and perhaps less depth, that it beats alpha.
    #[inline(always)]
    pub fn search_child(&mut self, child: &Node<B>, query: Query, is_first: bool, reduction: i32) -> Score {
        let mut asked =
            if is_first { query } else { Query::at_least(query.alpha + 1, query.depth - reduction) };
        loop {
            let score = -self.search(child, asked.reply(asked.depth));
            if score <= query.alpha {
                return score;
            } else if asked.depth < query.depth {
                asked.depth = query.depth;
            } else if asked.beta < query.beta && score < query.beta {
                asked.beta = query.beta;
            } else {
                return score;
            }
        }
    }

    /// Late-move reductions (LMR): the plies by which the step of this rank is first searched less.
    #[inline(always)]
    pub fn reduction(&self, query: Query, rank: usize, mv: B::Move, child: &Node<B>) -> i32 {
        let params = &self.params;
        let offers = params.reduction_offer != 0 && movegen::has_capture(&child.board);
        let logarithm = |number: usize| i32::from(LOGARITHMS[number.min(63)]);
        let hundredths = params.reduction_base
            + ((params.reduction_slope * logarithm(query.depth as usize) * logarithm(rank + 1)) >> 12)
            + params.reduction_offer * i32::from(offers)
            - params.reduction_pv * i32::from(query.is_principal());
        let plies = (hundredths.max(0) / 100).min(query.depth - 1);
        if (rank == 0) | mv.is_capture() { 0 } else { plies }
    }
}
