//! The training loop of one stage.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use fastrand::Rng;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::adam::Adam;
use super::model::Model;
use super::piles::{Example, Piles};
use super::samples::{BATCH, Samples};
use crate::eval::Kernel;
use crate::support::cpu::{Cpu, with_cpu};

/// The share of the steps over which the learning rate first rises.
const WARM_UP: f32 = 0.02;

pub(crate) struct Schedule {
    pub epochs: u32,
    /// The highest learning rate. It falls in a straight line to zero at the end of the last epoch.
    pub rate: f32,
    pub decay: f32,
}

/// The learning rate once these shares of the run are over: since the optimiser started, and in all.
pub(super) fn rate_at(highest: f32, since_start: f32, done: f32) -> f32 {
    highest * (since_start / WARM_UP).min(1.0 - done).max(0.0)
}

/// Finds the inputs of one game's positions.
type Reader = fn(&[Example]) -> Samples;

pub(super) struct Trainer {
    pub model: Model,
    read: Reader,
    /// One for each thread.
    gradients: Vec<Model>,
    adam: Adam,
}

impl Trainer {
    pub fn new(model: Model, read: Reader) -> Trainer {
        let inputs = model.rows.len() - 1;
        let gradients = vec![Model::zeroed(inputs); rayon::current_num_threads()];
        Trainer { model, read, gradients, adam: Adam::new(inputs) }
    }

    /// Goes through the piles once, or until `stop` is set, and gives the sum of the squared errors.
    pub fn epoch(
        &mut self,
        piles: &Piles,
        (schedule, number): (&Schedule, u32),
        random: &mut Rng,
        bar: &ProgressBar,
        stop: &AtomicBool,
    ) -> Result<f64> {
        let mut order: Vec<usize> = (0..piles.piles.len()).collect();
        random.shuffle(&mut order);
        let (all, mut seen, mut squared_error) = (piles.len() as f32, 0, 0.0);
        for pile in order.into_iter().take_while(|_| !stop.load(Relaxed)) {
            let mut examples = piles.piles[pile].read()?;
            random.shuffle(&mut examples);
            for batch in examples.chunks(BATCH).take_while(|_| !stop.load(Relaxed)) {
                let done =
                    ((number - 1) as f32 + (seen + batch.len() / 2) as f32 / all) / schedule.epochs as f32;
                squared_error += self.step(batch, rate_at(schedule.rate, done, done), schedule.decay);
                seen += batch.len();
                bar.inc(batch.len() as u64);
            }
        }
        Ok(squared_error)
    }

    /// Gives the sum of the squared errors.
    pub fn step(&mut self, batch: &[Example], rate: f32, decay: f32) -> f64 {
        let shares = batch.par_chunks(batch.len().div_ceil(self.gradients.len())).zip(&mut self.gradients);
        let learn =
            |(share, gradient)| self.model.accumulate(Kernel::detect(), &(self.read)(share), gradient);
        let squared_error = shares.map(learn).sum();
        with_cpu!(true, cpu => cpu.call(
            #[inline(always)]
            || self.adam.step(&mut self.model, gathered(&mut self.gradients), rate, decay)
        ));
        squared_error
    }

    pub fn held_out_error(&self, piles: &Piles) -> f64 {
        let model = &self.model;
        let error =
            |samples| model.accumulate(Kernel::detect(), &samples, &mut Model::zeroed(model.rows.len() - 1));
        piles.held_out.par_chunks(BATCH).map(self.read).map(error).sum()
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
