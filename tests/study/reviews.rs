//! `annotate`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::tools::{SHOT_GAME, attempt, items, json, output};

const ANNOTATE: &str = "annotate - --nodes 4000";

fn moves_of(game: &str) -> Vec<Value> {
    items(&json(&format!("{ANNOTATE} --json"), game)["games"][0]["moves"]).to_vec()
}

#[test]
fn a_mistake_comes_with_its_punishment_and_a_better_line() {
    let review = json(&format!("{ANNOTATE} --json"), SHOT_GAME);
    let (game, moves) = (&review["games"][0], &review["games"][0]["moves"]);
    assert_eq!([&moves[0]["mark"], &moves[0]["punishment"][0], &moves[1]["mark"]], ["??", "c3-d4", "!"]);
    assert!(items(&moves[0]["better"]).len() >= 6 && items(&moves[0]["punishment"]).len() >= 6);
    assert_eq!([&game["exercises"][0]["ply"], &game["exercises"][0]["played"]], [&json!(1), &json!(true)]);
    let players = &review["players"];
    assert_eq!(
        [&players[0]["name"], &players[0]["only_moves"], &players[1]["blunders"]],
        [&json!("Anna"), &json!(1), &json!(1)]
    );
    assert!(
        output(&format!("{ANNOTATE} --summary"), &[], SHOT_GAME)
            .starts_with("Player  Games  Moves  !  ?!  ?  ??")
    );
}

#[test]
fn the_punishment_branches_off_where_the_game_left_it() {
    let stopped = SHOT_GAME.replace(" 2. c3-d4 c5:e3:g5 3. h4:f6:h8", "");
    for (game, line) in
        [(stopped.replace(" *", " 2. a3-b4 *"), "(2. c3-d4 "), (stopped, "1... b6-c5 2. c3-d4 ")]
    {
        let reviewed = output(ANNOTATE, &[], &game);
        assert!(reviewed.replace('\n', " ").contains(line), "{reviewed}");
        assert_eq!(output(ANNOTATE, &[], &reviewed), reviewed, "a second review adds nothing");
    }
}

#[test]
fn vigman_is_scored_with_the_board_that_has_ended() {
    let game = "[Variant \"vigman\"] [FEN \"B:Wf4,g5,Ke3,Kc3,h5,Kb7,Kd7:Ba3,Kg1,e4\"]\n\
        1... g1:d4:a1+e4-d3 2. g5-h6+b7-e4 a1-h8+d3:f5 3. f4-g5+d7:h3 a3-b2 4. g5-f6 h8:c3 5. h6-g7 c3:h8 *";
    for reviewed in &moves_of(game)[4..] {
        assert_eq!(
            [&reviewed["score"], &reviewed["expected"]],
            [&json!({ "cp": 0 }), &json!(0.5)],
            "{reviewed}"
        );
    }
    let ahead = moves_of("[Variant \"vigman\"] [FEN \"W:Wa1,c1,e1,d3:Bb8,d8,f8,e4\"] 1. a1-b2+d3:f5 b8-a7 *");
    assert!(ahead.iter().all(|reviewed| reviewed["expected"].as_f64() > Some(0.8)), "{ahead:?}");
}

#[test]
fn a_game_that_the_rules_have_drawn_is_scored_as_a_draw() {
    let repetition =
        "[FEN \"W:WKa1,Kc1,Ke1,Kg1,a3,h2:BKb8\"] c1-b2 b8-c7 b2-c1 c7-b8 c1-b2 b8-c7 b2-c1 c7-b8 *";
    let count = "[FEN \"W:WKa1,Kb2:BKh6\"] b2-c3 h6-f8 c3-d4 f8-a3 d4-e5 a3-c1 e5-f6 c1-h6 f6-h8 h6-f8 *";
    for game in [repetition, count] {
        let last = moves_of(game).pop().unwrap();
        assert_eq!([&last["result"], &last["expected"]], [&json!("draw"), &json!(0.5)]);
        assert!(output(ANNOTATE, &[], game).replace('\n', " ").trim_end().ends_with("{[%eval 0.00]} *"));
    }
}

#[test]
fn an_old_score_goes_and_the_rest_of_its_comment_stays() {
    let out = output(ANNOTATE, &[], "1. c3-d4 {[%eval 9.99] [%clk 0:01:00] bold} *");
    assert!(
        out.contains("{[%clk 0:01:00] bold}") && out.matches("%eval").count() == 1 && !out.contains("9.99"),
        "{out}"
    );
}

#[test]
fn a_table_win_is_a_win() {
    let out = output(ANNOTATE, &[], "[FEN \"W:Wa3,c3,f4,h4:Bc5,d6,g7,f8\"] 1. c3-d4 *");
    assert!(out.contains("[%eval win]"), "{out}");
}

#[test]
fn a_game_is_written_while_the_next_is_awaited_and_a_closed_pipe_keeps_the_report() {
    let folder = tempfile::tempdir().unwrap();
    let report = folder.path().join("report.html");
    let mut command = crate::common::shashki();
    command.args(ANNOTATE.split(' ')).arg("--html").arg(&report).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    write!(input, "{SHOT_GAME}\n[White \"Clara\"]\n").unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first, "[White \"Anna\"]");
    write!(input, "1. c3-d4 *\n\n{SHOT_GAME}").unwrap();
    drop(input);
    assert!(child.wait().unwrap().success());
    assert_eq!(std::fs::read_to_string(report).unwrap().matches("<h2 id=game-").count(), 3);
}

#[test]
fn the_report_leads_from_a_player_to_each_mistake() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.html").display().to_string();
    output(ANNOTATE, &["--html", &path], &format!("{SHOT_GAME}\n{}", SHOT_GAME.replace("Anna", "Vera")));
    let page = std::fs::read_to_string(path).unwrap();
    for link in page.split("href=\"#").skip(1).filter_map(|rest| rest.split('"').next()) {
        assert_eq!(page.matches(&format!(" id={link}>")).count(), 1, "{link}");
    }
    assert!(page.contains("<a href=\"#player-2\">Boris</a>") && page.contains("\"#game-2\">Vera – Boris"));
    let list = page.split("<h3 id=player-2>").nth(1).unwrap().split("<h3").next().unwrap();
    assert!([1, 2].iter().all(|game| list.contains(&format!("#game-{game}-ply-0\">1... b6-c5??"))), "{list}");
}

#[test]
fn no_output_replaces_a_file_of_games() {
    let folder = tempfile::tempdir().unwrap();
    let [a, b] = ["a.pdn", "b.pdn"].map(|name| folder.path().join(name).display().to_string());
    [&a, &b].iter().for_each(|path| std::fs::write(path, SHOT_GAME).unwrap());
    for (option, output) in [("--html", &a), ("--html", &b), ("--exercises", &a), ("--exercises", &b)] {
        let (status, out, errors) = attempt("annotate", &[option, output, &b], "");
        assert!(status == Some(1) && out.is_empty() && errors.contains("cannot write"), "{errors}");
    }
    assert_eq!(attempt("worksheet --out", &[&a, &b], "").0, Some(1));
    assert!([a, b].iter().all(|path| std::fs::read_to_string(path).unwrap() == SHOT_GAME));
}
