//! Principal-variation search below the root.
//!
//! There is no null move: zugzwang is routine in draughts, so passing proves nothing.

use std::sync::LazyLock;

use super::hash::{Bound, Entry};
use super::history::{self, Slot};
use super::score::{COUNTED_WIN, INFINITE, Score, WIN, is_certain, moved_up, win_in};
use super::worker::{Candidate, Node, Worker};
use crate::rules::{Board, BoardMove, movegen};

/// 64 times the natural logarithm.
static LOGARITHMS: LazyLock<[i32; 64]> =
    LazyLock::new(|| std::array::from_fn(|n| ((n.max(1) as f64).ln() * 64.0).round() as i32));

/// What a node is asked: its score between `alpha` and `beta`, to `depth` plies.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub alpha: Score,
    pub beta: Score,
    pub depth: i32,
}

impl Query {
    /// Whether the score is at least `beta`.
    #[inline(always)]
    fn at_least(beta: Score, depth: i32) -> Query {
        Query { alpha: beta - 1, beta, depth }
    }

    #[inline(always)]
    fn is_principal(self) -> bool {
        self.beta - self.alpha > 1
    }

    /// The same window from the other side.
    #[inline(always)]
    fn reply(self, depth: i32) -> Query {
        Query { alpha: -self.beta, beta: -self.alpha, depth }
    }
}

/// A node's moves on the worker's stack, and what the hash table says of them.
#[derive(Clone, Copy)]
struct Choice {
    first: usize,
    hash_move: Option<usize>,
    /// Whether the hash move gets one more ply.
    singular: bool,
    excluded: Option<usize>,
}

