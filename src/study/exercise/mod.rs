//! Exercises: positions in which just one move wins, or just one saves the game, proved and graded.
//!
//! The [`finder`] takes them from a game, or from the [`sparring`] of two weak players. It gives each
//! a [`level`] and a [`theme`], and a [`collection`] keeps those of many games apart and in balance.
//! All the work is bounded by nodes, so the same input gives the same exercises.

mod collection;
mod finder;
mod level;
mod sparring;
mod theme;

use serde_json::{Value, json};

pub(crate) use collection::{Collection, Wanted};
pub(crate) use finder::Finder;
pub(crate) use level::LEVELS;
pub(crate) use theme::{Kind, Theme};

use super::lines::names;
use crate::rules::{Move, Position, Rules};
use crate::tables::Wdl;

#[derive(Clone, Debug)]
pub(crate) struct Exercise {
    pub start: Position,
    pub rules: Rules,
    /// What the side to move gets: a win or a draw.
    pub goal: Wdl,
    /// From 1 to [`LEVELS`].
    pub level: u8,
    pub kind: Kind,
    pub theme: Theme,
    /// The moves of both sides, until the result is plain to see.
    pub solution: Vec<Move>,
    /// For each of those, all the other moves that are as good. The key and the replies have none.
    pub accepted: Vec<Vec<Move>>,
    pub origin: Origin,
}

/// Where in a game an exercise arose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    /// The plies before it.
    pub ply: usize,
    /// The opponent's last move, if that gave the win away.
    pub mistake: Option<Move>,
    /// Whether the game avoided that mistake, and so never had the position.
    pub is_trap: bool,
    /// The move that the game went on with.
    pub played: Option<Move>,
}

impl Exercise {
    /// Whether the game went on with the key.
    pub fn was_found(&self) -> bool {
        self.origin.played.is_some_and(|played| self.start.same_move(&played, &self.solution[0]))
    }

    /// `docs/exercises.md` lists the fields.
    pub fn to_json(&self) -> Value {
        json!({
            "ply": self.origin.ply,
            "fen": self.start.to_string(),
            "played": self.was_found(),
            "solution": names(&self.solution),
            "accepted": self.accepted.iter().map(|moves| names(moves)).collect::<Value>(),
            "result": self.goal.to_string(),
            "level": self.level,
            "kind": self.kind.code(),
            "theme": self.theme.code(),
            "mistake": self.origin.mistake.map(|mv| mv.to_string()),
            "trap": self.origin.is_trap,
        })
    }
}
