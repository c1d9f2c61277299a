//! The engine against itself.

use shashki::Variant;

use crate::hall::Hall;

#[test]
fn every_variant_is_played_and_its_games_read_back() {
    let hall = Hall::new("startpos");
    let engine = format!("cmd={}", shell_words::quote(env!("CARGO_BIN_EXE_shashki")));
    for variant in Variant::ALL {
        let mut command = hall.bare_command();
        command.args([
            "match",
            "--engine",
            &engine,
            "--engine",
            &engine,
            "--each",
            "nodes=100",
            "option.Hash=1",
        ]);
        command.args([
            "--rounds",
            "1",
            "--max-moves",
            "100",
            "--variant",
            variant.name(),
            "--pdn",
            variant.name(),
        ]);
        let output = command.args(["--openings", "openings"]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert!(!hall.read(variant.name()).contains("forfeits"), "{}", hall.read(variant.name()));
        let checked = hall.command(&format!("pdn {variant} --check")).output().unwrap();
        assert_eq!(checked.stdout, b"2 good, 0 bad\n");
    }
}
