//! What the reports share: a chapter on one position, the mistakes below it, and its text and PDN.

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::moves::{score_json, score_text, verdict_name};
use super::openings::Opening;
use super::shelf::Shelf;
use crate::book::{BookMove, Known};
use crate::cli::columns::{self, printable};
use crate::notation::pdn::{Line, Node, Record};
use crate::rules::{Game, Move, Position};
use crate::study::judge::Judge;
use crate::study::lines::{names, numbered};
use crate::tables::{Tables, Wdl};

/// A refutation has at least this many plies, and a search of so many nodes carries it on past the book.
const REFUTATION_PLIES: usize = 5;
const REFUTATION_NODES: u64 = 200_000;
/// A line is followed through the book this far, to find where it comes to rest.
const LONGEST_LINE: usize = 20;
/// The glyph `?`.
pub(super) const BAD_MOVE: u8 = 2;

pub(super) struct Chapter {
    pub opening: Opening,
    pub summary: String,
    /// With its headings, unless it is empty.
    pub table: Vec<Vec<String>>,
    pub text_columns: usize,
    pub mistakes_heading: &'static str,
    pub mistakes: Vec<Mistake>,
    /// The moves for PDN, to which the mistakes are added.
    pub tree: Line,
    pub json: Value,
}

/// A move that spoils its side's result.
pub(super) struct Mistake {
    /// The moves from the chapter's position.
    pub path: Vec<Move>,
    /// Where they lead.
    pub position: Position,
    pub played: BookMove,
    /// The moves that keep the result.
    pub better: Vec<Move>,
    pub refutation: Vec<Move>,
    /// Where it was played.
    pub games: Vec<String>,
}

/// The moves whose verdict is that of the best.
pub(super) fn keepers(known: &Known) -> impl Iterator<Item = &BookMove> {
    known.moves.iter().filter(|entry| entry.verdict == known.moves[0].verdict)
}

/// A move, and the book's best play after it.
pub(super) fn best_line(shelf: &Shelf, position: &Position, first: Move) -> Result<Vec<Move>> {
    let (mut line, mut position) = (vec![first], position.play(&first));
    while line.len() < LONGEST_LINE
        && let Some(known) = shelf.graded(&position)?
    {
        line.push(known.moves[0].mv);
        position.advance(&known.moves[0].mv);
    }
    Ok(line)
}

pub(super) struct Refuter<'a> {
    pub shelf: &'a Shelf,
    pub tables: Option<Arc<Tables>>,
}

impl Refuter<'_> {
    pub fn mistake(
        &self,
        path: Vec<Move>,
        position: Position,
        known: &Known,
        played: &BookMove,
    ) -> Result<Mistake> {
        let mut judge = Judge::new(position.variant(), self.tables.as_ref(), REFUTATION_NODES)?;
        let line = best_line(self.shelf, &position, played.mv)?;
        let whole = judge.complete(&mut Game::from(position), &line, 1 + REFUTATION_PLIES, REFUTATION_NODES);
        let (better, refutation) =
            (keepers(known).map(|it| it.mv).collect(), whole.into_iter().skip(1).collect());
        Ok(Mistake { path, position, played: played.clone(), better, refutation, games: Vec::new() })
    }
}

impl Mistake {
    pub fn harm(&self) -> String {
        let harm = if self.played.verdict == Some(Wdl::Loss) { "loses" } else { "gives up the win" };
        format!("{harm} ({})", score_text(&self.played))
    }

    /// The sentences that follow the refutation.
    pub fn advice(&self) -> String {
        let games = if self.games.is_empty() {
            String::new()
        } else {
            format!(" Played in {}.", self.games.join("; ").trim_end_matches('.'))
        };
        format!("Better: {}.{games}", names(&self.better).join(", "))
    }

    pub fn to_json(&self) -> Value {
        json!({
            "line": names(&self.path),
            "fen": self.position.to_string(),
            "side": self.position.side().to_string().to_lowercase(),
            "move": self.played.mv.to_string(),
            "verdict": verdict_name(self.played.verdict),
            "score": self.played.shown_score().map(score_json),
            "refutation": names(&self.refutation),
            "better": names(&self.better),
        })
    }

    /// The moves up to and with the mistake.
    pub fn line(&self) -> Vec<Move> {
        [&self.path[..], &[self.played.mv]].concat()
    }
}

/// The last move of `path`, which starts at move `index` of `line`. What is missing is added.
fn node_from<'a>(line: &'a mut Line, index: usize, path: &[Move]) -> &'a mut Node {
    if index == line.nodes.len() {
        line.nodes.push(Node::new(path[0]));
    }
    if line.nodes[index].mv != path[0] {
        let variations = &mut line.nodes[index].variations;
        let place = variations.iter().position(|it| it.nodes[0].mv == path[0]).unwrap_or(variations.len());
        variations.resize_with(variations.len().max(place + 1), Line::default);
        node_from(&mut variations[place], 0, path)
    } else if path.len() > 1 {
        node_from(line, index + 1, &path[1..])
    } else {
        &mut line.nodes[index]
    }
}

/// The last move of a path that is not empty. What the tree lacks of it is added.
pub(super) fn node_at<'a>(tree: &'a mut Line, path: &[Move]) -> &'a mut Node {
    node_from(tree, 0, path)
}

impl Chapter {
    pub fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let Opening { name, position, first } = &self.opening;
        writeln!(out, "{}\nFen: {position}\n{}\n", printable(name), self.summary)?;
        if !self.table.is_empty() {
            columns::write(out, &self.table, self.text_columns)?;
            writeln!(out)?;
        }
        if !self.mistakes.is_empty() {
            writeln!(out, "{}:", self.mistakes_heading)?;
            for mistake in &self.mistakes {
                let line = mistake.line();
                let refutation = numbered(*first, line.len(), &mistake.refutation);
                writeln!(out, "  {}? {}", numbered(*first, 0, &line), mistake.harm())?;
                writeln!(out, "    {refutation}\n    {}", printable(&mistake.advice()))?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    pub fn record(&self) -> Record {
        let Opening { name, position, first } = &self.opening;
        let mut record =
            Record { main: self.tree.clone(), first_number: first.0 as u32 / 2, ..Record::new(*position) };
        record.set_tag("Event", name);
        record.main.comments.push(self.summary.clone());
        for mistake in &self.mistakes {
            let line = mistake.line();
            node_at(&mut record.main, &[&mistake.path[..], &mistake.better[..1]].concat());
            node_at(&mut record.main, &[&line[..], &mistake.refutation].concat());
            let node = node_at(&mut record.main, &line);
            node.nags = vec![BAD_MOVE];
            if node.comments.is_empty() {
                node.comments.push(mistake.harm());
            }
            node.comments.push(mistake.advice());
        }
        record
    }
}
