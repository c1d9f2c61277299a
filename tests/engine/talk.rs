//! Running the binary, and talking to it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

pub use crate::common::shashki;

/// Only there to turn a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct Finished {
    pub status: i32,
    pub out: String,
    pub errors: String,
}

/// Runs to the end with this input.
pub fn run(args: &[&str], input: impl Into<Vec<u8>>) -> Finished {
    let output = assert_cmd::Command::from_std(shashki())
        .args(args)
        .write_stdin(input)
        .timeout(PATIENCE)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Finished {
        status: output.status.code().expect("it exits"),
        out: text(output.stdout),
        errors: text(output.stderr),
    }
}

/// The output of a command that must succeed.
#[track_caller]
pub fn succeed(args: &[&str]) -> String {
    let finished = run(args, "");
    assert_eq!(finished.status, 0, "{}", finished.errors);
    finished.out
}

/// The engine's answer to a whole script.
#[track_caller]
pub fn script(lines: impl Into<Vec<u8>>) -> String {
    let finished = run(&[], lines);
    assert_eq!((finished.status, finished.errors.as_str()), (0, ""));
    finished.out
}

/// The word after the last `name` in a text.
#[track_caller]
pub fn last_value<'a>(text: &'a str, name: &str) -> &'a str {
    let (_, rest) = text.rsplit_once(&format!("{name} ")).unwrap_or_else(|| panic!("no {name} in {text}"));
    rest.split_whitespace().next().unwrap()
}

pub struct Talk {
    pub child: Child,
    lines: Receiver<String>,
}

impl Talk {
    pub fn start(args: &[&str]) -> Talk {
        let mut child = shashki().args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Talk { child, lines }
    }

    pub fn send(&mut self, lines: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{lines}").unwrap();
    }

    pub fn line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).expect("another line")
    }

    /// The lines up to and with the first that starts so.
    pub fn until(&self, start: &str) -> String {
        let mut text = String::new();
        loop {
            let line = self.line();
            text = text + &line + "\n";
            if line.starts_with(start) {
                return text;
            }
        }
    }
}

impl Drop for Talk {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
