//! A store of proofs, with the bytes changed that the input names: an offset in three bytes, and a value.
#![no_main]

use std::sync::LazyLock;

use shashki::fuzzing::prove_with_store;
use shashki_fuzz::{Scratch, changed};

static WHOLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let store = Scratch::new("whole", &[]);
    prove_with_store(&store.0).unwrap();
    std::fs::read(&store.0).unwrap()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    _ = prove_with_store(&Scratch::new("store", &changed(&WHOLE, data)).0);
});