impl<B: Board> Worker<'_, B> {
    #[inline(always)]
    pub fn search(&mut self, node: &Node<B>, query: Query) -> Score {
        if query.depth <= 0 {
            return self.quiesce(node, query.alpha, query.beta);
        }
        self.hash.prefetch(node.key);
        self.search_interior(node, query)
    }

    fn search_interior(&mut self, node: &Node<B>, query: Query) -> Score {
        if let Some(score) = self.enter(node) {
            return score;
        }
        let first = self.moves.len();
        match movegen::capturers::<B>(node.board.tops()) {
            0 if !movegen::has_step(&node.board) => return node.stuck(),
            0 => {
                // These come before the hash table, whose entry is still on its way from memory.
                if let Some(score) = self.probe_tables(node).or_else(|| self.static_cutoff(node, query)) {
                    return score;
                }
                movegen::for_each_step(&node.board, |mv| self.moves.push(mv));
            }
            capturers => movegen::generate_captures(&node.board, capturers, &mut self.moves),
        }
        let score = match self.moves.len() - first {
            // Nothing found here could beat a quicker result found elsewhere.
            _ if query.alpha >= win_in(node.ply + 1) => query.alpha,
            _ if query.beta <= -win_in(node.ply + 1) => query.beta,
            1 => self.search_forced(node, self.moves[first], query),
            _ => self.search_choice(node, first, query),
        };
        self.moves.truncate(first);
        score
    }

    /// A forced move is not worth a hash entry, nor a ply of depth.
    #[inline(always)]
    fn search_forced(&mut self, node: &Node<B>, mv: B::Move, query: Query) -> Score {
        let score = -self.search(&node.child(mv), query.reply(query.depth - 1 + self.params.single_reply));
        if query.is_principal() {
            self.memory.extend_line(node.ply, 0);
        }
        score
    }

    #[inline(always)]
    fn search_choice(&mut self, node: &Node<B>, first: usize, query: Query) -> Score {
        let key = self.hash_key(node);
        let entry = self
            .hash
            .probe(key)
            .map(|entry| Entry { score: moved_up(entry.score, node.ply as i32), ..entry });
        if let Some(entry) = entry.filter(|entry| self.answers(node, entry, query)) {
            return entry.score;
        }
        let hash_move = entry.and_then(|entry| entry.best).filter(|index| first + index < self.moves.len());
        let mut choice = Choice { first, hash_move, singular: false, excluded: None };
        choice.singular = entry.is_some_and(|entry| self.is_singular(node, choice, entry, query));
        let (score, best) = self.search_moves(node, choice, query);
        if !self.aborted {
            let bound = Bound::of(score, query.alpha, query.beta);
            self.hash.store(
                key,
                Entry { score: moved_up(score, -(node.ply as i32)), bound, depth: query.depth, best },
            );
        }
        score
    }

    /// Whether a hash entry makes searching needless.
    #[inline(always)]
    fn answers(&self, node: &Node<B>, entry: &Entry, query: Query) -> bool {
        // The entry may come from a line on which the move counts had further to run.
        let outlasts_counts = || {
            let plies = WIN - entry.score.abs() - node.ply as Score;
            node.counts.material_plies > 0 && plies > Score::from(self.plies_left(node))
        };
        !query.is_principal()
            && entry.depth >= query.depth
            && entry.bound.settles(entry.score, query.alpha, query.beta)
            && !(entry.score.abs() >= COUNTED_WIN && outlasts_counts())
    }

    /// Cuts off a quiet node whose static score is far above beta, unless it has a piece hanging.
    #[inline(always)]
    fn static_cutoff(&mut self, node: &Node<B>, query: Query) -> Option<Score> {
        let applies =
            query.depth <= self.params.static_depth && !query.is_principal() && !is_certain(query.beta);
        if !applies || movegen::is_threatened(&node.board) {
            return None;
        }
        let score = self.evaluate(node) - self.params.static_base - self.params.static_margin * query.depth;
        (score >= query.beta).then_some(score)
    }

    /// Whether every other move falls well short of the hash move, in a shallower search.
    #[inline(always)]
    fn is_singular(&mut self, node: &Node<B>, choice: Choice, entry: Entry, query: Query) -> bool {
        let trusted =
            entry.bound != Bound::Upper && entry.depth + 3 >= query.depth && !is_certain(entry.score);
        if query.depth < self.params.singular_depth || !trusted || choice.hash_move.is_none() {
            return false;
        }
        let others = Choice { hash_move: None, excluded: choice.hash_move, ..choice };
        let probe = Query::at_least(entry.score - self.params.singular_margin, query.depth / 2);
        self.search_moves(node, others, probe).0 < probe.beta
    }

    /// The best score, and the move if it beat alpha.
    fn search_moves(&mut self, node: &Node<B>, choice: Choice, mut query: Query) -> (Score, Option<usize>) {
        let start = self.candidates.len();
        self.list_candidates(node, choice);
        let (mut best_score, mut best) = (-INFINITE, None);
        for rank in 0..self.candidates.len() - start {
            let index = pick_best(&mut self.candidates[start + rank..]).index as usize;
            let mv = self.moves[choice.first + index];
            let depth = query.depth - 1 + i32::from(choice.singular && rank == 0);
            let child = node.child(mv);
            let reduction = if mv.is_capture() { 0 } else { self.reduction(query, rank, &child) };
            let score = self.search_child(&child, Query { depth, ..query }, rank == 0, reduction);
            best_score = best_score.max(score);
            if self.aborted {
                break;
            }
            if score > query.alpha {
                best = Some(index);
                if query.is_principal() {
                    self.memory.extend_line(node.ply, index);
                }
                if score >= query.beta {
                    self.learn_from_cutoff(start, rank, query.depth);
                    break;
                }
                query.alpha = score;
            }
        }
        self.candidates.truncate(start);
        (best_score, best)
    }

    /// The score of a move, from the parent's side. A later move must first show, in a cheap
    /// search, that it beats alpha.
    #[inline(always)]
    pub fn search_child(&mut self, child: &Node<B>, query: Query, is_first: bool, reduction: i32) -> Score {
        if !is_first {
            let scout = Query::at_least(query.alpha + 1, query.depth);
            let mut score = -self.search(child, scout.reply(query.depth - reduction));
            if score > query.alpha && reduction > 0 {
                score = -self.search(child, scout.reply(query.depth));
            }
            if score <= query.alpha || score >= query.beta {
                return score;
            }
        }
        -self.search(child, query.reply(query.depth))
    }

    /// The plies by which a late quiet move to `child` is first searched less.
    #[inline(always)]
    pub fn reduction(&self, query: Query, rank: usize, child: &Node<B>) -> i32 {
        if rank == 0 || query.depth < 2 {
            return 0;
        }
        let params = &self.params;
        let offers = params.reduction_offer != 0 && movegen::has_capture(&child.board);
        let lateness = LOGARITHMS[(query.depth as usize).min(63)] * LOGARITHMS[(rank + 1).min(63)];
        let hundredths = params.reduction_base
            + ((params.reduction_slope * lateness) >> 12)
            + params.reduction_offer * i32::from(offers)
            - params.reduction_pv * i32::from(query.is_principal());
        (hundredths / 100).clamp(0, query.depth - 1)
    }

    #[inline(always)]
    fn list_candidates(&mut self, node: &Node<B>, choice: Choice) {
        for (index, &mv) in self.moves[choice.first..].iter().enumerate() {
            let slot = Slot::of(&node.board, mv);
            let mut priority = self.memory.history.score(slot);
            if mv.is_capture() && !B::SPEC.giveaway {
                priority += mv.captured() as i32 * history::LIMIT;
            }
            if choice.hash_move == Some(index) {
                priority = 1 << 20;
            }
            if choice.excluded != Some(index) {
                self.candidates.push(Candidate { priority, index: index as u32, slot });
            }
        }
    }

    /// Rewards the candidate at `rank`, at the cost of those tried before it.
    #[inline(always)]
    fn learn_from_cutoff(&mut self, start: usize, rank: usize, depth: i32) {
        let bonus = (120 * depth).min(1200);
        self.memory.history.reward(self.candidates[start + rank].slot, bonus);
        for failed in &self.candidates[start..start + rank] {
            self.memory.history.reward(failed.slot, -bonus);
        }
    }
}

/// Brings the best candidate to the front. Most nodes need only one, so sorting would be wasted.
#[inline(always)]
fn pick_best(candidates: &mut [Candidate]) -> Candidate {
    let ranked = candidates
        .iter()
        .enumerate()
        .map(|(place, candidate)| i64::from(candidate.priority) << 32 | place as i64);
    candidates.swap(0, ranked.max().unwrap_or(0) as u32 as usize);
    candidates[0]
}
