//! The command line: arguments and printing.

mod analyse;
mod annotate;
mod arena;
mod batch;
mod bench;
mod book;
mod collection;
mod columns;
mod common;
mod diagram;
mod endings;
mod exercises;
mod explore;
mod filter;
mod gui;
mod ordered;
mod pdn;
mod perft;
mod position;
mod solve;
mod tables;
mod train;
mod worksheet;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::protocol::{self, Dialect};
use common::{Outcome, Usage};

/// An engine for Russian draughts and six related games.
///
/// With no command it speaks its engine protocol (UCI, or Hub) on standard input and output.
#[derive(Parser)]
#[command(name = "shashki", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Analyse a position, showing the best lines as they deepen
    #[command(visible_alias = "analyze")]
    Analyse(analyse::Args),
    /// Open a board in the browser, to play and to analyse
    Gui(gui::Args),
    /// Review the games of a PDN file: scores, marks for mistakes, and the better lines
    Annotate(annotate::Args),
    /// Prove a composition: its keys, its duals and the answer to every defence
    Solve(solve::Args),
    /// Show the moves that were played in a position, and the games
    Explore(explore::Args),
    /// Find proved and graded exercises, in a file of games or by self-play
    Exercises(exercises::Args),
    /// Make a printable page of exercises, with the answers checked and set apart
    Worksheet(worksheet::Args),
    /// Draw a position as SVG
    Diagram(diagram::Args),
    /// Play a match or a tournament between engines
    Match(arena::MatchArgs),
    /// Combine the shards of a match into one result
    Merge(arena::MergeArgs),
    /// Check a file of games and write it out as clean PDN 3.0
    Pdn(pdn::Args),
    /// Grow an opening book, and report which moves hold and where the traps are
    Book(book::Args),
    /// Build, verify and probe endgame tables
    Tables(tables::Args),
    /// Play, train and tune: the pipeline that makes the evaluation
    Train(train::Args),
    /// Count the leaves of the move tree
    Perft(perft::Args),
    /// Run a fixed search, to compare speed and to fingerprint the engine's play
    Bench(bench::Args),
    /// Speak the Hub protocol on standard input and output
    Hub,
    /// Print a completion script for a shell
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

/// Runs the command in the process's arguments. Only the binary is meant to call this.
pub fn run() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    Cli::parse().command.map_or_else(|| serve(None), dispatch).unwrap_or_else(|error| report(&error))
}

fn dispatch(command: Command) -> Outcome {
    match command {
        Command::Analyse(args) => analyse::run(&args),
        Command::Gui(args) => gui::run(args),
        Command::Annotate(args) => annotate::run(&args),
        Command::Solve(args) => solve::run(&args),
        Command::Explore(args) => explore::run(&args),
        Command::Exercises(args) => exercises::run(&args),
        Command::Worksheet(args) => worksheet::run(&args),
        Command::Diagram(args) => diagram::run(&args),
        Command::Book(args) => book::run(&args),
        Command::Bench(args) => bench::run(&args),
        Command::Hub => serve(Some(Dialect::Hub)),
        Command::Match(args) => arena::run_match(args),
        Command::Merge(args) => arena::run_merge(args),
        Command::Pdn(args) => pdn::run(args),
        Command::Tables(args) => tables::run(args),
        Command::Train(args) => train::run(args),
        Command::Perft(args) => perft::run(&args),
        Command::Completions { shell } => completions(shell),
    }
}

fn serve(dialect: Option<Dialect>) -> Outcome {
    protocol::serve(io::BufReader::new(io::stdin()), io::stdout(), dialect)?;
    Ok(ExitCode::SUCCESS)
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "shashki", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

fn report(error: &anyhow::Error) -> ExitCode {
    let reader_left =
        error.downcast_ref::<io::Error>().is_some_and(|io| io.kind() == io::ErrorKind::BrokenPipe);
    if reader_left {
        return ExitCode::SUCCESS;
    }
    common::note(format_args!("error: {error:#}"));
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}
