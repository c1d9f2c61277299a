//! What the final report says.

use serde_json::json;

use crate::hall::{Hall, WHITE_WINS};

fn text(hall: &Hall, line: &str) -> String {
    String::from_utf8(hall.command(line).output().unwrap().stdout).unwrap()
}

#[test]
fn a_tournament_has_ranks_and_elo() {
    let hall = Hall::new(WHITE_WINS);
    hall.engine("bad", "echo bestmove a1-b2");
    let line = "match @bad @good @good --each depth=1 --rounds 1";
    let ranks: Vec<_> =
        hall.json(line)["engines"].as_array().unwrap().iter().map(|engine| engine["rank"].clone()).collect();
    assert_eq!(ranks, [3, 1, 1]);
    let report = text(&hall, line).split_whitespace().collect::<Vec<_>>().join(" ");
    for row in ["rank engine Elo 95% from to games", "1 good +190.8 ", "1 good #3 +190.8 ", "3 bad -inf "] {
        assert!(report.contains(row), "{row} is not in {report}");
    }
}

#[test]
fn repeated_games_are_reported_and_do_not_narrow_the_interval() {
    let hall = Hall::new(&format!("{WHITE_WINS}\nW:Wc3,a1:Bd4\nW:Wc3,c1:Bd4\nW:Wc3,e1:Bd4"));
    let line = |rounds| format!("match @good @good --each depth=1 --rounds {rounds} --pdn games");
    assert!(!text(&hall, &line(4)).contains("Repeated"));
    let (once, thrice, merged) = (hall.json(&line(4)), hall.json(&line(12)), hall.json("merge games"));
    assert_eq!(
        [&once, &thrice, &merged].map(|result| &result["repeated_games"]),
        [&json!(0), &json!(16), &json!(16)]
    );
    assert!(once["elo_high"].is_f64() && once["elo_high"] == thrice["elo_high"]);
    let report = text(&hall, "merge games --sprt model=normalized");
    assert!(
        report.contains("Repeated games: 16 of 24 ")
            && report.ends_with("in normalized Elo\nSPRT: undecided\n"),
        "{report}"
    );
}
