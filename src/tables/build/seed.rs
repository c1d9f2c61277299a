//! What captures and crownings decide, which is where a tile starts from.

use std::ops::Range;

use super::army::Pieces;
use super::cell::{Cell, Pace};
use super::finished::Finished;
use super::routes::{Atlas, Routes};
use crate::rules::draws::SHORTEST_COUNT;
use crate::rules::{BoardMove, Color, DrawRules, FlatMove, MoveCounts, Tops, bits, movegen};
use crate::tables::index::{FlatBoard, placements, rank};
use crate::tables::material::{Material, OTHER_KINGS, OTHER_MEN};
use crate::tables::score::{Metric, SLOW, Score, fits};

pub(super) fn pace<B: FlatBoard>(metric: Metric, material: Material) -> Pace {
    let [own_men, other_men, own_kings, other_kings] = material.0;
    // These bits are off the board, so that only the material counts.
    let both = |own: u8, other: u8| [((1u64 << own) - 1) << 48, ((1u64 << other) - 1) << 56];
    let ([own, other], kings) =
        (both(own_men + own_kings, other_men + other_kings), both(own_kings, other_kings));
    let tops = Tops { own, other, kings: kings[0] | kings[1], side: Color::White };
    let in_time = |&plies: &u16| metric == Metric::Mate || fits_from_zero::<B>(&tops, plies);
    let plies_allowed = (SHORTEST_COUNT + 1..=SLOW).take_while(in_time).last().unwrap_or(SHORTEST_COUNT);
    Pace { plies_allowed, without_move: Cell::of(Score::without_move::<B>()) }
}

fn fits_from_zero<B: FlatBoard>(tops: &Tops, plies: u16) -> bool {
    fits::<B>(tops, MoveCounts::default(), plies, DrawRules::Fmjd)
}

/// The most columns that are seeded at a time.
pub(super) const BATCH: usize = 512;
/// Stands for the best capture where there is none.
const NO_CAPTURE: i32 = i32::MAX;
/// The worth of a capture that nothing can better.
const DECISIVE: i32 = Score::loss(0).0 as i32;

/// Seeds one side's rows against a batch of columns. Black moves, so that no position after a move
/// needs turning.
pub(super) struct Seeder<'a> {
    metric: Metric,
    finished: &'a Finished,
    columns: &'a [Pieces],
    atlas: Atlas<'a>,
    /// Whether a count is shorter in some positions than in others. Only article 7.2.7 looks at
    /// where the pieces stand.
    counts_differ: bool,
}

/// What the routes have shown of one row.
struct Findings {
    /// For each column, the score of the best capture for the other side. Where the longest capture
    /// is compulsory, each victim takes it below all scores.
    lowest: [i32; BATCH],
    /// Where a route is cut short by the mover's own piece, so that the generator must be asked.
    doubtful: [bool; BATCH],
    stack: Vec<FlatMove>,
}

impl<'a> Seeder<'a> {
    pub fn new(metric: Metric, finished: &'a Finished, material: Material, columns: &'a [Pieces]) -> Self {
        let counts_differ = metric == Metric::Conversion && material.pieces() == 4;
        Seeder { metric, finished, columns, atlas: Atlas::new(finished, material, columns), counts_differ }
    }

    #[inline(always)]
    fn board<B: FlatBoard>(&self, row: Pieces, column: usize) -> B {
        let column = self.columns[column];
        B::of(Tops { own: row.all, other: column.all, kings: row.kings | column.kings, side: Color::Black })
    }

    /// Fills in the values where a capture is due, and the lowest reply to a crowning elsewhere.
    pub fn fill<B: FlatBoard>(&self, row: Pieces, values: &mut [Cell], exits: &mut [Cell]) {
        let mut found = Findings { lowest: [NO_CAPTURE; _], doubtful: [false; _], stack: Vec::new() };
        for is_first_round in [true, false] {
            for from in bits(row.all) {
                let routes = self.atlas.routes::<B>(from, row.kings >> from & 1 != 0);
                let range =
                    if is_first_round { 0..routes.firsts } else { routes.firsts..routes.columns.len() };
                self.follow::<B>(row, from, routes, range, &mut found);
            }
        }
        self.settle_doubts::<B>(row, &mut found);
        let extra_plies = u16::from(self.metric == Metric::Mate);
        for ((value, column), &lowest) in values.iter_mut().zip(self.columns).zip(&found.lowest) {
            let cell = if lowest == NO_CAPTURE {
                Cell::open(false)
            } else {
                Cell::before(Score(lowest as i16), extra_plies)
            };
            *value = if row.all & column.all == 0 { cell } else { Cell::OVERLAP };
        }
        self.finish_quiet::<B>(row, values, exits, &mut found.stack);
    }

