//! `solve`.

use serde_json::{Value, json};
use shashki::{Position, Tables, Variant, Wdl};

use crate::checker::Checker;
use crate::tools::{attempt, items, json, json_lines, output, random_ending, random_game, text};

/// Won by a shot.
pub const SHOT: &str = "W:Wa3,c3,f4,h4:Bc5,d6,g7,f8";
/// Won slowly, against many defences.
pub const CHASE: &str = "W:WKa1,Kc1,e3,g3:Bb8,d8,h6";
/// Drawn, by a short proof.
pub const LEVEL: &str = "W:Wc3,e3,g3:Bb6,d6,f6";

fn is_decided(solution: &&Value) -> bool {
    solution["verdict"] == "win" || solution["verdict"] == "loss"
}

#[test]
fn the_checker_accepts_the_proofs_of_every_variant() {
    let mut random = fastrand::Rng::with_seed(1);
    for &variant in Variant::ALL {
        let mut near_the_end = || {
            let mut game = random_game(&mut random, variant, 400);
            (0..random.usize(1..14)).for_each(|_| _ = game.undo());
            format!("{}\n", game.position())
        };
        let list: String = (0..24).map(|_| near_the_end()).collect();
        let command = format!("solve --batch - --json --no-tables --nodes 8000 --variant {variant}");
        let solutions = json_lines(&output(&command, &[], &list));
        for solution in solutions.iter().filter(is_decided) {
            assert_eq!(Checker::check(solution, None), Ok(()), "{variant} {}", solution["fen"]);
        }
        assert!(solutions.iter().filter(is_decided).count() >= 5, "{variant}");
    }
}

#[test]
fn the_checker_refuses_a_proof_with_a_hole() {
    let (mut solution, tables) =
        (json(&format!("solve {SHOT} --json --nodes 50000"), ""), Tables::built_in());
    assert_eq!((&solution["keys"][0], Checker::check(&solution, Some(&tables))), (&json!("c3-d4"), Ok(())));
    assert!(Checker::check(&solution, None).unwrap_err().contains("stops without a win"));
    solution = json(&format!("solve {CHASE} --json --first --nodes 200000"), "");
    let defences =
        solution["proof"].as_object_mut().unwrap().values_mut().next().unwrap().as_object_mut().unwrap();
    defences.remove(&defences.keys().next().unwrap().clone());
    assert!(Checker::check(&solution, Some(&tables)).unwrap_err().contains("a defence is missing"));
}

#[test]
fn a_tree_that_is_too_large_gives_way_to_a_strategy() {
    fn size(tree: &Value) -> usize {
        tree.as_object().unwrap().values().map(|below| 1 + size(below)).sum()
    }
    let command = &format!("solve {CHASE} --json --first --nodes 200000");
    let moves = size(&json(command, "")["proof"]);
    let solution = json(&format!("{command} --max-tree {}", moves - 1), "");
    assert_eq!(
        (&solution["proof"], Checker::check(&solution, Some(&Tables::built_in()))),
        (&Value::Null, Ok(()))
    );
}

/// Solves random endings without tables, and compares all that is claimed with them. Gives the
/// number of wins, draws and losses.
fn compare_with_tables(tables: &Tables, pieces: usize, count: usize, nodes: u64) -> [usize; 3] {
    let mut random = fastrand::Rng::with_seed(2);
    let positions: Vec<_> = (0..count).map(|_| random_ending(&mut random, pieces)).collect();
    let list: String = positions.iter().map(|position| format!("{position}\n")).collect();
    let solutions =
        json_lines(&output(&format!("solve --batch - --json --no-tables --nodes {nodes}"), &[], &list));
    assert_eq!(solutions.len(), count);
    for (position, solution) in positions.iter().zip(&solutions) {
        let after =
            |position: &Position, mv: &Value| position.try_play(&position.parse_move(text(mv)).unwrap());
        let value =
            |position: &Position, mv: &Value| match tables.result(&after(position, mv).unwrap()).unwrap() {
                Wdl::Loss => "win",
                Wdl::Draw => "draw",
                Wdl::Win => "loss",
            };
        let fits = |claim: &Value, truth: &str| {
            claim == "unknown" || claim == truth || claim == "no win" && truth != "win"
        };
        assert!(fits(&solution["verdict"], &tables.result(position).unwrap().to_string()), "{position}");
        assert!(
            items(&solution["moves"]).iter().all(|it| fits(&it["result"], value(position, &it["move"]))),
            "{position}"
        );
        items(&solution["main_line"]).iter().fold(*position, |now, step| {
            let goal = if solution["verdict"] == "draw" { "draw" } else { "win" };
            let reaches = |mv| [goal, "win"].contains(&value(&now, mv));
            assert!(items(&step["duals"]).iter().all(reaches), "{position}");
            assert!(!items(&step["refuted"]).iter().any(reaches), "{position}");
            after(&now, &step["move"]).unwrap()
        });
        if is_decided(&solution) {
            assert_eq!(Checker::check(solution, None), Ok(()), "{position}");
        }
    }
    ["win", "draw", "loss"].map(|verdict| solutions.iter().filter(|it| it["verdict"] == verdict).count())
}

