//! The working state of a slice while it is solved or verified: two bytes an index.

use std::ops::Range;
use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};
use rayon::prelude::*;

use crate::rules::{BoardMove, Color, FlatMove, Tops, movegen};
use crate::tables::index::{FlatBoard, Layout, Positions, rank, turned};
use crate::tables::material::{Material, OTHER_KINGS, OTHER_MEN, OWN_KINGS, OWN_MEN, groups};
use crate::tables::score::Score;

/// Indices that a thread takes at a time.
pub(super) const BATCH: usize = 1 << 14;

/// A score, or for an undecided position the number of its moves not yet known to lose. The lowest
/// bit is set where the file holds nothing: a capture is due, or pieces overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell(i16);

impl Cell {
    const OVERLAP: Cell = Cell::unstored(Score::DRAW);

    pub const fn stored(score: Score) -> Cell {
        Cell(score.0 << 1)
    }

    pub const fn unstored(score: Score) -> Cell {
        Cell(score.0 << 1 | 1)
    }

    pub const fn open(moves: i16) -> Cell {
        Cell(moves << 1)
    }

    #[inline(always)]
    pub fn is_stored(self) -> bool {
        self.0 & 1 == 0
    }

    /// The moves left, if the position is undecided and has no capture.
    #[inline(always)]
    pub fn open_moves(self) -> Option<i16> {
        (self.0 & !0x1fe == 0).then_some(self.0 >> 1)
    }

    /// Whether the position is decided at this distance.
    #[inline(always)]
    pub fn is_at(self, distance: u16) -> bool {
        (self.0 >> 1).abs() == Score::win(distance).0
    }

    /// What stays undecided is a draw.
    #[inline(always)]
    pub fn score(self) -> Score {
        if self.open_moves().is_some() { Score::DRAW } else { Score(self.0 >> 1) }
    }
}

/// Threads write to any cell at any time. The order does not matter within a pass, and the end of
/// a parallel pass orders it before the next.
pub(super) struct Cells {
    pub layout: Layout,
    pub positions: Positions,
    cells: Vec<AtomicI16>,
}

impl Cells {
    pub fn new<B: FlatBoard>(material: Material) -> Result<Cells> {
        let layout = Layout::new(&B::SPEC.geometry, material);
        let mut cells = with_room_for(layout.len)?;
        cells.par_extend((0..layout.len).into_par_iter().map(|_| AtomicI16::new(Cell::OVERLAP.0)));
        Ok(Cells { layout, positions: layout.positions::<B>(), cells })
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Cell {
        Cell(self.cells[index].load(Relaxed))
    }

    #[inline(always)]
    pub fn set(&self, index: usize, cell: Cell) {
        self.cells[index].store(cell.0, Relaxed);
    }

    /// Strikes a move off an undecided position, and tells whether it was the last.
    #[inline(always)]
    pub fn strike_move(&self, index: usize) -> bool {
        let fewer = |cell| Cell(cell).open_moves().map(|moves| Cell::open(moves - 1).0);
        self.cells[index].fetch_update(Relaxed, Relaxed, fewer) == Ok(Cell::open(1).0)
    }

    #[inline(always)]
    pub fn range(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = Cell> + ExactSizeIterator {
        self.cells[range].iter().map(|cell| Cell(cell.load(Relaxed)))
    }

    /// The indices in blocks of `size`, for the threads to share.
    pub fn blocks(&self, size: usize) -> impl IndexedParallelIterator<Item = Range<usize>> {
        (0..self.layout.len.div_ceil(size)).into_par_iter().map(move |block| self.layout.block(block, size))
    }

    /// Something of each score.
    pub fn collect<T: Send>(&self, of: impl Fn(Score) -> T + Sync) -> Result<Vec<T>> {
        let mut all = with_room_for(self.layout.len)?;
        all.par_extend(self.cells.par_iter().map(|cell| of(Cell(cell.load(Relaxed)).score())));
        Ok(all)
    }

    /// Visits the moves of White in `tops`, which has no capture, each with the index here of the
    /// position it leads to. The index means nothing for a move that crowns. The moves are those
    /// of the turned board that is also passed.
    #[inline(always)]
    pub fn for_each_successor<B: FlatBoard>(&self, tops: &Tops, mut visit: impl FnMut(&B, FlatMove, usize)) {
        let turned = turned::<B>(tops);
        let board = B::of(turned);
        self.for_each_step::<B>(
            &turned,
            [OTHER_MEN, OTHER_KINGS],
            #[inline(always)]
            |mv, index| visit(&board, mv, index),
        );
    }

    /// Visits the index here of each position from which a step could have led to `tops`, were
    /// captures not compulsory.
    #[inline(always)]
    pub fn for_each_predecessor<B: FlatBoard>(&self, tops: &Tops, mut visit: impl FnMut(usize)) {
        // Taking back a step of White's is making it as Black would.
        let mover = Tops { side: Color::Black, ..turned::<B>(&tops.passed()) };
        self.for_each_step::<B>(
            &mover,
            [OWN_MEN, OWN_KINGS],
            #[inline(always)]
            |_, index| visit(index),
        );
    }

    /// The steps of `mover`, whose men and kings are the groups `moving` of this slice.
    #[inline(always)]
    fn for_each_step<B: FlatBoard>(
        &self,
        mover: &Tops,
        moving: [usize; 2],
        mut visit: impl FnMut(FlatMove, usize),
    ) {
        let squares = groups(&if moving[0] == OWN_MEN { *mover } else { mover.passed() });
        let term = |group: usize, squares| rank::<B>(group, squares).1 * self.layout.strides[group];
        let terms = [term(0, squares[0]), term(1, squares[1]), term(2, squares[2]), term(3, squares[3])];
        let index: usize = terms.iter().sum();
        movegen::for_each_step(
            &B::of(*mover),
            #[inline(always)]
            |mv: FlatMove| {
                let from = 1 << BoardMove::from(mv);
                let group = moving[usize::from(mover.kings & from != 0)];
                visit(mv, index - terms[group] + term(group, squares[group] ^ from ^ 1 << mv.to()));
            },
        );
    }
}

fn with_room_for<T>(len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    let megabytes = len.saturating_mul(size_of::<T>()) >> 20;
    items.try_reserve_exact(len).with_context(|| format!("cannot get {megabytes} MB of memory"))?;
    Ok(items)
}

/// A material with each side to move, since steps lead from one to the other. If both sides have
/// the same pieces, that is one slice.
pub(super) struct Pair(pub Vec<Cells>);

impl Pair {
    pub fn new<B: FlatBoard>(materials: &[Material]) -> Result<Pair> {
        materials.iter().map(|&material| Cells::new::<B>(material)).collect::<Result<_>>().map(Pair)
    }

    /// The place of the slice that the steps of slice `side` lead to.
    pub fn opposite(&self, side: usize) -> usize {
        self.0.len() - 1 - side
    }
}
