//! The text of one tag.

use crate::notation::squares::plain;

/// The name of the tag that `text` starts with, its opening quote, and the text after that.
fn opening(text: &str) -> Option<(&str, char, &str)> {
    let inside = text.strip_prefix('[')?.trim_start();
    let name_length = inside.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')?;
    let (name, rest) = inside.split_at(name_length);
    let mut letters = rest.trim_start().chars();
    let quote = letters.next().filter(|&quote| plain(quote) == '"')?;
    name.starts_with(|first: char| first.is_ascii_alphabetic()).then_some((name, quote, letters.as_str()))
}

/// The text after a `]` that comes next.
fn closed(text: &str) -> Option<&str> {
    text.trim_start().strip_prefix(']')
}

/// The length, name and value of the tag that `text` starts with. Only a quote before `]` ends the
/// value, because many programs do not escape the others.
pub(super) fn read(text: &str) -> Option<(usize, String, String)> {
    let (name, first_quote, mut rest) = opening(text)?;
    let is_quote = |letter| letter == '"' || first_quote != '"' && plain(letter) == '"';
    let mut value = String::new();
    loop {
        let at = rest.find(|letter| matches!(letter, '[' | '\\') || is_quote(letter))?;
        value.push_str(&rest[..at]);
        let mut letters = rest[at..].chars();
        let (mut letter, after) = (letters.next()?, letters.as_str());
        match letter {
            // An unclosed value must not swallow the next tag. Stopping here also keeps a line of
            // broken tags linear.
            '[' if opening(&rest[at..]).is_some_and(|(_, own, on)| is_quote(own) && closed(on).is_none()) => {
                return None;
            }
            '[' => {}
            '\\' => {
                let ends_line = after.strip_prefix("\"]").is_some_and(|end| end.trim_start().is_empty());
                if after.starts_with(['"', '\\']) && !ends_line {
                    letter = letters.next()?;
                }
            }
            _ => {
                if let Some(beyond) = closed(after) {
                    let mut name = name.to_owned();
                    name[..1].make_ascii_uppercase();
                    return Some((text.len() - beyond.len(), name, value));
                }
            }
        }
        value.push(letter);
        rest = letters.as_str();
    }
}
