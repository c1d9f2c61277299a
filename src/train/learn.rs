//! Learning while playing: rounds of [lessons](super::lesson), each with the network that the last has left.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use fastrand::Rng;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::checkpoint::Checkpoint;
use super::corpus::{Probe, mirrored};
use super::lesson::{Lessons, Style};
use super::piles::Example;
use super::pupil::Pupil;
use super::target::Target;
use super::trainer::rate_at;
use super::{calibrate, endings, quantise, stage_ranges, with_searcher};
use crate::eval::{Evaluator, Network};
use crate::rules::{Board, with_variant};
use crate::search::Setup;
use crate::support::cpu::with_cpu;

/// The labels of a round are made in this many independent parts of this size.
const PARTS: usize = 16;
const PART: usize = 1 << 13;
/// For each so many labels of games there is a random position of the tables, and one against a lone king.
const ENDING_SHARE: usize = 3;
const LONE_KING_SHARE: usize = 40;
const MOST_LONE_KINGS: u64 = 1_000_000;
const SAVE_INTERVAL: Duration = Duration::from_secs(60);

pub(crate) struct Course {
    /// The network to start from, and the tables that label endings.
    pub setup: Setup,
    /// The most pieces of each stage but the first, falling; or nothing, to keep the network's.
    pub stages: Option<Vec<u32>>,
    pub positions: u64,
    pub nodes: u64,
    pub rate: f32,
    pub lambda: f32,
    pub seed: u64,
    /// The file in which an unfinished run is kept.
    pub checkpoint: PathBuf,
}

impl Course {
    /// Works on the current rayon pool. Once `stop` is set it saves its work and gives no network.
    pub fn learn(&self, bar: &ProgressBar, stop: &AtomicBool) -> Result<Option<Network>> {
        with_variant!(self.setup.network.variant, B => self.learn_variant::<B>(bar, stop))
    }

    fn learn_variant<B: Board>(&self, bar: &ProgressBar, stop: &AtomicBool) -> Result<Option<Network>> {
        let mut state = Checkpoint::resume(&self.checkpoint, self.settings(), &self.setup.network)?;
        let pupil = |pieces| Pupil::new::<B>(quantise::model_for(&state.network, &pieces), pieces);
        let mut pupils: Vec<_> =
            stage_ranges(self.stages.as_deref(), Some(&state.network)).into_iter().map(pupil).collect();
        let lone_kings = self.lone_kings::<B>()?;
        let (first, mut saved) = (state.positions, Instant::now());
        bar.set_length(self.positions);
        loop {
            bar.set_position(state.positions);
            let mut random = super::random_for(self.seed, state.positions);
            let mut labels = self.labels::<B>(&state.network, &mut random)?;
            labels.extend((0..labels.len() / LONE_KING_SHARE).filter_map(|_| random.choice(&lone_kings)));
            let middle =
                (labels.len() as u64).min(self.positions.saturating_sub(state.positions)) as f64 / 2.0;
            let share = |positions: u64| (positions as f64 + middle) / self.positions as f64;
            // A run that is resumed has lost its memory of labels, so it warms up again.
            let rate =
                rate_at(self.rate, share(state.positions - first) as f32, share(state.positions) as f32);
            state.network = Arc::new(teach(&mut pupils, &labels, rate, &mut random));
            state.positions += labels.len() as u64;
            if state.positions >= self.positions {
                return Ok(Some(calibrated(&state.network, &labels, &mut random)));
            } else if stop.load(Relaxed) {
                return state.save(&self.checkpoint).map(|()| None);
            } else if saved.elapsed() >= SAVE_INTERVAL {
                state.save(&self.checkpoint)?;
                saved = Instant::now();
            }
        }
    }

    fn settings(&self) -> String {
        let Course { setup, stages, positions, nodes, rate, lambda, seed, .. } = self;
        let (searches, stages) =
            (super::selfplay::describe(setup, *nodes), stages.as_deref().unwrap_or_default());
        format!(
            "{positions} positions, {searches}, rate {rate}, lambda {lambda}, seed {seed}, stages {stages:?}"
        )
    }

