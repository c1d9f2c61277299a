//! Whether a file is a list or PDN, and which of a list's lines make an entry.

use std::io::{self, Read};

use super::named::{holds_fen, in_words, split_name, starts_with_fen};
use super::pdn::Reader;
use super::pdn::headings::{self, LineKind};
use super::table::Table;
use super::text::TextLines;
use crate::rules::Variant;
use crate::support::message::message;

/// The lines and bytes after which a table's row must end.
const MAX_ROW: usize = 100;
const MAX_ROW_BYTES: usize = 1 << 16;

/// The text of the next entry, and the line on which it starts.
pub(super) fn next_text<R: Read>(
    lines: &mut TextLines<R>,
    table: Option<&Table>,
    live: bool,
) -> io::Result<Option<(u64, String)>> {
    let mut text = String::new();
    while content(&text).is_none() || table.is_some_and(|table| table.is_header(text.trim())) {
        if !lines.read(&mut text)? {
            return Ok(None);
        }
    }
    let first = lines.number();
    match table {
        Some(table) => complete_row(&mut text, lines, table)?,
        None => complete_words(&mut text, lines, live),
    }
    Ok(Some((first, text)))
}

/// A cell in quotes may hold line ends. One that never closes spoils its own line alone.
fn complete_row<R: Read>(row: &mut String, lines: &mut TextLines<R>, table: &Table) -> io::Result<()> {
    let mut taken = Vec::new();
    while table.is_open(row) {
        let next = (taken.len() < MAX_ROW && row.len() < MAX_ROW_BYTES).then(|| lines.ahead()).flatten();
        match next {
            Some(Ok(line)) if !holds_fen(&line) || !headings::holds_position(row) => {
                row.extend(["\n", &line]);
                taken.push(Ok(line));
            }
            other => {
                lines.put_back(taken.into_iter().chain(other));
                let cause = message!("open_cell", "a cell has no closing quote");
                return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
            }
        }
    }
    Ok(())
}

/// A position in words may give each side's pieces, and the side to move, a line of its own.
fn complete_words<R: Read>(text: &mut String, lines: &mut TextLines<R>, live: bool) {
    while let Some(known @ [white, black, _]) = in_words(text).map(|words| words.parts()) {
        let may_wait = !(live && white && black) || lines.has_more_at_hand();
        let adds = |new: [bool; 3]| !known.iter().zip(new).any(|(&known, new)| known && new);
        match may_wait.then(|| lines.ahead()).flatten() {
            Some(Ok(line)) if in_words(&line).is_some_and(|words| adds(words.parts())) => {
                text.extend(["\n", &line])
            }
            other => return lines.put_back(other),
        }
    }
}

/// A line, unless it is empty, a comment, a fence from Markdown, or a table's empty row.
pub(super) fn content(line: &str) -> Option<&str> {
    let is_filler = |sign: char| sign.is_whitespace() || ",;|-:\"".contains(sign);
    Some(line.trim()).filter(|text| !text.starts_with(['#', '%', '`']) && !text.chars().all(is_filler))
}

/// What the first lines say about the format. A list has a FEN that stands bare before any tag or
/// comment, or FEN tags with no moves after them.
#[derive(Default)]
pub(super) struct Clues {
    first_fen: Option<u64>,
    /// The last header row above it.
    header: Option<(u64, Table)>,
    /// A line just above it that says who is to move, if the position is in words.
    mover: Option<u64>,
    /// Whether a line above any FEN has moves; it may yet be a title.
    moves: bool,
    pdn: bool,
    pub decided: bool,
}

impl Clues {
    /// Says whether the line could be an entry.
    pub fn take(&mut self, line: &str, number: u64, variant: Variant) -> bool {
        // A column of numbers may be headed `#`, which would start a comment.
        let is_numbered = line.strip_prefix('#').is_some_and(|rest| rest.starts_with([',', ';', '\t']));
        let Some(line) = content(line).or(is_numbered.then_some(line)) else { return false };
        if let Some(table) = Table::headed(line) {
            self.header = Some((number, table));
            return false;
        }
        let kind = headings::kind(line, self.first_fen.is_some());
        let has_pieces = in_words(line).map(|words| words.parts()[..2].contains(&true));
        self.mover = has_pieces.and_then(|has_pieces| if has_pieces { self.mover } else { Some(number) });
        // Expected moves make an entry look like a game.
        let is_marked = holds_fen(line)
            || has_pieces == Some(true)
            || line.contains(":W") && line.contains(":B") && !line.contains(['{', '/']);
        let is_entry = starts_with_fen(line)
            || is_marked && !self.moves
            || headings::holds_position(line) && (kind != LineKind::Game || self.header.is_some());
        if starts_with_fen(line) && line.starts_with('[') && !has_moves(line, variant) {
            self.first_fen.get_or_insert(number);
        } else if kind == LineKind::Game && line.starts_with(['[', '{']) {
            self.pdn = true;
        } else if is_entry {
            self.first_fen.get_or_insert(number);
            self.decided = true;
        } else if kind == LineKind::Game {
            self.moves = true;
            self.pdn = self.first_fen.is_some() || line.contains('{');
        }
        self.decided |= self.pdn;
        true
    }

    pub fn is_list(&self) -> bool {
        !self.pdn && (self.first_fen.is_some() || !self.moves)
    }

    /// The line above which all is a title, and the table that it heads, if any.
    pub fn start(self) -> (Option<u64>, Option<Table>) {
        let (header, table) = self.header.unzip();
        (header.or(self.first_fen.map(|first| self.mover.unwrap_or(first))), table)
    }
}

/// Whether a game follows the FEN tag that a line starts with.
fn has_moves(line: &str, variant: Variant) -> bool {
    let rest = split_name(line).1.trim_start();
    rest.starts_with(['[', '{', '*'])
        || rest.split_once('.').is_some_and(|(number, _)| number.parse::<u16>().is_ok())
        || Reader::new(line.as_bytes(), variant).flatten().any(|game| !game.main.nodes.is_empty())
}
