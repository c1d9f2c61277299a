//! `shashki book merge` and `book pack`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};

use super::shelf;
use crate::book::Book;
use crate::book::draft::Draft;
use crate::book::store::Reader;
use crate::cli::common::{Outcome, note};
use crate::support::database::is_database;
use crate::support::files::{Kind, Output, is_same};

#[derive(clap::Args)]
pub(super) struct Merge {
    /// The book to add to, or to create
    file: PathBuf,
    /// The books to take in; they stay as they are
    #[arg(required = true)]
    others: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct Pack {
    /// A grown book
    file: PathBuf,
    /// The packed book to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub(super) fn merge(args: &Merge) -> Outcome {
    let mut variant = shelf::variant_of(Some(&args.file));
    for other in &args.others {
        ensure!(!is_same(&args.file, other), "{} cannot be merged into itself", other.display());
        let book = Book::load(other)?;
        let wanted = *variant.get_or_insert(book.variant());
        shelf::check_game(&book, wanted).with_context(|| format!("cannot merge {}", other.display()))?;
    }
    let mut draft = Draft::open(&args.file, variant.unwrap_or_default())?;
    args.others.iter().try_for_each(|other| draft.merge(other))?;
    draft.finish()?;
    writeln!(io::stdout(), "{}", shelf::announce(&draft, &args.file))?;
    Ok(ExitCode::SUCCESS)
}

pub(super) fn pack(args: &Pack) -> Outcome {
    let (out, name) = (Output::claim(&args.out, Kind::BOOK, &[&args.file])?, args.file.display());
    Book::load(&args.file)?;
    ensure!(is_database(&args.file), "{name} is not a grown book, so it is small already");
    let book = Reader::open(&args.file, true).with_context(|| format!("cannot use {name}"))?;
    let (bytes, count) = crate::book::pack::pack(&book).with_context(|| format!("cannot pack {name}"))?;
    ensure!(count > 0, "{name} has no grown position");
    out.write(&bytes)?;
    if book.weighted_positions()? > 0 {
        note("The moves that have only weights are left out.");
    }
    writeln!(io::stdout(), "{} holds {count} positions", args.out.display())?;
    Ok(ExitCode::SUCCESS)
}
