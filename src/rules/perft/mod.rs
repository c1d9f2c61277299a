//! Counts the leaves of the move tree, in bulk and without a hash table.

mod batches;
mod path;
mod survey;
mod towers;

use std::sync::atomic::{AtomicBool, Ordering};

use super::{AnyBoard, Board, Position, movegen, with_board};
use batches::Batches;
use path::Path;
use towers::Recursion;

impl Position {
    /// The deepest count that the commands accept.
    pub(crate) const MAX_PERFT_DEPTH: u8 = 64;

    /// The number of move sequences of length `depth`, draw rules left aside.
    ///
    /// The count saturates at `u64::MAX`.
    pub fn perft(&self, depth: u8) -> u64 {
        self.perft_until(depth, &AtomicBool::new(false))
    }

    /// As [`Position::perft`], but returns soon, with a meaningless count, once `stop` is set.
    pub(crate) fn perft_until(&self, depth: u8, stop: &AtomicBool) -> u64 {
        let count = |any: &AnyBoard| with_board!(any, board => leaves(board, depth, stop));
        match &self.boards {
            [Some(dark), Some(light)] => {
                // The games are independent, and a turn needs only one of them to be running.
                let ended = |any: &AnyBoard| with_board!(any, board => ended_lines(board, depth, stop));
                let (a, b) = (count(dark), count(light));
                let with_light_over = a.saturating_mul(b.saturating_add(ended(light)));
                with_light_over.saturating_add(b.saturating_mul(ended(dark)))
            }
            [Some(only), None] | [None, Some(only)] => count(only),
            [None, None] => u64::from(depth == 0),
        }
    }
}

/// The number of lines that end before `depth` moves.
fn ended_lines<B: Board>(board: &B, depth: u8, stop: &AtomicBool) -> u64 {
    match depth {
        0 => 0,
        _ if !movegen::has_move(board) => 1,
        _ if depth == 1 || stop.load(Ordering::Relaxed) => 0,
        _ => {
            movegen::legal_moves(board).iter().map(|&mv| ended_lines(&board.play(mv), depth - 1, stop)).sum()
        }
    }
}

fn leaves<B: Board>(board: &B, depth: u8, stop: &AtomicBool) -> u64 {
    if depth == 0 { 1 } else { leaves_by(Path::supported()[0], board, depth, stop) }
}

fn leaves_by<B: Board>(path: Path, board: &B, depth: u8, stop: &AtomicBool) -> u64 {
    if const { B::SPEC.towers } {
        Recursion::new(path, stop).count(board, depth)
    } else {
        Batches::<B>::new(depth, path, stop).count(board.tops())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Color, Piece, Tower, Variant, bits, with_variant};

    fn plain<B: Board>(board: &B, depth: u8) -> u64 {
        let moves = movegen::legal_moves(board);
        if depth == 1 {
            moves.len() as u64
        } else {
            moves.iter().map(|&mv| plain(&board.play(mv), depth - 1)).sum()
        }
    }

    /// Crowded boards have the long and crossing captures that play seldom reaches.
    fn scattered<B: Board>(random: &mut fastrand::Rng) -> B {
        let geometry = &B::SPEC.geometry;
        let mut board = B::empty(if random.bool() { Color::White } else { Color::Black });
        let (kings, whites) = (random.u8(..3), random.u8(1..6));
        for bit in bits(geometry.squares & random.u64(..)).take(12 + 12 * usize::from(!B::SPEC.towers)) {
            let color = if random.u8(..6) < whites { Color::White } else { Color::Black };
            let king = random.u8(..12) < kings || geometry.crowning_rank(color) >> bit & 1 != 0;
            board.put(bit, Tower::single(Piece { color, king }));
        }
        board
    }

    #[test]
    fn every_path_counts_as_the_move_generator_does() {
        let (stop, mut random) = (AtomicBool::new(false), fastrand::Rng::with_seed(1));
        for &variant in Variant::ALL {
            with_variant!(variant, B => for round in 0..6000 {
                let (board, depth) = (scattered::<B>(&mut random), 1 + (round % 3) as u8);
                let expected = plain(&board, depth);
                for path in Path::supported() {
                    assert_eq!(leaves_by(path, &board, depth, &stop), expected, "{path:?} {board:?}");
                }
            });
        }
    }
}
