//! `shashki analyse`.

mod output;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::RangedU64ValueParser;
use serde_json::Value;

use super::batch::{Answer, Batch, BatchArgs, Task};
use super::common::{Outcome, RulesArgs, note, seconds, thread_count};
use super::endings::{self, PRACTICAL_PIECES, TablesArgs};
use super::position::PositionArgs;
use crate::engine::Engine;
use crate::engine::options::{DEFAULT_HASH_MB, MAX_HASH_MB, MAX_LINES};
use crate::eval::Network;
use crate::notation::pdn::GameResult;
use crate::rules::{Game, Position};
use crate::search::{Control, Limits, Line, MAX_DEPTH, Platform, Report};
use crate::study::lines::piece_count;
use crate::support::interrupt;
use crate::tables::{Tables, Wdl};

const DEFAULT_TIME: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    batch: BatchArgs,
    /// Seconds to search [default: 5, without another limit]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Plies to search
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: Option<u32>,
    /// Nodes to search
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search until Ctrl-C
    #[arg(long, conflicts_with_all = ["time", "depth", "nodes", "batch"])]
    infinite: bool,
    /// How many best moves to show
    #[arg(long, default_value_t = 1, value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_LINES as u64))]
    multipv: usize,
    /// Search only these moves
    #[arg(long, value_name = "MOVE", num_args = 1.., conflicts_with = "batch")]
    searchmoves: Vec<String>,
    /// First search for what the other side would do if it were to move
    #[arg(long)]
    threat: bool,
    /// Threads to search on [default: 1]; in a batch, positions at a time [default: one a core]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
    /// The hash table's size; in a batch, each thread has its own
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_HASH_MB, value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_HASH_MB as u64))]
    hash: usize,
    #[command(flatten)]
    tables: TablesArgs,
    /// A network file in place of the built-in one
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Print one JSON object at the end, and nothing else; a batch always prints one a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RulesArgs,
}

pub(super) fn run(args: &Args) -> Outcome {
    let game = args.position.game(args.rules.chosen())?;
    let network = args.network.as_ref().map(|path| Network::load(path, game.variant())).transpose()?;
    let analyst = Analyst { args, tables: args.tables.open(), network: network.map(Arc::new) };
    // Caught before the board shows, so that whoever sees it can rely on Ctrl-C.
    interrupt::catch();
    let mut status = ExitCode::SUCCESS;
    if let Some(path) = &args.batch.batch {
        let (position, rules, threads) = (&args.position, args.rules.chosen(), args.threads);
        let batch = Batch { args: &args.batch, position, rules, threads, json: true, set_up_is_task: false };
        status = batch.run(path, |task| analyst.answer(task))?;
    } else if args.json {
        writeln!(io::stdout(), "{}", analyst.as_json(&game, args.threads)?.0)?;
    } else {
        analyst.show(&game)?;
    }
    endings::report_damage(analyst.tables.as_deref());
    Ok(status)
}

struct Analyst<'a> {
    args: &'a Args,
    tables: Option<Arc<Tables>>,
    network: Option<Arc<Network>>,
}

