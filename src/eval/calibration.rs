//! What a network's scores mean to people.

use bytemuck::{Pod, Zeroable};

/// Measured on self-play when a network is trained. All three are in the search's own units.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Calibration {
    /// What an extra man is worth in a level position.
    pub man: f32,
    /// The score at which half the games are won.
    pub even_odds: f32,
    /// The rise in score that multiplies the odds of winning by e.
    pub spread: f32,
}

impl Calibration {
    pub const NEUTRAL: Calibration = Calibration { man: 300.0, even_odds: 150.0, spread: 80.0 };

    pub(super) fn is_valid(&self) -> bool {
        [self.man, self.even_odds, self.spread].iter().all(|value| (1.0..=10_000.0).contains(value))
    }

    /// The score with a man as 100.
    pub fn hundredths(&self, score: i32) -> i32 {
        (score as f32 * 100.0 / self.man).round() as i32
    }

    pub fn win_chance(&self, score: i32) -> f32 {
        1.0 / (1.0 + ((self.even_odds - score as f32) / self.spread).exp())
    }

    /// Wins, draws and losses in a thousand games.
    pub fn per_mille(&self, score: i32) -> [u32; 3] {
        let [wins, losses] = [score, -score].map(|score| (self.win_chance(score) * 1000.0) as u32);
        [wins, 1000u32.saturating_sub(wins + losses), losses]
    }
}
