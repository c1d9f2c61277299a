//! `shashki solve`.

mod campaign;
mod check;
mod gauge;
mod text;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::builder::RangedU64ValueParser;
use serde_json::Value;

use super::batch::{Answer, Batch, BatchArgs, Task};
use super::common::{Outcome, StyleArg, note, seconds, thread_count};
use super::endings::{Endings, TablesArgs};
use super::position::PositionArgs;
use crate::notation::diagram;
use crate::notation::pdn::ChosenRules;
use crate::rules::Game;
use crate::study::certificate::Certificate;
use crate::study::{Claim, Finding, Ruling, Solution, SolveLimits, solve_and_certify, solve_claim};
use crate::support::files::Output;
use crate::support::interrupt;
use crate::tables::Tables;
use campaign::CampaignArgs;
use gauge::Gauge;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const MAX_MEGABYTES: u64 = 4 << 20;
const MAX_TREE: u64 = 5_000_000;
const NO_CERTIFICATE: &str = "no certificate is written, since the proof that it needs was not found";

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    batch: BatchArgs,
    /// The author's solution, to be checked; it may be pasted with its numbers
    #[arg(long, value_name = "MOVE", num_args = 1.., conflicts_with_all = ["batch", "check", "holder", "store"])]
    line: Vec<String>,
    /// Seconds for each position [default: 10, without --nodes]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Nodes for each position, which gives the same answer every time
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Memory for the search of each position
    #[arg(long, value_name = "MB", default_value_t = SolveLimits::default().megabytes, value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_MEGABYTES))]
    memory: usize,
    /// Stop at the first proof, without looking for other keys or for duals; an expected move is tried first
    #[arg(long)]
    first: bool,
    /// The most moves of a proof to print [default: 250000 in JSON, 2000 in PDN]
    #[arg(long, value_name = "MOVES", value_parser = RangedU64ValueParser::<usize>::new().range(0..=MAX_TREE))]
    max_tree: Option<usize>,
    /// Threads on one position, or positions of a batch at a time [default: one a core; 1 in a batch or with --nodes]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
    /// Print text, JSON, or PDN with variations
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// A side that is down to one piece has lost
    #[arg(long)]
    last_piece_loses: bool,
    /// Also write the proof to this file, for --check
    #[arg(long, value_name = "FILE", conflicts_with = "batch")]
    certificate: Option<PathBuf>,
    /// Check a certificate by the rules and the tables alone
    #[arg(long, value_name = "FILE", conflicts_with_all = [
        "fen", "moves", "pdn", "variant", "last_piece_loses", "batch", "time", "nodes", "certificate", "holder", "store",
    ])]
    check: Option<PathBuf>,
    #[command(flatten)]
    tables: TablesArgs,
    #[command(flatten)]
    style: StyleArg,
    #[command(flatten)]
    campaign: CampaignArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Pdn,
}

impl Args {
    fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }

    /// Those that work on one position. A limit on nodes promises the same answer every time.
    fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.threads.unwrap_or_else(|| if self.nodes.is_some() { 1 } else { cores() })
    }

    /// Only what will be printed is written out.
    fn limits(&self) -> SolveLimits {
        let usual = SolveLimits::default();
        let room = |format, usual| if self.format() == format { self.max_tree.unwrap_or(usual) } else { 0 };
        SolveLimits {
            nodes: self.nodes,
            megabytes: self.memory,
            tree: room(Format::Json, usual.tree),
            variations: room(Format::Pdn, usual.variations),
            alternatives: !self.first,
            threads: if self.batch.batch.is_some() { 1 } else { self.threads() },
            ..usual
        }
    }

    fn bytes(&self) -> usize {
        self.limits().bytes()
    }

    fn time(&self) -> Option<Duration> {
        self.time.or((self.nodes.is_none() && self.campaign.store.is_none()).then_some(DEFAULT_TIME))
    }

    /// Says whether Ctrl-C was pressed, or `time` has passed since now.
    fn stop(&self, time: Option<Duration>) -> impl Fn() -> bool {
        let (started, interrupted) = (Instant::now(), interrupt::catch());
        move || interrupted.load(Relaxed) || time.is_some_and(|time| started.elapsed() >= time)
    }

    fn rules(&self) -> ChosenRules {
        ChosenRules { draws: None, last_piece_loses: self.last_piece_loses }
    }

    /// It takes `threads` entries at a time.
    fn batch(&self, threads: usize) -> Batch<'_> {
        let (position, rules, json) = (&self.position, self.rules(), self.format() == Format::Json);
        Batch { args: &self.batch, position, rules, threads: Some(threads), json, set_up_is_task: true }
    }
}

