//! `shashki perft`.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;

use rayon::prelude::*;

use super::common::{Outcome, VariantArg, note, thread_count, thread_pool};
use crate::notation::list;
use crate::rules::Position;

/// With more plies than this to go, a position's moves are shared among the threads.
const SHARED_ABOVE: u8 = 9;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Plies to count
    #[arg(value_parser = clap::value_parser!(u8).range(..=i64::from(Position::MAX_PERFT_DEPTH)))]
    depth: u8,
    /// The position
    #[arg(default_value = "startpos")]
    fen: String,
    /// Also print the count under each move
    #[arg(long)]
    divide: bool,
    /// Threads to count on
    #[arg(long, default_value_t = 1, value_parser = thread_count())]
    threads: usize,
    #[command(flatten)]
    game: VariantArg,
}

pub(super) fn run(args: &Args) -> Outcome {
    let position = list::read_line(args.game.variant, &args.fen)?.position;
    let pool = thread_pool(Some(args.threads))?;
    let leaves = |position: &Position, depth| pool.install(|| shared_count(position, depth));
    let mut out = io::stdout().lock();
    let started = Instant::now();
    let mut total = 0u64;
    if args.divide && args.depth > 0 {
        for mv in position.moves() {
            let count = leaves(&position.play(&mv), args.depth - 1);
            writeln!(out, "{mv}: {count}")?;
            total = total.saturating_add(count);
        }
    } else {
        total = leaves(&position, args.depth);
    }
    let seconds = started.elapsed().as_secs_f64();
    note(format_args!("{seconds:.3} s, {:.1} million leaves a second", total as f64 / seconds / 1e6));
    writeln!(out, "Nodes searched: {total}")?;
    Ok(ExitCode::SUCCESS)
}

fn shared_count(position: &Position, depth: u8) -> u64 {
    // Vigman's count comes from its two games' counts, which listing their product would undo.
    if depth <= SHARED_ABOVE || position.variant().is_doubled() {
        return position.perft(depth);
    }
    position.moves().par_iter().map(|mv| shared_count(&position.play(mv), depth - 1)).sum()
}
