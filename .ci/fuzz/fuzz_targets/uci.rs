//! A conversation in UCI.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| shashki_fuzz::converse("isready", data));
