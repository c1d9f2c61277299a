//! What the network says of a position, and the one score that the search makes of it.

use super::{MAX_SCORE, UNITS_PER_LOGIT};

/// ln(1 + e^-x) for each x from 0, in the units of scores. It rounds to 0 before the table ends.
const EXCESS: [u8; 544] = {
    let unit = 1.0 / UNITS_PER_LOGIT as f64;
    let step = 1.0 - unit + unit * unit / 2.0 - unit * unit * unit / 6.0;
    let (mut table, mut index, mut power) = ([0; 544], 0, 1.0);
    while index < table.len() {
        // ln(1 + y) is 2 artanh(y / (2 + y)), of whose series three terms are enough.
        let x = power / (2.0 + power);
        table[index] = (2.0 * (x + x * x * x / 3.0 + x * x * x * x * x / 5.0) / unit + 0.5) as u8;
        (index, power) = (index + 1, power * step);
    }
    table
};

/// The log-odds of a win and of a loss for the side to move, each against half the chance of a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Odds {
    pub win: i32,
    pub loss: i32,
}

impl Odds {
    /// The log-odds of the expected result, in which a draw counts half.
    #[inline(always)]
    pub fn score(self) -> i32 {
        (softplus(self.win) - softplus(self.loss)).clamp(-MAX_SCORE, MAX_SCORE)
    }
}

/// ln(1 + e^x).
#[inline(always)]
fn softplus(x: i32) -> i32 {
    x.max(0) + i32::from(EXCESS[(x.unsigned_abs() as usize).min(EXCESS.len() - 1)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_score_is_the_log_odds_of_the_expected_result() {
        for (win, loss) in
            (-900..900).step_by(37).flat_map(|win| [-700, -150, 0, 333].map(|loss| (win, loss)))
        {
            let [wins, losses] = [win, loss].map(|odds| (f64::from(odds) / 100.0).exp() / 2.0);
            let exact = 100.0 * ((wins + 0.5) / (losses + 0.5)).ln();
            assert!((f64::from(Odds { win, loss }.score()) - exact).abs() < 1.1, "{win} {loss}");
        }
    }

    #[test]
    fn opposite_odds_score_as_the_first() {
        assert!((-MAX_SCORE..=MAX_SCORE).all(|win| Odds { win, loss: -win }.score() == win));
    }
}
