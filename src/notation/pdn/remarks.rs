//! Words after a line's last move, such as `White resigns`, which books do not put in braces.

use super::extents::{is_space, result_length};
use super::headings::{self, has_digit, is_move, words_of};
use super::words;
use crate::notation::squares::{plain, plain_text};
use crate::rules::Position;

/// What stands before a text that may be words.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Before {
    /// A move is likely here, so it takes more letters to believe in words.
    Number,
    /// A result, or a move with both its squares, after which `de` is more likely a word than a short form.
    FullMove,
    Other,
}

/// Whether a text starts with words, and not with a move, however mistyped.
pub(super) fn starts(text: &str, before: Before) -> bool {
    let start = text.chars().take(40).skip_while(|&sign| matches!(plain(sign), '"' | '-' | '&' | ' '));
    // A short cut past most moves.
    if start.clone().take(3).any(|sign| sign.is_ascii_digit()) && !start.clone().take(3).any(is_space) {
        return false;
    }
    let start: String = start.collect();
    let is_count = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let (first, second) =
        (words_of(&start).next().unwrap_or_default(), words_of(&start).nth(1).unwrap_or_default());
    let is_spaced_move = first.chars().count() == 1 && [":", "-"].contains(&second);
    let is_short_word = before == Before::FullMove && is_word(second) && second.chars().count() > 3;
    let skipped =
        usize::from(is_short_word && first.chars().count() == 2 && first.chars().all(char::is_alphabetic));
    let words = words_of(&start).skip(skipped).take_while(|word| is_count(word) || is_word(word));
    let letters = words.flat_map(str::chars).filter(|letter| letter.is_alphabetic()).count();
    let is_move_number = is_count(first) && !start.strip_prefix(first).is_some_and(|on| on.starts_with(' '));
    let needed = if before == Before::Number || is_count(first) { 4 } else { 2 };
    start.starts_with(char::is_alphanumeric) && !is_spaced_move && !is_move_number && letters >= needed
}

fn is_word(word: &str) -> bool {
    let is_capitalised = word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase);
    let is_sign = words::is_win_sign(word) || words::is_king_sign(word) || words::is_pass(word);
    let is_move = is_move(unsigned(&plain_text(word).to_lowercase()));
    !(word.contains(char::is_numeric) || is_sign || is_move && !is_capitalised)
}

/// How far the words reach in their line: to a comment, a tag, a variation, its end, or the result.
pub(super) fn length(text: &str) -> usize {
    let (mut depth, mut last) = (0usize, 'a');
    for (at, sign) in text.char_indices() {
        let rest = &text[at..];
        match sign {
            '{' | '[' if at > 0 => return at,
            ')' if depth == 0 => return at,
            ')' => depth -= 1,
            '(' if depth == 0 && (is_last_result(&rest[1..]) || headings::starts_like_moves(&rest[1..])) => {
                return at;
            }
            '(' => depth += 1,
            _ if depth == 0 && last.is_whitespace() && is_last_result(rest) => return at,
            _ => {}
        }
        last = sign;
    }
    text.len()
}

/// Whether a text starts with a result that no word follows.
fn is_last_result(text: &str) -> bool {
    let length = result_length(text).or(text.starts_with('*').then_some(1));
    length.is_some_and(|length| !text[length..].trim_start().starts_with(char::is_alphanumeric))
}

fn unsigned(word: &str) -> &str {
    word.trim_matches(|sign: char| !sign.is_alphanumeric())
}

/// Whether play goes on among the words. One move that cannot be played now is only a mention.
pub(super) fn hold_play(text: &str, now: &Position) -> bool {
    let text = plain_text(text).to_lowercase();
    let mut moves = words_of(&text)
        .map(unsigned)
        .filter(|word| has_digit(word) && is_move(word) && !words::is_result(word));
    moves.next().is_some_and(|first| moves.next().is_some() || now.parse_move(first).is_ok())
}
