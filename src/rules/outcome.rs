//! How a game can end.

use std::cmp::Ordering;
use std::fmt;

use super::piece::Color;

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The side to move has no move.
    NoMove,
    /// A side is down to one piece under [`Rules::last_piece_loses`].
    LastPiece,
    /// Article 7.2.3: a position stands for the third time.
    Repetition,
    /// Article 7.2.4: three or more kings have not taken a lone king in 15 moves.
    ThreeKings,
    /// Article 7.2.5: only kings have moved for 15 moves, or 50 in Laska.
    KingMoves,
    /// Article 7.2.6: the material of an ending has not changed for 30 or 60 moves.
    UnchangedMaterial,
    /// Article 7.2.7: a lone king has held the long diagonal against three pieces for 5 moves.
    LongDiagonal,
    /// Article 7.2.8: one or two pieces have faced a lone king for 5 moves.
    TwoAgainstKing,
    /// Both of Vigman's games are over.
    BothGamesOver,
}

impl Reason {
    /// A name that never changes, for programs that translate the reason.
    pub(crate) const fn code(self) -> &'static str {
        match self {
            Reason::NoMove => "no_move",
            Reason::LastPiece => "last_piece",
            Reason::Repetition => "repetition",
            Reason::ThreeKings => "three_kings",
            Reason::KingMoves => "king_moves",
            Reason::UnchangedMaterial => "unchanged_material",
            Reason::LongDiagonal => "long_diagonal",
            Reason::TwoAgainstKing => "two_against_king",
            Reason::BothGamesOver => "both_games_over",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Reason::NoMove => "no move left",
            Reason::LastPiece => "one piece left",
            Reason::Repetition => "threefold repetition (7.2.3)",
            Reason::ThreeKings => "three kings did not take a lone king (7.2.4)",
            Reason::KingMoves => "king moves only (7.2.5)",
            Reason::UnchangedMaterial => "unchanged material (7.2.6)",
            Reason::LongDiagonal => "lone king on the long diagonal (7.2.7)",
            Reason::TwoAgainstKing => "one or two pieces against a lone king (7.2.8)",
            Reason::BothGamesOver => "both games are over",
        })
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    points: [u8; 2],
    reason: Reason,
}

impl Outcome {
    pub(super) fn new(winner: Option<Color>, reason: Reason) -> Outcome {
        let points = |side| winner.map_or(1, |winner| if winner == side { 2 } else { 0 });
        Outcome { points: [points(Color::White), points(Color::Black)], reason }
    }

    /// The result of Vigman's game, from those of its boards.
    pub(super) fn sum(boards: impl Iterator<Item = Outcome>) -> Outcome {
        let add = |[white, black]: [u8; 2], end: Outcome| [white + end.points[0], black + end.points[1]];
        Outcome { points: boards.fold([0; 2], add), reason: Reason::BothGamesOver }
    }

    /// Two for a win and one for a draw; in Vigman, the sum over both games.
    pub fn points(&self, side: Color) -> u8 {
        self.points[side as usize]
    }

    /// The side with more points, or `None` for a draw.
    pub fn winner(&self) -> Option<Color> {
        match self.points[0].cmp(&self.points[1]) {
            Ordering::Greater => Some(Color::White),
            Ordering::Equal => None,
            Ordering::Less => Some(Color::Black),
        }
    }

    /// The rule that ended the game.
    pub fn reason(&self) -> Reason {
        self.reason
    }
}
