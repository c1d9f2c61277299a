//! The words of a game that are not moves: results, annotation signs and titles.

use super::GameResult;
use crate::notation::MoveError;
use crate::notation::squares::plain;
use crate::rules::{Color, Position, Variant};

/// The signs of glyphs 1 to 6.
pub(super) const STRENGTHS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

/// A result in any common spelling. Vigman's may be the sum of its two games.
pub(super) fn result(text: &str, variant: Variant) -> Option<GameResult> {
    let letters = text.chars().map(plain).filter(|&letter| letter != ' ');
    let text: String = letters.map(|letter| if letter == ':' { '-' } else { letter }).collect();
    let summed = variant.lanes() == 2;
    Some(match text.as_str() {
        "*" => GameResult::Unknown,
        "1-0" | "2-0" => GameResult::Win(Color::White),
        "0-1" | "0-2" => GameResult::Win(Color::Black),
        "1/2-1/2" | "1-1" | "½-½" | "1/2" | "½" | "0.5-0.5" | "0,5-0,5" => GameResult::Draw,
        "0-0" => GameResult::BothLost,
        "4-0" | "3-1" if summed => GameResult::Win(Color::White),
        "0-4" | "1-3" if summed => GameResult::Win(Color::Black),
        "2-2" if summed => GameResult::Draw,
        _ => return None,
    })
}

/// The glyph that `$14`, `!?` or `+=` stands for.
pub(super) fn glyph(text: &str) -> Option<u8> {
    if let Some(number) = text.strip_prefix('$') {
        return number.parse().ok();
    }
    if !text.is_empty() && text.bytes().all(|sign| matches!(sign, b'!' | b'?')) {
        let first_two = &text[..text.len().min(2)];
        return STRENGTHS.iter().zip(1..).find(|(sign, _)| **sign == first_two).map(|(_, nag)| nag);
    }
    Some(match text {
        "=" => 10,
        "∞" => 13,
        "+=" | "+/=" | "⩲" => 14,
        "=+" | "=/+" | "⩱" => 15,
        "+/-" | "±" => 16,
        "-/+" | "∓" => 17,
        "+-" => 18,
        "-+" => 19,
        _ => return None,
    })
}

/// Splits `c3-d4!?` into the move and its glyph. An attached `*` marks a forced move, but in
/// Lasker's notation a crowning.
pub(super) fn split_sign(word: &str, variant: Variant) -> (&str, Option<u8>) {
    if word.as_bytes().last().is_some_and(u8::is_ascii_digit) {
        return (word, None);
    }
    let bare = word.trim_end_matches(['!', '?', '*', '.']);
    let sign = word[bare.len()..].trim_end_matches('.');
    let forced = (sign == "*" && variant != Variant::Laska).then_some(7);
    (bare, if sign.is_empty() { None } else { forced.or_else(|| glyph(sign.trim_matches('*'))) })
}

/// Whether a line above the first game is prose. A line with a mistyped move is not.
pub(super) fn is_title(line: &str, variant: Variant) -> bool {
    let line = line.trim();
    if line.starts_with('{') || line.starts_with('[') && line.contains('"') || line.starts_with("/FEN") {
        return false;
    }
    let start = Position::start(variant);
    let is_move = |word: &str| !matches!(start.parse_move(word), Err(MoveError::Unreadable(_)));
    let names_square = |word: &str| word.contains(|letter: char| letter.is_ascii_digit());
    let words: Vec<_> = line.split(|sign: char| sign == '.' || sign.is_whitespace()).collect();
    let mut rest = words.iter().filter(|word| !word.is_empty()).peekable();
    let numbered = rest.next_if(|word| word.len() <= 3 && word.parse::<u16>().is_ok()).is_some();
    let opens_with_move = rest.next().is_some_and(|word| {
        let has_letter = word.contains(|letter: char| letter.is_ascii_alphabetic());
        names_square(word) && (is_move(word) || numbered && has_letter)
    });
    !opens_with_move && words.iter().filter(|word| names_square(word) && is_move(word)).count() < 2
}
