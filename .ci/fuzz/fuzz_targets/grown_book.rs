//! A grown book, with the bytes changed that the input names: an offset in three bytes, and a value.
#![no_main]

use shashki::{Book, Position, Variant};
use shashki_fuzz::{Scratch, changed};

const WHOLE: &[u8] = include_bytes!("../../../tests/data/grown-v1.book");

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let file = Scratch::new("grown", &changed(WHOLE, data));
    if let Ok(book) = Book::load(&file.0) {
        let start = Position::start(Variant::Russian);
        assert!(book.all_moves(&start).iter().all(|entry| start.is_legal(&entry.mv)));
    }
    _ = shashki::fuzzing::merge_and_pack(&file.0, &Scratch::new("merged", &[]).0);
});
