//! `shashki pdn`, as a user runs it.

use crate::run::{shared, shashki};

fn pdn(flags: &[&str], input: impl Into<Vec<u8>>) -> (i32, String, String) {
    shashki(&[&["pdn", "-"], flags].concat(), input)
}

#[test]
fn games_come_out_clean() {
    let (status, out, _) = pdn(&[], "[white \"Иванов\"] 1.cd4 fe5 2.d4xf6 {ход} 2-0");
    let clean =
        "[White \"Иванов\"]\n[Result \"1-0\"]\n[GameType \"25\"]\n\n1. c3-d4 f6-e5 2. d4:f6 {ход} *\n\n";
    assert_eq!((status, out.as_str()), (0, clean));
}

#[test]
fn good_games_come_out_beside_a_bad_one() {
    let games = "1. c3-c5 *\n[FEN \"W:Wb6:Bc7,e7\"] 1. b6:f6 *";
    let (status, out, errors) = pdn(&["--final"], games);
    assert_eq!((status, out.as_str()), (1, "B:WKf6:B\n"));
    assert!(errors.contains("game 1, line 1: illegal move \"c3-c5\""), "{errors}");
    assert_eq!(pdn(&["--final", "--variant", "brazilian"], games).1, "B:Wf6:B\n");
    assert_eq!(pdn(&["--check"], games).1, "1 good, 1 bad\n");
}

#[test]
#[ignore = "needs ../shared"]
fn the_soviet_championship_survives_a_round_trip() {
    let original = shared("ussr1947.pdn");
    let (status, clean, _) = pdn(&[], &*original);
    assert_eq!((status, clean.matches("[White ").count()), (0, 153));
    assert_eq!(pdn(&[], &*clean).1, clean);
    assert_eq!(pdn(&["--final"], &*clean), pdn(&["--final"], &*original));
    let names = |text: &str| -> Vec<String> {
        let is_name = |line: &&str| line.starts_with("[White") || line.starts_with("[Black");
        text.lines().filter(is_name).map(String::from).collect()
    };
    assert_eq!(names(&clean), names(&original));
    assert_eq!(clean.matches('{').count(), original.matches('{').count());
}

#[test]
#[ignore = "needs ../shared"]
fn each_czech_game_is_read_or_explained() {
    let original = shared("mrcd2006.pdn");
    let (status, out, errors) = pdn(&["--final"], &*original);
    assert_eq!(status, 1);
    assert_eq!(out.lines().count() + errors.lines().count(), original.matches("[Event ").count());
    assert!(errors.lines().all(|line| line.contains(", line ") && line.contains("illegal move")), "{errors}");
}
