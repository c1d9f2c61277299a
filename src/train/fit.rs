//! The training loop.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::adam::Adam;
use super::model::Model;
use super::samples::{Data, Sample, Samples};
use super::{calibrate, endings, quantise};
use crate::eval::{Network, features};
use crate::rules::{Board, Variant, with_variant};
use crate::tables::Tables;

const BATCH: usize = 2048;
/// The share of the steps over which the learning rate first rises.
const WARM_UP: f32 = 0.02;
/// One sample in this many is an ending from the tables. Labelling one takes long, so each is copied.
const ENDING_SHARE: usize = 20;
const ENDING_COPIES: usize = 4;
const MOST_ENDINGS: usize = 250_000;

pub(crate) struct Plan {
    pub variant: Variant,
    pub data: Vec<PathBuf>,
    /// A network to go on from.
    pub start: Option<PathBuf>,
    /// Tables that label the endings against a lone king.
    pub tables: Option<Arc<Tables>>,
    pub epochs: u32,
    pub rate: f32,
    pub decay: f32,
    pub lambda: f32,
    pub seed: u64,
}

/// Mean squared errors of the expected result, after a pass over the data.
pub(crate) struct Epoch {
    pub number: u32,
    pub positions: usize,
    pub training_error: f64,
    pub validation_error: f64,
}

impl Plan {
    /// Trains on the current rayon pool. Once `stop` is set it gives up, with no network.
    pub fn fit(
        &self,
        bar: &ProgressBar,
        stop: &AtomicBool,
        on_epoch: &(dyn Fn(&Epoch) + Sync),
    ) -> Result<Option<Network>> {
        with_variant!(self.variant, B => self.fit_variant::<B>(bar, stop, on_epoch))
    }

    fn fit_variant<B: Board>(
        &self,
        bar: &ProgressBar,
        stop: &AtomicBool,
        on_epoch: &(dyn Fn(&Epoch) + Sync),
    ) -> Result<Option<Network>> {
        let mut random = fastrand::Rng::with_seed(self.seed);
        let model = match &self.start {
            Some(path) => quantise::to_model(Network::adopt(path, self.variant)?),
            None => Model::random(features::input_count(&B::SPEC), &mut random),
        };
        let Data { mut training, validation, probes, .. } = Data::<B>::load(&self.data, self.lambda)?;
        if let Some(tables) = &self.tables {
            ensure!(
                tables.max_pieces(self.variant) >= 4,
                "there are no {} tables of four pieces",
                self.variant
            );
            let count = (training.list.len() / ENDING_SHARE / ENDING_COPIES).min(MOST_ENDINGS);
            for (board, target) in endings::label::<B>(tables, count, &mut random) {
                (0..ENDING_COPIES).for_each(|_| training.add(&board, target));
            }
        }
        let mut trainer = Trainer::new(model, training.shuffled(&mut random), random);
        let positions = trainer.samples.list.len();
        bar.set_length(positions as u64 * u64::from(self.epochs));
        for number in 1..=self.epochs {
            let Some(training_error) = trainer.epoch(self, number, bar, stop) else { return Ok(None) };
            on_epoch(&Epoch {
                number,
                positions,
                training_error,
                validation_error: error(&trainer.model, &validation),
            });
        }
        let mut network = quantise::to_network(&trainer.model, self.variant);
        network.calibration = calibrate::calibrate(&network, &probes);
        Ok(Some(network))
    }
}

struct Trainer {
    model: Model,
    samples: Samples,
    /// One for each thread.
    gradients: Vec<Model>,
    adam: Adam,
    random: fastrand::Rng,
}

impl Trainer {
    fn new(model: Model, samples: Samples, random: fastrand::Rng) -> Trainer {
        let inputs = model.rows.len() - 1;
        let gradients = vec![Model::zeroed(inputs); rayon::current_num_threads()];
        Trainer { model, samples, gradients, adam: Adam::new(inputs), random }
    }

    /// The learning rate falls in a straight line to zero at the end of the last epoch.
    fn epoch(&mut self, plan: &Plan, number: u32, bar: &ProgressBar, stop: &AtomicBool) -> Option<f64> {
        let mut batches: Vec<&[Sample]> = self.samples.list.chunks(BATCH).collect();
        self.random.shuffle(&mut batches);
        let mut squared_error = 0.0;
        for (index, batch) in batches.iter().enumerate() {
            if stop.load(Relaxed) {
                return None;
            }
            let shares =
                batch.par_chunks(batch.len().div_ceil(self.gradients.len())).zip(&mut self.gradients);
            squared_error += shares
                .map(|(share, gradient)| self.model.accumulate(&self.samples, share, gradient))
                .sum::<f64>();
            let done =
                ((number - 1) as f32 + (index as f32 + 0.5) / batches.len() as f32) / plan.epochs as f32;
            let rate = plan.rate * (done / WARM_UP).min(1.0 - done);
            self.adam.step(&mut self.model, gathered(&mut self.gradients), rate, plan.decay);
            bar.inc(batch.len() as u64);
        }
        Some(squared_error / self.samples.list.len() as f64)
    }
}

/// Moves all the gradients into the first.
fn gathered(gradients: &mut [Model]) -> &mut Model {
    let (first, others) = gradients.split_at_mut(1);
    for other in others {
        for (sums, values) in first[0].parts_mut().into_iter().zip(other.parts_mut()) {
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += std::mem::take(value));
        }
    }
    &mut first[0]
}

fn error(model: &Model, samples: &Samples) -> f64 {
    let squared = |sample: &Sample| {
        f64::from(sample.target.error(model.logit(samples.inputs(sample), sample.head.into()))).powi(2)
    };
    samples.list.par_iter().map(squared).sum::<f64>() / samples.list.len() as f64
}
