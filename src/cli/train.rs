//! `shashki train`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use clap::value_parser;

use super::common::{Outcome, Usage, VariantArg, note, thread_count, thread_pool};
use super::endings::open_tables;
use crate::eval::network::MAX_STAGES;
use crate::eval::{Calibration, Network};
use crate::rules::{Position, Variant};
use crate::search::{Params, Setup};
use crate::support::files::{Kind, Output};
use crate::support::shard::Shard;
use crate::support::{interrupt, progress};
use crate::tables::Tables;
use crate::train::openings::{Balance, Suite};
use crate::train::{fit, selfplay, settle, tune, untrained_network};

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Play games against itself into a folder; run it again to resume
    Play(Play),
    /// Train a network on such games, quantise it and write it out
    Fit(Fit),
    /// Fit a network's chances to results that tables and deep searches settle
    Calibrate(Calibrate),
    /// Tune the search's constants by self-play, and print them
    Tune(Tune),
    /// Print a suite of openings, a FEN a line
    Openings(Openings),
}

#[derive(clap::Args)]
struct Shared {
    #[command(flatten)]
    game: VariantArg,
    /// Fixes every random choice
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Threads to work on [default: one a core]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
}

impl Shared {
    fn single_board(&self) -> Result<Variant, Usage> {
        let (variant, single) = (self.game.variant, self.game.variant.spec().variant);
        if variant != single {
            return Err(Usage(format!("{variant} plays with {single}'s network and constants; train those")));
        }
        Ok(variant)
    }

    fn setup(&self, network: Option<&PathBuf>) -> anyhow::Result<Setup> {
        let mut setup = Setup::new(self.game.variant);
        if let Some(path) = network {
            setup.network = Arc::new(Network::adopt(path, self.game.variant)?);
        }
        Ok(setup)
    }
}

#[derive(clap::Args)]
struct Play {
    /// The folder for the games
    #[arg(long)]
    dir: PathBuf,
    /// Games in the whole run, over all shards
    #[arg(long, value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    games: u64,
    /// A move starts no new iteration after this many nodes
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Play one move in this many at random
    #[arg(long, value_name = "MOVES", default_value_t = selfplay::DEFAULT_EXPLORATION, value_parser = value_parser!(u32).range(2..))]
    explore: u32,
    /// The network that plays [default: the built-in one]
    #[arg(long)]
    network: Option<PathBuf>,
    /// Play with a network that only counts material, to start a variant from nothing
    #[arg(long, conflicts_with = "network")]
    untrained: bool,
    /// A folder of endgame tables, which label the endings exactly
    #[arg(long)]
    tables: Option<PathBuf>,
    /// Play only part I of N
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Args)]
struct Fit {
    /// Folders or files of games, the best first: of equal positions the first is kept
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The network file to write
    #[arg(long)]
    out: PathBuf,
    /// A network to go on from [default: random weights]
    #[arg(long)]
    from: Option<PathBuf>,
    /// A folder of endgame tables, from which to learn how to win against a lone king
    #[arg(long)]
    tables: Option<PathBuf>,
    /// Learn this many random positions of the tables too, by their exact results
    #[arg(long, default_value_t = 0, requires = "tables", value_parser = value_parser!(u32).range(..=200_000_000))]
    endings: u32,
    /// Give positions of at most these numbers of pieces weights of their own, as in 12,7 [default: as --from has]
    #[arg(long, value_name = "PIECES,…", value_parser = stages)]
    stages: Option<StageList>,
    /// Passes over the data
    #[arg(long, default_value_t = 8, value_parser = value_parser!(u32).range(1..))]
    epochs: u32,
    /// The highest learning rate
    #[arg(long, default_value_t = 0.004, value_parser = fraction)]
    rate: f32,
    /// Weight decay, which keeps the network from learning its data by heart
    #[arg(long, default_value_t = 0.05, value_parser = fraction)]
    decay: f32,
    /// The weight of the next position's target against this one's score: 0 learns scores, 1 results
    #[arg(long, default_value_t = 0.7, value_parser = fraction)]
    lambda: f32,
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Args)]
struct Calibrate {
    /// Folders or files of games, from which to take positions
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The network to calibrate
    #[arg(long)]
    network: PathBuf,
    /// The network file to write
    #[arg(long)]
    out: PathBuf,
    /// Positions to settle
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..=50_000))]
    positions: u32,
    /// Nodes of the searches whose scores are calibrated; those that settle results get six times as many
    #[arg(long, default_value_t = 100_000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// A folder of endgame tables, which settle results sooner and more surely
    #[arg(long)]
    tables: Option<PathBuf>,
    /// Threads to work on [default: one a core]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
    #[command(flatten)]
    game: VariantArg,
}

