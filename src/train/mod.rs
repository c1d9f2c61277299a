//! Self-play and learning: the pipeline that makes the networks, the search constants and the
//! opening suites.

mod adam;
mod calibrate;
mod corpus;
mod endings;
pub(crate) mod fit;
mod gradient;
pub(crate) mod label;
mod model;
pub(crate) mod openings;
mod piles;
mod playout;
mod quantise;
mod records;
mod samples;
pub(crate) mod selfplay;
pub(crate) mod settle;
mod target;
pub(crate) mod trainer;
pub(crate) mod tune;

use std::cell::RefCell;

pub(crate) use quantise::untrained_network;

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

fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
