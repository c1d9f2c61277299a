//! What the threads of one search share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::clock::Budget;
use super::control::Control;
use super::hash::{HashTable, HashView};
use super::limits::Limits;
use super::setup::Setup;
use crate::rules::Game;

/// The first iteration is finished whatever the limits say, so that the move is not a blind one,
/// unless it takes more nodes than this.
const FIRST_ITERATION_NODES: u64 = 4096;

pub(super) struct Job<'a> {
    pub setup: &'a Setup,
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub hash: HashView<'a>,
    pub control: &'a Control,
    pub budget: Budget,
    pub counters: Counters,
}

/// On a cache line of their own, away from what the threads only read.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Counters {
    pub nodes: AtomicU64,
    pub table_hits: AtomicU64,
    pub has_move: AtomicBool,
    pub finished: AtomicBool,
}

impl<'a> Job<'a> {
    /// Starts a search of the hash table, which is laid out for the nodes that the threads will have.
    pub fn new(
        setup: &'a Setup,
        game: &'a Game,
        limits: &'a Limits,
        hash: &'a mut HashTable,
        control: &'a Control,
        threads: usize,
    ) -> Self {
        let budget = Budget::new(limits, &setup.params);
        let in_time = budget.nodes(threads).filter(|_| !control.is_pondering());
        let hash = hash.start_search([limits.nodes, limits.soft_nodes, in_time].into_iter().flatten().min());
        Job { setup, game, limits, hash, control, budget, counters: Counters::default() }
    }

    /// Whether the search has been stopped or has run out of time.
    pub fn must_answer(&self) -> bool {
        let is_past = |deadline| self.control.on_the_clock().is_some_and(|used| used >= deadline);
        self.control.poll() || self.budget.deadline.is_some_and(is_past)
    }

    /// Adds a thread's counts, and gives the nodes that it may still search: none, to stop it.
    pub fn account(&self, nodes: u64, table_hits: u64, is_main: bool) -> u64 {
        let counters = &self.counters;
        let total = counters.nodes.fetch_add(nodes, Relaxed) + nodes;
        counters.table_hits.fetch_add(table_hits, Relaxed);
        if is_main && !counters.has_move.load(Relaxed) && total < FIRST_ITERATION_NODES {
            return FIRST_ITERATION_NODES - total;
        }
        if if is_main { self.must_answer() } else { counters.finished.load(Relaxed) } {
            return 0;
        }
        self.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(total))
    }
}
