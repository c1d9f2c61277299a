//! Records as PDN 3.0.

use std::fmt::{self, Write};

use super::words::{self, STRENGTHS};
use super::{Line, Node, Record, header};
use crate::rules::{Color, Variant};

/// Lines break between moves and comments, never inside them.
const WIDTH: usize = 80;

/// A way to write PDN.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// PDN 3.0.
    #[default]
    Standard,
    /// What the Python library pydraughts 0.6.7 reads: `x` for a capture, no number before Black's
    /// moves, and comments that cannot be taken for anything else. A first move by Black goes into the
    /// start position, and is kept in the tags `OriginalFEN` and `FirstMove`.
    Pydraughts,
}

/// The game, ending in `*` and an empty line so that games can follow one another.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(Style::Standard, f)
    }
}

struct Styled<'a>(&'a Record, Style);

impl fmt::Display for Styled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Styled(record, Style::Pydraughts) if record.start.side() == Color::Black => {
                record.started_by_white().write(Style::Pydraughts, f)
            }
            Styled(record, style) => record.write(style, f),
        }
    }
}

impl Record {
    /// The game as PDN in a chosen style.
    ///
    /// ```
    /// use shashki::pdn::{Reader, Style};
    ///
    /// let record = Reader::new(&b"1. cd4 {a} fe5 2. d:f6"[..], Default::default()).next().unwrap()?;
    /// assert!(record.display(Style::Pydraughts).to_string().contains("1. c3-d4 {a} f6-e5 2. d4xf6 *"));
    /// # Ok::<(), shashki::pdn::PdnError>(())
    /// ```
    pub fn display(&self, style: Style) -> impl fmt::Display {
        Styled(self, style)
    }

    /// pydraughts plays the first move twice if it is Black's.
    fn started_by_white(&self) -> Record {
        let mut record = self.clone();
        if let Some(game) = self.game_at(1) {
            let first = record.main.nodes.remove(0);
            let main = Line { comments: Vec::new(), nodes: vec![first] };
            let mut page = Page::new(String::new(), self.start.variant(), Style::Standard);
            // Writing to a string cannot fail.
            let _ = page.line(&main, self.first_ply().0);
            record.set_tag("OriginalFEN", self.start.to_string());
            record.set_tag("FirstMove", page.text);
            record.start = *game.position();
            // A game from move 1 is numbered as pydraughts would number it.
            record.first_number += u32::from(self.first_number != 1);
        }
        record
    }

    fn write(&self, style: Style, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::with_capacity(1024);
        for (name, value) in self.tags().filter(|(name, _)| is_own_tag(name)) {
            push_tag(&mut text, name, value);
        }
        header::written(self).iter().for_each(|(name, value)| push_tag(&mut text, name, value));
        text.push('\n');
        let mut page = Page::new(text, self.start.variant(), style);
        page.line(&self.main, self.first_ply().0)?;
        page.item.push('*');
        page.place();
        writeln!(f, "{}\n", page.text)
    }
}

/// Whether a name is well formed, and not one of those that a record's fields give.
fn is_own_tag(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !header::FIELDS.iter().any(|field| field.eq_ignore_ascii_case(name))
}

/// pydraughts looks for brackets and results before it looks for comments, so they become look-alikes.
fn harmless(comment: &str) -> String {
    let pieces = comment.split_inclusive(|sign: char| sign.is_whitespace() || "|[]".contains(sign));
    let disguised = pieces.map(|piece| {
        let word = piece.trim_end_matches(|sign: char| sign.is_whitespace() || "|[".contains(sign));
        match words::result(word, Variant::Russian) {
            Some(_) => piece.replace('-', "–").replace('*', "∗"),
            None => piece.into(),
        }
    });
    disguised
        .collect::<String>()
        .replace('(', "（")
        .replace(')', "）")
        .replace('{', "｛")
        .replace(['\r', '\n'], " ")
}

/// A tag is one line, so line ends and other control characters become spaces.
fn push_tag(text: &mut String, name: &str, value: &str) {
    text.extend(["[", name, " \""]);
    for letter in value.chars() {
        if matches!(letter, '"' | '\\') {
            text.push('\\');
        }
        text.push(if letter.is_control() { ' ' } else { letter });
    }
    text.push_str("\"]\n");
}

struct Page {
    text: String,
    line_start: usize,
    /// What goes on the page next, in one piece.
    item: String,
    capture_sign: char,
    style: Style,
}

impl Page {
    fn new(text: String, variant: Variant, style: Style) -> Page {
        let capture_sign =
            if variant == Variant::Brazilian || style == Style::Pydraughts { 'x' } else { ':' };
        Page { line_start: text.len(), text, item: String::new(), capture_sign, style }
    }

    fn place(&mut self) {
        let column = self.text.len() - self.line_start;
        if column > 0 && column + self.item.len() >= WIDTH {
            self.text.push('\n');
            self.line_start = self.text.len();
        } else if column > 0 {
            self.text.push(' ');
        }
        self.text.push_str(&self.item);
        self.item.clear();
    }

    /// `first_ply` counts as a [`FirstPly`](super::FirstPly) does.
    fn line(&mut self, line: &Line, first_ply: usize) -> fmt::Result {
        line.comments.iter().for_each(|text| self.comment(text));
        let mut interrupted = true;
        for (node, ply) in line.nodes.iter().zip(first_ply..) {
            if ply % 2 == 0 || interrupted {
                write!(self.item, "{}{} ", ply / 2, if ply % 2 == 0 { "." } else { "..." })?;
            }
            self.annotated_move(node)?;
            for variation in node.variations.iter().filter(|variation| !variation.nodes.is_empty()) {
                self.item.push('(');
                self.line(variation, ply)?;
                self.text.push(')');
            }
            interrupted =
                self.style == Style::Standard && !(node.comments.is_empty() && node.variations.is_empty());
        }
        Ok(())
    }

    fn annotated_move(&mut self, node: &Node) -> fmt::Result {
        for (index, route) in node.mv.routes().enumerate() {
            let between = if route.is_capture() { self.capture_sign } else { '-' };
            for (step, square) in route.path().iter().enumerate() {
                if step > 0 || index > 0 {
                    self.item.push(if step > 0 { between } else { '+' });
                }
                square.letters().into_iter().for_each(|letter| self.item.push(letter));
            }
        }
        for (index, &nag) in node.nags.iter().enumerate() {
            match (index, nag) {
                (0, 1..=6) => self.item.push_str(STRENGTHS[usize::from(nag) - 1]),
                _ => write!(self.item, " ${nag}")?,
            }
        }
        self.place();
        node.comments.iter().for_each(|text| self.comment(text));
        Ok(())
    }

    /// PDN cannot escape `}`, so its full-width twin stands in. Later lines are indented, so that
    /// none can pass for a tag.
    fn comment(&mut self, text: &str) {
        self.item.push('{');
        let text = text.replace("\r\n", "\n");
        for letter in if self.style == Style::Pydraughts { harmless(&text) } else { text }.chars() {
            match letter {
                '}' => self.item.push('｝'),
                '\n' | '\r' => self.item.push_str("\n "),
                _ => self.item.push(if letter.is_control() { ' ' } else { letter }),
            }
        }
        self.item.push('}');
        self.place();
    }
}
