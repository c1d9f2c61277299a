//! What a search has found.

use std::cmp::Reverse;
use std::time::Duration;

use super::Setup;
use super::score::{COUNTED_WIN, Score, Verdict};
use crate::rules::{Game, Move, Route};

/// In Vigman's sum, a won board counts as this much.
const WON_LANE: Score = 1500;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Line {
    /// In the search's own units.
    pub score: Score,
    pub verdict: Verdict,
    /// The expected wins, draws and losses in a thousand games.
    pub chances: [u32; 3],
    /// Never empty.
    pub moves: Vec<Move>,
}

impl Line {
    /// The moves in the written notation, with spaces between.
    pub fn text(&self) -> String {
        self.moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Report {
    pub depth: u32,
    pub deepest: u32,
    pub nodes: u64,
    pub table_hits: u64,
    /// Per mille.
    pub hash_full: u32,
    pub elapsed: Duration,
    /// Best first; empty only without a legal move.
    pub lines: Vec<Line>,
}

impl Report {
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first().map(|line| line.moves[0])
    }

    pub fn expected_reply(&self) -> Option<Move> {
        self.lines.first()?.moves.get(1).copied()
    }

    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)) as u64
    }
}

/// A line on one board.
pub(super) struct LaneLine {
    pub score: Score,
    pub routes: Vec<Route>,
}

/// The best lines of the whole game, from those of each board.
pub(super) fn combine(lanes: &[Vec<LaneLine>], game: &Game, only: &[Move], setup: &Setup) -> Vec<Line> {
    let mut choices: Vec<Vec<&LaneLine>> = lanes[0].iter().map(|line| vec![line]).collect();
    if let Some(second) = lanes.get(1) {
        choices = lanes[0].iter().flat_map(|a| second.iter().map(move |b| vec![a, b])).collect();
        let allowed =
            |mv: Move| only.is_empty() || only.iter().any(|other| game.position().same_move(other, &mv));
        choices.retain(|parts| allowed(turn(parts, 0)));
        // The sum is capped, so it may tie where the boards' own order does not; the sort is stable.
        choices.sort_by_key(|parts| Reverse(capped_sum(parts)));
    }
    let calibration = &setup.network.calibration;
    let line = |parts: &Vec<&LaneLine>| {
        let score = total(parts);
        let (verdict, chances) = (Verdict::new(score, calibration), calibration.per_mille(score));
        Line { score, verdict, chances, moves: turns(parts, game) }
    };
    choices.iter().take(setup.lines).map(line).collect()
}

fn capped_sum(parts: &[&LaneLine]) -> Score {
    parts.iter().map(|part| part.score.clamp(-WON_LANE, WON_LANE)).sum()
}

fn total(parts: &[&LaneLine]) -> Score {
    match parts {
        [only] => only.score,
        [a, b] if a.score.min(b.score) >= COUNTED_WIN => a.score.min(b.score),
        [a, b] if a.score.max(b.score) <= -COUNTED_WIN => a.score.max(b.score),
        _ => capped_sum(parts),
    }
}

fn turn(parts: &[&LaneLine], ply: usize) -> Move {
    let mut lanes = [None; 2];
    for route in parts.iter().filter_map(|part| part.routes.get(ply)) {
        lanes[route.lane()] = Some(*route);
    }
    Move { lanes }
}

/// The lines side by side, for as long as they make whole turns.
fn turns(parts: &[&LaneLine], game: &Game) -> Vec<Move> {
    let longest = parts.iter().map(|part| part.routes.len()).max().unwrap_or(0);
    let all = (0..longest).map(|ply| turn(parts, ply));
    if game.variant().lanes() == 1 {
        return all.collect();
    }
    let mut game = game.clone();
    all.take_while(|mv| {
        let legal = game.position().is_legal(mv);
        if legal {
            game.play(mv);
        }
        legal
    })
    .collect()
}
