//! The rules and the notation, through the library's public items.

mod draws;
mod games;
mod moves;
mod notation;
mod reference;

use shashki::{Game, Position, Rules, Variant};

fn position(variant: Variant, fen: &str) -> Position {
    Position::from_fen(variant, fen).unwrap()
}

fn game(variant: Variant, fen: &str) -> Game {
    Game::new(position(variant, fen), Rules::default())
}

/// The positions of one random game, which ends early if it runs out of moves.
fn random_game(start: Position, plies: usize, random: &mut fastrand::Rng) -> Vec<Position> {
    let next = |position: &Position| position.try_play(&random.choice(position.moves())?);
    std::iter::successors(Some(start), next).take(plies).collect()
}
