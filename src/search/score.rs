//! The scale of scores, for the side to move.
//!
//! From zero outwards: static scores, table wins that a move count may draw, table wins without a
//! distance, and wins in a known number of plies.

use std::fmt;

use crate::eval::{Calibration, MAX_SCORE};
use crate::tables::Wdl;

pub(crate) type Score = i32;

pub(crate) const DRAW: Score = 0;
/// The game is won now. A win `n` plies away scores `WIN - n`.
pub(crate) const WIN: Score = 32_000;
pub(crate) const INFINITE: Score = WIN + 1;
/// Scores from here up are wins with a distance.
pub(crate) const COUNTED_WIN: Score = WIN - 2000;
/// A win from the tables at the root. One found `n` plies into the search scores `TABLE_WIN - n`.
pub(crate) const TABLE_WIN: Score = 20_000;
/// Scores from here up are certain wins.
pub(crate) const CERTAIN_WIN: Score = TABLE_WIN - 2000;
/// A root move whose table win a move count may draw scores this, less the way to its next capture or
/// crowning. That is above any static score.
pub(super) const DOUBTFUL_WIN: Score = MAX_SCORE + 1000;

#[inline(always)]
pub(crate) const fn win_in(plies: usize) -> Score {
    WIN - plies as Score
}

#[inline(always)]
pub(crate) const fn is_certain(score: Score) -> bool {
    score.abs() >= CERTAIN_WIN
}

/// Counts a certain result from `plies` further up the tree, or further down if that is negative.
#[inline(always)]
pub(crate) const fn moved_up(score: Score, plies: i32) -> Score {
    if is_certain(score) { score - score.signum() * plies } else { score }
}

/// The score of a result whose win is worth `win`.
#[inline(always)]
pub(crate) const fn signed(wdl: Wdl, win: Score) -> Score {
    wdl.sign() * win
}

/// A score as people read it. It displays as `+0.35`, `win` or `loss in 4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// In hundredths of a man. A table win without a distance is a little under 90 men.
    Hundredths(i32),
    /// The game ends after this many plies; positive for a win.
    Ends(i32),
}

impl Verdict {
    const TABLE_WIN: i32 = 9000;
    const LARGEST_ESTIMATE: i32 = 5000;

    pub(crate) fn new(score: Score, calibration: &Calibration) -> Verdict {
        match score.abs() {
            size @ COUNTED_WIN.. => Verdict::Ends(score.signum() * (WIN - size)),
            size @ CERTAIN_WIN.. => {
                Verdict::Hundredths(score.signum() * (size - TABLE_WIN + Self::TABLE_WIN))
            }
            _ => Verdict::Hundredths(
                calibration.hundredths(score).clamp(-Self::LARGEST_ESTIMATE, Self::LARGEST_ESTIMATE),
            ),
        }
    }

    /// Back in the search's own units, each kind of score within its own range.
    pub(crate) fn to_score(self, calibration: &Calibration) -> Score {
        match self {
            Verdict::Ends(plies) => plies.signum() * (WIN - plies.abs()).max(COUNTED_WIN),
            Verdict::Hundredths(value) if value.abs() > Self::LARGEST_ESTIMATE => {
                value.signum() * (value.abs() - Self::TABLE_WIN + TABLE_WIN).clamp(CERTAIN_WIN, TABLE_WIN)
            }
            Verdict::Hundredths(value) => calibration.score_of(value).clamp(-DOUBTFUL_WIN, DOUBTFUL_WIN),
        }
    }

    /// The moves that the side to move still makes, negative if it loses.
    pub(crate) fn moves_to_end(plies: i32) -> i32 {
        plies.signum() * ((plies.abs() + 1) / 2)
    }

    /// One number for either kind: the end of the game is 100 men, less a hundredth for each ply.
    pub fn as_hundredths(self) -> i32 {
        match self {
            Verdict::Hundredths(value) => value,
            Verdict::Ends(plies) => plies.signum() * 10_000 - plies,
        }
    }

    /// The same score for the other side.
    #[must_use]
    pub fn negated(self) -> Verdict {
        match self {
            Verdict::Hundredths(value) => Verdict::Hundredths(-value),
            Verdict::Ends(plies) => Verdict::Ends(-plies),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = |value: i32| if value > 0 { "win" } else { "loss" };
        f.pad(&match *self {
            Verdict::Hundredths(value) if value.abs() > Self::LARGEST_ESTIMATE => word(value).to_owned(),
            Verdict::Hundredths(value) => format!("{:+.2}", f64::from(value) / 100.0),
            Verdict::Ends(plies) => format!("{} in {}", word(plies), Self::moves_to_end(plies).abs()),
        })
    }
}

#[test]
fn a_shown_score_keeps_its_kind_and_size_whatever_a_man_is_worth() {
    let shown =
        [-3, 1, 40].map(Verdict::Ends).into_iter().chain([-9000, -250, 0, 7, 8990].map(Verdict::Hundredths));
    for verdict in shown {
        for man in [100.0, 300.0, 700.0] {
            let calibration = Calibration { man, ..Calibration::NEUTRAL };
            assert_eq!(Verdict::new(verdict.to_score(&calibration), &calibration), verdict);
        }
    }
    let huge_men = Calibration { man: 10_000.0, ..Calibration::NEUTRAL };
    assert!(!is_certain(Verdict::Hundredths(5000).to_score(&huge_men)));
}
