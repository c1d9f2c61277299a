//! `shashki book grow`, and `book build`, which is a case of it.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::value_parser;

use super::openings::{MAX_OPENINGS, OpeningsArgs};
use super::{games, shelf};
use crate::book::draft::Draft;
use crate::book::examine::as_game;
use crate::book::grow::{Growth, Proofs};
use crate::book::key::{self, Key};
use crate::book::value::Bounds;
use crate::cli::common::{Outcome, Usage, note, seconds, thread_count, thread_pool};
use crate::cli::endings::TablesArgs;
use crate::cli::filter::FilterArgs;
use crate::rules::{Game, Position, Rules, Variant};
use crate::study::Store;
use crate::support::{interrupt, progress};
use crate::tables::Wdl;

const DEFAULT_TIME: Duration = Duration::from_secs(60);
const PROOFS_MEMORY: usize = 128 << 20;

#[derive(clap::Args)]
pub(super) struct Grow {
    /// The book [default: your own, in the data folder]
    file: Option<PathBuf>,
    #[command(flatten)]
    openings: OpeningsArgs,
    /// Also grow below every position in the opening of these games; --player and the like choose among them
    #[arg(long, value_name = "FILE", num_args = 1..)]
    games: Vec<PathBuf>,
    /// Plies to take from each of those games
    #[arg(long, default_value_t = games::DEFAULT_PLIES, value_parser = games::plies(), requires = "games")]
    plies: u8,
    /// Also take every position within this many plies of an opening as one
    #[arg(long, value_name = "PLIES", default_value_t = 0)]
    cover: u8,
    /// Seconds to grow for [default: 60, without --positions]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Positions to add
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    positions: Option<u32>,
    /// Nodes to search in each position
    #[arg(long, default_value_t = 300_000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    #[command(flatten)]
    means: Means,
    #[command(flatten)]
    filter: FilterArgs,
}

#[derive(clap::Args)]
pub(super) struct Build {
    /// The book
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Positions in the finished book
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    positions: u32,
    /// Nodes to search in each
    #[arg(long, default_value_t = 1_000_000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// The game [default: the book's, or russian]
    #[arg(long, value_enum, ignore_case = true)]
    variant: Option<Variant>,
    #[command(flatten)]
    means: Means,
}

#[derive(clap::Args)]
struct Means {
    /// How much worse than the best a move may be for the book to play it, in hundredths of a man [default: as it was, or 6]
    #[arg(long, value_parser = value_parser!(u8).range(..100))]
    margin: Option<u8>,
    /// Take proved results from this store of `solve --store`
    #[arg(long, value_name = "FILE")]
    proofs: Option<PathBuf>,
    /// Threads to search on [default: one a core]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
    #[command(flatten)]
    tables: TablesArgs,
}

/// The positions to grow below, each once.
#[derive(Default)]
struct Roots {
    keys: Vec<Key>,
    seen: HashSet<Key>,
}

impl Roots {
    fn add(&mut self, position: &Position) -> Result<()> {
        let key = key::of(position);
        if !self.seen.contains(&key) && as_game(position).is_some() {
            ensure!(self.keys.len() < MAX_OPENINGS, "that makes more than {MAX_OPENINGS} openings");
            self.seen.insert(key.clone());
            self.keys.push(key);
        }
        Ok(())
    }

    fn positions(&self, variant: Variant) -> impl Iterator<Item = Position> {
        self.keys.iter().filter_map(move |key| key::position(variant, key))
    }

    fn cover(&mut self, variant: Variant, plies: u8) -> Result<()> {
        let mut done = 0;
        for _ in 0..plies {
            let level = self.keys[std::mem::replace(&mut done, self.keys.len())..].to_vec();
            for position in level.iter().filter_map(|key| key::position(variant, key)) {
                position.moves().iter().try_for_each(|mv| self.add(&position.play(mv)))?;
            }
        }
        Ok(())
    }
}

/// One run.
struct Order<'a> {
    path: &'a Path,
    variant: Variant,
    roots: Roots,
    nodes: u64,
    time: Option<Duration>,
    /// The size at which the book is done, from its size now.
    size: &'a (dyn Fn(usize) -> usize + Sync),
}

