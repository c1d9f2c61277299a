//! What only long proofs need: a store, and jobs for other machines.

use super::key::Key;
use super::lookahead::Worker;
use super::search::Search;
use super::size::{Entry, Size};
use super::store::Store;
use super::{Attempt, Prover};

/// Jobs are made smaller by this much at a time, until there are enough.
const JOB_STEP: f32 = 0.25;

/// An open claim that a proof needs, and that can be proved by itself.
pub(crate) struct Job {
    pub key: Key,
    /// The logarithm of the positions that its proof is guessed to have.
    pub size: f32,
}

impl<'a> Prover<'a> {
    pub fn with_store(mut self, store: Option<&'a Store>) -> Self {
        self.known.archive = store.map(|store| store as _);
        self
    }

    /// Whether there is a store, and the claim took too little work to be in it.
    pub fn is_lower_layer(&self, key: Key) -> bool {
        self.known.archive.is_some_and(|archive| archive.get(key).is_none())
    }

    /// Gives the store what a later run needs to take up an attempt where it is.
    pub fn keep(&self, attempt: &Attempt) {
        for search in &attempt.searches {
            search.keep_path(&self.known);
        }
        if let (Some(holds), Some(search)) = (attempt.answer(), attempt.searches.first()) {
            self.known.keep(search.root().key, Entry::new(Size::of_answer(holds), 0, attempt.nodes()));
        }
    }

    /// At least `count` jobs, the largest first, whose proofs together prove a claim. There are none if
    /// it is settled on the way. Later runs keep to the moves that lead to them, unless a job fails.
    pub fn jobs(&self, key: Key, count: usize, stop: &dyn Fn() -> bool) -> Option<Vec<Job>> {
        let mut worker = Worker::new(&self.known, 0, u64::MAX, stop);
        let mut job_size = Size::MOST;
        loop {
            let root = worker.scout.node(key);
            job_size = job_size.min(root.size.log()) - JOB_STEP;
            let plan = Search::plan(root, job_size, &mut worker)?;
            let jobs = plan.iter().filter(|(_, entry)| entry.size.log() <= job_size);
            let mut jobs: Vec<_> = jobs.map(|&(key, entry)| Job { key, size: entry.size.log() }).collect();
            jobs.sort_by(|a, b| b.size.total_cmp(&a.size));
            match jobs.first() {
                Some(largest) if jobs.len() < count => job_size = largest.size,
                _ => {
                    plan.into_iter().for_each(|(key, entry)| self.known.keep(key, entry));
                    return Some(jobs);
                }
            }
        }
    }
}
