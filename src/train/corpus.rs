//! From recorded games to the positions and targets that the trainer learns.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, ensure};

use super::piles::Piles;
use super::records::{Chunk, EXTENSION, Record};
use super::target::{Hindsight, Shares, Target};
use crate::rules::{Board, Color, Square, bits, movegen};
use crate::tables::Wdl;

/// The last game in this many of each file is kept out of training. Whole games, and neighbours, as
/// their positions are alike.
const VALIDATION_SHARE: usize = 50;
/// Held-out positions kept whole, for calibration.
const MAX_PROBES: usize = 50_000;

/// A held-out position with its search score, and how the game ended for the side to move.
pub(super) struct Probe<B> {
    pub board: B,
    pub score: i32,
    pub result: Wdl,
}

/// Files of games.
pub(super) struct Corpus {
    files: Vec<PathBuf>,
}

impl Corpus {
    /// From files and folders.
    pub fn open(paths: &[PathBuf]) -> Result<Corpus> {
        let list = |path: &PathBuf| files_in(path).with_context(|| format!("cannot read {}", path.display()));
        Ok(Corpus { files: paths.iter().map(list).collect::<Result<Vec<_>>>()?.concat() })
    }

    /// No fewer than there are.
    pub fn most_positions(&self) -> u64 {
        self.files.iter().filter_map(|file| file.metadata().ok()).map(|found| found.len() / 4).sum()
    }

    /// Gives each quiet position to its stage, until `stop` is set, and gives probes from the held-out games.
    pub fn pile_up<B: Board>(
        &self,
        stages: &mut [Piles],
        lambda: f32,
        stop: &AtomicBool,
    ) -> Result<Vec<Probe<B>>> {
        let mut probes = Probes::default();
        for (number, file) in (1..).zip(&self.files).take_while(|_| !stop.load(Relaxed)) {
            for_each_game(file, |game, boards: &[B], is_held_out| {
                if is_held_out && probes.list.len() < MAX_PROBES * number / self.files.len() {
                    probes.add(game, boards);
                }
                targets(game, boards, lambda).try_for_each(|(board, target)| {
                    let mut images = std::iter::once(*board).chain(mirrored(board));
                    images.try_for_each(|image| Piles::add(stages, &image, target, is_held_out))
                })
            })?;
        }
        Ok(probes.list)
    }

    /// The positions of all the games, none of which a network is to learn.
    pub fn probes<B: Board>(&self) -> Result<Vec<Probe<B>>> {
        let mut probes = Probes::default();
        for file in &self.files {
            for_each_game(file, |game, boards, _| {
                if probes.list.len() < MAX_PROBES {
                    probes.add(game, boards);
                }
                Ok(())
            })?;
        }
        ensure!(!probes.list.is_empty(), "there are too few games to calibrate on");
        Ok(probes.list)
    }
}

/// `visit` gets each game, the position before each of its plies, and whether it is held out.
fn for_each_game<B: Board>(
    file: &Path,
    mut visit: impl FnMut(&Record, &[B], bool) -> Result<()>,
) -> Result<()> {
    let (chunk, variant) = (Chunk::load(file)?, B::SPEC.variant);
    ensure!(chunk.variant == variant, "{} holds {} games, not {variant}", file.display(), chunk.variant);
    let learnt = chunk.games.len() - chunk.games.len().div_ceil(VALIDATION_SHARE);
    chunk.games.iter().enumerate().try_for_each(|(index, game)| {
        let fault = || format!("{}: game {} has an illegal position or move", file.display(), index + 1);
        visit(game, &game.replay().with_context(fault)?, index >= learnt)
    })
}

/// A target blends a position's own score with the target of the next one, which weighs `lambda`.
/// So it looks further than the search did, with less noise than the result alone.
fn targets<'a, B: Board>(
    game: &'a Record,
    boards: &'a [B],
    lambda: f32,
) -> impl Iterator<Item = (&'a B, Target)> {
    let mut hindsight = Hindsight::new(lambda, Some(Shares::of_points(game.white_points)));
    game.plies.iter().zip(boards).rev().filter_map(move |(ply, board)| {
        hindsight.forget_if(ply.is_random());
        let score = ply.score()?;
        Some((board, hindsight.label(board, Shares::of_score::<B>(score), score)?))
    })
}

struct Probes<B> {
    list: Vec<Probe<B>>,
    seen: HashSet<u64>,
}

impl<B> Default for Probes<B> {
    fn default() -> Self {
        Probes { list: Vec::new(), seen: HashSet::new() }
    }
}

impl<B: Board> Probes<B> {
    /// Adds the quiet positions from which the game's result followed by the search's own moves.
    fn add(&mut self, game: &Record, boards: &[B]) {
        let for_white = Wdl::by_sign(i32::from(game.white_points) - 1);
        for (ply, board) in game.plies.iter().zip(boards).rev().take_while(|(ply, _)| !ply.is_random()) {
            let Some(score) = ply.score() else { continue };
            let result = if board.side() == Color::White { for_white } else { -for_white };
            if !movegen::has_capture(board) && self.seen.insert(board.key()) {
                self.list.push(Probe { board: *board, score, result });
            }
        }
    }
}

/// The same position from right to left, on a board whose dark squares allow that.
pub(super) fn mirrored<B: Board>(board: &B) -> Option<B> {
    let geometry = &B::SPEC.geometry;
    (geometry.files % 2 == 1).then(|| {
        let mut image = B::empty(board.side());
        for bit in bits(board.tops().occupied()) {
            let square = geometry.square(bit);
            image.put(
                geometry.bit(Square::new(geometry.files - 1 - square.file(), square.rank())),
                board.tower(bit),
            );
        }
        image
    })
}

fn files_in(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !path.metadata()?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == EXTENSION));
    files.sort();
    Ok(files)
}
