//! Checks against material that is not part of the repository: `../shared`.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use shashki::{Position, Variant};

use crate::{game, random_game};

/// Prints each position's steps, or the ends and results of its captures, as `summary` does.
const ORACLE: &str = "
import sys
from rules import Position, name
for line in sys.stdin:
    p = Position.parse(sys.argv[1], line.strip())
    found = {name(m.path[0]) + name(m.path[-1]) + (p.play(m).fen() if m.taken else '') for m in p.routes()}
    print(' '.join(sorted(found)))
";

fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path)
}

fn summary(position: &Position) -> String {
    let describe = |mv: &shashki::Move| {
        let text = mv.to_string();
        let result = if mv.is_capture() { position.try_play(mv).unwrap().to_string() } else { String::new() };
        format!("{}{}{result}", &text[..2], &text[text.len() - 2..])
    };
    let mut moves: Vec<_> = position.moves().iter().map(describe).collect();
    moves.sort();
    moves.join(" ")
}

/// A position of a random game with about half of its pieces crowned.
fn king_heavy(variant: Variant, random: &mut fastrand::Rng) -> Position {
    let fen = random_game(Position::start(variant), random.usize(10..40), random).pop().unwrap().to_string();
    let items = fen.split(',').map(|item| {
        if random.bool() && !item.starts_with(['K', 'W', 'B']) { format!("K{item}") } else { item.to_owned() }
    });
    crate::position(variant, &items.collect::<Vec<_>>().join(","))
}

fn compare(count: usize) {
    let folder = shared("reference");
    for &variant in Variant::ALL.iter().filter(|&&variant| variant != Variant::Vigman) {
        let (mut random, mut positions) = (fastrand::Rng::with_seed(variant as u64), Vec::new());
        while positions.len() < count {
            let (start, plies) = if random.u8(..4) == 0 {
                (Position::start(variant), 100)
            } else {
                (king_heavy(variant, &mut random), 16)
            };
            positions.extend(random_game(start, plies, &mut random));
        }
        let mut input = tempfile::tempfile().unwrap();
        input
            .write_all(
                positions.iter().map(|position| format!("{position}\n")).collect::<String>().as_bytes(),
            )
            .unwrap();
        input.rewind().unwrap();
        let output = Command::new("python3")
            .args(["-B", "-c", ORACLE, variant.name()])
            .current_dir(&folder)
            .stdin(input)
            .output()
            .unwrap();
        let answers = String::from_utf8(output.stdout).unwrap();
        assert_eq!(answers.lines().count(), positions.len(), "{}", String::from_utf8_lossy(&output.stderr));
        for (position, expected) in positions.iter().zip(answers.lines()) {
            assert_eq!(summary(position), expected, "{variant} {position}");
        }
    }
}

/// `SHASHKI_REFERENCE_POSITIONS=100000` makes a thorough check, which takes minutes.
#[test]
#[ignore = "needs ../shared"]
fn the_reference_model_has_the_same_moves() {
    compare(std::env::var("SHASHKI_REFERENCE_POSITIONS").map_or(1000, |count| count.parse().unwrap()));
}

#[test]
#[ignore = "needs ../shared"]
fn laskers_games_replay() {
    let path = shared("data/laska-1911.txt");
    let text = std::fs::read_to_string(path).unwrap();
    let replay = |line: &str| {
        let mut game = game(Variant::Laska, "startpos");
        for mv in line.split(' ') {
            game.play_text(mv).unwrap();
        }
    };
    assert_eq!(text.lines().filter(|line| !line.starts_with('#')).map(replay).count(), 5);
}
