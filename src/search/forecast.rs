//! What a node's static score, or a shallower search of it, says about searching it.

use super::hash::{Bound, Entry};
use super::params::Params;
use super::score::{INFINITE, Score, is_certain};

/// No lead in the static score takes more than this off a search.
const MOST_SPARED_PLIES: i32 = 4;
/// A search that lacks more plies than this stands in for no deeper one.
const MOST_LACKING_PLIES: i32 = 4;
/// Only this near the horizon is a step left out merely for coming late.
const LATE_STEP_DEPTH: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Forecast {
    /// This bound will do, without a search.
    Settled(Score),
    /// A search that is `spared` plies shallower will do, if it reaches beta.
    Open { static_score: Score, spared: i32 },
}

impl Forecast {
    pub const NONE: Forecast = Forecast::Open { static_score: INFINITE, spared: 0 };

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
        Forecast::Open { static_score: score, spared: plies.min(MOST_SPARED_PLIES).min(depth - 1).max(0) }
    }
}

/// The steps of a node that are left out, unless they offer a capture. Only an offer can turn a game quickly.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Futility {
    /// Those of this rank in the order, and later ones.
    pub first_rank: usize,
    /// The most that they are taken to be worth, which is less than beta.
    pub most: Score,
}

impl Futility {
    /// Futility pruning of all such steps far below beta, and late-move pruning (LMP) anywhere below it.
    #[inline(always)]
    pub fn of(params: &Params, static_score: Score, beta: Score, depth: i32) -> Futility {
        let most = static_score + params.futility_base + params.futility_margin * depth;
        if (depth <= params.futility_depth) & (most < beta) {
            return Futility { first_rank: 0, most };
        }
        let is_pruned = (params.early_steps > 0) & (depth <= LATE_STEP_DEPTH) & (static_score < beta);
        let first_rank = if is_pruned { (params.early_steps * depth) as usize } else { usize::MAX };
        Futility { first_rank, most: static_score }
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
    fn steps_are_left_out_only_below_beta_and_near_the_horizon() {
        let params = Params { futility_depth: 5, early_steps: 3, ..Params::of(Variant::Russian) };
        let futility = |score, depth| Futility::of(&params, score, 0, depth);
        assert_eq!(futility(-300, 4), Futility { first_rank: 0, most: -160 });
        assert_eq!(futility(-20, 2), Futility { first_rank: 6, most: -20 });
        for (score, depth) in [(0, 1), (INFINITE, 1), (-20, 4), (-900, 6)] {
            assert_eq!(futility(score, depth).first_rank, usize::MAX, "{score} at {depth}");
        }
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
                Forecast::Open { spared, .. } => {
                    assert!(spared == 0 || score > beta && (1..depth).contains(&spared))
                }
            }
        }
        assert!((1000..9000).contains(&settled));
    }
}
