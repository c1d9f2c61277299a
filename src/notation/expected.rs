//! What a list says beside a position: its name, and the moves and result that are expected.

use super::pdn::headings::is_move;
use super::pdn::{Cause, GameResult, read_choices, words};
use super::quoted;
use super::squares::plain_text;
use crate::rules::{Move, Position};
use crate::support::message::message;

/// The words for each field, before its value or above its column. The first is its own.
const KEYWORDS: [(Field, &[&str]); 4] = [
    (Field::Name, &["id", "name", "title", "название", "nome"]),
    (
        Field::Best,
        &[
            "bm",
            "best move",
            "best_move",
            "bestmove",
            "best",
            "key",
            "answer",
            "solution",
            "ответ",
            "решение",
            "solução",
        ],
    ),
    (Field::Avoided, &["am", "avoid move", "avoid"]),
    (Field::Result, &["result", "verdict", "результат", "resultado"]),
];
/// For the side to move: a win, a draw and a loss.
const RESULTS: [&[&str]; 3] = [
    &["win", "won", "выигрыш", "vitória"],
    &["draw", "drawn", "=", "ничья", "empate"],
    &["loss", "lost", "проигрыш", "derrota"],
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Expected {
    /// Any of these is right.
    pub moves: Vec<Move>,
    /// Each of these is wrong.
    pub avoided: Vec<Move>,
    pub result: Option<GameResult>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Name,
    Best,
    Avoided,
    Result,
}

impl Field {
    /// The field that a column of this title holds.
    pub fn titled(title: &str) -> Option<Field> {
        keyword(title).filter(|(.., value)| value.is_empty()).map(|(field, ..)| field)
    }
}

pub(crate) struct Named {
    pub position: Position,
    pub name: String,
    pub expected: Expected,
}

impl Named {
    pub(super) fn new(position: Position) -> Named {
        Named { position, name: String::new(), expected: Expected::default() }
    }

    /// Takes text in which a keyword starts each expectation. The rest joins the name.
    pub(super) fn read_text(&mut self, text: &str) -> Result<(), Cause> {
        let text = text.replace(|sign: char| sign.is_whitespace() && sign != '\t', " ");
        for part in text.split(';') {
            let (mut field, mut from, mut last) = (None, 0, ' ');
            for (at, sign) in part.char_indices() {
                let starts_word = at >= from && !std::mem::replace(&mut last, sign).is_alphanumeric();
                let opens_field = || {
                    let before = part[from..at].trim_end_matches([' ', '"']);
                    field.is_some() || before.is_empty() || before.ends_with(',')
                };
                let may_start = starts_word && sign.is_alphabetic();
                let next = match may_start.then(|| self.expectation(&part[at..], opens_field())).flatten() {
                    Some((next, value)) => (Some(next), part.len() - value.len()),
                    None if sign == '\t' && at >= from => (None, at + 1),
                    None => continue,
                };
                self.take(field.unwrap_or(Field::Name), &part[from..at])?;
                (field, from, last) = (next.0, next.1, ' ');
            }
            self.take(field.unwrap_or(Field::Name), &part[from..])?;
        }
        Ok(())
    }

    /// The field that a text starts, and the text after its keyword. A keyword is a part of the name,
    /// as in `Frankfurt am Main`, unless its value or its place shows otherwise.
    fn expectation<'a>(&self, text: &'a str, opens_field: bool) -> Option<(Field, &'a str)> {
        let (field, word, rest) = keyword(text)?;
        let is_own = KEYWORDS.iter().any(|(_, words)| words[0] == word);
        // Alone, `=` is a draw.
        let is_marked = rest.trim_start().starts_with([':', '=']) && rest.trim() != "=";
        let value = if is_marked { &rest.trim_start()[1..] } else { rest }.trim_start();
        let start: String = value.chars().take_while(|&sign| sign != '\t').take(40).collect();
        let fits = match field {
            Field::Name => is_own && opens_field && !value.is_empty(),
            Field::Best | Field::Avoided => starts_with_move(&start),
            Field::Result => [&[','][..], &[',', ' ']].iter().any(|ends| {
                start
                    .split(*ends)
                    .next()
                    .is_some_and(|text| self.result(text.trim_matches(['"', ')', '.', ' '])).is_some())
            }),
        };
        let is_plain = is_marked
            || word == "bm"
            || opens_field && bare(&start).split(' ').count() == 1 && !start.is_empty();
        let starts = if is_own {
            fits || is_plain && field != Field::Name
        } else {
            fits && (is_marked || opens_field)
        };
        starts.then_some((field, value))
    }

    /// Takes a table's cell, which may repeat its keyword.
    pub(super) fn read_cell(&mut self, field: Field, cell: &str) -> Result<(), Cause> {
        match field {
            _ if cell.chars().all(|sign| sign.is_whitespace() || "-–—?".contains(sign)) => Ok(()),
            Field::Name => self.read_text(cell),
            _ if self.expectation(cell, true).is_some() => self.read_text(cell),
            _ => cell.split(';').try_for_each(|value| self.take(field, value)),
        }
    }

    fn take(&mut self, field: Field, value: &str) -> Result<(), Cause> {
        let moves = match field {
            Field::Name => {
                let name = bare(value).trim_end_matches(['(', ' ']);
                let gap = if self.name.is_empty() || name.is_empty() { "" } else { "; " };
                self.name.extend([gap, name]);
                return Ok(());
            }
            Field::Result => return self.take_result(bare(value).trim_end_matches([')', '.'])),
            Field::Best => &mut self.expected.moves,
            Field::Avoided => &mut self.expected.avoided,
        };
        let text = bare(value).trim_end_matches(')');
        let choices = read_choices(&self.position, text)?;
        if choices.is_empty() {
            self.position.parse_move(text)?;
        }
        moves.extend(choices);
        Ok(())
    }

    fn take_result(&mut self, text: &str) -> Result<(), Cause> {
        let unknown = || {
            Cause::Syntax(message!(
                "bad_expectation",
                "the result must be win, draw or loss, not {}",
                quoted(text)
            ))
        };
        let result = Some(self.result(text).ok_or_else(unknown)?).filter(|&it| it != GameResult::Unknown);
        if self.expected.result.is_some_and(|earlier| result != Some(earlier)) {
            return Err(Cause::Syntax(message!("two_expectations", "two different results are expected")));
        }
        self.expected.result = result;
        Ok(())
    }

    fn result(&self, text: &str) -> Option<GameResult> {
        let (side, small) = (self.position.side(), text.to_lowercase());
        let results = [GameResult::Win(side), GameResult::Draw, GameResult::Win(!side)];
        let named = RESULTS.iter().zip(results).find(|(words, _)| words.contains(&small.as_str()));
        named.map(|(_, result)| result).or_else(|| words::result(text, self.position.variant()))
    }

    /// A part of the name that may have been meant as an expectation: a legal move, or a result alone.
    pub(super) fn unmarked(&self) -> Option<&str> {
        let is_legal = |word: &&str| {
            word.contains(['-', ':', 'x']) && starts_with_move(word) && self.position.parse_move(word).is_ok()
        };
        let result = self.name.split([';', ',']).map(bare).find(|part| self.result(part).is_some());
        self.name.split([' ', ';', ',']).find(is_legal).or(result)
    }
}

