//! From games to a worksheet, and diagrams.

use crate::tools::{SHOT_GAME, attempt, output};

#[test]
fn a_shot_becomes_an_exercise_and_then_a_worksheet() {
    let folder = tempfile::tempdir().unwrap();
    let [exercises, report] =
        ["shots.pdn", "report.html"].map(|name| folder.path().join(name).display().to_string());
    let missed =
        SHOT_GAME.replace("2. c3-d4 c5:e3:g5 3. h4:f6:h8", "2. a3-b4").replace("Anna", "<i>Анна</i>");
    // The second run may replace what the first one wrote.
    for _ in 0..2 {
        output(
            "annotate - --nodes 4000 --language ru",
            &["--exercises", &exercises, "--html", &report],
            &missed,
        );
    }
    let [pdn, report] = [&exercises, &report].map(|path| std::fs::read_to_string(path).unwrap());
    assert!(
        pdn.contains("[Exercise \"2.\"]") && pdn.contains("1. c3-d4 ") && pdn.contains("a3-b4}"),
        "{pdn}"
    );
    assert!(report.contains("lang=\"ru\"") && report.contains("Опровержение") && !report.contains("<i>"));
    assert!(attempt("analyse --depth 8 --batch", &[&exercises], "").2.contains("solved 1 of 1"));

    let sheet = output("worksheet --title A&B", &[&exercises], "");
    let (tasks, answers) = sheet.split_once("<section class=answers>").unwrap();
    assert!(
        tasks.contains("<h1>A&amp;B") && tasks.contains("White to move and win") && tasks.contains("<svg")
    );
    assert!(!tasks.contains("c3-d4") && answers.contains("c3-d4") && answers.contains("&lt;i&gt;Анна"));
}

#[test]
fn a_worksheet_takes_a_list_but_not_whole_games() {
    let sheet = output("worksheet - --limit 1", &[], "B:WKa1:BKh6 Kings; bm h6-c1; result draw\nW:Wa1:Bh8\n");
    assert!(
        sheet.contains("Black to move and draw")
            && sheet.contains("h6-c1")
            && sheet.matches("<svg").count() == 1
    );
    let (status, _, errors) = attempt("worksheet -", &[], "1. c3-d4 *");
    assert!(status == Some(1) && errors.contains("annotate --exercises"), "{errors}");
}

#[test]
fn a_diagram_shows_every_piece_where_it_stands() {
    let plain = output("diagram W:Wa1:BKh6 --arrow a1-b2", &[], "");
    assert!(
        plain.starts_with("<svg xmlns=")
            && plain.contains("<circle cx=\"5\" cy=\"75\" r=\"3.9\" fill=\"#fff\"")
    );
    assert!(plain.contains("points=\"5,75 15,65\""));
    assert!(
        output("diagram W:Wa1:BKh6 --flip", &[], "")
            .contains("<circle cx=\"75\" cy=\"5\" r=\"3.9\" fill=\"#fff\"")
    );
    assert_eq!(output("diagram W:WKc3(wbB):Bd6 --variant bashni", &[], "").matches("<rect").count(), 4);
    assert_eq!(output("diagram --variant vigman", &[], "").matches("r=\"3.9\"").count(), 48);
}
