//! A fixed search, whose node count is a fingerprint of the engine's play.

use std::fmt;
use std::time::Duration;

use super::api::Engine;
use crate::rules::{Game, Position, Variant};
use crate::search::{Control, Limits, Platform, Report};

pub(crate) const DEFAULT_DEPTH: u32 = 14;
const RUSSIAN_POSITIONS: &str = include_str!("bench.txt");
/// The other variants are searched from the start and from this many points of one line.
const STOPS: usize = 7;

/// It displays as `N nodes N nps`.
#[derive(Default)]
pub(crate) struct Totals {
    nodes: u64,
    elapsed: Duration,
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} nodes {:.0} nps", self.nodes, self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6))
    }
}

/// Searches each position as the first of a new game, without tables.
pub(crate) fn run(
    mut engine: Engine,
    variant: Variant,
    depth: u32,
    platform: Platform,
    mut each: impl FnMut(&Position, &Report),
) -> Totals {
    engine.set_tables(None);
    let mut totals = Totals::default();
    for position in positions(variant) {
        engine.new_game();
        let report =
            engine.search_with(&Game::from(position), &Limits::depth(depth), &Control::on(platform), |_| {});
        totals = Totals { nodes: totals.nodes + report.nodes, elapsed: totals.elapsed + report.elapsed };
        each(&position, &report);
    }
    totals
}

fn positions(variant: Variant) -> Vec<Position> {
    if variant == Variant::Russian {
        let read = |fen| Position::from_fen(variant, fen).expect("the tests run the bench");
        return RUSSIAN_POSITIONS.lines().map(read).collect();
    }
    let next = |position: &Position| {
        let moves = position.moves();
        moves.get(moves.len() / 2).map(|mv| position.play(mv))
    };
    std::iter::successors(Some(Position::start(variant)), next).step_by(3).take(1 + STOPS).collect()
}
