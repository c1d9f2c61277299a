//! Choosing games from a collection.

use std::ops::RangeInclusive;

use super::lines::piece_count;
use crate::notation::pdn::{GameResult, Record};
use crate::rules::{Color, Game, Position};

/// The tags that may hold a game's year, the best first.
const DATE_TAGS: [&str; 4] = ["Date", "UTCDate", "EventDate", "Year"];

/// How a game must have ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WantedResult {
    Exactly(GameResult),
    /// For the player or the colour of the filter; with neither, for either side.
    Win,
    Loss,
}

/// A game passes if it meets every condition that is set.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filter {
    /// Part of a player's name, in any letter case.
    pub player: Option<String>,
    /// The side that the player had.
    pub colour: Option<Color>,
    pub result: Option<WantedResult>,
    pub years: Option<RangeInclusive<u16>>,
    /// The main line must reach one of these, if there are any.
    pub positions: Vec<Position>,
}

impl Filter {
    pub fn accepts(&self, record: &Record) -> bool {
        let in_years = |years: &RangeInclusive<u16>| year(record).is_some_and(|year| years.contains(&year));
        let reaches = |position| plies_at(record, position).next().is_some();
        [Color::White, Color::Black].into_iter().any(|side| self.fits(record, side))
            && self.years.as_ref().is_none_or(in_years)
            && (self.positions.is_empty() || self.positions.iter().any(reaches))
    }

    /// Whether the player, the colour and the result all fit this side.
    fn fits(&self, record: &Record, side: Color) -> bool {
        let result_fits = |wanted| match wanted {
            WantedResult::Exactly(result) => record.result == result,
            WantedResult::Win => record.result == GameResult::Win(side),
            WantedResult::Loss => [GameResult::Win(!side), GameResult::BothLost].contains(&record.result),
        };
        let name_fits = |part: &String| folded(player(record, side).unwrap_or("")).contains(&folded(part));
        self.colour.is_none_or(|colour| colour == side)
            && self.result.is_none_or(result_fits)
            && self.player.as_ref().is_none_or(name_fits)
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

/// A name as it is compared: in small letters, with single spaces, and with ё as most type it.
fn folded(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().replace('ё', "е").replace('ς', "σ")
}

/// Dates are written in many orders, but only the year has four digits.
fn year(record: &Record) -> Option<u16> {
    let mut runs = DATE_TAGS
        .iter()
        .filter_map(|name| record.tag(name))
        .flat_map(|date| date.split(|c: char| !c.is_ascii_digit()));
    runs.find(|run| matches!(run.len(), 4 | 8)).and_then(|run| run[..4].parse().ok())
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