#[derive(clap::Args)]
struct Tune {
    /// Pairs of games
    #[arg(long, default_value_t = 10_000)]
    pairs: u64,
    /// Nodes a move
    #[arg(long, default_value_t = 5000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Constants to start from, as an earlier run printed them
    #[arg(long, value_name = "NAME=VALUE,…", default_value = "")]
    from: String,
    /// The network that plays [default: the built-in one]
    #[arg(long)]
    network: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Args)]
struct Openings {
    /// How many
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// Starts where one side is clearly better but not winning, instead of level ones
    #[arg(long)]
    unbalanced: bool,
    /// The most random plies before the captures that they lead to; the fewest is half of it
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u8).range(1..=60))]
    plies: u8,
    /// Nodes of the search that judges a start
    #[arg(long, default_value_t = 30_000)]
    nodes: u64,
    /// The network that judges [default: the built-in one]
    #[arg(long)]
    network: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

/// Under its own name, so that clap takes it for one value.
type StageList = Vec<u32>;

fn stages(text: &str) -> Result<StageList, String> {
    let numbers =
        text.split(',').map(|number| number.trim().parse().ok().filter(|pieces| (2..=40).contains(pieces)));
    let list = numbers
        .collect::<Option<StageList>>()
        .filter(|list| list.len() < MAX_STAGES && list.is_sorted_by(|a, b| a > b));
    list.ok_or(format!("give up to {} falling numbers from 40 to 2", MAX_STAGES - 1))
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("it must be a number from 0 to 1")
}

pub(super) fn run(args: Args) -> Outcome {
    match args.step {
        Step::Play(args) => thread_pool(args.shared.threads)?.install(|| play(args)),
        Step::Fit(args) => thread_pool(args.shared.threads)?.install(|| fit(args)),
        Step::Calibrate(args) => thread_pool(args.threads)?.install(|| calibrate(args)),
        Step::Tune(args) => thread_pool(args.shared.threads)?.install(|| tune(&args)),
        Step::Openings(args) => thread_pool(args.shared.threads)?.install(|| openings(&args)),
    }
}

/// Training uses tables only when told to, so that a recipe gives the same on every machine.
fn named_tables(folder: Option<&Path>) -> anyhow::Result<Option<Arc<Tables>>> {
    folder.map(|folder| open_tables(Some(folder))).transpose()
}

fn play(args: Play) -> Outcome {
    let (variant, seed) = (args.shared.single_board()?, args.shared.seed);
    let mut setup = args.shared.setup(args.network.as_ref())?;
    if args.untrained {
        setup.network = Arc::new(untrained_network(variant, seed));
    }
    setup.tables = named_tables(args.tables.as_deref())?;
    let run = selfplay::Run {
        variant,
        setup,
        games: args.games,
        nodes: args.nodes,
        exploration: args.explore,
        seed,
        shard: args.shard,
        folder: args.dir,
    };
    let (bar, stop, started) = (progress::bar(0, "games"), interrupt::catch(), Instant::now());
    let positions = run.play(&bar, stop)?;
    let saved = bar.position();
    bar.finish_and_clear();
    writeln!(io::stdout(), "{} games saved; {positions} new positions in {:.0?}", saved, started.elapsed())?;
    Ok(ExitCode::from(if stop.load(Relaxed) { interrupt::EXIT_STATUS } else { 0 }))
}

