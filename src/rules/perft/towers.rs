//! Perft for the tower games, whose boards are too large to gather into batches.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::path::{Instructions, Path};
use super::survey::{Survey, UNKNOWN};
use crate::rules::{Board, Color, Tops, movegen};

pub(super) struct Recursion<'a, B: Board> {
    moves: Vec<B::Move>,
    path: Path,
    stop: &'a AtomicBool,
}

impl<'a, B: Board> Recursion<'a, B> {
    pub fn new(path: Path, stop: &'a AtomicBool) -> Self {
        Recursion { moves: Vec::new(), path, stop }
    }

    #[inline(always)]
    pub fn count(&mut self, board: &B, depth: u8) -> u64 {
        match self.path.instructions() {
            Instructions::Portable => self.count_portable(board, depth),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a `Path` comes only from `supported`, which found these features for both.
            Instructions::Avx2 | Instructions::Avx512 => unsafe { self.count_avx2(board, depth) },
        }
    }

    #[inline(never)]
    fn count_portable(&mut self, board: &B, depth: u8) -> u64 {
        self.count_inline(board, depth)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn count_avx2(&mut self, board: &B, depth: u8) -> u64 {
        self.count_inline(board, depth)
    }

    #[inline(always)]
    fn count_inline(&mut self, board: &B, depth: u8) -> u64 {
        if self.stop.load(Relaxed) {
            return 0;
        }
        let first = self.moves.len();
        movegen::generate(board, &mut self.moves);
        let mut total = 0;
        for index in first..self.moves.len() {
            let mv = self.moves[index];
            total += match depth {
                1 => 1,
                2 => match count_from_tops::<B>(&board.tops_after(mv)) {
                    UNKNOWN => self.count_after(board, mv, 1),
                    count => count,
                },
                _ => self.count_after(board, mv, depth - 1),
            };
        }
        self.moves.truncate(first);
        total
    }

    #[inline(always)]
    fn count_after(&mut self, board: &B, mv: B::Move, depth: u8) -> u64 {
        let mut child = *board;
        child.advance(mv);
        self.count(&child, depth)
    }
}

#[inline(always)]
fn count_from_tops<B: Board>(tops: &Tops) -> u64 {
    // Each side has its own copy of the survey, in which the directions are constants.
    match tops.side {
        Color::White => survey::<B>(&Tops { side: Color::White, ..*tops }),
        Color::Black => survey::<B>(&Tops { side: Color::Black, ..*tops }),
    }
}

#[inline(always)]
fn survey<B: Board>(tops: &Tops) -> u64 {
    let survey = Survey::of::<B>(tops);
    // Without flying kings the careful count costs less than a mispredicted branch.
    if B::SPEC.flying_kings && survey.is_simple() {
        survey.quick_count::<B>()
    } else {
        survey.careful_count::<B>(tops)
    }
}
