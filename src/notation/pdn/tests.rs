use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{GameResult, Line, Node, PdnError, Reader, Record};
use crate::rules::{Color, Game, Position, Rules, Variant};

const GOOD: &str = "[Event \"good\"]\n\n1. c3-d4 d6-c5 *\n\n";

fn read(bytes: impl AsRef<[u8]>) -> Vec<Result<Record, PdnError>> {
    Reader::new(bytes.as_ref(), Variant::Russian).collect()
}

fn one(bytes: impl AsRef<[u8]>) -> Record {
    let mut games = read(bytes);
    assert_eq!(games.len(), 1, "{games:?}");
    games.remove(0).unwrap()
}

/// The written moves, on one line.
fn moves(record: &Record) -> String {
    record.to_string().split_once("\n\n").unwrap().1.trim().replace('\n', " ")
}

#[test]
fn variations_replace_the_move_before_them() {
    let text =
        "{start} 1. c3-d4!? $14 {a} 1... d6-c5 (1... f6-e5? 2. d4:f6 g7:e5 (2... e7:g5 {b})) (1... b6-a5) *";
    let record = one(text);
    assert_eq!(moves(&record), text);
    assert_eq!(record.main.nodes[1].variations[0].nodes[2].variations[0].nodes[0].comments, ["b"]);
    assert_eq!(record.game_at(1).unwrap().position().side(), Color::Black);
    assert!(record.game_at(3).is_none());
}

#[test]
fn every_spelling_gives_the_same_game() {
    let expected = one("1. c3-d4 f6-e5! 2. d4:f6 1-0");
    for text in [
        "1.c3d4 f6e5! 2.d4xf6 2-0",
        "1. cd4 fe5 $1 2. d:f6 1:0",
        "1 C3 - D4 F6–E5 ! 2 D4 × F6 1 - 0",
        "1.\u{a0}с3-d4 1. ... f6-е5(!) % a note\r2. d4-f6 1–0 *",
        "1. 22-18 11-15! 2. 18x11 1-0",
        "Club games, 1947-1950\n25.12.1947\n\n[Result \"2-0\"][GameType \"25,W,8,8,A0,0\"] c3-d4 f6-e5! d4:f6",
    ] {
        assert_eq!(one(text), expected, "{text}");
    }
}

