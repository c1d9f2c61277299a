//! What the search must find, whatever its evaluation and constants.

use shashki::{Game, Position, Rules, Variant};

use crate::talk::{Talk, last_value, script};

const NO_TABLES: &str = "setoption name UseTables value false";

fn score(output: &str) -> String {
    let (_, rest) = output.rsplit_once("score ").unwrap();
    rest.split(' ').take(2).collect::<Vec<_>>().join(" ")
}

/// The plies to the end of the game within `depth`, by plain minimax: positive for a win.
fn plies_to_end(position: &Position, depth: i32) -> Option<i32> {
    let moves = position.moves();
    if moves.is_empty() || depth == 0 {
        return moves.is_empty().then_some(0);
    }
    let replies: Vec<_> =
        moves.iter().map(|mv| plies_to_end(&position.try_play(mv).unwrap(), depth - 1)).collect();
    let quickest_win = replies.iter().flatten().filter(|&&plies| plies <= 0).max();
    quickest_win
        .map(|plies| 1 - plies)
        .or_else(|| replies.iter().try_fold(0, |longest, &plies| Some((-1 - plies?).min(longest))))
}

#[test]
fn win_distances_are_exact() {
    let (mut random, mut engine, mut checked) = (fastrand::Rng::with_seed(1), Talk::start(&[]), 0);
    engine.send(&format!("{NO_TABLES}\nsetoption name DrawRules value repetition"));
    while checked < 25 {
        let next = |position: &Position| position.try_play(&random.choice(position.moves())?);
        let line: Vec<_> =
            std::iter::successors(Some(Position::start(Variant::Russian)), next).take(200).collect();
        let position = line[line.len() - 6];
        let Some(plies) = plies_to_end(&position, 6).filter(|plies| plies.abs() > 2) else { continue };
        engine.send(&format!("position fen {position}\ngo depth 16"));
        assert_eq!(
            score(&engine.until("bestmove")),
            format!("mate {}", plies.signum() * ((plies.abs() + 1) / 2)),
            "{position}"
        );
        checked += 1;
    }
}

#[test]
fn a_long_combination_is_found_early() {
    for fen in [
        "B:Wa1,e1,b2,d2,f2,h2,g3,b4,a5:Bh4,e5,g5,h6,a7,c7,b8,f8,h8",
        "B:Wf2,h2,a3,c3,b4,h4,a5,h6:Bf4,c5,d6,f6,c7,b8,f8,h8",
        "B:Wa1,g1,b2,h2,a3,c3,e3,h4:Ba5,c5,e5,g7,b8,d8,f8,h8",
    ] {
        let score = score(&script(format!("{NO_TABLES}\nposition fen {fen}\ngo depth 10")));
        let is_won =
            |(kind, value): (&str, &str)| value.parse::<i32>().unwrap() > if kind == "cp" { 60 } else { 0 };
        assert!(score.split_once(' ').is_some_and(is_won), "{fen}: {score}");
    }
}

#[test]
fn poddavki_is_won_by_giving_everything_away() {
    let output = script("setoption name UCI_Variant value poddavki\nposition fen W:Wc3:Be5\ngo mate 1");
    assert_eq!((score(&output).as_str(), last_value(&output, "bestmove")), ("mate 1", "c3-d4"));
}

#[test]
fn the_last_piece_rule_holds_in_the_search() {
    let output = script("setoption name LastPieceLoses value true\nposition fen W:Wc3,a1:Bd4,h8\ngo depth 6");
    assert_eq!(score(&output), "mate 1");
}

#[test]
fn move_counts_hold_in_the_search() {
    // Five kings have dawdled, and the lone king's next move completes the count of king moves.
    let moves = "a3-c5 h8-g7 c1-f4 g7-h6 f4-e5 h6-c1 e5-d4 c1-a3 c5-f8 a3-c1 d4-f2 c1-h6 e1-b4 h6-g5 f2-b6 \
                 g5-h4 b6-a5 h4-d8 b4-c3 d8-h4 a5-b6 h4-d8 h2-c7 d8-g5 c3-e5 g5-d2 b6-a7 d2-e1 c7-d6";
    let score_under = |rules: &str| {
        let setup = format!("{NO_TABLES}\nsetoption name DrawRules value {rules}");
        score(&script(format!("{setup}\nposition fen W:WKa3,Kc1,Ke1,Kg1,Kh2:BKh8 moves {moves}\ngo depth 8")))
    };
    assert_eq!(score_under("fmjd"), "cp 0");
    assert!(score_under("repetition").contains('-'));
}

#[test]
fn a_short_clock_keeps_a_table_win_without_reading_its_distance() {
    let answer =
        |clock: u32| script(format!("position fen W:WKa5,Kd8,Ke1:BKb8\ngo wtime {clock} btime {clock}"));
    let (hurried, calm) = (answer(1), answer(10_000));
    assert!(["e1-c3", "a5-c3", "d8-f6"].contains(&last_value(&hurried, "bestmove")), "{hurried}");
    assert!(score(&hurried).starts_with("cp"), "{hurried}");
    assert_eq!(score(&calm), "mate 13");
}

#[test]
fn a_losing_side_takes_the_third_repetition() {
    let moves = "c1-d2 b8-a7 d2-c1 a7-b8 c1-d2 b8-a7 d2-c1";
    let output = script(format!("position fen W:WKc1,Ka3,Kh6,Ka1,Ke1,Kh4:BKb8 moves {moves}\ngo depth 6"));
    assert_eq!((score(&output).as_str(), last_value(&output, "bestmove")), ("cp 0", "a7-b8"));
}

#[test]
fn every_variant_gives_legal_lines_to_the_end_of_a_game() {
    for &variant in Variant::ALL {
        let mut engine = Talk::start(&[]);
        engine.send(&format!("setoption name UCI_Variant value {variant}\nsetoption name Threads value 2"));
        let mut game = Game::new(Position::start(variant), Rules::default());
        while game.outcome().is_none() && game.moves().len() < 120 {
            let moves: Vec<_> = game.moves().iter().map(ToString::to_string).collect();
            engine.send(&format!("position startpos moves {}\ngo nodes 2000", moves.join(" ")));
            let output = engine.until("bestmove");
            for (_, line) in output.lines().filter_map(|line| line.split_once(" pv ")) {
                let mut copy = game.clone();
                assert_eq!(
                    line.split(' ').find_map(|mv| copy.play_text(mv).err()),
                    None,
                    "{variant}: {line}"
                );
            }
            game.play_text(last_value(&output, "bestmove")).unwrap();
        }
    }
}

#[test]
fn a_man_up_scores_about_a_hundred_and_mostly_wins() {
    let output =
        script("setoption name UCI_ShowWDL value true\nposition fen W:W21-32:B1-5,7-12\ngo depth 10");
    assert!((60..220).contains(&last_value(&output, "cp").parse::<i32>().unwrap()), "{output}");
    assert!(last_value(&output, "wdl").parse::<i32>().unwrap() > 600);
}
