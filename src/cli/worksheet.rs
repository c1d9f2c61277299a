//! `shashki worksheet`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, ensure};

use super::common::{EncodingArg, Outcome, VariantArg, note, thread_count, thread_pool};
use super::endings::{Endings, TablesArgs};
use super::exercises::ChoiceArgs;
use super::filter::FilterArgs;
use super::pdn::open_input;
use super::{collection, ordered};
use crate::annotate::answer::{self, Checked};
use crate::annotate::worksheet::Worksheet;
use crate::annotate::{KIND_TAG, LEVEL_TAG, Language, THEME_TAG};
use crate::notation::list::{Entry, Positions};
use crate::notation::pdn::Record;
use crate::rules::{Game, Position};
use crate::study::{Claim, SolveLimits, solve_claim};
use crate::support::files::{Kind, Output};
use crate::support::{interrupt, progress};

/// A page is built in memory, and no class needs more.
const MAX_EXERCISES: usize = 10_000;
/// More than the proof of an exercise may take when it is made.
const DEFAULT_NODES: u64 = 4_000_000;
const MEGABYTES: usize = 256;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The exercises, or - for standard input: PDN with each task as a FEN tag, or a FEN a line
    file: PathBuf,
    /// Write the page here [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The page's heading
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The page's language: en or ru
    #[arg(long, alias = "lang", default_value = "en")]
    language: Language,
    /// Take only the first N exercises
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_EXERCISES as i64))]
    limit: Option<u16>,
    #[command(flatten)]
    choice: ChoiceArgs,
    /// Also print the answers that are neither proved nor refuted, marked as such
    #[arg(long)]
    unproved: bool,
    /// Nodes for the check of each answer
    #[arg(long, default_value_t = DEFAULT_NODES, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Answers to check at a time [default: one a core]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
    #[command(flatten)]
    tables: TablesArgs,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    game: VariantArg,
    #[command(flatten)]
    text: EncodingArg,
}

pub(super) fn run(args: &Args) -> Outcome {
    let (filter, name) = (args.filter.filter(args.game.variant)?, args.file.display());
    let mut entries = Positions::new(open_input(&args.file)?, args.game.variant)
        .encoding(args.text.encoding)
        .on_detection(collection::note_encoding(&args.file));
    let out = args.out.as_ref().map(|path| Output::claim(path, Kind::HTML, &[&args.file])).transpose()?;
    let (endings, interrupted, is_full) = (args.tables.open()?, interrupt::catch(), AtomicBool::new(false));
    let stop = || interrupted.load(Relaxed) || is_full.load(Relaxed);
    let (mut sheet, mut all_good) = (Worksheet::new(args.language), true);
    let mut complain = |text: String| {
        all_good = false;
        note(format_args!("error: {name}: {text}"));
    };
    let is_wanted = |record: &Record| filter.accepts(record) && is_chosen(&args.choice, record);
    let wanted = entries.by_ref().filter(|entry| entry.record.as_ref().map_or(true, is_wanted));
    let work = |entry: Entry| (entry.line, check(args, &endings, entry, &stop));
    let (pool, bar) = (thread_pool(args.threads)?, progress::bar(0, "answers"));
    ordered::map(&pool, &bar, wanted.take_while(|_| !stop()), work, |(line, checked)| {
        match checked {
            _ if stop() => {}
            Ok((record, claim, Checked { answer, faults })) => {
                let end = if answer.is_some() { "the rest is printed" } else { "it is left out" };
                if !faults.is_empty() {
                    complain(format!("line {line}: {}; {end}", faults.join("; ")));
                }
                answer.iter().for_each(|answer| sheet.add(&record, &claim.line, answer));
            }
            Err(error) => complain(error.to_string()),
        }
        ensure!(
            sheet.count() <= MAX_EXERCISES,
            "{name} has more than {MAX_EXERCISES} exercises; use --limit"
        );
        is_full.store(Some(sheet.count()) == args.limit.map(usize::from), Relaxed);
        Ok(())
    })?;
    endings.report_damage();
    if interrupted.load(Relaxed) {
        return Ok(ExitCode::from(interrupt::EXIT_STATUS));
    }
    collection::note_doubts(&args.file, &entries);
    super::filter::note_players(&filter);
    ensure!(sheet.count() > 0, "{name} holds no exercises to print");
    let page = sheet.page(args.title.as_deref());
    match out {
        Some(out) => out.write(page.as_bytes())?,
        None => io::stdout().write_all(page.as_bytes())?,
    }
    Ok(ExitCode::from(u8::from(!all_good)))
}

fn is_chosen(choice: &ChoiceArgs, record: &Record) -> bool {
    let fits = |name, wanted: Option<&str>| {
        wanted.is_none_or(|wanted| record.tag(name).is_some_and(|tag| tag.eq_ignore_ascii_case(wanted)))
    };
    fits(LEVEL_TAG, choice.level.map(|level| level.to_string()).as_deref())
        && fits(KIND_TAG, choice.kind.map(|kind| kind.code()))
        && fits(THEME_TAG, choice.theme.map(|theme| theme.code()))
}

fn check(
    args: &Args,
    endings: &Endings,
    entry: Entry,
    stop: &dyn Fn() -> bool,
) -> Result<(Record, Claim, Checked)> {
    let mut record = entry.record?;
    ensure!(
        record.start != Position::start(record.start.variant()),
        "line {} begins a whole game, not an exercise; `shashki exercises` finds those",
        entry.line
    );
    let claim = if entry.game.is_some() {
        Claim::of_record(&record)
    } else {
        record.set_tag("Event", entry.name);
        entry.expected.into()
    };
    let (game, nodes) = (Game::new(record.start, record.rules), Some(args.nodes));
    let limits =
        SolveLimits { nodes, megabytes: MEGABYTES, tree: 0, variations: 0, ..SolveLimits::default() };
    let solution = solve_claim(&game, &claim, endings.for_game(&game).as_ref(), &limits, stop)?;
    let checked = answer::check(&claim, &solution, args.unproved);
    Ok((record, claim, checked))
}
