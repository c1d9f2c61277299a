//! Which books a command reads: the one that is named, or else the user's own and the built-in one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::book::draft::Draft;
use crate::book::{Book, Known};
use crate::rules::{Position, Variant};
use crate::support::home;

fn own_path(variant: Variant) -> Option<PathBuf> {
    Some(home::data_folder()?.join("books").join(format!("{variant}.book")))
}

/// The file that is named, or else the user's own book for a game, whose folder is then made.
pub(in crate::cli) fn path_to_change(named: Option<&Path>, variant: Variant) -> Result<PathBuf> {
    if let Some(path) = named {
        return Ok(path.into());
    }
    let path = own_path(variant).context("this user has no data folder; name one in SHASHKI_HOME")?;
    path.parent()
        .map(std::fs::create_dir_all)
        .transpose()
        .with_context(|| format!("cannot write {}", path.display()))?;
    Ok(path)
}

/// The game of a book that may not exist yet. A file that cannot be read is refused later, by [`Draft`].
pub(super) fn variant_of(path: Option<&Path>) -> Option<Variant> {
    Some(Book::load(path?).ok()?.variant())
}

pub(in crate::cli) fn announce(draft: &Draft, path: &Path) -> String {
    format!("{} holds {} positions", path.display(), draft.positions())
}

pub(in crate::cli) fn named(path: Option<&Path>) -> Result<Option<Arc<Book>>> {
    Ok(path.map(Book::load).transpose()?.map(Arc::new))
}

pub(in crate::cli) fn own(variant: Variant) -> Result<Option<Arc<Book>>> {
    named(own_path(variant).filter(|path| path.exists()).as_deref())
}

pub(in crate::cli) fn check_game(book: &Book, variant: Variant) -> Result<()> {
    ensure!(book.variant() == variant, "the book is for {}, not {variant}", book.variant());
    Ok(())
}

/// The first book that has a position speaks for it.
pub(super) struct Shelf(Vec<Arc<Book>>);

impl Shelf {
    pub fn new(named: Option<Arc<Book>>, variant: Variant) -> Result<Shelf> {
        let books = match named {
            Some(book) => vec![book],
            None => own(variant)?.into_iter().chain(Book::built_in_for(variant)).collect(),
        };
        ensure!(
            !books.is_empty(),
            "there is no {variant} book yet; `shashki book grow --variant {variant}` makes one"
        );
        books.iter().try_for_each(|book| check_game(book, variant))?;
        Ok(Shelf(books))
    }

    pub fn look_up(&self, position: &Position) -> Result<Option<Known>> {
        self.0.iter().find_map(|book| book.look_up(position).transpose()).transpose()
    }

    /// As [`Shelf::look_up`], but only if there is a verdict for every move.
    pub fn graded(&self, position: &Position) -> Result<Option<Known>> {
        let graded = |book: &Arc<Book>| Ok(book.look_up(position)?.filter(|known| known.grade.is_some()));
        self.0.iter().find_map(|book| graded(book).transpose()).transpose()
    }
}
