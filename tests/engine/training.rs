use std::path::Path;

use crate::talk::{last_value, run, script, succeed};

fn play(folder: &Path, more: &[&str]) {
    succeed(
        &[&["train", "play", "--untrained", "--nodes", "1", "--dir", folder.to_str().unwrap()], more]
            .concat(),
    );
}

fn contents(folder: &Path) -> Vec<Vec<u8>> {
    let mut files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files.iter().map(|file| std::fs::read(file).unwrap()).collect()
}

#[test]
fn shards_and_resumed_runs_play_the_same_games() {
    let [whole, pieces] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    play(whole.path(), &["--games", "520"]);
    play(pieces.path(), &["--games", "20", "--threads", "1"]);
    play(pieces.path(), &["--games", "520", "--shard", "2/2"]);
    play(pieces.path(), &["--games", "520", "--shard", "1/2"]);
    assert_eq!(contents(whole.path()), contents(pieces.path()));
    let other = run(&["train", "play", "--games", "9", "--dir", whole.path().to_str().unwrap()], "");
    assert!(other.status == 1 && other.errors.contains("another folder"), "{}", other.errors);
}

#[test]
fn a_trained_network_learns_plays_and_is_checked() {
    let folder = tempfile::tempdir().unwrap();
    let (games, network) =
        (folder.path().to_str().unwrap(), folder.path().join("laska.net").display().to_string());
    play(folder.path(), &["--games", "300", "--variant", "laska"]);
    let log =
        run(&["train", "fit", games, "--out", &network, "--variant", "laska", "--epochs", "6"], "").errors;
    let errors: Vec<f64> = log.lines().map(|line| last_value(line, "validation").parse().unwrap()).collect();
    assert!(errors[5] < errors[0] * 0.8, "{log}");

    let (laska, load) =
        ("setoption name UCI_Variant value laska", format!("setoption name EvalFile value {network}"));
    let output = script(format!("{laska}\n{load}\ngo depth 9"));
    assert!(
        !output.contains("error")
            && last_value(&output, "nodes") != last_value(&script(format!("{laska}\ngo depth 9")), "nodes")
    );
    assert!(script(load.clone()).contains("is a network for laska, not russian"));
    let mut bytes = std::fs::read(&network).unwrap();
    bytes[5000] ^= 1;
    std::fs::write(&network, bytes).unwrap();
    assert!(script(format!("{laska}\n{load}")).contains("damaged"));
}

#[test]
fn tables_add_endings_and_calibrating_keeps_the_weights() {
    let folder = tempfile::tempdir().unwrap();
    let games = folder.path().to_str().unwrap();
    let [first, second] = ["first", "second"].map(|name| folder.path().join(name).display().to_string());
    play(folder.path(), &["--games", "300"]);
    let positions = |more: &[&str]| -> u32 {
        std::fs::write(&first, "").unwrap();
        let log =
            run(&[&["train", "fit", games, "--out", &first, "--epochs", "1"], more].concat(), "").errors;
        last_value(&log, "1:").parse().unwrap()
    };
    // The folder holds no Russian tables, which leaves the built-in ones.
    let tables = "tests/data/tables-v1";
    let with_tables = positions(&["--tables", tables]);
    assert!(positions(&[]) < with_tables);
    // A few of the random endings are the same.
    assert!(positions(&["--tables", tables, "--endings", "1000"]) > with_tables + 950);

    succeed(&[
        "train",
        "calibrate",
        games,
        "--network",
        &first,
        "--out",
        &second,
        "--positions",
        "20",
        "--nodes",
        "500",
    ]);
    let nodes = |network: &str| {
        last_value(&script(format!("setoption name EvalFile value {network}\ngo depth 9")), "nodes")
            .to_owned()
    };
    assert_eq!(nodes(&first), nodes(&second));
    assert_ne!(std::fs::read(first).unwrap(), std::fs::read(second).unwrap());
}

#[test]
fn more_random_moves_make_other_games_that_do_not_mix_with_the_usual_ones() {
    let [usual, wild] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    play(usual.path(), &["--games", "20"]);
    play(wild.path(), &["--games", "20", "--explore", "3"]);
    let last_games = |folder: &Path| contents(folder)[0].rchunks(500).nth(1).unwrap().to_vec();
    assert_ne!(last_games(usual.path()), last_games(wild.path()));
    let folder = wild.path().to_str().unwrap();
    let mixed = run(&["train", "play", "--untrained", "--nodes", "1", "--games", "30", "--dir", folder], "");
    assert!(mixed.status == 1 && mixed.errors.contains("one move in 3 at random"), "{}", mixed.errors);
}

fn learn(out: &Path, more: &[&str]) -> Vec<u8> {
    succeed(&[&["train", "learn", "--out", out.to_str().unwrap()], more].concat());
    std::fs::read(out).unwrap()
}

