//! The training loop.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::adam::Adam;
use super::model::Model;
use super::samples::{BATCH, Data, Sample, Samples};
use super::{calibrate, endings, quantise};
use crate::eval::network::Stage;
use crate::eval::{Kernel, Network, features};
use crate::rules::{Board, Variant, with_variant};
use crate::tables::Tables;

/// The share of the steps over which the learning rate first rises.
const WARM_UP: f32 = 0.02;
/// One sample in this many is an ending against a lone king. Labelling one takes long, so each is copied.
const ENDING_SHARE: usize = 20;
const ENDING_COPIES: usize = 4;
const MOST_ENDINGS: usize = 250_000;

pub(crate) struct Plan {
    pub variant: Variant,
    pub data: Vec<PathBuf>,
    /// A network to go on from.
    pub start: Option<PathBuf>,
    /// Tables that label endings.
    pub tables: Option<Arc<Tables>>,
    /// How many random positions of the tables to learn too.
    pub endings: usize,
    /// The most pieces of each stage but the first, falling; or nothing, to keep those of `start`.
    pub stages: Option<Vec<u32>>,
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
        let start = self.start.as_ref().map(|path| Network::adopt(path, self.variant)).transpose()?;
        let Data { mut training, validation, probes, .. } = Data::<B>::load(&self.data, self.lambda)?;
        if let Some(tables) = &self.tables {
            self.add_endings::<B>(tables, &mut training, &mut random)?;
        }
        let mut trainers = Vec::new();
        for pieces in self.stage_ranges(start.as_ref()) {
            let model = match &start {
                Some(start) => quantise::to_model(&start.stages[start.stage_for(pieces.end - 1)]),
                None => Model::random(features::input_count(&B::SPEC), &mut random),
            };
            let [samples, held_out] = [&training, &validation].map(|all| all.shuffled(&pieces, &mut random));
            trainers.push(Trainer::new(model, pieces.start, samples, held_out, random.fork()));
        }
        drop(training);
        let Some(stages) = self.train(trainers, bar, stop, on_epoch) else { return Ok(None) };
        let mut network = Network::new(self.variant, stages);
        network.calibration = calibrate::calibrate(&network, &probes);
        Ok(Some(network))
    }

    fn add_endings<B: Board>(
        &self,
        tables: &Tables,
        samples: &mut Samples,
        random: &mut fastrand::Rng,
    ) -> Result<()> {
        ensure!(tables.max_pieces(self.variant) >= 4, "there are no {} tables of four pieces", self.variant);
        if !B::SPEC.giveaway {
            let count =
                ((samples.list.len() + self.endings) / ENDING_SHARE / ENDING_COPIES).min(MOST_ENDINGS);
            for (board, target) in endings::against_a_lone_king::<B>(tables, count, random) {
                (0..ENDING_COPIES).for_each(|_| samples.add(&board, target));
            }
        }
        endings::close::<B>(tables, self.endings, random)
            .iter()
            .for_each(|(board, target)| samples.add(board, *target));
        Ok(())
    }

    /// The numbers of pieces of each stage.
    fn stage_ranges(&self, start: Option<&Network>) -> Vec<Range<u32>> {
        let fewest: Vec<u32> = match (&self.stages, start) {
            (Some(most), _) => most.iter().map(|most| most + 1).chain([0]).collect(),
            (None, Some(start)) => start.stages.iter().map(|stage| stage.fewest_pieces).collect(),
            (None, None) => vec![0],
        };
        fewest.iter().zip([&u32::MAX].into_iter().chain(&fewest)).map(|(&fewest, &end)| fewest..end).collect()
    }

    fn train(
        &self,
        mut trainers: Vec<Trainer>,
        bar: &ProgressBar,
        stop: &AtomicBool,
        on_epoch: &(dyn Fn(&Epoch) + Sync),
    ) -> Option<Vec<Stage>> {
        let positions: usize = trainers.iter().map(|trainer| trainer.samples.list.len()).sum();
        let held_out: usize = trainers.iter().map(|trainer| trainer.held_out.list.len()).sum();
        bar.set_length(positions as u64 * u64::from(self.epochs));
        for number in 1..=self.epochs {
            let errors = trainers.iter_mut().map(|trainer| trainer.epoch(self, number, bar, stop));
            let training_error = errors.sum::<Option<f64>>()? / positions as f64;
            let validation_error =
                trainers.iter().map(Trainer::held_out_error).sum::<f64>() / held_out as f64;
            on_epoch(&Epoch { number, positions, training_error, validation_error });
        }
        let stage = |trainer: &Trainer| Stage {
            fewest_pieces: trainer.fewest_pieces,
            ..quantise::to_stage(&trainer.model, self.variant)
        };
        Some(trainers.iter().map(stage).collect())
    }
}

/// Learns one stage.
struct Trainer {
    model: Model,
    fewest_pieces: u32,
    samples: Samples,
    held_out: Samples,
    /// One for each thread.
    gradients: Vec<Model>,
    adam: Adam,
    random: fastrand::Rng,
}

impl Trainer {
    fn new(
        model: Model,
        fewest_pieces: u32,
        samples: Samples,
        held_out: Samples,
        random: fastrand::Rng,
    ) -> Trainer {
        let inputs = model.rows.len() - 1;
        let gradients = vec![Model::zeroed(inputs); rayon::current_num_threads()];
        Trainer { model, fewest_pieces, samples, held_out, gradients, adam: Adam::new(inputs), random }
    }

    /// Gives the sum of the squared errors. The learning rate falls in a straight line to zero at the end of the last epoch.
    fn epoch(&mut self, plan: &Plan, number: u32, bar: &ProgressBar, stop: &AtomicBool) -> Option<f64> {
        let mut batches: Vec<&[Sample]> = self.samples.list.chunks(BATCH).collect();
        self.random.shuffle(&mut batches);
        let (kernel, mut squared_error) = (Kernel::detect(), 0.0);
        for (index, batch) in batches.iter().enumerate() {
            if stop.load(Relaxed) {
                return None;
            }
            let shares =
                batch.par_chunks(batch.len().div_ceil(self.gradients.len())).zip(&mut self.gradients);
            squared_error += shares
                .map(|(share, gradient)| self.model.accumulate(kernel, &self.samples, share, gradient))
                .sum::<f64>();
            let done =
                ((number - 1) as f32 + (index as f32 + 0.5) / batches.len() as f32) / plan.epochs as f32;
            let rate = plan.rate * (done / WARM_UP).min(1.0 - done);
            self.adam.step(&mut self.model, gathered(&mut self.gradients), rate, plan.decay);
            bar.inc(batch.len() as u64);
        }
        Some(squared_error)
    }

    fn held_out_error(&self) -> f64 {
        let squared = |sample: &Sample| {
            let logit = self.model.logit(self.held_out.inputs(sample), sample.head.into());
            f64::from(sample.target.error(logit)).powi(2)
        };
        self.held_out.list.par_iter().map(squared).sum()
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
