//! A list of positions. Its length picks the variant and whether it is read as it arrives.
#![no_main]

use shashki_fuzz::{check_round_trip, variant};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let records = shashki::fuzzing::read_list(data, variant(data.len() as u8), data.len() % 2 == 0);
    records.iter().for_each(check_round_trip);
});
