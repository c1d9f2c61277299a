//! A FEN and then moves, a line each, in every variant.
#![no_main]

use shashki::{Game, Position, Variant, pdn};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    for &variant in Variant::ALL {
        let start = Position::from_fen(variant, text.lines().next().unwrap_or_default());
        let start = start.unwrap_or_else(|_| Position::start(variant));
        assert_eq!(Position::from_fen(variant, &start.to_string()), Ok(start));
        let mut game = Game::from(start);
        for line in text.lines().take(40) {
            let before = *game.position();
            match game.play_text(line) {
                Ok(mv) => assert_eq!(before.parse_move(&mv.to_string()), Ok(mv)),
                Err(_) => _ = pdn::play_moves(&mut game, line),
            }
        }
    }
});
