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
fn games_are_chosen_by_player_colour_result_year_and_position() {
    let games = "[Round \"1\"][White \"Соков В.\"][Black \"Smith\"][Date \"1938.05.01\"] 1. c3-d4 1-0\n\
        [Round \"2\"][White \"Smith\"][Black \"СОКОВ\"][Date \"1940\"] 1. a3-b4 1-0\n\
        [Round \"3\"][White \"Коган\"][Black \"Ли\"] 1. c3-d4 f6-g5 1-1";
    for (flags, rounds) in [
        ("--player сОкОв", "12"),
        ("--player SMI --colour white", "2"),
        ("--player соков --result loss", "2"),
        ("--result draw", "3"),
        ("--year 1939-", "2"),
        ("--position B:W18,21,23-32:B1-12", "13"),
        ("--player nobody", ""),
    ] {
        let (status, out, _) = pdn(&flags.split(' ').collect::<Vec<_>>(), games);
        let found: String = out.lines().filter_map(|line| line.strip_prefix("[Round \"")?.get(..1)).collect();
        assert_eq!((status, found.as_str()), (0, rounds), "{flags}");
    }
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
