//! The words of a game that are not moves: results and annotation signs.

use super::GameResult;
use crate::notation::squares::{is_king_letter, plain};
use crate::rules::{Color, Variant};

/// The signs of glyphs 1 to 6.
pub(super) const STRENGTHS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

/// A result in any common spelling. Vigman's may be the sum of its two games.
pub(crate) fn result(text: &str, variant: Variant) -> Option<GameResult> {
    let letters = text.chars().map(plain).filter(|&letter| letter != ' ');
    let usual = |letter| match letter {
        ':' => '-',
        'O' | 'О' => '0',
        _ => letter,
    };
    let text: String = letters.map(usual).collect();
    let summed = variant.is_doubled();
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

/// Whether a text is a result in any game.
pub(super) fn is_result(text: &str) -> bool {
    result(text, Variant::Vigman).is_some()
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

/// Books end a won line with a cross.
pub(super) fn is_win_sign(text: &str) -> bool {
    let mut letters = text.trim_end_matches(['.', ',']).chars().map(plain);
    matches!((letters.next(), letters.next()), (Some('x' | 'X' | '#'), None))
}

/// The mark of a new king, standing apart from its move.
pub(super) fn is_king_sign(text: &str) -> bool {
    text.trim_start_matches('=').strip_prefix(is_king_letter) == Some("")
}

/// A null move, by which analysts show a threat.
pub(super) fn is_pass(text: &str) -> bool {
    let is_dashes = text.chars().all(|sign| plain(sign) == '-') && text != "-";
    is_dashes || ["z0", "0000", "@@@@", "null", "pass"].iter().any(|pass| pass.eq_ignore_ascii_case(text))
}

/// Splits `c3-d4!?` into the move and its glyph. An attached `*` marks a forced move, but in
/// Lasker's notation a crowning.
pub(super) fn split_sign(word: &str, variant: Variant) -> (&str, Option<u8>) {
    if word.as_bytes().last().is_some_and(u8::is_ascii_digit) {
        return (word, None);
    }
    let is_cross = |sign| matches!(plain(sign), 'x' | 'X' | '#');
    let word = word.trim_end_matches('.');
    let word = word.strip_suffix(is_cross).unwrap_or(word).trim_end();
    let bare = word.trim_end_matches(|sign| "!?*.=+-/±∓∞⩲⩱".contains(sign));
    let sign = &word[bare.len()..];
    let forced = (sign == "*" && variant != Variant::Laska).then_some(7);
    let strength = sign.trim_matches('*').split(|sign| !matches!(sign, '!' | '?')).next().and_then(glyph);
    // A dash alone is half a move, not a sign.
    let bare = if bare.is_empty() || sign == "-" { word } else { bare };
    (bare, forced.or(strength).or_else(|| glyph(sign)))
}
