//! The board's folder of games, through its server.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::talk::PATIENCE;

struct Board {
    server: Child,
    address: String,
    home: tempfile::TempDir,
}

impl Drop for Board {
    fn drop(&mut self) {
        drop(self.server.kill().and_then(|()| self.server.wait()));
    }
}

impl Board {
    fn start() -> Board {
        let (home, mut command) = (tempfile::tempdir().unwrap(), crate::common::shashki());
        fs::create_dir(home.path().join("games")).unwrap();
        command.env("SHASHKI_HOME", home.path()).args(["gui", "--port", "0", "--no-open"]);
        let server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut board = Board { server, address: String::new(), home };
        let line = BufReader::new(board.server.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        board.address = line.trim_start_matches("http://").trim_end_matches('/').into();
        board
    }

    fn file(&self, name: &str) -> PathBuf {
        self.home.path().join("games").join(name)
    }

    fn post(&self, origin: &str, name: &str, body: &str) -> String {
        let (mut stream, mut response) = (TcpStream::connect(&self.address).unwrap(), String::new());
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let headers =
            format!("Host: {}\r\nOrigin: http://{origin}\r\nContent-Length: {}", self.address, body.len());
        stream.write_all(format!("POST /{name} HTTP/1.0\r\n{headers}\r\n\r\n{body}").as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn ask(&self, name: &str, body: &str) -> Value {
        serde_json::from_str(self.post(&self.address, name, body).lines().last().unwrap()).unwrap()
    }

    fn read(&self, key: &str) -> Value {
        self.ask("games/read", &json!({ "key": key }).to_string())["answer"].take()
    }

    /// The revision that it found.
    fn write(&self, key: &str, expected: &Value, revision: &str, pdn: &str) -> Value {
        let heading = json!({ "key": key, "expected": expected, "revision": revision });
        let tree = &self.ask("pdn/read", pdn)["answer"]["games"][0];
        self.ask("games/write", &format!("{heading}\n{tree}\nsteps of {revision}"))["answer"].take()
    }

    fn originals(&self) -> Vec<Vec<u8>> {
        let folders = fs::read_dir(self.file("originals")).into_iter().flatten();
        let files = folders.flat_map(|folder| fs::read_dir(folder.unwrap().path()).unwrap());
        let mut contents: Vec<_> = files.map(|file| fs::read(file.unwrap().path()).unwrap()).collect();
        contents.sort();
        contents
    }
}

#[test]
fn no_name_leaves_the_folder_and_no_other_page_writes_in_it() {
    let board = Board::start();
    let outside = board.home.path().join("outside.pdn");
    fs::write(&outside, "1. cd4 *").unwrap();
    for key in [
        "../outside.pdn",
        "..\\outside.pdn",
        outside.to_str().unwrap(),
        "C:a.pdn",
        ".board/a.pdn",
        "a.txt",
        ".pdn",
        "",
    ] {
        for action in ["read", "collection", "add", "remove"] {
            let reply =
                board.ask(&format!("games/{action}"), &format!("{}\n1. ab4 *", json!({ "key": key })));
            assert!(reply["error"]["text"].as_str().unwrap().contains("is not the name"), "{action} {key}");
        }
    }
    assert!(
        board
            .post("example.invalid", "games/add", "{\"key\":\"a.pdn\"}\n1. ab4 *")
            .starts_with("HTTP/1.0 403")
    );
    assert_eq!(fs::read(outside).unwrap(), b"1. cd4 *");
    assert_eq!(fs::read_dir(board.file("")).unwrap().count(), 0);
}

#[test]
fn a_write_replaces_only_the_revision_that_it_names() {
    let board = Board::start();
    assert_eq!(board.write("a.pdn", &Value::Null, "one", "1. cd4 *"), Value::Null);
    assert_eq!(board.write("a.pdn", &Value::Null, "other", "1. ab4 *"), "one");
    let first = fs::read(board.file("a.pdn")).unwrap();
    assert_eq!(board.write("a.pdn", &json!("one"), "two", "1. cd4 ba5 *"), "one");
    assert_eq!(board.read("a.pdn")["document"], "steps of two");
    assert!(board.originals().is_empty());
    // As a crash leaves it between the two files of a write.
    fs::write(board.file("a.pdn"), first).unwrap();
    let found = board.read("a.pdn");
    assert_eq!(json!([found["revision"], found["document"]]), json!(["one", null]));
}

#[test]
fn what_the_board_did_not_write_is_listed_and_never_lost() {
    let board = Board::start();
    let (game, games) = (&b"Lesson 1\r\n\r\n1. cd4 {\xf5\xee\xe4} *"[..], &b"1. cd4 *\n\n1. c3-c4 *"[..]);
    fs::write(board.file("game.PDN"), game).unwrap();
    fs::write(board.file("games.pdn"), games).unwrap();
    let entries = board.ask("games/list", "")["answer"]["entries"].take();
    let kind = |key| &entries.as_array().unwrap().iter().find(|entry| entry["key"] == key).unwrap()["kind"];
    assert_eq!([kind("game.PDN"), kind("games.pdn")], ["game", "collection"]);
    board.write("game.PDN", &board.read("game.PDN")["revision"], "one", "1. cd4 ba5 *");
    board.ask("games/remove", r#"{"key":"games.pdn"}"#);
    assert!(!board.file("games.pdn").exists());
    assert_eq!(board.originals(), [games, game]);
}
