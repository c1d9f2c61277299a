//! The chances of each result under best play. Everything that shows or compares chances uses this type.

use std::ops::Neg;

use super::score::Score;
use crate::eval::Curve;
use crate::tables::Wdl;

const RESULTS: [Wdl; 3] = [Wdl::Win, Wdl::Draw, Wdl::Loss];
/// An estimate rules out no result, so that only what is certain looks it.
const LEAST: f32 = 1e-4;
/// From this chance on, a result is given as the verdict.
const NEARLY_SURE: f32 = 0.9;

/// The chances of a win, a draw and a loss.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Chances([f32; 3]);

impl Chances {
    /// Of a win in theory that a move count may draw. `docs/tables.md` has the measurement.
    pub const WIN_IN_DOUBT: Chances = Chances([0.95, 0.05, 0.0]);

    /// Of a win that only lidraughts' counts might draw, as they do fewer than one in a thousand.
    pub const WIN_ALL_BUT_CERTAIN: Chances = Chances([0.999, 0.001, 0.0]);

    pub fn certain(result: Wdl) -> Chances {
        Chances(RESULTS.map(|other| f32::from(other == result)))
    }

    pub fn estimated(curve: Curve, score: Score) -> Chances {
        let [win, loss] =
            [score, -score].map(|score| curve.win_chance(score).clamp(LEAST, 1.0 - 2.0 * LEAST));
        Chances([win, (1.0 - win - loss).max(LEAST), loss])
    }

    /// Those of a game whose boards add up, as in Vigman. `lead` is the boards already won less those lost.
    pub fn sum(lead: i32, boards: impl Iterator<Item = Chances>) -> Chances {
        let mut leads = vec![(lead, 1.0)];
        for board in boards {
            let after = |&(lead, so_far): &(i32, f32)| {
                RESULTS.map(|result| (lead + result.sign(), so_far * board.of(result)))
            };
            leads = leads.iter().flat_map(after).collect();
        }
        let total =
            |result| leads.iter().filter(|(lead, _)| Wdl::by_sign(*lead) == result).map(|end| end.1).sum();
        Chances(RESULTS.map(total))
    }

    pub fn of(self, result: Wdl) -> f32 {
        self.0[Wdl::Win as usize - result as usize]
    }

    /// The share of a point.
    pub fn expected(self) -> f32 {
        self.of(Wdl::Win) + self.of(Wdl::Draw) / 2.0
    }

    pub fn likeliest(self) -> Wdl {
        RESULTS.into_iter().max_by(|&a, &b| self.of(a).total_cmp(&self.of(b))).unwrap_or(Wdl::Draw)
    }

    /// The result, if it is nearly sure.
    pub fn verdict(self) -> Option<Wdl> {
        Some(self.likeliest()).filter(|&result| self.of(result) >= NEARLY_SURE)
    }

    /// The result, if no other can come about.
    pub fn result(self) -> Option<Wdl> {
        (self.0.iter().filter(|&&chance| chance > 0.0).count() == 1).then(|| self.likeliest())
    }

    /// They add up to 1,000, which a single one reaches only if it is certain.
    pub fn per_mille(self) -> [u32; 3] {
        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| self.0[a].total_cmp(&self.0[b]));
        let [least, middle, most] = order;
        let mut shares = self.0.map(|chance| (chance * 1000.0).round() as u32);
        shares[middle] = shares[middle].max(u32::from(self.result().is_none()));
        shares[most] = 1000 - shares[middle] - shares[least];
        shares
    }
}

impl From<[u32; 3]> for Chances {
    fn from(per_mille: [u32; 3]) -> Chances {
        Chances(per_mille.map(|share| share as f32 / 1000.0))
    }
}

/// The same chances for the other side.
impl Neg for Chances {
    type Output = Chances;

    fn neg(self) -> Chances {
        let [win, draw, loss] = self.0;
        Chances([loss, draw, win])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CURVE: Curve = Curve { even_odds: 120.0, spread: 20.0, root: 1.0 };

    #[test]
    fn only_a_certain_result_gets_a_thousand() {
        for score in (-5000..=5000).step_by(7) {
            let shares = Chances::estimated(CURVE, score).per_mille();
            assert!(shares.iter().sum::<u32>() == 1000 && !shares.contains(&1000), "{score}: {shares:?}");
            assert_eq!(Chances::from(shares).result(), None);
        }
        assert_eq!(
            RESULTS.map(|it| Chances::certain(it).per_mille()),
            [[1000, 0, 0], [0, 1000, 0], [0, 0, 1000]]
        );
    }

    #[test]
    fn boards_add_up_by_their_results() {
        let [won, level, lost] = [900, 0, -400].map(|score| Chances::estimated(CURVE, score));
        let sum = |lead, boards: &[Chances]| Chances::sum(lead, boards.iter().copied());
        assert_eq!(sum(0, &[won, lost]).verdict(), Some(Wdl::Draw));
        assert_eq!(sum(0, &[won, level]).verdict(), Some(Wdl::Win));
        assert_eq!(sum(-1, &[level]).verdict(), Some(Wdl::Loss));
        assert_eq!(sum(-1, &[Chances::certain(Wdl::Win)]).result(), Some(Wdl::Draw));
        assert_eq!(sum(0, &[Chances::certain(Wdl::Win), level]).result(), None);
        assert_eq!(sum(1, &[Chances::WIN_IN_DOUBT]).result(), Some(Wdl::Win));
    }
}
