//! `shashki book`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use clap::value_parser;

use super::common::{EncodingArg, Outcome, VariantArg, note, thread_count, thread_pool};
use super::pdn::open_input;
use super::position::PositionArgs;
use crate::book::Book;
use crate::book::from_games::Collector;
use crate::book::grow::Growth;
use crate::notation::pdn::{ChosenRules, GameResult, Reader};
use crate::rules::Variant;
use crate::search::Verdict;
use crate::support::files::{Kind, Output};
use crate::support::{interrupt, progress};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Build a book by search; run it again to resume, or with more positions to extend it
    Build(Build),
    /// Build a book from the games in a PDN file
    Import(Import),
    /// List a position's book moves, each with its share and its score
    List(List),
}

#[derive(clap::Args)]
struct Build {
    /// The book file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Positions in the finished book
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    positions: u32,
    /// Nodes to search in each
    #[arg(long, default_value_t = 1_000_000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// How much worse than the best a book move may be, in hundredths of a man
    #[arg(long, default_value_t = 6, value_parser = value_parser!(u8).range(..100))]
    margin: u8,
    /// Threads to search on [default: one a core]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
    #[command(flatten)]
    game: VariantArg,
}

#[derive(clap::Args)]
struct Import {
    /// The games, or - for standard input
    file: PathBuf,
    /// The book file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Plies to take from each game
    #[arg(long, default_value_t = 16)]
    plies: usize,
    /// Games that must have played a move
    #[arg(long, default_value_t = 2)]
    min_games: u32,
    /// The game [default: that of the file's first game, or russian if its tags name none]
    #[arg(long, value_enum, ignore_case = true)]
    variant: Option<Variant>,
    #[command(flatten)]
    text: EncodingArg,
}

#[derive(clap::Args)]
struct List {
    #[command(flatten)]
    position: PositionArgs,
    /// A book file [default: the built-in Russian book]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> Outcome {
    match &args.action {
        Action::Build(args) => build(args),
        Action::Import(args) => import(args),
        Action::List(args) => list(args),
    }
}

fn build(args: &Build) -> Outcome {
    Output::claim(&args.out, Kind::BOOK, &[])?;
    let positions = args.positions as usize;
    let growth =
        Growth { variant: args.game.variant, positions, nodes: args.nodes, margin: args.margin.into() };
    let (bar, stop) = (progress::bar(args.positions.into(), "positions"), interrupt::catch());
    let book = thread_pool(args.threads)?.install(|| growth.run(&args.out, &bar, stop))?;
    bar.finish_and_clear();
    announce(&book, &args.out)?;
    Ok(ExitCode::from(if stop.load(Relaxed) { interrupt::EXIT_STATUS } else { 0 }))
}

fn import(args: &Import) -> Outcome {
    let out = Output::claim(&args.out, Kind::BOOK, &[&args.file])?;
    let games = Reader::new(open_input(&args.file)?, args.variant.unwrap_or_default())
        .on_detection(super::collection::note_encoding(&args.file));
    let (mut variant, mut collector, mut all_good) = (args.variant, None, true);
    for (index, game) in games.encoding(args.text.encoding).enumerate() {
        let fault = match game.map(|record| (*variant.get_or_insert(record.start.variant()), record)) {
            Ok((variant, record)) if record.start.variant() == variant => {
                let collector = collector.get_or_insert_with(|| Collector::new(variant, args.plies));
                collector.add(
                    &record.game(),
                    if let GameResult::Win(winner) = record.result { Some(winner) } else { None },
                );
                continue;
            }
            Ok((variant, record)) => {
                format!("game {} is {}, not {variant}; see --variant", index + 1, record.start.variant())
            }
            Err(error) => format!("{error}{}", error.cause.advice()),
        };
        note(format_args!("error: {}: {fault}", args.file.display()));
        all_good = false;
    }
    let Some(collector) = collector else { anyhow::bail!("{} holds no good game", args.file.display()) };
    let book = collector.finish(args.min_games)?;
    anyhow::ensure!(
        book.len() > 0,
        "no move of {} was played in {} games or more",
        args.file.display(),
        args.min_games
    );
    out.write(&book.to_bytes()?)?;
    announce(&book, &args.out)?;
    Ok(ExitCode::from(u8::from(!all_good)))
}

fn announce(book: &Book, path: &Path) -> Result<()> {
    Ok(writeln!(io::stdout(), "{} holds {} positions", path.display(), book.len())?)
}

fn list(args: &List) -> Outcome {
    let book = args.book.as_deref().map(Book::load).transpose()?.map_or_else(Book::built_in, Arc::new);
    let game = args.position.game_in(book.variant, ChosenRules::default())?;
    anyhow::ensure!(
        book.variant == game.variant(),
        "the book is for {}, not {}",
        book.variant,
        game.variant()
    );
    let moves = book.moves(game.position());
    let total: f64 = moves.iter().map(|entry| f64::from(entry.weight)).sum();
    for entry in &moves {
        let score = entry.score.map(|score| format!("  {}", Verdict::Hundredths(score))).unwrap_or_default();
        writeln!(
            io::stdout(),
            "{:<10} {:>3.0}%{score}",
            entry.mv.to_string(),
            100.0 * f64::from(entry.weight) / total
        )?;
    }
    if moves.is_empty() {
        note("the position is not in the book");
    }
    Ok(ExitCode::SUCCESS)
}
