//! Records as PDN 3.0.

use std::fmt::{self, Write};

use super::words::STRENGTHS;
use super::{Line, Node, Record, header};
use crate::rules::{Color, Variant};

/// Lines break between moves and comments, never inside them.
const WIDTH: usize = 80;

/// The game, ending in `*` and an empty line so that games can follow one another.
impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::with_capacity(1024);
        for (name, value) in &self.tags {
            if !header::FIELDS.iter().any(|field| field.eq_ignore_ascii_case(name)) {
                push_tag(&mut text, name, value);
            }
        }
        header::written(self).iter().for_each(|(name, value)| push_tag(&mut text, name, value));
        text.push('\n');
        let capture_sign = if self.start.variant() == Variant::Brazilian { 'x' } else { ':' };
        let mut page = Page { line_start: text.len(), text, item: String::new(), capture_sign };
        page.line(&self.main, usize::from(self.start.side() == Color::Black))?;
        page.item.push('*');
        page.place();
        writeln!(f, "{}\n", page.text)
    }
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
}

impl Page {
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

    /// `first_ply` is even when White moves first.
    fn line(&mut self, line: &Line, first_ply: usize) -> fmt::Result {
        line.comments.iter().for_each(|text| self.comment(text));
        let mut interrupted = true;
        for (node, ply) in line.nodes.iter().zip(first_ply..) {
            if ply % 2 == 0 || interrupted {
                write!(self.item, "{}{} ", ply / 2 + 1, if ply % 2 == 0 { "." } else { "..." })?;
            }
            self.annotated_move(node)?;
            for variation in node.variations.iter().filter(|variation| !variation.nodes.is_empty()) {
                self.item.push('(');
                self.line(variation, ply)?;
                self.text.push(')');
            }
            interrupted = !node.comments.is_empty() || !node.variations.is_empty();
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
        for letter in text.replace("\r\n", "\n").chars() {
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
