//! Which encoding a file is read in.

use encoding_rs::{Encoding, IBM866, KOI8_R, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use crate::run::{case, games, only_game, shashki};

fn assert_same_as_utf8(encoding: &'static Encoding, text: &str) {
    assert_eq!(games(encoding.encode(text).0), [Ok(only_game(text))]);
}

#[test]
fn western_text_stays_western() {
    let (_, out, _) = shashki(&["pdn", &case("windows-1252")], "");
    assert!(["João Exemplo", "São José", "é uma boa opção"].iter().all(|text| out.contains(text)), "{out}");
    let names = "João|JOÃO|José|Zé|Antônio|Ângelo|Conceição|Goiânia|Müller|Muñoz|Søren|Groß|É bom|Piauí|Ação";
    for name in names.split('|') {
        assert_same_as_utf8(WINDOWS_1252, &format!("[White \"{name}\"] *"));
    }
    for moves in ["1. c3-d4 f6-e5 2. d4×f6 *", "1. c3–d4 ½-½"] {
        assert_same_as_utf8(WINDOWS_1252, moves);
    }
}

#[test]
fn short_russian_text_stays_russian() {
    let names = "Ян|Ли|Б.|да|Ход|ход|ёж|мгр|СССР|ИВАНОВ|Цой|№1|и т.д.|Cоколов|Ивaнов|Київ|Кубок FMJD|дамка|тура|\
        Петя|этюд|удар|зевок|Коля|ничья|белые|финал|Тула|Омск|Баку|Рига|игра|атака|темп|если|надо|ЦСКА|угроза";
    for name in names.split('|') {
        assert_same_as_utf8(WINDOWS_1251, &format!("[White \"{name}\"] *"));
    }
    for moves in ["1. с3-d4 f6-е5 2. d4хf6", "1. аb4 bа5", "1. c3—d4 f6—g5 2. b2—сЗ", "[FEN \"W:WКс3:Ве5\"]"]
    {
        assert_same_as_utf8(WINDOWS_1251, moves);
    }
}

#[test]
fn later_lines_help_with_a_short_first_one() {
    assert_same_as_utf8(WINDOWS_1252, "[White \"É.\"]\n[Site \"São Paulo\"]\n*");
}

#[test]
fn a_collection_may_be_joined_from_utf8_and_another_encoding() {
    for (encoding, name) in [(WINDOWS_1251, "Коган"), (WINDOWS_1252, "João")] {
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
