//! Games counted up: for each engine, and for each two that meet.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::elo::{Elo, Pentanomial};
use super::played::{Effort, Forfeit, Played};
use super::{Sprt, Verdict};

/// One engine's results against one opponent, or against all.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pairing {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// A pair that repeats an earlier one move for move is no new evidence, and is left out.
    pub pairs: Pentanomial,
}

impl Pairing {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points.
    pub fn score(&self) -> Option<f64> {
        (self.games() > 0).then(|| (self.wins as f64 + self.draws as f64 / 2.0) / self.games() as f64)
    }

    pub fn elo(&self) -> Option<Elo> {
        Elo::of(&self.pairs)
    }

    fn add(&mut self, points: u8, earlier_in_new_pair: Option<u8>) {
        *[&mut self.losses, &mut self.draws, &mut self.wins][usize::from(points)] += 1;
        if let Some(earlier) = earlier_in_new_pair {
            self.pairs[usize::from(points + earlier)] += 1;
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Totals {
    pub name: String,
    pub results: Pairing,
    pub effort: Effort,
    forfeits: [u64; Forfeit::ALL.len()],
}

impl Totals {
    /// Every kind of forfeit with its count.
    pub fn forfeits(&self) -> impl Iterator<Item = (&'static str, u64)> {
        Forfeit::ALL.map(Forfeit::name).into_iter().zip(self.forfeits)
    }
}

pub(crate) struct Standings {
    pub engines: Vec<Totals>,
    /// For the engine that is listed earlier.
    pub pairings: BTreeMap<[usize; 2], Pairing>,
    pub games: u64,
    /// The games that repeat an earlier one of the same engines move for move.
    pub repeated_games: u64,
    /// The pairs since the last one that was new.
    pub repeats_in_a_row: u64,
    pub sprt: Option<Sprt>,
    /// The first verdict stands, whatever games come after it.
    pub verdict: Verdict,
    /// White's points and the fingerprint of each game whose pair is not complete.
    unpaired: HashMap<u64, (u8, u64)>,
    /// As fingerprints.
    games_seen: HashSet<u64>,
    pairs_seen: HashSet<[u64; 2]>,
}

impl Standings {
    pub fn new(names: impl IntoIterator<Item = String>, sprt: Option<Sprt>) -> Standings {
        let engines = names.into_iter().map(|name| Totals { name, ..Totals::default() }).collect();
        let (pairings, unpaired, games_seen, pairs_seen) = Default::default();
        Standings {
            engines,
            pairings,
            games: 0,
            repeated_games: 0,
            repeats_in_a_row: 0,
            sprt,
            verdict: Verdict::Undecided,
            unpaired,
            games_seen,
            pairs_seen,
        }
    }

    /// The first engine's results.
    pub fn first(&self) -> &Pairing {
        &self.engines[0].results
    }

    /// From 1, by score. Engines with equal scores share a rank.
    pub fn rank(&self, engine: &Totals) -> usize {
        1 + self.engines.iter().filter(|other| other.results.score() > engine.results.score()).count()
    }

    pub fn add(&mut self, game: &Played) {
        self.games += 1;
        let own = game.fingerprint();
        self.repeated_games += u64::from(!self.games_seen.insert(own));
        let (other_white, other) = self.unpaired.remove(&(game.number / 2)).unzip();
        if other.is_none() {
            self.unpaired.insert(game.number / 2, (game.white_points, own));
        }
        let is_new = other.map(|other| self.pairs_seen.insert([own.min(other), own.max(other)]));
        if let Some(is_new) = is_new {
            self.repeats_in_a_row = if is_new { 0 } else { self.repeats_in_a_row + 1 };
        }
        let other_white = other_white.filter(|_| is_new == Some(true));
        let points = [game.white_points, 2 - game.white_points];
        // The colours were the other way round in the pair's other game.
        let earlier = [other_white.map(|points| 2 - points), other_white];
        for side in 0..2 {
            let [own, opponent] = [game.players[side], game.players[1 - side]];
            let totals = &mut self.engines[own];
            totals.results.add(points[side], earlier[side]);
            totals.effort += game.efforts[side];
            if let Some(forfeit) = game.forfeit.filter(|_| points[side] == 0) {
                totals.forfeits[forfeit as usize] += 1;
            }
            if own < opponent {
                self.pairings.entry([own, opponent]).or_default().add(points[side], earlier[side]);
            }
        }
        if let (Some(test), Verdict::Undecided) = (self.sprt, self.verdict) {
            self.verdict = test.verdict(&self.first().pairs);
        }
    }
}
