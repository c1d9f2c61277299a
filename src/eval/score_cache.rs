//! One thread's recent static scores (an evaluation cache). Each iteration and each transposition
//! meets the same positions again, and looking one up costs a fraction of the network.

use bytemuck::Zeroable;

use super::MAX_SCORE;
use crate::support::cpu::prefetch;

/// Small enough to stay in a second-level cache beside the network.
const SLOTS: usize = 1 << 15;
const SCORE_BITS: u32 = (1 << 14) - 1;
const _: () = assert!(2 * MAX_SCORE <= SCORE_BITS as i32);

/// A slot is 18 bits of the key, other than those that chose it, above the score. One miss in some
/// 130,000 is taken for a hit, which a search does not notice among the network's own errors.
#[derive(Zeroable)]
pub(crate) struct ScoreCache([u32; SLOTS]);

/// It is never zero, as an empty slot is.
#[inline(always)]
fn tag(key: u64) -> u32 {
    (key >> 32) as u32 & !SCORE_BITS | 1 << 31
}

impl ScoreCache {
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(&self.0[key as usize % SLOTS]);
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<i32> {
        let rest = self.0[key as usize % SLOTS] ^ tag(key);
        (rest <= SCORE_BITS).then_some((rest as i32).wrapping_sub(MAX_SCORE))
    }

    #[inline(always)]
    pub fn set(&mut self, key: u64, score: i32) {
        self.0[key as usize % SLOTS] = tag(key) | (score + MAX_SCORE) as u32;
    }
}
