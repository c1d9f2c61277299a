//! `shashki exercises`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, ensure};
use clap::builder::PossibleValue;
use rayon::prelude::*;

use super::common::{Outcome, StyleArg, Usage, VariantArg, note, thread_count, thread_pool};
use super::endings::{Endings, TablesArgs};
use super::filter::FilterArgs;
use super::{collection, ordered};
use crate::annotate::Language;
use crate::notation::pdn::{PdnError, Record};
use crate::rules::Game;
use crate::study::exercise::{Collection, Exercise, Finder, Kind, LEVELS, Theme, Wanted};
use crate::support::{interrupt, progress};

const DEFAULT_COUNT: u16 = 20;
/// So that a set has many different endings and formations.
const MOST_FROM_SELF_PLAY: usize = 3;
/// The most games that are played between two looks at what is missing. No game depends on another
/// of its round, so the threads change nothing.
const ROUND: usize = 16;
/// After this many games in a row without an exercise, the kinds no longer have to be mixed; after the
/// second number the levels need not be even; and after the last the search ends.
const PATIENCE: [usize; 3] = [32, 160, 1000];

#[derive(clap::Args)]
pub(super) struct Args {
    /// The games, or - for standard input [default: the engine plays its own]
    file: Option<PathBuf>,
    /// How many [default: all that the games give, or 20 from self-play]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    count: Option<u16>,
    #[command(flatten)]
    choice: ChoiceArgs,
    /// The same seed gives the same exercises [default: a new one for self-play, and 0 for a file]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Nodes for the proof of each exercise
    #[arg(long, default_value_t = Finder::NODES, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// The language of comments: en or ru
    #[arg(long, alias = "lang", default_value = "en")]
    language: Language,
    /// Games to work on at a time [default: one a core]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
    #[command(flatten)]
    tables: TablesArgs,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    game: VariantArg,
    #[command(flatten)]
    reading: collection::ReadingArgs,
    #[command(flatten)]
    style: StyleArg,
}

#[derive(clap::Args)]
pub(super) struct ChoiceArgs {
    /// Only exercises of this level, from 1 (easiest) to 5
    #[arg(long, value_name = "1-5", value_parser = clap::value_parser!(u8).range(1..=i64::from(LEVELS)))]
    pub level: Option<u8>,
    /// Only those of this kind
    #[arg(long, value_enum, ignore_case = true)]
    pub kind: Option<Kind>,
    /// Only those with this theme
    #[arg(long, value_enum, ignore_case = true)]
    pub theme: Option<Theme>,
}

impl clap::ValueEnum for Kind {
    fn value_variants<'a>() -> &'a [Kind] {
        &Kind::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.code()))
    }
}

impl clap::ValueEnum for Theme {
    fn value_variants<'a>() -> &'a [Theme] {
        &Theme::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.code()))
    }
}

impl Args {
    fn wanted(&self) -> Wanted {
        Wanted::new(self.choice.level, self.choice.kind, self.choice.theme)
    }

    fn print(&self, exercise: &Exercise, source: Option<&Record>) -> io::Result<()> {
        write!(io::stdout(), "{}", exercise.to_record(self.language, source).display(self.style.pdn_style))
    }
}

pub(super) fn run(args: &Args) -> Outcome {
    if !Finder::suits(args.game.variant) {
        let cause = "has no exercises, since a turn of two moves is hardly ever the only one";
        return Err(Usage(format!("{} {cause}", args.game.variant)).into());
    } else if args.file.is_none() && args.filter.filter(args.game.variant)?.has_conditions() {
        return Err(Usage("games can be chosen only from a file".into()).into());
    }
    let endings = args.tables.open()?;
    let all_good = match &args.file {
        Some(path) => from_games(args, path, &endings),
        None => from_self_play(args, &endings).map(|()| true),
    };
    endings.report_damage();
    let status = u8::from(!all_good?);
    Ok(ExitCode::from(if interrupt::catch().load(Relaxed) { interrupt::EXIT_STATUS } else { status }))
}

