//! Odd text is read as it was meant, or refused. It never becomes another game.

use shashki::pdn::{Cause, GameResult, Reader};
use shashki::{Position, Variant};

use crate::run::{assert_refused, games, moves, only_game, read_case, shared};

#[test]
fn a_malformed_tag_is_not_a_title() {
    assert_refused(read_case("first-tag-unquoted"), 1, "[Name \"value\"]");
    for tag in [
        "[FEN 'W:Wc3:Bf6']",
        "FEN \"W:Wc3:Bf6\"]",
        "[FEN \"W:Wc3:Bf6\"",
        "(FEN \"W:W22:B11\")",
        "FEN: W:Wc3:Bf6",
        "W:Wc3:Bf6",
        "W:W22:B11",
        "[FNE W:Wc3:Bf6]",
        "Белые: с3, е3; чёрные: f6",
        "[GameType 26]",
        "GameType 26",
        "[Variant poddavki]",
        "Variant: poddavki",
        "[Event Cup]",
        "[Event \"Cup] [FEN \"W:Wc3:Bf6\"]",
    ] {
        assert_refused(format!("{tag}\n\n1. c3-d4 *"), 1, "[Name \"value\"]");
        assert_refused(
            format!("Title\n[Round \"1\"]\n{tag}\n[Site \"a\"]\n\n1. c3-d4 *"),
            3,
            "[Name \"value\"]",
        );
    }
    for tag in ["[FEN “W:Wc3:Bf6”]", "[SetUp \"W:Wc3:Bf6\"]"] {
        assert_eq!(only_game(format!("{tag}\n1. c3-d4 *")).final_position().to_string(), "B:Wd4:Bf6");
    }
}

#[test]
fn a_comment_after_a_semicolon_is_never_played() {
    assert_refused(read_case("semicolon"), 1, "may be moves or a comment");
    for rest in ["; b2-c3", " ; 2. b2-c3", ";22-18"] {
        assert_refused(format!("1. c3-d4 f6-g5{rest}\n*"), 1, "may be moves or a comment");
    }
    for text in [
        "1. c3-d4 f6-g5 ; better than b6-a5\n2. b2-c3 *",
        "1. c3-d4 f6-g5\n; 2. g3-f4\n2. b2-c3 *",
        "; 1. a3-b4\n[Event \"a\"] ; a note\n1. c3-d4 f6-g5; 2. b2-c3; 1-0 ; g7-f6 wins",
        "1. c3-d4 f6-g5;;\n;;\n2. b2-c3;",
        "# 1. a3-b4\n1. c3-d4 f6-g5 % g3-f4\n2. b2-c3",
    ] {
        assert_eq!(moves(&only_game(text)), "c3-d4 f6-g5 b2-c3", "{text}");
    }
    assert_eq!(only_game("1. c3-d4 ; a good move").main_line().nodes()[0].comments, ["a good move"]);
}

#[test]
fn headings_are_not_games() {
    let main_lines =
        |text: &[u8]| games(text).iter().map(|game| moves(game.as_ref().unwrap())).collect::<Vec<_>>();
    assert_eq!(main_lines(&read_case("heading-between")), ["c3-d4", "c3-b4"]);
    for heading in
        ["Тур 2", "-----", "*** Round 2 ***\nBoard 1", "Ivanov - Petrov, 25.12.1947", "[Second part]"]
    {
        for (end, tags) in
            [(" *\n", "[Event \"b\"]\n"), (" 1-0 ", ""), ("\n\n", ""), ("\n\n", "[Event \"b\"]\n")]
        {
            let text = format!("{heading}\n1. c3-d4{end}{heading}\n{tags}1. c3-b4{end}{heading}");
            assert_eq!(main_lines(text.as_bytes()), ["c3-d4", "c3-b4"], "{text}");
        }
    }
}

#[test]
fn moves_are_not_headings() {
    assert_refused("1. c3-d4 f6-g5\n\nAnd now\n\n2. b2-c3 *", 3, "{braces}");
    assert_eq!(games("[Event \"a\"]\n* [Event \"b\"]\n*").iter().flatten().count(), 2);
    assert_refused("[Event \"a\"]\n\nP-K4 P-K4", 3, "{braces}");
    for last in ["2. b2-c9", "b2-c9", "2. zz *", "b2 - c9"] {
        assert_refused(format!("1. c3-d4 f6-g5\n\n{last}"), 3, "cannot read the move");
    }
    for bad in ["1. 33-28 19-24", "1. zz f6-g5", "1. c3-d9"] {
        assert!(
            matches!(games(format!("1. c3-d4 *\n\n{bad}\n\n1. c3-d4 *"))[..], [Ok(_), Err(_), Ok(_)]),
            "{bad}"
        );
    }
    assert_eq!(moves(&only_game("1. cd fe")), "c3-d4 f6-e5");
    assert_eq!(only_game("1. c3-d4\n\n1-0").result, GameResult::Win(shashki::Color::White));
}

