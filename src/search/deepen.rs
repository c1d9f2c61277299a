//! Iterative deepening on every thread, and the decision to stop.
//!
//! Vigman's two boards are searched each on its own, an iteration of one and then of the other.
//! So the harder board gets more of the time, and all threads work on both.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::clock::Budget;
use super::hash::HashView;
use super::report::{self, Report};
use super::root::{Progress, Root, RootSearch};
use super::score::{COUNTED_WIN, WIN, win_in};
use super::worker::Memory;
use super::{Control, Limits, MAX_DEPTH, Setup};
use crate::rules::{Game, with_board};

/// The first iteration is finished whatever the limits say, so that the move is not a blind one,
/// unless it takes more nodes than this.
const FIRST_ITERATION_NODES: u64 = 4096;
/// A forced move is searched just enough to give it a score and a move to ponder on.
const FORCED_MOVE_DEPTH: u32 = 4;

type Roots<'a> = Vec<Box<dyn RootSearch + 'a>>;

/// What the threads of one search share.
pub(super) struct Job<'a> {
    pub setup: &'a Setup,
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub hash: HashView<'a>,
    control: &'a Control,
    budget: Budget,
    counters: Counters,
}

/// On a cache line of their own, away from what the threads only read.
#[derive(Default)]
#[repr(align(128))]
struct Counters {
    nodes: AtomicU64,
    table_hits: AtomicU64,
    has_move: AtomicBool,
    finished: AtomicBool,
}

impl<'a> Job<'a> {
    pub fn new(
        setup: &'a Setup,
        game: &'a Game,
        limits: &'a Limits,
        hash: HashView<'a>,
        control: &'a Control,
    ) -> Self {
        let budget = Budget::new(limits, &setup.params);
        Job { setup, game, limits, hash, control, budget, counters: Counters::default() }
    }

    pub fn run(&self, memories: &mut [Memory], listener: &mut Option<&mut dyn FnMut(&Report)>) -> Report {
        match memories {
            [] => Report::default(),
            [main] => self.lead(main, listener),
            [main, helpers @ ..] => rayon::in_place_scope(|scope| {
                for (number, memory) in helpers.iter_mut().enumerate() {
                    scope.spawn(move |_| self.help(memory, number));
                }
                let report = self.lead(main, listener);
                self.counters.finished.store(true, Relaxed);
                report
            }),
        }
    }

    /// Vigman's turns can be restricted in ways that its boards cannot, so every move needs a score.
    pub fn lines_per_lane(&self) -> usize {
        let restricted_pairs = self.game.variant().lanes() > 1 && !self.limits.only.is_empty();
        if restricted_pairs { usize::MAX } else { self.setup.lines }
    }

    pub fn is_late(&self) -> bool {
        let is_past = |deadline| self.control.on_the_clock().is_some_and(|used| used >= deadline);
        self.budget.deadline.is_some_and(is_past)
    }

    /// Adds a thread's counts, and gives the nodes that it may still search: none, to stop it.
    pub fn account(&self, nodes: u64, table_hits: u64, is_main: bool) -> u64 {
        let counters = &self.counters;
        let total = counters.nodes.fetch_add(nodes, Relaxed) + nodes;
        counters.table_hits.fetch_add(table_hits, Relaxed);
        if is_main && !counters.has_move.load(Relaxed) && total < FIRST_ITERATION_NODES {
            return FIRST_ITERATION_NODES - total;
        }
        if self.control.is_stopped() || counters.finished.load(Relaxed) || is_main && self.is_late() {
            return 0;
        }
        self.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(total))
    }

    fn roots<'b>(&'b self, memory: &'b mut Memory, is_main: bool) -> Roots<'b> {
        let position = self.game.position();
        let playable = position.boards().filter(|&(lane, _)| position.lane_has_move(lane));
        let root = |((lane, any), memory): ((usize, &_), &'b mut Box<_>)| -> Box<dyn RootSearch + 'b> {
            with_board!(any, board => Box::new(Root::new(self, lane, board, memory, is_main)))
        };
        playable.zip(&mut memory.lanes).map(root).collect()
    }

    fn last_depth(&self) -> u32 {
        // A move may be forced, and so free, or reduced; four plies a move leaves room for both.
        let for_mate = self.limits.mate.map(|moves| moves.saturating_mul(4).saturating_add(8));
        self.limits.depth.or(for_mate).unwrap_or(MAX_DEPTH).clamp(1, self.setup.skill.max_depth())
    }

    /// Helpers fill the hash table. Every other one runs a ply ahead, so that they differ.
    fn help(&self, memory: &mut Memory, number: usize) {
        let mut roots = self.roots(memory, false);
        for depth in 1 + u32::from(number.is_multiple_of(2))..=self.last_depth() {
            if !roots.iter_mut().all(|root| root.iterate(depth)) {
                break;
            }
        }
    }

    fn lead(&self, memory: &mut Memory, listener: &mut Option<&mut dyn FnMut(&Report)>) -> Report {
        let mut roots = self.roots(memory, true);
        if roots.is_empty() {
            return Report::default();
        }
        let mut depth = 0;
        while roots.iter_mut().all(|root| root.iterate(depth + 1)) {
            depth += 1;
            self.counters.has_move.store(true, Relaxed);
            if depth >= self.last_depth() || self.is_enough(&roots, depth) {
                break;
            }
            if let Some(listener) = listener {
                listener(&self.report(&roots, depth, true));
            }
        }
        self.report(&roots, depth.max(1), listener.is_some())
    }

    fn is_enough(&self, roots: &Roots, depth: u32) -> bool {
        let lanes: Vec<Progress> = roots.iter().map(|root| root.progress()).collect();
        let wins_within =
            |moves: u32| lanes.iter().all(|lane| lane.score >= win_in(2 * moves.min(500) as usize));
        if self.limits.mate.is_some_and(wins_within)
            || self.limits.soft_nodes.is_some_and(|nodes| self.counters.nodes.load(Relaxed) >= nodes)
            || self.account(0, 0, true) == 0
        {
            return true;
        }
        if self.limits.clock.is_none() || self.control.is_pondering() {
            return false;
        }
        let is_settled = |lane: &Progress| {
            let proven = lane.score.abs() >= COUNTED_WIN && depth as i32 >= 2 * (WIN - lane.score.abs());
            proven || lane.moves == 1 && depth >= FORCED_MOVE_DEPTH
        };
        lanes.iter().all(is_settled) || self.budget.is_spent(self.control.elapsed())
    }

    /// Sampling the hash table takes as long as a self-play move, so only a report that is `heard` does.
    fn report(&self, roots: &Roots, depth: u32, heard: bool) -> Report {
        let lanes: Vec<_> = roots.iter().map(|root| root.lines()).collect();
        Report {
            depth,
            deepest: roots.iter().map(|root| root.progress().deepest as u32).fold(depth, u32::max),
            nodes: self.counters.nodes.load(Relaxed),
            table_hits: self.counters.table_hits.load(Relaxed),
            hash_full: if heard { self.hash.per_mille_full() } else { 0 },
            elapsed: self.control.elapsed(),
            lines: report::combine(&lanes, self.game, &self.limits.only, self.setup),
        }
    }
}
