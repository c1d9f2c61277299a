//! Lets the engine play one game against itself, and prints it as PDN.
//!
//! `cargo run --release --no-default-features --example self_play laska`

use shashki::pdn::Record;
use shashki::{Book, Engine, Game, Limits, Variant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let variant: Variant = std::env::args().nth(1).map_or(Ok(Variant::Russian), |name| name.parse())?;
    let mut engine = Engine::new()?;
    engine.set_book(Some(Book::built_in()), 50);

    let mut game = Game::from(variant);
    while game.outcome().is_none() {
        let Some(best) = engine.search(&game, &Limits::nodes(20_000)).best_move() else { break };
        game.try_play(&best)?;
    }
    print!("{}", Record::from_game(&game));
    Ok(())
}
