//! What the page asks beside the engine protocol: PDN, reviews and the study tools.

pub(super) mod files;
mod study;
#[cfg(test)]
mod tests;
pub(super) mod tree;

use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde_json::json;

use crate::book::Book;
use crate::notation::pdn::PdnError;
use crate::notation::{FenError, MoveError};
use crate::rules::Variant;
use crate::support::message::{Argument, Message};
use crate::tables::Tables;

/// Answers a request of the board's page, for a back end other than `shashki gui`.
///
/// `name` is a route of that command's server, with its query. `reply` gets lines of JSON: any number with
/// `progress`, and then one with the `answer` or an `error`. The requests serve the page of the same version,
/// and may change with it.
///
/// ```
/// shashki::answer_board("pdn/list?russian", b"[White \"Sokov\"] 1. cd4 *", &|line| {
///     assert!(line.contains(r#""white":"Sokov""#));
/// });
/// ```
pub fn answer_board(name: &str, body: &[u8], reply: &dyn Fn(String)) {
    let tables = Some(Arc::new(Tables::built_in()));
    reply(last_line(answer(name, body, &Caller { tables, own_book: |_| None, stop: &|| false, reply })));
}

/// Opens the user's own book for a game, if there is one.
pub(crate) type OwnBook = fn(Variant) -> Option<Arc<Book>>;

/// Who waits for an answer.
pub(super) struct Caller<'a> {
    pub tables: Option<Arc<Tables>>,
    pub own_book: OwnBook,
    /// Long work asks now and then whether it is still wanted.
    pub stop: &'a dyn Fn() -> bool,
    pub reply: &'a dyn Fn(String),
}

impl Caller<'_> {
    fn progress(&self, done: u64, whole: u64) {
        (self.reply)(json!({ "progress": [done, whole] }).to_string());
    }
}

/// The answer is JSON.
pub(super) fn answer(name: &str, body: &[u8], caller: &Caller) -> Result<String> {
    let (route, query) = name.split_once('?').unwrap_or((name, ""));
    let variant = || if query.is_empty() { "russian" } else { query }.parse();
    match route {
        "pdn/list" => files::list(body, variant()?),
        "pdn/read" => files::read(body, variant()?),
        "pdn/write" => Ok(json!(tree::read_record(body)?.to_string()).to_string()),
        "review" => study::review(body, caller),
        "solve" => study::solve(&tree::read_record(body)?, caller),
        "exercise" => study::exercise(variant()?, str::from_utf8(body)?.parse()?, caller),
        "book" => study::book(body, caller),
        "explore" => study::explore(body, query.parse()?, caller),
        _ => Err(anyhow!("there is no request {route:?}")),
    }
}

pub(super) fn last_line(answer: Result<String>) -> String {
    match answer {
        // In place, since the listing of a large file is most of the server's memory.
        Ok(mut line) => {
            line.insert_str(0, r#"{"answer":"#);
            line + "}"
        }
        Err(error) => json!({ "error": message_of(&error).to_json() }).to_string(),
    }
}

fn message_of(error: &anyhow::Error) -> Message {
    (error.downcast_ref::<Message>().cloned())
        .or_else(|| error.downcast_ref().map(MoveError::message))
        .or_else(|| error.downcast_ref().map(FenError::message))
        .or_else(|| error.downcast_ref().map(PdnError::message))
        .unwrap_or_else(|| Message::other(error))
}

/// A body's first line, and the rest.
pub(super) fn split_line(body: &[u8]) -> (&[u8], &[u8]) {
    let mut parts = body.splitn(2, |&byte| byte == b'\n');
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}