    /// Which routes are open is as good as random, so they are first picked out without branches.
    #[inline(always)]
    fn follow<B: FlatBoard>(
        &self,
        row: Pieces,
        from: u32,
        routes: &Routes,
        range: Range<usize>,
        found: &mut Findings,
    ) {
        let (rest, mut placements) = (row.all ^ 1 << from, [[usize::MAX; 64]; 2]);
        for first in range.clone().step_by(256) {
            let part = first..range.end.min(first + 256);
            let (mut open, mut count) = ([0u8; 256], 0);
            for (nth, (clearance, &column)) in
                routes.clearances[part.clone()].iter().zip(&routes.columns[part]).enumerate()
            {
                let (column, is_clear) = (usize::from(column) % BATCH, clearance.whole & rest == 0);
                found.doubtful[column] |= !is_clear & (clearance.start & rest == 0);
                open[count % 256] = nth as u8;
                count += usize::from(is_clear & (B::SPEC.most_captures | (found.lowest[column] != DECISIVE)));
            }
            for nth in open[..count].iter().map(|&nth| first + usize::from(nth)) {
                let (arrival, column) = (&routes.arrivals[nth], usize::from(routes.columns[nth]) % BATCH);
                let placement = &mut placements[usize::from(arrival.mv.crowns())][arrival.mv.to() as usize];
                if *placement == usize::MAX {
                    *placement = placement_after::<B>(row, arrival.mv);
                }
                let reply = arrival.slice.map_or(Score::without_move::<B>(), |known| {
                    let index = arrival.base + *placement * arrival.scale as usize;
                    let board = || self.board::<B>(row, column).play(arrival.mv);
                    self.finished.after_capture(self.metric, known, index, board, &mut found.stack)
                });
                let priority = if B::SPEC.most_captures { (arrival.mv.captured() << 16) as i32 } else { 0 };
                found.lowest[column] = found.lowest[column].min(i32::from(reply.0) - priority);
            }
        }
    }

    fn settle_doubts<B: FlatBoard>(&self, row: Pieces, found: &mut Findings) {
        let (mut columns, mut count) = ([0u16; BATCH], 0);
        for column in 0..self.columns.len().min(BATCH) {
            columns[count % BATCH] = column as u16;
            count += usize::from(found.doubtful[column] & (found.lowest[column] != DECISIVE));
        }
        for column in columns[..count].iter().map(|&column| usize::from(column)) {
            let board = self.board::<B>(row, column);
            found.lowest[column] = match movegen::capturers::<B>(board.tops()) {
                0 => NO_CAPTURE,
                pieces => self.finished.lowest_reply(self.metric, &board, pieces, &mut found.stack).0.into(),
            };
        }
    }

    fn finish_quiet<B: FlatBoard>(
        &self,
        row: Pieces,
        values: &mut [Cell],
        exits: &mut [Cell],
        stack: &mut Vec<FlatMove>,
    ) {
        let crownings = crownings::<B>(row);
        if crownings.is_empty() && !self.counts_differ {
            return;
        }
        for (column, (value, exit)) in
            values.iter_mut().zip(exits).enumerate().filter(|(_, (value, _))| value.is_stored())
        {
            let board = self.board::<B>(row, column);
            *value = Cell::open(self.counts_differ && !fits_from_zero::<B>(board.tops(), SHORTEST_COUNT + 1));
            for &mv in crownings.iter().filter(|mv| board.tops().other >> mv.to() & 1 == 0) {
                if *exit != Cell::of(Score::loss(0)) {
                    *exit = Cell::of(self.finished.after_crowning(self.metric, &board.play(mv), stack))
                        .min(*exit);
                }
            }
        }
    }
}

/// The number of Black's placement after a move, among all those of its men and kings.
#[inline(never)]
fn placement_after<B: FlatBoard>(row: Pieces, mv: FlatMove) -> usize {
    let (from, to) = (1 << BoardMove::from(mv), 1 << mv.to());
    let kings = row.kings & !from | if mv.crowns() || row.kings & from != 0 { to } else { 0 };
    let (men, (count, kings)) =
        (rank::<B>(OTHER_MEN, (row.all ^ from ^ to) & !kings).1, rank::<B>(OTHER_KINGS, kings));
    men * placements(&B::SPEC, OTHER_KINGS, count).len() + kings
}

/// The crowning steps that Black would have if White had no pieces.
fn crownings<B: FlatBoard>(row: Pieces) -> Vec<FlatMove> {
    let mut moves = Vec::new();
    let alone = B::of(Tops { own: row.all, other: 0, kings: row.kings, side: Color::Black });
    movegen::for_each_step(&alone, |mv| moves.extend(mv.crowns().then_some(mv)));
    moves
}
