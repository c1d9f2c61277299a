//! `solve --holder`, `--store`, `--jobs` and `--merge`.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;

use crate::proofs::SHOT;
use crate::tools::{attempt, json, json_lines, output};

/// A draw that takes some hundred thousand nodes with the built-in tables.
const LONG: &str = "W:Wb2,d2,f2,h2:Ba7,c7,e7,g7";

fn path(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().to_owned()
}

fn run(words: &str, more: &[&str]) -> Value {
    json_lines(&output(&format!("solve {LONG} --json --threads 1 {words}"), more, "")).remove(0)
}

fn nodes(report: &Value) -> u64 {
    report["nodes"].as_u64().unwrap()
}

fn merged_count(notes: &str) -> u64 {
    notes.split_whitespace().rev().nth(2).unwrap().parse().unwrap()
}

#[test]
fn one_side_is_proved_to_hold_or_to_lose() {
    let verdict =
        |side| json(&format!("solve {SHOT} --json --nodes 9000000 --holder {side}"), "")["verdict"].clone();
    assert_eq!([verdict("white"), verdict("black")], ["no loss", "win"]);
    assert_eq!(run("--holder black --nodes 100", &[])["verdict"], "unknown");
}

#[test]
fn threads_and_a_small_memory_prove_the_same() {
    let folder = TempDir::new().unwrap();
    for (number, words) in ["--threads 3", "--threads 1 --memory 1"].iter().enumerate() {
        let proof = path(&folder, &number.to_string());
        output(&format!("solve {LONG} --holder white --time 250 {words} --certificate"), &[&proof], "");
        let checked = output("solve --threads 2 --check", &[&proof], "");
        assert!(checked.contains("White does not lose"), "{checked}");
    }
}

#[test]
fn a_run_goes_on_from_its_store_and_its_certificate_leaves_out_the_lower_layers() {
    let folder = TempDir::new().unwrap();
    let [whole, store, proof] = ["whole", "store", "proof"].map(|name| path(&folder, name));
    let needed = nodes(&run("--store", &[&whole]));
    assert_eq!(
        run(&format!("--nodes {} --store", needed * 9 / 10), &[&store])["claims"][1]["holds"],
        Value::Null
    );
    let rest = run("--store", &[&store]);
    assert!(rest["verdict"] == "draw" && nodes(&rest) < needed * 2 / 3, "{rest} of {needed}");
    assert_eq!(nodes(&run("--store", &[&store, "--certificate", &proof])), 0);
    let checked = json_lines(&output("solve --json --check", &[&proof], "")).remove(0);
    assert!(checked["verdict"] == "draw" && checked["left_out"].as_u64() > Some(0), "{checked}");
}

#[test]
fn jobs_that_are_proved_elsewhere_merge_into_the_proof() {
    let folder = TempDir::new().unwrap();
    let [store, first, second] = ["store", "first", "second"].map(|name| path(&folder, name));
    let list = || output(&format!("solve {LONG} --holder white --jobs 12 --store"), &[&store], "");
    let mut jobs = list();
    assert!(jobs.lines().count() >= 12);
    // A job may turn out to be lost, and the next list then goes round it.
    for _ in 0..10 {
        let (some, others) = jobs.split_at(jobs.find('\n').map_or(0, |end| end + 1));
        for (jobs, part) in [(some, &first), (others, &second)] {
            output("solve --batch - --holder white --threads 1 --store", &[part], jobs);
        }
        output("solve --store", &[&store, "--merge", &first, &second], "");
        jobs = list();
        if jobs.is_empty() {
            break;
        }
    }
    let end = run("--holder white --store", &[&store]);
    assert_eq!((&end["verdict"], nodes(&end)), (&"no loss".into(), 0));
}

#[test]
fn the_top_of_a_store_saves_most_of_its_work_and_merging_leaves_the_source_alone() {
    let folder = TempDir::new().unwrap();
    let [whole, part, top] = ["whole", "part", "top"].map(|name| path(&folder, name));
    let needed = nodes(&run("--store", &[&whole]));
    run(&format!("--nodes {} --store", needed * 9 / 10), &[&part]);
    let before = fs::read(&part).unwrap();
    let merged = |words: &str, store: &str| -> u64 {
        let (_, _, notes) = attempt(&format!("{words} --store"), &[store, "--merge", &part], "");
        merged_count(&notes)
    };
    let all = merged("solve", &whole);
    assert!((1..all).contains(&merged(&format!("solve --top {}", all - 1), &top)), "of {all}");
    assert_eq!(fs::read(&part).unwrap(), before);
    let rest = run("--store", &[&top]);
    assert!(rest["verdict"] == "draw" && nodes(&rest) < needed * 4 / 5, "{rest} of {needed}");
}

#[test]
fn a_store_that_is_damaged_or_foreign_is_refused_and_left_alone() {
    let folder = TempDir::new().unwrap();
    let [store, other] = ["store", "other"].map(|name| path(&folder, name));
    run("--holder white --store", &[&store]);
    let error = |words: &str, more: &[&str]| {
        let (status, _, errors) = attempt(&format!("solve {LONG} --holder white {words}"), more, "");
        assert_eq!(status, Some(1), "{errors}");
        errors
    };
    assert!(error("--variant brazilian --store", &[&store]).contains("it is for \"russian\""));
    assert!(error("--store", &[&store, "--merge", &other]).contains("cannot merge"));
    let whole = fs::read(&store).unwrap();
    let mut flipped = whole.clone();
    flipped.iter_mut().skip(4096).step_by(97).for_each(|byte| *byte ^= 1);
    for bytes in [&flipped[..], &whole[..whole.len() / 2], b"1. c3-d4 f6-g5"] {
        fs::write(&other, bytes).unwrap();
        assert!(error("--store", &[&other]).contains("cannot use the store"));
        assert!(error("--store", &[&store, "--merge", &other]).contains("cannot merge"));
    }
    assert_eq!(fs::read(&other).unwrap(), b"1. c3-d4 f6-g5");
}
