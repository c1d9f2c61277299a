//! The board of the tower games.

use std::marker::PhantomData;

use super::board::{Board, BoardMove, Tops, mix};
use super::piece::{Color, Piece, Tower};
use super::variant::Ruleset;

/// The bits that an 8×8 board spans.
const BITS: usize = 36;

/// What a tower has taken. It fixes the resulting position whatever the route was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Prisoners {
    /// Four bits a square: how many pieces it gave up. Edge squares cannot be jumped, so the
    /// bits below 32 are enough, and a colour has at most 12 pieces to give.
    counts: u128,
    /// The pieces in the order taken, as they will lie under the tower.
    pile: Tower,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StackedMove {
    from: u8,
    to: u8,
    crowns: bool,
    pile: Tower,
    counts: u128,
}

impl StackedMove {
    /// Visits each jumped square with the number of pieces that it gives up.
    #[inline(always)]
    fn for_each_victim(self, mut visit: impl FnMut(u32, u32)) {
        let mut counts = self.counts;
        while counts != 0 {
            let victim = counts.trailing_zeros() / 4;
            visit(victim, (counts >> (4 * victim)) as u32 & 15);
            counts &= !(15 << (4 * victim));
        }
    }
}

impl BoardMove for StackedMove {
    type Haul = Prisoners;
    const NO_HAUL: Prisoners = Prisoners { counts: 0, pile: Tower::EMPTY };

    #[inline(always)]
    fn new(from: u32, to: u32, crowns: bool, Prisoners { counts, pile }: Prisoners) -> StackedMove {
        StackedMove { from: from as u8, to: to as u8, crowns, pile, counts }
    }

    #[inline(always)]
    fn from(self) -> u32 {
        self.from.into()
    }

    #[inline(always)]
    fn to(self) -> u32 {
        self.to.into()
    }

    #[inline(always)]
    fn crowns(self) -> bool {
        self.crowns
    }

    #[inline(always)]
    fn is_capture(self) -> bool {
        self.pile != Tower::EMPTY
    }

    #[inline(always)]
    fn captured(self) -> u32 {
        self.pile.height()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stacked<R> {
    tops: Tops,
    /// The XOR of [`tower_key`] over the squares, kept up to date by `put`.
    key: u64,
    towers: [Tower; BITS],
    rules: PhantomData<R>,
}

#[inline(always)]
fn tower_key(bit: u32, tower: Tower) -> u64 {
    let square = u64::from(bit);
    mix(mix(tower.packed(), square), square)
}

impl<R: Ruleset> Board for Stacked<R> {
    type Move = StackedMove;
    type Rules = R;

    fn empty(side: Color) -> Self {
        Stacked { tops: Tops::empty(side), key: 0, towers: [Tower::EMPTY; BITS], rules: PhantomData }
    }

    #[inline(always)]
    fn tops(&self) -> &Tops {
        &self.tops
    }

    #[inline(always)]
    fn tower(&self, bit: u32) -> Tower {
        self.towers[bit as usize]
    }

    #[inline(always)]
    fn put(&mut self, bit: u32, tower: Tower) {
        let old = std::mem::replace(&mut self.towers[bit as usize], tower);
        self.key ^= tower_key(bit, old) ^ tower_key(bit, tower);
        self.tops.set(bit, tower);
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        self.key ^ (self.tops.side as u64).wrapping_neg()
    }

    #[inline(always)]
    fn make(&mut self, mv: StackedMove) {
        let mover = self.tower(mv.from.into());
        mv.for_each_victim(
            #[inline(always)]
            |victim, count| self.put(victim, self.tower(victim).without_top(count)),
        );
        self.put(mv.from.into(), Tower::EMPTY);
        self.put(mv.to.into(), mover.crowned_if(mv.crowns).on(mv.pile));
        self.tops = self.tops.passed();
    }

    #[inline(always)]
    fn make_step(&mut self, from: u32, to: u32) {
        let (mover, crowns) =
            (self.tower(from), R::SPEC.geometry.crowning_rank(self.tops.side) >> to & 1 != 0);
        self.put(from, Tower::EMPTY);
        self.put(to, mover.crowned_if(crowns));
        self.tops = self.tops.passed();
    }

    #[inline(always)]
    fn take(&self, haul: Prisoners, victim: u32) -> (Prisoners, Option<Piece>) {
        let left = self.tower(victim).without_top((haul.counts >> (4 * victim)) as u32 & 15);
        let pile = haul.pile.on(Tower::single(Piece::from_code(left.packed())));
        (Prisoners { counts: haul.counts + (1 << (4 * victim)), pile }, left.without_top(1).top())
    }
}