/// Says whether every game could be read.
fn from_games(args: &Args, path: &Path, endings: &Endings) -> Result<bool> {
    let filter = args.filter.filter(args.game.variant)?;
    let open = || -> Result<_> {
        let games = args.reading.games(path, args.game.variant)?;
        Ok(games.filter(|game| game.as_ref().map_or(true, |record| filter.accepts(record))))
    };
    let (games, bar) = (open()?, ordered::bar_for(path, "games", || Ok(open()?.count()))?);
    let (interrupted, is_full) = (interrupt::catch(), AtomicBool::new(false));
    let stop = || interrupted.load(Relaxed) || is_full.load(Relaxed);
    let (wanted, seed) = (args.wanted(), args.seed.unwrap_or(0));
    let find = |game: Result<Record, PdnError>| {
        game.map(|record| {
            let tables = endings.for_game(&Game::new(record.start, record.rules));
            let finder = Finder { wanted, seed, nodes: args.nodes, ..Finder::new(tables.as_ref(), &stop) };
            (finder.in_game(&record), record)
        })
    };
    let (mut gathered, mut all_good) = (Collection::default(), true);
    ordered::map(&thread_pool(args.threads)?, &bar, games.take_while(|_| !stop()), find, |game| {
        match game {
            Ok((found, record)) => {
                for exercise in found? {
                    if !is_full.load(Relaxed) && gathered.admit(&exercise, &wanted) {
                        args.print(&exercise, Some(&record))?;
                        is_full.store(Some(gathered.count()) == args.count.map(usize::from), Relaxed);
                    }
                }
            }
            Err(_) if is_full.load(Relaxed) => {}
            Err(error) => {
                all_good = false;
                note(collection::complaint(path, &error));
            }
        }
        Ok(())
    })?;
    super::filter::note_players(&filter);
    let is_short = args.count.is_some() && !stop();
    let advice = if is_short { "; the games hold no more, but self-play has no end of them" } else { "" };
    note(format_args!("exercises found: {}{advice}", gathered.count()));
    Ok(all_good)
}

fn from_self_play(args: &Args, endings: &Endings) -> Result<()> {
    let (variant, count) = (args.game.variant, usize::from(args.count.unwrap_or(DEFAULT_COUNT)));
    let (seed, interrupted) = (args.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)), interrupt::catch());
    let (tables, pool) = (endings.for_game(&variant.into()), thread_pool(args.threads)?);
    let (stop, bar) = (|| interrupted.load(Relaxed), progress::bar(count as u64, "exercises"));
    let (mut gathered, mut found, mut fruitless) = (Collection::default(), Vec::new(), 0);
    let mut random = fastrand::Rng::with_seed(seed);
    while found.len() < count && fruitless < PATIENCE[2] && !stop() {
        let missing = |gathered: &Collection| match PATIENCE.partition_point(|&games| games <= fruitless) {
            stage @ (0 | 1) => gathered.missing(&args.wanted(), count, stage == 0),
            _ => args.wanted(),
        };
        let (wanted, before) = (missing(&gathered), found.len());
        let seeds: Vec<_> = (0..(count - before + fruitless).min(ROUND)).map(|_| random.u64(..)).collect();
        let play = |&seed: &u64| {
            let finder = Finder::new(tables.as_ref(), &stop);
            Finder { wanted, seed, most: MOST_FROM_SELF_PLAY, nodes: args.nodes, ..finder }
                .in_self_play(variant)
        };
        let games: Vec<_> = pool.install(|| seeds.par_iter().map(play).collect::<Result<_>>())?;
        for exercise in games.into_iter().flatten() {
            let wanted = missing(&gathered);
            found.extend((found.len() < count && gathered.admit(&exercise, &wanted)).then_some(exercise));
        }
        fruitless = if found.len() == before { fruitless + seeds.len() } else { 0 };
        bar.set_position(found.len() as u64);
    }
    bar.finish_and_clear();
    found.sort_by_key(|exercise| exercise.level);
    found.iter().try_for_each(|exercise| args.print(exercise, None))?;
    note(format_args!("exercises found: {}, with --seed {seed}", found.len()));
    ensure!(
        found.len() == count || stop(),
        "the last {fruitless} games gave no such exercise; ask for another theme or level, or use larger tables"
    );
    Ok(())
}
