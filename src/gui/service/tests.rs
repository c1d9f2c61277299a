use std::cell::RefCell;

use serde_json::{Value, json};

use super::answer_board;
use crate::notation::pdn::MAX_NESTING;

fn replies(name: &str, body: &[u8]) -> Vec<Value> {
    let lines = RefCell::new(Vec::new());
    answer_board(name, body, &|line| {
        let mut reader = serde_json::Deserializer::from_str(&line);
        reader.disable_recursion_limit();
        lines.borrow_mut().push(serde::Deserialize::deserialize(&mut reader).unwrap());
    });
    lines.take()
}

fn ask(name: &str, body: &str) -> Value {
    replies(name, body.as_bytes()).pop().unwrap()["answer"].take()
}

fn tree(pdn: &str) -> String {
    ask("pdn/read", pdn)["games"][0].to_string()
}

#[test]
fn whatever_opens_can_be_saved() {
    for depth in [0, 31, MAX_NESTING] {
        let pdn = format!("1. c3-d4 {{[[\"\\}} {}{} *", "(1. a3-b4 ".repeat(depth), ")".repeat(depth));
        let saved = ask("pdn/write", &tree(&pdn)).as_str().unwrap().to_owned();
        assert_eq!(saved.matches("a3-b4").count(), depth);
        assert_eq!(tree(&saved), tree(&pdn));
    }
}

#[test]
fn deeper_nesting_is_refused_before_it_can_exhaust_the_stack() {
    let json = format!(r#"{{"line":{}"#, r#"{"nodes":[{"variations":["#.repeat(100_000));
    assert_eq!(
        replies("pdn/write", json.as_bytes())[0]["error"]["text"],
        "variations are nested more than 64 deep"
    );
}

#[test]
fn a_list_says_what_it_assumed_and_what_it_left_out() {
    let file = "[White \"Сокол\"][Date \"1947.??.??\"] 1. cd4 ba5 2-0\n\n[White \"B\"] 1. c3-c4 *";
    let listing = ask("pdn/list?bashni", file);
    let game = &listing["games"][0];
    let shown = ["white", "date", "result", "variant", "plies"].map(|name| &game[name]);
    assert_eq!(json!(shown), json!(["Сокол", "1947.??.??", "1-0", "bashni", 2]));
    assert_eq!(json!([listing["failed"], listing["assumed"]]), json!([1, true]));
    let (error, place) = (&listing["errors"][0], &listing["errors"][0]["arguments"]);
    assert_eq!(
        json!([error["code"], place[0], place[1], place[2]["code"]]),
        json!(["in_game", "2", "3", "unreadable_move"])
    );
    let again = ask("pdn/list", game["pdn"].as_str().unwrap());
    assert_eq!((&again["games"][0], &again["assumed"]), (game, &json!(false)));
}

#[test]
fn a_list_of_positions_opens_as_games() {
    let games = &ask("pdn/list", "W:Wc3:Bh8 first\r\nB:Wc3:Bh8\r\n")["games"];
    assert_eq!(games[0]["event"], "first");
    assert!(games[1]["pdn"].as_str().unwrap().contains(r#"[FEN "B:Wc3:Bh8"]"#));
}

#[test]
fn the_explorer_numbers_games_as_the_list_does() {
    let found = ask("explore?30", "russian W:Wc3:Bh8\n1. cd4 1-0\n\n[FEN \"W:Wc3:Bh8\"] 1. c3-b4 0-1");
    assert_eq!(
        json!([found["moves"][0]["move"], found["black"], found["list"][0]["game"]]),
        json!(["c3-b4", 1, 1])
    );
}

#[test]
fn a_proof_comes_as_a_game() {
    let solution = ask("solve", &tree("[FEN \"W:Wh6:Bg7,c5,d2\"] *"));
    assert_eq!(solution["verdict"], "win");
    assert_eq!(solution["game"]["line"]["nodes"][0]["text"], "h6:f8:b4:e1");
}
