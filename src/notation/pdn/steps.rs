//! A short cut for the commonest move in a file: a legal step, written as `c3-d4`.

use crate::rules::{Board, BoardMove, Move, Position, Route, Square, movegen, with_board};

/// The move that [`Position::parse_move`] would give, without trying every spelling on every route.
/// `None` says nothing about the text.
pub(super) fn plain_step(position: &Position, text: &str) -> Option<Move> {
    let &[a @ b'a'..=b'j', b @ b'1'..=b'8', b'-', c @ b'a'..=b'j', d @ b'1'..=b'8'] = text.as_bytes() else {
        return None;
    };
    let ends = [(a, b), (c, d)].map(|(file, rank)| Square::new(file - b'a', rank - b'1'));
    let any = position.single_board()?;
    let route = with_board!(any, board => step_between(board, ends))?;
    Some(Move::of([route]))
}

fn step_between<B: Board>(board: &B, ends: [Square; 2]) -> Option<Route> {
    let geometry = &B::SPEC.geometry;
    if !ends.iter().all(|&end| geometry.contains(end) && end.is_dark()) || movegen::has_capture(board) {
        return None;
    }
    let bits = ends.map(|end| geometry.bit(end));
    let mut found = None;
    movegen::for_each_step(board, |mv| {
        if [mv.from(), mv.to()] == bits {
            found = Some(mv);
        }
    });
    found.map(|mv| movegen::route_of(board, mv))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;

    #[test]
    fn the_short_cut_agrees_with_the_full_reader() {
        let mut random = fastrand::Rng::with_seed(1);
        for &variant in Variant::ALL.iter().filter(|variant| !variant.is_doubled()) {
            let mut position = Position::start(variant);
            for _ in 0..100 {
                let Some(mv) = random.choice(position.moves()) else { break };
                let mut square = || Square::new(random.u8(..10), random.u8(..8));
                let guesses = (0..200).map(|_| format!("{}-{}", square(), square()));
                for text in guesses.chain([mv.to_string()]) {
                    let step = position.parse_move(&text).ok().filter(|mv| !mv.is_capture());
                    assert_eq!(plain_step(&position, &text), step, "{text} in {position}");
                }
                position.advance(&mv);
            }
        }
    }
}
