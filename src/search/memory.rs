//! What one thread keeps between searches.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::history::History;
use super::ordering::StepStack;
use crate::eval::{Network, ScoreCache};

#[derive(Default)]
pub(super) struct Memory {
    /// One for each board that has been searched at once: two in Vigman.
    #[allow(clippy::vec_box, reason = "each is too large to pass through the stack")]
    boards: Vec<Box<BoardMemory>>,
    /// The network that the cached scores came from.
    network: Option<Arc<Network>>,
}

#[derive(Zeroable)]
pub(super) struct BoardMemory {
    pub history: History,
    pub scores: ScoreCache,
    pub steps: StepStack,
}

impl Memory {
    /// The memories for `count` boards that `network` is to score.
    pub fn boards(&mut self, count: usize, network: &Arc<Network>) -> impl Iterator<Item = &mut BoardMemory> {
        if self.network.replace(network.clone()).is_some_and(|last| !Arc::ptr_eq(&last, network)) {
            self.boards.iter_mut().for_each(|board| bytemuck::write_zeroes(&mut board.scores));
        }
        self.boards.resize_with(self.boards.len().max(count), bytemuck::zeroed_box);
        self.boards.iter_mut().map(|board| &mut **board)
    }

    pub fn clear(&mut self) {
        for board in &mut self.boards {
            bytemuck::write_zeroes(&mut board.history);
            bytemuck::write_zeroes(&mut board.scores);
        }
    }
}
