//! Engines that misbehave, and arguments that are wrong.

use crate::hall::{CAPTURE, Hall, WHITE_WINS, tally};

/// The engine misbehaves in its first game only, so winning its second shows that it was restarted.
fn assert_forfeits(misdeed: &str, limits: &str, kind: &str, cause: &str) {
    let hall = Hall::new(WHITE_WINS);
    hall.engine("bad", &format!("if [ -e once ]; then {CAPTURE}; else : > once; {misdeed}; fi"));
    let result = hall.json(&format!("match @bad {limits} @good depth=1 --rounds 2 --pdn games"));
    assert_eq!(tally(&result), [1, 0, 3]);
    assert_eq!(result["engines"][0]["forfeits"][kind], 1, "{result}");
    assert_eq!(result["engines"][1]["forfeits"][kind], 0);
    assert!(hall.read("games").contains(cause), "{}", hall.read("games"));
    assert_eq!(hall.command("pdn games --check").output().unwrap().stdout, b"4 good, 0 bad\n");
}

#[test]
fn a_crash_loses() {
    assert_forfeits("exit 3", "depth=1", "crash", "exit status: 3");
    assert_forfeits("sleep 100 & exit 4", "depth=1", "crash", "exit status: 4");
}

#[test]
fn a_hang_loses() {
    assert_forfeits("sleep 100", "depth=1 timeout=2", "hang", "no bestmove within 2.000 s");
}

#[test]
fn overstepping_loses() {
    assert_forfeits("sleep 100", "tc=1+5", "time", "[Termination \"time forfeit\"]");
    assert_forfeits("sleep 100", "st=0.5 timemargin=500", "time", "no bestmove within 1.000 s");
}

#[test]
fn a_flood_loses() {
    assert_forfeits("yes info string chatter", "depth=1", "flood", "flooded its output");
    assert_forfeits("cat /dev/zero", "depth=1", "flood", "endless line");
}

#[test]
fn an_illegal_move_loses() {
    assert_forfeits("echo bestmove c3-b4", "depth=1", "illegal_move", "a capture is compulsory");
    assert_forfeits("echo 'bestmove }(none)'", "depth=1", "illegal_move", "cannot read the move");
}

#[test]
fn the_margin_forgives_and_counts_an_overrun() {
    let hall = Hall::new(WHITE_WINS);
    hall.engine("slow", &format!("sleep 0.1; {CAPTURE}"));
    let result = hall.json("match @slow tc=0.01 timemargin=60000 @good depth=1 --rounds 1");
    assert_eq!((tally(&result), &result["engines"][0]["overruns"]), ([1, 0, 1], &1.into()));
}

#[test]
fn a_match_that_cannot_start_says_why_and_writes_nothing() {
    let hall = Hall::new(WHITE_WINS);
    for (rest, status, cause) in [
        ("", 2, "two engines"),
        ("@good", 2, "engine 2: a limit is missing"),
        ("@good tc=inf", 2, "engine 2: a limit is missing"),
        (r"--engine cmd=C:\engines\a.exe depth=1", 1, r#"cannot run "C:\engines\a.exe""#),
        ("@good depth=1 --sprt model=bayesian", 2, "logistic or normalized"),
        ("@good tc=fast", 2, "tc must be"),
        ("@good depth=1 colour=red", 2, "unknown key \"colour\""),
        ("@good depth=1 --sprt elo0=9 elo1=1", 2, "less than"),
        ("--engine cmd=./absent depth=1", 1, "cannot run \"./absent\""),
        ("@good depth=1 option.Wrong=1", 1, "no such option"),
        ("@good depth=1 --openings absent", 1, "cannot read absent"),
        ("@good depth=1 --tables absent", 1, "--tables: cannot read"),
    ] {
        hall.assert_refused(&format!("match --pdn games @good depth=1 {rest}"), status, cause);
        assert!(!hall.path("games").exists() && !hall.path("games.state").exists());
    }
}
