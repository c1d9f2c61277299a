//! The arguments of `shashki train`.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use clap::value_parser;

use crate::cli::common::{Usage, VariantArg, thread_count};
use crate::eval::Network;
use crate::eval::network::MAX_STAGES;
use crate::rules::Variant;
use crate::search::Setup;
use crate::support::shard::Shard;
use crate::train::selfplay;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(super) step: Step,
}

#[derive(clap::Subcommand)]
pub(super) enum Step {
    /// Improve a network by playing and learning at once; run it again to resume
    Learn(Learn),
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
pub(super) struct Shared {
    #[command(flatten)]
    pub game: VariantArg,
    /// Fixes every random choice
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// Threads to work on [default: one a core]
    #[arg(long, value_parser = thread_count())]
    pub threads: Option<usize>,
}

impl Shared {
    pub fn single_board(&self) -> Result<Variant, Usage> {
        let (variant, single) = (self.game.variant, self.game.variant.spec().variant);
        if variant != single {
            return Err(Usage(format!("{variant} plays with {single}'s network and constants; train those")));
        }
        Ok(variant)
    }

    pub fn setup(&self, network: Option<&PathBuf>) -> anyhow::Result<Setup> {
        let mut setup = Setup::new(self.game.variant);
        if let Some(path) = network {
            setup.network = Arc::new(Network::adopt(path, self.game.variant)?);
        }
        Ok(setup)
    }
}

#[derive(clap::Args)]
pub(super) struct Play {
    /// The folder for the games
    #[arg(long)]
    pub dir: PathBuf,
    /// Games in the whole run, over all shards
    #[arg(long, value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    pub games: u64,
    /// A move starts no new iteration after this many nodes
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u64).range(1..))]
    pub nodes: u64,
    /// Play one move in this many at random
    #[arg(long, value_name = "MOVES", default_value_t = selfplay::DEFAULT_EXPLORATION, value_parser = value_parser!(u32).range(2..))]
    pub explore: u32,
    /// The network that plays [default: the built-in one]
    #[arg(long)]
    pub network: Option<PathBuf>,
    /// Play with a network that only counts material, to start a variant from nothing
    #[arg(long, conflicts_with = "network")]
    pub untrained: bool,
    /// A folder of endgame tables, which label the endings exactly
    #[arg(long)]
    pub tables: Option<PathBuf>,
    /// Play only part I of N
    #[arg(long, value_name = "I/N", default_value_t = Shard::WHOLE)]
    pub shard: Shard,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(clap::Args)]
pub(super) struct Learn {
    /// The network file to write; until the end the work is kept beside it, with .learning added to its name
    #[arg(long)]
    pub out: PathBuf,
    /// A network to go on from [default: one that only counts material]
    #[arg(long)]
    pub from: Option<PathBuf>,
    /// Positions to label and learn
    #[arg(long, value_parser = value_parser!(u64).range(1..=1_000_000_000_000))]
    pub positions: u64,
    /// A move starts no new iteration after this many nodes, or five times as many if it is in doubt
    #[arg(long, default_value_t = 60, value_parser = value_parser!(u64).range(1..=10_000))]
    pub nodes: u64,
    /// A folder of endgame tables, which label the endings exactly
    #[arg(long)]
    pub tables: Option<PathBuf>,
    /// Give positions of at most these numbers of pieces weights of their own, as in 12,7 [default: as --from has]
    #[arg(long, value_name = "PIECES,…", value_parser = stages)]
    pub stages: Option<StageList>,
    /// The highest learning rate
    #[arg(long, default_value_t = 0.0015, value_parser = fraction)]
    pub rate: f32,
    /// The weight of the next position's label against this one's search: 0 learns scores, 1 results
    #[arg(long, default_value_t = 0.8, value_parser = fraction)]
    pub lambda: f32,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(clap::Args)]
