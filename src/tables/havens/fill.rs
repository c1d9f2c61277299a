//! Works out the bits of one file, a row at a time.
//!
//! A man's step by the holder leads to the same column of a later row, and one by the attacker to a later
//! column of the same row. So those need neither a move generator nor an index. The [`Closure`] does the rest.

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::closure::Closure;
use super::index::{ATTACKERS_TURNS, Formations, Layout, Place, cell};
use super::rows::{HOLDER, attackers, holders, position};
use super::{Havens, Label};
use crate::rules::{BoardMove, FlatMove, Geometry, bits, movegen};
use crate::support::cpu::Cpu;
use crate::tables::index::FlatBoard;
use crate::tables::set::Set;

/// The bytes of a file. `havens` must have all those with fewer pieces.
pub(super) fn fill<B: FlatBoard>(
    label: Label,
    tables: &Set,
    havens: &Havens,
    cpu: impl Cpu,
    bar: &ProgressBar,
) -> Vec<u8> {
    let (geometry, numbers) = (&B::SPEC.geometry, &havens.formations);
    let layout = Layout::new(numbers, label.sides);
    let (columns, mut bytes) = (Columns::new(label, numbers, &layout), vec![0; layout.bytes as usize]);
    for (steps, holders) in holders(label, &layout).iter().enumerate().rev() {
        let first = layout.row(Place { steps, nth: 0 });
        let (rows, later) = bytes[first.start..].split_at_mut(first.len() * holders.len());
        let (done, width) = (first.start + rows.len(), layout.width(steps));
        let fill_row = |closure: &mut Closure<_>, (bytes, &holder): (&mut [u8], _)| {
            let mut row = Row { holder, bytes, columns: &columns };
            for (_, next) in men_steps(geometry, holder).filter(|_| steps < layout.most_steps) {
                let next = layout.row(numbers.place(next));
                row.take_step(&later[next.start - done..next.end - done]);
            }
            cpu.call(
                #[inline(always)]
                || row.finish::<B>(width, closure),
            );
        };
        let closure = || Closure::new(cpu, tables, havens);
        rows.par_chunks_mut(first.len().max(1)).zip(holders).for_each_init(closure, fill_row);
        bar.inc(rows.len() as u64);
    }
    bytes
}

/// For each step of White's men on an empty board, the square that it needs and the formation after it.
fn men_steps(geometry: &Geometry, formation: u64) -> impl Iterator<Item = (u64, u64)> {
    let steps = |bit: u32| geometry.forward(HOLDER).map(|way| (1 << bit, way.step(1 << bit)));
    let free = geometry.squares & !formation;
    let steps = bits(formation).flat_map(steps).filter(move |(_, to)| to & free != 0);
    steps.map(move |(from, to)| (to, formation ^ from ^ to))
}

/// The attacker's formations.
struct Columns {
    /// As they stand on the board.
    squares: Vec<u64>,
    /// Where the steps of each begin, and those of the last end.
    firsts: Vec<usize>,
    /// The bit that a step needs, and the column after it. One that crowns leads beyond every row.
    steps: Vec<(u32, u32)>,
}

impl Columns {
    fn new(label: Label, numbers: &Formations, layout: &Layout) -> Columns {
        let geometry = &label.variant.spec().geometry;
        let step = |(target, next)| {
            let crowns = target & geometry.crowning_rank(HOLDER) != 0;
            let column = if crowns { u32::MAX } else { layout.column(numbers.place(next)) as u32 };
            (geometry.half_turn(target).trailing_zeros(), column)
        };
        let (squares, mut firsts, mut steps) = (attackers(label, layout), vec![0], Vec::new());
        for &formation in &squares {
            steps.extend(men_steps(geometry, geometry.half_turn(formation)).map(step));
            firsts.push(steps.len());
        }
        Columns { squares, firsts, steps }
    }
}

struct Row<'a> {
    holder: u64,
    bytes: &'a mut [u8],
    columns: &'a Columns,
}

impl Row<'_> {
    /// Marks the holder's turns that the step into this row would hold. Where the attacker is in its way,
    /// that row has no bit set.
    fn take_step(&mut self, next: &[u8]) {
        self.bytes.iter_mut().zip(next).for_each(|(byte, next)| *byte |= (next & ATTACKERS_TURNS) << 1);
    }

    #[inline(always)]
    fn finish<B: FlatBoard>(&mut self, width: usize, closure: &mut Closure<impl Cpu>) {
        for (column, &attacker) in self.columns.squares[..width].iter().enumerate().rev() {
            let ((byte, waiting), (_, moving)) = (cell(column, false), cell(column, true));
            let mut held = 0;
            if attacker & self.holder == 0 {
                let board = position::<B>(self.holder, attacker);
                held |= moving * u8::from(self.holds_moving(&board, column, closure));
                held |=
                    waiting * u8::from(self.holds_waiting(&B::of(board.tops().passed()), column, closure));
            }
            self.bytes[byte] = self.bytes[byte] & !moving | held;
        }
    }

    #[inline(always)]
    fn holds_moving<B: FlatBoard>(&self, board: &B, column: usize, closure: &mut Closure<impl Cpu>) -> bool {
        if movegen::has_capture(board) || !movegen::has_step(board) {
            return closure.follows(board);
        }
        let (mut holds, kings) = (self.is_set(column, true), board.tops().kings);
        if kings != 0 && !holds {
            movegen::for_each_step(board, |mv: FlatMove| {
                holds = holds || kings >> BoardMove::from(mv) & 1 != 0 && closure.holds(&board.play(mv), 0);
            });
        }
        holds
    }

    #[inline(always)]
    fn holds_waiting<B: FlatBoard>(&self, board: &B, column: usize, closure: &mut Closure<impl Cpu>) -> bool {
        if movegen::has_capture(board) || !movegen::has_step(board) {
            return closure.follows(board);
        }
        let (Columns { firsts, steps, .. }, mut holds) = (self.columns, true);
        for &(target, next) in &steps[firsts[column]..firsts[column + 1]] {
            holds &= (self.holder >> target & 1 != 0) | self.is_set(next as usize, true);
        }
        holds
    }

    /// What lies beyond the end of the row has too many steps.
    #[inline(always)]
    fn is_set(&self, column: usize, holder_moves: bool) -> bool {
        let (byte, bit) = cell(column, holder_moves);
        self.bytes.get(byte).is_some_and(|byte| byte & bit != 0)
    }
}
