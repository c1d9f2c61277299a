//! Positions, books and outputs on the command line.

use std::fs;

use crate::run::{case, shashki};

/// The book's answer shows which position the arguments gave.
fn book_moves(args: &[&str], input: &str) -> String {
    let (status, out, errors) = shashki(&[&["book", "list"], args].concat(), input);
    assert!(status == 0 && !out.is_empty(), "{args:?}: {errors}");
    out
}

#[test]
fn moves_may_be_pasted_from_a_book() {
    let expected = book_moves(&["--moves", "c3-d4", "f6-g5"], "");
    for moves in ["1. c3-d4 f6-g5", "1.cd4 fg5!", "1. с3 — d4 {good} (1. a3-b4) 1... f6—g5 *"] {
        assert_eq!(book_moves(&["--moves", moves], ""), expected);
    }
    assert_eq!(book_moves(&["--moves", "1.", "c3-d4", "f6-g5"], ""), expected);
    let (status, _, errors) = shashki(&["book", "list", "--moves", "1. c3-d4 f6-e5 2. a3-b4"], "");
    assert!(status == 1 && errors.contains("move 3: illegal move"), "{errors}");
}

#[test]
fn a_name_may_follow_a_fen() {
    let (expected, named) = (book_moves(&[], ""), "W:W21-32:B1-12 the start");
    assert_eq!(book_moves(&[named], ""), expected);
    assert_eq!(book_moves(&["-"], &format!("\u{feff}{named}\r\n")), expected);
    assert_eq!(shashki(&["book", "list", "-"], "startpos\nstartpos").0, 1);
}

#[test]
fn a_bad_position_names_its_cause_once() {
    let (_, _, errors) = shashki(&["perft", "1", "W:Wd8:B"], "");
    assert_eq!(errors.matches("crowning rank").count(), 1, "{errors}");
}

#[test]
fn a_book_follows_its_own_game() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("b.book");
    let import = ["book", "import", &case("brazilian-book"), "--out", book.to_str().unwrap()];
    assert_eq!([shashki(&import, "").0, shashki(&import, "").0], [0, 0]);
    assert!(book_moves(&["--book", import[4]], "").starts_with("c3-d4"));
    assert_eq!(shashki(&["book", "list", "--book", import[4], "--variant", "russian"], "").0, 1);
    assert_eq!(shashki(&[&import[..], &["--variant", "russian"]].concat(), "").0, 1);
}

#[test]
fn a_book_never_replaces_games() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pdn");
    let (games, name) = (fs::read(case("brazilian-book")).unwrap(), path.to_str().unwrap());
    fs::write(&path, &games).unwrap();
    for args in [&["import", name][..], &["import", &case("brazilian-book")], &["build"]] {
        assert_eq!(shashki(&[&["book"], args, &["--out", name]].concat(), "").0, 1);
    }
    let mut appending = crate::common::shashki();
    appending.args(["pdn", name]).stdout(fs::File::options().append(true).open(&path).unwrap());
    assert!(!appending.output().unwrap().status.success());
    assert_eq!(fs::read(&path).unwrap(), games);
}

#[test]
fn the_error_names_the_flag_for_flying_ballots() {
    let file = case("flying-ballot");
    assert!(shashki(&["pdn", &file], "").2.contains("--flying-ballots"));
    let (status, out, _) = shashki(&["pdn", &file, "--flying-ballots", "--final"], "");
    assert!(status == 0 && out.contains("a5:Bh4"), "{out}");
}

#[cfg(target_os = "linux")]
#[test]
fn ignored_signals_stay_ignored() {
    use std::process::{Command, Stdio};
    let folder = tempfile::tempdir().unwrap();
    let script =
        "trap '' HUP INT; exec \"$0\" book build --threads 1 --nodes 1000 --positions 1000000 --out b";
    let mut command = Command::new("sh");
    command
        .args(["-c", script, env!("CARGO_BIN_EXE_shashki")])
        .current_dir(&folder)
        .envs(crate::common::ISOLATED);
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    // A bit for each signal, by its number less one.
    let (hangup_and_interrupt, terminate) = (0b11, 1 << 14);
    let is_settled = |_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let mask = |name| {
            u64::from_str_radix(status.lines().find_map(|line| line.strip_prefix(name)).unwrap().trim(), 16)
                .unwrap()
        };
        mask("SigCgt:") & terminate != 0 && mask("SigIgn:") & hangup_and_interrupt == hangup_and_interrupt
    };
    let settled = (0..1500).any(is_settled);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(settled);
}
