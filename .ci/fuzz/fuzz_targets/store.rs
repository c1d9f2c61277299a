//! A store of proofs, with the bytes changed that the input names: an offset in three bytes, and a value.
#![no_main]

use std::sync::LazyLock;

use shashki::fuzzing::prove_with_store;
use shashki_fuzz::Scratch;

static WHOLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let store = Scratch::new("whole", &[]);
    prove_with_store(&store.0).unwrap();
    std::fs::read(&store.0).unwrap()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let mut bytes = WHOLE.clone();
    for &[a, b, c, value] in data.as_chunks().0 {
        bytes[u32::from_le_bytes([a, b, c, 0]) as usize % WHOLE.len()] = value;
    }
    _ = prove_with_store(&Scratch::new("store", &bytes).0);
});