impl Analyst<'_> {
    /// Each position gets a new one, so that its answer depends on no other.
    fn engine(&self, threads: Option<usize>) -> Result<Engine> {
        let mut engine = Engine::with_hash(self.args.hash)?;
        engine.set_threads(threads.unwrap_or(1))?;
        engine.set_tables(self.tables.clone());
        engine.set_network(self.network.clone());
        engine.set_lines(self.args.multipv);
        Ok(engine)
    }

    fn limits(&self, may_be_endless: bool) -> Limits {
        let Args { time, depth, nodes, .. } = *self.args;
        let limits = Limits { move_time: time, depth, nodes, ..Limits::default() };
        if limits.is_bounded() || may_be_endless { limits } else { Limits::time(DEFAULT_TIME) }
    }

    fn limits_in(&self, position: &Position) -> Result<Limits> {
        let texts = self.args.searchmoves.iter().flat_map(|moves| moves.split([' ', ',']));
        let moves = texts.filter(|text| !text.is_empty()).map(|text| position.parse_move(text));
        let only = moves.collect::<Result<_, _>>().context("--searchmoves")?;
        Ok(Limits { only, ..self.limits(self.args.infinite) })
    }

    /// The other side's best line if it could move now, with the game that it is played in.
    fn threat(&self, game: &Game, threads: Option<usize>) -> Result<Option<(Game, Line)>> {
        if !self.args.threat {
            return Ok(None);
        }
        let position = game.position();
        let towers: Vec<_> = position.towers().collect();
        let passed =
            Game::new(Position::from_towers(game.variant(), !position.side(), &towers)?, game.rules());
        let mut engine = self.engine(threads)?;
        engine.set_lines(1);
        let report = search(&mut engine, &passed, &self.limits(false), |_| true);
        Ok(report.lines.into_iter().next().map(|line| (passed, line)))
    }

    fn as_json(&self, game: &Game, threads: Option<usize>) -> Result<(Value, Report)> {
        let limits = self.limits_in(game.position())?;
        let threat = self.threat(game, threads)?;
        let report = search(&mut self.engine(threads)?, game, &limits, |_| true);
        let mut object = output::json(game, &report, self.tables.as_deref());
        if self.args.threat {
            object["threat"] = threat.map(|(_, line)| output::line_json(&line)).into();
        }
        Ok((object, report))
    }

    fn answer(&self, task: &Task) -> Result<Answer> {
        let (object, report) = self.as_json(&task.game, None)?;
        let solved = task.is_solved_by(report.best_move().as_slice(), likeliest_result(&task.game, &report));
        Ok(Answer { text: task.labelled(object, solved), solved })
    }

    fn show(&self, game: &Game) -> Result<()> {
        let (position, mut out) = (game.position(), io::stdout().lock());
        let (limits, mut engine) = (self.limits_in(position)?, self.engine(self.args.threads)?);
        output::write_position(&mut out, game, self.tables.as_deref())?;
        if let Some((passed, line)) = self.threat(game, self.args.threads)? {
            output::write_threat(&mut out, &passed, &line)?;
        }
        let mut table = output::Table::start(&mut out, game)?;
        let report = search(&mut engine, game, &limits, |report| table.add(report).is_ok());
        table.finish(&report)?;
        let advice = endings::advice(self.tables.as_deref(), position);
        if let Some(advice) =
            advice.filter(|_| piece_count(position) <= PRACTICAL_PIECES && !report.lines.is_empty())
        {
            note(format_args!("Tables would give the exact result: {advice}."));
        }
        Ok(())
    }
}

/// Runs a search to its limit, to Ctrl-C, or until `goes_on` says no.
fn search(
    engine: &mut Engine,
    game: &Game,
    limits: &Limits,
    mut goes_on: impl FnMut(&Report) -> bool,
) -> Report {
    let poll = |control: &Control| {
        if interrupt::catch().load(Relaxed) {
            control.stop();
        }
    };
    let control = Control::on(Platform { poll, ..Platform::default() });
    engine.search_with(game, limits, &control, |report| {
        if !goes_on(report) {
            control.stop();
        }
    })
}

fn likeliest_result(game: &Game, report: &Report) -> GameResult {
    let Some(line) = report.lines.first().filter(|_| game.outcome().is_none()) else {
        return GameResult::of_winner(game.outcome().and_then(|outcome| outcome.winner()));
    };
    let chances = [Wdl::Win, Wdl::Draw, Wdl::Loss].into_iter().zip(line.chances);
    match line.result.or(chances.max_by_key(|&(_, chance)| chance).map(|(wdl, _)| wdl)) {
        Some(Wdl::Win) => GameResult::Win(game.position().side()),
        Some(Wdl::Loss) => GameResult::Win(!game.position().side()),
        _ => GameResult::Draw,
    }
}
