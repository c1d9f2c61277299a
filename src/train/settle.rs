//! Calibrates a network on results under best play, as far as tables and deep searches settle them.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::corpus::{Corpus, Probe};
use super::{calibrate, with_searcher};
use crate::eval::Calibration;
use crate::rules::{Board, Game, Position, with_variant};
use crate::search::score::{Score, is_certain};
use crate::search::{Limits, Searcher, Setup};
use crate::tables::{FIRST_USE_PIECES, Wdl};

/// The searches that settle a position have this many times the nodes of those that are calibrated.
const DEPTH_OF_PLAY: u64 = 6;
/// A result is settled once this many searches in a row score exactly 0, or beyond [`DECIDED`].
const STREAK: usize = 3;
const DECIDED: Score = 500;
/// Play that has settled nothing by now is a draw.
const MAX_PLIES: usize = 200;
/// Results are in doubt only up to this score. Most positions score about 0, so the range is cut into
/// bands that get equal shares. A choice by the score alone leaves the results at each score as they are.
const DOUBTFUL: Score = 400;
const BANDS: usize = 8;
/// At most this many positions are scored for each one that is settled.
const TRIES: usize = 8;

pub(crate) struct Settling {
    /// The network to calibrate, and the tables that settle results.
    pub setup: Setup,
    /// Games from which to take positions.
    pub data: Vec<PathBuf>,
    pub starts: usize,
    pub nodes: u64,
}

impl Settling {
    /// Works on the current rayon pool, and gives nothing once `stop` is set.
    pub fn calibrate(&self, bar: &ProgressBar, stop: &AtomicBool) -> Result<Option<Calibration>> {
        with_variant!(self.setup.network.variant, B => {
            let probes = self.probes::<B>(bar, stop)?;
            let fitted = || calibrate::with_curves(self.setup.network.calibration, &probes);
            Ok((!stop.load(Relaxed)).then(fitted))
        })
    }

    fn probes<B: Board>(&self, bar: &ProgressBar, stop: &AtomicBool) -> Result<Vec<Probe<B>>> {
        let mut scored = self.scored::<B>(stop)?;
        let mut room = [self.starts.div_ceil(BANDS); BANDS];
        scored.retain(|(_, score)| {
            let band = room.get_mut(score.unsigned_abs() as usize * BANDS / DOUBTFUL as usize);
            band.filter(|left| **left > 0).map(|left| *left -= 1).is_some()
        });
        bar.set_length(scored.len() as u64);
        let settle = |(board, score): (B, Score)| {
            let position = Position::from_board(board);
            let result = with_searcher(|searcher| self.play_out(position, searcher))?;
            log::debug!("{position} {score} {result}");
            bar.inc(1);
            Ok(Probe { board, score, result })
        };
        scored.into_par_iter().filter(|_| !stop.load(Relaxed)).map(settle).collect()
    }

    /// Random positions of the games, scored as users see them: with pressure, and with the tables
    /// that they have by default.
    fn scored<B: Board>(&self, stop: &AtomicBool) -> Result<Vec<(B, Score)>> {
        let tables = self.setup.tables.as_ref().map(|tables| Arc::new(tables.up_to(FIRST_USE_PIECES)));
        let usual = Setup { tables, presses: true, ..self.setup.clone() };
        let mut positions = Corpus::open(&self.data)?.probes::<B>()?;
        fastrand::Rng::with_seed(1).shuffle(&mut positions);
        positions.truncate(self.starts * TRIES);
        let score = |probe: &Probe<B>| {
            let game = Game::from(Position::from_board(probe.board));
            let report = with_searcher(|searcher| searcher.think(&usual, &game, &Limits::nodes(self.nodes)))?;
            Ok(report
                .lines
                .first()
                .filter(|line| line.result.is_none())
                .map(|line| (probe.board, line.score)))
        };
        let all: Result<Vec<_>> = positions.par_iter().filter(|_| !stop.load(Relaxed)).map(score).collect();
        Ok(all?.into_iter().flatten().collect())
    }

    /// Plays on until the result for the side to move is settled.
    fn play_out(&self, start: Position, searcher: &mut Searcher) -> Wdl {
        let (mut game, mut scores) = (Game::from(start), Vec::new());
        let limits = Limits::nodes(self.nodes.saturating_mul(DEPTH_OF_PLAY));
        loop {
            if let Some(outcome) = game.outcome() {
                return Wdl::of(outcome, start.side());
            } else if let [only] = game.position().moves()[..] {
                game.play(&only);
                continue;
            }
            let line = searcher.think(&self.setup, &game, &limits).lines.swap_remove(0);
            scores.push(if game.position().side() == start.side() { line.score } else { -line.score });
            if let Some(result) = settled(&scores, game.moves().len()) {
                return result;
            }
            game.play(&line.moves[0]);
        }
    }
}

/// The result that a game's scores so far have settled.
fn settled(scores: &[Score], plies: usize) -> Option<Wdl> {
    let last = *scores.last()?;
    let held = |passes: &dyn Fn(Score) -> bool| {
        scores.last_chunk::<STREAK>().is_some_and(|recent| recent.iter().all(|&score| passes(score)))
    };
    if is_certain(last) || held(&|score| score * last.signum() > DECIDED) {
        Some(Wdl::by_sign(last))
    } else {
        (held(&|score| score == 0) || plies >= MAX_PLIES).then_some(Wdl::Draw)
    }
}
