//! `explore`, and the filter.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;
use shashki::pdn::{GameResult, Record};
use shashki::{Color, Game, Position, Variant};

use crate::tools::{attempt, items, json, output, random_game, text};

const GAMES: &str = "\
    [White \"Семёнов А.\"] [Black \"Kogan\"] [Date \"1947.03.01\"] 1. c3-d4 b6-a5 2. g3-h4 f6-g5 1-0\n\n\
    [White \"Kogan\"] [Black \"СЕМЕНОВ  А.\"] [Date \"12.05.1950\"] 1. g3-h4 b6-a5 2. c3-d4 f6-e5 1/2-1/2\n\n\
    [White \"Sokov\"] [Black \"Kogan\"] [Date \"????.??.??\"] 1. c3-b4 f6-e5 0-1\n\n\
    [White \"Sokov\"] 1. g3-h4 b6-a5 2. c3-d4 *\n";

#[test]
fn transpositions_meet() {
    let found = json("explore - --json --moves c3-d4 b6-a5 g3-h4", GAMES);
    let moves = json!([
        { "move": "f6-e5", "games": 1, "white": 0, "draws": 1, "black": 0 },
        { "move": "f6-g5", "games": 1, "white": 1, "draws": 0, "black": 0 },
    ]);
    assert_eq!([&found["moves"], &found["games"], &found["list"][2]["game"]], [&moves, &json!(3), &json!(4)]);
    let shown = output("explore - --games 1", &[], GAMES);
    assert!(
        shown.contains("game 1  c3-d4  Семёнов А. – Kogan  1-0") && shown.contains("and 3 more"),
        "{shown}"
    );
}

#[test]
fn filters_choose_games() {
    let position = "--position B:Wa1,c1,e1,g1,b2,d2,f2,h2,a3,e3,d4,h4:Ba5,1-8,10-12";
    for (filter, games) in [
        ("--player семенов", &[1, 2][..]),
        ("--player KOGAN --colour black", &[1, 3]),
        ("--player kogan --result win", &[3]),
        ("--player kogan --result loss", &[1]),
        ("--result draw", &[2]),
        ("--result *", &[4]),
        ("--year 1950", &[2]),
        ("--year -1949", &[1]),
        ("--year 1947-1950", &[1, 2]),
        (position, &[1, 2, 4]),
    ] {
        let found = json(&format!("explore - --json {filter}"), GAMES);
        assert_eq!(
            items(&found["list"]).iter().map(|game| &game["game"]).collect::<Vec<_>>(),
            games,
            "{filter}"
        );
    }
    for (filter, status) in
        [("--year 47", 2), ("--colour white", 2), ("--result 3", 2), ("--position W:Wz9:B", 1)]
    {
        assert_eq!(attempt(&format!("explore - {filter}"), &[], GAMES).0, Some(status), "{filter}");
    }
}

#[test]
fn a_bad_game_is_reported_and_the_others_count() {
    let (status, out, errors) = attempt("explore - --json", &[], &format!("1. c3-c4 *\n\n{GAMES}"));
    assert!(
        status == Some(1) && out.contains("\"games\":4") && errors.contains("game 1, line 1"),
        "{out}{errors}"
    );
}

#[test]
fn counts_match_a_plain_replay_in_every_variant() {
    let mut random = fastrand::Rng::with_seed(3);
    let results = [GameResult::Win(Color::White), GameResult::Draw, GameResult::Win(Color::Black)];
    for &variant in Variant::ALL {
        let games: Vec<_> =
            (0..150).map(|_| (random_game(&mut random, variant, 200), random.usize(..3))).collect();
        let written = |(game, result): &(Game, usize)| {
            let mut record = Record::from_game(game);
            record.result = results[*result];
            record.to_string()
        };
        let file: String = games.iter().map(written).collect();
        for ply in [0, 2, games[0].0.moves().len() - 2] {
            let wanted = replay(&games[0].0)[ply].0;
            let mut counts = BTreeMap::<String, [u64; 3]>::new();
            for (game, result) in &games {
                let played = replay(game).into_iter().filter(|(position, _)| *position == wanted);
                for mv in played.map(|(_, mv)| mv).collect::<BTreeSet<_>>() {
                    counts.entry(mv).or_default()[*result] += 1;
                }
            }
            let found = json(&format!("explore - --json --fen {wanted}"), &file);
            let row = |row: &serde_json::Value| {
                (
                    text(&row["move"]).to_owned(),
                    ["white", "draws", "black"].map(|name| row[name].as_u64().unwrap()),
                )
            };
            assert_eq!(
                items(&found["moves"]).iter().map(row).collect::<BTreeMap<_, _>>(),
                counts,
                "{wanted}"
            );
        }
    }
}

/// Each position of a game with the move played there.
fn replay(game: &Game) -> Vec<(Position, String)> {
    let mut again = Game::new(*game.start(), game.rules());
    let step = |mv| (*again.position(), again.play_text(&format!("{mv}")).unwrap().to_string());
    game.moves().iter().map(step).collect()
}
