//! How far a word reaches, when moves and results may have spaces inside.

use super::remarks::{self, Before};
use super::words;
use crate::notation::squares::plain;

pub(super) fn is_space(letter: char) -> bool {
    letter <= ' ' || !letter.is_ascii() && plain(letter) == ' '
}

/// At least one letter, so that the lexer always moves on.
pub(super) fn word_length(text: &str) -> usize {
    let ends_word = |letter| matches!(letter, '{' | '}' | '(' | ')' | '[' | ']' | '$' | '%' | ';');
    let mut letters = text.char_indices().skip(1);
    let end = letters.find(|&(at, letter)| {
        is_space(letter) || ends_word(letter) || letter == ',' && !text[..at].ends_with('0')
    });
    end.map_or(text.len(), |(at, _)| at)
}

/// The length of a spaced sign inside a move, as in `c3 - d4`, if `text` starts with one.
pub(super) fn joint(text: &str) -> Option<usize> {
    let mut letters = text.trim_start_matches(is_space).chars();
    let sign = letters.next().filter(|&sign| matches!(plain(sign), '-' | ':' | 'x' | '+'))?;
    // In `c3-d4 х6-g5` the letter is the file h.
    let mut next = letters.clone().map(plain);
    if let ('х', Some('1'..='8'), Some('-' | ':'), Some('a'..='k')) =
        (sign, next.next(), next.next(), next.next())
    {
        return None;
    }
    let square = letters.as_str().trim_start_matches(is_space);
    starts_with_square(square).then(|| text.len() - square.len())
}

/// A move number or a result after `x` is not the rest of a capture: that `x` ends a won line.
/// Nor are words after a dash.
pub(super) fn starts_with_square(text: &str) -> bool {
    let is_move_number = text.trim_start_matches(|digit: char| digit.is_ascii_digit()).starts_with('.');
    text.starts_with(char::is_alphanumeric)
        && !is_move_number
        && result_length(text).is_none()
        && !remarks::starts(text, Before::Other)
}

/// The length of the result that `text` starts with, such as `1-0` or `0.5 - 0.5`.
pub(super) fn result_length(text: &str) -> Option<usize> {
    let score = |text| {
        let scores = ["1/2", "0.5", "0,5", "½", "0", "1", "2"];
        scores.into_iter().find_map(|score| str::strip_prefix(text, score))
    };
    let sign =
        score(text)?.trim_start_matches(is_space).strip_prefix(|sign| matches!(plain(sign), '-' | ':'))?;
    let rest = score(sign.trim_start_matches(is_space))?;
    let length = text.len() - rest.len();
    let goes_on = rest.starts_with(|next: char| next.is_alphanumeric() || matches!(plain(next), '-' | ':'));
    (!goes_on && words::is_result(&text[..length])).then_some(length)
}
