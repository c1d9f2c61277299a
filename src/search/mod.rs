//! The search, written once for every [`Board`](crate::rules::Board).
//!
//! [`Searcher::run`] is the way in. Every thread deepens the same position and shares only the
//! hash table (`deepen`); an iteration searches the root moves (`root`), the tree under them
//! (`tree`), and the captures at its leaves (`quiescence`).

mod clock;
mod control;
mod deepen;
mod endgame;
mod hash;
mod history;
mod limits;
mod params;
mod quiescence;
mod report;
mod root;
pub(crate) mod score;
mod score_cache;
mod skill;
mod tree;
mod worker;

use std::sync::Arc;

pub(crate) use control::Control;
pub(crate) use hash::HashTable;
pub(crate) use limits::{Clock, Limits};
pub(crate) use params::{Knob, Params};
pub(crate) use report::{Line, Report};
pub(crate) use score::Verdict;
pub(crate) use skill::Skill;

use crate::eval::{Kernel, Network};
use crate::rules::{Game, Variant};
use crate::tables::Tables;
use worker::Memory;

/// No line is searched further than this.
pub(crate) const MAX_PLY: usize = 128;
pub(crate) const MAX_DEPTH: u32 = 100;

/// What a search knows and how it plays, apart from the position and the limits.
#[derive(Clone)]
pub(crate) struct Setup {
    pub network: Arc<Network>,
    pub kernel: Kernel,
    pub tables: Option<Arc<Tables>>,
    pub params: Params,
    pub skill: Skill,
    /// How many best moves get a line of their own.
    pub lines: usize,
}

impl Setup {
    /// Full strength with the built-in network, one line and no tables.
    pub fn new(variant: Variant) -> Setup {
        Setup {
            network: Network::built_in(variant),
            kernel: Kernel::detect(),
            tables: None,
            params: Params::of(variant),
            skill: Skill::FULL,
            lines: 1,
        }
    }
}

/// What lasts from one search to the next: the hash table, and each thread's move statistics.
pub(crate) struct Searcher {
    pub hash: HashTable,
    memories: Vec<Memory>,
}

impl Searcher {
    pub fn new(megabytes: usize) -> anyhow::Result<Searcher> {
        Ok(Searcher { hash: HashTable::new(megabytes)?, memories: Vec::new() })
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        self.hash.clear();
        self.memories.iter_mut().for_each(Memory::clear);
    }

    /// Searches on the calling thread alone, until a limit is reached.
    pub fn think(&mut self, setup: &Setup, game: &Game, limits: &Limits) -> Report {
        self.run(setup, game, limits, 1, &Control::new(false), &mut None)
    }

    /// Searches until a limit is reached or `control` is stopped, with the calling thread and
    /// `threads - 1` more of the current rayon pool. `listener` hears of each finished iteration.
    pub fn run(
        &mut self,
        setup: &Setup,
        game: &Game,
        limits: &Limits,
        threads: usize,
        control: &Control,
        listener: &mut Option<&mut dyn FnMut(&Report)>,
    ) -> Report {
        self.hash.start_search();
        self.memories.resize_with(threads, Memory::new);
        self.memories.iter_mut().for_each(|memory| memory.use_network(&setup.network));
        deepen::Job::new(setup, game, limits, self.hash.view(), control).run(&mut self.memories, listener)
    }
}
