//! Words and lines, as both dialects take them apart.

/// A message that stays on one line whatever a user put into it.
pub(super) fn one_line(message: impl std::fmt::Display) -> String {
    let breaks_line = |letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}');
    format!("{message:#}").replace(breaks_line, " ")
}

/// The first word of a text, and the rest without the space around it.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}
