//! An endgame table of one page, which is then probed with positions of its material.
#![no_main]

use shashki::{Game, Position, Tables, Variant};
use shashki_fuzz::{Scratch, resealed};

const HEADER: usize = 33;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (Some(header), Some(page)) = (data.get(..HEADER), data.get(HEADER + 4..)) else { return };
    let header = resealed(header);
    let mut checksum = crc32fast::Hasher::new_with_initial(crc32fast::hash(&header[..HEADER - 4]));
    checksum.update(page);
    let bytes = [&header, &checksum.finalize().to_le_bytes()[..], page].concat();

    let variant = shashki_fuzz::variant(header[12]);
    let counts = [13, 14, 15, 16].map(|at| usize::from(header[at] % 8));
    let sides = [(counts[2], counts[0]), (counts[3], counts[1])];
    let [own, other] = sides.map(|(kings, men)| "K".repeat(kings) + &"m".repeat(men));
    let file = Scratch::new(&format!("{variant}-{own}v{other}.table"), &bytes);
    let (tables, _) = Tables::open(file.folder());
    let mut random = fastrand::Rng::with_seed(data.len() as u64);
    for position in (0..16).filter_map(|_| position(variant, [&own, &other], &mut random)) {
        tables.result(&position);
        tables.move_values(&Game::from(position));
    }
    tables.take_errors();
});

fn position(variant: Variant, sides: [&str; 2], random: &mut fastrand::Rng) -> Option<Position> {
    let mut piece = |letter| format!("{}{}", if letter == 'K' { "K" } else { "" }, random.u8(1..=32));
    let [white, black] = sides.map(|side| side.chars().map(&mut piece).collect::<Vec<_>>().join(","));
    Position::from_fen(variant, &format!("{}:W{white}:B{black}", random.choice(["W", "B"])?)).ok()
}
