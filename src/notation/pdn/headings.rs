//! Tells the prose around games from lines that belong to a game. Only prose may be passed over.

use super::words;
use crate::notation::squares::{plain, plain_text};
use crate::rules::Variant;

/// A heading that starts with one of these says how a game is played.
const SETTINGS: [&str; 4] = ["fen", "gametype", "drawrules", "lastpieceloses"];
/// A heading in square brackets that starts with one of these is a tag without its quotes.
const COMMON_TAGS: [&str; 10] =
    ["event", "site", "date", "round", "white", "black", "result", "setup", "variant", "opening"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineKind {
    /// Tags, moves or comments, well written or not.
    Game,
    /// A position or a tag in a form that is not PDN.
    Setting,
    Heading,
}

/// Inside a game, a line of signs or a result is a part of it.
pub(crate) fn kind(line: &str, in_game: bool) -> LineKind {
    let is_tag = line.starts_with('[') && line.contains(|letter| plain(letter) == '"');
    if is_tag || line.starts_with('{') || line.starts_with("/FEN") || starts_with_first_move(line) {
        return LineKind::Game;
    }
    let text = plain_text(line).to_ascii_lowercase();
    let ends_game = line.split_once('[').is_some_and(|(end, _)| words::is_result(end));
    if has_moves(&text) || ends_game || in_game && has_only_landings(&text) {
        LineKind::Game
    } else if is_setting(&text) || holds_position(line) {
        LineKind::Setting
    } else if in_game && goes_on(line) {
        LineKind::Game
    } else {
        LineKind::Heading
    }
}

/// A short cut for how nearly every game starts.
fn starts_with_first_move(line: &str) -> bool {
    matches!(line.as_bytes(), [b'1', b'.', b' ', b'a'..=b'j', b'1'..=b'8', b'-', ..])
}

pub(super) fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|sign: char| sign.is_whitespace() || ".,;()[]{}\"!?*…".contains(sign));
    words.filter(|word| !word.is_empty())
}

pub(super) fn has_digit(word: &str) -> bool {
    word.contains(|letter: char| letter.is_ascii_digit())
}

