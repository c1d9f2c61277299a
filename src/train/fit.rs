//! Fitting a network to games: from the files to the weights of each stage.

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use indicatif::ProgressBar;

use super::corpus::Corpus;
use super::model::Model;
use super::piles::Piles;
use super::samples::Samples;
use super::trainer::{Schedule, Trainer};
use super::{calibrate, endings, quantise, stage_ranges};
use crate::eval::network::Stage;
use crate::eval::{Network, features};
use crate::rules::{Board, Variant, with_variant};
use crate::tables::Tables;

/// For each so many other samples of their stage there is one against a lone king.
const ENDING_SHARE: usize = 3;
const MOST_ENDINGS: usize = 3_000_000;
/// Random endings are made this many at a time.
const ENDINGS_AT_ONCE: usize = 1 << 20;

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
    /// Stages that judge none of these numbers of pieces stay as they are.
    pub pieces: RangeInclusive<u32>,
    /// The positions are kept in a temporary folder in this one.
    pub scratch: PathBuf,
    pub schedule: Schedule,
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
        let mut random = Rng::with_seed(self.seed);
        let start = self.start.as_ref().map(|path| Network::adopt(path, self.variant)).transpose()?;
        let (corpus, ranges) =
            (Corpus::open(&self.data)?, stage_ranges(self.stages.as_deref(), start.as_ref()));
        let scratch = tempfile::Builder::new().prefix(".positions-").tempdir_in(&self.scratch);
        let scratch = scratch.with_context(|| format!("cannot write in {}", self.scratch.display()))?;
        let expected = corpus.most_positions() + self.endings as u64;
        let learnt = ranges
            .iter()
            .filter(|range| range.start <= *self.pieces.end() && range.end > *self.pieces.start());
        let mut piles: Vec<_> =
            learnt.map(|range| Piles::new(scratch.path(), range.clone(), expected)).collect();
        let probes = corpus.pile_up::<B>(&mut piles, self.lambda, stop)?;
        if let Some(tables) = &self.tables {
            self.add_endings::<B>(tables, &mut piles, &mut random)?;
        }
        let first_weights = |range: &Range<u32>, random: &mut Rng| match &start {
            Some(start) => quantise::model_for(start, range),
            None => Model::random(features::input_count(&B::SPEC), random),
        };
        let mut trainers = Vec::new();
        for mut piles in piles.into_iter().take_while(|_| !stop.load(Relaxed)) {
            piles.merge(&mut random)?;
            trainers.push((Trainer::new(first_weights(&piles.pieces, &mut random), Samples::of::<B>), piles));
        }
        if !self.train(&mut trainers, &mut random, bar, stop, on_epoch)? {
            return Ok(None);
        }
        let stage = |range: &Range<u32>| {
            let trained = trainers.iter().find(|(_, piles)| piles.pieces == *range);
            let model = trained.map_or_else(|| first_weights(range, &mut random), |(it, _)| it.model.clone());
            Stage { fewest_pieces: range.start, ..quantise::to_stage(&model, self.variant) }
        };
        let mut network = Network::new(self.variant, ranges.iter().map(stage).collect());
        network.calibration = match start {
            // The games of some stages say nothing of the others.
            Some(start) if trainers.len() < ranges.len() => start.calibration,
            _ => calibrate::calibrate(&network, &probes),
        };
        Ok(Some(network))
    }

    fn add_endings<B: Board>(&self, tables: &Tables, piles: &mut [Piles], random: &mut Rng) -> Result<()> {
        let lone_king_endings = endings::lone_king_endings::<B>(tables)?;
        let add = |piles: &mut [Piles], list: Vec<(B, _)>| {
            list.iter().try_for_each(|(board, target)| Piles::add(piles, board, *target, false))
        };
        for done in (0..self.endings).step_by(ENDINGS_AT_ONCE) {
            add(piles, endings::close::<B>(tables, ENDINGS_AT_ONCE.min(self.endings - done), random))?;
        }
        for pieces in lone_king_endings {
            let others =
                piles.iter().find(|stage| stage.pieces.contains(&(pieces + 1))).map_or(0, Piles::len);
            let count = (others / ENDING_SHARE).min(MOST_ENDINGS);
            add(piles, endings::against_a_lone_king::<B>(tables, pieces, count, random))?;
        }
        Ok(())
    }

    /// Tells whether it got to the end.
    fn train(
        &self,
        trainers: &mut [(Trainer, Piles)],
        random: &mut Rng,
        bar: &ProgressBar,
        stop: &AtomicBool,
        on_epoch: &(dyn Fn(&Epoch) + Sync),
    ) -> Result<bool> {
        let positions: usize = trainers.iter().map(|(_, piles)| piles.len()).sum();
        let held_out: usize = trainers.iter().map(|(_, piles)| piles.held_out.len()).sum();
        ensure!(positions > 0 && held_out > 0 || stop.load(Relaxed), "there are too few games to train on");
        bar.set_length(positions as u64 * u64::from(self.schedule.epochs));
        for number in 1..=self.schedule.epochs {
            let (mut training, mut validation) = (0.0, 0.0);
            for (trainer, piles) in &mut *trainers {
                let errors = [
                    trainer.epoch(piles, (&self.schedule, number), random, bar, stop)?,
                    trainer.held_out_error(piles),
                ];
                let Piles { pieces, held_out, .. } = &*piles;
                let (learnt, checked) = (piles.len() as f64, held_out.len() as f64);
                log::info!(
                    "{pieces:?}: {learnt} positions, {:.6}, {:.6}",
                    errors[0] / learnt,
                    errors[1] / checked
                );
                (training, validation) = (training + errors[0], validation + errors[1]);
            }
            if stop.load(Relaxed) {
                return Ok(false);
            }
            let (training_error, validation_error) =
                (training / positions as f64, validation / held_out as f64);
            on_epoch(&Epoch { number, positions, training_error, validation_error });
        }
        Ok(true)
    }
}
