use crate::talk::Talk;

const START: &str = "pos pos=Wbbbbbbbbbbbbeeeeeeeewwwwwwwwwwww";
/// White's man on c3 must take d4.
const FORCED: &str = "pos pos=Weeebeeeeeeeeeeeeebeeeweeeeeeeeee";

fn answer(commands: &str) -> String {
    let mut engine = Talk::start(&["hub"]);
    engine.send(&format!("{commands}\ngo think"));
    engine.until("done").lines().last().unwrap().split(" ponder").next().unwrap().to_owned()
}

#[test]
fn the_numbering_follows_the_parameter_or_the_client() {
    for (setup, expected) in [
        ("set-param name=numbering value=b8", "done move=22x15x18"),
        ("set-param name=numbering value=a1", "done move=10x19x14"),
        ("set-param name=initial-time value=60000", "done move=22x15x18"),
        ("unknown command", "done move=10x19x14"),
    ] {
        assert_eq!(answer(&format!("{setup}\n{FORCED}\nlevel depth=2")), expected);
    }
}

#[test]
fn moves_reveal_their_numbering() {
    assert_eq!(answer(&format!("{START} moves=\"22-18 11-15\"\nlevel depth=2")), "done move=18x11x15");
    assert_eq!(answer(&format!("{START} moves=\"10-14 23-19\"\nlevel depth=2")), "done move=14x23x19");
}

#[test]
fn victims_come_in_any_order_and_time_may_be_negative() {
    let position = "pos pos=Weeeeeeebeebeeeeeebeeeweeeeeeeeee";
    assert_eq!(
        answer(&format!("set-param name=numbering value=b8\n{position}\nlevel time=-0.5 inc=0.2")),
        "done move=22x15x18"
    );
    let double = "pos pos=Wbeeeeeeeeebeeeeeebeeeweeeeeeeeee";
    for victims in ["11x18", "18x11"] {
        assert!(
            answer(&format!("{double} moves=\"22x8x{victims}\"\nlevel depth=1")).starts_with("done move=1-")
        );
    }
}

#[test]
fn an_error_is_followed_by_done() {
    let mut engine = Talk::start(&["hub"]);
    engine.send(&format!("{START} moves=\"1-2\"\nlevel depth=1\ngo think"));
    assert!(engine.line().starts_with("error message=\"move 1: illegal move"));
    assert_eq!(engine.line(), "done");
}

#[test]
fn the_end_of_input_quits_at_once() {
    assert_eq!(crate::talk::run(&["hub"], "level depth=100\ngo think\n").status, 0);
}

fn search(commands: &str) -> String {
    let mut engine = Talk::start(&["hub"]);
    engine.send(&format!("set-param name=numbering value=b8\n{commands}\ngo think"));
    engine.until("done")
}

#[test]
fn no_reply_that_ends_the_game_is_offered_for_pondering() {
    // The reply takes White's last man.
    for fen in ["W:Wa3:Ba5", "W:Wh2:Bh4,f4,e5", "W:Wa3:Bc5,a5,b6"] {
        let output = search(&format!("pos pos={fen}\nlevel depth=6"));
        assert!(output.contains("score=-99.98") && !output.contains("ponder="), "{output}");
    }
    assert!(search(&format!("{START}\nlevel depth=4")).contains(" ponder="));
}

#[test]
fn a_path_with_spaces_needs_no_quotes() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("my  own=best book");
    std::fs::copy("tests/data/russian-v1.book", &book).unwrap();
    let book = book.display();
    for line in [
        format!("name=book-file value={book}"),
        format!("value={book} name=book-file"),
        format!("name=book-file value=\"{book}\" other=1"),
    ] {
        let output =
            search(&format!("set-param {line}\nset-param name=threads value=1 other=1\nlevel depth=1"));
        assert!(!output.contains("error"), "{output}");
    }
    let output = search("set-param name=bb-path value=no such folder\nlevel depth=1");
    assert!(output.contains("no such folder"), "{output}");
}

#[test]
fn the_bots_size_of_zero_leaves_the_tables_on() {
    let wins = |setting: &str| {
        search(&format!("set-param {setting}\npos pos=W:WKa5,Kd8,Ke1:BKb8\nlevel depth=1"))
            .contains("score=99.")
    };
    assert!(wins("name=bb-size value=0") && !wins("name=use-tables value=false"));
}
