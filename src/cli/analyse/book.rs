//! The user's book in an analysis: what it knows, and adding to it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use crate::book::draft::Draft;
use crate::book::examine::{Glance, as_game};
use crate::book::{Book, Known};
use crate::cli::book::shelf;
use crate::cli::common::note;
use crate::rules::{Game, Variant};
use crate::search::Report;
use crate::support::lock::lock;

/// Before this, some moves may have no score yet.
const LEAST_DEPTH: u32 = 2;

#[derive(clap::Args)]
pub(super) struct BookArgs {
    /// The book to show and to save to [default: your own, in the data folder]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// Analyse every move, and keep the result in the book
    #[arg(long, conflicts_with_all = ["searchmoves", "multipv", "draw_rules", "last_piece_loses"])]
    pub save: bool,
}

/// The books of a run. A batch may have positions of several games.
pub(super) struct Notebook<'a> {
    args: &'a BookArgs,
    books: Mutex<HashMap<Variant, Option<Arc<Book>>>>,
    drafts: Mutex<HashMap<Variant, (Draft, PathBuf)>>,
}

impl<'a> Notebook<'a> {
    pub fn new(args: &'a BookArgs) -> Self {
        Notebook { args, books: Mutex::default(), drafts: Mutex::default() }
    }

    /// The game to analyse. A book holds a position without its past, and under the usual rules. With
    /// `--save` this opens the book, so that a refusal comes before the search.
    pub fn prepare(&self, game: &Game) -> Result<Game> {
        if !self.args.save {
            return Ok(game.clone());
        }
        let usable = as_game(game.position()).filter(|_| !game.rules().last_piece_loses);
        let game = usable.context("--save needs a position in which play goes on under the usual rules")?;
        if let Entry::Vacant(slot) = lock(&self.drafts).entry(game.variant()) {
            let path = shelf::path_to_change(self.args.book.as_deref(), game.variant())?;
            // A thread of a batch's pool would take up other work while it waits, and that needs this lock.
            let opened =
                std::thread::scope(|scope| scope.spawn(|| Draft::open(&path, game.variant())).join());
            slot.insert((opened.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?, path));
        }
        Ok(game)
    }

    /// A fault in a book that was not asked for does not stop the analysis.
    pub fn known(&self, game: &Game) -> Result<Option<Known>> {
        let look_up = || -> Result<Option<Known>> {
            let book = self.book(game.variant())?.filter(|_| !game.rules().last_piece_loses);
            book.map_or(Ok(None), |book| book.look_up(game.position()))
        };
        match look_up() {
            Err(error) if self.args.book.is_none() => {
                note(format_args!("error: {error:#}"));
                Ok(None)
            }
            known => known,
        }
    }

    fn book(&self, variant: Variant) -> Result<Option<Arc<Book>>> {
        let mut books = lock(&self.books);
        if let Some(book) = books.get(&variant) {
            return Ok(book.clone());
        }
        let book = match &self.args.book {
            Some(path) => shelf::named(Some(path))?,
            None => shelf::own(variant)?,
        };
        book.iter().try_for_each(|book| shelf::check_game(book, variant))?;
        Ok(books.entry(variant).or_insert(book).clone())
    }

    /// Keeps the search of a game that [`Notebook::prepare`] gave, if that is wanted.
    pub fn keep(&self, game: &Game, report: &Report) -> Result<()> {
        let mut drafts = lock(&self.drafts);
        let Some((draft, _)) = drafts.get_mut(&game.variant()) else { return Ok(()) };
        if report.depth < LEAST_DEPTH {
            note(format_args!("The search of {} was too short to save.", game.position()));
            return Ok(());
        }
        draft.add(Glance::new(game.variant())?.node(game, report, report.nodes)?);
        draft.save()
    }

    pub fn close(&self) -> Result<()> {
        lock(&self.drafts).values_mut().try_for_each(|(draft, path)| {
            draft.finish()?;
            note(shelf::announce(draft, path));
            Ok(())
        })
    }
}
