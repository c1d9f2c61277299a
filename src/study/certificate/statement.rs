//! What a certificate claims, and what follows from that for the game.

use std::fmt;

use crate::rules::{Color, Position, Rules};

/// That a side wins on one board, or else that it does not lose there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    /// Only Vigman has a board 1.
    pub board: usize,
    pub side: Color,
    pub wins: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub position: Position,
    /// Without the move counts.
    pub rules: Rules,
    /// White's lead in Vigman's boards that are over.
    pub lead: i8,
    pub claims: Vec<Claim>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Conclusion {
    Wins(Color),
    Draw,
    DoesNotLose(Color),
}

impl Statement {
    pub fn conclusion(&self) -> Option<Conclusion> {
        // A board counts 1 for a win, 0 for a draw and -1 for a loss.
        let least = |side: Color| {
            let on_board = |(board, _)| {
                let own = self.claims.iter().filter(|claim| claim.board == board && claim.side == side);
                own.map(|claim| i32::from(claim.wins)).max().unwrap_or(-1)
            };
            let lead = i32::from(self.lead) * if side == Color::White { 1 } else { -1 };
            lead + self.position.boards().map(on_board).sum::<i32>()
        };
        match (least(Color::White), least(Color::Black)) {
            (1.., _) => Some(Conclusion::Wins(Color::White)),
            (_, 1..) => Some(Conclusion::Wins(Color::Black)),
            (0, 0) => Some(Conclusion::Draw),
            (0, _) => Some(Conclusion::DoesNotLose(Color::White)),
            (_, 0) => Some(Conclusion::DoesNotLose(Color::Black)),
            _ => None,
        }
    }
}

impl Conclusion {
    /// In a word or two, for `side`.
    pub fn verdict(self, side: Color) -> &'static str {
        match self {
            Conclusion::Wins(winner) if winner == side => "win",
            Conclusion::Wins(_) => "loss",
            Conclusion::Draw => "draw",
            Conclusion::DoesNotLose(holder) if holder == side => "no loss",
            Conclusion::DoesNotLose(_) => "no win",
        }
    }
}

impl fmt::Display for Conclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Conclusion::Wins(side) => write!(f, "{side} wins"),
            Conclusion::Draw => write!(f, "neither side wins"),
            Conclusion::DoesNotLose(side) => write!(f, "{side} does not lose"),
        }
    }
}
