//! All that decides the games of a match, and their order.

use serde_json::{Value, json};

use super::{Adjudication, Openings, Player};
use crate::rules::{Rules, Variant};
use crate::support::shard::Shard;

/// With few openings, engines that do vary can repeat a few pairs by chance.
const FEWEST_REPEATS: u64 = 20;

/// Who meets whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    RoundRobin,
    /// The first engine meets each of the others.
    Gauntlet,
}

pub(crate) struct Plan {
    pub players: Vec<Player>,
    pub format: Format,
    pub variant: Variant,
    pub rules: Rules,
    pub openings: Openings,
    pub adjudication: Adjudication,
    pub rounds: u64,
    pub shard: Shard,
}

/// A game to be played.
#[derive(Clone, Copy)]
pub(super) struct Fixture {
    pub number: u64,
    pub round: u64,
    /// White and Black.
    pub players: [usize; 2],
}

impl Plan {
    fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.players.len();
        let firsts = if self.format == Format::Gauntlet { 1 } else { count };
        (0..firsts).flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }

    /// This shard's games. They go round by round, so that more rounds change no earlier number.
    pub(super) fn fixtures(&self) -> impl Iterator<Item = Fixture> + Send + use<> {
        let (pairings, shard) = (self.pairings(), self.shard);
        let per_round = pairings.len() as u64;
        (0..self.rounds * per_round).filter(move |&pair| shard.owns(pair)).flat_map(move |pair| {
            let ([first, second], round) = (pairings[(pair % per_round) as usize], pair / per_round);
            [
                Fixture { number: 2 * pair, round, players: [first, second] },
                Fixture { number: 2 * pair + 1, round, players: [second, first] },
            ]
        })
    }

    /// How many games this shard has.
    pub fn games(&self) -> u64 {
        let pairs = self.rounds * self.pairings().len() as u64;
        2 * ((pairs + u64::from(self.shard.count - self.shard.index)) / u64::from(self.shard.count))
    }

    /// The rounds that can bring new games, where that is known beforehand.
    pub fn fresh_rounds(&self) -> Option<u64> {
        (!self.players.iter().any(Player::may_vary)).then_some(self.openings.count() as u64)
    }

    /// Whether so many pairs in a row have been repeats that no new one is to be expected.
    pub fn is_used_up(&self, repeats_in_a_row: u64) -> bool {
        repeats_in_a_row >= (self.pairings().len() as u64 * self.openings.count() as u64).max(FEWEST_REPEATS)
    }

    /// What two runs must share for their games to count together.
    pub(super) fn identity(&self) -> Value {
        json!({
            "variant": self.variant.name(),
            "draw_rules": self.rules.draws.name(),
            "last_piece_loses": self.rules.last_piece_loses,
            "engines": self.players.iter().map(Player::identity).collect::<Vec<_>>(),
            "pairings": self.pairings(),
            "openings": format!("{} with checksum {:08x}", self.openings.count(), self.openings.checksum()),
            "adjudication": self.adjudication.identity(self.variant),
        })
    }
}
