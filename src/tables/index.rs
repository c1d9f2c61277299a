//! Numbers the positions of a slice.
//!
//! Each group of like pieces is ranked among its own squares, whatever the other groups do, and
//! the four ranks are the digits of the index. So a move changes one digit and ranking needs no
//! population count. The price is indices at which pieces overlap; they cost next to nothing on disk.

use std::ops::Range;
use std::sync::OnceLock;

use super::material::{
    MAX_PIECES, Material, OTHER_KINGS, OTHER_MEN, OWN_KINGS, OWN_MEN, choose, domain, groups,
};
use crate::rules::{Board, Color, Flat, FlatMove, Geometry, Ruleset, Spec, Tops, Variant, bits};

/// For each group, for its n-th lowest piece, for each bit: what that piece adds to the rank.
pub(super) type RankTerms = [[[u32; 64]; 8]; 4];

/// A board that tables exist for.
pub(super) trait FlatBoard: Board<Move = FlatMove> {
    const RANK_TERMS: &'static RankTerms = &rank_terms(&Self::SPEC.geometry);

    fn of(tops: Tops) -> Self;
}

impl<R: Ruleset> FlatBoard for Flat<R> {
    #[inline(always)]
    fn of(tops: Tops) -> Self {
        Flat::new(tops)
    }
}

const fn rank_terms(geometry: &Geometry) -> RankTerms {
    let mut terms = [[[0; 64]; 8]; 4];
    let mut cell = 0;
    while cell < 4 * 8 * 64 {
        let (group, nth, bit) = (cell / (8 * 64), cell / 64 % 8, cell % 64);
        let squares_below = (domain(geometry, group) & ((1 << bit) - 1)).count_ones();
        terms[group][nth][bit] = choose(squares_below, nth as u32 + 1) as u32;
        cell += 1;
    }
    terms
}

/// The size of a group and its rank in the combinatorial number system.
#[inline(always)]
pub(super) fn rank_by(terms: &RankTerms, group: usize, squares: u64) -> (u8, usize) {
    // A `fold` here is not inlined.
    let (mut count, mut rank) = (0, 0);
    for bit in bits(squares) {
        rank += terms[group & 3][usize::from(count & 7)][bit as usize & 63] as usize;
        count += 1;
    }
    (count, rank)
}

#[inline(always)]
pub(super) fn rank<B: FlatBoard>(group: usize, squares: u64) -> (u8, usize) {
    rank_by(B::RANK_TERMS, group, squares)
}

/// The same position with the board turned and the colours swapped.
#[inline(always)]
pub(super) fn turned<B: Board>(tops: &Tops) -> Tops {
    let turn = |squares| B::SPEC.geometry.half_turn(squares);
    Tops { own: turn(tops.own), other: turn(tops.other), kings: turn(tops.kings), side: !tops.side }
}

/// Which slice a position is in, and its digits there.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub material: Material,
    pub ranks: [usize; 4],
}

impl Address {
    /// The position must have at most [`MAX_PIECES`] pieces.
    #[inline(always)]
    pub fn of<B: FlatBoard>(tops: &Tops) -> Address {
        let [a, b, c, d] = groups(&if tops.side == Color::White { *tops } else { turned::<B>(tops) });
        let (a, b, c, d) = (rank::<B>(0, a), rank::<B>(1, b), rank::<B>(2, c), rank::<B>(3, d));
        Address { material: Material([a.0, b.0, c.0, d.0]), ranks: [a.1, b.1, c.1, d.1] }
    }
}

/// The order and the weights of a slice's digits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub material: Material,
    /// One more than the highest index.
    pub len: usize,
    pub strides: [usize; 4],
    /// The placements of the mover's kings, which are the lowest digit.
    pub own_kings: usize,
    /// The groups, from the most significant digit to the least.
    order: [usize; 4],
}

