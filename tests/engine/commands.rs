//! `analyse`, `perft`, `bench`, `annotate` and `book`.

use serde_json::Value;

use crate::talk::{run, succeed};

fn json(args: &[&str]) -> Value {
    serde_json::from_str(&succeed(args)).unwrap()
}

#[test]
fn analyse_shows_the_board_then_lines() {
    let output = succeed(&["analyze", "W:WKc3(wbB):Bd6", "--variant", "bashni", "--depth", "4"]);
    assert!(
        output.contains("WwbB") && output.contains("\n    4 ") && output.contains("Best move: c3-"),
        "{output}"
    );
}

#[test]
fn analyse_as_json() {
    let found =
        json(&["analyse", "startpos", "--moves", "cd4", "ba5", "--depth", "5", "--multipv", "3", "--json"]);
    assert_eq!(
        (found["lines"].as_array().unwrap().len(), &found["bestmove"]),
        (3, &found["lines"][0]["pv"][0])
    );
    assert_eq!(json(&["analyse", "B:Wc5:B", "--json"])["bestmove"], Value::Null);
    let ending = json(&["analyse", "W:WKa5,Kd8,Ke1:BKb8", "--depth", "2", "--json"]);
    assert!(ending["tables"][0]["value"].as_str().unwrap().starts_with("win in "));
}

#[test]
fn analyse_starts_from_a_move_of_a_game() {
    let found = run(
        &["analyse", "--pdn", "-", "--game", "2", "--ply", "1", "--depth", "1"],
        "1. a3-b4 *\n1. g3-h4 b6-a5 *",
    );
    assert!(found.out.contains("e3,h4:Bb6"), "{}{}", found.out, found.errors);
}

/// The termination signal has the same handler as Ctrl-C, and is not ignored in a background job.
#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_best_line() {
    let mut analysis = crate::talk::Talk::start(&["analyse", "--infinite"]);
    analysis.until("    5 ");
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -TERM {}", analysis.child.id())])
            .status()
            .unwrap()
            .success()
    );
    analysis.until("Best move: ");
    assert!(analysis.child.wait().unwrap().success());
}

#[test]
fn bad_data_is_1_and_bad_usage_is_2() {
    for (args, status) in [
        (&["analyse", "W:Wa2:B"][..], 1),
        (&["analyse", "--moves", "c3-c5"], 1),
        (&["annotate", "no-such-file"], 1),
        (&["analyse", "--time", "nan"], 2),
        (&["perft", "900"], 2),
        (&["bench", "--variant", "chess"], 2),
    ] {
        let finished = run(args, "");
        assert_eq!((finished.status, finished.out.as_str()), (status, ""), "{args:?}");
        assert!(finished.errors.starts_with("error: "));
    }
}

#[test]
fn perft_divides_and_shares_among_threads() {
    assert_eq!(succeed(&["perft", "10", "--threads", "2"]), "Nodes searched: 22444032\n");
    let divided = succeed(&["perft", "2", "--divide"]);
    assert!(divided.contains("c3-d4: 7\n") && divided.ends_with("Nodes searched: 49\n"));
}

#[test]
fn bench_counts_the_same_on_every_path() {
    let nodes =
        |args: &[&str]| succeed(args).lines().last().unwrap().split_once(" nodes ").unwrap().0.to_owned();
    assert_eq!(nodes(&["bench", "--depth", "8"]), nodes(&["bench", "--depth", "8", "--portable"]));
}

#[test]
fn annotate_marks_a_blunder_and_keeps_what_was_there() {
    let folder = tempfile::tempdir().unwrap();
    let report = folder.path().join("report.html");
    let game = "[White \"<b>A & B</b>\"]\n1. c3-d4 {kept} d6-c5 2. a3-b4 *\n";
    let args = ["annotate", "-", "--nodes", "5000"];
    let first = run(&[&args[..], &["--html", report.to_str().unwrap()]].concat(), game);
    assert!(
        first.out.contains("{kept}") && first.out.contains("a3-b4?") && first.out.contains("(2. "),
        "{}{}",
        first.out,
        first.errors
    );
    let page = std::fs::read_to_string(report).unwrap();
    assert!(page.contains("&lt;b&gt;A &amp; B") && page.contains("<figure") && !page.contains("<b>A"));
    assert_eq!(run(&args, first.out.clone()).out, first.out, "a second review adds nothing");
}

#[test]
fn a_book_is_built_up_to_its_size() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book").display().to_string();
    for (positions, size) in [("13", 13), ("40", 40), ("20", 40)] {
        let said = succeed(&["book", "build", "--out", &path, "--nodes", "2000", "--positions", positions]);
        assert_eq!(said, format!("{path} holds {size} positions\n"));
    }
    assert!(succeed(&["book", "list", "--book", &path]).contains('%'));
    assert_eq!(run(&["book", "build", "--out", &path, "--variant", "laska"], "").status, 1);
}

#[test]
fn a_book_from_games_weighs_their_results() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book").display().to_string();
    let games = "1. c3-d4 1-0\n1. c3-d4 1-1\n1. a3-b4 1-1\n1. g3-h4 0-1\n";
    assert_eq!(run(&["book", "import", "-", "--out", &path, "--min-games", "1"], games).status, 0);
    assert_eq!(succeed(&["book", "list", "--book", &path]), "c3-d4       75%\na3-b4       25%\n");
}
