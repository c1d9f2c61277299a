//! The `key=value` words that follow a flag.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use crate::notation::quoted;

/// Longer than any game, and short enough that sums of clocks cannot overflow.
const MAX_SECONDS: f64 = 1e7;

#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub key: &'a str,
    pub value: &'a str,
}

impl<'a> Setting<'a> {
    pub fn read(word: &'a str) -> Result<Setting<'a>, String> {
        let (key, value) =
            word.split_once('=').ok_or_else(|| format!("{} is not KEY=VALUE", quoted(word)))?;
        Ok(Setting { key, value })
    }

    pub fn number<T>(self, range: RangeInclusive<T>) -> Result<T, String>
    where
        T: FromStr + PartialOrd + std::fmt::Display,
    {
        let number = self.value.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| self.must_be(&format!("a number from {} to {}", range.start(), range.end())))
    }

    /// A time above zero.
    pub fn seconds(self) -> Result<Duration, String> {
        self.number(0.001..=MAX_SECONDS).map(Duration::from_secs_f64)
    }

    pub fn switch(self) -> Result<bool, String> {
        match self.value.to_ascii_lowercase().as_str() {
            "true" | "on" => Ok(true),
            "false" | "off" => Ok(false),
            _ => Err(self.must_be("true or false")),
        }
    }

    pub fn must_be(self, what: &str) -> String {
        format!("{} must be {what}, not {}", self.key, quoted(self.value))
    }

    pub fn unknown(self, keys: &str) -> String {
        format!("unknown key {}; choose from {keys}", quoted(self.key))
    }
}

/// A time of zero or more.
pub(super) fn seconds(text: &str) -> Option<Duration> {
    text.parse().ok().filter(|time| (0.0..=MAX_SECONDS).contains(time)).map(Duration::from_secs_f64)
}
