//! Solves a material with each side to move, tile by tile.

use std::collections::HashMap;

use anyhow::Result;
use rayon::prelude::*;

use super::cell::{Cell, Pace};
use super::finished::Finished;
use super::schedule::{Schedule, Tile};
use super::seed;
use super::tile::{self, Fill, Matrix, Mover};
use super::transcript::{Passage, Transcript};
use crate::tables::index::FlatBoard;
use crate::tables::material::Material;
use crate::tables::score::Metric;

/// The values that later tiles still step into, by tile and side to move.
type Held = HashMap<(Tile, usize), Matrix>;

/// Gives a transcript for each of `materials`. `on_progress` hears what share of the work is done.
pub(super) fn solve<B: FlatBoard>(
    metric: Metric,
    materials: &[Material],
    schedule: &Schedule,
    finished: &mut Finished,
    on_progress: &dyn Fn(f64),
) -> Result<Vec<Transcript>> {
    let (passages, materials) = (vec![Vec::new(); materials.len()], [materials[0], materials[0].passed()]);
    let paces = materials.map(|material| seed::pace::<B>(metric, material));
    let fill: Fill = |seeder, row, values, exits| seeder.fill::<B>(row, values, exits);
    let mut solver = Solver { schedule, metric, materials, paces, fill, held: Held::new(), passages };
    let waves = schedule.waves();
    let (mut done, all) = (0, waves.iter().flatten().map(|&tile| schedule.cells(tile)).sum::<u64>());
    for (number, wave) in waves.iter().enumerate() {
        solver.solve_wave(number, wave, finished)?;
        finished.tidy();
        done += wave.iter().map(|&tile| schedule.cells(tile)).sum::<u64>();
        on_progress(done as f64 / all as f64);
    }
    finished.check()?;
    Ok(solver.passages.into_iter().map(Transcript::new).collect())
}

struct Solver<'a> {
    schedule: &'a Schedule,
    metric: Metric,
    materials: [Material; 2],
    paces: [Pace; 2],
    fill: Fill,
    held: Held,
    /// For each side that has a file of its own.
    passages: Vec<Vec<Passage>>,
}

impl Solver<'_> {
    fn solve_wave(&mut self, number: usize, wave: &[Tile], finished: &Finished) -> Result<()> {
        let solve = |&tile: &Tile| {
            let values = self.solve_tile(tile, finished);
            let sides = (0..self.passages.len()).into_par_iter();
            let passages =
                sides.map(|side| self.transcribe(tile, side, &values[side])).collect::<Result<_>>()?;
            Ok((values, passages))
        };
        let solved: Vec<(_, Vec<_>)> = wave.par_iter().with_max_len(1).map(solve).collect::<Result<_>>()?;
        for (&tile, (values, passages)) in wave.iter().zip(solved) {
            self.held.extend([(tile, 0), (tile, 1)].into_iter().zip(values));
            self.passages.iter_mut().zip(passages).for_each(|(all, new)| all.extend(new));
        }
        self.held.retain(|&(tile, side), _| self.schedule.last_use(tile, side) > number);
        Ok(())
    }

    fn solve_tile(&self, tile: Tile, finished: &Finished) -> [Matrix; 2] {
        let earlier = [0, 1].map(|side| {
            move |squad| &self.held[&(if side == 0 { [squad, tile[1]] } else { [tile[0], squad] }, 1 - side)]
        });
        let mover = |side: usize| Mover {
            army: &self.schedule.armies[side],
            squad: tile[side],
            pace: self.paces[side],
            material: self.materials[side],
            metric: self.metric,
            finished,
            fill: self.fill,
            earlier: &earlier[side],
        };
        tile::solve([mover(0), mover(1)])
    }

    /// Each placement of the mover's men has one stretch of the file's indices in the tile.
    fn transcribe(&self, tile: Tile, side: usize, values: &Matrix) -> Result<Vec<Passage>> {
        let (own, other) = (&self.schedule.armies[side], &self.schedule.armies[1 - side]);
        let (kings, other_men) = (own.king_placements(), other.men_of(tile[1 - side]));
        let (mut passages, mut stretch) = (Vec::new(), Vec::<Cell>::new());
        for (nth, men) in own.men_of(tile[side]).enumerate() {
            stretch.clear();
            for row in 0..other.len(tile[1 - side]) {
                stretch.extend(&values.row(row)[nth * kings..][..kings]);
            }
            let all_men = own.turned_men(men) * other.men_placements() + other_men.start;
            Passage::write(all_men * other.king_placements() * kings, &stretch, &mut passages)?;
        }
        Ok(passages)
    }
}
