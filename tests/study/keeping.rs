//! No command replaces work that it cannot make again.

use std::fs;

use crate::tools::{SHOT_GAME, attempt, output};

const ANNOTATE: &str = "annotate --nodes 4000";

fn paths<const N: usize>(folder: &tempfile::TempDir, names: [&str; N]) -> [String; N] {
    names.map(|name| folder.path().join(name).display().to_string())
}

#[test]
fn edited_exercises_and_reports_survive_the_next_review() {
    let folder = tempfile::tempdir().unwrap();
    let [games, shots, report, new_shots, new_report] =
        paths(&folder, ["club.pdn", "shots.pdn", "report.html", "shots.2.pdn", "report.2.html"]);
    fs::write(&games, [SHOT_GAME, &SHOT_GAME.replace("Anna", "Vera")].join("\n\n")).unwrap();
    let args = [&games, "--exercises", &shots, "--html", &report];
    output(ANNOTATE, &args, "");
    output(ANNOTATE, &args, "");
    let [all, page] = [&shots, &report].map(|path| fs::read_to_string(path).unwrap());
    let (chosen, signed) = (&all.replace("Club", "Lesson 1"), page.replace("Anna", "Anna, 2nd class"));
    fs::write(&shots, chosen).unwrap();
    fs::write(&report, &signed).unwrap();
    let (status, _, errors) = attempt(ANNOTATE, &args, "");
    assert!(status == Some(1) && errors.contains(&new_shots) && errors.contains(&new_report), "{errors}");
    let found = [shots, report, new_shots, new_report].map(|path| fs::read_to_string(path).unwrap());
    assert_eq!(found, [chosen.as_str(), &signed, &all, &page]);
}

#[test]
fn a_review_of_no_game_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [shots, report] = paths(&folder, ["shots.pdn", "report.html"]);
    let kept = "[Exercise \"2.\"]\n";
    fs::write(&shots, kept).unwrap();
    for (more, games) in [("", ""), ("", "1. c3-c4 *"), (" --player Nobody", SHOT_GAME)] {
        attempt(&format!("{ANNOTATE}{more} -"), &["--exercises", &shots, "--html", &report], games);
        assert_eq!(fs::read_to_string(&shots).unwrap(), kept);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[test]
fn a_worksheet_follows_its_exercises() {
    let folder = tempfile::tempdir().unwrap();
    let [list, sheet] = paths(&folder, ["list.txt", "sheet.html"]);
    for count in [2, 1] {
        fs::write(&list, "W:Wa1:Bh8\n".repeat(count)).unwrap();
        output("worksheet --out", &[&sheet, &list], "");
        assert_eq!(fs::read_to_string(&sheet).unwrap().matches("<svg").count(), count);
    }
}

#[test]
fn an_import_replaces_no_other_book() {
    let folder = tempfile::tempdir().unwrap();
    let [built, imported] = paths(&folder, ["built.book", "imported.book"]);
    let import = "book import - --min-games 1 --out";
    output("book build --positions 2 --nodes 500 --out", &[&built], "");
    output(import, &[&imported], "1. c3-d4 *");
    output(import, &[&imported], "1. c3-d4 *");
    for book in [built, imported] {
        let before = fs::read(&book).unwrap();
        assert_eq!(attempt(import, &[&book], "1. a3-b4 *").0, Some(1));
        assert_eq!(fs::read(&book).unwrap(), before);
    }
}

#[test]
fn training_replaces_no_other_network() {
    let folder = tempfile::tempdir().unwrap();
    let [network, other] = paths(&folder, ["a.net", "a.2.net"]);
    let fit = "train fit tests/data/bashni-v1.games --variant bashni --epochs 1 --out";
    output(fit, &[&network], "");
    output(fit, &[&network], "");
    let before = fs::read(&network).unwrap();
    for more in [["--seed", "2"], ["--from", &network]] {
        assert_eq!(attempt(fit, &[&network, more[0], more[1]], "").0, Some(1));
    }
    assert!(fs::read(&network).unwrap() == before && fs::read(&other).unwrap() != before);
}
