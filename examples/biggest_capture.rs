//! Finds the move that takes most pieces in each game of a PDN file.
//!
//! `cargo run --no-default-features --example biggest_capture < games.pdn`

use shashki::Variant;
use shashki::pdn::Reader;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for (record, number) in Reader::new(std::io::stdin(), Variant::Russian).zip(1..) {
        let mut game = record?.game();
        let mut biggest = None;
        while let Some(mv) = game.undo() {
            let taken = mv.route().victims().len();
            if biggest.is_none_or(|(most, _, _)| taken >= most) {
                biggest = Some((taken, mv, *game.position()));
            }
        }
        if let Some((taken, mv, position)) = biggest {
            println!("game {number}: {mv} takes {taken} in {position}");
        }
    }
    Ok(())
}
