//! A conversation in Hub.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| shashki_fuzz::converse("hub", data));
