//! Games as people type them and as other programs save them.

use shashki::pdn::GameResult;
use shashki::{Color, Position, Variant};

use crate::run::{assert_refused, games, moves, only_game, read_case, shashki};

const OPENING: &str = "1. c3-d4 f6-g5 2. b2-c3 g7-f6";

/// The moves as they are written, which must read back as the same game.
fn clean(text: impl AsRef<[u8]>) -> String {
    let record = only_game(text);
    assert_eq!(only_game(record.to_string()), record);
    record.to_string().split_once("\n\n").unwrap().1.trim_end_matches([' ', '*', '\n']).replace('\n', " ")
}

#[test]
fn words_after_the_last_move_are_its_comment() {
    assert_eq!(clean(read_case("result-in-words")), format!("{OPENING} {{Белые сдались.}}"));
    for words in [
        "и т. д.",
        "White resigns",
        "e as brancas abandonam",
        "If only!",
        "не спасает",
        "de novo",
        "в 1947 году",
        "Белые сдались через 15 ходов (время)",
        "White resigns because of g5-h4",
    ] {
        for (gap, end) in
            [(" ", ""), ("\n", " *"), (", ", " 0-1"), ("\n\n", "\n0-1"), ("\n\n", ""), (" 0-1 ", "")]
        {
            let text = format!("{OPENING}{gap}{words}{end}");
            assert_eq!(clean(&text), format!("{OPENING} {{{words}}}"), "{text}");
            assert_eq!(
                only_game(&text).result == GameResult::Win(Color::Black),
                text.contains("0-1"),
                "{text}"
            );
        }
        let two = games(format!("{OPENING} {words}\n[Event \"b\"]\n{OPENING} {words}\n{OPENING}"));
        assert_eq!(two.iter().flatten().count(), 3, "{words}");
    }
    for words in ["— и белые выиграли", "- Black wins", "25 minutes were used"] {
        assert_eq!(clean(format!("{OPENING} {words}")), format!("{OPENING} {{{words}}}"));
    }
    assert_eq!(clean("1. cd4 fe White resigns"), "1. c3-d4 f6-e5 {White resigns}");
    assert_eq!(clean(format!("{OPENING} 3. Resigns")), format!("{OPENING} {{Resigns}}"));
    assert_eq!(clean("1. c3-d4 (1. a3-b4 и т. д.) f6-g5"), "1. c3-d4 (1. a3-b4 {и т. д.}) 1... f6-g5");
    assert_eq!(clean("1. c3-d4 (a good move) f6-g5"), "1. c3-d4 {a good move} 1... f6-g5");
}

#[test]
fn words_never_swallow_moves() {
    for rest in [
        "and then 3. g3-h4",
        "good g3-h4",
        "oops\ng3-h4",
        "then g3-h4 b6-a5 *",
        "so (2... b6-a5) g3-h4",
        "-- b6-a5",
    ] {
        assert_refused(format!("{OPENING} {rest}"), 1, "{braces}");
    }
    for slip in ["g3-h9", "g3-hA", "gf3", "ga", "g 3-h4", "3. zz"] {
        assert_refused(format!("{OPENING} {slip}"), 1, "move");
    }
    let set_up = games(format!("{OPENING}\nFEN: W:Wc3:Bf6\n1. c3-d4"));
    assert!(matches!(set_up[..], [Ok(_), Err(_)]), "{set_up:?}");
}

#[test]
fn a_closing_result_may_be_in_brackets() {
    for end in ["(1-0)", "(2:0).", "(1 - 0) *", "Black resigns (1-0)"] {
        let record = only_game(format!("{OPENING} {end}"));
        assert!(
            record.result == GameResult::Win(Color::White) && !clean(record.to_string()).contains("1-0"),
            "{end}"
        );
    }
    for text in ["1. c3-d4 (1-0) f6-g5", "1. c3-d4 (1. a3-b4 1-0)"] {
        assert!(only_game(text).result == GameResult::Unknown && clean(text).contains("{1-0}"), "{text}");
    }
    assert_refused("[Result \"0-1\"] 1. c3-d4 (1-0)", 1, "Result tag says 0-1");
}