/// The field whose keyword a text starts with, in any letter case, that keyword, and the text after it.
fn keyword(text: &str) -> Option<(Field, &'static str, &str)> {
    let mut words = KEYWORDS.iter().flat_map(|(field, words)| words.iter().map(|word| (*field, *word)));
    words.find_map(|(field, word)| {
        let (start, rest) = text.split_at_checked(word.len())?;
        let is_whole = rest.is_empty() || rest.starts_with([' ', '\t', ':', '=']);
        (is_whole && start.chars().flat_map(char::to_lowercase).eq(word.chars()))
            .then_some((field, word, rest))
    })
}

pub(super) fn starts_with_keyword(text: &str) -> bool {
    keyword(text).is_some()
}

/// Whether a text starts with something of a move's shape, or with a move's number and then that.
fn starts_with_move(text: &str) -> bool {
    let text = plain_text(text).to_lowercase();
    let after_number = text.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let text = if after_number.starts_with(['.', '…']) { after_number } else { &text };
    let word = text
        .split([' ', ',', '.', '…', '"', '!', '?', '/', ')'])
        .find(|word| !word.is_empty())
        .unwrap_or_default();
    matches!(word.as_bytes(), [b'a'..=b'k', b'1'..=b'8', ..])
        || is_move(word) && word.contains(char::is_numeric)
}

pub(super) fn bare(text: &str) -> &str {
    text.trim_matches(|sign: char| sign.is_whitespace() || ";,\"".contains(sign))
}
