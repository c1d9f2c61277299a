//! The review, the solver and the explorer, with limits that suit someone who waits at a board.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::tree::GameTree;
use crate::annotate::{DEFAULT_NODES, Reviewer};
use crate::notation::pdn::{Reader, Record};
use crate::rules::Position;
use crate::study::{self, Explorer, SolveLimits};
use crate::tables::Tables;

const SOLVER_NODES: u64 = 10_000_000;
const SOLVER_MEGABYTES: usize = 128;
/// The games that the explorer names for a position.
const NAMED_GAMES: usize = 30;

/// A review has no words in some of the page's languages, and then uses English.
pub(super) fn review(
    mut record: Record,
    language: &str,
    tables: Option<&Arc<Tables>>,
    stop: &dyn Fn() -> bool,
) -> Result<String> {
    let reviewer = Reviewer { nodes: DEFAULT_NODES, tables: tables.cloned(), keeps_rules: false };
    let review = reviewer.review_while(&record, &mut |_, _| !stop())?.context("the review was stopped")?;
    let exercises = review.to_json(&record)["exercises"].take();
    match language.parse() {
        Ok(language) => review.write_in(language, &mut record),
        Err(_) => review.write_into(&mut record),
    }
    Ok(json!({ "game": GameTree::of(record), "exercises": exercises }).to_string())
}

/// Solves the position at the end of the game. The proof comes as a `game` with variations.
pub(super) fn solve(
    record: &Record,
    tables: Option<&Arc<Tables>>,
    stop: &dyn Fn() -> bool,
) -> Result<String> {
    let limits =
        SolveLimits { nodes: Some(SOLVER_NODES), megabytes: SOLVER_MEGABYTES, ..SolveLimits::default() };
    let solution = study::solve(&record.game(), tables, &limits, stop)?;
    let (found, game) = (solution.to_json(), GameTree::of(solution.to_record()));
    Ok(json!({ "verdict": found["verdict"], "keys": found["keys"], "opinion": found["opinion"], "game": game }).to_string())
}

/// The body's first line is a variant and a FEN, and the rest is PDN. Games are numbered from 0.
pub(super) fn explore(body: &[u8], stop: &dyn Fn() -> bool) -> Result<String> {
    let (heading, games) = body.split_at(body.iter().position(|&byte| byte == b'\n').unwrap_or(body.len()));
    let (variant, fen) =
        str::from_utf8(heading)?.split_once(' ').context("a variant and a FEN must come first")?;
    let variant = variant.parse()?;
    let mut explorer = Explorer::new(Position::from_fen(variant, fen)?, NAMED_GAMES);
    for (number, game) in (0..).zip(Reader::new(games, variant)) {
        ensure!(!stop(), "the count was stopped");
        explorer.add(0, number, &game?);
    }
    Ok(explorer.to_json().to_string())
}
