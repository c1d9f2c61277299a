//! The game trait.

use std::fmt::Debug;

use super::geometry::bits;
use super::piece::{Color, Piece, Tower};
use super::variant::{Ruleset, Spec};

/// The pieces that can move or be jumped: all of them, or the tops of the towers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tops {
    /// The pieces of the side to move.
    pub own: u64,
    pub other: u64,
    /// The kings of both sides.
    pub kings: u64,
    pub side: Color,
}

impl Tops {
    pub const fn empty(side: Color) -> Tops {
        Tops { own: 0, other: 0, kings: 0, side }
    }

    #[inline(always)]
    pub const fn occupied(&self) -> u64 {
        self.own | self.other
    }

    #[inline(always)]
    pub fn of(&self, color: Color) -> u64 {
        if color == self.side { self.own } else { self.other }
    }

    /// The same pieces with the other side to move.
    #[inline(always)]
    pub fn passed(&self) -> Tops {
        Tops { own: self.other, other: self.own, kings: self.kings, side: !self.side }
    }

    pub fn piece(&self, bit: u32) -> Option<Piece> {
        let color = if self.own >> bit & 1 != 0 { self.side } else { !self.side };
        (self.occupied() >> bit & 1 != 0).then_some(Piece { color, king: self.kings >> bit & 1 != 0 })
    }

    #[inline(always)]
    pub fn set(&mut self, bit: u32, tower: Tower) {
        // Arithmetic, not branches: what a jump uncovers is hard to predict.
        let (code, present) = (tower.packed(), u64::from(tower != Tower::EMPTY));
        let foreign = (code ^ self.side as u64) & 1;
        let put = |squares: u64, flag: u64| squares & !(1 << bit) | (flag & present) << bit;
        self.own = put(self.own, foreign ^ 1);
        self.other = put(self.other, foreign);
        self.kings = put(self.kings, code >> 1);
    }
}

/// A move on one kind of board. Two are equal when they share a start, an end and a result.
pub(crate) trait BoardMove: Copy + Debug + Eq + Send + Sync + 'static {
    /// What a capture has taken so far.
    type Haul: Copy;
    const NO_HAUL: Self::Haul;

    fn new(from: u32, to: u32, crowns: bool, haul: Self::Haul) -> Self;
    fn from(self) -> u32;
    fn to(self) -> u32;
    /// Whether a man becomes a king.
    fn crowns(self) -> bool;
    fn is_capture(self) -> bool;
    /// The number of pieces taken.
    fn captured(self) -> u32;
}

pub(crate) type Haul<B> = <<B as Board>::Move as BoardMove>::Haul;

/// A position of one game. Moves come from [`movegen`](super::movegen).
pub(crate) trait Board: Copy + Debug + Eq + Send + Sync + 'static {
    type Move: BoardMove;
    type Rules: Ruleset;
    const SPEC: Spec = Self::Rules::SPEC;

    fn empty(side: Color) -> Self;
    fn tops(&self) -> &Tops;
    fn tower(&self, bit: u32) -> Tower;
    /// Replaces what stands on a square. A flat board keeps only the top piece.
    fn put(&mut self, bit: u32, tower: Tower);
    /// A hash of the pieces and the side to move.
    fn key(&self) -> u64;
    /// Makes a legal move.
    fn make(&mut self, mv: Self::Move);
    /// Makes a legal step between these bits.
    fn make_step(&mut self, from: u32, to: u32);
    /// Adds the piece now on top at `victim` to a haul, and gives the piece that it uncovers.
    fn take(&self, haul: Haul<Self>, victim: u32) -> (Haul<Self>, Option<Piece>);

    fn start() -> Self {
        let geometry = &Self::SPEC.geometry;
        let mut board = Self::empty(Color::White);
        for bit in bits(geometry.home_ranks()) {
            board.put(bit, Tower::single(Piece { color: Color::White, king: false }));
            board.put(geometry.last_bit() - bit, Tower::single(Piece { color: Color::Black, king: false }));
        }
        board
    }

    /// The position after a legal move.
    #[inline(always)]
    fn play(&self, mv: Self::Move) -> Self {
        let mut next = *self;
        next.make(mv);
        next
    }

    /// The position after a legal step between these bits.
    #[inline(always)]
    fn step(&self, from: u32, to: u32) -> Self {
        let mut next = *self;
        next.make_step(from, to);
        next
    }

    #[inline(always)]
    fn side(&self) -> Color {
        self.tops().side
    }
}

/// Scrambles two words into one: the halves of their 128-bit product, folded together.
#[inline(always)]
pub(super) const fn mix(a: u64, b: u64) -> u64 {
    let product = (a ^ 0x9e37_79b9_7f4a_7c15) as u128 * (b ^ 0xd1b5_4a32_d192_ed03) as u128;
    product as u64 ^ (product >> 64) as u64
}
