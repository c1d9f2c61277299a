//! Proves the values of a stretch of a file from those of their successors.
//!
//! Every move of a decided line must shorten the distance, so wrong values cannot prop each other
//! up in a circle.

use std::ops::Range;

use anyhow::{Result, bail};

use super::finished::{Finished, Known};
use crate::rules::{FlatMove, Position, movegen};
use crate::tables::index::FlatBoard;
use crate::tables::material::Material;
use crate::tables::score::{Class, Metric, Score};

/// Indices of one slice, from where a block of distances starts.
#[derive(Clone)]
pub(super) struct Stretch {
    pub material: Material,
    pub indices: Range<usize>,
}

/// What a check has covered.
#[derive(Clone, Copy, Default)]
pub(super) struct Covered {
    pub positions: u64,
    /// The positions without a capture, which are those that a file holds.
    pub values: u64,
}

pub(super) fn check<B: FlatBoard>(finished: &Finished, stretch: &Stretch) -> Result<Covered> {
    let known = finished.get(stretch.material);
    let (positions, metrics) =
        (known.slice.layout.positions::<B>(), Metric::kept_for(stretch.material.pieces()));
    let (mut covered, mut fault, mut stack) = (Covered::default(), None, Vec::new());
    known.slice.for_each_run(stretch.indices.clone(), |run, class| {
        positions.for_each(run, |index, tops| {
            covered.positions += 1;
            if fault.is_none() && movegen::capturers::<B>(&tops) == 0 {
                covered.values += 1;
                let value = Value { board: B::of(tops), known, index, class };
                fault = metrics.iter().find_map(|&metric| value.fault(finished, metric, &mut stack));
            }
        });
    });
    finished.check()?;
    match fault {
        Some(fault) => bail!("{} is wrong: {fault}", known.slice.file.pages.name.display()),
        None => Ok(covered),
    }
}

struct Value<'a, B> {
    board: B,
    known: &'a Known,
    index: usize,
    class: Class,
}

impl<B: FlatBoard> Value<'_, B> {
    fn fault(&self, finished: &Finished, metric: Metric, stack: &mut Vec<FlatMove>) -> Option<String> {
        let read = finished.score_at(metric, &self.board, self.known, self.index, stack);
        // A file has no distance for a win, so reading one has already worked it out from its steps.
        let (stored, found) = if self.class > Class::Draw {
            (self.class.score(), read)
        } else {
            (read, finished.by_steps(metric, &self.board, false, stack))
        };
        let has_class = |score: Score| match metric {
            Metric::Conversion => score.class() == self.class,
            Metric::Mate => score.class().wdl() == self.class.wdl(),
        };
        (found != read || !has_class(found)).then(|| {
            let position = Position::from_board(self.board);
            format!("{position} is stored as {stored}, but its moves make it {found} (distance to {metric})")
        })
    }
}
