//! Bad input gives an error or a quiet exit, never a panic or a hang.

use std::io::Write;
use std::process::Stdio;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::talk::{script, shashki};

#[test]
fn unreadable_lines_are_refused_and_the_next_is_heard() {
    let huge = vec![b'x'; 20 << 20];
    for (line, cause) in [
        (&b"is\xc3ready"[..], "not valid UTF-8 at byte 3"),
        (&huge, "longer than"),
        (b"\0\x1b[2J", "unknown command"),
    ] {
        let output = script([line, b"\nisready\n"].concat());
        assert!(output.starts_with("info string error: ") && output.contains(cause), "{output}");
        assert!(output.ends_with("\nreadyok\n") && output.len() < 200 && !output.contains('\x1b'));
    }
}

#[test]
fn windows_text_is_read() {
    assert_eq!(script("\u{feff}isready\r\n\r\n\tisready \r\n"), "readyok\nreadyok\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_hash_that_cannot_be_allocated_keeps_the_old_one() {
    let mut limited = assert_cmd::Command::new("sh");
    limited.envs(crate::common::ISOLATED).args([
        "-c",
        "ulimit -v 2000000; exec \"$0\"",
        env!("CARGO_BIN_EXE_shashki"),
    ]);
    let output = limited.write_stdin("setoption name Hash value 100000\ngo depth 3").output().unwrap().stdout;
    let output = String::from_utf8(output).unwrap();
    assert!(
        output.starts_with("info string error: cannot allocate 100000 MB") && output.contains("bestmove "),
        "{output}"
    );
}

#[test]
fn a_closed_output_ends_the_process_quietly() {
    for args in [
        &[][..],
        &["analyse", "--infinite"],
        &["perft", "3", "--divide"],
        &["bench"],
        &["completions", "zsh"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut child =
            shashki().args(args).stdin(Stdio::piped()).stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let _ = input.write_all(b"go infinite\n");
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{args:?}");
    }
}

fn uci_command() -> impl Strategy<Value = String> {
    prop_oneof![
        "uci|isready|stop|ponderhit|ucinewgame|d|state|debug o(n|ff)",
        "go( (ponder|infinite|(depth|mate) -?[0-3]|(nodes|movetime|[wb]time|[wb]inc|movestogo) -?[0-9]|searchmoves cd4))*",
        "position (startpos|fen [WB]:WK?[ac][13]:B(K?[bd][46])?)( moves( [a-h][3-6]-?[a-h][3-6]){0,2})?",
        "setoption name (Hash|Threads|MultiPV|Skill Level|Move Overhead) value (-1|0|1|2|3|1e9|99999999999)",
        "setoption name UCI_Variant value (russian|bashni|laska|vigman|poddavki|10x8|x)",
        "setoption name (OwnBook|LastPieceLoses|UseTables|TablePath|Clear Hash) value (true|false)",
        "x\\PC{0,12}",
    ]
}

fn hub_command() -> impl Strategy<Value = String> {
    prop_oneof![
        "init|ping|stop|ponder-hit|new-game|go (think|ponder|analyze)",
        "pos pos=[WB][ewbWB]{31,32}( moves=\"[0-9]{1,2}[-x][0-9]{1,2}\"?)?",
        "level (depth|nodes|time|inc|moves|move-time)=(-1|0|2|1e400|x|\")",
        "set-param name=(variant|tt-size|numbering|skill) value=(brazilian|laska|vigman|17|a1|=)",
        "x\\PC{0,12}",
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_go_gets_one_bestmove_in_any_order_of_commands(commands in proptest::collection::vec(uci_command(), 0..25)) {
        let output = script(commands.join("\n"));
        let starting = |start| move |line: &&str| line.starts_with(start);
        let sent = || commands.iter().map(String::as_str);
        prop_assert_eq!(output.lines().filter(starting("bestmove")).count(), sent().filter(starting("go")).count());
        prop_assert_eq!(output.lines().filter(starting("readyok")).count(), sent().filter(starting("isready")).count());
    }

    #[test]
    fn hub_answers_are_always_readable(commands in proptest::collection::vec(hub_command(), 0..25)) {
        for line in script(format!("hub\n{}", commands.join("\n"))).lines() {
            let quoted_equals = line.split('"').skip(1).step_by(2).any(|inside| inside.contains('='));
            prop_assert!(line.matches('"').count() % 2 == 0 && !quoted_equals, "{}", line);
        }
    }
}