#[test]
fn games_neither_run_together_nor_fall_apart() {
    assert_eq!(games("1. c3-d4 f6-g5\n1. g3-f4 b6-a5").len(), 2);
    assert_eq!(moves(&only_game("1. c3-d4\n\n1. ... f6-g5")), "c3-d4 f6-g5");
    assert_refused("1. c3-d4 f6-g5 1. g3-f4 b6-a5", 1, "move 1 comes again");
    assert_refused("1. 22 18 11 15", 1, "write a move as 22-18");
    for cut in ["*", "[Note \"a\"]"] {
        assert!(matches!(games(format!("1. c3-d4 f6-g5 {cut} 2. g3-f4"))[..], [Ok(_), Err(_)]), "{cut}");
    }
}

#[test]
fn ordinary_forms_are_read() {
    let last = |text: &[u8]| only_game(text).final_position().to_string();
    assert_eq!(last(&read_case("side-twice")), "B:Wc3,e3:Bd6,f6");
    assert_eq!(last(b"[FEN \"W:W:W22:B:H0:F1\"]"), "W:Wc3:B");
    assert_eq!(moves(&only_game(read_case("cyrillic-ze"))), "c3-d4 f6-g5 b2-c3 g7-f6");
    assert_eq!(moves(&only_game("сЗ-d4 fб-g5 ｂ２－ｃ３± g7-f6+-")), "c3-d4 f6-g5 b2-c3 g7-f6");
    assert_eq!(last(&read_case("win-sign")), "B:We5:B");
    for end in ["x", "X.", " ×", " Х", " #", "!X", " X 2-0", "x 1-0", " X *"] {
        assert_eq!(last(format!("[FEN \"W:Wc3:Bd4\"] 1. c3:e5{end}").as_bytes()), "B:We5:B", "{end}");
    }
    assert_eq!(only_game(read_case("spaced-draw")).result, GameResult::Draw);
    for draw in ["0,5 - 0,5", "0.5 : 0.5", "½ – ½", "1/2 - 1/2", "1 - 1", "0.5 -0.5."] {
        assert_eq!(only_game(format!("1. c3-d4 {draw}")).result, GameResult::Draw, "{draw}");
    }
}

fn ballot(text: &str) -> Result<Position, Cause> {
    let game = Reader::new(text.as_bytes(), Variant::Russian).flying_ballots(true).next().unwrap();
    game.map(|record| record.final_position()).map_err(|error| error.cause)
}

#[test]
fn flying_ballots_relocate_men_only_when_asked() {
    assert!(
        matches!(&games(read_case("flying-ballot"))[..], [Err(error)] if matches!(error.cause, Cause::FlyingBallot(_)))
    );
    for (text, fen) in [
        ("1. A1-A5 H8-H4", "W:W13,21-28,30-32:B1-3,5-12,20"),
        ("1. c3-b4 h8-h4", "W:W17,21,23-32:B1-3,5-12,20"),
        ("1. h2-a7 a7-h2", "W:W5,21-27,29-32:B1-4,6-12,28"),
        ("1. a1-a5 ---", "W:W13,21-28,30-32:B1-12"),
        ("1. a1-a5 h8-h4 2. c3-d4", "B:W13,18,21,23-28,30-32:B1-3,5-12,20"),
    ] {
        assert_eq!(ballot(text), Ok(Position::from_fen(Variant::Russian, fen).unwrap()), "{text}");
    }
    for bad in ["1. a1-c3 h8-h4", "1. h8-h4 a1-a5", "1. a1-a4 h8-h4", "1. c3-d4 f6-g5 2. a1-a5"] {
        assert!(ballot(bad).is_err(), "{bad}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_federation_ballots_give_their_published_positions() {
    let table = shared("ballots-russian.txt");
    let entries = table.lines().filter_map(|line| Some((line.split_once(' ')?.0, line.split_once(": ")?.1)));
    let flying: Vec<_> = entries.filter(|(_, moves)| moves.contains('-')).collect();
    let differs = |&&(fen, moves): &&(&str, &str)| {
        ballot(&format!("1. {moves}")) != Ok(Position::from_fen(Variant::Russian, fen).unwrap())
    };
    let wrong: Vec<_> = flying.iter().filter(differs).map(|(_, moves)| *moves).collect();
    // The table gives this one with Black to move, unlike every other.
    assert_eq!((flying.len(), wrong), (396, vec!["e3-a5 e7-g5"]));
}

/// Were any of these quadratic, the test would run for hours.
#[test]
fn a_long_line_of_anything_is_read_in_one_pass() {
    let pieces = [
        "[a \"",
        "[a “",
        "[a \"x] ",
        "[a \"[b “]",
        "[",
        "\\",
        "; ",
        ";1. ",
        "x * ",
        "1. ",
        "/",
        "(!",
        "a- ",
        ". ",
        "1. zz c3-d4 ",
        "so (",
        "c3-d4 (-- ",
        "{\n[a \"b\"]\n",
    ];
    for piece in pieces {
        let line = piece.repeat(400_000 / piece.len());
        let text = format!("[a \"{line}{}\n\n{line}\n\n[Event \"last\"] *", " ".repeat(400_000));
        let last = Reader::new(text.as_bytes(), Variant::Russian).last().unwrap();
        assert!(last.is_err() || last.is_ok_and(|record| record.tag("Event") == Some("last")));
    }
}
