//! What a quiet node's static score says about searching it.

use super::params::Params;
use super::score::Score;

/// No lead in the static score takes more than this off a search.
const MOST_SPARED_PLIES: i32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Forecast {
    /// This bound will do, without a search.
    Settled(Score),
    /// A search that is so many plies shallower will do, if it reaches beta.
    Spares(i32),
}

impl Forecast {
    pub const NONE: Forecast = Forecast::Spares(0);

    #[inline(always)]
    pub fn of(params: &Params, score: Score, is_threatened: bool, beta: Score, depth: i32) -> Forecast {
        // Reverse futility pruning (RFP): the score is far above beta, and further if a piece hangs.
        let margin = params.static_base + params.static_margin * depth;
        let margin = margin + params.threat_margin * Score::from(is_threatened);
        if score - margin >= beta {
            return Forecast::Settled(score - margin / 2);
        }
        // Razoring: the score is far below beta, with few plies left to make that up.
        let most = score + params.razor_margin * (depth + 1);
        if depth <= params.razor_depth && most < beta {
            return Forecast::Settled(most);
        }
        let plies = ((score - beta) * params.spare_rate) >> 10;
        Forecast::Spares(plies.min(MOST_SPARED_PLIES).min(depth - 1).max(0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;

    #[test]
    fn a_bound_lies_between_the_score_and_beta_and_a_shallower_search_keeps_a_ply() {
        let (mut random, mut settled) = (fastrand::Rng::with_seed(1), 0);
        for &variant in Variant::ALL.iter().cycle().take(10_000) {
            let (score, beta, depth) = (random.i32(-500..500), random.i32(-500..500), random.i32(1..10));
            match Forecast::of(&Params::of(variant), score, random.bool(), beta, depth) {
                Forecast::Settled(bound) => {
                    assert!((beta..=score).contains(&bound) || (score..beta).contains(&bound));
                    settled += 1;
                }
                Forecast::Spares(plies) => assert!(plies == 0 || score > beta && (1..depth).contains(&plies)),
            }
        }
        assert!((1000..9000).contains(&settled));
    }
}
