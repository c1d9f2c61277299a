//! A PDN file. Its length picks the default variant and whether ballots may fly.
#![no_main]

use shashki::pdn::Reader;
use shashki_fuzz::{check_round_trip, variant};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let games = Reader::new(data, variant(data.len() as u8)).flying_ballots(data.len() % 2 == 0);
    games.flatten().for_each(|record| check_round_trip(&record));
});
