//! From games to a worksheet, and diagrams.

use crate::proofs::SHOT;
use crate::tools::{SHOT_GAME, attempt, case, output};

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
        pdn.contains("[Exercise \"2.\"]") && pdn.contains("1. c3-d4! ") && pdn.contains("a3-b4}"),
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
    let (status, answers, errors) = answers("", &format!("1. c3-d4 *\n\n{}", case("worksheet-trap.pdn")));
    assert!(
        status == Some(1) && errors.contains("shashki exercises") && answers.contains("c3-d4"),
        "{errors}"
    );
}

/// The exit status, the text of the answers, and the messages.
fn answers(options: &str, input: &str) -> (Option<i32>, String, String) {
    let nodes = if options.contains("--nodes") { "" } else { " --nodes 300000" };
    let (status, page, errors) = attempt(&format!("worksheet -{nodes}{options}"), &[], input);
    let marked = page.split_once("<ol>").unwrap_or_default().1.replace("&nbsp;", " ").replace("<br>", " | ");
    (status, marked.split('<').map(|part| part.split_once('>').unwrap_or_default().1).collect(), errors)
}

#[test]
fn a_move_marked_as_bad_is_never_the_answer() {
    let bare = format!("[FEN \"{SHOT}\"] 1. a3-b4?? c5:a3 0-1");
    for input in [case("worksheet-trap.pdn"), bare, format!("{SHOT} Trap; am a3-b4")] {
        let (status, text, errors) = answers("", &input);
        assert!(status == Some(0) && text.starts_with("1. c3-d4"), "{text}{errors}");
        assert!(text.contains("Not 1. a3-b4? 1... c5:a3"), "{text}");
    }
}

#[test]
fn every_answer_is_checked() {
    let (status, text, errors) = answers(" --nodes 4000000", &case("worksheet-two.txt"));
    assert!(status == Some(1) && errors.contains("h4-g5 only draws"), "{errors}");
    assert!(text.starts_with("1. c3-d4") && !text.contains("h4-g5"), "{text}");
    for (input, message) in [
        (format!("{SHOT}; bm a3-b4"), "a3-b4 loses; the win is kept by c3-d4"),
        (format!("{SHOT}; am c3-d4"), "c3-d4 is given as a mistake"),
        (format!("{SHOT}; result draw"), "a win for White, not a draw"),
        (case("worksheet-unproved.pdn"), "not proved"),
    ] {
        let (status, text, errors) = answers("", &input);
        assert!(status == Some(1) && text.is_empty() && errors.contains(message), "{errors}");
    }
    let (_, text, errors) = answers("", &case("study-wrong-line.pdn"));
    assert!(
        errors.contains("fails at 2. d2-c3") && text.contains("As good: 1. a5-c3, d8-f6"),
        "{text}{errors}"
    );
    assert!(answers(" --unproved", &case("worksheet-unproved.pdn")).1.starts_with("Not proved: 1. d4-c5"));
}

#[test]
fn a_sheet_has_the_solver_at_the_bottom_and_the_level_that_is_asked_for() {
    let pdn = "[Level \"1\"] [FEN \"W:Wa1:Bh8\"] *\n\n[Level \"2\"] [Theme \"king-trap\"] [FEN \"B:Wa1:BKh6\"] h6-g5 {The game went h6-f8} *";
    let page = output("worksheet - --level 2 --language ru", &[], pdn);
    assert!(page.matches("<svg").count() == 1 && page.contains("Уровень 2") && page.contains("Ловля дамки"));
    assert!(page.contains("В партии было h6-f8"));
    assert!(page.contains("<circle cx=\"75\" cy=\"5\" r=\"3.9\" fill=\"#fff\""));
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
