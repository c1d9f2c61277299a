//! Verdicts, chances and marks tell the truth.

use serde_json::{Value, json};
use shashki::{Engine, Game, Limits, Position, Tables, Variant, Verdict, Wdl};

use crate::tools::{items, json, output, random_ending, text};

const CASES: &str = "tests/data/cases";

fn marks(command: &str, input: &str) -> Vec<Value> {
    let review = json(&format!("annotate {command} --json"), input);
    items(&review["games"])
        .iter()
        .flat_map(|game| items(&game["moves"]))
        .map(|mv| mv["mark"].clone())
        .collect()
}

#[test]
fn every_move_gets_a_verdict_and_a_certain_one_gets_a_thousand() {
    let command = "analyse W:WKa5,Kd8,Ke1:BKb8 --multipv all --nodes 5000";
    let found = json(&format!("{command} --json"), "");
    assert_eq!(items(&found["lines"]).len(), items(&found["tables"]).len());
    for line in items(&found["lines"]) {
        let value = items(&found["tables"]).iter().find(|it| it["move"] == line["pv"][0]).unwrap();
        assert!(text(&value["value"]).starts_with(text(&line["verdict"])), "{line} {value}");
        let is_draw = line["result"] == "draw";
        assert_eq!(line["wdl"] == json!([0, 1000, 0]), is_draw);
        assert_eq!(line["pressure"].is_number(), is_draw);
    }
    let shown = output(command, &[], "");
    assert!(shown.contains("wins, proved") && shown.contains("holds, proved"), "{shown}");
    let opening = json("analyse --nodes 20000 --json", "");
    assert!(opening["result"].is_null() && opening["lines"][0]["wdl"][1].as_u64() < Some(1000));
}

#[test]
fn what_the_search_and_the_solver_call_certain_is_true() {
    let (tables, mut random) = (Tables::built_in(), fastrand::Rng::with_seed(5));
    let positions: Vec<_> = (0..60).map(|_| random_ending(&mut random, 4)).collect();
    let list: String = positions.iter().map(|position| format!("{position}\n")).collect();
    let command = "analyse --batch - --nodes 300 --multipv all --no-tables --draw-rules repetition --hash 1";
    let mut certain = 0;
    for (position, found) in positions.iter().zip(crate::tools::json_lines(&output(command, &[], &list))) {
        let name = |result: Wdl| json!(result.to_string());
        assert!(
            found["result"].is_null() || found["result"] == name(tables.result(position).unwrap()),
            "{found}"
        );
        for line in items(&found["lines"]).iter().filter(|line| !line["result"].is_null()) {
            let after = position.try_play(&position.parse_move(text(&line["pv"][0])).unwrap()).unwrap();
            assert_eq!(line["result"], name(-tables.result(&after).unwrap()), "{position} {line}");
            certain += 1;
        }
    }
    assert!(certain > 50, "{certain}");
}

#[test]
fn a_game_is_given_no_result_against_its_outcome() {
    let finished = json(&format!("analyse --pdn {CASES}/finished-game.pdn --depth 100 --json"), "");
    assert_eq!([&finished["result"], &finished["outcome"]["code"]], ["draw", "repetition"]);
    assert_eq!(finished["lines"][0]["wdl"], json!([0, 1000, 0]));
    assert_eq!(json("analyse B:Wc5:B --json", "")["result"], "loss");
}

#[test]
fn vigman_counts_both_boards() {
    let command = format!("analyse --pdn {CASES}/vigman-banked.pdn --nodes 5000");
    let banked = json(&format!("{command} --json"), "");
    assert_eq!([&banked["result"], &banked["lines"][0]["wdl"]], [&json!("draw"), &json!([0, 1000, 0])]);
    assert!(!output(&command, &[], "").contains("win in"));
    let fen = "W:Wa1,c1,e1,g1,b2,d2,f2,h2,b1,d1:Bb8,d8,a8,c8,e8,g8,b7,d7";
    let split = json(&format!("analyse {fen} --variant vigman --nodes 2000 --no-tables --json"), "");
    assert_eq!(split["verdict"], "draw", "{split}");
}