fn fit(args: Fit) -> Outcome {
    let Fit { data, out, from: start, tables, endings, stages, epochs, rate, decay, lambda, shared } = args;
    let plan = fit::Plan {
        variant: shared.single_board()?,
        data,
        start,
        tables: named_tables(tables.as_deref())?,
        endings: endings as usize,
        stages,
        epochs,
        rate,
        decay,
        lambda,
        seed: shared.seed,
    };
    let output = Output::claim(&out, Kind::NETWORK, plan.start.as_deref().as_slice())?;
    let bar = progress::bar(0, "positions");
    let on_epoch = |epoch: &fit::Epoch| {
        let fit::Epoch { number, positions, training_error, validation_error } = epoch;
        bar.suspend(|| note(format_args!("epoch {number}: {positions} positions, error {training_error:.6}, validation {validation_error:.6}")));
    };
    let network = plan.fit(&bar, interrupt::catch(), &on_epoch)?;
    bar.finish_and_clear();
    let Some(network) = network else { return Ok(ExitCode::from(interrupt::EXIT_STATUS)) };
    save(&network, &output, &out)
}

fn calibrate(args: Calibrate) -> Outcome {
    let output = Output::claim(&args.out, Kind::NETWORK, &[&args.network])?;
    let network = Arc::new(Network::load(&args.network, args.game.variant)?);
    let tables = named_tables(args.tables.as_deref())?;
    let setup = Setup { network: network.clone(), tables, ..Setup::new(network.variant) };
    let settling =
        settle::Settling { setup, data: args.data, starts: args.positions as usize, nodes: args.nodes };
    let bar = progress::bar(0, "positions");
    let calibration = settling.calibrate(&bar, interrupt::catch())?;
    bar.finish_and_clear();
    let Some(calibration) = calibration else { return Ok(ExitCode::from(interrupt::EXIT_STATUS)) };
    save(
        &Network { calibration, ..Network::new(network.variant, network.stages.clone()) },
        &output,
        &args.out,
    )
}

fn save(network: &Network, output: &Output, out: &Path) -> Outcome {
    output.write(&network.to_bytes())?;
    let Calibration { man, many, few } = network.calibration;
    let [many, few] = [many, few].map(|curve| format!("{} (spread {})", curve.even_odds, curve.spread));
    writeln!(
        io::stdout(),
        "wrote {}: a man is {man} units; half the positions are won at {many} with many pieces, {few} with few",
        out.display()
    )?;
    Ok(ExitCode::SUCCESS)
}

fn tune(args: &Tune) -> Outcome {
    let (variant, seed) = (args.shared.single_board()?, args.shared.seed);
    let mut setup = args.shared.setup(args.network.as_ref())?;
    setup.params = setup.params.with_changes(&args.from).map_err(Usage)?;
    let count = args.pairs.clamp(1, 2000) as usize;
    let suite = Suite {
        variant,
        setup: setup.clone(),
        balance: Balance::Unbalanced,
        count,
        plies: 6..=14,
        nodes: 3000,
        seed,
    };
    let openings: Vec<Position> = suite.generate(&progress::bar(count as u64, "openings"))?;
    let tuning = tune::Tuning { setup, openings, pairs: args.pairs, nodes: args.nodes, seed };
    let mut params = tuning.run(&progress::bar(args.pairs, "pairs"), interrupt::catch())?;
    let named =
        Params::KNOBS.iter().zip(params.values_mut()).map(|(knob, value)| format!("{}={value}", knob.name));
    writeln!(io::stdout(), "{}", named.collect::<Vec<_>>().join(","))?;
    Ok(ExitCode::SUCCESS)
}

fn openings(args: &Openings) -> Outcome {
    let plies = usize::from(args.plies);
    let suite = Suite {
        variant: args.shared.game.variant,
        setup: args.shared.setup(args.network.as_ref())?,
        balance: if args.unbalanced { Balance::Unbalanced } else { Balance::Balanced },
        count: args.count as usize,
        plies: plies.div_ceil(2)..=plies,
        nodes: args.nodes,
        seed: args.shared.seed,
    };
    let mut out = io::stdout().lock();
    for position in suite.generate(&progress::bar(args.count.into(), "openings"))? {
        writeln!(out, "{position}")?;
    }
    Ok(ExitCode::SUCCESS)
}
