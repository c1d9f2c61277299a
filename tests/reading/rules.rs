//! Which rules a game is read under: the flags', then the tags', then its site's.

use shashki::DrawRules;

use crate::run::{case, only_game, read_case, shashki};

#[test]
fn a_game_from_lidraughts_has_that_sites_counts() {
    let draws = |tags: &str| {
        let record = only_game(format!("{tags} 1. c3-d4 *"));
        assert_eq!(only_game(record.to_string()), record);
        record.rules().draws
    };
    assert_eq!(only_game(read_case("lidraughts-marks")).rules().draws, DrawRules::Lidraughts);
    assert_eq!(draws("[site \"Lidraughts\"]"), DrawRules::Lidraughts);
    assert_eq!(draws("[Site \"lidraughts.org\"] [DrawRules \"fmjd\"]"), DrawRules::Fmjd);
    assert_eq!(draws("[Site \"Tula\"] [Event \"lidraughts\"]"), DrawRules::Fmjd);
}

#[test]
fn a_flag_prevails_over_its_own_tag_alone() {
    let game = "[DrawRules \"repetition\"] [LastPieceLoses \"true\"] 1. c3-d4 *";
    let rules = |flags: &[&str], game: &str| {
        let rules = only_game(shashki(&[&["pdn", "-"], flags].concat(), game).1).rules();
        (rules.draws, rules.last_piece_loses)
    };
    assert_eq!(rules(&[], game), (DrawRules::Repetition, true));
    assert_eq!(rules(&["--draw-rules", "fmjd"], game), (DrawRules::Fmjd, true));
    assert_eq!(rules(&["--last-piece-loses"], "[Site \"lidraughts\"] *"), (DrawRules::Lidraughts, true));
}

/// Only the federation's counts are about to end this game.
#[test]
fn analysis_follows_the_flag_in_a_file_and_in_a_batch() {
    let game = std::fs::read_to_string(case("lidraughts-marks")).unwrap();
    let game = game.split(" d4-e5").next().unwrap();
    for source in ["--pdn", "--batch"] {
        let answer = |flags: &[&str], game: &str| {
            let args = [&["analyse", source, "-", "--json", "--no-tables", "--depth", "3"], flags].concat();
            let mut object: serde_json::Value = serde_json::from_str(&shashki(&args, game).1).unwrap();
            object["time_ms"].take();
            object
        };
        let flagged = answer(&["--draw-rules", "fmjd"], game);
        assert_eq!(flagged, answer(&[], &format!("[DrawRules \"fmjd\"]\n{game}")));
        assert_ne!(flagged, answer(&[], game));
    }
}
