//! A certificate, which is then checked.
#![no_main]

use shashki_fuzz::resealed;

libfuzzer_sys::fuzz_target!(|data: &[u8]| shashki::fuzzing::check_certificate(&resealed(data)));
