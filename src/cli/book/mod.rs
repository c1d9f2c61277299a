//! `shashki book`.

mod chapter;
mod files;
mod games;
mod grow;
mod import;
pub(super) mod moves;
mod openings;
mod opponent;
mod page;
mod report;
pub(super) mod shelf;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::common::{Outcome, note};
use super::position::PositionArgs;
use crate::notation::pdn::ChosenRules;
use shelf::Shelf;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Create a book, or deepen it below some openings, where their results are most in doubt
    Grow(grow::Grow),
    /// For each opening: its verdict and difficulty, the moves that hold and lose, and the traps
    Report(report::Args),
    /// The tree of one player's openings with the book's verdicts, and where they have gone wrong
    Opponent(opponent::Args),
    /// List the moves that a book plays in a position, each with its share and its score
    List(List),
    /// Add other books, of any kind, to a grown one
    Merge(files::Merge),
    /// Write a grown book as a small file to play from
    Pack(files::Pack),
    /// Grow a book from the start position to a given size
    Build(grow::Build),
    /// Make a book from the games in a PDN file
    Import(import::Args),
}

#[derive(clap::Args)]
struct List {
    #[command(flatten)]
    position: PositionArgs,
    /// A book file [default: your own book, and then the built-in one]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> Outcome {
    match &args.action {
        Action::Grow(args) => grow::grow(args),
        Action::Report(args) => report::run(args),
        Action::Opponent(args) => opponent::run(args),
        Action::List(args) => list(args),
        Action::Merge(args) => files::merge(args),
        Action::Pack(args) => files::pack(args),
        Action::Build(args) => grow::build(args),
        Action::Import(args) => import::run(args),
    }
}

fn list(args: &List) -> Outcome {
    let named = shelf::named(args.book.as_deref())?;
    let usual = named.as_ref().map(|book| book.variant()).unwrap_or_default();
    let game = args.position.game_in(usual, ChosenRules::default())?;
    let Some(known) = Shelf::new(named, game.variant())?.look_up(game.position())? else {
        note("the position is not in the book");
        return Ok(ExitCode::SUCCESS);
    };
    let moves = known.played();
    let total: f64 = moves.iter().map(|entry| f64::from(entry.weight)).sum();
    for entry in &moves {
        let score = entry.shown_score().map(|score| format!("  {score}")).unwrap_or_default();
        let share = 100.0 * f64::from(entry.weight) / total;
        writeln!(io::stdout(), "{:<10} {share:>3.0}%{score}", entry.mv.to_string())?;
    }
    if moves.is_empty() {
        note("the book plays no move here, since all of them lose");
    }
    Ok(ExitCode::SUCCESS)
}
