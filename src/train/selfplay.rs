//! Games of the engine against itself, in files that a later run picks up from.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result};
use fastrand::Rng;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::records::{Chunk, EXTENSION, Ply, Record};
use crate::rules::{Board, Color, Game, Move, Position, Rules, Variant, draws, with_board};
use crate::search::score::{Score, TABLE_WIN, signed};
use crate::search::{Limits, Searcher, Setup};
use crate::support::files::write_atomically;
use crate::support::shard::Shard;

/// The unit of work that is saved, resumed and shared among shards.
pub(crate) const GAMES_PER_FILE: u64 = 500;
const MAX_PLIES: usize = 300;
/// The random moves that open a game.
const OPENING_PLIES: std::ops::RangeInclusive<usize> = 2..=16;
/// A random opening move is tried again if it leaves a score worse than this.
const OPENING_TOLERANCE: Score = 130;
pub(crate) const DEFAULT_EXPLORATION: u32 = 40;
/// A game ends once the score has been beyond `DECIDED`, or within `LEVEL` with kings on both
/// sides, for this many plies.
const STREAK: u32 = 6;
const DECIDED: Score = 650;
const LEVEL: Score = 20;
/// Random plies played on inside the tables: each is an exact label at no cost.
const TABLE_PLIES: u32 = 6;

pub(crate) struct Run {
    pub variant: Variant,
    pub setup: Setup,
    pub games: u64,
    pub nodes: u64,
    /// One move in this many is random after the opening. A search tree is mostly bad moves, so the
    /// network must know what follows them.
    pub exploration: u32,
    pub seed: u64,
    pub shard: Shard,
    pub folder: PathBuf,
}

impl Run {
    /// Plays the files that are missing, on the current rayon pool, and gives the number of
    /// positions played. Once `stop` is set it saves the games that are over and returns.
    pub fn play(&self, bar: &ProgressBar, stop: &AtomicBool) -> Result<u64> {
        std::fs::create_dir_all(&self.folder)
            .with_context(|| format!("cannot create {}", self.folder.display()))?;
        let files = (0..self.games.div_ceil(GAMES_PER_FILE)).filter(|&file| self.shard.owns(file));
        bar.set_length(files.clone().map(|file| self.games_in(file).count() as u64).sum());
        let positions = AtomicU64::new(0);
        let settings = self.settings();
        files.take_while(|_| !stop.load(Relaxed)).par_bridge().try_for_each(|file| -> Result<()> {
            let path = self.folder.join(format!("{}-{}-{file:06}.{EXTENSION}", self.variant, self.seed));
            let mut chunk = Chunk::resume(&path, self.variant, &settings)?;
            bar.inc(chunk.games.len() as u64);
            let saved = chunk.games.len();
            for number in self.games_in(file).skip(saved).take_while(|_| !stop.load(Relaxed)) {
                let record = super::with_searcher(|searcher| Player::new(self, number, searcher).play())?;
                positions.fetch_add(record.plies.len() as u64, Relaxed);
                chunk.games.push(record);
                bar.inc(1);
            }
            if chunk.games.len() > saved { write_atomically(&path, &chunk.to_bytes()) } else { Ok(()) }
        })?;
        Ok(positions.into_inner())
    }

    fn games_in(&self, file: u64) -> std::ops::Range<u64> {
        file * GAMES_PER_FILE..((file + 1) * GAMES_PER_FILE).min(self.games)
    }

    fn settings(&self) -> String {
        let settings = describe(&self.setup, self.nodes);
        match self.exploration {
            // Released files do not name it.
            DEFAULT_EXPLORATION => settings,
            other => format!("{settings}, one move in {other} at random"),
        }
    }
}

/// What a file says of the searches that played its games.
pub(super) fn describe(setup: &Setup, nodes: u64) -> String {
    let pieces = setup.tables.as_ref().map_or(0, |tables| tables.max_pieces(setup.network.variant));
    format!("{nodes} nodes, network {:08x}, tables of {pieces} pieces", setup.network.fingerprint())
}

/// Plays one game. It starts from an empty hash table, so a game depends on its number alone.
struct Player<'a> {
    run: &'a Run,
    random: Rng,
    searcher: &'a mut Searcher,
    game: Game,
    plies: Vec<Ply>,
    streak: u32,
    table_plies: u32,
}

impl<'a> Player<'a> {
    fn new(run: &'a Run, number: u64, searcher: &'a mut Searcher) -> Self {
        let game = Game::new(Position::start(run.variant), Rules::default());
        let random = super::random_for(run.seed, number);
        Player { run, random, searcher, game, plies: Vec::new(), streak: 0, table_plies: 0 }
    }

    fn play(mut self) -> Record {
        let opening = self.random.usize(OPENING_PLIES);
        let winner = loop {
            if let Some(outcome) = self.game.outcome() {
                break outcome.winner();
            }
            let side = self.game.position().side();
            let (mv, random, score) =
                if self.plies.len() < opening { self.opening_move() } else { self.next_move() };
            let leader =
                score.filter(|score| score.abs() > DECIDED).map(|score| if score > 0 { side } else { !side });
            if !self.record(&mv, random, score)
                || self.streak >= STREAK
                || self.table_plies >= TABLE_PLIES
                || self.plies.len() >= MAX_PLIES
            {
                break leader;
            }
        };
        let white_points = winner.map_or(1, |winner| if winner == Color::White { 2 } else { 0 });
        Record { plies: self.plies, white_points }
    }

    fn random_move(&mut self) -> Move {
        let moves = self.game.position().moves();
        moves[self.random.usize(..moves.len())]
    }

    fn opening_move(&mut self) -> (Move, bool, Option<Score>) {
        let mut mv = self.random_move();
        for _ in 0..3 {
            let limits = Limits { only: vec![mv], ..Limits::depth(2) };
            if self.searcher.think(&self.run.setup, &self.game, &limits).lines[0].score > -OPENING_TOLERANCE {
                break;
            }
            mv = self.random_move();
        }
        (mv, true, None)
    }

    fn next_move(&mut self) -> (Move, bool, Option<Score>) {
        if let Some(result) =
            self.run.setup.tables.as_ref().and_then(|tables| tables.result(self.game.position()))
        {
            self.table_plies += 1;
            return (self.random_move(), true, Some(signed(result, TABLE_WIN)));
        }
        if let [only] = self.game.position().moves()[..] {
            return (only, false, None);
        }
        let limits =
            Limits { soft_nodes: Some(self.run.nodes), ..Limits::nodes(self.run.nodes.saturating_mul(8)) };
        let report = self.searcher.think(&self.run.setup, &self.game, &limits);
        let (best, score) = (report.lines[0].moves[0], report.lines[0].score);
        let settled = score.abs() > DECIDED || score.abs() < LEVEL && self.both_have_kings();
        self.streak = if settled { self.streak + 1 } else { 0 };
        let mv = if self.random.u32(..self.run.exploration) == 0 { self.random_move() } else { best };
        (mv, mv != best, Some(score))
    }

    fn both_have_kings(&self) -> bool {
        let any = self.game.position().single_board();
        any.is_some_and(|any| with_board!(any, board => draws::both_have_kings(board.tops())))
    }

    /// Plays the move, unless the data format cannot name it.
    fn record(&mut self, mv: &Move, random: bool, score: Option<Score>) -> bool {
        let ply = Ply::new(self.game.position(), mv, random, score);
        self.plies.extend(ply);
        self.game.play(mv);
        ply.is_some()
    }
}