#[test]
fn numbers_show_a_move_that_is_missing_or_given_twice() {
    assert_refused(read_case("repeated-number"), 2, "move 2 follows move 2");
    for rest in ["2. g3-h4 h8-g7\n3. a3-b4", "4. g3-h4", "2 g3-h4", "3. g3-h4 (3. a3-b4 b6-a5 3. g3-h4)"] {
        assert_refused(format!("{OPENING}\n{rest}"), 2, "missing, or given twice");
    }
    for text in [
        "1. c3-d4 f6-g5 22. b2-c3 g7-f6 3. g3-h4",
        "1. c3-d4 2. f6-g5 3. b2-c3 4. g7-f6 5. g3-h4",
        "1. c3-d4 1. f6-g5 2. b2-c3 2... g7-f6 3 g3-h4",
        "1. c3-d4 f6-g5 b2-c3 g7-f6 3. g3-h4",
    ] {
        assert_eq!(clean(text), format!("{OPENING} 3. g3-h4"));
    }
    assert_eq!(clean("[FEN \"B:Wc3:Bf6\"] 1. f6-g5 c3-b4 2. g5-h4"), "1... f6-g5 2. c3-b4 g5-h4");
}

#[test]
fn a_set_up_game_keeps_its_numbers() {
    assert_eq!(
        clean(read_case("move-numbers")),
        "23. c3-d4 {The point comes at move 24.} 23... c5:e3:g5 24. h4:f6:h8"
    );
    assert_eq!(clean(read_case("move-zero")), "0. c3-d4 c5:e3:g5 1. h4:f6:h8");
    for text in ["31... f6-g5 (31... f6-e5) 32. c3-b4", "0... f6-g5 1. c3-b4"] {
        assert_eq!(clean(format!("[FEN \"B:Wc3:Bf6\"] {text}")), text);
    }
    assert_eq!(clean("[FEN \"B:Wc3:Bf6\"] f6-g5 32. c3-b4"), "31... f6-g5 32. c3-b4");
    assert_eq!(clean("[FEN \"W:Wc3:Bf6\"]\n0. c3-b4 f6-g5\n\n1. b4-a5"), "0. c3-b4 f6-g5 1. b4-a5");
}

#[test]
fn a_review_counts_moves_as_the_game_does() {
    let folder = tempfile::tempdir().unwrap();
    let report = folder.path().join("report.html");
    let review = ["annotate", "-", "--nodes", "500", "--html", report.to_str().unwrap()];
    shashki(&review, "[FEN \"W:Wa3,c3,f4,h4:Bc5,d6,g7,f8\"] 23. a3-b4 c5:a3");
    assert!(std::fs::read_to_string(report).unwrap().contains("23. a3-b4?"));
}

#[test]
fn a_king_may_be_marked() {
    assert_eq!(clean(read_case("crowning-suffix")), "1. e7-f8 h6-g5");
    for written in ["e7-f8K", "e7-f8=D", "e7-f8Д!", "e7-f8д", "ef8D", "e7-f8 D", "e7-f8(D)", "7-3K", "f8=Q"]
    {
        let record = only_game(format!("[FEN \"W:We7:Bh6\"] 1. {written} h6-g5 2. Дf8-a3"));
        assert_eq!(moves(&record), "e7-f8 h6-g5 f8-a3", "{written}");
    }
    assert_eq!(clean("[FEN \"W:Wb6:Bc7,e7\"] 1. b6:d8Д:f6"), "1. b6:d8:f6");
    assert_refused("1. c3-d4D", 1, "it makes no king");
    // This is the short form of a move from the file d, which there is not.
    assert_refused("[FEN \"W:WKa1:Bh6\"] 1. dc3", 1, "illegal move");
}

