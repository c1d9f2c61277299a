//! Flying ballots: openings that start by putting a man of each side on any square.
//!
//! The federations write them as a first move, `1. a1-a5 h8-h4`, with `---` for a side that moves
//! nothing. Both men are lifted before either lands, so one may take the square that the other left.

use crate::notation::FenError;
use crate::notation::squares::{file_of, plain, read_name};
use crate::rules::{Color, Position, Square};

/// From where to where, unless nothing moves.
pub(super) type Flight = Option<[Square; 2]>;

/// Reads the flight of one of `side`'s men in `start`.
pub(super) fn flight(text: &str, start: &Position, side: Color) -> Option<Flight> {
    let letters: Vec<_> = text.chars().map(plain).filter(|&letter| letter != ' ').collect();
    let square = |file, rank: char| {
        read_name(file_of(file, start.variant())?, rank.to_digit(10)?, start.variant()).ok()
    };
    match letters[..] {
        [a, b, '-', c, d] | [a, b, c, d] if a != '-' => {
            let (from, to) = (square(a, b)?, square(c, d)?);
            let is_own = start.tower(from).top().is_some_and(|piece| piece.color == side);
            (is_own && to.is_dark() == from.is_dark()).then_some(Some([from, to]))
        }
        _ => letters.iter().all(|&letter| letter == '-').then_some(None),
    }
}

/// The position after White's flight and, if there is one, Black's.
pub(super) fn land(start: &Position, flights: &[Flight]) -> Result<Position, FenError> {
    let landing =
        |square| flights.iter().flatten().find(|[from, _]| *from == square).map_or(square, |own| own[1]);
    let towers: Vec<_> = start.towers().map(|(square, tower)| (landing(square), tower)).collect();
    let side = if flights.len() == 1 { Color::Black } else { Color::White };
    Ok(Position::from_towers(start.variant(), side, &towers)?)
}
