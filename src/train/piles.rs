//! The positions to learn, on disk, so that memory does not limit their number.
//!
//! Each goes to a pile chosen by its hash. A pile is then a random share of them that fits in
//! memory, and holds all the copies of its positions.

use std::fs::File;
use std::io::{Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bytemuck::{Pod, Zeroable};

use super::target::{Shares, Target};
use crate::rules::{Board, Color, packed};

/// About this many examples make a pile.
const PILE: u64 = 1 << 21;
/// A pile is written to once it has this many waiting.
const BUFFER: usize = 2048;
const MOST_HELD_OUT: usize = 200_000;

const CHANCE_ONE: f32 = u16::MAX as f32;
const SIZE_ONE: f32 = 1000.0;
const BLACK_MOVES: u128 = 1 << 127;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Example {
    position: [u8; 16],
    shares: [u16; 2],
    size: u16,
    is_exact: u8,
    is_held_out: u8,
}

impl Example {
    pub fn new<B: Board>(board: &B, target: Target, is_held_out: bool) -> Example {
        let position = packed::pack(board) | if board.side() == Color::Black { BLACK_MOVES } else { 0 };
        Example {
            position: position.to_le_bytes(),
            shares: target.shares.0.map(|share| (share * CHANCE_ONE).round() as u16),
            size: (target.size * SIZE_ONE) as u16,
            is_exact: target.is_exact.into(),
            is_held_out: is_held_out.into(),
        }
    }

    #[inline(always)]
    pub fn board<B: Board>(&self) -> B {
        let position = u128::from_le_bytes(self.position);
        packed::unpack(
            position & !BLACK_MOVES,
            if position < BLACK_MOVES { Color::White } else { Color::Black },
        )
    }

    pub fn target(&self) -> Target {
        let shares = Shares(self.shares.map(|share| f32::from(share) / CHANCE_ONE));
        Target { shares, size: f32::from(self.size) / SIZE_ONE, is_exact: self.is_exact != 0 }
    }

    /// The mean of a position's copies, unless one is exact. It is held out only if all of them are.
    fn merged(copies: &[Example]) -> Example {
        if let Some(exact) = copies.iter().find(|copy| copy.is_exact != 0) {
            return *exact;
        }
        let mean = |field: fn(&Example) -> u16| {
            (copies.iter().map(|copy| u64::from(field(copy))).sum::<u64>() / copies.len() as u64) as u16
        };
        Example {
            shares: [mean(|copy| copy.shares[0]), mean(|copy| copy.shares[1])],
            size: mean(|copy| copy.size),
            is_held_out: copies.iter().all(|copy| copy.is_held_out != 0).into(),
            ..copies[0]
        }
    }
}

pub(super) struct Pile {
    path: PathBuf,
    waiting: Vec<Example>,
    pub len: usize,
}

impl Pile {
    fn flush(&mut self) -> Result<()> {
        let file = File::options().create(true).append(true).open(&self.path);
        file.and_then(|mut file| file.write_all(bytemuck::cast_slice(&self.waiting)))
            .with_context(|| format!("cannot write {}", self.path.display()))?;
        self.len += std::mem::take(&mut self.waiting).len();
        Ok(())
    }

    pub fn read(&self) -> Result<Vec<Example>> {
        let mut examples = bytemuck::zeroed_vec(self.len);
        File::open(&self.path)
            .and_then(|mut file| file.read_exact(bytemuck::cast_slice_mut(&mut examples)))
            .with_context(|| format!("cannot read {}", self.path.display()))?;
        Ok(examples)
    }

    /// Leaves one example of each position, and gives those that are held out.
    fn merge(&mut self) -> Result<Vec<Example>> {
        self.flush()?;
        let (mut all, mut held_out) = (self.read()?, Vec::new());
        all.sort_unstable_by_key(|example| u128::from_le_bytes(example.position));
        for example in all.chunk_by(|a, b| a.position == b.position).map(Example::merged) {
            let list = if example.is_held_out == 0 { &mut self.waiting } else { &mut held_out };
            list.push(example);
        }
        std::fs::remove_file(&self.path)
            .with_context(|| format!("cannot replace {}", self.path.display()))?;
        self.len = 0;
        self.flush().map(|()| held_out)
    }
}

/// The examples of one stage of the network.
pub(super) struct Piles {
    pub pieces: Range<u32>,
    pub piles: Vec<Pile>,
    pub held_out: Vec<Example>,
}

impl Piles {
    /// For at most about `expected` examples, in files in `folder`.
    pub fn new(folder: &Path, pieces: Range<u32>, expected: u64) -> Piles {
        let path = |number| folder.join(format!("{}-{number}", pieces.start));
        let pile = |number| Pile { path: path(number), waiting: Vec::new(), len: 0 };
        Piles { piles: (0..=expected / PILE).map(pile).collect(), pieces, held_out: Vec::new() }
    }

    /// Gives a position to the stage that it belongs to, if that is among these.
    pub fn add<B: Board>(stages: &mut [Piles], board: &B, target: Target, is_held_out: bool) -> Result<()> {
        let pieces = board.tops().occupied().count_ones();
        let Some(stage) = stages.iter_mut().find(|stage| stage.pieces.contains(&pieces)) else {
            return Ok(());
        };
        let number = board.key() % stage.piles.len() as u64;
        let pile = &mut stage.piles[number as usize];
        pile.waiting.push(Example::new(board, target, is_held_out));
        if pile.waiting.len() < BUFFER { Ok(()) } else { pile.flush() }
    }

    /// Averages the copies of each position, once all have been added.
    pub fn merge(&mut self, random: &mut fastrand::Rng) -> Result<()> {
        let share = MOST_HELD_OUT.div_ceil(self.piles.len());
        for pile in &mut self.piles {
            self.held_out.extend(random.choose_multiple(pile.merge()?, share));
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.piles.iter().map(|pile| pile.len + pile.waiting.len()).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Flat, movegen, rulesets::Russian};

    #[test]
    fn copies_are_averaged_across_buffers_and_piles() {
        let folder = tempfile::tempdir().unwrap();
        let (mut stages, start) = ([Piles::new(folder.path(), 0..99, 3 * PILE)], Flat::<Russian>::start());
        let boards: Vec<_> = movegen::legal_moves(&start).into_iter().map(|mv| start.play(mv)).collect();
        for copy in 0..2 * BUFFER {
            let target =
                Target { shares: Shares::of_points([2, 1, 1, 0][copy % 4]), size: 0.0, is_exact: false };
            for (number, board) in boards.iter().enumerate() {
                Piles::add(&mut stages, board, target, number == 0 || copy == 0).unwrap();
            }
        }
        let [stage] = &mut stages;
        stage.merge(&mut fastrand::Rng::with_seed(1)).unwrap();
        assert_eq!((stage.len(), stage.held_out.len()), (6, 1));
        for example in stage.piles.iter().flat_map(|pile| pile.read().unwrap()) {
            assert!(boards[1..].contains(&example.board()));
            assert!(example.target().shares.0.iter().all(|share| (share - 0.25).abs() < 1e-3));
        }
    }
}
