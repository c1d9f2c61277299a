//! What is kept of a finished game. These types are the format of the state file.

use std::borrow::Cow;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::AddAssign;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::notation::pdn::{Reader, Style};
use crate::rules::Variant;

/// The ways to lose other than on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Forfeit {
    Time,
    IllegalMove,
    Crash,
    Hang,
    Flood,
}

impl Forfeit {
    pub const ALL: [Forfeit; 5] =
        [Forfeit::Time, Forfeit::IllegalMove, Forfeit::Crash, Forfeit::Hang, Forfeit::Flood];

    /// The key in JSON.
    pub fn name(self) -> &'static str {
        ["time", "illegal_move", "crash", "hang", "flood"][self as usize]
    }

    /// The value of the `Termination` tag, from the PGN standard's list.
    pub(super) fn termination(self) -> &'static str {
        match self {
            Forfeit::Time => "time forfeit",
            Forfeit::IllegalMove | Forfeit::Flood => "rules infraction",
            Forfeit::Crash | Forfeit::Hang => "abandoned",
        }
    }
}

/// The mean of what an engine reports for some of its moves.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mean {
    sum: u64,
    count: u64,
}

impl Mean {
    pub(super) fn of(sample: Option<u64>) -> Mean {
        Mean { sum: sample.unwrap_or(0), count: sample.is_some().into() }
    }

    pub fn value(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum as f64 / self.count as f64)
    }
}

impl AddAssign for Mean {
    fn add_assign(&mut self, other: Mean) {
        *self =
            Mean { sum: self.sum.saturating_add(other.sum), count: self.count.saturating_add(other.count) };
    }
}

/// One engine's work, in a move, a game or a match.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Effort {
    pub moves: u64,
    pub micros: u64,
    /// Moves that only the time margin saved.
    pub overruns: u64,
    pub depth: Mean,
    pub nps: Mean,
}

impl AddAssign for Effort {
    fn add_assign(&mut self, other: Effort) {
        self.moves = self.moves.saturating_add(other.moves);
        self.micros = self.micros.saturating_add(other.micros);
        self.overruns = self.overruns.saturating_add(other.overruns);
        self.depth += other.depth;
        self.nps += other.nps;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Played {
    /// The game's place in the whole match, from 0. Games `2n` and `2n + 1` are a pair.
    pub number: u64,
    /// White and Black, as places in the list of engines.
    pub players: [usize; 2],
    /// 2 if White won, 1 for a draw, 0 if Black won.
    pub white_points: u8,
    /// How the loser forfeited, if it did.
    pub forfeit: Option<Forfeit>,
    pub reason: String,
    /// White's and Black's.
    pub efforts: [Effort; 2],
    pub pdn: String,
    /// Stands for the text once that has been dropped.
    #[serde(skip)]
    pub(super) fingerprint: Option<u64>,
}

impl Played {
    /// The state always has the standard style, so that shards merge whichever each has written.
    pub fn pdn_in(&self, style: Style) -> Result<Cow<'_, str>> {
        if style == Style::Standard {
            return Ok(self.pdn.as_str().into());
        }
        let damaged = || format!("game {} is damaged", self.number + 1);
        let record = Reader::new(self.pdn.as_bytes(), Variant::default()).next().with_context(damaged)?;
        Ok(record.with_context(damaged)?.display(style).to_string().into())
    }

    /// All that the standings need, in little memory.
    pub fn without_text(self) -> Played {
        Played { fingerprint: Some(self.fingerprint()), pdn: String::new(), ..self }
    }

    /// The same for games in which the same engines made the same moves from the same position.
    pub(super) fn fingerprint(&self) -> u64 {
        self.fingerprint.unwrap_or_else(|| {
            let play = self.play().unwrap_or_else(|| self.pdn.clone());
            BuildHasherDefault::<DefaultHasher>::new().hash_one((self.players, self.white_points, play))
        })
    }

    /// The end of the opening and the engines' moves, which are those with comments. They are taken
    /// from the text, because a state file keeps them nowhere else.
    fn play(&self) -> Option<String> {
        let record = Reader::new(self.pdn.as_bytes(), Variant::default()).next()?.ok()?;
        let opening = record.main.nodes.iter().take_while(|node| node.comments.is_empty()).count();
        let moves = record.main.moves().skip(opening).map(|mv| format!(" {mv}"));
        Some(record.game_at(opening)?.position().to_string() + &moves.collect::<String>())
    }
}
