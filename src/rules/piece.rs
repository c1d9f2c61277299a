//! Colours, pieces and towers.

use std::fmt;
use std::ops::Not;

/// A side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Moves first, up the board.
    White,
    /// Moves second, down the board.
    Black,
}

impl Not for Color {
    type Output = Color;

    #[inline(always)]
    fn not(self) -> Color {
        match self {
            Color::White => Color::Black,
            Color::Black => Color::White,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Color::White => "White",
            Color::Black => "Black",
        })
    }
}

/// A man or a king.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Whose it is.
    pub color: Color,
    /// Whether it has been crowned.
    pub king: bool,
}

impl Piece {
    /// `w` and `b` are men, `W` and `B` kings.
    pub const fn letter(self) -> char {
        ['w', 'b', 'W', 'B'][self.code() as usize]
    }

    pub(crate) fn from_letter(letter: char) -> Option<Piece> {
        (0..4).map(Piece::from_code).find(|piece| piece.letter() == letter)
    }

    /// Bit 0 is set for Black and bit 1 for a king.
    #[inline(always)]
    pub(crate) const fn code(self) -> u64 {
        self.color as u64 | (self.king as u64) << 1
    }

    #[inline(always)]
    pub(crate) const fn from_code(code: u64) -> Piece {
        Piece { color: if code & 1 == 0 { Color::White } else { Color::Black }, king: code & 2 != 0 }
    }
}

/// What stands on a square: nothing, one piece, or in Bashni and Laska a pile of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tower(
    /// Two bits a piece with the top one lowest, then a 1 that marks the end.
    u64,
);

impl Tower {
    pub(crate) const EMPTY: Tower = Tower(1);
    /// What the packing holds; no game has that many pieces.
    pub(crate) const MAX_HEIGHT: u32 = 31;

    #[inline(always)]
    pub(crate) const fn single(piece: Piece) -> Tower {
        Tower(4 | piece.code())
    }

    #[inline(always)]
    pub(crate) const fn packed(self) -> u64 {
        self.0
    }

    /// The number of pieces.
    #[inline(always)]
    pub const fn height(self) -> u32 {
        (self.0 | 1).ilog2() / 2
    }

    /// The piece that owns and moves the tower.
    #[inline(always)]
    pub const fn top(self) -> Option<Piece> {
        if self.0 > 1 { Some(Piece::from_code(self.0)) } else { None }
    }

    /// The tower with its top `count` pieces taken off, which it must have.
    #[inline(always)]
    pub(crate) const fn without_top(self, count: u32) -> Tower {
        Tower(self.0 >> (2 * count))
    }

    /// This tower standing on `below`.
    #[inline(always)]
    pub(crate) const fn on(self, below: Tower) -> Tower {
        let width = 2 * self.height();
        Tower((self.0 ^ 1 << width) | below.0 << width)
    }

    #[inline(always)]
    pub(crate) const fn crowned_if(self, crowns: bool) -> Tower {
        Tower(self.0 | (crowns as u64) << 1)
    }

    /// The pieces from the top down.
    pub fn pieces(self) -> impl Iterator<Item = Piece> {
        (0..self.height()).map(move |depth| Piece::from_code(self.without_top(depth).0))
    }
}
