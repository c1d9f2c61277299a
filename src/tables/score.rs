//! What a table says about a position, and how that follows from its successors.

use std::fmt;
use std::ops::Neg;

use crate::rules::draws::{SHORTEST_COUNT, both_have_kings, is_lidraughts};
use crate::rules::{Board, BoardMove, Color, DrawRules, MoveCounts, Outcome, Tops};

/// Distances to the end of the game are kept for at most this many pieces.
pub(super) const MATE_PIECES: u32 = 5;

/// Distances to conversion from here up mark wins that a move count may draw.
pub(super) const SLOW: u16 = 128;

/// A result for the side to move, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wdl {
    /// The other side wins.
    Loss,
    /// Neither side can force a win.
    Draw,
    /// The side to move wins.
    Win,
}

impl Wdl {
    pub(crate) fn by_sign(lead: i32) -> Wdl {
        [Wdl::Loss, Wdl::Draw, Wdl::Win][(lead.signum() + 1) as usize]
    }

    /// How a game has ended for `side`.
    pub(crate) fn of(outcome: Outcome, side: Color) -> Wdl {
        Wdl::by_sign(i32::from(outcome.points(side)) - i32::from(outcome.points(!side)))
    }

    /// 1 for a win, 0 for a draw and −1 for a loss.
    #[inline(always)]
    pub(crate) const fn sign(self) -> i32 {
        self as i32 - Wdl::Draw as i32
    }
}

/// The same result for the other side.
impl Neg for Wdl {
    type Output = Wdl;

    fn neg(self) -> Wdl {
        Wdl::by_sign(-self.sign())
    }
}

impl fmt::Display for Wdl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Wdl::Loss => "loss",
            Wdl::Draw => "draw",
            Wdl::Win => "win",
        })
    }
}

/// A result for the side to move, worst first. `Win` and `Loss` hold under the move counts too, if
/// those stand at zero. The slow ones are known to hold only without the counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(i8)]
pub(super) enum Class {
    Loss = -2,
    SlowLoss,
    Draw,
    SlowWin,
    Win,
}

impl Class {
    #[inline(always)]
    pub fn wdl(self) -> Wdl {
        match self {
            Class::Loss | Class::SlowLoss => Wdl::Loss,
            Class::Draw => Wdl::Draw,
            Class::SlowWin | Class::Win => Wdl::Win,
        }
    }

    #[inline(always)]
    pub fn is_slow(self) -> bool {
        matches!(self, Class::SlowLoss | Class::SlowWin)
    }

    /// The worth, by [`Metric::Conversion`], of converting into a position of this class.
    #[inline(always)]
    pub fn score(self) -> Score {
        [Score::loss(0), Score::loss(SLOW), Score::DRAW, Score::win(SLOW), Score::win(0)]
            [(self as i8 + 2) as usize]
    }
}

impl Neg for Class {
    type Output = Class;

    #[inline(always)]
    fn neg(self) -> Class {
        [Class::Win, Class::SlowWin, Class::Draw, Class::SlowLoss, Class::Loss][(self as i8 + 2) as usize]
    }
}

/// A result with a distance in plies. Higher is better for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score(pub i16);

impl Score {
    pub const DRAW: Score = Score(0);
    pub const MAX_DISTANCE: u16 = 4095;
    const TOP: i16 = 8192;

    #[inline(always)]
    pub const fn win(distance: u16) -> Score {
        Score(Score::TOP - distance as i16)
    }

    #[inline(always)]
    pub const fn loss(distance: u16) -> Score {
        Score(distance as i16 - Score::TOP)
    }

    /// The score of a side that has no move.
    #[inline(always)]
    pub const fn without_move<B: Board>() -> Score {
        if B::SPEC.giveaway { Score::win(0) } else { Score::loss(0) }
    }

    /// Above [`Score::MAX_DISTANCE`] for a draw.
    #[inline(always)]
    pub fn distance(self) -> u16 {
        (Score::TOP - self.0.abs()) as u16
    }

    /// The class of a score by [`Metric::Conversion`].
    #[inline(always)]
    pub fn class(self) -> Class {
        let grade = if self.distance() < SLOW { Class::Win } else { Class::SlowWin };
        match self.0 {
            0 => Class::Draw,
            1.. => grade,
            _ => -grade,
        }
    }

    #[inline(always)]
    fn at(self, distance: u16) -> Score {
        Score(self.0.signum() * Score::win(distance).0)
    }
}

impl Neg for Score {
    type Output = Score;

    #[inline(always)]
    fn neg(self) -> Score {
        Score(-self.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.class().wdl() {
            Wdl::Draw => f.write_str("a draw"),
            wdl => write!(f, "a {wdl} at distance {}", self.distance()),
        }
    }
}

/// What a distance measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Metric {
    /// Plies until a capture is due, a man is crowned or the game ends. It is below [`SLOW`] only
    /// if this stretch and every later one fit the move counts.
    Conversion,
    /// Plies until the game ends.
    Mate,
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Metric::Conversion => "conversion",
            Metric::Mate => "the end",
        })
    }
}

impl Metric {
    /// The metrics kept for this many pieces. The first one gives the classes.
    pub fn kept_for(pieces: u32) -> &'static [Metric] {
        if pieces <= MATE_PIECES { &[Metric::Conversion, Metric::Mate] } else { &[Metric::Conversion] }
    }

    /// The score of a position without a capture, given that of its best move.
    #[inline(always)]
    pub fn after_step<B: Board>(self, tops: &Tops, best: Score) -> Score {
        if best == Score::DRAW {
            return best;
        }
        let plies = best.distance() + 1;
        let in_time = self == Metric::Mate
            || plies <= SHORTEST_COUNT
            || fits::<B>(tops, MoveCounts::default(), plies, DrawRules::Fmjd);
        best.at(if in_time { plies } else { plies.max(SLOW) })
    }

    /// The score of a position with a capture due, given that of its best move.
    #[inline(always)]
    pub fn after_capture(self, best: Score) -> Score {
        if self == Metric::Mate && best != Score::DRAW { best.at(best.distance() + 1) } else { best }
    }
}

/// Whether a move changes the material, which restarts every count.
#[inline(always)]
pub(super) fn converts(mv: impl BoardMove) -> bool {
    mv.is_capture() || mv.crowns()
}

/// Whether no count can end the game before a conversion that is `plies` away. It assumes the
/// worst: that no man moves, and that a lone king on the long diagonal stays there.
#[inline(always)]
pub(super) fn fits<B: Board>(tops: &Tops, counts: MoveCounts, plies: u16, rules: DrawRules) -> bool {
    // A side without a king moves a man every turn, and the other counts need two kings.
    let last_to_move = if plies % 2 == 1 { *tops } else { tops.passed() };
    let left = || counts.plies_left::<B>(&last_to_move, rules);
    // lidraughts draws even when a capture is due, and sooner if a lone king reaches the long diagonal.
    let on_lidraughts =
        || plies < left() && (tops.occupied().count_ones() != 4 || counts.outlast_diagonal(plies));
    !both_have_kings(tops) || if is_lidraughts::<B>(rules) { on_lidraughts() } else { plies <= left() }
}
