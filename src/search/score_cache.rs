//! One thread's recent static scores. Each iteration and each transposition meets the same
//! positions again, and looking one up costs a fraction of the network.

use bytemuck::Zeroable;

use super::score::Score;

/// Small enough to stay in a second-level cache.
const SLOTS: usize = 1 << 15;
const SCORE_BITS: u64 = 0xffff;

/// A slot is a key with the score in place of its low bits.
#[derive(Zeroable)]
pub(super) struct ScoreCache([u64; SLOTS]);

impl ScoreCache {
    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<Score> {
        let slot = self.0[key as usize % SLOTS];
        ((slot ^ key) & !SCORE_BITS == 0).then_some(Score::from(slot as i16))
    }

    #[inline(always)]
    pub fn set(&mut self, key: u64, score: Score) {
        self.0[key as usize % SLOTS] = key & !SCORE_BITS | u64::from(score as u16);
    }
}
