use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shashki::Variant::{self, Bashni, Laska, Russian, Spantsiretti, Vigman};
use shashki::{MoveError, Position};

use crate::{game, position, random_game};

fn read(variant: Variant, fen: &str, text: &str) -> String {
    position(variant, fen).parse_move(text).map_or_else(|error| error.to_string(), |mv| mv.to_string())
}

#[test]
fn every_spelling_of_a_move() {
    for text in ["c3-d4", "c3d4", "C3-D4", "c3–d4", "c3 — d4", "cd4", "с3-d4", "c3-d4!?", "22-18"] {
        assert_eq!(read(Russian, "startpos", text), "c3-d4", "{text}");
    }
    for text in ["c3:e5:g7", "c3xe5xg7", "c3×g7", "c3-g7", "c3g7", "c:g7", "С3хЕ5Хg7", "22x8", "22x15x8??"]
    {
        assert_eq!(read(Russian, "W:Wc3:Bd4,f6", text), "c3:e5:g7", "{text}");
    }
    assert_eq!(read(Spantsiretti, "startpos", "i3-k4"), "i3-j4");
    assert_eq!(read(Vigman, "startpos", "de4+cd4"), "c3-d4+d3-e4");
}

#[test]
fn laskers_notation_names_the_victims() {
    let mut game = game(Laska, "startpos");
    let written: Vec<_> =
        ["9-13", "17-13-9", "5-9-13"].map(|text| game.play_text(text).unwrap().to_string()).into();
    assert_eq!(written, ["c3-d4", "e5:c3", "b2:d4"]);
}

#[test]
fn a_whole_route_is_not_ambiguous() {
    let fen = "W:We3,g3,h4,a5,b2,h2,a3,Kf8:Bc5,e5,g5,g7,h8";
    assert_eq!(read(Russian, fen, "f8:b4"), "f8:b4");
    assert_eq!(read(Russian, fen, "f8:f4:b4"), "f8:h6:f4:d6:b4");
}

#[test]
fn a_refused_move_names_its_cause() {
    let error = position(Russian, "W:WKd2:Bf6,c5,e5,e3").parse_move("d2:a3").unwrap_err();
    assert!(
        matches!(&error, MoveError::Ambiguous(_))
            && ["d2:f4:d6:a3", "d2:g5:e7:a3"].iter().all(|route| error.to_string().contains(route)),
        "{error}"
    );
    for (fen, text, cause) in [
        ("W:Wc3,g3:Bd4", "g3-h4", "a capture is compulsory: c3:e5"),
        ("startpos", "c3-c5", "White can play"),
        ("startpos", "c3:d4", "nothing to capture"),
        ("startpos", "c3-d3", "d3 is a light square"),
        ("startpos", "c3-d9", "d9 is off the board"),
        ("startpos", "22-33", "33 is off the board"),
        ("startpos", "c3-", "a start and an end"),
        ("B:Wc5:B", "c5-d6", "the game is over"),
    ] {
        assert!(read(Russian, fen, text).contains(cause), "{text}: {}", read(Russian, fen, text));
    }
}

#[test]
fn every_spelling_of_a_position() {
    for text in
        ["W:W21-32:B1-12", "W:B1-12:W21-32.", " w : W 21 - 32 : B 1–12 :H0:F1", "[FEN \"W:W21-32:B1-12\"]"]
    {
        assert_eq!(position(Russian, text), Position::start(Russian), "{text}");
    }
    assert_eq!(position(Russian, "В:WКс3,\u{a0}А1:ВH6").to_string(), "B:Wa1,Kc3:Bh6");
    assert_eq!(position(Laska, "W:W1-11:B15-25"), Position::start(Laska));
    assert_eq!(position(Spantsiretti, "W:Wk2,Kk4:B").to_string(), "W:Wj2,Kj4:B");
}

#[test]
fn a_refused_position_names_its_cause() {
    for (variant, text, cause) in [
        (Russian, "W:Wi1:B", "i1 is off the board"),
        (Laska, "W:W26:B", "26 is off the board"),
        (Russian, "W:Wa2:B", "a2 is a light square"),
        (Russian, "W:Wa1:BKa1", "a1 is named twice"),
        (Russian, "W:Wb8:B", "crowning rank"),
        (Russian, "W:W20-32:B", "too many pieces"),
        (Bashni, "W:Wa1(bbbbbbbbbbbb):Bh8", "too many pieces"),
        (Russian, "W:Wa1(b):B", "no towers"),
        (Vigman, "W:W21:B1", "no square numbers"),
        (Russian, "W:Wa1", "Black's pieces is missing"),
        (Russian, "W:Wa1 c1:B", "not a square"),
        (Russian, "", "side to move"),
    ] {
        let error = Position::from_fen(variant, text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
    assert!(Position::from_fen(Bashni, "W:WKb8(w):B").is_ok(), "a prisoner may be on its crowning rank");
}

#[test]
fn what_is_written_reads_back() {
    let mut random = fastrand::Rng::with_seed(1);
    for &variant in Variant::ALL {
        for position in (0..20).flat_map(|_| random_game(Position::start(variant), 70, &mut random)) {
            assert_eq!(crate::position(variant, &position.to_string()).to_string(), position.to_string());
            for mv in position.moves() {
                assert_eq!(position.parse_move(&mv.to_string()), Ok(mv), "{position}");
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_a_legal_move_or_a_one_line_error(
        variant in proptest::sample::select(Variant::ALL),
        text in "([a-kс][0-9]?[-:x+ ]?|[0-9]{1,12}[-x]?){0,5}|\\PC{0,9}",
    ) {
        let start = Position::start(variant);
        match start.parse_move(&text) {
            Ok(mv) => prop_assert!(start.moves().contains(&mv)),
            Err(error) => prop_assert_eq!(error.to_string().lines().count(), 1),
        }
    }

    #[test]
    fn any_text_is_a_playable_position_or_a_one_line_error(
        variant in proptest::sample::select(Variant::ALL),
        text in "[WB](:[WB](K?([a-k][0-9]|[0-9]{1,2}(-[0-9]{1,11})?)(\\([wbWB]{0,40}\\))?,){0,3}){2}|\\PC{0,20}",
    ) {
        match Position::from_fen(variant, &text) {
            Ok(read) => prop_assert_eq!(position(variant, &read.to_string()).perft(2), read.perft(2)),
            Err(error) => prop_assert_eq!(error.to_string().lines().count(), 1),
        }
    }
}
