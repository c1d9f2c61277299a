//! What a network's scores mean to people.

use bytemuck::{Pod, Zeroable};

use super::MAX_SCORE;
use crate::rules::Spec;

/// How the chance of a win under best play rises with the score, in the search's own units.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Curve {
    /// The score at which half the positions are won.
    pub even_odds: f32,
    /// The rise in score from there that multiplies the odds of winning by e.
    pub spread: f32,
    /// The log-odds go by this root of the score. Above 1, a level score is surer of a draw, and a
    /// high one less sure of a win, than a plain logistic curve would say.
    pub root: f32,
}

impl Curve {
    pub fn win_chance(self, score: i32) -> f32 {
        let ratio = score as f32 / self.even_odds;
        let lead = ratio.abs().powf(self.root.recip()).copysign(ratio) - 1.0;
        1.0 / (1.0 + (-lead * self.steepness()).exp())
    }

    /// The score at which 99 positions in 100 are won.
    pub fn clear_win(self) -> i32 {
        let score = self.even_odds * (1.0 + 99f32.ln() / self.steepness()).powf(self.root);
        (score as i32).min(MAX_SCORE)
    }

    fn steepness(self) -> f32 {
        self.root * self.even_odds / self.spread
    }
}

/// Measured when a network is trained.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Calibration {
    /// What an extra man is worth in a level position, in the search's own units.
    pub man: f32,
    /// The curve while two thirds of the pieces or more are on the board.
    pub many: Curve,
    /// The curve once a quarter or fewer are, where a large lead may still be only a draw.
    pub few: Curve,
}

/// The numbers of a [`Calibration`], in order.
pub(super) type Numbers = [f32; size_of::<Calibration>() / size_of::<f32>()];

impl Calibration {
    pub const NEUTRAL: Calibration = {
        let curve = Curve { even_odds: 150.0, spread: 80.0, root: 1.0 };
        Calibration { man: 300.0, many: curve, few: curve }
    };

    pub fn is_valid(&self) -> bool {
        bytemuck::cast::<_, Numbers>(*self).iter().all(|value| (1.0..=10_000.0).contains(value))
    }

    /// The score with a man as 100.
    pub fn hundredths(&self, score: i32) -> i32 {
        (score as f32 * 100.0 / self.man).round() as i32
    }

    /// The inverse of [`Calibration::hundredths`].
    pub fn score_of(&self, hundredths: i32) -> i32 {
        (hundredths as f32 * self.man / 100.0).round() as i32
    }

    /// The curve for a board with this many pieces, or towers.
    pub fn curve(&self, spec: &Spec, pieces: u32) -> Curve {
        let [few, many] = [1.0 / 4.0, 2.0 / 3.0].map(|share| share * (2 * spec.men()) as f32);
        // The curves differ by far more between six and eight pieces than between fourteen and sixteen.
        let lateness = ((1.0 / pieces as f32 - 1.0 / many) / (1.0 / few - 1.0 / many)).clamp(0.0, 1.0);
        let between = |many: f32, few: f32| many + (few - many) * lateness;
        Curve {
            even_odds: between(self.many.even_odds, self.few.even_odds),
            spread: between(self.many.spread, self.few.spread),
            root: between(self.many.root, self.few.root),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_root_bends_the_ends_of_a_curve_and_keeps_its_middle() {
        let [plain, bent] = [1.0, 2.0].map(|root| Curve { even_odds: 100.0, spread: 25.0, root });
        let per_mille =
            |curve: Curve| [-100, 0, 100, 101, 200].map(|score| (1000.0 * curve.win_chance(score)).round());
        assert_eq!(per_mille(plain), [0.0, 18.0, 500.0, 510.0, 982.0]);
        assert_eq!(per_mille(bent), [0.0, 0.0, 500.0, 510.0, 965.0]);
        assert_eq!([plain, bent].map(Curve::clear_win), [214, 247]);
    }
}