#[test]
fn a_capture_may_be_written_jump_by_jump() {
    assert_eq!(clean(read_case("jump-by-jump")), "1. c3:e5:g7 a7-b6");
    let game = |moves: &str| format!("[FEN \"W:Wa1:Bb2,d4,f6,a7\"] 1. {moves}");
    for jumps in ["a1:c3 c3:e5\ne5:g7", "a1-c3, c3-e5, e5-g7", "29x22x15 15x8", "a1xc3 2. c3xe5 3. e5xg7 4."]
    {
        assert_eq!(moves(&only_game(game(&format!("{jumps} a7-b6")))), "a1:c3:e5:g7 a7-b6", "{jumps}");
    }
    for cut in ["a1:c3", "a1:c3\na7-b6", "a1:c3 e5:g7", "a1:c3 (1. a1:g7) c3:g7"] {
        assert_refused(game(cut), 1, "a capture is compulsory");
    }
    let pasted = ["diagram", "W:Wc3:Bd4,f6,a7", "--moves", "c3xe5", "e5xg7"];
    assert_eq!(shashki(&pasted, "").1, shashki(&[&pasted[..3], &["c3:g7"]].concat(), "").1);
}

#[test]
fn a_landing_square_is_enough_where_one_move_fits() {
    assert_eq!(clean(read_case("landings-only")), "1. c3-b4 a5:c3 2. b2:d4:f6:h8");
    for text in ["b4 c3 h8", "1.b4! a:c3 2.:h8"] {
        assert_eq!(
            moves(&only_game(format!("[FEN \"W:Wa1,b2,c3:Ba5,e5,g7\"]\n{text}"))),
            "c3-b4 a5:c3 b2:d4:f6:h8"
        );
    }
    assert_refused("1. d4", 1, "ambiguous move");
    assert_refused("1. c3 d4", 1, "illegal move");
}

#[test]
fn a_variation_with_a_null_move_becomes_a_comment() {
    assert_eq!(clean(read_case("null-move")), "1. c3-d4 f6-g5 {1... -- 2. d4-c5 is the threat} 2. b2-c3");
    assert_eq!(
        clean("1. c3-d4 (1. a3-b4 Z0 2. b4-a5 (2. b4-c5) 1-0) f6-g5"),
        "1. c3-d4 (1. a3-b4 {Z0 2. b4-a5 (2. b4-c5) 1-0}) 1... f6-g5"
    );
    assert_refused("1. c3-d4 (1. -- f6-g5", 1, "no closing )");
}

#[test]
fn a_comment_may_quote_tags() {
    assert_eq!(
        clean(read_case("tag-in-comment")).replace("  ", " "),
        "1. c3-d4 {see [Event \"x\"] 1. e3-f4} 1... f6-g5"
    );
    let open = games("1. c3-d4 {open\n[Event \"b\"]\n1. a3-b4 *\n[Event \"c\"]\n1. c3-c4 {shut} *");
    assert!(matches!(&open[..], [Err(_), Ok(_), Err(last)] if last.line == 5), "{open:?}");
}

#[test]
fn a_tag_that_says_nothing_is_no_tag() {
    assert_eq!(only_game(read_case("unknown-fen")), only_game("1. c3-d4 f6-g5"));
    assert_eq!(only_game("[GameType \"?\"][Variant \"-\"][FEN \" \"] c3-d4"), only_game("1. c3-d4"));
}

#[test]
fn the_wide_board_has_numbers() {
    let start = only_game(read_case("numbered-10x8")).start().to_string();
    assert_eq!(start, "W:WKi1,a3,c3,e3:Bf6,h6,b8,d8");
    let read = |fen| Position::from_fen(Variant::Spantsiretti, fen).unwrap();
    assert_eq!(read("W:W26-40:B1-15"), Position::start(Variant::Spantsiretti));
    assert_eq!(read("W:WK2:B6").to_string(), "W:WKd8:Ba7");
    assert_eq!(read("W:WK2:BA7").to_string(), "W:Wj2:Ba7");
    assert_eq!(moves(&only_game("[GameType \"41\"] 1. 30-25 11-16")), "i3-j4 b6-a5");
}