#[test]
fn every_encoding_gives_the_same_game() {
    let text = "[White \"Блиндер Б.\"]\r\n1. c3-d4 {Ход\r\nконём} *\r\n";
    let marked = format!("\u{feff}{text}");
    let mut files = vec![marked.clone().into_bytes(), encoding_rs::WINDOWS_1251.encode(text).0.into()];
    files.push(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
    files.push(marked.encode_utf16().flat_map(u16::to_be_bytes).collect());
    for record in files.iter().map(one) {
        assert_eq!(record.tag("White"), Some("Блиндер Б."));
        assert_eq!(record.main.nodes[0].comments, ["Ход\nконём"]);
    }
}

#[test]
fn games_need_neither_tags_nor_results() {
    let games =
        read("1. c3-d4 d6-c5\n\n1. a3-b4\n[Event \"a\"]\n\n[Event \"b\"]\n1. g3-h4 0-1 {resigned} 1. e3-f4");
    let games: Vec<_> = games.iter().map(|game| moves(game.as_ref().unwrap())).collect();
    assert_eq!(games, ["1. c3-d4 d6-c5 *", "1. a3-b4 *", "*", "1. g3-h4 {resigned} *", "1. e3-f4 *"]);
}

#[test]
fn a_bad_game_names_its_place_and_spoils_no_other() {
    let deep = format!("1. c3-d4 {}", "(1. c3-d4 ".repeat(65));
    for (bad, line, cause) in [
        ("1. c3-d4 f6-e5\n2. a3-b4 *", 6, "a capture is compulsory"),
        ("[GameType \"20\"]\n1. 32-28 *", 5, "international draughts"),
        ("[Variant \"frisian\"]\n*", 5, "frisian"),
        ("[FEN \"W:Wa2:Bb8\"]\n*", 5, "light square"),
        ("[FEN \"W:WKd2:Bf6,c5,e5,e3\"]\n1. d2:a3 *", 6, "ambiguous"),
        ("[White \"open]\n1. c3-d4 *", 5, "cannot read the tag"),
        ("1. c3-d4 {open\nd6-c5 *", 5, "no closing }"),
        ("1. c3-d4 (1. a3-b4 1-0", 5, "no closing )"),
        ("1. c3-d4 ) *", 5, "closes nothing"),
        ("[Result \"1-0\"]\n1. c3-d4 0-1", 6, "Result tag says 1-0"),
        (&deep, 5, "nested more than 64"),
    ] {
        let games = read(format!("{GOOD}{bad}\n\n{GOOD}"));
        let [Ok(before), Err(error), Ok(after)] = &games[..] else { panic!("{bad}: {games:?}") };
        assert_eq!((error.game, error.line), (2, line), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(before, after);
    }
}

#[test]
fn what_is_not_a_game_is_not_passed_over_in_silence() {
    for text in ["a shopping list", "1. c3-d9", "Game: c3-d4 d6-c5", "\x7fELF\x02\0\0"] {
        assert!(matches!(read(text)[..], [Err(_)]), "{text}");
    }
    assert!(matches!(Reader::new(std::io::repeat(b'a'), Variant::Russian).collect::<Vec<_>>()[..], [Err(_)]));
}

#[test]
fn names_and_comments_cannot_become_markup() {
    let mut record = one(GOOD);
    record.set_tag("White", "a \"]\n[Black \"b\\");
    record.main.nodes[0].comments.push("x} 1-0\n[Event \"y\"]\n% {z".into());
    let back = one(record.to_string());
    assert_eq!((back.tag("White"), back.tag("Black")), (Some("a \"] [Black \"b\\"), None));
    assert_eq!(back.main.nodes[0].comments, ["x｝ 1-0\n[Event \"y\"]\n% {z"]);
    assert_eq!(one("[Event \"The \"Big\" Cup\"] *").tag("Event"), Some("The \"Big\" Cup"));
}

#[test]
fn vigman_results_are_sums() {
    let start = Position::from_fen(Variant::Vigman, "W:Wc3,d3:Bd4,e4").unwrap();
    let mut game = Game::new(start, Rules::default());
    game.play_text("c3:e5+d3:f5").unwrap();
    let record = one(Record::from_game(&game).to_string());
    assert_eq!((record.tag("Points"), record.result), (Some("4-0"), GameResult::Win(Color::White)));
    assert_eq!(one("[Variant \"vigman\"] 1-3").result, GameResult::Win(Color::Black));
}

#[test]
fn a_vigman_variation_leaves_no_trace_in_the_main_line() {
    let there_and_back = "a1-b2+h1-g2 h6-f8+a6-c8 b2-a1+g2-h1 f8-h6+c8-a6 ";
    let start = "[Variant \"vigman\"][FEN \"W:WKa1,Kh1,e1,d1:BKh6,Ka6,b8,g8\"]";
    let again = there_and_back.replace("b2-a1+g2-h1", "b2-a1+g2-h1 (b2-a1+g2-h1 f8-h6+c8-a6)");
    let record = one(format!("{start} {there_and_back} {again}"));
    assert_eq!((record.main.nodes.len(), record.game().outcome().map(|end| end.winner())), (8, Some(None)));
}

fn random_line(mut game: Game, plies: usize, comment: &str, random: &mut fastrand::Rng) -> Line {
    let mut line = Line::default();
    while let Some(mv) = random.choice(game.position().moves()).filter(|_| line.nodes.len() < plies) {
        let mut node = Node::new(mv);
        match random.u8(..12) {
            0 => node.nags = vec![random.u8(..8), random.u8(..)],
            1 => node.comments.push(comment.into()),
            2 if plies >= 8 => node.variations.push(random_line(game.clone(), plies / 8, comment, random)),
            _ => {}
        }
        game.play(&mv);
        line.nodes.push(node);
    }
    line
}

const FRAGMENTS: [&str; 31] = [
    "[",
    "]",
    "\"",
    "\\",
    "{",
    "}",
    "(",
    ")",
    "/",
    "%",
    "$",
    "*",
    "!",
    "-",
    ".",
    " ",
    "\n",
    "\n\n",
    "1",
    "1-0",
    "1. ",
    "c3-d4 ",
    "d6-c5 ",
    "é×",
    "and so on ",
    "--",
    "0. ",
    "23. ",
    "[Event \"a\"]",
    "[Result \"b\"]",
    "[FEN \"B:Wc3:Bd6\"]",
];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(500)
    })]

    #[test]
    fn any_game_survives_a_round_trip(
        variant in prop::sample::select(Variant::ALL),
        seed: u64,
        name in "[ -~а-я]{0,20}",
        comment in "[!-|]([ -|а-я]{0,20}[!-|])?(\n[!-|]{1,9})?",
    ) {
        let mut random = fastrand::Rng::with_seed(seed);
        let game = Game::new(Position::start(variant), Rules { last_piece_loses: random.bool(), ..Rules::default() });
        let mut record = Record::from_game(&game);
        record.main = random_line(game, 150, &comment, &mut random);
        record.result = GameResult::of_winner(random.bool().then_some(Color::Black));
        record.set_tag("White", name);
        prop_assert_eq!(record.final_position(), *record.game().position());
        prop_assert_eq!(read(record.to_string().repeat(2)), [Ok(record.clone()), Ok(record)]);
    }

    #[test]
    fn whatever_is_read_is_written_stably(parts in prop::collection::vec(prop::sample::select(&FRAGMENTS[..]), 0..12)) {
        for record in read(format!("{GOOD}{}", parts.concat())).into_iter().flatten() {
            prop_assert_eq!(one(record.to_string()), record);
        }
    }

    #[test]
    fn noise_spoils_no_later_game(noise in prop::collection::vec(1..=255u8, 0..200)) {
        let games = read([GOOD.as_bytes(), &noise, b"\n\n", GOOD.as_bytes(), GOOD.as_bytes()].concat());
        prop_assert_eq!(games.last(), Some(&Ok(one(GOOD))));
    }
}
