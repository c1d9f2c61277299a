//! A book, from which the engine then plays.
#![no_main]

use std::sync::Arc;

use shashki::{Book, Engine, Game, Limits, Position, Variant};
use shashki_fuzz::{Scratch, resealed};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(book) = Book::load(&Scratch::new("book", &resealed(data)).0).map(Arc::new) else { return };
    let mut engine = Engine::with_hash(1).unwrap();
    engine.set_book(Some(book.clone()), data.len() as u32 % 101);
    for &variant in Variant::ALL {
        let mut game = Game::from(Position::start(variant));
        while let Some(entry) = book.moves(game.position()).first().filter(|_| game.moves().len() < 4) {
            engine.search(&game, &Limits::nodes(1));
            game.try_play(&entry.mv).unwrap();
        }
    }
});
