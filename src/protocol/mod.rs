//! The text protocols: lines in, lines out, over one engine.
//!
//! `session` decides when a line is acted on; `uci` and `hub` decide what it means.

mod board_state;
mod hub;
mod session;
mod uci;

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

pub(crate) use session::serve;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Uci,
    Hub,
}

/// The front end's side of the conversation, shared with the search's thread.
#[derive(Clone)]
struct Output {
    writer: Arc<Mutex<dyn Write + Send>>,
    closed: Arc<AtomicBool>,
}

impl Output {
    fn new(writer: impl Write + Send + 'static) -> Output {
        Output { writer: Arc::new(Mutex::new(writer)), closed: Arc::default() }
    }

    /// Sends one or more whole lines, which no other thread's lines can split.
    fn send(&self, lines: impl Into<String>) {
        let mut text = lines.into();
        log::debug!("> {text}");
        text.push('\n');
        let mut writer = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        if writer.write_all(text.as_bytes()).and_then(|()| writer.flush()).is_err() {
            self.closed.store(true, Relaxed);
        }
    }

    fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }
}

/// A message that stays on one line whatever a user put into it.
fn one_line(message: impl std::fmt::Display) -> String {
    let breaks_line = |letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}');
    format!("{message:#}").replace(breaks_line, " ")
}

/// The first word of a text, and the rest without the space around it.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
