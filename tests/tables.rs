//! `shashki tables`, as a user runs it.

#![cfg(feature = "cli")]

mod common;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use assert_cmd::Command;

struct Run {
    status: i32,
    out: String,
    err: String,
}

fn tables(args: &str, dir: Option<&Path>, input: &str) -> Run {
    let mut command = Command::from_std(common::shashki());
    command.arg("tables").args(args.split(' ')).write_stdin(input);
    if let Some(dir) = dir {
        command.arg("--dir").arg(dir);
    }
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn contents(dir: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let entries = dir.read_dir().unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn probe_answers_every_line_with_no_set_up() {
    let input = "W:WKa5,Kd8,Ke1:BKb8\nW:WKa5,Kd8,Ke1:BKh8\n\nB:Wc5:B\nW:Wz9:B\nstartpos\nW:Wh6:Bg7,c5,d2\r\n";
    let run = tables("probe -", None, input);
    let lines: Vec<&str> = run.out.lines().collect();
    let words: Vec<&str> = lines.iter().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(words, ["win", "draw", "loss", "unknown", "unknown", "win"]);
    assert!(lines[0].starts_with("win in 13 | ") && lines[0].contains(" | e1-d2 draw"), "{}", lines[0]);
    assert_eq!(lines[5], "win in 1 | h6:f8:b4:e1 win in 1");
    assert!(run.status == 1 && run.err.starts_with("error: line 5: "), "{}", run.err);
}

#[test]
fn a_build_resumes_and_repairs_to_the_same_bytes() {
    let dir = tempfile::tempdir().unwrap();
    let run = |args: &str| tables(&format!("{args} --variant poddavki"), Some(dir.path()), "");
    let built = run("build --pieces 3 --threads 3");
    assert!(built.status == 0 && built.out.contains("poddavki 3 pieces: 196032 positions"), "{}", built.err);
    let whole = contents(dir.path());

    let path = |material: &str| dir.path().join(format!("poddavki-{material}.table"));
    fs::remove_file(path("mmvm")).unwrap();
    fs::write(path("KmvK"), &fs::read(path("KmvK")).unwrap()[..100]).unwrap();
    fs::copy(path("Kvmm"), path("KvKK")).unwrap();
    let probed = run("probe W:Wa1,c1:Bh8");
    assert_eq!((probed.status, probed.out.as_str()), (1, "unknown\n"));
    for complaint in ["mmvm.table is missing", "KmvK.table: it is cut short", "KvKK.table: it holds"] {
        assert!(probed.err.contains(complaint), "{}", probed.err);
    }
    assert!(run("probe W:Wa1:Bh8").out.contains(" | a1-b2 "));
    assert_eq!(run("verify").status, 1);

    assert_eq!(run("build --pieces 3 --threads 1").status, 0);
    assert!(contents(dir.path()) == whole);
    assert_eq!(run("verify").out, built.out);
}

#[test]
fn ready_jobs_built_one_by_one_give_the_same_files() {
    let [whole, shared] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    assert_eq!(tables("build --pieces 3", Some(whole.path()), "").status, 0);
    let run = |args: &str| tables(&format!("build --pieces 3 {args}"), Some(shared.path()), "");
    assert_eq!(run("--list-ready").out, "KvK\n");
    let early = run("--only Kmvm");
    assert!(early.status == 1 && early.err.contains("KvK must be built first"), "{}", early.err);
    for ready in std::iter::repeat_with(|| run("--list-ready").out).take_while(|list| !list.is_empty()) {
        for name in ready.lines().rev() {
            assert_eq!(run(&format!("--only {name}")).status, 0);
        }
    }
    assert!(contents(shared.path()) == contents(whole.path()));

    let sample = tables("verify --sample 1000 --seed 7 --threads 1", Some(shared.path()), "").out;
    let values = sample
        .strip_prefix("russian up to 3 pieces: ")
        .and_then(|rest| rest.strip_suffix(" values passed, with seed 7\n"));
    assert!((1000..50_000).contains(&values.unwrap().parse::<u32>().unwrap()), "{sample}");
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let dir = tempfile::tempdir().unwrap();
    let (empty, absent, file) = (dir.path(), dir.path().join("absent"), dir.path().join("file"));
    fs::write(&file, "").unwrap();
    for (args, dir, status, cause) in [
        ("build --pieces 8", empty, 2, "2..=7"),
        ("build --pieces 3 --variant laska", empty, 2, "no endgame tables for laska"),
        ("build --pieces 2", &file, 1, "cannot create the folder"),
        ("build --pieces 6 --memory 0.2G", empty, 1, "of memory, and may use 200.00 MB"),
        ("build --pieces 3 --memory lots", empty, 2, "such as 500M or 8G"),
        ("build --pieces 3 --only KKvKK", empty, 1, "no material of up to 3 pieces"),
        ("verify", empty, 1, "there are no endgame tables in"),
        ("verify", &absent, 1, "cannot read the table folder"),
        ("probe W:Wa1:Bh8", &absent, 1, "cannot read the table folder"),
    ] {
        let run = tables(args, Some(dir), "");
        assert!(run.status == status && run.err.contains(cause), "{args}: {}", run.err);
    }
}

#[test]
fn the_engine_wins_what_is_won_and_keeps_its_word() {
    let run = tables("playout --positions 60 --close --nodes 500 --draw-rules repetition", None, "");
    assert!(run.out.starts_with("won 60 of 60;"), "{}{}", run.out, run.err);
    let run = tables("playout --positions 60 --close --nodes 500", None, "");
    assert!(run.out.ends_with("announced and not won: 0\n"), "{}{}", run.out, run.err);
}

/// Tables that a release built must open in every later one.
#[test]
fn stored_version_1_tables_open() {
    let stored = Some(Path::new("tests/data/tables-v1"));
    assert_eq!(tables("verify --variant poddavki", stored, "").status, 0);
    let run = tables("probe --variant poddavki W:Wc3:Be5", stored, "");
    assert!(run.out.starts_with("win in 1 | c3-d4 win in 1 | "), "{}{}", run.out, run.err);
}
