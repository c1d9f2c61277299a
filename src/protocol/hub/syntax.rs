//! Hub's `name=value` arguments.

use anyhow::{Context, Result};

use crate::notation::quoted;

pub(crate) struct Arguments<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Arguments<'a> {
    /// Reads flags, `name=value` and `name="a value"`.
    pub fn read(mut text: &'a str) -> Result<Arguments<'a>> {
        let mut pairs = Vec::new();
        while !text.is_empty() {
            let (name, rest) =
                text.split_at(text.find(|c: char| c == '=' || c.is_whitespace()).unwrap_or(text.len()));
            let (value, rest) = match (rest.strip_prefix("=\""), rest.strip_prefix('=')) {
                (Some(inside), _) => inside
                    .split_once('"')
                    .with_context(|| format!("the quote after {} is not closed", quoted(name)))?,
                (None, Some(bare)) => bare.split_once(char::is_whitespace).unwrap_or((bare, "")),
                (None, None) => ("", rest),
            };
            pairs.push((name, value));
            text = rest.trim_start();
        }
        Ok(Arguments(pairs))
    }

    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.0.iter().rev().find(|(known, _)| *known == name).map(|&(_, value)| value)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>> {
        let read = |value: &str| {
            let number = value.parse().ok().filter(|number: &f64| number.is_finite());
            number.with_context(|| format!("{name} takes a number, not {}", quoted(value)))
        };
        self.get(name).map(read).transpose()
    }
}

/// The value of a `set-param` line with all its spaces, if it has no quotes: pydraughts adds none.
pub(super) fn bare_value(arguments: &str) -> Option<&str> {
    let value = arguments.split_once("value=")?.1;
    let is_name_first = arguments.starts_with("name=");
    let value = value.rsplit_once(" name=").filter(|_| !is_name_first).map_or(value, |(value, _)| value);
    (!value.starts_with('"')).then(|| value.trim_end())
}

/// A value in quotes. Hub has no escapes, and pydraughts cannot read `=` inside quotes.
pub(super) fn quote(value: &str) -> String {
    format!("\"{}\"", value.replace('"', "'").replace('=', ":"))
}
