//! Numbers the positions that a haven can hold, with White as the holder.
//!
//! A formation is the squares of one side, seen from its own back rank. Its steps are the ranks of its
//! pieces, counted from 0 and added up. Formations are numbered by their steps, and then by their bits.

use std::ops::Range;

use crate::rules::{Color, Geometry, bits};

/// The most pieces on the board.
pub(crate) const MOST_PIECES: u32 = 12;
/// Tables by steps are this long. What is read for more steps than that is never used.
const STEP_PLACES: usize = 32;
const COLUMNS_A_BYTE: usize = 4;

/// The most steps of both sides together. Nine in ten positions of a large proof have 24 or fewer, and each
/// further step makes a file up to half as large again.
fn most_steps(pieces: u32) -> usize {
    match pieces {
        ..=8 => 28,
        9 => 27,
        10 => 25,
        11 => 23,
        _ => 21,
    }
}

/// A formation's steps, and its number among those of as many pieces and steps.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub steps: usize,
    pub nth: usize,
}

pub(super) struct Formations {
    /// By pieces, a bit and steps: how many formations lie wholly below that bit.
    below: Vec<[[u32; STEP_PLACES]; 64]>,
    ranks: [u8; 64],
    /// The lowest bit of the rank where men are crowned.
    last_rank: usize,
}

impl Formations {
    pub fn new(geometry: &Geometry) -> Formations {
        let ranks = std::array::from_fn(|bit| geometry.square(bit as u32).rank());
        let mut below = vec![[[0; STEP_PLACES]; 64]; MOST_PIECES as usize];
        below[0].iter_mut().for_each(|counts| counts[0] = 1);
        for pieces in 1..below.len() {
            for bit in 0..63 {
                let (rank, mut counts) = (usize::from(ranks[bit]), below[pieces][bit]);
                if geometry.squares >> bit & 1 != 0 {
                    (rank..STEP_PLACES)
                        .for_each(|steps| counts[steps] += below[pieces - 1][bit][steps - rank]);
                }
                below[pieces][bit + 1] = counts;
            }
        }
        Formations { below, ranks, last_rank: geometry.crowning_rank(Color::White).trailing_zeros() as usize }
    }

    /// For fewer than [`MOST_PIECES`] squares.
    #[inline(always)]
    pub fn place(&self, squares: u64) -> Place {
        let (mut steps, mut nth) = (0, 0);
        for (bit, below) in bits(squares).zip(&self.below[1..]) {
            steps += usize::from(self.ranks[bit as usize & 63]);
            nth += below[bit as usize & 63][steps % STEP_PLACES] as usize;
        }
        Place { steps, nth }
    }

    /// Those without a king come first, so their numbers are the same either way.
    fn count(&self, pieces: u32, steps: usize, with_kings: bool) -> usize {
        self.below[pieces as usize][if with_kings { 63 } else { self.last_rank }][steps] as usize
    }
}

/// The pairs of formations of one file. Each of the holder's has a row of the attacker's, in whole bytes.
pub(super) struct Layout {
    pub most_steps: usize,
    /// By the holder's steps: the first byte of those rows, and the bytes in each.
    rows: [(u64, u64); STEP_PLACES],
    /// By the attacker's steps: the first column with so many.
    columns: [usize; STEP_PLACES],
    pub bytes: u64,
}

impl Layout {
    pub fn new(formations: &Formations, [holder, attacker]: [u32; 2]) -> Layout {
        let most_steps = most_steps(holder + attacker);
        let mut layout =
            Layout { most_steps, rows: Default::default(), columns: Default::default(), bytes: 0 };
        for steps in 0..=most_steps {
            layout.columns[steps + 1] = layout.columns[steps] + formations.count(attacker, steps, false);
        }
        for steps in 0..=most_steps {
            let length = layout.width(steps).div_ceil(COLUMNS_A_BYTE) as u64;
            layout.rows[steps] = (layout.bytes, length);
            layout.bytes += length * formations.count(holder, steps, true) as u64;
        }
        layout
    }

    /// The columns in a row of so many steps.
    pub fn width(&self, steps: usize) -> usize {
        self.columns[self.most_steps - steps + 1]
    }

    #[cfg(feature = "cli")]
    pub fn row_bytes(&self, steps: usize) -> u64 {
        self.rows[steps].1
    }

    #[inline(always)]
    pub fn row(&self, holder: Place) -> Range<usize> {
        let (first, length) = self.rows[holder.steps % STEP_PLACES];
        let start = (first + holder.nth as u64 * length) as usize;
        start..start + length as usize
    }

    #[inline(always)]
    pub fn column(&self, attacker: Place) -> usize {
        self.columns[attacker.steps % STEP_PLACES] + attacker.nth
    }
}

/// The bits of a byte that have the attacker to move.
#[cfg(feature = "cli")]
pub(super) const ATTACKERS_TURNS: u8 = 0b0101_0101;

/// Where a position is in its row: the byte, and the bit there. The attacker's turn comes first.
#[inline(always)]
pub(super) fn cell(column: usize, holder_moves: bool) -> (usize, u8) {
    (column / COLUMNS_A_BYTE, 1 << (column % COLUMNS_A_BYTE * 2 + usize::from(holder_moves)))
}
