//! Choosing games from a collection.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Mutex, MutexGuard};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::lines::piece_count;
use crate::notation::pdn::{GameResult, Record};
use crate::rules::{Color, Game, Position};
use crate::support::lock::lock;

/// The tags that may hold a game's year, the best first.
const DATE_TAGS: [&str; 4] = ["Date", "UTCDate", "EventDate", "Year"];
/// A year of two digits is of the 21st century if it is less than this, and else of the 20th.
const CENTURY_TURN: u16 = 35;
/// The players of whom a filter keeps note.
pub(crate) const MAX_NAMESAKES: usize = 10;

/// How a game must have ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WantedResult {
    Exactly(GameResult),
    /// For the player or the colour of the filter; with neither, for either side.
    Win,
    Loss,
}

/// A game passes if it meets every condition that is set.
#[derive(Debug, Default)]
pub(crate) struct Filter {
    /// Part of a player's name, in any letter case, or its words in any order.
    pub player: Option<String>,
    /// The side that the player had.
    pub colour: Option<Color>,
    pub result: Option<WantedResult>,
    pub years: Option<RangeInclusive<u16>>,
    /// The main line must reach one of these, if there are any.
    pub positions: Vec<Position>,
    pub matched: Mutex<Matched>,
}

/// Whom the name in a filter has matched.
#[derive(Debug, Default)]
pub(crate) struct Matched {
    /// In any game, whether or not it passed.
    pub anyone: bool,
    /// In the games that passed: one spelling for each set of words, up to [`MAX_NAMESAKES`].
    pub names: BTreeMap<Vec<String>, String>,
}

impl Filter {
    pub fn accepts(&self, record: &Record) -> bool {
        let in_years = |years: &RangeInclusive<u16>| year(record).is_some_and(|year| years.contains(&year));
        let reaches = |position| plies_at(record, position).next().is_some();
        let sides = [Color::White, Color::Black].map(|side| self.fits(record, side).then_some(side));
        let passes = sides != [None; 2]
            && self.years.as_ref().is_none_or(in_years)
            && (self.positions.is_empty() || self.positions.iter().any(reaches));
        if passes && self.player.is_some() {
            let names = &mut self.matched().names;
            for name in sides.into_iter().filter_map(|side| player(record, side?)) {
                if names.len() < MAX_NAMESAKES {
                    names.entry(words(&folded(name))).or_insert_with(|| name.into());
                }
            }
        }
        passes
    }

    /// Whether it may turn a game away.
    pub fn has_conditions(&self) -> bool {
        self.player.is_some() || self.result.is_some() || self.years.is_some() || !self.positions.is_empty()
    }

    pub fn matched(&self) -> MutexGuard<'_, Matched> {
        lock(&self.matched)
    }

    /// Whether the player, the colour and the result all fit this side.
    pub fn fits(&self, record: &Record, side: Color) -> bool {
        let result_fits = |wanted| match wanted {
            WantedResult::Exactly(result) => record.result == result,
            WantedResult::Win => record.result == GameResult::Win(side),
            WantedResult::Loss => [GameResult::Win(!side), GameResult::BothLost].contains(&record.result),
        };
        if let Some(part) = &self.player {
            if !is_called(player(record, side).unwrap_or(""), part) {
                return false;
            }
            self.matched().anyone = true;
        }
        self.colour.is_none_or(|colour| colour == side) && self.result.is_none_or(result_fits)
    }
}

/// The name in a side's tag, unless that is blank or `?`.
pub(crate) fn player(record: &Record, side: Color) -> Option<&str> {
    known_tag(record, if side == Color::White { "White" } else { "Black" })
}

/// A tag's value, unless that is blank or stands for unknown, as `?` and `????.??.??` do.
pub(crate) fn known_tag<'a>(record: &'a Record, name: &str) -> Option<&'a str> {
    record.tag(name).map(str::trim).filter(|value| !value.trim_matches(['?', '.']).is_empty())
}

/// Whether a name holds the text, or each word of the text starts another word of the name.
fn is_called(name: &str, text: &str) -> bool {
    let (name, text) = (folded(name), folded(text));
    let (mut unused, wanted) = (words(&name), words(&text));
    let mut starts_one = |start: &String| {
        unused.iter().position(|word| word.starts_with(start)).map(|at| unused.remove(at)).is_some()
    };
    // Backwards, a word comes before any that it starts with, so an initial cannot use up a surname.
    name.contains(&text) || wanted.len() > 1 && wanted.iter().rev().all(&mut starts_one)
}

fn words(name: &str) -> Vec<String> {
    let words = name.split(|sign: char| !sign.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut words: Vec<_> = words.map(String::from).collect();
    words.sort_unstable();
    words
}

/// A name as it is compared: in small letters, with single spaces, and without accents.
fn folded(name: &str) -> String {
    let small = name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().replace('ß', "ss");
    let unstruck = |letter| match letter {
        'ς' => 'σ',
        'ł' => 'l',
        'ø' => 'o',
        'đ' => 'd',
        'ı' => 'i',
        _ => letter,
    };
    small.nfd().filter(|&sign| !is_combining_mark(sign)).map(unstruck).collect()
}

/// Dates are written in many orders, but only the year has four digits. Failing that, it is the last
/// of three parts, unless the first can be no day.
fn year(record: &Record) -> Option<u16> {
    let dates = || DATE_TAGS.iter().filter_map(|name| record.tag(name));
    let number = |digits: &str| digits.parse::<u16>().ok();
    let full = |run: &str| match run.len() {
        4 => number(run),
        8 => [&run[..4], &run[4..]].into_iter().filter_map(number).find(|year| (1500..2200).contains(year)),
        _ => None,
    };
    let short = |date: &str| {
        let parts: Vec<_> = date.split(['.', '/', '-', ' ']).filter(|part| !part.is_empty()).collect();
        let [first, _, last] = parts[..] else { return None };
        let year = number(first).filter(|&first| first > 31).or(number(last).filter(|_| last.len() == 2))?;
        (first.len() <= 2).then(|| year + if year < CENTURY_TURN { 2000 } else { 1900 })
    };
    let mut runs = dates().flat_map(|date| date.split(|sign: char| !sign.is_ascii_digit()));
    runs.find_map(full).or_else(|| dates().find_map(short))
}

/// Each number of plies after which the main line stands in `wanted`.
pub(super) fn plies_at<'a>(record: &'a Record, wanted: &'a Position) -> impl Iterator<Item = usize> + 'a {
    let mut position = record.start;
    // Only in Vigman do the draw rules, which cost time, change the board.
    let mut game = position.variant().is_doubled().then(|| Game::new(record.start, record.rules));
    let fewest = piece_count(wanted);
    let places = (0..=record.main.nodes.len()).map_while(move |ply| {
        if let Some(node) = ply.checked_sub(1).map(|last| &record.main.nodes[last]) {
            match &mut game {
                Some(game) => game.play(&node.mv),
                None => position.advance(&node.mv),
            }
        }
        let now = game.as_ref().map_or(&position, Game::position);
        let may_come =
            now.variant() == wanted.variant() && (now.variant().spec().towers || piece_count(now) >= fewest);
        may_come.then(|| (now == wanted).then_some(ply))
    });
    places.flatten()
}
