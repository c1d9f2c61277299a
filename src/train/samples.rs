//! From recorded games to the positions and targets that the trainer learns.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::records::{Chunk, EXTENSION, Record};
use super::sigmoid;
use crate::eval::{UNITS_PER_LOGIT, features};
use crate::rules::{Board, Color, Square, bits, movegen};
use crate::tables::Wdl;

/// The samples of one step of training.
pub(super) const BATCH: usize = 2048;
/// One game in this many is kept out of training. Whole games, as their positions are alike.
const VALIDATION_SHARE: usize = 50;
/// Held-out positions kept whole, for calibration.
const MAX_PROBES: usize = 50_000;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    start: usize,
    len: u8,
    pub head: u8,
    pub pieces: u8,
    pub target: Target,
}

/// What the network should say of a position, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Target {
    /// The expected result, from 0 to 1.
    Result(f32),
    /// The output itself, for won positions that differ too little in their expected result.
    LogOdds(f32),
}

impl Target {
    /// The slope of the loss at this output: cross-entropy for a result, and else a squared error.
    #[inline(always)]
    pub fn error(self, logit: f32) -> f32 {
        match self {
            Target::Result(result) => sigmoid(logit) - result,
            Target::LogOdds(wanted) => 0.08 * (logit - wanted),
        }
    }
}

#[derive(Default)]
pub(super) struct Samples {
    pub list: Vec<Sample>,
    inputs: Vec<u16>,
}

impl Samples {
    #[inline(always)]
    pub fn inputs(&self, sample: &Sample) -> &[u16] {
        &self.inputs[sample.start..][..usize::from(sample.len)]
    }

    pub fn add<B: Board>(&mut self, board: &B, target: Target) {
        let (inputs, head) = (features::active(board), features::head_of(board) as u8);
        let (len, pieces) = (inputs.len() as u8, board.tops().occupied().count_ones() as u8);
        self.push(&inputs, Sample { start: 0, len, head, pieces, target });
    }

    fn push(&mut self, inputs: &[u16], sample: Sample) {
        self.list.push(Sample { start: self.inputs.len(), ..sample });
        self.inputs.extend_from_slice(inputs);
    }

    /// The samples with these numbers of pieces in a random order, laid out so that reading them in
    /// turn misses no cache.
    pub fn shuffled(&self, pieces: &Range<u32>, random: &mut fastrand::Rng) -> Samples {
        let mut list: Vec<_> =
            self.list.iter().copied().filter(|sample| pieces.contains(&sample.pieces.into())).collect();
        random.shuffle(&mut list);
        // Each head's weights are then fetched once a batch.
        list.chunks_mut(BATCH).for_each(|batch| batch.sort_by_key(|sample| sample.head));
        let mut laid_out = Samples::default();
        list.into_iter().for_each(|sample| laid_out.push(self.inputs(&sample), sample));
        laid_out
    }
}

/// A held-out position with its search score, and how the game ended for the side to move.
pub(super) struct Probe<B> {
    pub board: B,
    pub score: i32,
    pub result: Wdl,
}

pub(super) struct Data<B> {
    pub training: Samples,
    pub validation: Samples,
    pub probes: Vec<Probe<B>>,
    seen: HashSet<u64>,
    games: usize,
}

impl<B: Board> Data<B> {
    /// Reads files and folders of games. Of equal positions the first is kept.
    pub fn load(paths: &[PathBuf], lambda: f32) -> Result<Data<B>> {
        let data = Data::read(paths, lambda, VALIDATION_SHARE)?;
        ensure!(
            !data.training.list.is_empty() && !data.validation.list.is_empty(),
            "there are too few games to train on"
        );
        Ok(data)
    }

    /// The positions of all the games, none of which a network is to learn.
    pub fn probes(paths: &[PathBuf]) -> Result<Vec<Probe<B>>> {
        let probes = Data::read(paths, 0.0, 1)?.probes;
        ensure!(!probes.is_empty(), "there are too few games to calibrate on");
        Ok(probes)
    }

    fn read(paths: &[PathBuf], lambda: f32, held_out_share: usize) -> Result<Data<B>> {
        let (training, validation) = Default::default();
        let mut data = Data { training, validation, probes: Vec::new(), seen: HashSet::new(), games: 0 };
        for path in paths {
            for file in files_in(path).with_context(|| format!("cannot read {}", path.display()))? {
                let (chunk, variant) = (Chunk::load(&file)?, B::SPEC.variant);
                ensure!(
                    chunk.variant == variant,
                    "{} holds {} games, not {variant}",
                    file.display(),
                    chunk.variant
                );
                for (index, game) in chunk.games.iter().enumerate() {
                    let boards = replay(game).with_context(|| {
                        format!("{}: game {} has an illegal move", file.display(), index + 1)
                    })?;
                    data.add(game, &boards, lambda, data.games.is_multiple_of(held_out_share));
                }
            }
        }
        Ok(data)
    }

    /// A target blends a position's own score with the target of the next one, which weighs
    /// `lambda`. So it looks further than the search did, with less noise than the result alone.
    fn add(&mut self, game: &Record, boards: &[B], lambda: f32, held_out: bool) {
        self.games += 1;
        let mut for_white = Some(f32::from(game.white_points) / 2.0);
        let mut result_follows = true;
        for (ply, board) in game.plies.iter().zip(boards).rev() {
            let own = |value: f32| if board.side() == Color::White { value } else { 1.0 - value };
            if ply.is_random() {
                (for_white, result_follows) = (None, false);
            }
            let Some(score) = ply.score() else { continue };
            let estimate = sigmoid(score as f32 / UNITS_PER_LOGIT as f32);
            let target = for_white.map_or(estimate, |later| lambda * own(later) + (1.0 - lambda) * estimate);
            for_white = Some(own(target));
            if movegen::has_capture(board) || !self.seen.insert(board.key()) {
                continue;
            }
            let samples = if held_out { &mut self.validation } else { &mut self.training };
            samples.add(board, Target::Result(target));
            if let Some(image) = mirrored(board).filter(|image| self.seen.insert(image.key())) {
                samples.add(&image, Target::Result(target));
            }
            if held_out && result_follows && self.probes.len() < MAX_PROBES {
                let for_white = Wdl::by_sign(i32::from(game.white_points) - 1);
                let result = if board.side() == Color::White { for_white } else { -for_white };
                self.probes.push(Probe { board: *board, score, result });
            }
        }
    }
}

/// The same position from right to left, on a board whose dark squares allow that.
fn mirrored<B: Board>(board: &B) -> Option<B> {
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

/// The position before each ply.
fn replay<B: Board>(game: &Record) -> Option<Vec<B>> {
    let (mut board, mut legal) = (B::start(), Vec::new());
    let step = |ply: &super::records::Ply| {
        legal.clear();
        movegen::generate(&board, &mut legal);
        let next = board.play(ply.find_move::<B>(&legal)?);
        Some(std::mem::replace(&mut board, next))
    };
    game.plies.iter().map(step).collect()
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
