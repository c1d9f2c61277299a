//! Checks a set of files, whole or by a sample.

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::check::{self, Covered, Stretch};
use super::finished::Finished;
use super::job::{Job, Tally, with_flat_type};
use super::memo::PAGE;
use super::pair::Pair;
use crate::support::shard::Shard;

/// The most blocks in a stretch. Checking a value decodes the blocks of all that lies two plies on,
/// and the values of a long stretch share those.
const LONGEST_STRETCH: usize = 128;
/// A sample has about this many stretches, or more once they are at their longest.
const SAMPLED_STRETCHES: u64 = 200;

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub values: u64,
    pub seed: u64,
}

impl Job<'_> {
    /// Checks every value of the files of a shard's materials, within about `memory` bytes.
    pub fn verify(&self, shard: Shard, memory: u64, bar: &ProgressBar) -> Result<Tally> {
        let (mut finished, mut tally) = (self.open_all(memory)?, Tally::default());
        let pairs = (0..).zip(Pair::up_to(self.pieces)).filter(|&(number, _)| shard.owns(number));
        let pairs: Vec<Pair> = pairs.map(|(_, pair)| pair).collect();
        bar.set_length(pairs.iter().map(|pair| pair.positions(self.variant)).sum());
        for pair in pairs {
            bar.set_message(pair.to_string());
            finished.keep_for(&pair);
            let bytes = pair.0.iter().map(|&material| finished.get(material).slice.file.pages.len()).sum();
            let mut positions = 0;
            for batch in stretches(&finished, &pair, LONGEST_STRETCH / 4).chunks(batch_size()) {
                let covered = self.check(&mut finished, batch)?;
                positions += covered.positions;
                bar.inc(covered.positions);
            }
            tally.add(pair.pieces(), positions, bytes);
        }
        Ok(tally)
    }

    /// Checks every checksum, and the values of random stretches. Gives the number of values checked.
    pub fn verify_sample(&self, sample: Sample, memory: u64, bar: &ProgressBar) -> Result<u64> {
        let mut finished = self.open_all(memory)?;
        // About a quarter of the indices hold a value.
        let blocks = (sample.values / SAMPLED_STRETCHES / (PAGE as u64 / 4)).clamp(1, LONGEST_STRETCH as u64);
        let pairs = Pair::up_to(self.pieces);
        let mut all: Vec<_> =
            pairs.iter().flat_map(|pair| stretches(&finished, pair, blocks as usize)).collect();
        fastrand::Rng::with_seed(sample.seed).shuffle(&mut all);
        let (mut values, mut batches) = (0, all.chunks(batch_size()));
        while let Some(batch) = batches.next().filter(|_| values < sample.values) {
            values += self.check(&mut finished, batch)?.values;
            bar.set_position(values.min(sample.values));
        }
        Ok(values)
    }

    fn open_all(&self, memory: u64) -> Result<Finished> {
        let mut finished = Finished::new();
        finished.allow(memory);
        self.open_each(|slice| finished.insert(slice)).map(|()| finished)
    }

    fn check(&self, finished: &mut Finished, batch: &[Stretch]) -> Result<Covered> {
        let check: fn(&Finished, &Stretch) -> Result<Covered> =
            with_flat_type!(self.variant, B => check::check::<B>);
        let checked: Vec<_> =
            batch.par_iter().with_max_len(1).map(|stretch| check(finished, stretch)).collect();
        finished.tidy();
        checked.into_iter().try_fold(Covered::default(), |sum, covered| {
            covered.map(|one| Covered {
                positions: sum.positions + one.positions,
                values: sum.values + one.values,
            })
        })
    }
}

fn batch_size() -> usize {
    4 * rayon::current_num_threads()
}

fn stretches(finished: &Finished, pair: &Pair, blocks: usize) -> Vec<Stretch> {
    let cut = |&material| {
        let (layout, size) = (finished.get(material).slice.layout, blocks * PAGE);
        (0..layout.len.div_ceil(size)).map(move |nth| Stretch { material, indices: layout.block(nth, size) })
    };
    pair.0.iter().flat_map(cut).collect()
}