fn is_number(word: &str) -> bool {
    word.len() <= 3 && word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a word has the shape of a move on any board, legal or not. It is in plain lower case.
pub(crate) fn is_move(word: &str) -> bool {
    let is_point = |part: &str| match part.as_bytes() {
        [b'1'..=b'9'] | [b'0', b'1'..=b'9'] | [b'1'..=b'5', b'0'..=b'9'] => true,
        [b'a'..=b'k', ..] => part.bytes().all(|byte| matches!(byte, b'a'..=b'k' | b'0'..=b'9')),
        _ => false,
    };
    let parts = || word.trim_end_matches(['x', '+', '#']).split(['-', ':', 'x', '+']);
    let files = word.bytes().filter(|byte| matches!(byte, b'a'..=b'k')).count();
    let crowded =
        word.as_bytes().windows(3).any(|three| three.iter().all(|byte| matches!(byte, b'a'..=b'k')));
    parts().all(is_point) && (files >= 2 || parts().count() >= 2) && !crowded
}

/// A line with a mistyped move has moves too. One move in the middle of a sentence is only a mention.
fn has_moves(text: &str) -> bool {
    let mut words = words_of(text).peekable();
    let numbered = words.next_if(|word| is_number(word)).is_some();
    let words: Vec<_> = words.collect();
    let Some(&first) = words.first() else { return false };
    let full_moves = words.iter().filter(|word| has_digit(word) && is_move(word)).count();
    let starts_with_square = matches!(first.as_bytes(), [b'a'..=b'k', b'1'..=b'8', ..]);
    let spaced = words.get(1).is_some_and(|sign| sign.starts_with(['-', ':', 'x']));
    let is_fen = first.starts_with("w:") || first.starts_with("b:");
    let has_latin = first.contains(|letter: char| letter.is_ascii_alphabetic()) && !is_fen;
    // Files typed in Cyrillic may have been decoded as any letters.
    let is_garbled = matches!(first.chars().take(3).collect::<Vec<_>>()[..], [_, '1'..='8', '-' | ':']);
    full_moves >= 2
        || has_digit(first) && is_move(first)
        || starts_with_square && (spaced || first.len() > 2)
        || numbered
            && (full_moves > 0
                || has_digit(first) && has_latin
                || is_garbled && !first.starts_with(char::is_numeric)
                || is_number(first) && spaced)
        || words.iter().all(|word| is_move(word) || numbered && is_number(word))
}

fn has_only_landings(text: &str) -> bool {
    let is_square = |word: &str| matches!(word.as_bytes(), [b'a'..=b'k', b'1'..=b'8']);
    words_of(text).any(is_square) && words_of(text).all(|word| is_square(word) || words::is_result(word))
}

/// Whether a line that names no move is still a part of a game's moves.
fn goes_on(line: &str) -> bool {
    let is_sign =
        |word: &str| words::glyph(word).is_some() || words::is_win_sign(word) || words::is_result(word);
    let mut words = line.split_whitespace();
    line.starts_with(|first: char| first.is_ascii_digit() || "()$½".contains(first))
        || words.next().is_some_and(is_sign)
        || words.next_back().is_some_and(words::is_result)
}

fn is_setting(text: &str) -> bool {
    let mut words = text.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default();
    let is_broken_tag = text.contains("\"]") || text.starts_with('[') && COMMON_TAGS.contains(&first);
    let names_variant = first == "variant" && words.any(|word| word.parse::<Variant>().is_ok());
    is_broken_tag || names_variant || SETTINGS.contains(&first)
}

/// Whether a line under a game's moves is about the next game, though it is not a tag.
pub(super) fn sets_up(line: &str) -> bool {
    is_setting(&plain_text(line).to_ascii_lowercase())
        || line.contains(':') && holds_position(line) && kind(line, true) != LineKind::Game
}

/// Whether a line lists pieces, as a FEN does, however damaged, or as books do: `White: c3, e3`.
pub(crate) fn holds_position(line: &str) -> bool {
    let text = plain_text(line).to_ascii_lowercase();
    let is_square = |word: &&str| {
        (0..=2).filter_map(|at| word.split_at_checked(at)).any(|(prefix, square)| {
            matches!(prefix, "" | "k" | "w" | "b" | "wk" | "bk")
                && matches!(square.as_bytes(), [b'a'..=b'k', b'1'..=b'8'])
        })
    };
    let pieces = words_of(&text)
        .filter(|word| !(is_move(word) && word.contains(':')))
        .flat_map(|word| word.split([':', '\'']));
    let packed = text.replace(' ', "");
    let is_list = |field: &&str| {
        let items = field.strip_prefix(['w', 'b']).map(|items| items.trim_start_matches('k').as_bytes());
        matches!(items, Some([b'0'..=b'9', ..] | [b'a'..=b'k', b'0'..=b'9', ..]))
    };
    let lists = packed.split([':', ';']).filter(is_list).count();
    pieces.filter(is_square).count() >= 2 || lists >= 2 || lists == 1 && packed.matches(':').count() >= 2
}

/// Whether text starts as the moves of a game may go on: with a move, its number or the result.
pub(super) fn starts_like_moves(text: &str) -> bool {
    let start: String = text.chars().take(40).map(|letter| plain(letter).to_ascii_lowercase()).collect();
    let first = start.split_whitespace().next().unwrap_or_default();
    let is_numbered_prose = || words_of(&start).nth(1).is_some_and(|word| !has_digit(word) && !is_move(word));
    let is_part = |word: &str| {
        let is_square = matches!(word.as_bytes(), [b'a'..=b'k', b'1'..=b'8']);
        is_square || has_digit(word) && is_move(word) || is_number(word) && !is_numbered_prose()
    };
    first.starts_with(['{', '(', ')', '['])
        || words::is_result(first)
        || words_of(first).next().is_some_and(is_part)
}
