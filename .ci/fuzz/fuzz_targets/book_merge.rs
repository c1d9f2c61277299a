//! A packed or weighted book, which is merged into a grown one, backed up and packed again.
#![no_main]

use shashki_fuzz::{Scratch, resealed};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (book, merged) = (Scratch::new("book", &resealed(data)), Scratch::new("merged", &[]));
    _ = shashki::fuzzing::merge_and_pack(&book.0, &merged.0);
});
