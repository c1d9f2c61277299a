//! The opening explorer: what was played in a position, however it was reached.

use std::cmp::Reverse;

use serde::Serialize;
use serde_json::{Value, json};

use super::filter::{known_tag, plies_at};
use crate::notation::pdn::{GameResult, Record};
use crate::rules::{Color, Move, Position};

/// Games by their result. Those without one, or lost by both sides, count only in `games`.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Tally {
    pub games: u64,
    pub white: u64,
    pub draws: u64,
    pub black: u64,
}

impl Tally {
    fn add(&mut self, result: GameResult) {
        self.games += 1;
        self.white += u64::from(result == GameResult::Win(Color::White));
        self.draws += u64::from(result == GameResult::Draw);
        self.black += u64::from(result == GameResult::Win(Color::Black));
    }

    /// The share of the points that `side` took, if any game has a result.
    pub fn score(&self, side: Color) -> Option<f64> {
        let (wins, decided) = ([self.white, self.black][side as usize], self.white + self.draws + self.black);
        (decided > 0).then(|| (wins as f64 + self.draws as f64 / 2.0) / decided as f64)
    }
}

/// A game that reached the position.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Sighting {
    pub file: usize,
    pub game: u64,
    /// The plies before the position first stood.
    pub ply: usize,
    /// Absent if the game ended there.
    #[serde(rename = "move")]
    pub mv: Option<String>,
    pub white: Option<String>,
    pub black: Option<String>,
    pub event: Option<String>,
    pub date: Option<String>,
    pub result: String,
}

/// Counts the games that it is shown, in memory that does not grow with their number.
pub(crate) struct Explorer {
    pub position: Position,
    /// The games that it was shown, and those of them that reached the position.
    pub shown: u64,
    pub total: Tally,
    /// The first games found.
    pub list: Vec<Sighting>,
    most_listed: usize,
    moves: Vec<(Move, Tally)>,
}

impl Explorer {
    pub fn new(position: Position, most_listed: usize) -> Explorer {
        Explorer {
            position,
            shown: 0,
            total: Tally::default(),
            list: Vec::new(),
            most_listed,
            moves: Vec::new(),
        }
    }

    /// Counts a game's main line, and says whether it reached the position. One that came back to
    /// it counts once in the total, and once for each different move.
    pub fn add(&mut self, file: usize, game: u64, record: &Record) -> bool {
        self.shown += 1;
        let plies: Vec<_> = plies_at(record, &self.position).collect();
        let Some(&ply) = plies.first() else { return false };
        self.total.add(record.result);
        let played = plies.iter().filter_map(|&ply| record.main.nodes.get(ply));
        let mut rows: Vec<_> = played.map(|node| self.row_of(node.mv)).collect();
        let first_row = rows.first().copied();
        rows.sort_unstable();
        rows.dedup();
        rows.into_iter().for_each(|row| self.moves[row].1.add(record.result));
        if self.list.len() < self.most_listed {
            let [white, black, event, date] =
                ["White", "Black", "Event", "Date"].map(|name| known_tag(record, name).map(str::to_owned));
            let (mv, result) =
                (first_row.map(|row| self.moves[row].0.to_string()), record.result.to_string());
            self.list.push(Sighting { file, game, ply, mv, white, black, event, date, result });
        }
        true
    }

    fn row_of(&mut self, mv: Move) -> usize {
        let is_same = |other: &Move| *other == mv || mv.is_capture() && self.position.same_move(other, &mv);
        self.moves.iter().position(|(other, _)| is_same(other)).unwrap_or_else(|| {
            self.moves.push((mv, Tally::default()));
            self.moves.len() - 1
        })
    }

    /// The moves, most played first.
    pub fn moves(&self) -> Vec<(Move, Tally)> {
        let mut moves = self.moves.clone();
        moves.sort_by_cached_key(|(mv, tally)| (Reverse(tally.games), mv.to_string()));
        moves
    }

    pub fn to_json(&self) -> Value {
        let row = |(mv, Tally { games, white, draws, black }): (Move, Tally)| json!({ "move": mv.to_string(), "games": games, "white": white, "draws": draws, "black": black });
        let Tally { games, white, draws, black } = self.total;
        json!({
            "variant": self.position.variant().name(),
            "fen": self.position.to_string(),
            "games": games, "white": white, "draws": draws, "black": black,
            "moves": self.moves().into_iter().map(row).collect::<Value>(),
            "list": self.list,
        })
    }
}
