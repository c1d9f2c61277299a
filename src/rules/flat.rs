//! The board of the games without towers.

use std::marker::PhantomData;

use super::board::{Board, BoardMove, Tops, mix};
use super::piece::{Color, Piece, Tower};
use super::variant::Ruleset;

/// The victims in the low 48 bits, then the start, the end and whether the move crowns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FlatMove(u64);

impl FlatMove {
    #[inline(always)]
    pub fn victims(self) -> u64 {
        self.0 & ((1 << 48) - 1)
    }
}

impl BoardMove for FlatMove {
    type Haul = u64;
    const NO_HAUL: u64 = 0;

    #[inline(always)]
    fn new(from: u32, to: u32, crowns: bool, victims: u64) -> FlatMove {
        FlatMove(victims | u64::from(from) << 48 | u64::from(to) << 54 | u64::from(crowns) << 63)
    }

    #[inline(always)]
    fn from(self) -> u32 {
        (self.0 >> 48) as u32 & 63
    }

    #[inline(always)]
    fn to(self) -> u32 {
        (self.0 >> 54) as u32 & 63
    }

    #[inline(always)]
    fn crowns(self) -> bool {
        self.0 >> 63 != 0
    }

    #[inline(always)]
    fn is_capture(self) -> bool {
        self.victims() != 0
    }

    #[inline(always)]
    fn captured(self) -> u32 {
        self.victims().count_ones()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Flat<R>(Tops, PhantomData<R>);

impl<R> Flat<R> {
    #[inline(always)]
    pub const fn new(tops: Tops) -> Self {
        Flat(tops, PhantomData)
    }
}

impl<R: Ruleset> Board for Flat<R> {
    type Move = FlatMove;
    type Rules = R;

    fn empty(side: Color) -> Self {
        Flat::new(Tops::empty(side))
    }

    #[inline(always)]
    fn tops(&self) -> &Tops {
        &self.0
    }

    fn tower(&self, bit: u32) -> Tower {
        self.0.piece(bit).map_or(Tower::EMPTY, Tower::single)
    }

    fn put(&mut self, bit: u32, tower: Tower) {
        self.0.set(bit, tower);
    }

    /// Two multiplications cost less than keeping a Zobrist key up to date.
    #[inline(always)]
    fn key(&self) -> u64 {
        let Tops { own, other, kings, side } = self.0;
        mix(mix(own, other), kings << 1 | side as u64)
    }

    #[inline(always)]
    fn make(&mut self, mv: FlatMove) {
        let Tops { own, other, kings, side } = self.0;
        let (from, to) = (BoardMove::from(mv), mv.to());
        let ends_as_king = (kings >> from & 1) | u64::from(mv.crowns());
        self.0 = Tops {
            own: other ^ mv.victims(),
            other: own ^ 1 << from ^ 1 << to,
            kings: kings & !(1 << from | mv.victims()) | ends_as_king << to,
            side: !side,
        };
    }

    #[inline(always)]
    fn make_step(&mut self, from: u32, to: u32) {
        let Tops { own, other, kings, side } = self.0;
        let (start, end) = (1 << from, 1 << to);
        // A man never steps onto its own first rank, so either end rank crowns it.
        let crowned = end
            & (R::SPEC.geometry.crowning_rank(Color::White) | R::SPEC.geometry.crowning_rank(Color::Black));
        let kings = kings ^ std::hint::select_unpredictable(kings & start != 0, start | end, crowned);
        self.0 = Tops { own: other, other: own ^ start ^ end, kings, side: !side };
    }

    #[inline(always)]
    fn take(&self, victims: u64, victim: u32) -> (u64, Option<Piece>) {
        (victims | 1 << victim, None)
    }
}
