//! `solve` with an author's line.

use serde_json::{Value, json};

use crate::proofs::SHOT;
use crate::tools::{attempt, case, items, json, json_lines, output};

const SOLVE: &str = "solve --nodes 3000000";
/// Won by d2-a5 alone.
const TRIANGLE: &str = "W:WKd2,Kh2,Ke7:BKe1";

fn checked(fen: &str, line: &str) -> Value {
    json(&format!("{SOLVE} {fen} --json --line {line}"), "")["author"].take()
}

#[test]
fn a_wrong_second_move_and_a_second_key_are_named() {
    let (_, out, errors) = attempt(&format!("{SOLVE} --batch -"), &[], &case("study-wrong-line.pdn"));
    assert!(errors.contains("solved 0 of 2"), "{errors}");
    assert!(out.contains("fails at 2. d2-c3") && out.contains("cooked by a5-c3, d8-f6 (3 keys)"), "{out}");
}

#[test]
fn a_sound_line_comes_with_its_tries_refuted() {
    assert_eq!(checked(SHOT, "1. c3-d4 c5:e3:g5 2. h4:f6:h8")["ruling"], "sound");
    let solution = json(&format!("{SOLVE} {TRIANGLE} --json"), "");
    assert_eq!(items(&solution["tries"]).len() + 1, items(&solution["moves"]).len());
    for attempt in items(&solution["tries"]) {
        let [mv, reply] = [&attempt["move"], &attempt["refutation"][0]].map(crate::tools::text);
        let after = json(&format!("{SOLVE} {TRIANGLE} --json --first --moves {mv} {reply}"), "");
        assert!(after["verdict"] == "draw" || after["verdict"] == "loss", "{attempt}");
    }
}

#[test]
fn the_answers_to_other_defences_are_checked_too() {
    let study =
        "[FEN \"W:WKa5,Kd8,Ke1:BKb8\"] [Result \"1-0\"] 1. e1-c3 b8-h2 (1... b8-g3 2. a5-c7) 2. a5-b4 *";
    let author = &json_lines(&output(&format!("{SOLVE} --json --batch -"), &[], study))[0]["author"];
    assert_eq!([&author["ruling"], &author["flaw"]["after"]], [&json!("fails"), &json!(["e1-c3", "b8-g3"])]);
}

#[test]
fn marks_say_which_move_is_the_answer() {
    let reviewed = output("annotate - --nodes 4000", &[], &format!("[FEN \"{SHOT}\"] 1. a3-b4 c5:a3 0-1"));
    for pdn in [case("worksheet-trap.pdn"), reviewed] {
        let solution = &json_lines(&output(&format!("{SOLVE} --json --batch -"), &[], &pdn))[0];
        assert_eq!(solution["expected"], json!({ "moves": ["c3-d4"], "result": null, "avoid": ["a3-b4"] }));
        assert_eq!(solution["solved"], true);
    }
}

#[test]
fn the_expected_move_is_tried_first() {
    let (_, out, errors) = attempt(&format!("{SOLVE} --first --batch -"), &[], &case("first-other-key.txt"));
    assert!(out.contains("e5-d6") && errors.contains("solved 1 of 1"), "{out}");
}

#[test]
fn a_waiting_move_is_no_dual() {
    let step = &checked(TRIANGLE, "d2-a5 e1-f2 h2-g1 f2-g3 g1-f2")["line"][4];
    assert!(items(&step["waiting"]).contains(&json!("g1-h2")) && step["waiting"] == step["duals"], "{step}");
    let step = &checked("W:Wa5,Kc5,d6:BKh6", "c5-d4 h6-f4 d6-e7")["line"][2];
    assert_eq!([&step["duals"], &step["trivial"]], [&json!(["d4-e5"]), &json!(false)]);
}

#[test]
fn no_duals_are_listed_in_a_trivial_ending() {
    let out = output(&format!("{SOLVE} W:WKa5,Kd8,Ke1:BKb8"), &[], "");
    assert!(out.contains("the ending is trivial") && !out.contains("duals: "), "{out}");
}

#[test]
fn a_draw_study_gets_its_moves() {
    let solution = json(&format!("{SOLVE} W:Wc1,f2,f4:Bd4,h4,b6 --json"), "");
    let line: Vec<_> =
        items(&solution["main_line"]).iter().map(|it| crate::tools::text(&it["move"])).collect();
    assert!(solution["verdict"] == "draw" && line.len() >= 3, "{solution}");
    assert_eq!(checked("W:Wc1,f2,f4:Bd4,h4,b6", &line.join(" "))["ruling"], "sound");
    assert!(
        items(&solution["tries"]).iter().all(|it| it["result"] == "loss" && it["refutation"][0].is_string())
    );
    let understated = format!("[FEN \"{SHOT}\"] [Result \"1/2-1/2\"] 1. c3-d4 *");
    assert!(output(&format!("{SOLVE} --first --batch -"), &[], &understated).contains("fails as a draw"));
}
