//! Searches a position for a book: every move deeply, and once more at a glance.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result};

use super::entry::{Entry, Rating};
use super::graph::Node;
use super::key;
use super::value::{Bounds, Value};
use crate::rules::{Game, Move, Position, Variant};
use crate::search::{Control, Limits, Line, Platform, Report, Searcher, Setup};
use crate::support::interrupt;
use crate::tables::{Tables, Wdl};

/// A glance sees a piece left hanging, and a shot that starts with one sacrifice.
const GLANCE_DEPTH: u32 = 2;
/// A natural move is within this many hundredths of a man of the best, at a glance.
const NATURAL_MARGIN: i32 = 15;
/// A forced move needs little search, since the position after it gets one.
const FORCED_SHARE: u64 = 16;
const NODES_PER_MB: u64 = 16_000;
/// Every move gets a score within this many nodes.
const LEAST_LIMIT: u64 = 100_000;

/// The position as a game of its own, unless it is over, or in Vigman half over.
pub(crate) fn as_game(position: &Position) -> Option<Game> {
    let game = Game::from(*position);
    (game.outcome().is_none() && game.running_boards() == position.variant().lanes()).then_some(game)
}

fn line_of<'a>(report: &'a Report, position: &Position, mv: &Move) -> Option<&'a Line> {
    report.lines.iter().find(|line| position.same_move(&line.moves[0], mv))
}

fn value_of(line: &Line) -> Value {
    let bounds = line.result.map_or(Bounds::OPEN, |result| Bounds { least: result, most: result });
    Value::estimated(line.verdict.as_hundredths(), line.chances).within(bounds)
}

/// It has a searcher of its own, since a hash table that deep searches had filled would see too much.
pub(crate) struct Glance {
    searcher: Searcher,
    setup: Setup,
}

impl Glance {
    pub fn new(variant: Variant) -> Result<Glance> {
        Ok(Glance { searcher: Searcher::new(1)?, setup: Setup { lines: usize::MAX, ..Setup::new(variant) } })
    }

    /// What a book keeps of a search of `nodes`, which must have a line for every move.
    pub fn node(&mut self, game: &Game, report: &Report, nodes: u64) -> Result<Node> {
        let (position, seen) =
            (game.position(), self.searcher.think(&self.setup, game, &Limits::depth(GLANCE_DEPTH)));
        let best = seen.lines.iter().map(|line| line.verdict.as_hundredths()).max().unwrap_or(0);
        let rating = |(mv, _): &(Move, _)| {
            let value = value_of(line_of(report, position, mv)?);
            let natural = line_of(&seen, position, mv)?.verdict.as_hundredths() >= best - NATURAL_MARGIN;
            Some(Rating { searched: value, value, natural })
        };
        let moves = key::options(position).iter().map(rating).collect::<Option<Vec<_>>>();
        let entry = moves.map(|moves| Entry { nodes, least: Wdl::Loss, difficulty: 0, moves });
        let node = entry.and_then(|entry| Node::new(position, entry, true));
        node.with_context(|| format!("the search of {position} has left out a move"))
    }
}

/// One thread's means. Its hash table is kept, as a book's positions are near relatives.
pub(super) struct Examiner {
    searcher: Searcher,
    setup: Setup,
    glance: Glance,
    nodes: u64,
}

impl Examiner {
    pub fn new(variant: Variant, tables: Option<Arc<Tables>>, nodes: u64) -> Result<Examiner> {
        let searcher = Searcher::new((nodes / NODES_PER_MB).clamp(4, 128) as usize)?;
        let setup = Setup { tables, lines: usize::MAX, ..Setup::new(variant) };
        Ok(Examiner { searcher, setup, glance: Glance::new(variant)?, nodes })
    }

    /// Nothing if `time` or Ctrl-C ends the search before it has anything to say.
    pub fn examine(&mut self, game: &Game, time: Option<Duration>) -> Result<Option<Node>> {
        let nodes = if game.position().moves().len() > 1 { self.nodes } else { self.nodes / FORCED_SHARE };
        // An iteration that is cut off is wasted, so the last one starts early and may run over.
        let limits = Limits {
            soft_nodes: Some(nodes / 3 * 2),
            move_time: time,
            ..Limits::nodes(nodes.saturating_mul(3).max(LEAST_LIMIT))
        };
        let poll = |control: &Control| {
            if interrupt::catch().load(Relaxed) {
                control.stop();
            }
        };
        let control = Control::on(Platform { poll, ..Platform::default() });
        let report = self.searcher.run(&self.setup, game, &limits, &control, None);
        let is_cut = control.is_stopped() || time.is_some_and(|time| report.elapsed >= time);
        if is_cut && report.depth <= GLANCE_DEPTH {
            return Ok(None);
        }
        self.glance.node(game, &report, if is_cut { report.nodes.min(nodes) } else { nodes }).map(Some)
    }
}
