//! Matches that are stopped, resumed, split and merged.

use std::fs::File;
use std::io::Read;
use std::process::{Command, Stdio};

use crate::hall::{CAPTURE, Hall, WHITE_WINS, tally, wait_until};

const MATCH: &str = "match @good @good --each depth=1";

fn numbers(count: u32) -> Vec<String> {
    (1..=count).map(|number| number.to_string()).collect()
}

/// Sends a signal while the fourth game hangs in a grandchild, and gives the exit status.
fn stop_and_resume(signal: &str) -> Option<i32> {
    let hall = Hall::new(WHITE_WINS);
    assert!(Command::new("mkfifo").arg(hall.path("alive")).status().unwrap().success());
    hall.engine("good", &format!("[ $(grep -c ^go good.log) = 4 ] && sleep 1000 > alive; {CAPTURE}"));
    let line = "match @good @good --each depth=1 timeout=1000 --rounds 4 --pdn games";
    let mut runner = hall.command(line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut alive = File::open(hall.path("alive")).unwrap();
    wait_until("three games are saved", || hall.tags("games", "GameNumber").len() == 3);
    hall.assert_refused(line, 1, "another match is writing");

    let kill = format!("kill -s {signal} {}", runner.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    let status = runner.wait().unwrap();
    // The pipe ends only when the grandchild that holds it open has died.
    let reader = std::thread::spawn(move || alive.read(&mut [0]));
    wait_until("the engine's child is gone", || reader.is_finished());

    assert_eq!(tally(&hall.json(line)), [4, 0, 4]);
    assert_eq!(hall.tags("games", "GameNumber"), numbers(8));
    status.code()
}

#[test]
fn a_killed_match_leaves_no_process_and_resumes() {
    assert_eq!(stop_and_resume("KILL"), None);
}

#[test]
fn an_interrupted_match_leaves_no_process_and_resumes() {
    // Not INT, which a background job inherits as ignored.
    assert_eq!(stop_and_resume("TERM"), Some(130));
}

#[test]
fn a_crash_in_the_middle_of_a_write_loses_and_repeats_nothing() {
    let hall = Hall::new(WHITE_WINS);
    let line = format!("{MATCH} --rounds 2 --pdn games");
    hall.json(&line);
    let (games, state) = (hall.read("games"), hall.read("games.state"));
    for cut in [0, games.len() / 3, games.len() - 1] {
        hall.write("games", &games[..cut]);
        hall.json(&line);
        assert_eq!(hall.read("games"), games);
    }
    hall.write("games", &games[..games.rfind("[Event").unwrap()]);
    hall.write("games.state", &state[..state.len() - 9]);
    assert_eq!(tally(&hall.json(&line)), [2, 0, 2]);
    assert_eq!(tally(&hall.json(&format!("{MATCH} --rounds 3 --pdn games"))), [3, 0, 3]);
    assert_eq!(hall.tags("games", "GameNumber"), numbers(6));
}

#[test]
fn other_files_are_left_as_they_are() {
    let hall = Hall::new(WHITE_WINS);
    hall.json(&format!("{MATCH} --rounds 1 --pdn games"));
    hall.write("mine", "1. c3-d4 *\n");
    hall.write("newer", &hall.read("games.state").replace("\"version\":1", "\"version\":2"));
    hall.write("other", "W:Wc3:Bd4,h8");
    let contents = || ["mine", "games", "games.state", "newer"].map(|file| hall.read(file));
    let before = contents();
    for (flags, cause) in [
        ("--pdn mine", "did not write"),
        ("--pdn mine --state games.state", "did not write"),
        ("--state mine", "not the state file"),
        ("--pdn openings", "it is an input"),
        ("stderr=./openings", "it is an input"),
        ("stderr=good", "it is an input"),
        ("stderr=games", "it is a PDN file, not a log"),
        ("stderr=games.state", "it is a match state, not a log"),
        ("stderr=./new --pdn new", "named for two outputs"),
        ("--state ./new --pdn new", "named for two outputs"),
        ("--state newer", "format version 2"),
        ("nodes=5 --pdn games", "engine 1's nodes is not set there and 5 here"),
        ("option.Hash=8 --pdn games", "engine 1's option.Hash is not set there and 8 here"),
        ("ponder --pdn games", "engine 1's ponder is off there and on here"),
        ("@good --pdn games", "the number of engines is 2 there and 3 here"),
        ("--pdn games --resign", "--resign is not set there and movecount=4 score=500 here"),
        ("--pdn games --variant brazilian", "--variant is russian there and brazilian here"),
        ("--pdn games --openings other", "openings is"),
        ("--pdn games --shard 1/2", "it is shard 1/1"),
    ] {
        hall.assert_refused(&format!("{MATCH} {flags}"), 1, cause);
    }
    hall.assert_refused("merge games --pdn mine", 1, "it exists and is not a PDN file");
    assert_eq!(contents(), before);
}

#[test]
fn games_are_written_through_links_and_in_the_style_asked_for() {
    let hall = Hall::new(WHITE_WINS);
    for link in ["played", "merged"] {
        std::os::unix::fs::symlink(format!("{link}.real"), hall.path(link)).unwrap();
    }
    for rounds in [1, 2] {
        hall.json(&format!("{MATCH} stderr=log --rounds {rounds} --pdn played --pdn-style pydraughts"));
    }
    hall.json("merge played --pdn merged");
    assert_eq!(hall.read("played.real").matches("1. c3xe5").count(), 4);
    assert_eq!(hall.read("merged.real").matches("1. c3:e5").count(), 4);
}

#[test]
fn shards_merge_into_the_whole_match() {
    let hall = Hall::new(&(0..5).map(|name| format!("{WHITE_WINS} {name}\n")).collect::<String>());
    let whole = hall.json(&format!("{MATCH} --rounds 5 --seed 7 --pdn whole"));
    for shard in 1..=3 {
        hall.json(&format!("{MATCH} --rounds 5 --seed 7 --shard {shard}/3 --pdn s{shard}"));
    }
    let merged = hall.json("merge s3 s1.state s2 --pdn merged");
    assert_eq!((tally(&merged), &merged["pentanomial"]), (tally(&whole), &whole["pentanomial"]));
    for tag in ["GameNumber", "Opening", "White"] {
        assert_eq!(hall.tags("merged", tag), hall.tags("whole", tag));
    }
    hall.assert_refused("merge s1 s1", 1, "given twice");
    hall.assert_refused("merge s1 whole", 1, "one of 3");
    hall.assert_refused("merge s1 s2", 0, "3/3 is not");
}

#[test]
fn an_engine_is_known_by_the_contents_of_its_files() {
    use std::os::unix::fs::PermissionsExt;
    let hall = Hall::new(WHITE_WINS);
    std::fs::create_dir(hall.path("bin")).unwrap();
    std::fs::create_dir(hall.path("tables")).unwrap();
    hall.write("bin/engine", "#!/bin/sh\nexec sh \"$1\"\n");
    std::fs::set_permissions(hall.path("bin/engine"), PermissionsExt::from_mode(0o755)).unwrap();
    ["weights", "tables/a", "good.log"].iter().for_each(|file| hall.write(file, "1"));
    let play = || {
        let mut command = hall.command("match --each depth=1 --pdn games @good");
        command.args(["--engine", "cmd=engine good --net=weights --log good.log", "option.TablePath=tables"]);
        let path = format!("{}:{}", hall.path("bin").display(), std::env::var("PATH").unwrap());
        let output = command.arg("option.Debug Log File=good.log").env("PATH", path).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(play().0, Some(0));
    for (file, name) in
        [("bin/engine", "engine"), ("good", "good"), ("weights", "weights"), ("tables/a", "tables")]
    {
        let text = hall.read(file);
        hall.write(file, &format!("{text}\n"));
        let (status, errors) = play();
        assert!(status == Some(1) && errors.contains(&format!("file {name} has changed")), "{errors}");
        hall.write(file, &text);
        assert_eq!(play().0, Some(0));
    }
}

/// Such files end with their own CRC-32, which gives them all the same one.
#[test]
fn one_network_is_told_from_another() {
    let hall = Hall::new(WHITE_WINS);
    let line = format!("{MATCH} option.EvalFile=net --pdn games");
    std::fs::copy("nets/russian.net", hall.path("net")).unwrap();
    hall.json(&line);
    std::fs::copy("nets/brazilian.net", hall.path("net")).unwrap();
    hall.assert_refused(&line, 1, "engine 1's file net has changed");
}

#[test]
fn an_engine_that_is_rebuilt_during_a_match_is_not_restarted() {
    let hall = Hall::new(WHITE_WINS);
    hall.engine("bad", "echo >> bad; touch -t 200001010000 bad; exit");
    hall.assert_refused("match @bad @good --each depth=1 --pdn games", 1, "bad has changed during the match");
    assert_eq!(hall.tags("games", "GameNumber"), ["1"]);
}

#[test]
fn a_match_without_a_game_leaves_nothing_in_the_way() {
    let hall = Hall::new(WHITE_WINS);
    hall.json(&format!("{MATCH} --shard 2/2 --rounds 1 --pdn games"));
    assert!(!hall.path("games").exists() && !hall.path("games.state").exists());
    let header = include_str!("../data/match-v1.state").split_inclusive('\n').next().unwrap();
    hall.write("games.state", header);
    assert_eq!(tally(&hall.json(&format!("{MATCH} nodes=5 --pdn games"))), [1, 0, 1]);
}

/// A state that a release wrote must resume in every later one.
#[test]
fn a_stored_version_1_match_resumes() {
    let hall = Hall::new(WHITE_WINS);
    hall.write("stored", include_str!("../data/match-v1.state"));
    assert_eq!(tally(&hall.json(&format!("{MATCH} --rounds 2 --state stored --pdn games"))), [2, 0, 2]);
    assert_eq!(hall.tags("games", "GameNumber"), numbers(4));
    assert_eq!(hall.read("good.log").lines().filter(|line| line.starts_with("go")).count(), 2);
}
