//! Ending games before the rules do.

use std::cmp::Ordering;

use serde::Serialize;

use super::search::Score;
use super::settings::Setting;
use crate::rules::{Color, Game, Variant};
use crate::tables::{Tables, Wdl};

/// A draw once both engines have held the game level for some moves.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct DrawRule {
    after_move: usize,
    moves: usize,
    score: i32,
}

impl DrawRule {
    pub fn read(words: &[String]) -> Result<DrawRule, String> {
        let mut rule = DrawRule { after_move: 30, moves: 8, score: 10 };
        for word in words {
            let setting = Setting::read(word)?;
            match setting.key {
                "movenumber" => rule.after_move = setting.number(0..=10_000)?,
                "movecount" => rule.moves = setting.number(1..=10_000)?,
                "score" => rule.score = setting.number(0..=100_000)?,
                _ => return Err(setting.unknown("movenumber, movecount, score")),
            }
        }
        Ok(rule)
    }
}

/// A win once both engines have agreed on the winner for some moves.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct ResignRule {
    moves: usize,
    score: i32,
}

impl ResignRule {
    pub fn read(words: &[String]) -> Result<ResignRule, String> {
        let mut rule = ResignRule { moves: 4, score: 500 };
        for word in words {
            let setting = Setting::read(word)?;
            match setting.key {
                "movecount" => rule.moves = setting.number(1..=10_000)?,
                "score" => rule.score = setting.number(1..=100_000)?,
                _ => return Err(setting.unknown("movecount, score")),
            }
        }
        Ok(rule)
    }
}

/// The result of an adjudication.
#[derive(Clone, Copy)]
pub(super) struct Ruling {
    /// White's and Black's: two for each board won and one for each drawn.
    pub points: [u8; 2],
    pub cause: &'static str,
}

impl Ruling {
    /// Gives the boards that still run to `winner`, and adds any that has ended.
    fn new(game: &Game, winner: Option<Color>, cause: &'static str) -> Ruling {
        let points = |side| {
            let on_each = winner.map_or(0, |winner| if winner == side { 2 } else { -2 });
            let lead = game.banked_lead(side) + on_each * game.running_boards() as i32;
            (game.board_outcomes().count() as i32 + lead / 2) as u8
        };
        Ruling { points: [Color::White, Color::Black].map(points), cause }
    }

    pub fn winner(self) -> Option<Color> {
        match self.points[0].cmp(&self.points[1]) {
            Ordering::Greater => Some(Color::White),
            Ordering::Equal => None,
            Ordering::Less => Some(Color::Black),
        }
    }
}

pub(crate) struct Adjudication {
    pub draw: Option<DrawRule>,
    pub resign: Option<ResignRule>,
    /// Moves by each side after the opening.
    pub max_moves: usize,
    pub tables: Option<Tables>,
}

impl Adjudication {
    /// `scores` has an item for each ply after the opening.
    pub(super) fn judge(&self, game: &Game, scores: &[Option<Score>]) -> Option<Ruling> {
        self.judge_running_boards(game, scores).map(|(winner, cause)| Ruling::new(game, winner, cause))
    }

    /// Their winner, if any, and the reason.
    fn judge_running_boards(
        &self,
        game: &Game,
        scores: &[Option<Score>],
    ) -> Option<(Option<Color>, &'static str)> {
        let last_mover = !game.position().side();
        if let Some(result) = self.tables.as_ref().and_then(|tables| tables.adjudicate(game)) {
            let winner = match result {
                Wdl::Win => Some(!last_mover),
                Wdl::Draw => None,
                Wdl::Loss => Some(last_mover),
            };
            return Some((winner, "adjudicated by the endgame tables"));
        }
        // Whether the last moves' scores, seen by the side that has just moved, all pass a test.
        let held = |moves: usize, passes: &dyn Fn(i32) -> bool| {
            let mut recent = scores.iter().rev().take(2 * moves).zip([1, -1].into_iter().cycle());
            scores.len() >= 2 * moves
                && recent.all(|(score, sign)| score.is_some_and(|s| passes(s.centi() * sign)))
        };
        if let Some(rule) = self.resign {
            // A sum over two boards may hide a loss on one. Only a forced win speaks for both.
            let winning = if game.running_boards() > 1 { Score::Mate(1).centi() } else { rule.score };
            for (winner, sign) in [(last_mover, 1), (!last_mover, -1)] {
                if held(rule.moves, &|score| score * sign >= winning) {
                    return Some((Some(winner), "adjudicated by score"));
                }
            }
        }
        if let Some(rule) = self.draw
            && scores.len() >= 2 * rule.after_move
            && held(rule.moves, &|score| score.abs() <= rule.score)
        {
            return Some((None, "adjudicated by score"));
        }
        (scores.len() >= 2 * self.max_moves).then_some((None, "adjudicated by length"))
    }

    pub(super) fn identity(&self, variant: Variant) -> serde_json::Value {
        let pieces = self.tables.as_ref().map(|tables| tables.max_pieces(variant));
        serde_json::json!({ "draw": self.draw, "resign": self.resign, "max_moves": self.max_moves, "tables": pieces })
    }
}
