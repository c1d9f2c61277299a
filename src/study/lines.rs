//! Lines of play as people read them: numbered, and never cut in the middle of a combination.

use crate::notation::pdn::FirstPly;
use crate::rules::{Board, Game, Move, Position, with_board};

/// The most forced captures added to a line. Towers can go on capturing for ever.
const MAX_FORCED: usize = 24;

pub(crate) fn names(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

/// The pieces, or towers, on the board.
pub(crate) fn piece_count(position: &Position) -> u32 {
    position.boards().map(|(_, any)| with_board!(any, board => board.tops().occupied().count_ones())).sum()
}

/// The number of the move after `ply` plies of a game that starts at `first`, as `9.` or `9...`.
pub(crate) fn move_number(first: impl Into<FirstPly>, ply: usize) -> String {
    let ply = ply + first.into().0;
    format!("{}{}", ply / 2, if ply.is_multiple_of(2) { "." } else { "..." })
}

/// The moves from ply `from` on, as `9... b6-c5 10. d4:b6 a7:c5`.
pub(crate) fn numbered(first: impl Into<FirstPly>, from: usize, moves: &[Move]) -> String {
    let first = first.into();
    let written = |(mv, ply): (&Move, usize)| {
        if ply == from || (ply + first.0).is_multiple_of(2) {
            format!("{} {mv}", move_number(first, ply))
        } else {
            mv.to_string()
        }
    };
    moves.iter().zip(from..).map(written).collect::<Vec<_>>().join(" ")
}

/// The first `at_least` moves, and the rest of any combination that they are in: the line ends
/// where no capture is due and the next move offers none.
pub(crate) fn to_rest(moves: &[Move], at_least: usize) -> &[Move] {
    let is_calm = |&end: &usize| !moves[end..].iter().take(2).any(Move::is_capture);
    &moves[..(at_least..moves.len()).find(is_calm).unwrap_or(moves.len())]
}

/// A line with the captures added that are due at its end, as far as there is no choice.
pub(crate) fn with_forced_captures(game: &Game, moves: &[Move]) -> Vec<Move> {
    let (mut game, mut moves) = (game.clone(), moves.to_vec());
    moves.iter().for_each(|mv| game.play(mv));
    for _ in 0..MAX_FORCED {
        let [only] = game.position().moves()[..] else { break };
        if !only.is_capture() || game.outcome().is_some() {
            break;
        }
        game.play(&only);
        moves.push(only);
    }
    moves
}

/// The length of the shot that a line starts with, up to the shooter's last move in it.
///
/// In a shot every reply is a capture, and it is more than an exchange: it gives twice, takes more
/// than it gives, or makes a king.
pub(crate) fn shot_length(moves: &[Move]) -> Option<usize> {
    let replies = moves.iter().skip(1).step_by(2).take_while(|reply| reply.is_capture()).count();
    let mut length = (2 * replies + 1).min(moves.len());
    while length > 0 && (length.is_multiple_of(2) || !moves[length - 1].is_capture()) {
        length -= 1;
    }
    let by = |side: usize| moves[..length].iter().skip(side).step_by(2).flat_map(Move::routes);
    let [taken, given] = [0, 1].map(|side| by(side).map(|route| route.victims().len()).sum::<usize>());
    let is_shot = length >= 3 && (length >= 5 || taken > given || by(0).any(|route| route.crowns()));
    (is_shot && !moves[0].is_capture()).then_some(length)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Color;
    use crate::rules::{Rules, Variant};

    fn line(fen: &str, moves: &str) -> Vec<Move> {
        let mut game = Game::new(Position::from_fen(Variant::Russian, fen).unwrap(), Rules::default());
        moves.split(' ').map(|text| game.play_text(text).unwrap()).collect()
    }

    #[test]
    fn a_line_is_cut_only_at_rest() {
        let moves = line("startpos", "c3-d4 b6-a5 d4-c5 d6:b4 a3:c5 f6-g5 b2-c3 g7-f6");
        assert_eq!([1, 2, 3, 4, 5, 20].map(|least| to_rest(&moves, least).len()), [1, 5, 5, 5, 5, 8]);
        assert_eq!(numbered(Color::White, 1, &moves[1..4]), "1... b6-a5 2. d4-c5 d6:b4");
    }

    #[test]
    fn an_exchange_is_no_shot() {
        assert_eq!(shot_length(&line("startpos", "c3-d4 b6-a5 d4-c5 d6:b4 a3:c5 f6-g5")[2..]), None);
        assert_eq!(shot_length(&line("W:Wa3,b4:Ba7,d6,h8,d8", "b4-c5 d6:b4 a3:c5 h8-g7")), None);
        assert_eq!(shot_length(&line("W:Wa3,b4:Bd6,h8,e7,b6", "b4-c5 d6:b4 a3:c5:a7 h8-g7")), Some(3));
    }
}
