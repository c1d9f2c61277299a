//! How each player did.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::review::{Mark, Review};
use super::words::Language;
use crate::notation::pdn::Record;
use crate::rules::Color;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Summary {
    games: u64,
    /// Those that were not forced.
    moves: u64,
    marks: [u64; Mark::ALL.len()],
    loss: f64,
}

impl Summary {
    pub fn with(mut self, review: &Review, side: Color) -> Summary {
        self.games += 1;
        for reviewed in review.moves.iter().filter(|reviewed| reviewed.before.side() == side) {
            self.moves += u64::from(reviewed.loss.is_some());
            self.loss += f64::from(reviewed.loss.unwrap_or(0.0));
            if let Some(mark) = reviewed.mark() {
                self.marks[mark as usize] += 1;
            }
        }
        self
    }

    fn average_loss(&self) -> f64 {
        self.loss / self.moves.max(1) as f64
    }

    pub fn to_json(self) -> Value {
        let [only_moves, inaccuracies, mistakes, blunders] = self.marks;
        json!({
            "games": self.games, "moves": self.moves,
            "only_moves": only_moves, "inaccuracies": inaccuracies, "mistakes": mistakes, "blunders": blunders,
            "average_loss": rounded(self.average_loss()),
        })
    }
}

/// A share of a point, to as many places as mean anything.
pub(super) fn rounded(share: impl Into<f64>) -> f64 {
    (share.into() * 1e4).round() / 1e4
}

/// The summaries of a collection, by name. Players without one are counted by their colour.
pub(crate) struct Players {
    language: Language,
    by_name: BTreeMap<String, Summary>,
}

impl Players {
    pub fn new(language: Language) -> Players {
        Players { language, by_name: BTreeMap::new() }
    }

    pub fn add(&mut self, record: &Record, review: &Review) {
        for side in [Color::White, Color::Black] {
            let name = self.language.words().name(record, side);
            let summary = self.by_name.entry(name.to_owned()).or_default();
            *summary = summary.with(review, side);
        }
    }

    /// The headings, then a row for each player.
    pub fn table(&self) -> Vec<Vec<String>> {
        let [name, games, moves, loss] = self.language.words().columns;
        let headings = [name, games, moves].into_iter().chain(Mark::ALL.map(Mark::sign)).chain([loss]);
        let row = |(name, summary): (&String, &Summary)| {
            let counts =
                [summary.games, summary.moves].into_iter().chain(summary.marks).map(|n| n.to_string());
            let loss = format!("{:.1}%", 100.0 * summary.average_loss());
            [name.clone()].into_iter().chain(counts).chain([loss]).collect()
        };
        [headings.map(str::to_owned).collect()].into_iter().chain(self.by_name.iter().map(row)).collect()
    }

    pub fn to_json(&self) -> Value {
        let named = |(name, summary): (&String, &Summary)| {
            let mut object = summary.to_json();
            object["name"] = name.as_str().into();
            object
        };
        self.by_name.iter().map(named).collect()
    }
}
