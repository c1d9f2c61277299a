//! What makes a haven true: from each of its positions White can stay within the havens, or reach a position
//! that the rules or the tables say is not lost. Play that never ends is a draw, so that is a proof.

use super::Havens;
use super::rows::HOLDER;
use crate::rules::{FlatMove, movegen};
use crate::support::cpu::Cpu;
use crate::tables::index::FlatBoard;
use crate::tables::score::{Score, Wdl};
use crate::tables::set::Set;

pub(super) struct Closure<'a, C> {
    cpu: C,
    tables: &'a Set,
    havens: &'a Havens,
    moves: Vec<FlatMove>,
}

impl<'a, C: Cpu> Closure<'a, C> {
    pub fn new(cpu: C, tables: &'a Set, havens: &'a Havens) -> Self {
        Closure { cpu, tables, havens, moves: Vec::new() }
    }

    /// Whether it follows from the positions after each move that White does not lose.
    #[inline(always)]
    pub fn follows<B: FlatBoard>(&mut self, board: &B) -> bool {
        self.follows_within(board, 0)
    }

    /// Up to `spare` more steps may be made in positions that have no bit.
    #[inline(always)]
    fn follows_within<B: FlatBoard>(&mut self, board: &B, spare: u32) -> bool {
        let (first, holder_moves) = (self.moves.len(), board.side() == HOLDER);
        let spare = match movegen::capturers::<B>(board.tops()) {
            0 => {
                movegen::for_each_step(board, |mv| self.moves.push(mv));
                spare
            }
            pieces => {
                match movegen::lone_jump(board, pieces) {
                    Some(jump) => self.moves.push(jump),
                    None => movegen::generate_captures(board, pieces, &mut self.moves),
                }
                spare_steps(board)
            }
        };
        if self.moves.len() == first {
            return is_held(board, Score::without_move::<B>().class().wdl());
        }
        let mut place = first;
        while place < self.moves.len() && self.holds(&board.play(self.moves[place]), spare) != holder_moves {
            place += 1;
        }
        let is_settled = place < self.moves.len();
        self.moves.truncate(first);
        is_settled == holder_moves
    }

    #[inline(always)]
    pub fn holds<B: FlatBoard>(&mut self, board: &B, spare: u32) -> bool {
        self.havens.hold(board, HOLDER).unwrap_or_else(|| {
            self.cpu.call(
                #[inline(always)]
                || self.holds_outside(board, spare),
            )
        })
    }

    #[inline(always)]
    fn holds_outside<B: FlatBoard>(&mut self, board: &B, spare: u32) -> bool {
        let tops = board.tops();
        if tops.occupied().count_ones() <= self.tables.max_pieces {
            self.tables.class(board).is_some_and(|class| is_held(board, class.wdl()))
        } else if movegen::has_capture(board) || !movegen::has_step(board) {
            self.follows_within(board, 0)
        } else {
            let is_ahead = tops.of(HOLDER).count_ones() > tops.of(!HOLDER).count_ones();
            spare > 0 && is_ahead && self.follows_within(board, spare - 1)
        }
    }
}

/// A capture may take a king into the open, or a man too far. White then has one move to force the next.
#[inline(always)]
fn spare_steps<B: FlatBoard>(before_capture: &B) -> u32 {
    if before_capture.side() == HOLDER { 2 } else { 1 }
}

/// `result` is that of the side to move.
#[inline(always)]
fn is_held<B: FlatBoard>(board: &B, result: Wdl) -> bool {
    result != if board.side() == HOLDER { Wdl::Loss } else { Wdl::Win }
}
