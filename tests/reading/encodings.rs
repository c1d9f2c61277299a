//! Which encoding a file is read in.

use encoding_rs::{Encoding, IBM866, KOI8_R, KOI8_U, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use crate::run::{case, games, only_game, shashki};

fn assert_same_as_utf8(encoding: &'static Encoding, text: &str) {
    assert_eq!(games(encoding.encode(text).0), [Ok(only_game(text))]);
}

#[test]
fn the_encoding_is_detected_and_named() {
    let (_, out, _) = shashki(&["pdn", &case("windows-1252")], "");
    assert!(["João Exemplo", "São José", "é uma boa opção"].iter().all(|text| out.contains(text)), "{out}");
    let game = "[White \"Коган\"]\n[Event \"Первенство города\"]\n1. с3-d4 {Белые занимают центр} *";
    for encoding in [WINDOWS_1251, KOI8_U, IBM866] {
        let (_, out, errors) = shashki(&["pdn", "-"], encoding.encode(game).0);
        assert_eq!(out, only_game(game).to_string());
        assert!(errors.starts_with(&format!("-: read as {};", encoding.name())), "{errors}");
    }
    let wide: Vec<_> = format!("\u{feff}{game}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(shashki(&["explore", "-"], wide).2.contains("read as UTF-16LE"));
    assert_eq!(shashki(&["pdn", "-"], game).2, "");
}

#[test]
fn a_refusal_that_may_come_from_the_encoding_names_the_flag() {
    let unmarked: Vec<_> = "1. c3-d4 *".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let wordless = WINDOWS_1251.encode("1. с3-d4 f6-е5 *").0.into_owned();
    for (bytes, label) in [(unmarked, "utf-16le"), (wordless, "windows-1251")] {
        let (status, _, errors) = shashki(&["pdn", "-"], bytes.clone());
        let refusal = errors.lines().find(|line| line.starts_with("error")).unwrap_or_default();
        assert!(status == 1 && refusal.contains("--encoding"), "{errors}");
        assert_eq!(shashki(&["pdn", "-", "--encoding", label], bytes).0, 0);
    }
}

#[test]
fn later_lines_help_with_a_short_first_one() {
    // The first name ends the reader's buffer.
    let padding = format!("%{}\n", " ".repeat(65_520));
    assert_same_as_utf8(WINDOWS_1251, &format!("{padding}[White \"Ян\"]\n[Event \"Первенство города\"]\n*"));
}

#[test]
fn a_collection_may_be_joined_from_utf8_and_another_encoding() {
    for (encoding, name) in [(WINDOWS_1251, "Первенство города"), (WINDOWS_1252, "João")] {
        let game = format!("[White \"{name}\"] *\n");
        let joined = [game.as_bytes(), &encoding.encode(&game).0, game.as_bytes()].concat();
        assert_eq!(games(joined), games(game.repeat(3)));
    }
}

#[test]
fn a_named_encoding_is_obeyed() {
    for (encoding, name) in
        [(KOI8_R, "Коган"), (IBM866, "Коган"), (WINDOWS_1250, "Łódź"), (WINDOWS_1252, "É")]
    {
        let game = format!("[White \"{name}\"] *");
        let (_, out, _) = shashki(&["pdn", "-", "--encoding", encoding.name()], encoding.encode(&game).0);
        assert!(out.contains(name), "{out}");
    }
    let (status, _, errors) = shashki(&["pdn", "-", "--encoding", "utf-8"], &b"\n[White \"Jo\xe3o\"] *"[..]);
    assert!(status == 1 && errors.contains("line 2: the text is not UTF-8"), "{errors}");
    assert_eq!(shashki(&["pdn", "-", "--encoding", "klingon"], "").0, 2);
}
