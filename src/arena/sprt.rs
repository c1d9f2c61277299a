//! The sequential probability ratio test, generalised, over game pairs.

use std::f64::consts::{LN_10, SQRT_2};

use super::elo::{PAIR_SCORES, Pentanomial, expected_score};
use super::settings::Setting;

/// Stands in for a count of zero, so that a result not yet seen stays possible.
const UNSEEN: f64 = 1e-3;

/// Normalised Elo for each standard deviation of a game that the score lies above a half.
const NORMALIZED_SCALE: f64 = 800.0 / LN_10;
/// Larger bounds are far from any test, and the fit of [`normalized_likelihood`] may not settle.
const MAX_NORMALIZED: f64 = 100.0;

/// The unit of a test's bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Model {
    Logistic,
    /// Van den Bergh's normalised Elo, with which a test's length does not depend on the draw rate.
    Normalized,
}

impl Model {
    pub fn name(self) -> &'static str {
        ["logistic", "normalized"][self as usize]
    }

    fn read(setting: Setting) -> Result<Model, String> {
        let found =
            [Model::Logistic, Model::Normalized].into_iter().find(|model| model.name() == setting.value);
        found.ok_or_else(|| setting.must_be("logistic or normalized"))
    }
}

/// Tests H0, that the first engine is `elo0` stronger, against H1, that it is `elo1` stronger.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting H1 when H0 holds.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 holds.
    pub beta: f64,
    pub model: Model,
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
        let mut test = Sprt { elo0: 0.0, elo1: 5.0, alpha: 0.05, beta: 0.05, model: Model::Logistic };
        for word in words {
            let setting = Setting::read(word)?;
            match setting.key {
                "elo0" => test.elo0 = setting.number(-1000.0..=1000.0)?,
                "elo1" => test.elo1 = setting.number(-1000.0..=1000.0)?,
                "alpha" => test.alpha = setting.number(0.000_001..=0.49)?,
                "beta" => test.beta = setting.number(0.000_001..=0.49)?,
                "model" => test.model = Model::read(setting)?,
                _ => return Err(setting.unknown("elo0, elo1, alpha, beta, model")),
            }
        }
        if test.model == Model::Normalized && test.elo0.abs().max(test.elo1.abs()) > MAX_NORMALIZED {
            return Err(format!("normalized bounds must lie within ±{MAX_NORMALIZED}"));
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
        let likelihood = |elo| match self.model {
            Model::Logistic => tilt(&counts, PAIR_SCORES.map(|score| score - expected_score(elo))).likelihood,
            Model::Normalized => normalized_likelihood(&counts, elo * SQRT_2 / NORMALIZED_SCALE),
        };
        likelihood(self.elo1) - likelihood(self.elo0)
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

/// A distribution of pairs, and its log-likelihood up to a constant.
struct Fit {
    chances: [f64; 5],
    likelihood: f64,
}

/// The likeliest distribution under which `gaps` average zero (empirical likelihood).
///
/// It divides each observed frequency by `1 + tilt × gap`. Unlike the normal approximation, it is not
/// misled by the small variance of the first few pairs.
fn tilt(counts: &[f64; 5], gaps: [f64; 5]) -> Fit {
    let terms = || counts.iter().zip(gaps);
    let extreme = |pick: fn(f64, f64) -> f64| gaps.into_iter().fold(0.0, pick);
    let (mut low, mut high) = (-1.0 / extreme(f64::max), -1.0 / extreme(f64::min));
    for _ in 0..44 {
        let tilt = f64::midpoint(low, high);
        let excess: f64 = terms().map(|(count, gap)| count * gap / (1.0 + tilt * gap)).sum();
        *if excess > 0.0 { &mut low } else { &mut high } = tilt;
    }
    let tilt = f64::midpoint(low, high);
    let weights: [f64; 5] = std::array::from_fn(|result| counts[result] / (1.0 + tilt * gaps[result]));
    Fit {
        chances: weights.map(|weight| weight / weights.iter().sum::<f64>()),
        likelihood: -terms().map(|(count, gap)| count * (tilt * gap).ln_1p()).sum::<f64>(),
    }
}

/// Of the likeliest distribution whose mean lies `t` standard deviations above a half. That
/// condition is not linear, so it is replaced by its tangent at the last fit until the fit settles.
fn normalized_likelihood(counts: &[f64; 5], t: f64) -> f64 {
    let mut fit = Fit { chances: [0.2; 5], likelihood: 0.0 };
    for _ in 0..20 {
        let average = |of: &dyn Fn(f64) -> f64| {
            fit.chances.iter().zip(PAIR_SCORES).map(|(chance, score)| chance * of(score)).sum::<f64>()
        };
        let mean = average(&|score| score);
        let deviation = average(&|score| (score - mean).powi(2)).sqrt();
        let gap = |score: f64| score - 0.5 - t * f64::midpoint(deviation, (score - mean).powi(2) / deviation);
        fit = tilt(counts, PAIR_SCORES.map(gap));
    }
    fit.likelihood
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
        let test = Sprt { elo0: 0.0, elo1: 20.0, alpha: 0.05, beta: 0.10, model: Model::Logistic };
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

    fn normalized(elo0: f64, elo1: f64) -> Sprt {
        Sprt { elo0, elo1, ..Sprt::read(&["model=normalized".into()]).unwrap() }
    }

    #[test]
    fn the_normalized_model_agrees_with_its_normal_approximation() {
        let [t, t1] = [0.005 / f64::sqrt(0.036_225), 5.0 * SQRT_2 / NORMALIZED_SCALE];
        let normal = 5_000.0 * ((1.0 + t * t) / (1.0 + (t - t1).powi(2))).ln();
        assert!((normalized(0.0, 5.0).llr(&[200, 2000, 5400, 2200, 200]) - normal).abs() < 0.05);
    }

    #[test]
    fn lopsided_results_point_the_right_way_in_the_normalized_model() {
        for bound in [1.0, 5.0, 30.0, MAX_NORMALIZED] {
            for count in [1, 10, 1000, 1_000_000] {
                let llr = |pairs: [u64; 5]| normalized(0.0, bound).llr(&pairs.map(|share| share * count));
                for pairs in
                    [[1, 0, 0, 0, 0], [0, 1, 0, 0, 0], [0, 0, 1, 0, 0], [0, 1, 9, 0, 0], [1, 0, 0, 0, 1]]
                {
                    assert!(
                        llr(pairs) < 0.0 && llr(pairs).is_finite(),
                        "{bound} {count} {pairs:?}: {}",
                        llr(pairs)
                    );
                }
                for pairs in [[0, 0, 0, 0, 1], [0, 0, 0, 1, 0], [0, 0, 1, 1, 0]] {
                    assert!(
                        llr(pairs) > 0.0 && llr(pairs).is_finite(),
                        "{bound} {count} {pairs:?}: {}",
                        llr(pairs)
                    );
                }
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
