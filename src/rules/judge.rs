//! The verdict of the rules on one position.

use super::board::Board;
use super::draws::{DrawRules, MoveCounts};
use super::movegen;
use super::outcome::{Outcome, Reason};
use super::piece::Color;

/// The rules that players may agree on, beside the variant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// Which draws apply.
    pub draws: DrawRules,
    /// A side that is down to one piece, or one tower, has lost. Poddavki ignores this.
    pub last_piece_loses: bool,
}

impl Rules {
    /// The side that `last_piece_loses` has beaten: the side to move, if both are down to one.
    #[inline(always)]
    pub(crate) fn last_piece_loser<B: Board>(self, board: &B) -> Option<Color> {
        if !self.last_piece_loses || B::SPEC.giveaway {
            return None;
        }
        let tops = board.tops();
        [tops.side, !tops.side].into_iter().find(|&side| tops.of(side).count_ones() <= 1)
    }

    /// Whether the game is over in a position that stands for the `times`-th time. This is the one
    /// definition: a game's record and the search both end a line by it.
    #[inline(always)]
    pub(crate) fn judge<B: Board>(self, board: &B, counts: MoveCounts, times: u32) -> Option<Outcome> {
        if !movegen::has_move(board) {
            let winner = if B::SPEC.giveaway { board.side() } else { !board.side() };
            return Some(Outcome::new(Some(winner), Reason::NoMove));
        }
        if let Some(loser) = self.last_piece_loser(board) {
            return Some(Outcome::new(Some(!loser), Reason::LastPiece));
        }
        let draw = if times >= 3 { Some(Reason::Repetition) } else { counts.draw(board, self.draws) };
        draw.map(|reason| Outcome::new(None, reason))
    }
}
