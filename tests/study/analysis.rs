//! `analyse`, on one position and on a batch.

use serde_json::{Value, json};

use crate::tools::{SHOT_GAME, attempt, items, json, json_lines, output};

#[test]
fn a_batch_keeps_its_order_and_reports_a_bad_entry_in_place() {
    let list = "startpos opening\nW:Wa2:Bb8 broken\nW:Wa3,c3,f4,h4:Bc5,d6,g7,f8 shot; bm c3-d4; result win\n\
                W:WKa1:BKh6 kings; result win\n";
    let (status, out, errors) = attempt("analyse --batch - --nodes 20000 --threads 3", &[], list);
    let lines = json_lines(&out);
    assert_eq!((status, lines.len()), (Some(1), 4));
    assert_eq!([&lines[0]["name"], &lines[1]["line"]], [&json!("opening"), &json!(2)]);
    assert!(lines[1]["error"].as_str().unwrap().contains("a2 is a light square"));
    assert_eq!(
        [&lines[0]["solved"], &lines[2]["solved"], &lines[3]["solved"]],
        [&Value::Null, &json!(true), &json!(false)]
    );
    assert!(errors.contains("solved 1 of 2"), "{errors}");
}

#[test]
fn an_entry_of_a_batch_gets_the_answer_that_it_gets_alone() {
    let alone = json("analyse --moves c3-d4 --depth 9 --json", "");
    let batch =
        json_lines(&output("analyse --batch - --depth 9 --threads 1", &[], "1. c3-d4 *\n\n1. c3-d4 *\n"));
    for (entry, name) in batch.iter().zip(["game 1", "game 2"]) {
        assert_eq!(
            [&entry["lines"], &entry["nodes"], &entry["name"]],
            [&alone["lines"], &alone["nodes"], &json!(name)]
        );
    }
    let start = json("analyse --batch - --depth 6 --at start", SHOT_GAME);
    assert_eq!([&start["name"], &start["solved"]], [&json!("Anna – Boris, Club"), &json!(false)]);
}

#[test]
fn searchmoves_restricts_the_search() {
    let found = json("analyse --depth 6 --multipv 5 --json --searchmoves a3-b4 gh4", "");
    let mut firsts: Vec<_> = items(&found["lines"]).iter().map(|line| line["pv"][0].to_string()).collect();
    firsts.sort();
    assert_eq!(firsts, ["\"a3-b4\"", "\"g3-h4\""]);
    let (status, _, errors) = attempt("analyse --searchmoves c3-c4", &[], "");
    assert!(status == Some(1) && errors.contains("--searchmoves"), "{errors}");
}

#[test]
fn the_threat_is_the_other_sides_best_line() {
    let command = "analyse B:Wa3,c3,f4,h4:Bc5,d6,g7,f8 --depth 8 --threat";
    assert_eq!(json(&format!("{command} --json"), "")["threat"]["pv"][0], "c3-d4");
    assert!(output(command, &[], "").contains("If White were to move: c3-d4 "));
}

#[test]
fn a_solved_position_brings_no_flood_and_a_table_win_is_a_win() {
    let out = output("analyse W:Wc3,e3:Bf6 --depth 12", &[], "");
    assert!(out.lines().filter(|line| line.contains("s   ")).count() < 6, "{out}");
    let found = json("analyse W:Wa3,c3,f4,h4:Bc5,d6,g7,f8 --nodes 20000 --json", "");
    assert_eq!(found["lines"][0]["result"], "win");
    assert_eq!(json("analyse --depth 3 --json", "")["lines"][0]["result"], Value::Null);
}

#[test]
fn a_position_just_beyond_the_tables_gets_a_hint() {
    let hint = |fen: &str| attempt(&format!("analyse {fen} --depth 2"), &[], "").2;
    assert!(hint("W:Wa1,c1,Ke1:BKb8,h8").contains("tables build --pieces 5"));
    assert_eq!(
        [hint("startpos"), hint("W:Wa1,c1:Bb8,d8"), hint("W:Wa1,c1,e1:Bb8,d8 --variant bashni")],
        ["", "", ""]
    );
}
