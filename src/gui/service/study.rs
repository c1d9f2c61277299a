//! The review, the solver, exercises and the explorer, with limits that suit someone who waits at a board.

use std::cell::Cell;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::tree::{GameTree, read_record};
use super::{Caller, split_line};
use crate::annotate::{DEFAULT_NODES, Reviewer};
use crate::book::{Book, BookMove};
use crate::notation::pdn::{Reader, Record};
use crate::rules::{Position, Variant};
use crate::search::Verdict;
use crate::study::exercise::{Exercise, Finder, Wanted};
use crate::study::judge::Score;
use crate::study::{self, Explorer, SolveLimits};
use crate::support::message::{Argument, message};

const SOLVER_NODES: u64 = 10_000_000;
const SOLVER_MEGABYTES: usize = 128;
/// The games of self-play after which the search for an exercise is given up.
const MOST_GAMES: usize = 300;

/// The body's first line is the page's words for "Best play after", and the rest is the game.
pub(super) fn review(body: &[u8], caller: &Caller) -> Result<String> {
    let (label, tree) = split_line(body);
    let mut record = read_record(tree)?;
    let reviewer = Reviewer { nodes: DEFAULT_NODES, tables: caller.tables.clone(), keeps_rules: false };
    // The search for exercises counts as one more ply.
    let mut goes_on = |done, plies| {
        caller.progress(done as u64, plies as u64 + 1);
        !(caller.stop)()
    };
    let review = reviewer.review_while(&record, &mut goes_on)?.context("the review was stopped")?;
    goes_on(record.main.nodes.len(), record.main.nodes.len());
    let found = Finder::new(caller.tables.as_ref(), caller.stop).in_game(&record)?;
    review.write_labelled(str::from_utf8(label)?, &mut record);
    let exercises: Value = found.iter().map(Exercise::to_json).collect();
    Ok(json!({ "game": GameTree::of(record), "exercises": exercises }).to_string())
}

/// Solves the position at the end of the game. The proof comes as a `game` with variations, whose comments
/// are messages in JSON. The score of an `opinion` is White's, as every score on the page is.
pub(super) fn solve(record: &Record, caller: &Caller) -> Result<String> {
    let limits = SolveLimits {
        nodes: Some(SOLVER_NODES),
        megabytes: SOLVER_MEGABYTES,
        wording: |message| message.to_json().to_string(),
        ..SolveLimits::default()
    };
    let told = Cell::new(0);
    let stop = |used| {
        let percent = 100 * used / SOLVER_NODES;
        if told.replace(percent) != percent {
            caller.progress(percent, 100);
        }
        (caller.stop)()
    };
    let solution = study::solve_watched(&record.game(), caller.tables.as_ref(), &limits, &stop)?;
    let (found, game) = (solution.to_json(), GameTree::of(solution.to_record()));
    let opinion = solution.opinion.map(|opinion| {
        let (score, result) = (opinion.assessment.score.to_json(), opinion.assessment.score.result());
        json!({ "move": opinion.moves[0].to_string(), "score": score, "result": result.map(|it| it.to_string()) })
    });
    let answer = json!({
        "verdict": found["verdict"], "keys": found["keys"], "opinion": opinion, "game": game,
        "limit": found["limit"], "nodes": SOLVER_NODES, "megabytes": SOLVER_MEGABYTES,
    });
    Ok(answer.to_string())
}

/// A new exercise from self-play.
pub(super) fn exercise(variant: Variant, level: u8, caller: &Caller) -> Result<String> {
    let wanted = Wanted::new(Some(level), None, None);
    for _ in (0..MOST_GAMES).take_while(|_| Finder::suits(variant) && !(caller.stop)()) {
        let finder = Finder {
            wanted,
            most: 1,
            seed: fastrand::u64(..),
            ..Finder::new(caller.tables.as_ref(), caller.stop)
        };
        if let Some(exercise) = finder.in_self_play(variant)?.first() {
            return Ok(exercise.to_json().to_string());
        }
    }
    bail!(message!("no_exercise", "no exercise of that level was found; try another"))
}

/// A variant and a FEN.
fn position(line: &[u8]) -> Result<Position> {
    let (variant, fen) =
        str::from_utf8(line)?.split_once(' ').context("a variant and a FEN must come first")?;
    Ok(Position::from_fen(variant.parse()?, fen)?)
}

/// The moves of the user's own book in a [`position`], or else those of the built-in one.
pub(super) fn book(body: &[u8], caller: &Caller) -> Result<String> {
    let position = position(body)?;
    let books =
        (caller.own_book)(position.variant()).into_iter().chain(Book::built_in_for(position.variant()));
    let moves = books.map(|book| book.all_moves(&position)).find(|moves| !moves.is_empty());
    let row = |known: BookMove| {
        let score = known.shown_score().map(|score| match score {
            Verdict::Ends(plies) => Score::Ends(plies),
            Verdict::Hundredths(value) => Score::Hundredths(value),
        });
        json!({
            "move": known.mv.to_string(),
            "verdict": known.verdict.map_or("unclear".into(), |verdict| verdict.to_string()),
            "score": score.map(|score| score.for_side(position.side()).to_json()),
        })
    };
    Ok(moves.into_iter().flatten().map(row).collect::<Value>().to_string())
}

/// The body's first line is a [`position`], and the rest is PDN. Games are numbered from 0, and the
/// first `named` are listed.
pub(super) fn explore(body: &[u8], named: usize, caller: &Caller) -> Result<String> {
    let (heading, games) = split_line(body);
    let mut explorer = Explorer::new(position(heading)?, named);
    for (number, game) in (0..).zip(Reader::new(games, explorer.position.variant())) {
        ensure!(!(caller.stop)(), "the count was stopped");
        explorer.add(0, number, &game?);
    }
    Ok(explorer.to_json().to_string())
}
