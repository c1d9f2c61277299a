//! A file of training games, replayed as the trainer does.
#![no_main]

use shashki_fuzz::{Scratch, resealed};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let name = data.get(12..).and_then(|payload| payload.split(|&byte| byte == b'\n').next());
    let variant = String::from_utf8_lossy(name.unwrap_or_default()).parse().unwrap_or_default();
    shashki::fuzzing::read_training_games(&Scratch::new("a.games", &resealed(data)).0, variant);
});
