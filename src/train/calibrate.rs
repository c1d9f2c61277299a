//! Fits what a network's scores mean to positions whose results are known.

use super::corpus::Probe;
use crate::eval::{Calibration, Evaluator, Kernel, Network};
use crate::rules::{Board, Tower, bits, movegen};
use crate::search::Chances;

/// A position this near to zero counts as level.
const LEVEL: i32 = 60;
/// A result that a curve all but rules out costs no more than this one, since a label may be wrong.
const LEAST_CHANCE: f32 = 1e-3;
/// A root's step, for each unit of the others' steps.
const ROOT_STEP: f32 = 1.0 / 16.0;
/// A few hundred results cannot tell higher roots from this one.
const MOST_ROOT: f32 = 2.0;

pub(super) fn calibrate<B: Board>(network: &Network, probes: &[Probe<B>]) -> Calibration {
    with_curves(
        Calibration {
            man: man_value(network, probes).unwrap_or(Calibration::NEUTRAL.man),
            ..Calibration::NEUTRAL
        },
        probes,
    )
}

/// The likelihood is smooth, so a pattern search with shrinking steps finds its peak.
pub(super) fn with_curves<B: Board>(start: Calibration, probes: &[Probe<B>]) -> Calibration {
    let mut best = (surprise(&start, probes), start);
    for step in [32.0, 16.0, 8.0, 4.0, 2.0, 1.0] {
        let rated = |tried: Calibration| (surprise(&tried, probes), tried);
        while let Some(better) = neighbours(best.1, step).map(rated).find(|tried| tried.0 < best.0) {
            best = better;
        }
    }
    best.1
}

/// The curves' middles or spreads moved together, apart or alone, and their roots moved together.
fn neighbours(from: Calibration, step: f32) -> impl Iterator<Item = Calibration> {
    let shifts = [(1.0, 1.0), (1.0, -1.0), (1.0, 0.0), (0.0, 1.0)].into_iter();
    let shifts = shifts.flat_map(move |(many, few)| [step, -step].map(|step| (many * step, few * step)));
    let moved = move |(many, few): (f32, f32)| {
        let (mut odds, mut spread) = (from, from);
        odds.many.even_odds += many;
        odds.few.even_odds += few;
        spread.many.spread += many;
        spread.few.spread += few;
        [odds, spread]
    };
    let bent = [step, -step].map(|step| {
        let mut bent = from;
        bent.many.root = (from.many.root + step * ROOT_STEP).min(MOST_ROOT);
        bent.few.root = bent.many.root;
        bent
    });
    shifts.flat_map(moved).chain(bent).filter(Calibration::is_valid)
}

/// The negative log-likelihood of the results.
fn surprise<B: Board>(calibration: &Calibration, probes: &[Probe<B>]) -> f64 {
    let chance = |probe: &Probe<B>| {
        let curve = calibration.curve(&B::SPEC, probe.board.tops().occupied().count_ones());
        Chances::estimated(curve, probe.score).of(probe.result)
    };
    probes.iter().map(|probe| -f64::from(chance(probe).max(LEAST_CHANCE).ln())).sum()
}

/// The median gain from taking an opposing man off a level board without kings.
fn man_value<B: Board>(network: &Network, probes: &[Probe<B>]) -> Option<f32> {
    if !B::SPEC.counts_material() {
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
