//! The data folder, and the tables that are built there without being asked for.

use std::fs;
use std::path::Path;
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::common::shashki;

/// Three pieces of a game without built-in tables, which take a moment to build.
const ANALYSE: &str = "analyse W:WKa1,Kc1:BKh4 --variant brazilian --nodes 2000";

fn start(home: &Path, words: &str) -> Child {
    let mut command = shashki();
    command.env("SHASHKI_HOME", home).env_remove("SHASHKI_BUILD_PIECES").args(words.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[track_caller]
fn finish(child: Child) -> (String, String) {
    let ended = child.wait_with_output().unwrap();
    let [out, errors] = [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(ended.status.success(), "{errors}");
    (out, errors)
}

fn has_table_values(json: &str) -> bool {
    !serde_json::from_str::<Value>(json).unwrap()["tables"].as_array().unwrap().is_empty()
}

fn talk(home: &Path, lines: &str) -> String {
    let mut engine = shashki();
    engine.env("SHASHKI_HOME", home).env_remove("SHASHKI_BUILD_PIECES");
    let ended = assert_cmd::Command::from_std(engine).write_stdin(lines).output().unwrap();
    String::from_utf8(ended.stdout).unwrap()
}

#[test]
fn tables_are_built_once_and_then_found_by_every_command() {
    let home = tempfile::tempdir().unwrap();
    let run = |words: &str| finish(start(home.path(), words));
    let search = |option: &str| {
        let game = "setoption name UCI_Variant value brazilian\nposition fen W:WKa1,Kc1:BKh4";
        talk(home.path(), &format!("{option}\n{game}\ngo depth 1\n")).contains(" result draw ")
    };
    assert!(!search(""));
    run("bench --depth 2");
    run("analyse W:Wa1,c1:Bb8,d8 --depth 2");
    run(&format!("{ANALYSE} --no-tables"));
    assert_eq!(home.path().read_dir().unwrap().count(), 0, "none of those needs tables built");

    let (out, errors) = run(ANALYSE);
    assert!(errors.contains("Building the brazilian endgame tables of up to 3 pieces"), "{errors}");
    assert!(out.find("At a first look").unwrap() < out.find("From the endgame tables").unwrap());
    assert_eq!(run(ANALYSE).1, "");
    assert!(run("tables probe W:WKa1,Kc1:BKh4 --variant brazilian").0.starts_with("draw"));
    assert!(run("tables verify").0.contains("brazilian 3 pieces"));
    assert!(search("") && search("setoption name TablePath value <empty>"));
    assert!(!search("setoption name UseTables value false"));
}

#[test]
fn two_programs_may_start_at_once_and_a_broken_build_resumes() {
    let home = tempfile::tempdir().unwrap();
    let both = [(); 2].map(|()| start(home.path(), &format!("{ANALYSE} --json"))).map(finish);
    assert!(both.iter().all(|(out, _)| has_table_values(out)));
    assert_eq!(both.iter().filter(|(_, errors)| errors.contains("Building")).count(), 1);

    let file = |material: &str| home.path().join(format!("tables/brazilian-{material}.table"));
    let whole = ["KKvK", "mvmm"].map(|material| fs::read(file(material)).unwrap());
    fs::remove_file(file("KKvK")).unwrap();
    fs::write(file("mvmm"), "cut").unwrap();
    assert!(has_table_values(&finish(start(home.path(), &format!("{ANALYSE} --json"))).0));
    assert!(["KKvK", "mvmm"].map(|material| fs::read(file(material)).unwrap()) == whole);
}

#[test]
fn without_a_place_to_write_the_work_goes_on_and_says_so() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (out, errors) = finish(start(file.path(), ANALYSE));
    assert!(out.contains("Best move: ") && errors.contains("Going on without"), "{errors}");
}

#[test]
fn a_named_folder_without_tables_is_an_error() {
    let empty = tempfile::tempdir().unwrap();
    for command in ["analyse", "solve", "annotate -", "gui --no-open --port 0", "tables playout"] {
        for folder in [empty.path(), &empty.path().join("nowhere")] {
            let (status, _, errors) =
                crate::tools::attempt(command, &["--tables", folder.to_str().unwrap()], "");
            assert!(status == Some(1) && errors.contains(folder.to_str().unwrap()), "{command}: {errors}");
        }
    }
}
