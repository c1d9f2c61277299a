//! `exercises`.

use std::collections::HashSet;

use shashki::pdn::{GameResult, Reader, Record};
use shashki::{Move, Position, Tables, Variant, Wdl};

use crate::tools::{SHOT_GAME, attempt, output, random_ending};

fn read(pdn: &str) -> Vec<Record> {
    Reader::new(pdn.as_bytes(), Variant::Russian).map(Result::unwrap).collect()
}

/// Compares each of the solver's turns that the tables hold with them, and counts those.
fn compare_with_tables(exercise: &Record, tables: &Tables) -> usize {
    let goal = if exercise.result == GameResult::Draw { Wdl::Draw } else { Wdl::Win };
    let (mut position, mut compared) = (*exercise.start(), 0);
    for (ply, node) in exercise.main_line().nodes().iter().enumerate() {
        if ply % 2 == 0 && tables.result(&position).is_some() {
            let is_good = |mv: &Move| -tables.result(&position.try_play(mv).unwrap()).unwrap() >= goal;
            let accepted = node.variations().iter().flat_map(|line| line.moves()).chain([node.mv()]);
            let good: HashSet<_> = position.moves().into_iter().filter(is_good).collect();
            assert_eq!(accepted.collect::<HashSet<_>>(), good, "{exercise}");
            compared += 1;
        }
        position = position.try_play(&node.mv()).unwrap();
    }
    compared
}

#[test]
fn self_play_fills_every_level_with_sound_exercises_that_all_differ() {
    let pdn = output("exercises --count 5 --seed 1 --nodes 100000", &[], "");
    let exercises = read(&pdn);
    let levels: String = exercises.iter().map(|it| it.tag("Level").unwrap()).collect();
    assert_eq!(levels, "12345");
    assert_eq!(exercises.iter().map(|it| it.start().to_string()).collect::<HashSet<_>>().len(), 5);
    for exercise in &exercises {
        assert!(exercise.main_line().nodes()[0].variations().is_empty() && exercise.tag("Theme").is_some());
        assert!([GameResult::Draw, GameResult::Win(exercise.start().side())].contains(&exercise.result));
    }
    let (_, rulings, errors) = attempt("solve --batch - --nodes 400000", &[], &pdn);
    assert!(errors.contains("solved 5 of 5") && !rulings.contains("cooked"), "{rulings}");
}

#[test]
fn a_seed_gives_the_same_exercises_on_any_threads() {
    let with =
        |more| output(&format!("exercises --count 2 --level 1 --kind ending --nodes 20000 {more}"), &[], "");
    let first = with("--seed 5 --threads 1");
    assert_eq!(first, with("--seed 5 --threads 3"));
    assert_ne!(first, with("--seed 6"));
    assert_eq!([r#"[Level "1"]"#, r#"[Kind "ending"]"#].map(|tag| first.matches(tag).count()), [2, 2]);
}

#[test]
fn a_solution_accepts_just_the_moves_that_the_tables_do() {
    let mut random = fastrand::Rng::with_seed(3);
    let games: String =
        (0..400).map(|_| format!("[FEN \"{}\"] *\n\n", random_ending(&mut random, 4))).collect();
    let (exercises, tables) = (read(&output("exercises -", &[], &games)), Tables::built_in());
    let turns: usize = exercises.iter().map(|it| compare_with_tables(it, &tables)).sum();
    assert!(turns > exercises.len(), "{turns}");
}

/// The exercise that starts where a game without moves does.
fn exercise_at(fen: &str) -> Record {
    let pdn = output("exercises -", &[], &format!("[FEN \"{fen}\"] *"));
    read(&pdn).pop().unwrap_or_else(|| panic!("{fen} gives no exercise"))
}

#[test]
fn no_position_comes_twice_even_with_the_colours_swapped() {
    let swapped = "[FEN \"B:Wf4,e3,b2,c1:Bh6,f6,c5,a5\"] *";
    assert_eq!(exercise_at("B:Wf4,e3,b2,c1:Bh6,f6,c5,a5").main_line().nodes()[0].mv().to_string(), "f6-e5");
    let once = output("exercises -", &[], SHOT_GAME);
    assert_eq!(output("exercises -", &[], &format!("{SHOT_GAME}\n{SHOT_GAME}\n{swapped}")), once);
    let shot = Position::from_fen(Variant::Russian, crate::proofs::SHOT).unwrap();
    let found = read(&once).into_iter().find(|it| *it.start() == shot).unwrap();
    assert_eq!([found.tag("Mistake"), found.tag("White")], [Some("b6-c5"), Some("Anna")]);
}

#[test]
fn a_review_gives_the_same_exercises() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("found.pdn").display().to_string();
    output("annotate - --nodes 2000 --exercises", &[&file], SHOT_GAME);
    assert_eq!(std::fs::read_to_string(file).unwrap(), output("exercises -", &[], SHOT_GAME));
}

#[test]
fn a_position_with_two_keys_or_without_a_proof_is_no_exercise() {
    assert_eq!(output("exercises -", &[], "[FEN \"W:WKa5,Kd8,Ke1:BKb8\"] *"), "");
    assert_eq!(output("exercises - --nodes 10", &[], &format!("[FEN \"{}\"] *", crate::proofs::SHOT)), "");
}

#[test]
fn a_bad_game_is_named_and_bad_arguments_are_refused() {
    let (status, out, errors) = attempt("exercises - --count 1", &[], &format!("1. c3-c4 *\n\n{SHOT_GAME}"));
    assert!(status == Some(1) && errors.contains("line 1") && read(&out).len() == 1, "{errors}");
    for words in ["--level 6", "--count 0", "--theme nothing", "--variant vigman", "--player Anna"] {
        assert_eq!(attempt(&format!("exercises {words}"), &[], "").0, Some(2), "{words}");
    }
}