    /// They are found all at once, since the distances take a pass over their tables.
    fn lone_kings<B: Board>(&self) -> Result<Vec<(B, Target)>> {
        let Some(tables) = &self.setup.tables else { return Ok(Vec::new()) };
        let count = (self.positions / LONE_KING_SHARE as u64).min(MOST_LONE_KINGS) as usize;
        let mut random = Rng::with_seed(self.seed);
        let against = |pieces| endings::against_a_lone_king(tables, pieces, count, &mut random);
        Ok(endings::lone_king_endings::<B>(tables)?.into_iter().flat_map(against).collect())
    }

    /// Those of one round.
    fn labels<B: Board>(&self, network: &Arc<Network>, random: &mut Rng) -> Result<Vec<(B, Target)>> {
        let setup = Setup { network: network.clone(), ..self.setup.clone() };
        let tables = setup.tables.as_deref();
        let style = Style { nodes: self.nodes, lambda: self.lambda };
        let count = self.positions.div_ceil(PARTS as u64).min(PART as u64) as usize;
        let part = |random| {
            with_searcher(
                |searcher| with_cpu!(true, cpu => searcher.quick(&setup, cpu, |quick| Lessons::take(quick, cpu, style, random, count))),
            )
        };
        let randoms: Vec<Rng> = (0..PARTS).map(|_| random.fork()).collect();
        let mut labels = randoms.into_par_iter().map(part).collect::<Result<Vec<_>>>()?.concat();
        labels.extend(
            tables.iter().flat_map(|tables| endings::close(tables, PARTS * count / ENDING_SHARE, random)),
        );
        Ok(labels)
    }
}

fn teach<B: Board>(pupils: &mut [Pupil], labels: &[(B, Target)], rate: f32, random: &mut Rng) -> Network {
    for (board, target) in labels {
        let pieces = board.tops().occupied().count_ones();
        let image = if random.bool() { mirrored(board) } else { None }.unwrap_or(*board);
        if let Some(pupil) = pupils.iter_mut().find(|pupil| pupil.pieces.contains(&pieces)) {
            pupil.hear(Example::new(&image, *target, false));
        }
    }
    for pupil in &mut *pupils {
        let (squared_error, samples) = pupil.study(rate, random);
        log::debug!("{:?}: {samples} samples, error {:.6}", pupil.pieces, squared_error / samples as f64);
    }
    Network::new(B::SPEC.variant, pupils.iter().map(|pupil| pupil.stage(B::SPEC.variant)).collect())
}

/// With the chances that the labels give, which are only those of quick games.
fn calibrated<B: Board>(network: &Network, labels: &[(B, Target)], random: &mut Rng) -> Network {
    const PROBES: usize = 10_000;
    let mut evaluator = Evaluator::<B>::new(network, crate::eval::Kernel::detect());
    let probe = |&(board, target): &(B, Target)| Probe {
        board,
        score: evaluator.evaluate(&board),
        result: target.shares.result_at(random.f32()),
    };
    let probes: Vec<_> = labels.iter().step_by(labels.len().div_ceil(PROBES)).map(probe).collect();
    network.with_calibration(calibrate::calibrate(network, &probes))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;

    #[test]
    fn a_stopped_run_goes_on_from_its_checkpoint_and_no_other_does() {
        let folder = tempfile::tempdir().unwrap();
        let (checkpoint, positions) = (folder.path().join("state"), (PARTS * PART) as u64 * 5 / 4);
        let setup = Setup::new(Variant::Poddavki);
        let course = Course {
            setup,
            stages: None,
            positions,
            nodes: 1,
            rate: 0.001,
            lambda: 0.5,
            seed: 1,
            checkpoint,
        };
        let (bar, stop) = (ProgressBar::hidden(), AtomicBool::new(true));
        assert!(course.learn(&bar, &stop).unwrap().is_none());
        // Only one round is left, so a second stop comes too late.
        assert!(course.learn(&bar, &stop).unwrap().is_some());
        let refusal = Course { seed: 2, ..course }.learn(&bar, &stop).err().unwrap();
        assert!(refusal.to_string().contains("choose another --out"), "{refusal}");
    }
}