impl Layout {
    pub fn new(geometry: &Geometry, material: Material) -> Layout {
        // With the men first, king moves stay within a stretch that fits in the cache.
        let mut order = [OWN_MEN, OTHER_MEN, OTHER_KINGS, OWN_KINGS];
        order.sort_by_key(|&group| material.0[group] != 0);
        let (mut strides, mut len) = ([0; 4], 1usize);
        for &group in order.iter().rev() {
            strides[group] = len;
            let placements = choose(domain(geometry, group).count_ones(), material.0[group].into());
            len = len.saturating_mul(placements as usize);
        }
        let own_kings = choose(geometry.squares.count_ones(), material.0[OWN_KINGS].into()) as usize;
        Layout { material, len, strides, own_kings, order }
    }

    #[inline(always)]
    pub fn index(&self, address: &Address) -> usize {
        (0..4).map(|group| address.ranks[group] * self.strides[group]).sum()
    }

    /// The distance between indices that differ by one in the second lowest digit.
    pub fn row(&self) -> usize {
        self.strides[self.order[2]]
    }

    /// Block number `block` of the indices, cut into blocks of `size`.
    pub fn block(&self, block: usize, size: usize) -> Range<usize> {
        block * size..self.len.min((block + 1) * size)
    }

    pub fn positions<B: FlatBoard>(&self) -> Positions {
        let digit = |group| placements(&B::SPEC, group, self.material.0[group]);
        let mask = |wanted: [usize; 2]| self.order.map(|group| if wanted.contains(&group) { !0 } else { 0 });
        Positions {
            digits: self.order.map(digit),
            own: mask([OWN_MEN, OWN_KINGS]),
            kings: mask([OWN_KINGS, OTHER_KINGS]),
        }
    }
}

/// Every placement of a group, by rank. The lists are made when first wanted.
pub(super) fn placements(spec: &Spec, group: usize, count: u8) -> &'static [u64] {
    type ByCount = [OnceLock<Vec<u64>>; MAX_PIECES as usize];
    static LISTS: [[ByCount; 3]; Variant::ALL.len()] =
        [const { [const { [const { OnceLock::new() }; _] }; _] }; _];
    if count == 0 {
        return &[0];
    }
    LISTS[spec.variant as usize][group.min(OWN_KINGS)][usize::from(count)].get_or_init(|| {
        let fewer = placements(spec, group, count - 1);
        let topped = |top: u32| {
            fewer.iter().take_while(move |&&rest| rest < 1 << top).map(move |rest| rest | 1 << top)
        };
        bits(domain(&spec.geometry, group)).flat_map(topped).collect()
    })
}

/// Turns indices back into positions, with White to move.
pub(super) struct Positions {
    digits: [&'static [u64]; 4],
    /// For each digit, all ones if its pieces are of that kind.
    own: [u64; 4],
    kings: [u64; 4],
}

impl Positions {
    #[inline(always)]
    fn squares_at(&self, mut index: usize) -> [u64; 4] {
        let mut squares = [0; 4];
        for digit in (1..4).rev() {
            let list = self.digits[digit];
            squares[digit] = list[index % list.len()];
            index /= list.len();
        }
        squares[0] = self.digits[0][index];
        squares
    }

    #[inline(always)]
    fn tops(&self, squares: [u64; 4]) -> Tops {
        let select = |masks: [u64; 4]| (0..4).fold(0, |all, digit| all | squares[digit] & masks[digit]);
        let own = select(self.own);
        Tops { own, other: select([!0; 4]) ^ own, kings: select(self.kings), side: Color::White }
    }

    /// Visits the indices of `range` at which no pieces overlap.
    #[inline(always)]
    pub fn for_each(&self, range: Range<usize>, mut visit: impl FnMut(usize, Tops)) {
        let lowest = self.digits[3];
        let mut start = range.start;
        while start < range.end {
            let [a, b, c, _] = self.squares_at(start);
            let rest_of_row = &lowest[start % lowest.len()..];
            if a & b == 0 && (a | b) & c == 0 {
                for (index, &d) in (start..range.end).zip(rest_of_row) {
                    if (a | b | c) & d == 0 {
                        visit(index, self.tops([a, b, c, d]));
                    }
                }
            }
            start += rest_of_row.len();
        }
    }
}
