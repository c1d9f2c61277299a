//! Builds a book by search, the likeliest positions first.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::{Book, BookMove};
use crate::rules::{Game, Position, Rules, Variant};
use crate::search::{Limits, Searcher, Setup};
use crate::support::files::write_atomically;

/// Positions searched at a time, whatever the number of threads, so that it cannot change the book.
const ROUND: usize = 16;
const MOST_MOVES: usize = 4;
/// What a ply costs a line, in hundredths of a man, against the loss from leaving the best move.
const PLY_COST: i32 = 3;
const SAVE_INTERVAL: Duration = Duration::from_secs(10);

pub(crate) struct Growth {
    pub variant: Variant,
    pub positions: usize,
    pub nodes: u64,
    /// A move may be this many hundredths of a man worse than the best.
    pub margin: i32,
}

/// The positions that book lines reach, cheapest line first.
#[derive(Default)]
struct Frontier {
    queue: BinaryHeap<Reverse<(i32, u64)>>,
    waiting: HashMap<u64, Position>,
    taken: HashSet<u64>,
}

impl Frontier {
    fn push(&mut self, cost: i32, position: Position) {
        let key = position.key();
        if !self.taken.contains(&key) && !position.moves().is_empty() {
            self.queue.push(Reverse((cost, key)));
            self.waiting.insert(key, position);
        }
    }

    fn pop(&mut self) -> Option<(i32, Position)> {
        loop {
            let Reverse((cost, key)) = self.queue.pop()?;
            if let Some(position) = self.waiting.remove(&key) {
                self.taken.insert(key);
                return Some((cost, position));
            }
        }
    }
}

impl Growth {
    /// Makes the book at `path`, or goes on with it, on the current rayon pool. The walk always
    /// starts again from the first position, and searches only those that the book lacks.
    pub fn run(&self, path: &Path, bar: &ProgressBar, stop: &AtomicBool) -> Result<Book> {
        let mut book = self.resume(path)?;
        let mut frontier = Frontier::default();
        frontier.push(0, Position::start(self.variant));
        let (mut saved, known) = (Instant::now(), book.len());
        let save =
            |book: &Book| if book.len() > known { write_atomically(path, &book.to_bytes()?) } else { Ok(()) };
        while !stop.load(Relaxed) {
            let room = ROUND.min(self.positions.saturating_sub(frontier.taken.len()));
            let round: Vec<_> = std::iter::from_fn(|| frontier.pop()).take(room).collect();
            if round.is_empty() {
                break;
            }
            let found: Vec<_> =
                round.par_iter().map(|(_, position)| self.moves(&book, position)).collect::<Result<_>>()?;
            for ((cost, position), moves) in round.iter().zip(found) {
                book.insert(position, moves);
                let moves = book.moves(position);
                let best = moves.iter().filter_map(|entry| entry.score).max().unwrap_or(0);
                for entry in &moves {
                    frontier
                        .push(cost + PLY_COST + best - entry.score.unwrap_or(best), position.play(&entry.mv));
                }
            }
            bar.inc(round.len() as u64);
            if saved.elapsed() > SAVE_INTERVAL {
                save(&book)?;
                saved = Instant::now();
            }
        }
        save(&book)?;
        Ok(book)
    }

    fn resume(&self, path: &Path) -> Result<Book> {
        let settings = format!("search of {} nodes, margin {}", self.nodes, self.margin);
        if !path.metadata().is_ok_and(|found| found.len() > 0) {
            return Ok(Book::new(self.variant, settings));
        }
        let book = Book::load(path)?;
        ensure!(
            book.variant == self.variant && book.settings == settings,
            "{} is another book ({}, {:?}); choose another file",
            path.display(),
            book.variant,
            book.settings
        );
        Ok(book)
    }

    fn moves(&self, book: &Book, position: &Position) -> Result<Vec<BookMove>> {
        let known = book.moves(position);
        if !known.is_empty() {
            return Ok(known);
        }
        let setup = Setup { lines: MOST_MOVES, ..Setup::new(self.variant) };
        let game = Game::new(*position, Rules::default());
        let report = Searcher::new(4)?.think(&setup, &game, &Limits::nodes(self.nodes));
        let scored: Vec<_> =
            report.lines.iter().map(|line| (line.moves[0], line.verdict.as_hundredths())).collect();
        let best = scored.iter().map(|&(_, score)| score).max().unwrap_or(0);
        let entry = |&(mv, score): &(_, i32)| {
            let slack = u32::try_from(self.margin - (best - score)).ok()?;
            Some(BookMove { mv, weight: 100 * (slack + 1) / (self.margin as u32 + 1), score: Some(score) })
        };
        Ok(scored.iter().filter_map(entry).collect())
    }
}
