//! Reads slices back from their files, and proves every value from those of its successors.
//!
//! It looks only forwards, so it shares no step with the retrograde pass. Every move of a decided
//! line must shorten the distance, so wrong values cannot prop each other up in a circle.

use std::ops::Range;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::cells::{BATCH, Cell, Cells, Pair};
use super::finished::Finished;
use crate::rules::{BoardMove, Position, Tops, movegen};
use crate::tables::distances;
use crate::tables::index::FlatBoard;
use crate::tables::score::{Class, Metric, Score};
use crate::tables::slice::Slice;

/// Fills `cells` from a file, and resolves the captures. A win gets the distance of its class;
/// so does a loss unless `exact`.
pub(super) fn unpack<B: FlatBoard>(
    metric: Metric,
    slice: &Slice,
    cells: &Cells,
    finished: &Finished,
    exact: bool,
) -> Result<()> {
    let unpacked = cells.blocks(distances::BLOCK).try_for_each_init(Vec::new, |scratch, block| {
        slice.for_each_run(block.clone(), |run, class| {
            cells.positions.for_each(run, |index, tops| {
                let cell = match movegen::capturers::<B>(&tops) {
                    0 => Cell::stored(class.score()),
                    pieces => finished.capture_cell(metric, &B::of(tops), pieces, scratch),
                };
                cells.set(index, cell);
            });
        })?;
        let mut fits_class = true;
        if exact {
            slice.for_each_loss::<B>(metric, block, |index, loss| {
                fits_class &= metric == Metric::Mate || loss.class() == cells.get(index).score().class();
                cells.set(index, Cell::stored(loss));
            })?;
        }
        fits_class.then_some(())
    });
    Ok(unpacked.ok_or_else(|| slice.file.damage())?)
}

pub(super) struct Checker<'a> {
    pub metric: Metric,
    pub pair: &'a Pair,
    pub finished: &'a Finished,
}

impl Checker<'_> {
    /// Takes exactly unpacked cells, works out the distances of the wins and checks everything.
    /// Gives the number of positions.
    pub fn check<B: FlatBoard>(&self, slices: &[Slice]) -> Result<u64> {
        let mut positions = 0;
        // A win needs only the losses after it, and the rest need those wins.
        for wins in [true, false] {
            for (side, slice) in slices.iter().enumerate() {
                let batches = self.pair.0[side].blocks(BATCH);
                let checked = batches.map(|batch| self.check_batch::<B>(side, batch, wins));
                let checked = checked.try_reduce(|| 0, |a, b| Ok(a + b));
                positions += checked.with_context(|| format!("{} is wrong", slice.file.name.display()))?;
            }
        }
        Ok(positions)
    }

    fn check_batch<B: FlatBoard>(&self, side: usize, batch: Range<usize>, wins: bool) -> Result<u64> {
        let cells = &self.pair.0[side];
        let (mut count, mut wrong) = (0, None);
        cells.positions.for_each(batch, |index, tops| {
            let (cell, stored) = (cells.get(index), cells.get(index).score());
            if (stored > Score::DRAW) != wins {
                return;
            }
            count += 1;
            if cell.is_stored() {
                let found = self.score_by_successors::<B>(side, &tops);
                if !self.agrees(stored, found) {
                    wrong.get_or_insert((tops, stored, found));
                } else if wins {
                    cells.set(index, Cell::stored(found));
                }
            }
        });
        let Some((tops, stored, found)) = wrong else { return Ok(count) };
        let (position, metric) = (Position::from_board(B::of(tops)), self.metric);
        bail!("{position} is stored as {stored}, but its moves make it {found} (distance to {metric})")
    }

    #[inline(always)]
    fn agrees(&self, stored: Score, found: Score) -> bool {
        match (self.metric, stored.class()) {
            (Metric::Mate, Class::Win | Class::SlowWin) => found > Score::DRAW,
            (Metric::Conversion, class @ (Class::Win | Class::SlowWin)) => found.class() == class,
            _ => found == stored,
        }
    }

    #[inline(always)]
    fn score_by_successors<B: FlatBoard>(&self, side: usize, tops: &Tops) -> Score {
        const NO_MOVE: Score = Score(i16::MIN);
        let after = &self.pair.0[self.pair.opposite(side)];
        let mut best = NO_MOVE;
        after.for_each_successor::<B>(
            tops,
            #[inline(always)]
            |board, mv, index| {
                let worth = if mv.crowns() {
                    self.finished.move_score(self.metric, board, mv)
                } else {
                    -after.get(index).score()
                };
                best = best.max(worth);
            },
        );
        if best == NO_MOVE { Score::without_move::<B>() } else { self.metric.after_step::<B>(tops, best) }
    }
}
