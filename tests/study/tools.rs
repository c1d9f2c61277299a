//! Running the binary, and making positions and games for it.

use std::time::Duration;

use serde_json::Value;
use shashki::{Game, Position, Rules, Variant};

/// Only there to turn a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(300);

/// A game in which Black allows a shot, and White plays it.
pub const SHOT_GAME: &str = "[White \"Anna\"] [Black \"Boris\"] [Event \"Club\"]\n\
    [FEN \"B:Wa3,c3,f4,h4:Bb6,d6,g7,f8\"]\n1... b6-c5 2. c3-d4 c5:e3:g5 3. h4:f6:h8 *\n";

pub fn case(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/data/cases/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Runs a command, given as words with spaces between, and then `more` arguments as they are.
pub fn attempt(words: &str, more: &[&str], input: &str) -> (Option<i32>, String, String) {
    let mut command = assert_cmd::Command::from_std(crate::common::shashki());
    let ended =
        command.args(words.split(' ')).args(more).write_stdin(input).timeout(PATIENCE).output().unwrap();
    let [out, errors] = [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (ended.status.code(), out, errors)
}

#[track_caller]
pub fn output(words: &str, more: &[&str], input: &str) -> String {
    let (status, out, errors) = attempt(words, more, input);
    assert_eq!(status, Some(0), "{words}: {errors}");
    out
}

#[track_caller]
pub fn json(words: &str, input: &str) -> Value {
    serde_json::from_str(&output(words, &[], input)).unwrap()
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub fn random_game(random: &mut fastrand::Rng, variant: Variant, plies: usize) -> Game {
    let mut game = Game::new(Position::start(variant), Rules::default());
    while game.moves().len() < plies && game.outcome().is_none() {
        game.try_play(&random.choice(game.position().moves()).unwrap()).unwrap();
    }
    game
}

/// A Russian position with this many pieces, a third of them kings, and some of each colour.
pub fn random_ending(random: &mut fastrand::Rng, pieces: usize) -> Position {
    loop {
        let mut sides = [Vec::new(), Vec::new()];
        for nth in 0..pieces {
            let king = if random.u8(..3) == 0 { "K" } else { "" };
            sides[if nth < 2 { nth } else { random.usize(..2) }].push(format!("{king}{}", random.u8(1..=32)));
        }
        let fen =
            format!("{}:W{}:B{}", ["W", "B"][random.usize(..2)], sides[0].join(","), sides[1].join(","));
        if let Ok(position) = Position::from_fen(Variant::Russian, &fen) {
            return position;
        }
    }
}
