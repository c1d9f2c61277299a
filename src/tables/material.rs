//! The pieces on the board, which name a slice of the tables.

use std::fmt;

use crate::rules::{Geometry, Tops, Variant};

/// The most pieces that the index and the file names provide for.
pub(crate) const MAX_PIECES: u32 = 7;

pub(super) const OWN_MEN: usize = 0;
pub(super) const OTHER_MEN: usize = 1;
pub(super) const OWN_KINGS: usize = 2;
pub(super) const OTHER_KINGS: usize = 3;

/// The squares of the four groups of like pieces.
#[inline(always)]
pub(super) fn groups(tops: &Tops) -> [u64; 4] {
    [tops.own & !tops.kings, tops.other & !tops.kings, tops.own & tops.kings, tops.other & tops.kings]
}

/// The squares on which the pieces of a group may stand, with White to move.
pub(super) const fn domain(geometry: &Geometry, group: usize) -> u64 {
    match group {
        OWN_MEN => geometry.squares & !geometry.rank(geometry.ranks - 1),
        OTHER_MEN => geometry.squares & !geometry.rank(0),
        _ => geometry.squares,
    }
}

/// The number of ways to choose `k` things from `n`.
pub(super) const fn choose(n: u32, k: u32) -> u64 {
    match (n, k) {
        (_, 0) => 1,
        (0, _) => 0,
        _ => choose(n - 1, k - 1) * n as u64 / k as u64,
    }
}

/// How many pieces each group has. "Own" is the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Material(pub [u8; 4]);

impl Material {
    /// One more than the highest [`Material::slot`].
    pub const SLOTS: usize = 1 << 12;

    /// Every material of at most `pieces` pieces, each after all that a capture or a crowning
    /// turns it into, whichever side moves.
    pub fn up_to(pieces: u32) -> Vec<Material> {
        let mut all: Vec<Material> = (0..Material::SLOTS)
            .map(|slot| Material([0, 3, 6, 9].map(|shift| (slot >> shift & 7) as u8)))
            .filter(|material| material.is_valid() && material.pieces() <= pieces)
            .collect();
        all.sort_by_key(|material| {
            let [own, other] = material.sides();
            (own + other, own.min(other), material.0[OWN_MEN] + material.0[OTHER_MEN])
        });
        all
    }

    pub fn is_valid(self) -> bool {
        !self.sides().contains(&0) && self.pieces() <= MAX_PIECES
    }

    pub fn sides(self) -> [u32; 2] {
        let [own_men, other_men, own_kings, other_kings] = self.0.map(u32::from);
        [own_men + own_kings, other_men + other_kings]
    }

    pub fn pieces(self) -> u32 {
        self.sides().iter().sum()
    }

    /// A small number that no other material has.
    #[inline(always)]
    pub fn slot(self) -> usize {
        self.0.iter().rev().fold(0, |slot, &count| slot << 3 | usize::from(count))
    }

    /// The same pieces with the other side to move.
    pub fn passed(self) -> Material {
        let [own_men, other_men, own_kings, other_kings] = self.0;
        Material([other_men, own_men, other_kings, own_kings])
    }

    /// Whether captures and crownings can turn each side's pieces into those that it has in `later`.
    pub fn can_become(self, later: Material) -> bool {
        let shrinks =
            |group: usize| later.0[group] <= self.0[group] && later.sides()[group] <= self.sides()[group];
        shrinks(OWN_MEN) && shrinks(OTHER_MEN)
    }

    /// The number of legal placements.
    pub fn positions(self, geometry: &Geometry) -> u64 {
        let [own_men, other_men, own_kings, other_kings] = self.0.map(u32::from);
        let (squares, rank) = (geometry.squares.count_ones(), geometry.rank(0).count_ones());
        // Own men on their first rank take no square away from the other men.
        let men = (0..=own_men).map(|at_home| {
            let out = own_men - at_home;
            choose(rank, at_home) * choose(squares - 2 * rank, out) * choose(squares - rank - out, other_men)
        });
        let free = squares - own_men - other_men;
        men.sum::<u64>() * choose(free, own_kings) * choose(free - own_kings, other_kings)
    }

    pub fn file_name(self, variant: Variant) -> String {
        format!("{variant}-{self}.table")
    }
}

/// `KKmvK` is two kings and a man, to move, against a king.
impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side =
            |kings: usize, men: usize| "K".repeat(self.0[kings].into()) + &"m".repeat(self.0[men].into());
        write!(f, "{}v{}", side(OWN_KINGS, OWN_MEN), side(OTHER_KINGS, OTHER_MEN))
    }
}
