//! `book grow`, `merge` and `pack`, `analyse --save`, and playing from a book.

use std::fs;
use std::process::Stdio;
use std::sync::Arc;

use serde_json::Value;
use shashki::{Book, Engine, Limits, Position, Variant, Wdl};
use tempfile::TempDir;

use crate::tools::{attempt, items, json_lines, output, text};

const GROW: &str = "book grow --nodes 2000 --threads 1";
/// White wins by c3-d4.
pub const SHOT: &str = "W:Wa3,c3,f4,h4:Bc5,d6,g7,f8";

pub fn paths<const N: usize>(folder: &TempDir, names: [&str; N]) -> [String; N] {
    names.map(|name| folder.path().join(name).display().to_string())
}

/// The size of the book afterwards.
pub fn grow(book: &str, words: &str, input: &str) -> usize {
    size(&output(&format!("{GROW} --no-tables {words}"), &["--", book], input))
}

fn size(announced: &str) -> usize {
    announced.rsplit(' ').nth(1).unwrap().parse().unwrap()
}

pub fn report(book: &str, words: &str) -> Value {
    json_lines(&output(format!("book report --json --traps 0 {words}").trim(), &["--", book], "")).remove(0)
}

fn russian(fen: &str) -> Position {
    Position::from_fen(Variant::Russian, fen).unwrap()
}

/// Those that the book has, as far as its moves lead from `start`.
fn positions(book: &Book, start: Position) -> Vec<Position> {
    let (mut found, mut done) = (vec![start], 0);
    while let Some(&position) = found.get(done) {
        for next in position.moves().iter().filter_map(|mv| position.try_play(mv)) {
            if !book.all_moves(&next).is_empty() && !found.contains(&next) {
                found.push(next);
            }
        }
        done += 1;
    }
    found
}

#[test]
fn a_book_goes_deeper_each_time_and_holds_each_position_once_with_every_move() {
    let folder = TempDir::new().unwrap();
    let [path] = paths(&folder, ["a.book"]);
    assert_eq!(["--positions 40", "--positions 160"].map(|words| grow(&path, words, "")), [40, 200]);
    let book = Book::load(&path).unwrap();
    let (all, mut links) = (positions(&book, Position::start(Variant::Russian)), 0);
    assert_eq!(all.len(), 200);
    for position in &all {
        let moves = book.all_moves(position);
        assert_eq!(moves.len(), position.moves().len());
        for entry in moves.iter().filter(|entry| !entry.proved) {
            // A forced move has too short a search to stand alone.
            if let [best, _, ..] = &book.all_moves(&position.try_play(&entry.mv).unwrap())[..] {
                assert_eq!(entry.score, best.score.map(|score| -score), "{position} {}", entry.mv);
                links += 1;
            }
        }
    }
    assert!(links > 100);
}

#[test]
fn every_game_can_have_a_book_and_pack_it() {
    let folder = TempDir::new().unwrap();
    for &variant in Variant::ALL {
        let [grown, packed] = paths(&folder, [variant.name(), &format!("{variant}.packed")]);
        grow(&grown, &format!("--positions 20 --variant {variant}"), "");
        assert_eq!(grow(&grown, "--positions 20", ""), 40);
        assert_eq!(size(&output("book pack --out", &[&packed, &grown], "")), 40);
        let [grown, packed] = [grown, packed].map(|path| Book::load(path).unwrap());
        for position in positions(&grown, Position::start(variant)) {
            let small = packed.all_moves(&position);
            assert_eq!(small.len(), position.moves().len());
            for whole in grown.all_moves(&position) {
                let kept = small.iter().find(|it| it.mv == whole.mv).unwrap();
                assert_eq!(
                    (kept.verdict, kept.natural, kept.difficulty),
                    (whole.verdict, whole.natural, whole.difficulty)
                );
                let [a, b] = [kept, &whole].map(|it| it.score.unwrap());
                assert!((a - b).abs() <= b.abs() / 8, "{a} for {b}");
            }
        }
        assert!(!packed.moves(&Position::start(variant)).is_empty(), "{variant}");
    }
}

#[test]
fn an_ending_that_goes_round_in_circles_is_level() {
    let folder = TempDir::new().unwrap();
    let ([book], fen) = (paths(&folder, ["a.book"]), "--fen W:WKa1,h2:BKb8,a7");
    grow(&book, &format!("{fen} --cover 4 --positions 1500"), "");
    assert_eq!(report(&book, fen)["verdict"], "draw");
}

