//! The engine against itself. These tests need no shell, and so run on Windows too.

use shashki::Variant;

use crate::hall::{Hall, tally};

/// A match in which `cmd=` is the program's path as the system writes it.
fn play(hall: &Hall, rest: &str) -> serde_json::Value {
    let engine = format!("cmd={}", env!("CARGO_BIN_EXE_shashki"));
    let mut command = hall.command(&format!("match {rest}"));
    let output = command.args(["--json", "--each", &engine]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn every_variant_is_played_in_both_protocols_and_its_games_read_back() {
    let hall = Hall::new("startpos");
    for variant in Variant::ALL {
        let engines = "--engine option.Hash=1 --engine proto=hub option.tt-size=17 --each nodes=100 ponder";
        play(&hall, &format!("{engines} --rounds 1 --max-moves 100 --variant {variant} --pdn {variant}"));
        assert!(!hall.read(variant.name()).contains("forfeits"), "{}", hall.read(variant.name()));
        let checked = hall.command(&format!("pdn {variant} --check")).output().unwrap();
        assert_eq!(checked.stdout, b"2 good, 0 bad\n");
    }
}

#[test]
fn a_match_goes_on_from_a_state_that_was_cut_short() {
    let hall = Hall::new("startpos");
    let line =
        "--engine name=a --engine name=b --each nodes=50 option.Hash=1 --max-moves 3 --pdn games --rounds";
    play(&hall, &format!("{line} 1"));
    let (games, state) = (hall.read("games"), hall.read("games.state"));
    hall.write("games", &games[..20]);
    hall.write("games.state", &state[..state.len() - 9]);
    assert_eq!(play(&hall, &format!("{line} 2"))["repeated_games"], 2);
    assert_eq!(hall.tags("games", "GameNumber"), ["1", "2", "3", "4"]);
    assert_eq!(tally(&hall.json("merge games")), [0, 4, 0]);
}

/// White wins the dark board with its first move, and is lost on the light one.
#[test]
fn adjudication_in_vigman_counts_the_board_that_has_ended() {
    let hall = Hall::new("W:Wc3,b1,d1,f1,h1,a2,c2:Bd4,h7,b7,d7,f7,a8,c8,e8,g8,a6,c6,e6,g6");
    for (file, flags, points, result) in [
        ("resign", "--resign movecount=2", "2-2", [0, 2, 0]),
        ("length", "--max-moves 2", "3-1", [1, 0, 1]),
        ("draw", "--draw movenumber=1 movecount=1 score=100000", "3-1", [1, 0, 1]),
    ] {
        let engines = "--engine name=a --engine name=b --each nodes=2000 option.Hash=1";
        let played = play(&hall, &format!("{engines} --variant vigman --rounds 1 --pdn {file} {flags}"));
        assert_eq!((tally(&played), hall.tags(file, "Points")), (result, vec![points.into(); 2]), "{flags}");
        assert_eq!(hall.tags(file, "Termination"), ["adjudication"; 2]);
    }
}
