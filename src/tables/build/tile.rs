//! Solves the positions of one squad against another, by value iteration.
//!
//! The positions form a matrix, with a row for each placement of the side to move. A step changes
//! only the row, so a whole row takes the best of a few other rows, as vectors. The sides do this in
//! turn until nothing changes. Values only ever move away from a draw, and end at the exact ones.

use bytemuck::{cast_slice, cast_slice_mut};
use rayon::prelude::*;

use super::army::{Army, NEAREST, Pieces, Steps};
use super::cell::{Cell, LANES, Pace, Strip, Strips};
use super::finished::Finished;
use super::seed::{self, Seeder};
use crate::rules::bits;
use crate::support::cpu::{Cpu, with_cpu};
use crate::tables::material::Material;
use crate::tables::score::Metric;

/// The strips that a thread takes at a time.
const BATCH: usize = 1 << 10;

/// Cells by row, each row filled up to whole strips.
pub(super) struct Matrix {
    strips: Strips,
    /// Strips in a row.
    width: usize,
}

impl Matrix {
    pub fn bytes(rows: usize, columns: usize) -> u64 {
        rows as u64 * (columns.div_ceil(LANES) * size_of::<Strip>()) as u64
    }

    fn new(rows: usize, columns: usize) -> Matrix {
        let width = columns.div_ceil(LANES);
        Matrix { strips: Strips::overlapping(rows * width), width }
    }

    #[inline(always)]
    fn strips(&self, row: usize) -> &[Strip] {
        &self.strips[row * self.width..][..self.width]
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Cell] {
        cast_slice(self.strips(row))
    }
}

/// [`Seeder::fill`] for one game.
pub(super) type Fill = fn(&Seeder, Pieces, &mut [Cell], &mut [Cell]);

/// What a tile needs to know of one side.
pub(super) struct Mover<'a> {
    pub army: &'a Army,
    pub squad: usize,
    pub pace: Pace,
    pub material: Material,
    pub metric: Metric,
    pub finished: &'a Finished,
    pub fill: Fill,
    /// The other side's solved values against one of this side's earlier squads.
    pub earlier: &'a (dyn Fn(usize) -> &'a Matrix + Sync),
}

/// The positions with one side to move.
struct Half {
    values: Matrix,
    /// The lowest replies to the moves that leave the tile.
    exits: Matrix,
    /// For each strip of `values`, the lanes that the other side has not seen yet.
    unseen: Vec<u32>,
    /// The other side's values, in the shape of `values`.
    replies: Matrix,
    /// For each row of `replies`, a bit for each strip, modulo 64, that has just changed.
    news: Vec<u64>,
    steps: Steps,
    twins: Vec<u32>,
    pace: Pace,
}

/// Gives each side's values, with a row for each placement of the other side.
pub(super) fn solve(movers: [Mover; 2]) -> [Matrix; 2] {
    let mut first = Half::seeded(&movers[0], &movers[1]);
    let mut second = Half::seeded(&movers[1], &movers[0]);
    second.show(&mut first);
    first.improve(true);
    first.show(&mut second);
    second.improve(true);
    while second.show(&mut first) {
        first.improve(false);
        if !first.show(&mut second) {
            break;
        }
        second.improve(false);
    }
    [second.replies, first.replies]
}

