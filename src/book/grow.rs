//! Grows a book below some openings, on every thread of the current pool.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;

use super::draft::Draft;
use super::examine::{Examiner, as_game};
pub(crate) use super::graph::Proofs;
use super::graph::{Graph, Node, fingerprint};
use super::key::{self, Key};
use super::plan::Planner;
use crate::rules::Variant;
use crate::support::interrupt;
use crate::tables::Tables;

/// No search starts later than this after the last save, so this is about what a kill loses.
const SAVE_INTERVAL: Duration = Duration::from_secs(3);
/// The least searches in a plan, for each thread.
const SEARCHES_A_THREAD: usize = 4;
/// A plan is followed past a save until it has served this many times as long as it took to make.
const PLAN_LIFE: u32 = 20;
/// Forced moves are followed this far at a time, since they can go round in a circle.
const MOST_FORCED: usize = 16;

pub(crate) struct Growth<'a> {
    pub openings: &'a [Key],
    /// For each position.
    pub nodes: u64,
    pub tables: Option<Arc<Tables>>,
    pub proofs: Option<Proofs<'a>>,
    pub deadline: Option<Instant>,
    /// The size at which the book is done.
    pub positions: usize,
}

/// How a run has ended.
pub(crate) struct Grown {
    /// The openings that it did not get to.
    pub missing: usize,
    /// Whether every result below the openings is proved.
    pub is_settled: bool,
}

/// What the search of one wanted position has given.
enum Found {
    /// The position, and those that forced moves lead to from it.
    Nodes(Vec<Node>),
    /// The fingerprint of a position that a book cannot hold.
    Closed(u64),
}

impl Growth<'_> {
    /// It ends at a limit or at Ctrl-C. `progress` hears the size of the book now and then.
    pub fn run(&self, draft: &mut Draft, progress: impl Fn(usize)) -> Result<Grown> {
        let (about, threads) = (draft.about(), rayon::current_num_threads());
        let examiners = (0..threads).map(|_| Examiner::new(about.variant, self.tables.clone(), self.nodes));
        let mut examiners = examiners.collect::<Result<Vec<_>>>()?;
        let (openings, least) = (self.openings, SEARCHES_A_THREAD * threads);
        let mut planner = Planner { about, openings, nodes: self.nodes, least, closed: Default::default() };
        self.proofs.into_iter().for_each(|proofs| draft.learn(proofs));
        let (mut plan, mut stale_at, mut is_settled) = (Vec::new(), Instant::now(), false);
        let mut save_at = Instant::now() + SAVE_INTERVAL;
        while draft.positions() < self.positions && !self.must_stop() && !is_settled {
            let now = Instant::now();
            if plan.is_empty() || now >= stale_at {
                plan = planner.plan(&mut draft.graph);
                (stale_at, is_settled) = (now + now.elapsed() * PLAN_LIFE, plan.is_empty());
            }
            let wanted = &plan[..plan.len().min(self.positions - draft.positions())];
            let found = self.search(&mut examiners, &draft.graph, about.variant, wanted, save_at)?;
            plan.drain(..found.len());
            for found in &found {
                match found {
                    Found::Closed(fingerprint) => _ = planner.closed.insert(*fingerprint),
                    Found::Nodes(nodes) => {
                        let room = self.positions - draft.positions();
                        // Made between searches, the originals pin gaps in the heap of thrice their size.
                        nodes.iter().take(room).for_each(|node| draft.add(node.clone()));
                    }
                }
            }
            if Instant::now() >= save_at {
                draft.save()?;
                save_at = Instant::now() + SAVE_INTERVAL;
            }
            progress(draft.positions());
        }
        draft.finish()?;
        Ok(Grown { missing: planner.missing(&draft.graph).count(), is_settled })
    }

    fn must_stop(&self) -> bool {
        interrupt::catch().load(Relaxed) || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Searches the first of `wanted`, as many as can be started before `until`.
    fn search(
        &self,
        examiners: &mut [Examiner],
        graph: &Graph,
        variant: Variant,
        wanted: &[Key],
        until: Instant,
    ) -> Result<Vec<Found>> {
        let next = AtomicUsize::new(0);
        let take = || {
            let is_in_time = Instant::now() < until && !self.must_stop();
            is_in_time.then(|| wanted.get(next.fetch_add(1, Relaxed)))?
        };
        let found = examiners.par_iter_mut().with_max_len(1).flat_map_iter(|examiner| {
            std::iter::from_fn(take).map(move |key| self.follow(examiner, graph, variant, key))
        });
        found.collect()
    }

    fn follow(&self, examiner: &mut Examiner, graph: &Graph, variant: Variant, key: &Key) -> Result<Found> {
        let mut next = key::position(variant, key).and_then(|position| as_game(&position));
        if next.is_none() {
            return Ok(Found::Closed(fingerprint(key)));
        }
        let mut nodes = Vec::new();
        while let Some(game) = next.take().filter(|_| nodes.len() < MOST_FORCED) {
            let time = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            let Some(mut node) = examiner.examine(&game, time)? else { break };
            self.proofs.into_iter().for_each(|proofs| node.learn(variant, proofs));
            if let [link] = *node.links
                && graph.find(link.fingerprint).is_none()
                && !node.entry.value().is_proved()
            {
                next = as_game(&game.position().play(&game.position().moves()[0]));
            }
            nodes.push(node);
        }
        Ok(Found::Nodes(nodes))
    }
}
