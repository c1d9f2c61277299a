//! Self-play and learning: the pipeline that makes the networks, the search constants and the
//! opening suites.

mod adam;
mod calibrate;
mod checkpoint;
mod corpus;
mod endings;
pub(crate) mod fit;
mod gradient;
pub(crate) mod learn;
mod lesson;
mod model;
pub(crate) mod openings;
mod piles;
mod pupil;
mod quantise;
mod records;
mod samples;
pub(crate) mod selfplay;
pub(crate) mod settle;
mod target;
pub(crate) mod trainer;
pub(crate) mod tune;

use std::cell::RefCell;
use std::ops::Range;

pub(crate) use quantise::untrained_network;

use crate::eval::Network;
use crate::search::Searcher;

#[cfg(fuzzing)]
pub(crate) fn can_learn_from<B: crate::rules::Board>(path: &std::path::Path) -> bool {
    let stop = std::sync::atomic::AtomicBool::new(false);
    corpus::Corpus::open(&[path.into()]).and_then(|corpus| corpus.pile_up::<B>(&mut [], 0.5, &stop)).is_ok()
}

/// A generator for work item `item` of a run, unrelated to that of any other item or seed.
fn random_for(seed: u64, item: u64) -> fastrand::Rng {
    let mut mixer = fastrand::Rng::with_seed(fastrand::Rng::with_seed(seed).u64(..) ^ item);
    mixer.fork()
}

thread_local! {
    static SPARE_SEARCHERS: RefCell<Vec<Searcher>> = const { RefCell::new(Vec::new()) };
}

/// Lends a cleared searcher with a small hash table. Mapping a new one for every game would take
/// longer than a short game does.
fn with_searcher<T>(work: impl FnOnce(&mut Searcher) -> T) -> anyhow::Result<T> {
    let mut searcher = SPARE_SEARCHERS.with_borrow_mut(Vec::pop).map_or_else(|| Searcher::new(1), Ok)?;
    searcher.clear();
    let result = work(&mut searcher);
    SPARE_SEARCHERS.with_borrow_mut(|spare| spare.push(searcher));
    Ok(result)
}

/// The numbers of pieces of each stage, from the `most` of each but the first, or else as `start` has them.
fn stage_ranges(most: Option<&[u32]>, start: Option<&Network>) -> Vec<Range<u32>> {
    let fewest: Vec<u32> = match (most, start) {
        (Some(most), _) => most.iter().map(|most| most + 1).chain([0]).collect(),
        (None, Some(start)) => start.stages().iter().map(|stage| stage.fewest_pieces).collect(),
        (None, None) => vec![0],
    };
    fewest.iter().zip([&u32::MAX].into_iter().chain(&fewest)).map(|(&fewest, &end)| fewest..end).collect()
}

fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
