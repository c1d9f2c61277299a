//! Samples of the positions in a search's tree, for the network to learn.

use std::ops::RangeInclusive;
use std::sync::Mutex;

use crate::rules::{Board, Position, movegen};
use crate::support::lock::lock;

/// Looks at one node in `interval`, and keeps it if it is quiet and has these numbers of pieces.
pub(crate) struct Tap {
    pub interval: u64,
    pub pieces: RangeInclusive<u32>,
    pub samples: Mutex<Vec<Position>>,
}

impl Tap {
    pub(super) fn offer<B: Board>(&self, board: &B) {
        if self.pieces.contains(&board.tops().occupied().count_ones()) && !movegen::has_capture(board) {
            lock(&self.samples).push(Position::from_board(*board));
        }
    }
}
