//! Measures what a new network's scores mean, on positions that it has not learnt from.

use std::path::PathBuf;

use anyhow::Result;

use super::samples::{Data, Probe};
use crate::eval::{Calibration, Evaluator, Kernel, Network};
use crate::rules::{Board, Tower, bits, movegen, with_variant};

/// A position this near to zero counts as level.
const LEVEL: i32 = 60;

/// The calibration by the games in `paths`, which `network` should have played.
pub(crate) fn by_games(network: &Network, paths: &[PathBuf]) -> Result<Calibration> {
    with_variant!(network.variant, B => Ok(calibrate(network, &Data::<B>::probes(paths)?)))
}

pub(super) fn calibrate<B: Board>(network: &Network, probes: &[Probe<B>]) -> Calibration {
    let man = man_value(network, probes).unwrap_or(Calibration::NEUTRAL.man);
    let mut best = Calibration { man, ..Calibration::NEUTRAL };
    // The likelihood is smooth, so a pattern search with shrinking steps finds its peak.
    for step in [64.0, 32.0, 16.0, 8.0, 4.0, 2.0, 1.0].into_iter().flat_map(|step| [step; 3]) {
        let nearby = [(0.0, 0.0), (step, 0.0), (-step, 0.0), (0.0, step), (0.0, -step)].map(|(a, b)| {
            let tried = Calibration {
                man,
                even_odds: (best.even_odds + a).max(1.0),
                spread: (best.spread + b).max(1.0),
            };
            (surprise(&tried, probes), tried)
        });
        best = nearby.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map_or(best, |(_, tried)| tried);
    }
    best
}

/// The negative log-likelihood of the results.
fn surprise<B>(calibration: &Calibration, probes: &[Probe<B>]) -> f64 {
    let chance = |probe: &Probe<B>| {
        let (win, loss) = (calibration.win_chance(probe.score), calibration.win_chance(-probe.score));
        [loss, 1.0 - win - loss, win][usize::from(probe.points)]
    };
    probes.iter().map(|probe| -f64::from(chance(probe).max(1e-3).ln())).sum()
}

/// The median gain from taking an opposing man off a level board without kings. There is none
/// to measure where men are not an asset, or never leave the board.
fn man_value<B: Board>(network: &Network, probes: &[Probe<B>]) -> Option<f32> {
    if B::SPEC.giveaway || B::SPEC.towers {
        return None;
    }
    let mut evaluator = Evaluator::<B>::new(network, Kernel::detect());
    let mut gains = Vec::new();
    for probe in probes.iter().filter(|probe| probe.score.abs() < LEVEL && probe.board.tops().kings == 0) {
        let before = evaluator.evaluate(&probe.board);
        for bit in bits(probe.board.tops().other) {
            let mut board = probe.board;
            board.put(bit, Tower::EMPTY);
            if !movegen::has_capture(&board) {
                gains.push(evaluator.evaluate(&board) - before);
            }
        }
    }
    gains.sort_unstable();
    gains.get(gains.len() / 2).map(|&gain| gain.max(50) as f32)
}
