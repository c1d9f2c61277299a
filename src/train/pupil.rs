//! One stage of a network that learns while it plays.

use std::ops::Range;

use fastrand::Rng;

use super::model::Model;
use super::piles::Example;
use super::quantise;
use super::samples::{BATCH, Samples};
use super::trainer::Trainer;
use crate::eval::network::Stage;
use crate::rules::{Board, Variant};

/// The labels that are remembered. A game's positions are alike, so a step draws on many games.
const MEMORY: usize = 4_000_000;
/// How often a label is learnt, on average.
const REPLAYS: usize = 4;
const DECAY: f32 = 0.03;
/// The least weight of a round in the running mean of the weights, which is less noisy than the latest ones.
const FRESHNESS: f32 = 0.1;

pub(super) struct Pupil {
    pub pieces: Range<u32>,
    trainer: Trainer,
    mean: Model,
    rounds: u32,
    memory: Vec<Example>,
    heard: usize,
    steps: usize,
}

impl Pupil {
    pub fn new<B: Board>(model: Model, pieces: Range<u32>) -> Pupil {
        let trainer = Trainer::new(model.clone(), Samples::of::<B>);
        Pupil { pieces, trainer, mean: model, rounds: 0, memory: Vec::new(), heard: 0, steps: 0 }
    }

    /// Remembers a label in place of the oldest.
    pub fn hear(&mut self, example: Example) {
        match self.memory.get_mut(self.heard % MEMORY) {
            Some(oldest) => *oldest = example,
            None => self.memory.push(example),
        }
        self.heard += 1;
    }

    /// Gives the sum of the squared errors, and their number.
    pub fn study(&mut self, rate: f32, random: &mut Rng) -> (f64, usize) {
        let steps = (self.heard * REPLAYS).div_ceil(BATCH) - self.steps;
        self.steps += steps;
        let step = |_| {
            let batch: Vec<_> = (0..BATCH).map(|_| self.memory[random.usize(..self.memory.len())]).collect();
            self.trainer.step(&batch, rate, DECAY)
        };
        let squared_error = (0..steps).map(step).sum();
        self.rounds += 1;
        let freshness = FRESHNESS.max(2.0 / (self.rounds + 1) as f32);
        for (means, weights) in self.mean.parts_mut().into_iter().zip(self.trainer.model.parts_mut()) {
            means.iter_mut().zip(weights).for_each(|(mean, weight)| *mean += freshness * (*weight - *mean));
        }
        (squared_error, steps * BATCH)
    }

    pub fn stage(&self, variant: Variant) -> Stage {
        Stage { fewest_pieces: self.pieces.start, ..quantise::to_stage(&self.mean, variant) }
    }
}