#[test]
fn growth_ends_when_all_is_proved_and_a_lost_position_has_no_book_move() {
    let folder = TempDir::new().unwrap();
    let ([book], lost) = (paths(&folder, ["a.book"]), "W:Wa1:BKh8,Kh6,Kh4");
    let (status, _, errors) = attempt(&format!("{GROW} --fen {lost} --time 200"), &[&book], "");
    assert!(status == Some(0) && errors.contains("is proved"), "{errors}");
    let found = report(&book, &format!("--fen {lost}"));
    assert!(
        found["verdict"] == "loss" && found["proved"] == true && found["difficulty"]["white"] == 100,
        "{found}"
    );
    assert_eq!(Book::load(&book).unwrap().moves(&russian(lost)), []);
}

#[test]
fn proved_results_come_from_a_store_of_proofs() {
    let folder = TempDir::new().unwrap();
    let ([book, store], draw) = (paths(&folder, ["a.book", "store"]), "W:Wa3,c3,e3,g3:Bb6,d6,f6,h6");
    output(&format!("solve {draw} --threads 1 --time 250 --store"), &[&store], "");
    let fen = format!("--fen {draw}");
    grow(&book, &format!("{fen} --positions 1"), "");
    assert_eq!(report(&book, &fen)["proved"], false);
    output(&format!("{GROW} {fen} --positions 1 --proofs"), &[&store, &book], "");
    let found = report(&book, &fen);
    assert!(found["verdict"] == "draw" && found["proved"] == true, "{found}");
    let (status, _, errors) = attempt(GROW, &[&store], "");
    assert!(status == Some(1) && errors.contains("not a book"), "{errors}");
}

#[test]
fn merged_books_back_up_through_each_other() {
    let folder = TempDir::new().unwrap();
    let [top, below, packed, both, other] = paths(&folder, ["top", "below", "packed", "both", "other"]);
    grow(&top, "--positions 1", "");
    grow(&below, "--moves c3-d4 --positions 30", "");
    output("book pack --out", &[&packed, &top], "");
    for _ in 0..2 {
        assert_eq!(size(&output("book merge", &[&both, &packed, &below], "")), 31);
    }
    let (moves, reply) = (report(&both, "")["moves"].clone(), report(&below, "--moves c3-d4"));
    let entry = items(&moves).iter().find(|entry| entry["move"] == "c3-d4").unwrap();
    assert_eq!(entry["score"]["cp"], -reply["score"]["cp"].as_i64().unwrap());
    assert!(items(&entry["pv"]).len() > 1);
    grow(&other, "--positions 1 --variant brazilian", "");
    for (words, more) in
        [("book merge", [&*both, &other]), ("book merge", [&both, &both]), (GROW, ["--", &packed])]
    {
        assert_eq!(attempt(words, &more, "").0, Some(1), "{words} {more:?}");
    }
}

#[test]
fn a_book_is_read_while_it_grows_and_survives_a_kill() {
    let folder = TempDir::new().unwrap();
    let [book] = paths(&folder, ["a.book"]);
    let mut command = crate::common::shashki();
    command.args(GROW.split(' ')).args([&book, "--time", "300"]).stdout(Stdio::null());
    let mut child = command.spawn().unwrap();
    let is_saved = (0..1000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(200));
        attempt("book list --book", &[&book], "").1.contains('%')
    });
    let second = attempt(GROW, &[&book], "");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(is_saved && second.0 == Some(1) && second.2.contains("in use"), "{second:?}");
    assert_eq!(items(&report(&book, "")["moves"]).len(), 7);
    assert!(grow(&book, "--positions 1", "") > 2);
}

#[test]
fn damage_is_named() {
    let folder = TempDir::new().unwrap();
    let [book] = paths(&folder, ["a.book"]);
    grow(&book, "--positions 50", "");
    let whole = fs::read(&book).unwrap();
    let flipped: Vec<u8> =
        (0..).zip(&whole).map(|(at, byte)| byte ^ u8::from(at > 4096 && at % 64 == 0)).collect();
    for bytes in [&whole[..8192], &whole[..20], &flipped] {
        fs::write(&book, bytes).unwrap();
        for words in ["book report", "book list --book", "analyse --depth 1 --book", GROW] {
            let (status, _, errors) = attempt(words, &[&book], "");
            assert!(
                status == Some(1) && errors.contains("damaged") && !errors.contains("panic"),
                "{words}: {errors}"
            );
        }
    }
}