#[test]
fn a_solved_position_ends_at_any_depth() {
    for fen in ["W:WKa1,Kc1:BKh4,Kh6", "W:WKa5,Kd8,Ke1:BKb8", "W:Wa3,c3,f4,h4:Bc5,d6,g7,f8"] {
        let found = json(&format!("analyse {fen} --depth 100 --json"), "");
        assert!(found["depth"] == 100 && found["result"].is_string(), "{found}");
    }
}

/// Three pieces against a lone king, where the counts are shortest.
fn against_a_lone_king(random: &mut fastrand::Rng) -> Position {
    loop {
        let [first, second] =
            [(); 2].map(|()| format!("{}{}", ["", "K"][random.usize(..2)], random.u8(1..=32)));
        let fen = format!("W:WK{},{first},{second}:BK{}", random.u8(1..=32), random.u8(1..=32));
        if let Some(position) = Position::from_fen(Variant::Russian, &fen).ok().filter(|it| !it.has_capture())
        {
            return position;
        }
    }
}

#[test]
fn an_announced_end_comes_in_time_whatever_the_loser_does() {
    let (tables, mut random) = (Tables::built_in(), fastrand::Rng::with_seed(6));
    let mut promises = 0;
    while promises < 8 {
        let mut game = Game::from(against_a_lone_king(&mut random));
        let best = |game: &Game| tables.move_values(game).unwrap().first().copied();
        let Some(plies) = best(&game).and_then(|(_, value)| value.plies()).filter(|&plies| plies > 10) else {
            continue;
        };
        while game.outcome().is_none() {
            let values = tables.move_values(&game).unwrap();
            let choices = if game.moves().len() % 2 == 0 { 1 } else { values.len().min(2) };
            game.try_play(&values[random.usize(..choices)].0).unwrap();
        }
        assert!(
            game.moves().len() <= plies.into() && game.outcome().unwrap().winner().is_some(),
            "{}",
            game.start()
        );
        promises += 1;
    }
}

#[test]
fn a_win_in_doubt_scores_no_less_than_without_tables_and_names_its_count() {
    let (tables, mut random) = (Tables::built_in(), fastrand::Rng::with_seed(7));
    let in_doubt =
        |game: &Game| tables.result(game.position()) == Some(Wdl::Win) && tables.adjudicate(game).is_none();
    let games = std::iter::repeat_with(|| Game::from(against_a_lone_king(&mut random))).filter(in_doubt);
    let [mut with, mut without] = [(); 2].map(|()| Engine::with_hash(1).unwrap());
    without.set_tables(None);
    let mut named = 0;
    for game in games.take(8) {
        let [known, guessed] =
            [&mut with, &mut without].map(|it| it.search(&game, &Limits::depth(4)).lines.remove(0));
        assert!(known.verdict.as_hundredths() >= guessed.verdict.as_hundredths(), "{}", game.position());
        let found = json(&format!("analyse {} --depth 4 --json", game.position()), "");
        assert_eq!(found["doubt"]["code"].is_string(), found["result"].is_null(), "{found}");
        named += u32::from(found["result"].is_null() && matches!(known.verdict, Verdict::Hundredths(_)));
    }
    assert!(named > 0);
}

#[test]
fn only_a_move_that_alone_keeps_the_result_is_praised() {
    let found = marks(&format!("{CASES}/review-only-move.pdn"), "");
    assert!(found.len() == 3 && !found.contains(&json!("!")) && found[2].is_null(), "{found:?}");
}

#[test]
fn a_game_that_goes_on_past_a_draw_is_reviewed_as_it_was_played() {
    let game = std::fs::read_to_string(format!("{CASES}/lidraughts-marks.pdn")).unwrap();
    let is_blunder = |flags: &str, game: &str| marks(&format!("- --nodes 2000{flags}"), game)[28] == "??";
    assert!(!is_blunder("", &game) && !is_blunder("", &game.replace("lidraughts", "example")));
    assert!(is_blunder(" --draw-rules fmjd", &game));

    let repeated = "[FEN \"W:WKa5,Kd8,Ke1:BKb8\"] e1-f2 b8-h2 f2-e1 h2-b8 e1-f2 b8-h2 f2-e1 h2-b8 e1-c3 *";
    let review = json("annotate - --nodes 2000 --json", repeated);
    assert_eq!(review["games"][0]["moves"][7]["result"], "win", "{review}");
}
