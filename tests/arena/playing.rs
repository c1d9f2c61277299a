//! Matches between engines that behave.

use serde_json::json;

use crate::hall::{Hall, KINGS, WHITE_WINS, shuffle, tally, white_wins};

#[test]
fn a_round_is_one_opening_with_both_colours() {
    let hall = Hall::new(&format!("{WHITE_WINS} first\n{WHITE_WINS} second"));
    let result = hall.json("match @good @good --each nodes=9 --rounds 3 --pdn games");
    assert_eq!((tally(&result), &result["pentanomial"]), ([3, 0, 3], &json!([0, 0, 1, 0, 0])));
    let engine = &result["engines"][0];
    assert_eq!([&engine["moves"], &engine["depth"], &engine["nps"]], [&json!(3), &json!(3.0), &json!(1000)]);
    assert_eq!(hall.tags("games", "Opening"), ["first", "first", "second", "second", "first", "first"]);
    assert_eq!(hall.tags("games", "White")[..2], ["good", "good #2"]);
    assert!(hall.read("games").contains("1. c3:e5 {+0.42/3 "));
}

#[test]
fn engines_are_told_the_rules_the_opening_and_their_clocks() {
    let hall = Hall::new("[FEN \"B:Wc3:Be5\"] 1... e5-d4 *");
    let flags = "--variant brazilian --draw-rules repetition --rounds 1";
    hall.json(&format!("match @good tc=40/60+0.001 option.Hash=8 @good tc=90 --each depth=5 {flags}"));
    let log = hall.read("good.log");
    for sent in [
        "setoption name UCI_Variant value brazilian\nsetoption name DrawRules value repetition\n",
        "setoption name Hash value 8\n",
        "ucinewgame\nisready\n",
        "position fen B:Wc3:Be5 moves e5-d4\ngo wtime 60000 btime 90000 winc 1 binc 0 movestogo 40\n",
        "go wtime 90000 btime 60000 winc 0 binc 1\n",
    ] {
        assert!(log.contains(sent), "{sent} is not in {log}");
    }
}

#[test]
fn an_endless_clock_leaves_the_other_limits() {
    let hall = Hall::new(WHITE_WINS);
    hall.json("match @good tc=inf @good --each tc=1:30+1 nodes=7 --rounds 1");
    let log = hall.read("good.log");
    assert!(
        log.contains("go nodes 7\n")
            && log.contains("go wtime 90000 btime 90000 winc 1000 binc 1000 nodes 7\n")
    );
}

#[test]
fn a_sum_over_two_boards_resigns_neither() {
    let hall = Hall::new("W:WKc1,a3,Kf1,h3:BKf8,h6,Kc8,a6");
    for (score, points) in [("cp ${s}900", "2-2"), ("mate ${s}9", "4-0")] {
        let answer = "case $last in *e2) s=- m=f8-e7+c8-d7;; *) s= m=c1-d2+f1-e2;; esac";
        hall.engine("kings", &format!("{answer}; echo info score {score}; echo bestmove $m"));
        let flags = "--variant vigman --resign movecount=1 --max-moves 1 --rounds 1";
        hall.json(&format!("match @kings @kings --each depth=1 {flags} --pdn {points}"));
        assert_eq!(hall.tags(points, "Points"), [points; 2]);
    }
}

#[test]
fn a_seed_gives_one_order_of_openings() {
    let hall = Hall::new(&(0..9).map(|name| format!("{WHITE_WINS} {name}\n")).collect::<String>());
    let order = |file: &str, seed: u64| {
        hall.json(&format!("match @good @good --each depth=1 --rounds 9 --seed {seed} --pdn {file}"));
        hall.tags(file, "Opening")
    };
    let mut first = order("a", 1);
    assert_eq!(first, order("b", 1));
    assert_ne!(first, order("c", 2));
    first.sort();
    assert_eq!(first.concat(), "001122334455667788");
}

#[test]
fn tournaments_pair_all_or_the_first_with_each() {
    let hall = Hall::new(WHITE_WINS);
    let line = "match @good @good @good @good --each depth=1 --rounds 1 --concurrency 2";
    for (flag, games) in [("", 12), ("--gauntlet", 6)] {
        let result = hall.json(&format!("{line} {flag}"));
        assert_eq!((tally(&result), &result["total_games"]), ([3, 0, 3], &games.into()));
    }
}

#[test]
fn games_end_by_rule_or_by_adjudication() {
    for (scores, flags, moves, ending) in [
        ((0, 0), "", 8, "Draw: threefold repetition"),
        ((0, 0), "--max-moves 3", 6, "Draw: adjudicated by length"),
        ((5, -5), "--draw movenumber=2 movecount=1", 4, "Draw: adjudicated by score"),
        ((5, 50), "--draw movenumber=2 movecount=1", 8, "Draw: threefold repetition"),
        ((-600, 600), "--resign movecount=2", 4, "Black wins: adjudicated by score"),
        ((600, 600), "--resign movecount=2", 8, "Draw: threefold repetition"),
    ] {
        let hall = Hall::new(KINGS);
        hall.engine("kings", &shuffle(scores.0, scores.1));
        let result = hall.json(&format!("match @kings @kings --each depth=1 --rounds 1 --pdn games {flags}"));
        assert!(hall.read("games").contains(ending), "{flags}: {}", hall.read("games"));
        assert_eq!(result["engines"][0]["moves"], moves, "{flags}");
    }
}

#[test]
fn the_tables_adjudicate() {
    let hall = Hall::new(WHITE_WINS);
    hall.json("match @good @good --each depth=1 --rounds 1 --pdn games --tables");
    assert_eq!(hall.read("games").matches("White wins: adjudicated by the endgame tables").count(), 2);
}

#[test]
fn a_verdict_stops_the_match_for_good() {
    let hall = Hall::new(&white_wins(64));
    let line = "match @good @good --each depth=1 --sprt elo0=0 elo1=100 --pdn games";
    let result = hall.json(line);
    assert_eq!(result["sprt"]["verdict"], "H0");
    assert_eq!(hall.json(line), result);
    hall.engine("bad", "echo bestmove a1-b2");
    assert_eq!(hall.json("match @good @bad --each depth=1 --sprt elo1=200")["sprt"]["verdict"], "H1");
    assert_eq!(
        hall.json("match @good @bad --each depth=1 --sprt --rounds 1")["sprt"]["verdict"],
        "undecided"
    );
}
