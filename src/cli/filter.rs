//! The arguments that choose games from a collection.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};

use super::common::{Usage, note};
use crate::notation::list::read_line;
use crate::notation::pdn::GameResult;
use crate::notation::quoted;
use crate::rules::{Color, Variant};
use crate::study::{Filter, MAX_NAMESAKES, WantedResult};

#[derive(clap::Args)]
pub(super) struct FilterArgs {
    /// Only the games of a player whose name holds this text, or these words in any order; case and accents aside
    #[arg(long, value_name = "TEXT")]
    player: Option<String>,
    /// Only where that player had this colour: white or black
    #[arg(long, alias = "color", value_name = "COLOUR", value_parser = colour)]
    colour: Option<Color>,
    /// Only games with this result: 1-0, 0-1, draw, *, or win or loss for that player or colour
    #[arg(long, value_parser = result)]
    result: Option<WantedResult>,
    /// Only games of this year, or of a span such as 1947-1950, 1947- or -1950
    #[arg(long, value_parser = years, allow_hyphen_values = true)]
    year: Option<RangeInclusive<u16>>,
    /// Only games whose main line reaches this position
    #[arg(long, value_name = "FEN")]
    position: Option<String>,
}

impl FilterArgs {
    /// A file may hold games of any variant, so the position stands for itself in each one where it
    /// can. If there is none, the error is that of `usual`.
    pub fn filter(&self, usual: Variant) -> Result<Filter> {
        let is_relative = matches!(self.result, Some(WantedResult::Win | WantedResult::Loss));
        if self.colour.is_some() && self.player.is_none() && !is_relative {
            return Err(Usage("--colour needs --player, or --result win or loss".into()).into());
        }
        let mut positions = Vec::new();
        if let Some(fen) = &self.position {
            let readings = Variant::ALL.iter().filter_map(|&variant| read_line(variant, fen).ok());
            positions.extend(readings.map(|named| named.position));
            if positions.is_empty() {
                read_line(usual, fen).context("--position")?;
            }
        }
        let (player, years) = (self.player.clone(), self.year.clone());
        Ok(Filter { player, colour: self.colour, result: self.result, years, positions, ..Filter::default() })
    }
}

/// Once the games have been read, says if `--player` fitted no one, or several people.
pub(super) fn note_players(filter: &Filter) {
    let (Some(text), matched) = (filter.player.as_deref().map(quoted), filter.matched()) else { return };
    let names: Vec<_> = matched.names.values().map(|name| quoted(name)).collect();
    if !matched.anyone {
        note(format_args!("no player's name matches --player {text}"));
    } else if names.len() > 1 {
        let more = if names.len() == MAX_NAMESAKES { ", …" } else { "" };
        note(format_args!(
            "--player {text} matches several names, whose games are taken together: {}{more}",
            names.join(", ")
        ));
    }
}

pub(super) fn colour(text: &str) -> Result<Color, &'static str> {
    match text.to_lowercase().as_str() {
        "white" | "w" => Ok(Color::White),
        "black" | "b" => Ok(Color::Black),
        _ => Err("it must be white or black"),
    }
}

fn result(text: &str) -> Result<WantedResult, &'static str> {
    Ok(WantedResult::Exactly(match text.to_lowercase().replace(['–', ':'], "-").as_str() {
        "win" => return Ok(WantedResult::Win),
        "loss" => return Ok(WantedResult::Loss),
        "1-0" | "2-0" | "white" => GameResult::Win(Color::White),
        "0-1" | "0-2" | "black" => GameResult::Win(Color::Black),
        "draw" | "1/2-1/2" | "½-½" | "1-1" => GameResult::Draw,
        "0-0" => GameResult::BothLost,
        "*" | "unknown" => GameResult::Unknown,
        _ => return Err("it must be 1-0, 0-1, draw, *, win or loss"),
    }))
}

fn years(text: &str) -> Result<RangeInclusive<u16>, &'static str> {
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let year = |text: &str, open| match text.trim() {
        "" => Some(open),
        text => text.parse().ok().filter(|_| text.len() == 4),
    };
    let span =
        year(first, 0).zip(year(last, 9999)).filter(|&(first, last)| first <= last && last - first < 9999);
    span.map(|(first, last)| first..=last)
        .ok_or("it must be a year of four digits, or a span such as 1947-1950")
}
