//! Self-play and learning: the pipeline that makes the networks, the search constants and the
//! opening suites.

mod adam;
mod calibrate;
pub(crate) mod fit;
mod model;
pub(crate) mod openings;
mod quantise;
mod records;
mod samples;
pub(crate) mod selfplay;
pub(crate) mod tune;

pub(crate) use quantise::untrained_network;

/// A generator for work item `item` of a run, unrelated to that of any other item or seed.
fn random_for(seed: u64, item: u64) -> fastrand::Rng {
    let mut mixer = fastrand::Rng::with_seed(fastrand::Rng::with_seed(seed).u64(..) ^ item);
    mixer.fork()
}

fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
