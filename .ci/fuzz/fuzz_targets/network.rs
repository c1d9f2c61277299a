//! A network is too large to be the input, so the input lists changes to a good one: an offset of
//! three bytes, a length and a value each. A search then uses it.
#![no_main]

use std::sync::Arc;

use shashki::{Engine, Game, Limits, Network, Position, Variant};
use shashki_fuzz::{Scratch, resealed};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut bytes = include_bytes!("../../../tests/data/russian-v1.net").to_vec();
    let (changes, rest) = data.as_chunks();
    for &[a, b, c, length, value] in changes {
        let start = u32::from_le_bytes([a, b, c, 0]) as usize % bytes.len();
        bytes[start..].iter_mut().take(usize::from(length)).for_each(|byte| *byte = value);
    }
    if let [a, b, c, 0] = *rest {
        bytes.resize(u32::from_le_bytes([a, b, c & 3, 0]) as usize, 0);
    }
    let file = Scratch::new("net", &resealed(&bytes));
    let Ok(network) = Network::load(&file.0, Variant::Russian) else { return };
    let mut engine = Engine::with_hash(1).unwrap();
    engine.set_network(Some(Arc::new(network)));
    for fen in ["startpos", "B:WKa1,c3,e3,h2:BKb8,d6,h6,a7"] {
        engine.search(&Game::from(Position::from_fen(Variant::Russian, fen).unwrap()), &Limits::nodes(100));
    }
});
