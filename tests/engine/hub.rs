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
