//! `shashki bench`.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use super::common::{Outcome, VariantArg, thread_count, thread_pool};
use crate::engine::options::DEFAULT_HASH_MB;
use crate::eval::Kernel;
use crate::rules::{Game, Position, Rules, Variant};
use crate::search::{Control, Limits, MAX_DEPTH, Searcher, Setup};

const RUSSIAN_POSITIONS: &str = include_str!("bench.txt");
/// The other variants are searched from the start and from this many points of one line.
const STOPS: usize = 7;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The depth of each search
    #[arg(long, default_value_t = 14, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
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
    let mut setup = Setup::new(args.game.variant);
    if args.portable {
        setup.kernel = Kernel::PORTABLE;
    }
    let (pool, mut searcher) = (thread_pool(Some(args.threads))?, Searcher::new(DEFAULT_HASH_MB)?);
    let mut out = io::stdout().lock();
    writeln!(out, "{} arithmetic, depth {}", setup.kernel.name(), args.depth)?;
    let (mut nodes, mut elapsed) = (0, Duration::ZERO);
    for position in positions(args.game.variant)? {
        searcher.clear();
        let (game, limits) = (Game::new(position, Rules::default()), Limits::depth(args.depth));
        let report = pool
            .install(|| searcher.run(&setup, &game, &limits, args.threads, &Control::new(false), &mut None));
        (nodes, elapsed) = (nodes + report.nodes, elapsed + report.elapsed);
        writeln!(out, "{:>10}  {position}", report.nodes)?;
    }
    writeln!(out, "{nodes} nodes {:.0} nps", nodes as f64 / elapsed.as_secs_f64())?;
    Ok(ExitCode::SUCCESS)
}

fn positions(variant: Variant) -> anyhow::Result<Vec<Position>> {
    if variant == Variant::Russian {
        return RUSSIAN_POSITIONS.lines().map(|fen| Ok(Position::from_fen(variant, fen)?)).collect();
    }
    let next = |position: &Position| {
        let moves = position.moves();
        moves.get(moves.len() / 2).map(|mv| position.play(mv))
    };
    Ok(std::iter::successors(Some(Position::start(variant)), next).step_by(3).take(1 + STOPS).collect())
}
