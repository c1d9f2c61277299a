//! Rating differences from the results of game pairs.

/// How many pairs scored 0, ½, 1, 1½ and 2 wins.
pub(crate) type Pentanomial = [u64; 5];

/// The share of the points that each of those stands for.
pub(super) const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
/// Standard deviations that hold 95% of a normal distribution.
const Z_95: f64 = 1.959_964;

pub(super) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// Infinite for a score of 0 or 1.
fn elo_of(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

/// A logistic Elo difference with its 95% interval.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Elo {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Elo {
    /// The pair is the unit, since its games share an opening and are not independent.
    pub(super) fn of(pairs: &Pentanomial) -> Option<Elo> {
        let count = pairs.iter().sum::<u64>() as f64;
        let average = |of: &dyn Fn(f64) -> f64| {
            pairs.iter().zip(PAIR_SCORES).map(|(&pairs, score)| pairs as f64 * of(score)).sum::<f64>() / count
        };
        let mean = average(&|score| score);
        let variance = average(&|score| (score - mean).powi(2));
        // Equal results show no spread, yet up to 3 in `count` could have gone otherwise.
        let margin = if variance > 0.0 { Z_95 * (variance / count).sqrt() } else { 1.5 / count };
        (count > 0.0).then(|| Elo {
            value: elo_of(mean),
            low: elo_of(mean - margin),
            high: elo_of(mean + margin),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_comes_from_the_pairs() {
        // A mean of 0.625 and a standard deviation of 0.125, over 100 pairs.
        let Elo { value, low, high } = Elo::of(&[0, 0, 50, 50, 0]).unwrap();
        assert_eq!(format!("{low:.1} {value:.1} {high:.1}"), "70.8 88.7 107.2");
    }

    #[test]
    fn few_or_identical_pairs_claim_no_certainty() {
        assert!(Elo::of(&[0; 5]).is_none());
        assert!(Elo::of(&[0, 0, 10, 0, 0]).unwrap().high > 100.0);
        let sweep = Elo::of(&[0, 0, 0, 0, 10]).unwrap();
        assert!(sweep.value == f64::INFINITY && sweep.low.is_finite());
    }
}
