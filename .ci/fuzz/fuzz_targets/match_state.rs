//! The state file of a match, added up as `merge` does.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    shashki::fuzzing::read_match_state(&shashki_fuzz::Scratch::new("state", data).0);
});