#[test]
fn files_may_be_typed_by_their_sound() {
    assert_eq!(clean(read_case("cyrillic-de")), "1. c3-d4 f6-g5");
    assert_eq!(
        clean("1. ц3-Д4 бб-а5 2. г3-х4 х6-г5 3. б2-с3 фб-е5"),
        "1. c3-d4 b6-a5 2. g3-h4 h6-g5 3. b2-c3 f6-e5"
    );
    assert_eq!(only_game("[FEN \"W:Wд4,б2, х2:BКф6\"]").start().to_string(), "W:Wb2,h2,d4:BKf6");
}

#[test]
fn variants_have_other_names() {
    assert_eq!(only_game(read_case("lasca-name")).start().variant(), Variant::Laska);
    for (name, variant) in [
        ("Brazilian Draughts", Variant::Brazilian),
        ("Damas brasileiras", Variant::Brazilian),
        ("Spancirety", Variant::Spantsiretti),
        ("Столбовые шашки", Variant::Bashni),
    ] {
        assert_eq!(only_game(format!("[Variant \"{name}\"]")).start().variant(), variant);
    }
    assert_refused("[Variant \"Turkish draughts\"]", 1, "\"Turkish draughts\"");
}

#[test]
fn a_position_may_be_given_in_words() {
    let read = |text: &str| {
        Position::from_fen(Variant::Russian, text).map(|it| it.to_string()).map_err(|it| it.to_string())
    };
    for (text, fen) in [
        (str::from_utf8(&read_case("position-in-words.txt")).unwrap(), "W:Wa3,Ka5:Bf4,a7"),
        ("Белые: дамки а5, с7, простые а3 (3). Чёрные: д. а7, f4 (2). Ход чёрных.", "B:Wa3,Ka5,Kc7:Bf4,Ka7"),
        ("Белые — а3, Да5, b2; черные — а7 (дамка), f4 (ход черных)", "B:Wb2,a3,Ka5:Bf4,Ka7"),
        ("Белые: a3; черные: a7. Белые выигрывают при ходе черных", "B:Wa3:Ba7"),
        ("Black to move. White: king on a5, a3 and b2\nBlack: d4", "B:Wb2,a3,Ka5:Bd4"),
        ("Brancas: dama a5, pedra a3. Pretas: a7 e f4. As brancas jogam e ganham", "W:Wa3,Ka5:Bf4,a7"),
        ("No. 12. White: 21, K13; Black: 5, 19. White wins", "W:Wa3,Ka5:Bf4,a7"),
    ] {
        assert_eq!(read(text).as_deref(), Ok(fen), "{text}");
    }
    for (text, cause) in [
        ("Белые: дмака a5; черные: a7", "\"дмака\""),
        ("Белые: a5, a3", "Black's pieces is missing"),
        ("White: a5; Black: a7. Black wins", "\"Black wins\""),
        ("White: a5, a33; Black: a7", "a33 is off the board"),
        ("White: a5, cS; Black: a7", "\"cS\""),
        ("Позиция: a5", "\"Позиция\""),
        ("W:Wсемь:B", "\"семь\""),
    ] {
        assert!(read(text).is_err_and(|error| error.contains(cause)), "{text}: {:?}", read(text));
    }
}

#[test]
fn pasted_moves_may_start_with_a_flying_ballot() {
    let moves = ["--moves", "1. a1-a5 h8-h4 2. c3-d4"];
    let (status, _, errors) = shashki(&[&["diagram"], &moves[..]].concat(), "");
    assert!(status == 1 && errors.contains("add --flying-ballots"), "{errors}");
    let drawn = shashki(&[&["diagram", "--flying-ballots"], &moves[..]].concat(), "");
    assert_eq!(drawn, shashki(&["diagram", "W:W13,21-28,30-32:B1-3,5-12,20", "--moves", "c3-d4"], ""));
    let found = shashki(&[&["explore", "-", "--flying-ballots", "--json"], &moves[..]].concat(), moves[1]).1;
    assert!(found.contains("\"games\":1"), "{found}");
}
