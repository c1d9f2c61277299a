//! Playing below full strength.
//!
//! A weaker level errs as people do. It looks less far ahead and counts every forced capture as a
//! move, so it misses long shots but not a piece left hanging; and it misjudges quiet positions a
//! little, each always in the same way. It never picks a move that it sees to be worse.

use super::limits::MAX_DEPTH;
use super::params::Params;
use super::score::Score;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Skill {
    level: u32,
    /// Varies the misjudgements, so that games at one level differ.
    seed: u64,
}

impl Skill {
    pub const MAX_LEVEL: u32 = 20;
    pub const FULL: Skill = Skill { level: Skill::MAX_LEVEL, seed: 0 };

    pub fn new(level: u32, seed: u64) -> Skill {
        Skill { level: level.min(Skill::MAX_LEVEL), seed }
    }

    #[inline(always)]
    pub fn is_full(self) -> bool {
        self.level == Skill::MAX_LEVEL
    }

    /// The depth is odd. Were the last move the opponent's, it would pick the worst of many
    /// misjudgements, and giving up a man to leave it one move would seem the lesser evil.
    pub(super) fn max_depth(self) -> u32 {
        if self.is_full() { MAX_DEPTH } else { (self.level / 3 + self.level * self.level / 50) | 1 }
    }

    /// Takes away the extensions that find long forcing lines, and the shortcuts that trust a static
    /// score, since this one is misjudged.
    pub(super) fn restrict(self, params: Params) -> Params {
        if self.is_full() {
            return params;
        }
        Params {
            single_reply: 0,
            singular_depth: 99,
            sacrifice_plies: 0,
            threat_margin: 9999,
            razor_depth: 0,
            futility_depth: 0,
            early_steps: 0,
            spare_rate: 0,
            reduction_unguided: 0,
            reduction_cut: 0,
            shortfall_margin: 9999,
            ..params
        }
    }

    /// The error in the static score of the position with this key.
    #[cold]
    pub(super) fn misjudgement(self, key: u64) -> Score {
        let below = (Skill::MAX_LEVEL - self.level) as Score;
        let size = below * below + 5 * below;
        fastrand::Rng::with_seed(key ^ self.seed).i32(-size..=size)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weaker_levels_look_an_odd_number_of_plies_ahead() {
        let depths: Vec<_> = (0..Skill::MAX_LEVEL).map(|level| Skill::new(level, 0).max_depth()).collect();
        assert!(depths.is_sorted() && depths.iter().all(|depth| depth % 2 == 1), "{depths:?}");
        assert_eq!((depths[0], depths[19]), (1, 13));
    }
}
