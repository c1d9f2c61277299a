//! `shashki bench`.

use std::io::{self, Write};
use std::process::ExitCode;

use super::common::{Outcome, VariantArg, thread_count};
use crate::engine::{Engine, bench};
use crate::eval::Kernel;
use crate::search::{MAX_DEPTH, Platform};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The depth of each search
    #[arg(long, default_value_t = bench::DEFAULT_DEPTH, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: u32,
    /// Threads; with more than one the count varies from run to run
    #[arg(long, default_value_t = 1, value_parser = thread_count())]
    threads: usize,
    /// Use the portable arithmetic, not the fastest that the processor has
    #[arg(long)]
    portable: bool,
    #[command(flatten)]
    game: VariantArg,
}

pub(super) fn run(args: &Args) -> Outcome {
    let mut engine = Engine::new()?;
    engine.set_threads(args.threads)?;
    if args.portable {
        engine.kernel = Kernel::Portable;
    }
    let mut out = io::stdout().lock();
    writeln!(out, "{} arithmetic, depth {}", engine.kernel.name(), args.depth)?;
    // A reader that has left is noticed by the last line.
    let totals =
        bench::run(engine, args.game.variant, args.depth, Platform::default(), |position, report| {
            let _ = writeln!(out, "{:>10}  {position}", report.nodes);
        });
    writeln!(out, "{totals}")?;
    Ok(ExitCode::SUCCESS)
}
