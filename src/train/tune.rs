//! Tunes the search's constants by simultaneous perturbation (SPSA).
//!
//! Each pair of games sets every constant a step up for one player and a step down for the other,
//! at random, and then moves all of them a little towards the winner.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::rules::{Color, Game, Position, Rules};
use crate::search::score::Score;
use crate::search::{Limits, Params, Searcher, Setup};

/// Pairs played between updates, so that the result does not depend on the threads.
const ROUND: u64 = 16;
/// The share of a step that one point of a pair moves a constant, at first.
const GAIN: f64 = 0.04;
const MAX_PLIES: usize = 200;
/// A game ends when the side to move sees a score beyond this.
const DECIDED: Score = 700;

pub(crate) struct Tuning {
    pub setup: Setup,
    pub openings: Vec<Position>,
    pub pairs: u64,
    pub nodes: u64,
    pub seed: u64,
}

impl Tuning {
    /// The tuned constants, or those reached when `stop` was set.
    pub fn run(&self, bar: &ProgressBar, stop: &AtomicBool) -> Result<Params> {
        let mut start = self.setup.params;
        let mut values: Vec<f64> = start.values_mut().into_iter().map(|value| f64::from(*value)).collect();
        for first in (0..self.pairs).step_by(ROUND as usize).take_while(|_| !stop.load(Relaxed)) {
            let pairs = (first..(first + ROUND).min(self.pairs)).into_par_iter();
            let pulls: Vec<_> = pairs.map(|pair| self.play_pair(&values, pair)).collect::<Result<_>>()?;
            let gain = GAIN * (1.0 - 0.8 * first as f64 / self.pairs as f64);
            for (index, (value, knob)) in values.iter_mut().zip(Params::KNOBS).enumerate() {
                let pull: f64 = pulls.iter().map(|pull| pull[index]).sum();
                *value = (*value + gain * pull).clamp(knob.min.into(), knob.max.into());
            }
            bar.inc(pulls.len() as u64);
        }
        Ok(self.params(&values, &vec![0.0; values.len()], 0.0))
    }

    fn params(&self, values: &[f64], steps: &[f64], sign: f64) -> Params {
        let mut params = self.setup.params;
        for (index, (slot, knob)) in params.values_mut().into_iter().zip(Params::KNOBS).enumerate() {
            *slot = ((values[index] + sign * steps[index]).round() as i32).clamp(knob.min, knob.max);
        }
        params
    }

    /// Each constant's step, times the points by which that side won the pair.
    fn play_pair(&self, values: &[f64], pair: u64) -> Result<Vec<f64>> {
        let mut random = super::random_for(self.seed, pair);
        let signed =
            |knob: &crate::search::Knob| f64::from(if random.bool() { knob.step } else { -knob.step });
        let steps: Vec<f64> = Params::KNOBS.iter().map(signed).collect();
        let [up, down] =
            [1.0, -1.0].map(|sign| Setup { params: self.params(values, &steps, sign), ..self.setup.clone() });
        let opening = self.openings[random.usize(..self.openings.len())];
        let play = |setups| {
            super::with_searcher(|white| {
                super::with_searcher(|black| self.play(opening, setups, [white, black]))
            })?
        };
        let lead = play([&up, &down])? - play([&down, &up])?;
        Ok(steps.iter().map(|step| step * lead).collect())
    }

    /// 1 if White wins, -1 if Black does.
    fn play(&self, opening: Position, setups: [&Setup; 2], searchers: [&mut Searcher; 2]) -> f64 {
        let mut game = Game::new(opening, Rules::default());
        let sign = |side| if side == Color::White { 1.0 } else { -1.0 };
        while game.outcome().is_none() && game.moves().len() < MAX_PLIES {
            let side = game.position().side();
            let forced = game.position().moves().len() == 1;
            let limits = if forced { Limits::depth(1) } else { Limits::nodes(self.nodes) };
            let line = &searchers[side as usize].think(setups[side as usize], &game, &limits).lines[0];
            if !forced && line.score.abs() > DECIDED {
                return sign(side) * f64::from(line.score.signum());
            }
            game.play(&line.moves[0]);
        }
        game.outcome().and_then(|outcome| outcome.winner()).map_or(0.0, sign)
    }
}
