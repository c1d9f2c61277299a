//! `book report` and `book opponent`.

use std::fs;

use serde_json::Value;
use shashki::pdn::{Line, Reader};
use shashki::{Game, Position, Variant};
use tempfile::TempDir;

use crate::books::{SHOT, grow, paths};
use crate::tools::{SHOT_GAME, attempt, items, json_lines, output, text};

fn play(fen: &Value, lines: &[&Value]) -> Game {
    let mut game = Game::from(Position::from_fen(Variant::Russian, text(fen)).unwrap());
    lines.iter().flat_map(|line| items(line)).for_each(|mv| _ = game.play_text(text(mv)).unwrap());
    game
}

fn marks(line: &Line) -> usize {
    let in_node =
        |node: &shashki::pdn::Node| node.nags.len() + node.variations().iter().map(marks).sum::<usize>();
    line.nodes().iter().map(in_node).sum()
}

#[test]
fn a_list_gets_a_line_for_each_opening_whatever_the_book_knows_of_it() {
    let folder = TempDir::new().unwrap();
    let [book] = paths(&folder, ["a.book"]);
    let list = format!("{SHOT} Shot\nB:Wc5:B Over\nW:Wz9:Ba1 Bad\nstartpos Unknown\n");
    grow(&book, "--openings - --positions 30", &format!("{SHOT} Shot\n"));
    let (status, out, errors) = attempt("book report --json --openings -", &[&book], &list);
    let [shot, over, bad, unknown] = &json_lines(&out)[..] else { panic!("{out}") };
    assert!(status == Some(1) && errors.contains("line 3") && bad["line"] == 3, "{errors}");
    assert_eq!([&shot["name"], &shot["verdict"], &shot["moves"][0]["move"]], ["Shot", "win", "c3-d4"]);
    assert_eq!(items(&shot["moves"]).len(), play(&shot["fen"], &[]).position().moves().len());
    assert!(
        items(&shot["moves"]).iter().all(|entry| entry["score"].is_object() && entry["verdict"].is_string())
    );
    assert_eq!((text(&over["verdict"]), text(&unknown["verdict"])), ("loss", "unclear"));
    assert!(unknown["in_book"] == false && errors.contains("book grow"), "{errors}");
}

#[test]
fn traps_come_with_legal_refutations_in_every_format() {
    let folder = TempDir::new().unwrap();
    let [page] = paths(&folder, ["page.html"]);
    let (words, list) =
        ("book report --openings - --traps 2", "[Event \"<b>Kol</b> & co\"] 1. c3-d4 b6-a5 *");
    let found = json_lines(&output(words, &["--json", "--html", &page], list)).remove(0);
    assert!(items(&found["traps"]).len() >= 2, "{found}");
    assert!(
        ["white", "black"].iter().all(|side| found["difficulty"][side].as_u64().is_some_and(|it| it <= 100))
    );
    let (words_out, page) = (output(words, &[], list), fs::read_to_string(&page).unwrap());
    for trap in items(&found["traps"]) {
        assert_eq!(play(&found["fen"], &[&trap["line"]]).position().to_string(), text(&trap["fen"]));
        let game = play(&trap["fen"], &[&vec![trap["move"].clone()].into(), &trap["refutation"]]);
        assert!(game.moves().len() > 5 || game.outcome().is_some());
        assert!(trap["verdict"] == "loss" && !items(&trap["better"]).contains(&trap["move"]));
        assert!(words_out.contains(&format!("{}? loses", text(&trap["move"]))), "{words_out}");
    }
    assert_eq!(page.matches("<svg").count(), 1 + items(&found["traps"]).len());
    assert!(page.contains("&lt;b&gt;Kol&lt;/b&gt; &amp; co") && !page.contains("<b>Kol"));
    let pdn = output(words, &["--format", "pdn"], list);
    let record = Reader::new(pdn.as_bytes(), Variant::Russian).next().unwrap().unwrap();
    assert_eq!(record.main_line().nodes()[0].variations().len() + 1, items(&found["moves"]).len());
    assert!(record.first_number() == 2 && marks(record.main_line()) >= 2, "{pdn}");
}

#[test]
fn an_opponents_games_show_what_they_play_and_where_they_went_wrong() {
    let folder = TempDir::new().unwrap();
    let [book, games, page] = paths(&folder, ["a.book", "games.pdn", "page.html"]);
    let quiet = "[White \"Boris\"] [Black \"Vera\"] 1. c3-d4 b6-a5 1-0\n\n[White \"Boris\"] [Black \"Anna\"] 1. c3-d4 f6-g5 0-1";
    fs::write(
        &games,
        [SHOT_GAME, SHOT_GAME, quiet, "[White \"Vera\"] [Black \"Anna\"] 1. g3-h4 *"].join("\n\n"),
    )
    .unwrap();
    output(
        "book grow --nodes 30000 --threads 1 --positions 40 --player boris",
        &[&book, "--games", &games],
        "",
    );
    let (words, more) = ("book opponent --player boris --book", [&*book, &games]);
    let [white, black] =
        &json_lines(&output(words, &[&more[..], &["--json", "--html", &page]].concat(), ""))[..]
    else {
        panic!("one for each colour")
    };
    let first = &white["moves"][0];
    assert_eq!(
        (items(&white["moves"]).len(), text(&first["move"]), items(&first["moves"]).len()),
        (1, "c3-d4", 2)
    );
    assert_eq!([&first["games"], &first["wins"], &first["losses"]], [2, 1, 1]);
    assert!(first["verdict"].is_string() && items(&white["mistakes"]).is_empty());
    let [mistake] = items(&black["mistakes"]) else { panic!("{black}") };
    assert_eq!(
        [&mistake["move"], &mistake["refutation"][0], &mistake["games"][1]],
        ["b6-c5", "c3-d4", "Anna – Boris, Club"]
    );
    assert!(output(words, &more, "").contains("1... b6-c5? loses"));
    assert!(output(words, &[&more[..], &["--format", "pdn"]].concat(), "").contains("b6-c5?"));
    assert_eq!(fs::read_to_string(&page).unwrap().matches("<svg").count(), 3);
    assert_eq!(attempt("book opponent", &[&games], "").0, Some(2));
    assert_eq!(attempt("book opponent --player nobody", &[&games], "").0, Some(1));
}
