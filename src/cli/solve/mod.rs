//! `shashki solve`.

mod text;

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use serde_json::Value;

use super::batch::{Answer, Batch, BatchArgs, Task};
use super::common::{Outcome, StyleArg, note, seconds, thread_count};
use super::endings::{self, TablesArgs};
use super::position::PositionArgs;
use crate::notation::diagram;
use crate::notation::pdn::ChosenRules;
use crate::rules::Game;
use crate::study::{Finding, Solution, SolveLimits, solve};
use crate::support::interrupt;
use crate::tables::Tables;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// With more, a graph could outgrow its 32-bit indices.
const MAX_MEGABYTES: u64 = 16 << 10;
const MAX_TREE: u64 = 5_000_000;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    batch: BatchArgs,
    /// Seconds for each position [default: 10, without --nodes]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Nodes for each position, which gives the same answer every time
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Memory for the search of each position
    #[arg(long, value_name = "MB", default_value_t = SolveLimits::default().megabytes, value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_MEGABYTES))]
    memory: usize,
    /// Stop at the first proof, without looking for other keys or for duals
    #[arg(long)]
    first: bool,
    /// The most moves of a proof to print [default: 250000 in JSON, 2000 in PDN]
    #[arg(long, value_name = "MOVES", value_parser = RangedU64ValueParser::<usize>::new().range(0..=MAX_TREE))]
    max_tree: Option<usize>,
    /// Positions of a batch to solve at a time
    #[arg(long, default_value_t = 1, value_parser = thread_count())]
    threads: usize,
    /// Print text, JSON, or PDN with variations
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// A side that is down to one piece has lost
    #[arg(long)]
    last_piece_loses: bool,
    #[command(flatten)]
    tables: TablesArgs,
    #[command(flatten)]
    style: StyleArg,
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
        }
    }

    fn solve(&self, game: &Game, tables: Option<&Arc<Tables>>) -> Result<(Solution, Duration)> {
        let (started, interrupted) = (Instant::now(), interrupt::catch());
        let time = self.time.or(self.nodes.is_none().then_some(DEFAULT_TIME));
        let stop = || interrupted.load(Relaxed) || time.is_some_and(|time| started.elapsed() >= time);
        Ok((solve(game, tables, &self.limits(), &stop)?, started.elapsed()))
    }
}

pub(super) fn run(args: &Args) -> Outcome {
    let rules = ChosenRules { draws: None, last_piece_loses: args.last_piece_loses };
    let game = args.position.game(rules)?;
    let tables = args.tables.open();
    let status = if let Some(path) = &args.batch.batch {
        let (position, threads, json) = (&args.position, Some(args.threads), args.format() == Format::Json);
        let batch = Batch { args: &args.batch, position, rules, threads, json, set_up_is_task: true };
        batch.run(path, |task| answer(args, task, tables.as_ref()))?
    } else {
        solve_one(args, &game, tables.as_ref())?;
        ExitCode::SUCCESS
    };
    endings::report_damage(tables.as_deref());
    Ok(status)
}

fn solve_one(args: &Args, game: &Game, tables: Option<&Arc<Tables>>) -> Result<()> {
    let (mut out, position) = (io::stdout().lock(), game.position());
    // Caught before the board shows, so that whoever sees it can rely on Ctrl-C.
    interrupt::catch();
    if args.format() == Format::Text {
        writeln!(out, "{}\nFen: {position}\n", diagram(position))?;
    }
    let (solution, time) = args.solve(game, tables)?;
    match args.format() {
        Format::Text => write!(out, "{}", text::in_full(&solution, time))?,
        Format::Json => writeln!(out, "{}", json(&solution, time))?,
        Format::Pdn => write!(out, "{}", solution.to_record().display(args.style.pdn_style))?,
    }
    if solution.verdict == Finding::Unknown
        && let Some(advice) = endings::advice(tables.map(Arc::as_ref), position)
    {
        note(format_args!("Larger tables make proofs much shorter: {advice}."));
    }
    Ok(())
}

fn json(solution: &Solution, time: Duration) -> Value {
    let mut object = solution.to_json();
    object["time_ms"] = (time.as_millis() as u64).into();
    object
}

fn answer(args: &Args, task: &Task, tables: Option<&Arc<Tables>>) -> Result<Answer> {
    let (solution, time) = args.solve(&task.game, tables)?;
    let solved = task.is_solved_by(&solution.moves_found(&[solution.verdict]), solution.result());
    let solved = solved.map(|fits| fits && solution.verdict != Finding::Unknown);
    let text = match args.format() {
        Format::Text => text::in_a_line(&task.name, &solution, time, solved),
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
