//! The placements of one side's pieces, and its steps among them.
//!
//! An army is seen as Black, the way the other side's slice numbers it. Its men then step to lower
//! ranks, so a squad of neighbouring placements leads only to itself and to earlier squads.

use std::ops::Range;

use crate::rules::{Color, Geometry, bits};
use crate::tables::index::{FlatBoard, RankTerms, placements, rank_by};
use crate::tables::material::{Material, OTHER_KINGS, OTHER_MEN, OWN_KINGS, OWN_MEN};

/// The placements that a squad aims at. Two squads make a tile, which then fits in the processor's caches.
const SQUAD_SIZE: usize = if cfg!(test) { 70 } else { 512 };

/// One side's pieces. Where its men and kings overlap, it takes up every square.
#[derive(Clone, Copy)]
pub(super) struct Pieces {
    pub all: u64,
    pub kings: u64,
}

impl Pieces {
    pub const OVERLAPPING: Pieces = Pieces { all: !0, kings: 0 };

    fn new(men: u64, kings: u64) -> Pieces {
        if men & kings == 0 { Pieces { all: men | kings, kings } } else { Pieces::OVERLAPPING }
    }
}

pub(super) struct Army {
    geometry: Geometry,
    terms: &'static RankTerms,
    men: &'static [u64],
    kings: &'static [u64],
    /// The placements of the men in each squad, which has every placement of the kings with them.
    squad_men: usize,
    /// For each placement of the kings, its rank after a half turn.
    turned_kings: Vec<u32>,
}

/// The steps of a squad, but for those that crown.
#[derive(Default)]
pub(super) struct Steps {
    /// The rows that steps lead to, a diagonal at a time from its far end. [`NEAREST`] marks the last of each.
    inner: Vec<u32>,
    /// Where each row's part of `inner` ends.
    ends: Vec<usize>,
    /// The steps that leave the squad, as a row, an earlier squad and its row.
    pub outer: Vec<(usize, usize, usize)>,
}

pub(super) const NEAREST: u32 = 1 << 31;

impl Steps {
    #[inline(always)]
    pub fn inner(&self, row: usize) -> &[u32] {
        &self.inner[row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row]]
    }
}

impl Army {
    /// The side to move in `material`.
    pub fn new<B: FlatBoard>(material: Material) -> Army {
        let men = placements(&B::SPEC, OTHER_MEN, material.0[OWN_MEN]);
        let kings = placements(&B::SPEC, OTHER_KINGS, material.0[OWN_KINGS]);
        let (geometry, terms) = (B::SPEC.geometry, B::RANK_TERMS);
        let turned = |&kings| rank_by(terms, OWN_KINGS, geometry.half_turn(kings)).1 as u32;
        let squad_men = (SQUAD_SIZE / kings.len()).max(1);
        Army { geometry, terms, men, kings, squad_men, turned_kings: kings.iter().map(turned).collect() }
    }

    pub fn squads(&self) -> usize {
        self.men.len().div_ceil(self.squad_men)
    }

    pub fn king_placements(&self) -> usize {
        self.kings.len()
    }

    pub fn men_placements(&self) -> usize {
        self.men.len()
    }

    /// The ranks of a squad's men.
    pub fn men_of(&self, squad: usize) -> Range<usize> {
        squad * self.squad_men..self.men.len().min((squad + 1) * self.squad_men)
    }

    /// The placements in a squad.
    pub fn len(&self, squad: usize) -> usize {
        self.men_of(squad).len() * self.kings.len()
    }

    /// The rank that these men have in the army's own slice.
    pub fn turned_men(&self, rank: usize) -> usize {
        rank_by(self.terms, OWN_MEN, self.geometry.half_turn(self.men[rank])).1
    }

    /// A squad as Black, which is how it heads the rows of a tile.
    pub fn rows(&self, squad: usize) -> Vec<Pieces> {
        self.combined(self.men[self.men_of(squad)].iter().copied())
    }

    /// A squad as White, which is how it heads the columns.
    pub fn columns(&self, squad: usize) -> Vec<Pieces> {
        self.combined(self.men[self.men_of(squad)].iter().map(|&men| self.geometry.half_turn(men)))
    }

    fn combined(&self, men: impl Iterator<Item = u64>) -> Vec<Pieces> {
        men.flat_map(|men| self.kings.iter().map(move |&kings| Pieces::new(men, kings))).collect()
    }

    /// For each row of a squad, the column of the same placement; and the other way round.
    pub fn twins(&self, squad: usize) -> Vec<u32> {
        let firsts = (0..self.len(squad) as u32).step_by(self.kings.len());
        firsts.flat_map(|first| self.turned_kings.iter().map(move |turned| first + turned)).collect()
    }

    /// For each squad, the last one with a step into it.
    pub fn last_visitors(&self) -> Vec<usize> {
        let mut last: Vec<usize> = (0..self.squads()).collect();
        for (rank, &men) in self.men.iter().enumerate() {
            self.for_each_man_step(men, 0, |next| last[next / self.squad_men] = rank / self.squad_men);
        }
        last.iter().enumerate().map(|(squad, &visitor)| visitor.max(squad)).collect()
    }

    fn for_each_man_step(&self, men: u64, kings: u64, mut visit: impl FnMut(usize)) {
        let open = self.geometry.squares & !(men | kings | self.geometry.crowning_rank(Color::Black));
        for way in self.geometry.forward(Color::Black) {
            for to in bits(way.step(men) & open) {
                visit(rank_by(self.terms, OTHER_MEN, men ^ 1 << to ^ 1 << way.origin(to)).1);
            }
        }
    }

    pub fn steps(&self, squad: usize) -> Steps {
        let mut steps = Steps::default();
        let row_of = |men: usize, kings: usize| men % self.squad_men * self.kings.len() + kings;
        for men_rank in self.men_of(squad) {
            let men = self.men[men_rank];
            for (kings_rank, &kings) in self.kings.iter().enumerate() {
                if men & kings == 0 {
                    self.for_each_man_step(men, kings, |next| match next / self.squad_men {
                        same if same == squad => steps.inner.push(row_of(next, kings_rank) as u32 | NEAREST),
                        earlier => steps.outer.push((steps.ends.len(), earlier, row_of(next, kings_rank))),
                    });
                    self.add_king_steps(men, kings, row_of(men_rank, 0), &mut steps.inner);
                }
                steps.ends.push(steps.inner.len());
            }
        }
        steps
    }

    /// Every game with tables has flying kings.
    fn add_king_steps(&self, men: u64, kings: u64, first_row: usize, rows: &mut Vec<u32>) {
        let empty = self.geometry.squares & !(men | kings);
        for from in bits(kings) {
            for way in self.geometry.directions() {
                let (start, mut to, mut mark) = (rows.len(), way.step(1 << from) & empty, NEAREST);
                while to != 0 {
                    let rank = rank_by(self.terms, OTHER_KINGS, kings ^ 1 << from ^ to).1;
                    rows.push((first_row + rank) as u32 | std::mem::take(&mut mark));
                    to = way.step(to) & empty;
                }
                rows[start..].reverse();
            }
        }
    }
}
