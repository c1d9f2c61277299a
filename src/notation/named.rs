//! A FEN with a name after it, and what is expected of the position: `FEN study 4; bm c3-d4; result win`.

use super::described::Description;
use super::expected::{Named, bare};
use super::fen::MAX_LENGTH;
use super::pdn::Cause;
use super::squares::plain;
use crate::rules::{Position, Variant};
use crate::support::message::message;

pub(crate) fn read_line(variant: Variant, line: &str) -> Result<Named, Cause> {
    if let Some(description) = in_words(line) {
        let mut named = Named::new(description.position(variant)?);
        description.rest.iter().try_for_each(|text| named.read_text(text))?;
        return Ok(named);
    }
    let (before, line) = split_label(line.trim());
    let (fen, rest) = split_name(line);
    let mut named = Named::new(Position::from_fen(variant, fen)?);
    check_whole(fen, bare(rest))?;
    named.read_text(before)?;
    named.read_text(rest)?;
    Ok(named)
}

/// What a line with no FEN says in words.
pub(super) fn in_words(line: &str) -> Option<Description> {
    (!holds_fen(line)).then(|| Description::of(line)).flatten()
}

/// Whether a line has a FEN at its start or after a label.
pub(super) fn holds_fen(line: &str) -> bool {
    let label = split_label(line).0;
    starts_with_fen(line) || !label.is_empty() && !label.contains(['[', '{'])
}

/// A number, or a spreadsheet's column of names, may stand before the FEN.
fn split_label(line: &str) -> (&str, &str) {
    let starts = line.match_indices([' ', '\t', ',', ';']).map(|(at, _)| at + 1);
    let is_fen = |&at: &usize| {
        matches!(line[at..].trim_start_matches('"').as_bytes(), [b'W' | b'B', b':', b'W' | b'B', ..])
    };
    let label_end = line.find(':').filter(|_| !starts_with_fen(line)).unwrap_or(0);
    line.split_at(starts.take_while(|&at| at < label_end).find(is_fen).unwrap_or(0))
}

/// A missing comma must not turn the FEN's last pieces into a name.
pub(super) fn check_whole(fen: &str, name: &str) -> Result<(), Cause> {
    if fen.ends_with([']', '"', '.']) {
        return Ok(());
    }
    let word = name.split(|sign: char| sign.is_whitespace() || sign == ';').next().unwrap_or_default();
    let first = word.split([',', '(', ':', '.']).next().unwrap_or_default();
    let letters: String = first.chars().map(plain).collect();
    let is_number = |text: &str| text.parse::<u8>().is_ok_and(|number| (1..=40).contains(&number));
    let square = letters.trim_start_matches('K');
    let has_numbers = !fen.contains(|letter: char| letter.is_lowercase());
    let is_numbered = has_numbers && is_number(square) && (square != letters || word.contains(','));
    let is_named = matches!(square.as_bytes(), [b'a'..=b'k', b'1'..=b'8']) && !word.contains(':');
    if is_named || is_numbered {
        let cause = message!(
            "square_in_name",
            "the name starts with the square {}; is a comma missing in the FEN?",
            first
        );
        return Err(Cause::Syntax(cause));
    }
    Ok(())
}

pub(super) fn starts_with_fen(line: &str) -> bool {
    let letters = line.chars().map(plain).filter(|&sign| sign != '"' && !sign.is_whitespace());
    let start = letters.take(8).collect::<String>().to_lowercase();
    ["w:", "b:", "[fen", "startpos"].iter().any(|prefix| start.starts_with(prefix))
}

/// A FEN may hold spaces, so it ends only at one where it cannot go on.
pub(super) fn split_name(line: &str) -> (&str, &str) {
    let closing = [('[', ']'), ('"', '"')].into_iter().find(|(open, _)| line.starts_with(*open));
    if let Some(end) = closing.and_then(|(_, close)| line[1..].find(close)) {
        return line.split_at(end + 2);
    }
    let second_colon = line.match_indices(':').nth(1).map_or(line.len(), |(at, _)| at);
    let ends_fen = |&(at, gap): &(usize, &str)| {
        let fen = &line[..at];
        if gap == ";" || fen.eq_ignore_ascii_case("startpos") {
            return true;
        }
        if at < second_colon || fen.ends_with(char::is_whitespace) {
            return false;
        }
        let rest = line[at..].trim_start();
        let is_square = |word: &str| word.len() <= 5 && word.ends_with(|last: char| last.is_ascii_digit());
        let piece = rest.strip_prefix(['K', 'k']).map_or(rest, str::trim_start);
        let awaits_piece = fen.ends_with(|last| "WBKwbk".contains(plain(last)))
            && piece.split([' ', ',', ':', '(', '.', ';', '\t']).next().is_some_and(is_square);
        let in_tower = fen.rfind(['(', ')']).is_some_and(|bracket| fen[bracket..].starts_with('('));
        !(fen.ends_with([',', ':']) || rest.starts_with([',', ':', '.']) || awaits_piece || in_tower)
    };
    let gaps = line.match_indices(|sign: char| sign.is_whitespace() || sign == ';');
    let end = gaps.take_while(|&(at, _)| at <= MAX_LENGTH).find(ends_fen);
    line.split_at(end.map_or(line.len(), |(at, _)| at))
}
