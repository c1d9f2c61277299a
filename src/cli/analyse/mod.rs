//! `shashki analyse`.

mod book;
mod doubt;
mod json;
mod search;
mod text;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::RangedU64ValueParser;
use serde_json::Value;

use super::batch::{Answer, Batch, BatchArgs, Task};
use super::common::{Outcome, RulesArgs, note, seconds, thread_count};
use super::endings::{Endings, PRACTICAL_PIECES, TablesArgs};
use super::position::PositionArgs;
use crate::engine::Engine;
use crate::engine::options::{DEFAULT_HASH_MB, MAX_HASH_MB, MAX_LINES, MAX_THREADS};
use crate::eval::Network;
use crate::notation::pdn::GameResult;
use crate::rules::{Game, Position};
use crate::search::{Limits, Line, MAX_DEPTH, Report};
use crate::study::lines::piece_count;
use crate::support::interrupt;
use crate::tables::{Tables, Wdl};
use book::{BookArgs, Notebook};
use search::search;

const DEFAULT_TIME: Duration = Duration::from_secs(5);
/// The search that gives a newcomer something to read while the tables are built.
const FIRST_LOOK_NODES: u64 = 1_000_000;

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
    /// How many best moves to show, or all
    #[arg(long, value_name = "N|all", default_value_t = 1, value_parser = line_count)]
    multipv: usize,
    /// Search only these moves
    #[arg(long, value_name = "MOVE", num_args = 1.., conflicts_with = "batch")]
    searchmoves: Vec<String>,
    /// First search for what the other side would do if it were to move
    #[arg(long)]
    threat: bool,
    /// Threads to search on [default: one a core, or 1 with --nodes or --depth]; in a batch, positions at a time [default: one a core]
    #[arg(long, value_parser = thread_count())]
    threads: Option<usize>,
    /// The hash table's size; in a batch, each thread has its own
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_HASH_MB, value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_HASH_MB as u64))]
    hash: usize,
    #[command(flatten)]
    tables: TablesArgs,
    #[command(flatten)]
    book: BookArgs,
    /// A network file in place of the built-in one
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Print one JSON object at the end, and nothing else; a batch always prints one a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RulesArgs,
}

fn line_count(text: &str) -> Result<usize, String> {
    let number = text.parse().ok().filter(|number| (1..=MAX_LINES).contains(number));
    let all = text.eq_ignore_ascii_case("all").then_some(usize::MAX);
    number.or(all).ok_or(format!("it must be a number from 1 to {MAX_LINES}, or all"))
}

impl Args {
    /// For one position. A search by nodes or depth stays on one thread, where it is repeatable.
    fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
        self.threads.unwrap_or_else(|| if self.nodes.is_some() || self.depth.is_some() { 1 } else { cores() })
    }
}

pub(super) fn run(args: &Args) -> Outcome {
    let game = args.position.game(args.rules.chosen())?;
    let network = args.network.as_ref().map(|path| Network::load(path, game.variant())).transpose()?;
    let (endings, notebook) = (args.tables.open()?, Notebook::new(&args.book));
    let analyst = Analyst { args, endings, notebook, network: network.map(Arc::new) };
    // Caught before the board shows, so that whoever sees it can rely on Ctrl-C.
    interrupt::catch();
    let mut status = ExitCode::SUCCESS;
    if let Some(path) = &args.batch.batch {
        let (position, rules, threads) = (&args.position, args.rules.chosen(), args.threads);
        let batch = Batch { args: &args.batch, position, rules, threads, json: true, set_up_is_task: false };
        status = batch.run(path, |task| analyst.answer(task))?;
    } else if args.json {
        writeln!(io::stdout(), "{}", analyst.as_json(&game, args.threads())?.0)?;
    } else {
        analyst.show(&game)?;
    }
    analyst.endings.report_damage();
    analyst.notebook.close()?;
    Ok(status)
}

struct Analyst<'a> {
    args: &'a Args,
    endings: Endings,
    notebook: Notebook<'a>,
    network: Option<Arc<Network>>,
}