pub(super) struct Fit {
    /// Folders or files of games; the labels of equal positions are averaged
    #[arg(required = true)]
    pub data: Vec<PathBuf>,
    /// The network file to write
    #[arg(long)]
    pub out: PathBuf,
    /// A network to go on from [default: random weights]
    #[arg(long)]
    pub from: Option<PathBuf>,
    /// A folder of endgame tables, from which to learn how to win against a lone king
    #[arg(long)]
    pub tables: Option<PathBuf>,
    /// Learn this many random positions of the tables too, by their exact results
    #[arg(long, default_value_t = 0, requires = "tables", value_parser = value_parser!(u32).range(..=200_000_000))]
    pub endings: u32,
    /// Give positions of at most these numbers of pieces weights of their own, as in 12,7 [default: as --from has]
    #[arg(long, value_name = "PIECES,…", value_parser = stages)]
    pub stages: Option<StageList>,
    /// Train only the stages for these numbers of pieces, and keep the others
    #[arg(long, value_name = "FEWEST-MOST", requires = "from", value_parser = pieces)]
    pub pieces: Option<RangeInclusive<u32>>,
    /// Passes over the data
    #[arg(long, default_value_t = 8, value_parser = value_parser!(u32).range(1..))]
    pub epochs: u32,
    /// The highest learning rate
    #[arg(long, default_value_t = 0.004, value_parser = fraction)]
    pub rate: f32,
    /// Weight decay, which keeps the network from learning its data by heart
    #[arg(long, default_value_t = 0.05, value_parser = fraction)]
    pub decay: f32,
    /// The weight of the next position's target against this one's score: 0 learns scores, 1 results
    #[arg(long, default_value_t = 0.7, value_parser = fraction)]
    pub lambda: f32,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(clap::Args)]
pub(super) struct Calibrate {
    /// Folders or files of games, from which to take positions
    #[arg(required = true)]
    pub data: Vec<PathBuf>,
    /// The network to calibrate
    #[arg(long)]
    pub network: PathBuf,
    /// The network file to write
    #[arg(long)]
    pub out: PathBuf,
    /// Positions to settle
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..=50_000))]
    pub positions: u32,
    /// Nodes of the searches whose scores are calibrated; those that settle results get six times as many
    #[arg(long, default_value_t = 100_000, value_parser = value_parser!(u64).range(1..))]
    pub nodes: u64,
    /// A folder of endgame tables, which settle results sooner and more surely
    #[arg(long)]
    pub tables: Option<PathBuf>,
    /// Threads to work on [default: one a core]
    #[arg(long, value_parser = thread_count())]
    pub threads: Option<usize>,
    #[command(flatten)]
    pub game: VariantArg,
}

#[derive(clap::Args)]
pub(super) struct Tune {
    /// Pairs of games
    #[arg(long, default_value_t = 10_000)]
    pub pairs: u64,
    /// Nodes a move
    #[arg(long, default_value_t = 5000, value_parser = value_parser!(u64).range(1..))]
    pub nodes: u64,
    /// Constants to start from, as an earlier run printed them
    #[arg(long, value_name = "NAME=VALUE,…", default_value = "")]
    pub from: String,
    /// The network that plays [default: the built-in one]
    #[arg(long)]
    pub network: Option<PathBuf>,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(clap::Args)]
pub(super) struct Openings {
    /// How many
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub count: u32,
    /// Starts where one side is clearly better but not winning, instead of level ones
    #[arg(long)]
    pub unbalanced: bool,
    /// The most random plies before the captures that they lead to; the fewest is half of it
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u8).range(1..=60))]
    pub plies: u8,
    /// Nodes of the search that judges a start
    #[arg(long, default_value_t = 30_000)]
    pub nodes: u64,
    /// The network that judges [default: the built-in one]
    #[arg(long)]
    pub network: Option<PathBuf>,
    #[command(flatten)]
    pub shared: Shared,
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

fn pieces(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (fewest, most) = text.split_once('-').unwrap_or((text, text));
    let ends = fewest.trim().parse().ok().zip(most.trim().parse().ok());
    let range = ends.filter(|&(fewest, most)| 2 <= fewest && fewest <= most && most <= 40);
    range.map(|(fewest, most)| fewest..=most).ok_or("give rising numbers from 2 to 40, as in 8-11")
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("it must be a number from 0 to 1")
}
