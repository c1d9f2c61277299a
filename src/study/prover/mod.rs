//! The prover of claims that a side, the holder, does not lose. `docs/proofs.md` describes the method.
//!
//! A [`search`] goes where the proof promises to be smallest, as the [`lookahead`] backs that up from
//! the [`scout`]'s guesses. What it settles goes into the shared [`knowledge`].

mod cache;
#[cfg(feature = "cli")]
mod campaign;
mod guess;
mod key;
mod knowledge;
mod lookahead;
mod scout;
mod search;
mod size;
#[cfg(feature = "cli")]
mod store;
mod strategy;
mod trail;

pub(super) use guess::mobility;
pub(crate) use key::Key;
#[cfg(feature = "cli")]
pub(crate) use store::Store;
pub(super) use strategy::Strategy;

use crate::eval::Network;
use crate::rules::{Board, Color, Rules};
use crate::tables::{Havens, Tables};
use knowledge::Knowledge;
use lookahead::Worker;
use search::Search;
use size::{Entry, Size};

/// The searches may take this share of the cache's memory, on top of it,
const SEARCH_SHARE: usize = 4;
/// and always this many bytes.
const LEAST_SEARCH_BYTES: usize = 1 << 18;
/// Threads look up from their work after this many nodes, to see what the others have settled. A
/// shorter turn is not worth starting them for.
const ROUND: u64 = 50_000;
/// A claim whose proof looks larger than this is likelier to be false, or else out of reach.
const HOPELESS: f32 = 28.0;
const HOPELESS_WITHOUT_TABLES: f32 = 16.0;

pub(crate) struct Prover<'a> {
    known: Knowledge<'a>,
    search_bytes: usize,
}

/// The work on one claim, which can be taken up again.
pub(crate) struct Attempt {
    key: Key,
    /// One for each thread.
    searches: Vec<Search>,
    is_full: bool,
}

impl Attempt {
    pub fn new(key: Key) -> Attempt {
        Attempt { key, searches: Vec::new(), is_full: false }
    }

    /// Whether the claim holds, once that is proved.
    pub fn answer(&self) -> Option<bool> {
        let mut sizes = self.searches.iter().map(|search| search.root().size);
        sizes.find(|size| !size.is_open()).map(|size| size == Size::HELD)
    }

    /// Whether it cannot go on, because the positions that lean on each other do not fit in memory.
    pub fn is_full(&self) -> bool {
        self.is_full
    }

    pub fn nodes(&self) -> u64 {
        self.searches.iter().map(|search| search.clock).sum()
    }

    pub fn bytes(&self) -> usize {
        self.searches.iter().map(Search::bytes).sum()
    }

    /// A rough guess from 0 to 1, which counts the `earlier` nodes of other runs as done.
    pub fn share_done(&self, earlier: u64) -> f64 {
        let left = self.searches.iter().map(Search::nodes_left).fold(f64::INFINITY, f64::min);
        let done = (earlier + self.nodes()) as f64;
        if left == 0.0 { 1.0 } else { done / (done + left) }
    }
}

impl<'a> Prover<'a> {
    /// For the game of `network`, within `bytes` of memory.
    pub fn new(rules: Rules, tables: Option<&'a Tables>, network: &'a Network, bytes: usize) -> Self {
        let search_bytes = (bytes / (SEARCH_SHARE + 1)).max(LEAST_SEARCH_BYTES);
        Prover {
            known: Knowledge::new(rules, tables, network, bytes.saturating_sub(search_bytes)),
            search_bytes,
        }
    }

    /// The rules without the move counts.
    pub fn rules(&self) -> Rules {
        self.known.rules
    }

    /// Who has won, or nobody, if the rules or the tables say.
    pub fn winner<B: Board>(&self, board: &B) -> Option<Option<Color>> {
        self.known.winner(board)
    }

    pub fn tables(&self) -> Option<&'a Tables> {
        self.known.tables
    }

    pub fn havens(&self) -> Option<&'a Havens> {
        self.known.havens
    }

    /// The most pieces in the tables.
    pub fn reach(&self) -> u32 {
        self.known.reach
    }

    pub fn bytes(&self) -> usize {
        self.known.cache.bytes()
    }

    pub fn looks_hopeless(&self, attempt: &Attempt) -> bool {
        let most = if self.known.reach == 0 { HOPELESS_WITHOUT_TABLES } else { HOPELESS };
        attempt.searches.first().is_some_and(|search| search.outlook().log() > most)
    }

    /// From now on it grows to no more than this.
    pub fn set_room(&self, bytes: usize) {
        self.known.cache.set_room(bytes);
    }

    /// Takes in a claim that was proved elsewhere.
    pub fn learn(&self, key: Key) {
        self.known.note(key, Entry::new(Size::HELD, 0, 0));
    }

    /// Works for about `nodes` on each of the threads, or until `stop` says so.
    pub fn work(&self, attempt: &mut Attempt, nodes: u64, threads: usize, stop: &dyn Fn() -> bool) {
        if attempt.answer().is_some() {
            return;
        }
        let threads = if cfg!(feature = "threads") { threads.max(1) } else { 1 };
        while attempt.searches.len() < threads {
            let root = Worker::new(&self.known, 0, 0, stop).scout.node(attempt.key);
            attempt.searches.push(Search::new(root, threads > 1));
        }
        let room = self.search_bytes / threads;
        match &mut attempt.searches[..if nodes < ROUND { 1 } else { threads }] {
            #[cfg(feature = "threads")]
            [own, helpers @ ..] if !helpers.is_empty() => self.work_together(own, helpers, nodes, room, stop),
            searches => searches[0].run(&mut Worker::new(&self.known, searches[0].clock, nodes, stop), room),
        }
        attempt.is_full = attempt.answer().is_none() && attempt.searches[0].bytes() > room;
    }

    /// All threads search the same claim. They share what they settle, and keep out of each other's way.
    #[cfg(feature = "threads")]
    fn work_together(
        &self,
        own: &mut Search,
        helpers: &mut [Search],
        nodes: u64,
        room: usize,
        stop: &dyn Fn() -> bool,
    ) {
        use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
        let is_over = AtomicBool::new(false);
        let run = |search: &mut Search, ends: u64, stop: &dyn Fn() -> bool| {
            while search.root().size.is_open() && search.clock < ends && search.bytes() <= room && !stop() {
                search.run(
                    &mut Worker::new(&self.known, search.clock, ROUND.min(ends - search.clock), stop),
                    room,
                );
            }
        };
        std::thread::scope(|scope| {
            for helper in helpers {
                // If the system has no more threads to give, the others do the work.
                let work = || run(helper, u64::MAX, &|| is_over.load(Relaxed));
                _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
            run(own, own.clock.saturating_add(nodes), stop);
            is_over.store(true, Relaxed);
        });
    }
}
