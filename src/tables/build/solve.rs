//! Retrograde analysis of one pair of slices.
//!
//! A forward pass scores what captures and crownings decide, and counts the other moves. Then,
//! distance by distance, each decided position is taken back one step: a loss makes its predecessors
//! wins, and a win strikes one move off theirs.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::cells::{BATCH, Cell, Cells, Pair};
use super::finished::Finished;
use crate::rules::{BoardMove, Color, Tops, bits, movegen};
use crate::tables::index::FlatBoard;
use crate::tables::score::{Metric, Score};

/// Indices that share one entry of the agenda.
const CHUNK: usize = 64;

struct Solver<'a> {
    metric: Metric,
    pair: &'a Pair,
    finished: &'a Finished,
    /// For each slice and chunk, a bit for each distance, modulo 64, that a cell there was given.
    /// It spares the long tail of distances a scan of every cell.
    agenda: Vec<Vec<AtomicU64>>,
    distance_met: Vec<AtomicBool>,
}

/// Fills the cells of `pair`.
pub(super) fn solve<B: FlatBoard>(metric: Metric, pair: &Pair, finished: &Finished) -> Result<()> {
    let chunks = |cells: &Cells| (0..cells.layout.len.div_ceil(CHUNK)).map(|_| AtomicU64::new(0)).collect();
    let agenda = pair.0.iter().map(chunks).collect();
    let distance_met = (0..=Score::MAX_DISTANCE).map(|_| AtomicBool::new(false)).collect();
    let solver = Solver { metric, pair, finished, agenda, distance_met };
    let sides = 0..pair.0.len();
    sides.clone().for_each(|side| solver.seed::<B>(side));
    for distance in 0..=Score::MAX_DISTANCE {
        if solver.distance_met[usize::from(distance)].load(Relaxed) {
            ensure!(distance < Score::MAX_DISTANCE - 1, "a win is too long for the table format");
            sides.clone().for_each(|side| solver.take_back_all::<B>(side, distance));
        }
    }
    Ok(())
}

impl Solver<'_> {
    #[inline(always)]
    fn set(&self, side: usize, index: usize, cell: Cell) {
        self.pair.0[side].set(index, cell);
        let distance = usize::from(cell.score().distance());
        let (entry, bit) = (&self.agenda[side][index / CHUNK], 1 << (distance % 64));
        if let Some(met) = self.distance_met.get(distance)
            && (entry.load(Relaxed) & bit == 0 || !met.load(Relaxed))
        {
            entry.fetch_or(bit, Relaxed);
            if !met.load(Relaxed) {
                met.store(true, Relaxed);
            }
        }
    }

    fn seed<B: FlatBoard>(&self, side: usize) {
        let cells = &self.pair.0[side];
        cells.blocks(BATCH).for_each_init(Vec::new, |scratch, batch| {
            cells.positions.for_each(batch, |index, tops| {
                let cell = match movegen::capturers::<B>(&tops) {
                    0 => self.first_guess::<B>(&tops),
                    pieces => self.finished.capture_cell(self.metric, &B::of(tops), pieces, scratch),
                };
                self.set(side, index, cell);
            });
        });
    }

    /// A win by crowning stands until a quicker one is found. A crowning that draws counts as a
    /// move that is never struck off.
    #[inline(always)]
    fn first_guess<B: FlatBoard>(&self, tops: &Tops) -> Cell {
        let mut steps = 0;
        movegen::for_each_step(&B::of(*tops), |mv| steps += i16::from(!mv.crowns()));
        match self.best_crowning::<B>(tops) {
            None if steps == 0 => Cell::stored(Score::without_move::<B>()),
            Some(Score::DRAW) => Cell::open(steps + 1),
            Some(best) if best > Score::DRAW || steps == 0 => {
                Cell::stored(self.metric.after_step::<B>(tops, best))
            }
            _ => Cell::open(steps),
        }
    }

    #[inline(always)]
    fn best_crowning<B: FlatBoard>(&self, tops: &Tops) -> Option<Score> {
        let geometry = &B::SPEC.geometry;
        let open_squares = geometry.crowning_rank(Color::White) & !tops.occupied();
        let mut best = None;
        for way in geometry.forward(Color::White) {
            for to in bits(way.step(tops.own & !tops.kings) & open_squares) {
                let mv = BoardMove::new(way.origin(to), to, true, 0);
                best = best.max(Some(self.finished.move_score(self.metric, &B::of(*tops), mv)));
            }
        }
        best
    }

    fn take_back_all<B: FlatBoard>(&self, side: usize, distance: u16) {
        let cells = &self.pair.0[side];
        cells.blocks(BATCH).for_each(|batch| {
            let chunks = batch.start / CHUNK..batch.end.div_ceil(CHUNK);
            for (chunk, entry) in chunks.clone().zip(&self.agenda[side][chunks]) {
                if entry.load(Relaxed) >> (distance % 64) & 1 != 0 {
                    let due = cells.range(cells.layout.block(chunk, CHUNK)).rev();
                    for offset in bits(due.fold(0, |due, cell| due << 1 | u64::from(cell.is_at(distance)))) {
                        self.take_back::<B>(side, chunk * CHUNK + offset as usize);
                    }
                }
            }
        });
    }

    #[inline(always)]
    fn take_back<B: FlatBoard>(&self, side: usize, index: usize) {
        let (cells, mover) = (&self.pair.0[side], self.pair.opposite(side));
        let (tops, worth) = (cells.positions.at(index), -cells.get(index).score());
        let before = &self.pair.0[mover];
        if worth > Score::DRAW {
            let at_best = Cell::stored(Score::win(worth.distance() + 1));
            before.for_each_predecessor::<B>(
                &tops,
                #[inline(always)]
                |index| {
                    let cell = before.get(index);
                    if cell.is_stored() & (cell < at_best) {
                        self.win::<B>(mover, index, worth);
                    }
                },
            );
        } else {
            before.for_each_predecessor::<B>(
                &tops,
                #[inline(always)]
                |index| {
                    if before.strike_move(index) {
                        self.lose::<B>(mover, index, worth);
                    }
                },
            );
        }
    }

    /// Threads that race here write the same value.
    fn win<B: FlatBoard>(&self, side: usize, index: usize, best: Score) {
        let cells = &self.pair.0[side];
        let cell = Cell::stored(self.metric.after_step::<B>(&cells.positions.at(index), best));
        if cell > cells.get(index) {
            self.set(side, index, cell);
        }
    }

    /// The last step to be struck off resists longest, unless a crowning does.
    fn lose<B: FlatBoard>(&self, side: usize, index: usize, last_step: Score) {
        let tops = self.pair.0[side].positions.at(index);
        let best = self.best_crowning::<B>(&tops).map_or(last_step, |crowning| crowning.max(last_step));
        self.set(side, index, Cell::stored(self.metric.after_step::<B>(&tops, best)));
    }
}