impl Analyst<'_> {
    /// Each position gets a new one, so that its answer depends on no other.
    fn engine(&self, threads: usize, tables: Option<Arc<Tables>>) -> Result<Engine> {
        let mut engine = Engine::with_hash(self.args.hash)?;
        engine.set_threads(threads)?;
        engine.set_tables(tables);
        engine.set_network(self.network.clone());
        engine.set_lines(if self.args.book.save { usize::MAX } else { self.args.multipv });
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
    fn threat(&self, game: &Game, threads: usize) -> Result<Option<(Game, Line)>> {
        if !self.args.threat {
            return Ok(None);
        }
        let position = game.position();
        let towers: Vec<_> = position.towers().collect();
        let passed =
            Game::new(Position::from_towers(game.variant(), !position.side(), &towers)?, game.rules());
        let mut engine = self.engine(threads, self.endings.for_game(game))?;
        engine.set_lines(1);
        let report = search(&mut engine, &passed, &self.limits(false), |_| true);
        Ok(report.lines.into_iter().next().map(|line| (passed, line)))
    }

    fn as_json(&self, game: &Game, threads: usize) -> Result<(Value, Report)> {
        let game = &self.notebook.prepare(game)?;
        let known = self.notebook.known(game)?;
        let (limits, tables) = (self.limits_in(game.position())?, self.endings.for_game(game));
        let threat = self.threat(game, threads)?;
        let report = search(&mut self.engine(threads, tables.clone())?, game, &limits, |_| true);
        self.notebook.keep(game, &report)?;
        let mut object = json::analysis(game, &report, tables.as_deref());
        if let Some(known) = known {
            object["book"] = super::book::moves::json(&known);
        }
        if self.args.threat {
            object["threat"] = threat.map(|(_, line)| json::line(&line)).into();
        }
        Ok((object, report))
    }

    fn answer(&self, task: &Task) -> Result<Answer> {
        let (object, report) = self.as_json(&task.game, 1)?;
        let solved = task.is_solved_by(report.best_move().as_slice(), likeliest_result(&task.game, &report));
        Ok(Answer { text: task.labelled(object, solved), solved })
    }

    fn show(&self, game: &Game) -> Result<()> {
        let game = &self.notebook.prepare(game)?;
        let (position, threads, mut out) = (game.position(), self.args.threads(), io::stdout().lock());
        let (limits, known) = (self.limits_in(position)?, self.notebook.known(game)?);
        text::write_position(&mut out, game)?;
        known.iter().try_for_each(|known| text::write_book(&mut out, known))?;
        if self.endings.must_be_built(game) {
            let glance = Limits { only: limits.only.clone(), ..Limits::nodes(FIRST_LOOK_NODES) };
            text::write_first_look(
                &mut out,
                game,
                &self.engine(1, self.endings.at_hand())?.search(game, &glance),
            )?;
        }
        let tables = self.endings.for_game(game);
        text::write_table_values(&mut out, game, tables.as_deref())?;
        if let Some((passed, line)) = self.threat(game, threads)? {
            text::write_threat(&mut out, &passed, &line)?;
        }
        let mut table = text::Table::start(&mut out, game)?;
        let report = search(&mut self.engine(threads, tables.clone())?, game, &limits, |report| {
            table.add(report).is_ok()
        });
        self.notebook.keep(game, &report)?;
        table.finish(&report, tables.as_deref())?;
        let is_open = report.lines.first().is_some_and(|line| line.result.is_none());
        if let Some(advice) =
            self.endings.advice(position).filter(|_| is_open && piece_count(position) <= PRACTICAL_PIECES)
        {
            note(format_args!("Tables would give the exact result: {advice}."));
        }
        Ok(())
    }
}

fn likeliest_result(game: &Game, report: &Report) -> GameResult {
    let side = game.position().side();
    match game
        .outcome()
        .map(|outcome| Wdl::of(outcome, side))
        .or(report.lines.first().map(Line::likeliest_result))
    {
        Some(Wdl::Win) => GameResult::Win(side),
        Some(Wdl::Loss) => GameResult::Win(!side),
        _ => GameResult::Draw,
    }
}
