//! What the report and the worksheet share. Both are pages that need no other file.

use super::words::Words;
use crate::notation::pdn::{FirstPly, Record};
use crate::rules::{Color, Move};
use crate::study::known_tag;
use crate::study::lines::numbered;

const STYLE: &str = "
body { font: 15px/1.45 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; color: #222; background: #fff }
figure { margin: 0; break-inside: avoid } figure svg { display: block; width: 100%; height: auto }
.line span { white-space: nowrap } .aside { color: #666 }
";

/// A whole page. The title and the body are HTML already.
pub(crate) fn page(words: &Words, title: &str, style: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"{}\"><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>{title}</title>\n<style>{STYLE}{style}</style>\n<h1>{title}</h1>\n{body}</html>\n",
        words.code
    )
}

pub(crate) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Numbered moves that break only between moves.
pub(crate) fn line(first: impl Into<FirstPly>, from: usize, moves: &[Move]) -> String {
    let text = numbered(first, from, moves).replace(". ", ".&nbsp;").replace(' ', "</span> <span>");
    format!("<span class=line><span>{text}</span></span>")
}

/// Both players, with the colour for one that has no name.
pub(super) fn players(words: &Words, record: &Record) -> String {
    let name = |side| escaped(words.name(record, side));
    format!("{} – {}", name(Color::White), name(Color::Black))
}

pub(super) fn occasion(record: &Record) -> Vec<String> {
    let values = ["Event", "Site", "Date"].into_iter().filter_map(|name| known_tag(record, name));
    values.map(|value| escaped(value.trim_end_matches(['.', '?']))).collect()
}
