//! Principal-variation search (PVS): the few nodes that need an exact score and a line.
//!
//! The first move of such a node gets the whole window. Each later one must first show, in a
//! null-window search, that it beats the best so far.

use super::hash::{Bound, Entry};
use super::node::{Node, Query};
use super::ordering::{self, Ends};
use super::path::{Ending, TIE_BREAK_RANGE, before_tie_break, tie_break};
use super::reductions::Reductions;
use super::score::{INFINITE, Score, win_in};
use super::sweep::Sweep;
use super::worker::Worker;
use crate::rules::{Board, BoardMove, movegen};
use crate::support::cpu::Cpu;

const MOST_OFFERS: i32 = 12;
/// Among more kings than this, so many steps are offers that following them costs many plies of depth.
const MOST_KINGS: u32 = 4;

impl<B: Board, C: Cpu> Worker<'_, B, C> {
    /// The score of a move of `node` in the window of `query`, with its replies in the next ply's
    /// line. `rank` is the number of moves that were searched before it.
    pub fn search_move(&mut self, node: &Node<B>, mv: B::Move, query: Query, rank: usize) -> Score {
        let mut child = node.child(mv);
        if rank > 0 {
            child.expects_cut = true;
            let reductions = Reductions::new(&self.params, query.depth, -self.params.reduction_pv);
            let reduction = if mv.is_capture() { 0 } else { reductions.of(rank, &child.board) };
            child.offers = self.offers_after(mv, &child, query.depth);
            let score = self.scout_move(&mut child, query.alpha + 1, query.depth - 1, reduction);
            if score <= query.alpha {
                return score;
            }
            child.offers = 0;
        }
        -self.search(&child, query.reply(query.depth - 1))
    }

    /// The offers for which a move is followed as a sacrifice. The search is sure to miss a long
    /// combination otherwise, since each offer looks like a blunder and is reduced.
    fn offers_after(&self, mv: B::Move, child: &Node<B>, depth: i32) -> u8 {
        let is_followed = !B::SPEC.towers
            && (child.ply - self.path.root_ply) as i32 <= self.params.sacrifice_plies
            && depth >= self.params.sacrifice_depth
            && child.board.tops().kings.count_ones() <= MOST_KINGS;
        if is_followed && (mv.is_capture() || movegen::has_capture(&child.board)) {
            (depth / 2).min(MOST_OFFERS) as u8
        } else {
            0
        }
    }

    fn search(&mut self, node: &Node<B>, query: Query) -> Score {
        self.clear_line(node.ply);
        match self.enter(node) {
            Some(Ending::Score(score)) => return score,
            Some(Ending::Count) => return self.search_past_count(node, query),
            None if !movegen::has_move(&node.board) => return node.stuck(),
            None => {}
        }
        if !movegen::has_capture(&node.board) {
            let at_horizon = query.depth <= 0;
            if let Some(score) = self.probe_tables(node).or_else(|| at_horizon.then(|| self.evaluate(node))) {
                return score;
            }
        }
        // Mate-distance pruning, as in the null-window search.
        if query.alpha >= win_in(node.ply + 1) || query.beta <= -win_in(node.ply + 1) {
            return query.alpha.signum() * win_in(node.ply + 1);
        }
        self.search_moves(node, query)
    }

    /// Searches a position that a move count has drawn, as if there were no count, to break the tie.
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

    fn search_moves(&mut self, node: &Node<B>, query: Query) -> Score {
        let (first, key) = (self.listed.len(), self.path.hash_key(node));
        let capturers = movegen::capturers::<B>(node.board.tops());
        movegen::generate_captures(&node.board, capturers, &mut self.listed);
        let is_forced = movegen::count(&node.board, &mut self.listed) == 1;
        let is_stored = query.depth > 0 && !is_forced;
        let entry = if is_stored { self.recall(node, key, query.depth) } else { None };
        let hash_move = entry.map_or(Ends::NONE, |entry| entry.best);
        let sweep = Sweep { hash_move, ..Sweep::new(query.beta, query.depth, first) };
        let extension = match entry {
            Some(entry) => self.singular_extension(node, sweep, entry).min(1),
            None => self.params.single_reply * i32::from(is_forced && query.depth > 0),
        };
        if capturers == 0 {
            movegen::for_each_step(&node.board, |mv| self.listed.push(mv));
        }
        let (score, best) = self.best_listed(node, query, &sweep, extension);
        if is_stored {
            self.remember(
                node,
                key,
                Entry { score, bound: Bound::of(score, query.alpha, query.beta), depth: query.depth, best },
            );
        }
        self.listed.truncate(first);
        score
    }

    /// The best score, and the move that beat alpha or else the hash move. The first move gets `extension`.
    fn best_listed(
        &mut self,
        node: &Node<B>,
        mut query: Query,
        sweep: &Sweep,
        extension: i32,
    ) -> (Score, Ends) {
        let (mut best_score, mut best) = (-INFINITE, sweep.hash_move);
        for (rank, place) in (sweep.first..self.listed.len()).enumerate() {
            let mv =
                ordering::pick(&node.board, &mut self.listed[place..], &self.memory.history, sweep.hash_move);
            let depth = query.depth + if rank == 0 { extension } else { 0 };
            let score = self.search_move(node, mv, Query { depth, ..query }, rank);
            best_score = best_score.max(score);
            if score > query.alpha && !self.aborted {
                (best, query.alpha) = (Ends::of(mv), score);
                self.extend_line(node.ply, mv);
            }
            if score >= query.beta || self.aborted {
                let bonus = self.bonus(query.depth.max(0));
                self.memory.history.teach(&node.board, &self.listed[sweep.first..=place], bonus);
                break;
            }
        }
        (best_score, best)
    }
}