impl Half {
    fn seeded(mover: &Mover, opponent: &Mover) -> Half {
        let (rows, columns) = (mover.army.rows(mover.squad), opponent.army.columns(opponent.squad));
        let [mut values, mut exits, replies] = [(); 3].map(|()| Matrix::new(rows.len(), columns.len()));
        let width = values.width;
        for (batch, columns) in columns.chunks(seed::BATCH).enumerate() {
            let (seeder, first) =
                (Seeder::new(mover.metric, mover.finished, mover.material, columns), batch * seed::BATCH);
            let by_row =
                values.strips.par_chunks_mut(width).zip(exits.strips.par_chunks_mut(width)).zip(&rows);
            by_row.with_min_len(16).for_each(|((values, exits), &row)| {
                if row.all != Pieces::OVERLAPPING.all {
                    let [values, exits] =
                        [values, exits].map(|row| &mut cast_slice_mut(row)[first..][..columns.len()]);
                    (mover.fill)(&seeder, row, values, exits);
                }
            });
        }
        let steps = mover.army.steps(mover.squad);
        for &(row, squad, next) in &steps.outer {
            let replies = (mover.earlier)(squad).strips(next);
            exits.strips[row * width..]
                .iter_mut()
                .zip(replies)
                .for_each(|(exit, reply)| exit.lower_to(reply));
        }
        let unseen = values.strips.iter().map(|strip| strip.differences(&Strip::OVERLAP)).collect();
        let (news, twins) = (vec![0; rows.len()], mover.army.twins(mover.squad));
        Half { values, exits, unseen, replies, news, steps, twins, pace: mover.pace }
    }

    /// Works out the values again: all of them, or those whose replies have changed.
    fn improve(&mut self, all: bool) {
        let (mut values, mut unseen) =
            (std::mem::take(&mut self.values.strips), std::mem::take(&mut self.unseen));
        let (width, half) = (self.values.width, &*self);
        let rows = BATCH.div_ceil(width);
        let batches = values.par_chunks_mut(rows * width).zip(unseen.par_chunks_mut(rows * width));
        batches.enumerate().for_each(|(batch, (values, unseen))| {
            with_cpu!(true, cpu => cpu.call(#[inline(always)] || {
                for (nth, (values, unseen)) in values.chunks_mut(width).zip(unseen.chunks_mut(width)).enumerate() {
                    half.improve_row(batch * rows + nth, all, values, unseen);
                }
            }));
        });
        (self.values.strips, self.unseen) = (values, unseen);
        self.news.fill(0);
    }

    #[inline(always)]
    fn improve_row(&self, row: usize, all: bool, values: &mut [Strip], unseen: &mut [u32]) {
        let (steps, width) = (self.steps.inner(row), values.len());
        let mut due = if all { !0 } else { 0 };
        for &step in steps {
            due |= self.news[(step & !NEAREST) as usize];
        }
        for first in bits(due & (!0 >> 64usize.saturating_sub(width))) {
            for strip in (first as usize..width).step_by(64) {
                let lowest = self.lowest_replies(row, strip, steps);
                let mut new = values[strip];
                for lane in 0..LANES {
                    new.0[lane] = new.0[lane].after_step(lowest.0[lane], self.pace);
                }
                unseen[strip] |= new.differences(&values[strip]);
                values[strip] = new;
            }
        }
    }

    #[inline(always)]
    fn lowest_replies(&self, row: usize, strip: usize, steps: &[u32]) -> Strip {
        let (width, replies) = (self.replies.width, &*self.replies.strips);
        let (mut lowest, mut diagonal) = (self.exits.strips[row * width + strip], Strip::OVERLAP);
        for &step in steps {
            diagonal.draw_nearer(&replies[(step & !NEAREST) as usize * width + strip]);
            if step & NEAREST != 0 {
                lowest.lower_to(&diagonal);
                diagonal = Strip::OVERLAP;
            }
        }
        lowest
    }

    /// Copies what has changed to the other side, where rows are columns. Tells whether anything had.
    fn show(&mut self, other: &mut Half) -> bool {
        let (width, stride) = (self.values.width, other.replies.width * LANES);
        let replies: &mut [Cell] = cast_slice_mut(&mut other.replies.strips[..]);
        let rows = self.values.strips.chunks(width).zip(self.unseen.chunks_mut(width));
        let mut any = 0;
        for ((values, unseen), &column) in rows.zip(&self.twins) {
            let news = 1 << (column as usize / LANES % 64);
            for ((strip, unseen), twins) in values.iter().zip(unseen).zip(other.twins.chunks(LANES)) {
                any |= *unseen;
                for lane in bits(std::mem::take(unseen).into()) {
                    let row = twins[lane as usize] as usize;
                    replies[row * stride + column as usize] = strip.0[lane as usize % LANES];
                    other.news[row] |= news;
                }
            }
        }
        any != 0
    }
}
