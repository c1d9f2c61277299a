//! Counts the leaves of the move tree, in bulk and without a hash table.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{AnyBoard, Board, Position, movegen, with_board};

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
        let leaves = |any: &AnyBoard| with_board!(any, board => Counter::new(stop).run(board, depth));
        match &self.boards {
            [Some(dark), Some(light)] => {
                // The games are independent, and a turn needs only one of them to be running.
                let ended = |any: &AnyBoard| with_board!(any, board => ended_lines(board, depth, stop));
                let (a, b) = (leaves(dark), leaves(light));
                let with_light_over = a.saturating_mul(b.saturating_add(ended(light)));
                with_light_over.saturating_add(b.saturating_mul(ended(dark)))
            }
            [Some(only), None] | [None, Some(only)] => leaves(only),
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

struct Counter<'a, B: Board> {
    /// The moves of every ply on the way down, one after another.
    moves: Vec<B::Move>,
    stop: &'a AtomicBool,
}

impl<'a, B: Board> Counter<'a, B> {
    fn new(stop: &'a AtomicBool) -> Self {
        Counter { moves: Vec::with_capacity(1024), stop }
    }

    fn run(&mut self, board: &B, depth: u8) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if depth > 0
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
        {
            // SAFETY: the processor has the features that `with_bit_instructions` is compiled for.
            return unsafe { self.with_bit_instructions(board, depth) };
        }
        self.portable(board, depth)
    }

    fn portable(&mut self, board: &B, depth: u8) -> u64 {
        self.count(board, depth, Self::portable)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "popcnt,bmi1,bmi2")]
    fn with_bit_instructions(&mut self, board: &B, depth: u8) -> u64 {
        self.count(board, depth, |counter, child, depth| counter.with_bit_instructions(child, depth))
    }

    #[inline(always)]
    fn count(&mut self, board: &B, depth: u8, deeper: impl Fn(&mut Self, &B, u8) -> u64) -> u64 {
        match depth {
            0 => return 1,
            1 => return movegen::count(board, &mut self.moves) as u64,
            2 => return self.last_two_plies(board),
            _ if self.stop.load(Ordering::Relaxed) => return 0,
            _ => {}
        }
        let first = self.moves.len();
        movegen::generate(board, &mut self.moves);
        let mut leaves = 0;
        for index in first..self.moves.len() {
            leaves += deeper(self, &board.play(self.moves[index]), depth - 1);
        }
        self.moves.truncate(first);
        leaves
    }

    #[inline(always)]
    fn last_two_plies(&mut self, board: &B) -> u64 {
        let first = self.moves.len();
        movegen::generate(board, &mut self.moves);
        let mut leaves = 0;
        for index in first..self.moves.len() {
            leaves += movegen::count(&board.play(self.moves[index]), &mut self.moves);
        }
        self.moves.truncate(first);
        leaves as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Variant, with_variant};

    #[test]
    fn the_portable_path_counts_as_the_detected_one() {
        let stop = AtomicBool::new(false);
        for &variant in Variant::ALL {
            with_variant!(variant, B => {
                let mut counter = Counter::<B>::new(&stop);
                assert_eq!(counter.portable(&B::start(), 7), counter.run(&B::start(), 7), "{variant}");
            });
        }
    }
}