pub(super) fn run(args: &Args) -> Outcome {
    if let Some(path) = &args.check {
        return check::run(args, path);
    }
    let game = args.position.game(args.rules())?;
    let store = args.campaign.store.as_deref();
    let output =
        args.certificate.as_ref().map(|path| Output::claim(path, Certificate::KIND, store.as_slice()));
    let (output, tables) = (output.transpose()?, args.tables.open()?);
    let status = if args.campaign.is_wanted() {
        campaign::run(args, &game, &tables, output.as_ref())
    } else if let Some(path) = &args.batch.batch {
        args.batch(args.threads.unwrap_or(1))
            .run(path, |task| answer(args, task, tables.for_game(&task.game).as_ref()))
    } else {
        solve_one(args, &game, &tables, output.as_ref()).map(|()| ExitCode::SUCCESS)
    };
    tables.report_damage();
    status
}

fn solve_one(args: &Args, game: &Game, endings: &Endings, output: Option<&Output>) -> Result<()> {
    let (mut out, position) = (io::stdout().lock(), game.position());
    let claim = Claim::of_moves(&args.position.line_from(game, &args.line).context("--line")?);
    // Caught before the board shows, so that whoever sees it can rely on Ctrl-C.
    interrupt::catch();
    if args.format() == Format::Text {
        writeln!(out, "{}\nFen: {position}\n", diagram(position))?;
    }
    let tables = endings.for_game(game);
    let (started, limits, stop) = (Instant::now(), args.limits(), args.stop(args.time()));
    let (solution, certificate) = match output {
        Some(_) => solve_and_certify(game, &claim, tables.as_ref(), &limits, &stop, &args.stop(None))?,
        None => (solve_claim(game, &claim, tables.as_ref(), &limits, &stop)?, None),
    };
    let time = started.elapsed();
    match args.format() {
        Format::Text => write!(out, "{}", text::in_full(&solution, time))?,
        Format::Json => writeln!(out, "{}", json(&solution, time))?,
        Format::Pdn => write!(out, "{}", solution.to_record().display(args.style.pdn_style))?,
    }
    if solution.verdict == Finding::Unknown
        && let Some(advice) = endings.advice(position)
    {
        note(format_args!("Larger tables make proofs much shorter: {advice}."));
    }
    let Some(output) = output else { return Ok(()) };
    output.write(&certificate.context(NO_CERTIFICATE)?.context("no certificate is written")?.to_bytes())
}

fn json(solution: &Solution, time: Duration) -> Value {
    let mut object = solution.to_json();
    object["time_ms"] = (time.as_millis() as u64).into();
    object
}

/// Whether the author's line is proved, and there is no key that the author does not know of.
fn stands(claim: &Claim, solution: &Solution) -> bool {
    let is_known = |cook| claim.mentioned.iter().any(|mv| solution.game.position().same_move(mv, cook));
    solution.audit.as_ref().is_none_or(|audit| {
        !matches!(audit.ruling, Ruling::Fails | Ruling::Unproved) && audit.cooks().iter().all(is_known)
    })
}

fn answer(args: &Args, task: &Task, tables: Option<&Arc<Tables>>) -> Result<Answer> {
    let started = Instant::now();
    let solution = solve_claim(&task.game, &task.claim, tables, &args.limits(), &args.stop(args.time()))?;
    let time = started.elapsed();
    let solved = task.is_solved_by(&solution.moves_found(&[solution.verdict]), solution.result());
    let solved =
        solved.map(|fits| fits && solution.verdict != Finding::Unknown && stands(&task.claim, &solution));
    let text = match args.format() {
        Format::Text if args.first => text::in_a_line(&task.name, &solution, time, solved),
        Format::Text => text::in_a_line(&task.name, &solution, time, solved) + &text::details(&solution),
        Format::Json => task.labelled(json(&solution, time), solved),
        Format::Pdn => {
            let mut record = solution.to_record();
            record.tags.clone_from(&task.record.tags);
            if record.tags.is_empty() && !task.name.is_empty() {
                record.set_tag("Event", &task.name);
            }
            record.display(args.style.pdn_style).to_string()
        }
    };
    Ok(Answer { text, solved })
}