#[test]
fn without_tables_it_never_contradicts_them() {
    for pieces in [2, 3, 4] {
        let [wins, _, losses] = compare_with_tables(&Tables::built_in(), pieces, 60, 5000);
        assert!(wins + losses > 10);
    }
    let [_, draws, _] = compare_with_tables(&Tables::built_in(), 2, 16, 400_000);
    assert!(draws > 2);
}

fn named_tables() -> (String, Tables) {
    let folder = std::env::var("SHASHKI_TABLES").expect("SHASHKI_TABLES names a folder of tables");
    let (tables, errors) = Tables::open(&folder);
    assert!(errors.is_empty());
    (folder, tables)
}

#[test]
#[ignore = "needs five-piece tables in SHASHKI_TABLES"]
fn ten_thousand_endings_agree_with_the_tables() {
    println!("wins, draws, losses: {:?}", compare_with_tables(&named_tables().1, 5, 10_000, 10_000));
}

#[test]
#[ignore = "needs ../shared, and six-piece tables in SHASHKI_TABLES"]
fn nine_in_ten_compositions_are_proved() {
    let (folder, tables) = named_tables();
    let command = "solve --batch ../shared/data/wins-russian.txt --json --first --nodes 5000000 --tables";
    let mut solutions = json_lines(&output(command, &[&folder], ""));
    solutions.retain(|solution| solution["verdict"] == "win");
    for solution in &solutions {
        assert_eq!(Checker::check(solution, Some(&tables)), Ok(()), "{}", solution["name"]);
    }
    println!("proved: {}", solutions.len());
    assert!(solutions.len() >= 76);
}

#[test]
fn endless_play_is_proved_a_draw() {
    for (variant, fen) in [
        ("russian", "W:WKa1:BKh6"),
        ("laska", "W:WKa1,Kc1:BKe7,Kg7"),
        ("bashni", "W:WKc1(w):BKh4(b)"),
        ("spantsiretti", "B:WKc1:BKh8"),
    ] {
        let solution =
            json(&format!("solve {fen} --json --no-tables --nodes 3000000 --first --variant {variant}"), "");
        assert_eq!(solution["verdict"], "draw", "{variant}");
    }
}

#[test]
fn a_draw_comes_with_a_move_and_the_same_count_every_time() {
    let solve = || json(&format!("solve {LEVEL} --json --first --nodes 1000000"), "");
    let (first, again) = (solve(), solve());
    assert_eq!((&first["verdict"], &first["nodes"]), (&json!("draw"), &again["nodes"]));
    assert!(items(&first["moves"]).iter().any(|it| it["result"] == "draw"), "{first}");
}

#[test]
fn the_tries_are_refuted_so_the_key_is_the_only_one() {
    let solution = json(&format!("solve {SHOT} --json --nodes 20000000"), "");
    assert_eq!(solution["keys"], json!(["c3-d4"]));
    assert!(items(&solution["moves"]).iter().all(|it| it["result"] != "unknown"), "{}", solution["moves"]);
}

#[test]
fn vigman_adds_its_boards() {
    let verdict = |fen: &str| {
        json(&format!("solve {fen} --variant vigman --json --nodes 100000"), "")["verdict"].clone()
    };
    assert_eq!(verdict("W:Wc3,Kh1:Bd4,Ka6"), "win", "a won board and a drawn one");
    assert_eq!(verdict("W:Wc3:Bd4,Ka6"), "draw", "a won board, and one that is already lost");
    assert_eq!(verdict("W:WKa1:BKh6,Ka6"), "loss");
}

#[test]
fn what_is_not_proved_is_unknown_and_the_limit_is_named() {
    for (limit, name) in
        [("--nodes 3000", "nodes"), ("--memory 1 --no-tables", "memory"), ("--time 0.05", "stopped")]
    {
        let solution = json(&format!("solve startpos --json {limit}"), "");
        assert_eq!(
            [&solution["verdict"], &solution["limit"], &solution["keys"]],
            [&json!("unknown"), &json!(name), &json!([])]
        );
        assert!(solution["proof"].is_null() && solution["opinion"]["move"].is_string());
    }
    let (_, out, errors) = attempt("solve startpos --nodes 3000", &[], "");
    assert!(out.contains("proves nothing") && errors.contains("tables build --pieces 6"), "{out}{errors}");
}

#[test]
fn a_finished_game_needs_no_moves() {
    let solution = json("solve B:Wc5:B --variant poddavki --json", "");
    assert_eq!([&solution["verdict"], &solution["proof"]], [&json!("win"), &json!({})]);
    assert_eq!(json("solve W:Wa1,c1:Bh8 --last-piece-loses --json", "")["verdict"], "win");
}

#[test]
fn a_solution_in_pdn_reads_back_and_solves_as_expected() {
    let pdn =
        output("solve --batch - --format pdn --nodes 50000", &[], &format!("{SHOT} Breakthrough\n{CHASE}\n"));
    assert!(
        pdn.contains("[Event \"Breakthrough\"]") && pdn.contains("1. c3-d4") && pdn.contains("(1... "),
        "{pdn}"
    );
    assert_eq!(output("pdn -", &[], &pdn), pdn);
    let (_, out, errors) = attempt("solve --batch - --nodes 50000", &[], &pdn);
    assert!(
        out.starts_with("Breakthrough: win by c3-d4") && errors.contains("solved 2 of 2"),
        "{out}{errors}"
    );
}
