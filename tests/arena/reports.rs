//! What the final report says.

use serde_json::json;

use crate::hall::{Hall, WHITE_WINS, white_wins};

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
    let hall = Hall::new(&white_wins(4));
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

#[test]
fn a_test_takes_no_verdict_from_repeats_and_ends_with_its_openings() {
    let hall = Hall::new(&white_wins(3));
    hall.engine("bad", "echo bestmove a1-b2");
    let once = hall.json("match @good @bad --each depth=1 --sprt");
    assert_eq!((&once["games"], &once["sprt"]["verdict"]), (&json!(6), &json!("undecided")));
    hall.assert_refused("match @good @bad --each depth=1 --sprt --rounds 99", 0, "openings are used up");
    // With a clock, a skill level or threads the games might differ, until they have shown that they do not.
    for limit in ["tc=99", "depth=1 option.Threads=2"] {
        let again = hall.json(&format!("match @good @bad --each {limit} --sprt"));
        assert_eq!(again["games"], 46);
        assert!(["sprt", "pentanomial", "elo_low"].iter().all(|key| again[key] == once[key]), "{again}");
    }
    assert_eq!(hall.json("match @good @bad --each depth=1")["games"], 6);
    assert_eq!(hall.json("match @good @bad --each depth=1 --rounds 9999")["games"], 46);
}

#[test]
fn timed_games_that_differ_all_count() {
    let hall = Hall::new("W:WKc3:Bd4");
    hall.engine(
        "good",
        "set -- e5 f6 g7 h8; shift $((($(grep -c ^go good.log) - 1) / 2)); echo bestmove c3x$1",
    );
    let result = hall.json("match @good @good --each tc=99 --rounds 4 --sprt");
    assert_eq!((&result["pentanomial"], &result["repeated_games"]), (&json!([0, 0, 4, 0, 0]), &json!(0)));
}

#[test]
fn openings_that_lead_to_one_position_count_once() {
    let hall = Hall::new("[FEN \"B:Wc3:Bc5\"] 1... c5-d4 *\n\n[FEN \"B:Wc3:Be5\"] 1... e5-d4 *");
    let played = hall.json("match @good @good --each depth=1 --pdn games");
    for result in [played, hall.json("merge games")] {
        assert_eq!((&result["games"], &result["pentanomial"]), (&json!(4), &json!([0, 0, 1, 0, 0])));
    }
}