pub(super) fn grow(args: &Grow) -> Outcome {
    let variant =
        args.openings.variant.or_else(|| shelf::variant_of(args.file.as_deref())).unwrap_or_default();
    let (mut roots, filter) = (Roots::default(), args.filter.filter(variant)?);
    if args.games.is_empty() && filter.has_conditions() {
        return Err(Usage("--player and the other choices of games need --games".into()).into());
    }
    let openings = args.openings.read(variant, args.games.is_empty())?;
    let mut all_good = openings.iter().all(Result::is_ok);
    openings.into_iter().flatten().try_for_each(|opening| roots.add(&opening.position))?;
    if !args.games.is_empty() {
        all_good &= games::for_each(&args.games, &args.openings.reading, (&filter, variant), |record| {
            let mut position = record.start;
            record.main.moves().take(args.plies.into()).try_for_each(|mv| {
                roots.add(&position)?;
                position.advance(&mv);
                anyhow::Ok(())
            })?;
            roots.add(&position)
        })?;
    }
    ensure!(!roots.keys.is_empty(), "there is no opening in which the game goes on");
    roots.cover(variant, args.cover)?;
    let path = &shelf::path_to_change(args.file.as_deref(), variant)?;
    let time = args.time.or(args.positions.is_none().then_some(DEFAULT_TIME));
    let size = &|now: usize| args.positions.map_or(usize::MAX, |more| now.saturating_add(more as usize));
    args.means.run(&Order { path, variant, roots, nodes: args.nodes, time, size })?;
    Ok(status(all_good))
}

pub(super) fn build(args: &Build) -> Outcome {
    let variant = args.variant.or_else(|| shelf::variant_of(Some(&args.out))).unwrap_or_default();
    let (mut roots, size) = (Roots::default(), &|_| args.positions as usize);
    roots.add(&Position::start(variant))?;
    args.means.run(&Order { path: &args.out, variant, roots, nodes: args.nodes, time: None, size })?;
    Ok(status(true))
}

fn status(all_good: bool) -> ExitCode {
    ExitCode::from(if interrupt::catch().load(Relaxed) {
        interrupt::EXIT_STATUS
    } else {
        u8::from(!all_good)
    })
}

fn proved(store: &Store, position: &Position) -> Bounds {
    let bounds = |holder| match store.holds(position, holder) {
        Some(true) => Bounds { least: Wdl::Draw, most: Wdl::Win },
        Some(false) => Bounds { least: Wdl::Loss, most: Wdl::Loss },
        None => Bounds::OPEN,
    };
    bounds(position.side()).and(-bounds(!position.side()))
}

impl Means {
    fn store(&self, variant: Variant) -> Result<Option<Store>> {
        let Some(path) = &self.proofs else { return Ok(None) };
        ensure!(path.exists(), "there is no store of proofs at {}", path.display());
        Store::open(path, variant, Rules::default(), PROOFS_MEMORY).map(Some)
    }

    fn run(&self, order: &Order) -> Result<()> {
        let (endings, store, pool) =
            (self.tables.open()?, self.store(order.variant)?, thread_pool(self.threads)?);
        interrupt::catch();
        let mut draft = pool.install(|| Draft::open(order.path, order.variant))?;
        self.margin.map(|margin| draft.set_margin(margin)).transpose()?;
        order.roots.positions(order.variant).for_each(|position| _ = endings.for_game(&Game::from(position)));
        let proofs = store.as_ref().map(|store| |position: &Position| proved(store, position));
        let (before, started) = (draft.positions(), Instant::now());
        let growth = Growth {
            openings: &order.roots.keys,
            nodes: order.nodes,
            tables: endings.at_hand(),
            proofs: proofs.as_ref().map(|proofs| proofs as Proofs),
            deadline: order.time.and_then(|time| started.checked_add(time)),
            positions: (order.size)(before),
        };
        let bar = match order.time {
            Some(time) => progress::bar(time.as_secs(), "seconds"),
            None => progress::bar(growth.positions.saturating_sub(before) as u64, "positions"),
        };
        let show = |size: usize| {
            bar.set_position(order.time.map_or((size - before) as u64, |_| started.elapsed().as_secs()));
            bar.set_message(format!("{size} in the book"));
        };
        let grown = pool.install(|| growth.run(&mut draft, show));
        bar.finish_and_clear();
        endings.report_damage();
        let grown = grown?;
        if grown.is_settled {
            note("Every result below the openings is proved, so there is nothing more to add.");
        } else if grown.missing > 0 {
            note(format_args!(
                "Openings that are not searched yet: {}. Run it again to go on.",
                grown.missing
            ));
        }
        Ok(writeln!(io::stdout(), "{}", shelf::announce(&draft, order.path))?)
    }
}
