//! Squares, and their places in a bitboard.
//!
//! A dark square is bit `(file + stride * rank) / 2`, with an odd stride wider than the board.
//! That leaves unused bits at the edges, so a diagonal step is the same shift everywhere and a
//! step off the board lands on no square. A half turn of the board is `last - bit`.

use std::fmt;
use std::str::FromStr;

use super::piece::Color;

/// A square by file and rank, both counted from 0 at a1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Square {
    pub(crate) file: u8,
    pub(crate) rank: u8,
}

impl Square {
    pub(crate) const fn new(file: u8, rank: u8) -> Square {
        Square { file, rank }
    }

    /// The square on this file and rank, if any variant's board is large enough to have it.
    pub const fn at(file: u8, rank: u8) -> Option<Square> {
        if file < 10 && rank < 8 { Some(Square { file, rank }) } else { None }
    }

    /// 0 for the a-file.
    pub const fn file(self) -> u8 {
        self.file
    }

    /// 0 for White's first rank.
    pub const fn rank(self) -> u8 {
        self.rank
    }

    /// Whether the square has the colour of a1.
    pub const fn is_dark(self) -> bool {
        (self.file ^ self.rank) & 1 == 0
    }

    /// Takes Vigman's light-square game (lane 1) to an ordinary board and back.
    pub(crate) const fn in_lane(self, lane: usize) -> Square {
        if lane == 0 { self } else { Square::new(7 - self.file, self.rank) }
    }

    pub(crate) const fn letters(self) -> [char; 2] {
        [(b'a' + self.file) as char, (b'1' + self.rank) as char]
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letters().into_iter().try_for_each(|letter| fmt::Write::write_char(f, letter))
    }
}

/// A text that is not the name of a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a square is a letter from a to j and a digit from 1 to 8")]
#[non_exhaustive]
pub struct InvalidSquare;

impl FromStr for Square {
    type Err = InvalidSquare;

    fn from_str(name: &str) -> Result<Square, InvalidSquare> {
        let &[file, rank] = name.as_bytes() else { return Err(InvalidSquare) };
        Square::at(file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'1')).ok_or(InvalidSquare)
    }
}

/// A diagonal step, as the shifts that make it. One of the two is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Direction {
    up: u8,
    down: u8,
}

impl Direction {
    #[inline(always)]
    pub const fn step(self, squares: u64) -> u64 {
        self.steps(1, squares)
    }

    #[inline(always)]
    const fn steps(self, count: u8, squares: u64) -> u64 {
        squares << (count * self.up) >> (count * self.down)
    }

    #[inline(always)]
    pub const fn reversed(self) -> Direction {
        Direction { up: self.down, down: self.up }
    }

    /// `from`, and every square reached from it over `empty` ones.
    #[inline(always)]
    pub const fn slide(self, from: u64, empty: u64) -> u64 {
        let one = from | (empty & self.step(from));
        let pairs = empty & self.step(empty);
        let three = one | (pairs & self.steps(2, one));
        let fours = pairs & self.steps(2, pairs);
        three | (fours & self.steps(4, three))
    }

    /// The bit from which a step leads to bit `to`.
    #[inline(always)]
    pub const fn origin(self, to: u32) -> u32 {
        (to + self.down as u32).wrapping_sub(self.up as u32) & 63
    }
}

/// The size of a board and its bit layout.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Geometry {
    pub files: u8,
    pub ranks: u8,
    /// All playable squares.
    pub squares: u64,
    /// The a1–h8 diagonal.
    pub long_diagonal: u64,
    stride: u32,
    rank_masks: [u64; 8],
    square_at: [Square; 64],
}

impl Geometry {
    pub const fn new(files: u8, ranks: u8) -> Geometry {
        let mut geometry = Geometry {
            files,
            ranks,
            squares: 0,
            long_diagonal: 0,
            stride: (files as u32).next_multiple_of(2) + 1,
            rank_masks: [0; 8],
            square_at: [Square::new(0, 0); 64],
        };
        let mut cell = 0;
        while cell < files * ranks {
            let square = Square::new(cell % files, cell / files);
            if square.is_dark() {
                let bit = geometry.bit(square);
                geometry.squares |= 1 << bit;
                geometry.long_diagonal |= ((square.file == square.rank) as u64) << bit;
                geometry.rank_masks[square.rank as usize] |= 1 << bit;
                geometry.square_at[bit as usize] = square;
            }
            cell += 1;
        }
        geometry
    }

    pub const fn contains(&self, square: Square) -> bool {
        square.file < self.files && square.rank < self.ranks
    }

    /// The bit of a dark square on the board.
    #[inline(always)]
    pub const fn bit(&self, square: Square) -> u32 {
        (square.file as u32 + self.stride * square.rank as u32) / 2
    }

    #[inline(always)]
    pub const fn square(&self, bit: u32) -> Square {
        self.square_at[bit as usize & 63]
    }

    /// The highest bit that is a square.
    pub const fn last_bit(&self) -> u32 {
        self.squares.ilog2()
    }

    /// The squares after a half turn of the board.
    #[inline(always)]
    pub const fn half_turn(&self, squares: u64) -> u64 {
        squares.reverse_bits() >> (63 - self.last_bit())
    }

    #[inline(always)]
    pub const fn rank(&self, rank: u8) -> u64 {
        self.rank_masks[rank as usize]
    }

    /// Where White's men start.
    pub const fn home_ranks(&self) -> u64 {
        self.rank(0) | self.rank(1) | self.rank(2)
    }

    #[inline(always)]
    pub const fn crowning_rank(&self, side: Color) -> u64 {
        match side {
            Color::White => self.rank(self.ranks - 1),
            Color::Black => self.rank(0),
        }
    }

    /// North-west, north-east, and their reverses in the same order.
    #[inline(always)]
    pub const fn directions(&self) -> [Direction; 4] {
        let up = (self.stride / 2) as u8;
        let (west, east) = (Direction { up, down: 0 }, Direction { up: up + 1, down: 0 });
        [west, east, west.reversed(), east.reversed()]
    }

    /// The two directions in which the men of `side` step.
    #[inline(always)]
    pub const fn forward(&self, side: Color) -> [Direction; 2] {
        // Both are shifts one way, whose sizes follow from the side by arithmetic alone.
        let (size, down) = ((self.stride / 2) as u8, side as u8);
        let up = 1 - down;
        [
            Direction { up: up * size, down: down * size },
            Direction { up: up * (size + 1), down: down * (size + 1) },
        ]
    }
}

/// The numbers of the set bits, lowest first.
#[inline(always)]
pub(crate) fn bits(mut squares: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        (squares != 0).then(|| {
            let bit = squares.trailing_zeros();
            squares &= squares - 1;
            bit
        })
    })
}
