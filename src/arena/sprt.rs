//! The sequential probability ratio test, generalised, over game pairs.

use super::elo::{PAIR_SCORES, Pentanomial, expected_score};
use super::settings::Setting;

/// Stands in for a count of zero, so that a result not yet seen stays possible.
const UNSEEN: f64 = 1e-3;

/// Tests H0, that the first engine is `elo0` stronger, against H1, that it is `elo1` stronger.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when H0 holds.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 holds.
    pub beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    H0,
    H1,
    Undecided,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["H0", "H1", "undecided"][self as usize]
    }
}

impl Sprt {
    pub fn read(words: &[String]) -> Result<Sprt, String> {
        let mut test = Sprt { elo0: 0.0, elo1: 5.0, alpha: 0.05, beta: 0.05 };
        for word in words {
            let setting = Setting::read(word)?;
            match setting.key {
                "elo0" => test.elo0 = setting.number(-1000.0..=1000.0)?,
                "elo1" => test.elo1 = setting.number(-1000.0..=1000.0)?,
                "alpha" => test.alpha = setting.number(0.000_001..=0.49)?,
                "beta" => test.beta = setting.number(0.000_001..=0.49)?,
                _ => return Err(setting.unknown("elo0, elo1, alpha, beta")),
            }
        }
        if test.elo0 < test.elo1 { Ok(test) } else { Err("elo0 must be less than elo1".into()) }
    }

    /// Wald's bounds: H0 is accepted at the first, H1 at the second.
    pub fn bounds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    /// The log-likelihood ratio of H1 to H0.
    pub fn llr(&self, pairs: &Pentanomial) -> f64 {
        let counts = pairs.map(|count| (count as f64).max(UNSEEN));
        likelihood(&counts, expected_score(self.elo1)) - likelihood(&counts, expected_score(self.elo0))
    }

    pub(super) fn verdict(&self, pairs: &Pentanomial) -> Verdict {
        let (lower, upper) = self.bounds();
        match self.llr(pairs) {
            llr if llr <= lower => Verdict::H0,
            llr if llr >= upper => Verdict::H1,
            _ => Verdict::Undecided,
        }
    }
}

/// The log-likelihood, up to a constant, of the likeliest distribution of pairs with this mean.
///
/// That distribution divides each observed frequency by `1 + tilt × (score − mean)`. Unlike the
/// normal approximation, it is not misled by the small variance of the first few pairs.
fn likelihood(counts: &[f64; 5], mean: f64) -> f64 {
    let terms = || counts.iter().zip(PAIR_SCORES).map(|(count, score)| (count, score - mean));
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..44 {
        let tilt = f64::midpoint(low, high);
        let excess: f64 = terms().map(|(count, gap)| count * gap / (1.0 + tilt * gap)).sum();
        *if excess > 0.0 { &mut low } else { &mut high } = tilt;
    }
    -terms().map(|(count, gap)| count * (f64::midpoint(low, high) * gap).ln_1p()).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRIALS: u32 = 1000;

    /// Whether a test between engines `elo` apart accepts H1. `shape` is the pairs of equal engines.
    fn accepts_h1(test: &Sprt, elo: f64, shape: [f64; 5], random: &mut fastrand::Rng) -> bool {
        // Moving a share of the pairs from a ½ to 1½ wins raises the score by half that share.
        let moved = 2.0 * (expected_score(elo) - 0.5);
        let chances = [shape[0], shape[1] - moved, shape[2], shape[3] + moved, shape[4]];
        let mut pairs = [0; 5];
        while test.verdict(&pairs) == Verdict::Undecided {
            let mut roll = random.f64();
            let result = chances.iter().position(|chance| {
                roll -= chance;
                roll < 0.0
            });
            pairs[result.unwrap_or(2)] += 1;
        }
        test.verdict(&pairs) == Verdict::H1
    }

    #[test]
    fn error_rates_hold_on_simulated_matches() {
        let test = Sprt { elo0: 0.0, elo1: 20.0, alpha: 0.05, beta: 0.10 };
        let mut random = fastrand::Rng::with_seed(1);
        for shape in [[0.005, 0.095, 0.8, 0.095, 0.005], [0.05, 0.25, 0.4, 0.25, 0.05]] {
            for (elo, wrong, promised) in [(test.elo0, true, test.alpha), (test.elo1, false, test.beta)] {
                let errors =
                    (0..TRIALS).filter(|_| accepts_h1(&test, elo, shape, &mut random) == wrong).count();
                let rate = errors as f64 / f64::from(TRIALS);
                let noise = 3.0 * (promised * (1.0 - promised) / f64::from(TRIALS)).sqrt();
                println!("{shape:?} at {elo} Elo: {rate} wrong, {promised} promised");
                assert!(rate < promised + noise && rate > promised / 3.0);
            }
        }
    }

    #[test]
    fn large_samples_agree_with_the_normal_approximation() {
        let test = Sprt::read(&[]).unwrap();
        let (mean, variance, score1) = (0.505, 0.036_225, expected_score(5.0));
        let normal = 10_000.0 * (score1 - 0.5) * (2.0 * mean - 0.5 - score1) / (2.0 * variance);
        assert!((test.llr(&[200, 2000, 5400, 2200, 200]) - normal).abs() < 0.05);
    }
}
