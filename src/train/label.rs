//! Labels positions of real search trees, in files that a later run picks up from.
//!
//! A network is asked about the positions of a tree, which are mostly unlike those of a game. So games
//! are played only for their trees, and each sample of those is [played out](super::playout).

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::playout::Playout;
use super::records::{Chunk, EXTENSION, Record};
use super::selfplay::{Manner, describe};
use super::with_searcher;
use crate::eval::Evaluator;
use crate::rules::{Board, Position, packed, with_board, with_variant};
use crate::search::score::Score;
use crate::search::{Setup, Tap};
use crate::support::files::write_atomically;
use crate::support::lock::lock;
use crate::support::shard::Shard;

/// The unit of work that is saved, resumed and shared among shards.
const POSITIONS_PER_FILE: u64 = 50_000;
/// The games whose trees are sampled.
const GAME_NODES: u64 = 600;
const EXPLORATION: u32 = 16;
/// The nodes between samples, where a label takes searches and where it takes only a look at the tables.
const SEARCHED_INTERVAL: u64 = 48;
const TABLE_INTERVAL: u64 = 4;
/// Most of a tree is plainly won or drawn. Of the positions that the network takes for that, one in
/// this many is kept. A choice by the position alone leaves the labels true.
const PLAIN_SHARE: u32 = 4;
const PLAIN_WIN: Score = 450;
const PLAIN_DRAW: Score = -400;
/// A run gives up after this many games in a row without a sample.
const PATIENCE: u32 = 1000;

pub(crate) struct Run {
    pub setup: Setup,
    pub pieces: RangeInclusive<u32>,
    pub positions: u64,
    pub nodes: u64,
    pub seed: u64,
    pub shard: Shard,
    pub folder: PathBuf,
}

impl Run {
    /// Makes the files that are missing, on the current rayon pool, until `stop` is set.
    pub fn label(&self, bar: &ProgressBar, stop: &AtomicBool) -> Result<()> {
        std::fs::create_dir_all(&self.folder)
            .with_context(|| format!("cannot create {}", self.folder.display()))?;
        let files = (0..self.positions.div_ceil(POSITIONS_PER_FILE)).filter(|&file| self.shard.owns(file));
        let wanted = |file: u64| POSITIONS_PER_FILE.min(self.positions - file * POSITIONS_PER_FILE);
        bar.set_length(files.clone().map(wanted).sum());
        let (variant, fewest, most) = (self.setup.network.variant, self.pieces.start(), self.pieces.end());
        let settings = format!("{}, trees with {fewest} to {most} pieces", describe(&self.setup, self.nodes));
        files.take_while(|_| !stop.load(Relaxed)).par_bridge().try_for_each(|file| {
            let name = format!("{variant}-{}-trees-{fewest}-{most}-{file:06}.{EXTENSION}", self.seed);
            let path = self.folder.join(name);
            let mut chunk = Chunk::resume(&path, variant, &settings)?;
            if chunk.games.iter().map(labels).sum::<u64>() < wanted(file) {
                let Some(games) = self.play_file(file, wanted(file), stop)? else { return Ok(()) };
                chunk.games = games;
                write_atomically(&path, &chunk.to_bytes())?;
            }
            bar.inc(wanted(file));
            Ok(())
        })
    }

    /// Nothing if it is stopped.
    fn play_file(&self, file: u64, wanted: u64, stop: &AtomicBool) -> Result<Option<Vec<Record>>> {
        let (mut random, mut games) = (super::random_for(self.seed, file), Vec::new());
        let (mut made, mut fruitless) = (0, 0);
        while made < wanted && !stop.load(Relaxed) {
            let starts = self.samples(&mut random)?;
            let before = made;
            with_searcher(|searcher| {
                let (setup, nodes, fewest_pieces) =
                    (&self.setup, self.nodes, self.pieces.start().saturating_sub(1));
                let mut playout = Playout { setup, searcher, nodes, fewest_pieces, random: &mut random };
                for start in starts {
                    if made >= wanted || stop.load(Relaxed) {
                        break;
                    }
                    let game = playout.from(start);
                    made += labels(&game);
                    games.push(game);
                }
            })?;
            fruitless = if made == before { fruitless + 1 } else { 0 };
            ensure!(fruitless < PATIENCE, "games do not reach positions with these numbers of pieces");
        }
        Ok((made >= wanted).then_some(games))
    }

    /// Positions from the trees of one game, which is played without tables so that it asks the network.
    fn samples(&self, random: &mut Rng) -> Result<Vec<Position>> {
        let network = &self.setup.network;
        let reach = self.setup.tables.as_ref().map_or(0, |tables| tables.max_pieces(network.variant));
        let interval = if *self.pieces.end() <= reach { TABLE_INTERVAL } else { SEARCHED_INTERVAL };
        let tap = Arc::new(Tap { interval, pieces: self.pieces.clone(), samples: Vec::new().into() });
        let setup = &Setup { tables: None, tap: Some(tap.clone()), ..self.setup.clone() };
        let manner = Manner { setup, nodes: GAME_NODES, exploration: EXPLORATION };
        with_searcher(|searcher| manner.play(searcher, random.fork()))?;
        let mut samples = std::mem::take(&mut *lock(&tap.samples));
        with_variant!(network.variant, B => self.thin_out::<B>(&mut samples, random));
        Ok(samples)
    }

    fn thin_out<B: Board>(&self, samples: &mut Vec<Position>, random: &mut Rng) {
        let (mut evaluator, mut seen) =
            (Evaluator::<B>::new(&self.setup.network, self.setup.kernel), HashSet::new());
        samples.retain(|position| {
            let pieces =
                position.single_board().map_or(0, |any| with_board!(any, board => packed::pack(board)));
            let odds = evaluator.odds(&packed::unpack(pieces, position.side()));
            let is_plain = odds.score().abs() > PLAIN_WIN || odds.win.max(odds.loss) < PLAIN_DRAW;
            seen.insert(pieces) && (!is_plain || random.u32(..PLAIN_SHARE) == 0)
        });
    }
}

fn labels(game: &Record) -> u64 {
    game.plies.iter().filter(|ply| ply.score().is_some()).count() as u64
}
