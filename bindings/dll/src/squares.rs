//! The order in which both GUIs count the 32 dark squares: b8 is 1 and g1 is 32.

use shashki::{Color, Piece, Position, Square, Variant};

pub fn all() -> impl Iterator<Item = Square> {
    (0..8)
        .rev()
        .flat_map(|rank| (0..8).filter_map(move |file| Square::at(file, rank)))
        .filter(|square| square.is_dark())
}

pub fn number(square: Square) -> i32 {
    i32::from(4 * (7 - square.rank()) + square.file() / 2 + 1)
}

/// The position that has `piece_on` each square.
pub fn position(
    variant: Variant,
    side: Color,
    piece_on: impl Fn(Square) -> Option<Piece>,
) -> Result<Position, String> {
    Position::from_pieces(variant, side, all().filter_map(|square| Some((square, piece_on(square)?))))
        .map_err(|why| format!("this position cannot be played: {why}"))
}
