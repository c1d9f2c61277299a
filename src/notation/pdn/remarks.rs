//! Words after a line's last move, such as `White resigns`, which books do not put in braces.

use super::extents::result_length;
use super::headings::{self, has_digit, is_move, words_of};
use super::words;
use crate::notation::squares::plain_text;
use crate::rules::Position;

/// Whether a text starts with words, and not with a move, however mistyped. More letters are needed
/// to believe that where a move's number has been given.
pub(super) fn starts(text: &str, after_number: bool) -> bool {
    let start: String = text.chars().take(40).collect();
    let is_word = |word: &&str| {
        let is_capitalised = word.starts_with(char::is_uppercase) && word.ends_with(char::is_lowercase);
        let is_sign = words::is_win_sign(word) || words::is_king_sign(word) || words::is_pass(word);
        let is_move = is_move(unsigned(&plain_text(word).to_lowercase()));
        !(word.contains(char::is_numeric) || is_sign || is_move && !is_capitalised)
    };
    let first = text.trim_start_matches(['"', '«', '“', '-', '–', '—', ' ']).starts_with(char::is_alphabetic);
    let is_spaced_move = words_of(&start).nth(1).is_some_and(|sign| sign == ":" || sign == "-")
        && words_of(&start).next().is_some_and(|file| file.chars().count() == 1);
    let letters =
        words_of(&start).take_while(is_word).flat_map(str::chars).filter(|letter| letter.is_alphabetic());
    first && !is_spaced_move && letters.count() >= if after_number { 4 } else { 2 }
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
