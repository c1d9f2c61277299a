//! The board's web server; `tests/clients/board.test.js` covers the page.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use crate::talk::{PATIENCE, Talk};

#[test]
fn only_the_boards_own_page_is_answered() {
    let server = Talk::start(&["gui", "--port", "0", "--no-open"]);
    let own = server.line().strip_prefix("http://").unwrap().trim_end_matches('/').to_owned();
    assert!(own.starts_with("127.0.0.1:"));
    let status = |path: &str, headers: String| {
        let mut stream = TcpStream::connect(&own).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\n\r\n").unwrap();
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        String::from_utf8_lossy(&start[9..]).into_owned()
    };
    let socket = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==";
    assert_eq!(status("/", format!("Host: {own}")), "200");
    assert_eq!(status("/engine", format!("Host: {own}\r\nOrigin: http://{own}\r\n{socket}")), "101");
    assert_eq!(status("/../Cargo.toml", format!("Host: {own}")), "404");
    for host in ["example.invalid".to_owned(), own.replace("127.0.0.1", "127.0.0.1.example.invalid")] {
        assert_eq!(status("/", format!("Host: {host}")), "403");
    }
    for origin in ["http://example.invalid", "null", "http://127.0.0.1:1"] {
        assert_eq!(status("/engine", format!("Host: {own}\r\nOrigin: {origin}\r\n{socket}")), "403");
    }
}

#[test]
fn a_second_board_opens_the_one_that_is_running() {
    let server = Talk::start(&["gui", "--port", "0", "--no-open"]);
    let address = server.line();
    let port = address.trim_end_matches('/').rsplit(':').next().unwrap();
    second_board(port).success().stdout(format!("{address}?variant=laska\n"));
}

#[test]
fn a_port_that_another_program_holds_is_an_error() {
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = other.local_addr().unwrap().port().to_string();
    std::thread::spawn(move || drop(other.accept().map(|(mut stream, _)| stream.write_all(b"hello"))));
    let refused = second_board(&port).code(1);
    assert!(String::from_utf8_lossy(&refused.get_output().stderr).contains("cannot listen on port"));
}

fn second_board(port: &str) -> assert_cmd::assert::Assert {
    let arguments = ["gui", "--no-open", "--variant", "laska", "--port", port];
    assert_cmd::Command::from_std(crate::common::shashki()).args(arguments).timeout(PATIENCE).assert()
}
