//! What a node's static score, or a shallower search of it, says about searching it.

use super::hash::{Bound, Entry};
use super::params::Params;
use super::score::{Score, is_certain};

/// No lead in the static score takes more than this off a search.
const MOST_SPARED_PLIES: i32 = 4;
/// A search that lacks more plies than this stands in for no deeper one.
const MOST_LACKING_PLIES: i32 = 4;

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

/// An upper bound that will do, if a shallower search has fallen far short of beta. Believing one that is
/// far above beta gains nothing, since a single move soon confirms that.
#[inline(always)]
pub(super) fn shortfall(params: &Params, entry: &Entry, beta: Score, depth: i32) -> Option<Score> {
    let lacking = depth - entry.depth;
    let most = entry.score + params.shortfall_margin * lacking;
    let is_short = (entry.bound != Bound::Lower) & (most + params.shortfall_margin < beta);
    (is_short & (1..=MOST_LACKING_PLIES).contains(&lacking) && !is_certain(entry.score) && !is_certain(beta))
        .then_some(most)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;
    use crate::search::ordering::Ends;
    use crate::search::score::TABLE_WIN;

    #[test]
    fn a_shallower_search_stands_in_only_for_a_guess_that_it_misses_by_far() {
        let bound = |score, bound, beta, depth| {
            shortfall(
                &Params::of(Variant::Russian),
                &Entry { score, bound, depth: 5, best: Ends::NONE },
                beta,
                depth,
            )
        };
        assert_eq!(bound(-200, Bound::Upper, 0, 7), Some(-140));
        assert_eq!(bound(-80, Bound::Upper, 0, 7), None);
        assert_eq!(bound(-200, Bound::Lower, 0, 7), None);
        assert_eq!(bound(-900, Bound::Upper, 0, 12), None);
        assert_eq!(bound(-200, Bound::Upper, TABLE_WIN, 7), None);
    }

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
