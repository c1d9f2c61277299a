//! What lasts from one search to the next: the hash table, the threads and their statistics.

use super::control::Control;
use super::deepen::Crew;
use super::hash::HashTable;
use super::job::Job;
use super::limits::Limits;
use super::report::Report;
use super::setup::Setup;
use crate::rules::Game;

/// Something that the machine could not give. What the engine had before stays in use.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ResourceError {
    /// A hash table of this many megabytes.
    #[error("cannot allocate {0} MB of hash")]
    Memory(usize),
    /// This many threads. Without the feature `threads` there is only one.
    #[error("cannot start {0} threads")]
    Threads(usize),
}

pub(crate) struct Searcher {
    pub(super) hash: HashTable,
    pub(super) crew: Crew,
}

impl Searcher {
    /// A searcher that uses the calling thread alone.
    pub fn new(megabytes: usize) -> Result<Searcher, ResourceError> {
        let hash = HashTable::new(megabytes).ok_or(ResourceError::Memory(megabytes))?;
        Ok(Searcher { hash, crew: Crew::alone() })
    }

    pub fn set_hash(&mut self, megabytes: usize) -> Result<(), ResourceError> {
        self.hash = HashTable::new(megabytes).ok_or(ResourceError::Memory(megabytes))?;
        Ok(())
    }

    pub fn set_threads(&mut self, threads: usize) -> Result<(), ResourceError> {
        self.crew.resize(threads).ok_or(ResourceError::Threads(threads))
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        self.hash.clear();
        self.crew.clear();
    }

    /// Takes up the hash table's memory now, so that no search on the clock waits for it.
    pub fn commit(&mut self) {
        self.hash.commit();
    }

    /// Searches until a limit is reached.
    pub fn think(&mut self, setup: &Setup, game: &Game, limits: &Limits) -> Report {
        self.run(setup, game, limits, &Control::new(), None)
    }

    /// Searches until a limit is reached or `control` is stopped. `listener` hears of each
    /// iteration but the last.
    pub fn run(
        &mut self,
        setup: &Setup,
        game: &Game,
        limits: &Limits,
        control: &Control,
        listener: Option<&mut dyn FnMut(&Report)>,
    ) -> Report {
        let job = Job::new(setup, game, limits, &mut self.hash, control, self.crew.threads());
        self.crew.run(&job, listener)
    }
}