#[test]
fn a_network_that_has_learnt_from_nothing_beats_its_start() {
    let folder = tempfile::tempdir().unwrap();
    let [new, old] = ["500000", "1"].map(|positions| {
        let out = folder.path().join(positions);
        learn(&out, &["--variant", "poddavki", "--positions", positions, "--nodes", "4", "--rate", "0.01"]);
        format!("option.EvalFile={}", out.display())
    });
    let program = format!("cmd='{}'", env!("CARGO_BIN_EXE_shashki"));
    let sides = ["match", "--engine", "name=new", &new, "--engine", "name=old", &old, "--each", &program];
    let report = succeed(&[&sides[..], &["nodes=100", "--variant", "poddavki", "--rounds", "60"]].concat());
    assert!(last_value(&report, "Elo").parse::<f64>().unwrap() > 0.0, "{report}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 2, "a run left its checkpoint behind");
}

#[test]
fn even_the_shortest_run_learns() {
    let folder = tempfile::tempdir().unwrap();
    let [slow, fast] = ["0.001", "0.01"].map(|rate| {
        learn(&folder.path().join(rate), &["--variant", "poddavki", "--positions", "1", "--rate", rate])
    });
    assert!(slow != fast);
}

#[test]
fn learning_is_repeatable_and_keeps_a_file_in_the_place_of_its_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let options =
        "--from tests/data/russian-v1.net --tables tests/data/tables-v1 --positions 9000 --stages 8 --seed";
    let learnt = |name: &str, seed: &str| {
        learn(&folder.path().join(name), &options.split(' ').chain([seed]).collect::<Vec<_>>())
    };
    assert!(learnt("a", "1") == learnt("b", "1") && learnt("c", "2") != learnt("d", "1"));
    let (out, other) = (folder.path().join("e"), folder.path().join("e.learning"));
    std::fs::write(&other, "notes").unwrap();
    let refused = run(&["train", "learn", "--positions", "9", "--out", out.to_str().unwrap()], "");
    assert!(refused.status == 1 && refused.errors.contains("e.learning"), "{}", refused.errors);
    assert_eq!(std::fs::read(other).unwrap(), b"notes");
}

#[test]
fn a_fit_of_some_pieces_changes_only_their_own_stage() {
    let folder = tempfile::tempdir().unwrap();
    let (games, out) = (folder.path().to_str().unwrap(), folder.path().join("net").display().to_string());
    play(folder.path(), &["--games", "300"]);
    let old = "tests/data/russian-v1.net";
    succeed(&["train", "fit", games, "--from", old, "--out", &out, "--stages", "8", "--pieces", "5-8"]);
    let score = |network: &str, position: &str| {
        let output =
            script(format!("setoption name EvalFile value {network}\nposition {position}\ngo depth 2"));
        last_value(&output, "cp").to_owned()
    };
    let ending = "fen W:Wa1,c1,e1,g1:Bf8,h8,h6";
    assert_eq!(score(old, "startpos"), score(&out, "startpos"));
    assert_ne!(score(old, ending), score(&out, ending));
    assert_eq!(folder.path().read_dir().unwrap().count(), 2, "the fit left its positions behind");
}

/// Files that a release wrote must open in every later one.
#[test]
fn stored_version_1_files_open() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("net").display().to_string();
    let fitted = run(
        &[
            "train",
            "fit",
            "tests/data/bashni-v1.games",
            "--variant",
            "bashni",
            "--epochs",
            "1",
            "--out",
            &out,
        ],
        "",
    );
    assert!(fitted.errors.starts_with("epoch 1: 209 positions"), "{}", fitted.errors);
    assert_eq!(
        succeed(&["book", "list", "--book", "tests/data/russian-v1.book"]),
        "c3-d4       75%\na3-b4       25%\n"
    );
    let output = script(
        "setoption name EvalFile value tests/data/russian-v1.net\nposition fen W:Wa1,c1,e1:Bf8,h8,h6\ngo depth 1 searchmoves a1-b2",
    );
    assert_eq!(last_value(&output, "cp"), "33");
}

#[test]
fn openings_and_tuning_do_not_depend_on_the_threads() {
    let openings = |threads| {
        succeed(&[
            "train",
            "openings",
            "--count",
            "5",
            "--nodes",
            "300",
            "--unbalanced",
            "--threads",
            threads,
        ])
    };
    assert_eq!((openings("1").lines().count(), openings("1")), (5, openings("2")));
    let tuned =
        |threads| succeed(&["train", "tune", "--pairs", "20", "--nodes", "100", "--threads", threads]);
    assert_eq!(tuned("1"), tuned("2"));
}
