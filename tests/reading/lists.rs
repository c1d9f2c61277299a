//! Names and expectations in lists of positions.

use serde_json::{Value, json};

use crate::run::{read_case, shashki};

const FEN: &str = "W:Wa3,c3,f4,h4:Bc5,d6,g7,f8";

/// The lines of `analyse --batch`, and its notes.
fn batch(list: impl Into<Vec<u8>>) -> (Vec<Value>, String) {
    let args = ["analyse", "--batch", "-", "--depth", "8", "--hash", "1", "--threads", "1", "--no-tables"];
    let (_, out, errors) = shashki(&args, list);
    (out.lines().map(|line| serde_json::from_str(line).unwrap()).collect(), errors)
}

/// Each entry as its name and what it expects, or else its error.
fn entries(list: &str) -> Vec<Value> {
    let entry = |line: &Value| line.get("error").cloned().unwrap_or(json!([line["name"], line["expected"]]));
    batch(list.replace("FEN", FEN)).0.iter().map(entry).collect()
}

fn breakthrough() -> Value {
    json!(["Shot", { "moves": ["c3-d4"], "result": "1-0" }])
}

#[test]
fn the_samples_are_solved_as_they_should_be() {
    for (name, solved) in
        [("batch-sheet.csv", "1 of 2"), ("batch-typed.txt", "0 of 3"), ("batch-columns.txt", "3 of 3")]
    {
        assert_eq!(batch(read_case(name)).1, format!("solved {solved}\n"), "{name}");
    }
    let typed = batch(read_case("batch-typed.txt")).0;
    assert_eq!([&typed[0]["name"], &typed[1]["name"], &typed[2]["name"]], ["Capitals", "Colon", "Avoid"]);
    assert_eq!(typed[2]["expected"]["avoid"], json!(["c3-d4"]));
    assert_eq!(batch(format!("{FEN} am a3-b4")).1, "solved 1 of 1\n");
}

#[test]
fn a_keyword_starts_an_expectation_however_it_is_typed() {
    let lines = [
        "FEN Shot; BM: C3 - D4!; Result = Win",
        "FEN Shot bm c3-d4 result 1 - 0",
        "FEN Shot (bm 1. c3-d4 c5:g5 2. h4:h8), result win.",
        "FEN\tbm\tcd4\tShot\tresult\twin",
        "\"FEN\",Shot,bm c3-d4,result win",
        "Shot\tFEN\tbest move: c3-d4\tverdict: won",
        "FEN Shot; Решение: 1.с3-д4; результат: выигрыш",
        "White: a3, c3, f4, h4\nBlack: c5, d6, g7, f8. Shot; bm c3-d4; result win",
    ];
    assert_eq!(entries(&lines.join("\n")), vec![breakthrough(); lines.len()]);
    for choices in ["c3-d4 h4-g5", "c3-d4, h4-g5", "c3 - d4 or h4-g5", "1. c3-d4 / 1. h4-g5"] {
        assert_eq!(entries(&format!("FEN bm {choices}"))[0][1]["moves"], json!(["c3-d4", "h4-g5"]));
    }
    let names =
        ["Frankfurt am Main 1974", "Am I lost here", "The key to it; best of 1947", "Result of a blunder"];
    let read = entries(&names.map(|name| format!("FEN {name}\n")).concat());
    assert_eq!(read, names.map(|name| json!([name, null])));
}

#[test]
fn a_header_row_names_the_columns() {
    for table in [
        "FEN_,Name,BM,Result\n\"FEN\",Shot,c3-d4,win",
        "My sheet\n\nresult;best move;name;position\n;;;\nwin;c3-d4;Shot;FEN;;\nresult;best move;name;position",
        "#\tname\tdiagram\tbm\tresult\n\tShot\tFEN\tbm c3-d4\t1-0",
        "fen,name,bm,result\nFEN,Shot,c3-d4,win",
        "fen,name,comment,bm,result\n\"FEN\",Shot,\"two\nlines, \"\"quoted\"\"\",c3-d4,win",
        "| fen | name | bm | am | result |\n|---|---|---|---|---|\n| FEN | Shot | c3-d4 | - | win |",
    ] {
        assert_eq!(entries(&table.replace("FEN_", "Fen")), [breakthrough()], "{table}");
    }
}

#[test]
fn no_expectation_is_dropped_in_silence() {
    for (list, said) in [
        ("FEN; bm c3-d4 resutl win", "line 1: cannot read the move"),
        ("FEN; AM c3-d5", "line 1: cannot read the move"),
        ("a)FEN; bm c3-d4 h4-g5\nFEN", "line 1: bad FEN"),
        ("FEN; bm", "line 1: cannot read the move"),
        ("FEN; result: good for White", "line 1: the result must be"),
        ("FEN; result win; result draw", "line 1: two different results"),
        ("fen;bm\nFEN;wins", "line 2: cannot read the move"),
        ("fen,bm,name\nFEN", "line 2: the name starts with the square"),
        ("fen,name\n\"FEN\",\"open\n\"FEN\",next", "line 2: a cell has no closing quote"),
        ("fen,name,expected\n\"FEN\",Shot,c3-d4", "nothing is expected by \"expected\""),
        ("FEN\tShot\tc3-d4", "line 1: \"c3-d4\" was taken for a part of the name"),
        ("\"FEN\",Shot,win", "line 1: \"win\" was taken for a part of the name"),
    ] {
        let errors = batch(list.replace("FEN", FEN)).1;
        assert!(errors.contains(said), "{list}: {errors}");
    }
}

#[test]
fn positions_in_words_may_take_several_lines() {
    let list = "Page 5\nХод черных\nБелые: a3\nЧерные: a7\n\nБелые: c3; черные: a7\nБелые: e3; черные: a7\nХод черных";
    let fens: Vec<_> = batch(list).0.iter().map(|line| line["fen"].clone()).collect();
    assert_eq!(fens, ["B:Wa3:Ba7", "W:Wc3:Ba7", "B:We3:Ba7"]);
    let drawn = shashki(&["diagram", "-"], read_case("position-in-words.txt"));
    assert_eq!(drawn, shashki(&["diagram", "W:WKa5,a3:Ba7,f4"], ""));
}