#[test]
fn the_books_of_earlier_releases_open_whole() {
    let folder = TempDir::new().unwrap();
    let [searched, imported, merged] = paths(&folder, ["searched", "imported", "merged"]);
    fs::copy("tests/data/searched-v1.book", &searched).unwrap();
    fs::copy("tests/data/russian-v1.book", &imported).unwrap();
    let old = Book::load(&searched).unwrap();
    let before = positions(&old, Position::start(Variant::Russian));
    assert_eq!(before.len(), 12);
    grow(&searched, &format!("--fen {SHOT} --positions 1"), "");
    let new = Book::load(&searched).unwrap();
    assert!(before.iter().all(|position| new.moves(position) == old.moves(position)));
    assert_eq!(new.moves(&russian(SHOT))[0].mv.to_string(), "c3-d4");

    assert!(attempt(GROW, &[&imported], "").2.contains("book merge"));
    assert_eq!(fs::read(&imported).unwrap(), fs::read("tests/data/russian-v1.book").unwrap());
    output("book merge", &[&merged, &imported], "");
    assert_eq!(output("book list --book", &[&merged], ""), "c3-d4       75%\na3-b4       25%\n");
}

#[test]
fn the_stored_samples_still_open() {
    let folder = TempDir::new().unwrap();
    for name in ["grown-v1.book", "packed-v2.book"] {
        let [copy] = paths(&folder, [name]);
        fs::copy(format!("tests/data/{name}"), &copy).unwrap();
        let book = Book::load(&copy).unwrap();
        assert_eq!(positions(&book, Position::start(Variant::Russian)).len(), 20, "{name}");
        let best = &book.all_moves(&russian(SHOT))[0];
        assert_eq!((best.mv.to_string().as_str(), best.verdict), ("c3-d4", Some(Wdl::Win)), "{name}");
    }
}

#[test]
fn analysis_is_saved_to_the_users_book_and_shown_from_it() {
    let home = TempDir::new().unwrap();
    let run = |words: &str, input: &str| {
        let mut command = assert_cmd::Command::from_std(crate::common::shashki());
        let ended =
            command.env("SHASHKI_HOME", home.path()).args(words.split(' ')).write_stdin(input).unwrap();
        String::from_utf8(ended.stdout).unwrap()
    };
    let analyse = |words: &str| json_lines(&run(&format!("analyse {SHOT} --json {words}"), "")).remove(0);
    assert!(analyse("--depth 1")["book"].is_null() && !home.path().join("books").exists());
    let deep = analyse("--nodes 100000 --save");
    // A shorter search does not replace it.
    analyse("--depth 2 --save");
    let known = &analyse("--depth 1")["book"];
    assert_eq!((text(&known["verdict"]), items(&known["moves"]).len()), ("win", items(&deep["lines"]).len()));
    for line in items(&deep["lines"]) {
        let entry = items(&known["moves"]).iter().find(|entry| entry["move"] == line["pv"][0]).unwrap();
        assert_eq!(entry["verdict"], line["verdict"]);
    }
    assert!(run(&format!("analyse {SHOT} --depth 1"), "").contains("From the book:"));
    assert!(run(&format!("book list {SHOT}"), "").starts_with("c3-d4"));
    assert!(run("book list", "").contains('%'));
    run("analyse --batch - --save --nodes 3000", "W:Wa3,c3,e3:Bb6,d6,h8\nW:Wa3,c3,g3:Bb6,d6,h8\n");
    assert_eq!(size(&run(&format!("{GROW} --positions 1"), "")), 4);
    assert_eq!(attempt("analyse --save --last-piece-loses", &[], "").0, Some(2));
}

#[test]
fn the_built_in_books_are_small_and_cover_four_plies() {
    for variant in [Variant::Russian, Variant::Brazilian] {
        assert!(fs::metadata(format!("nets/{variant}.book")).unwrap().len() <= 1_500_000);
        let (book, mut level) = (Book::built_in_for(variant).unwrap(), vec![Position::start(variant)]);
        for _ in 0..=4 {
            assert!(level.iter().all(|it| book.all_moves(it).len() == it.moves().len()), "{variant}");
            level = level
                .iter()
                .flat_map(|it| it.moves().into_iter().filter_map(|mv| it.try_play(&mv)))
                .collect();
        }
    }
}

#[test]
fn the_engine_plays_only_book_moves_that_do_not_lose() {
    let (mut engine, book, mut played) = (Engine::with_hash(1).unwrap(), Book::built_in(), 0);
    engine.set_book(Some(Arc::clone(&book)), 100);
    for seed in 0..100 {
        let mut game = crate::tools::random_game(&mut fastrand::Rng::with_seed(seed), Variant::Russian, 3);
        while let report = engine.search(&game, &Limits::depth(1))
            && let Some(mv) = report.best_move().filter(|_| report.depth == 0)
        {
            let known = book.all_moves(game.position());
            let verdict = known.iter().find(|entry| entry.mv == mv).unwrap().verdict;
            assert_ne!(verdict, Some(Wdl::Loss));
            assert!(known[0].verdict != Some(Wdl::Win) || verdict == Some(Wdl::Win));
            game.try_play(&mv).unwrap();
            played += 1;
        }
    }
    assert!(played > 100);
}
