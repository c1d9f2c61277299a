//! `shashki analyse`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use serde_json::json;

use super::common::{Outcome, RulesArgs, note, open_tables, seconds, thread_count};
use super::position::PositionArgs;
use crate::engine::Engine;
use crate::engine::options::{DEFAULT_HASH_MB, MAX_HASH_MB, MAX_LINES};
use crate::eval::Network;
use crate::notation::diagram;
use crate::rules::{Game, Move};
use crate::search::{Control, Limits, MAX_DEPTH, Platform, Report, Verdict};
use crate::support::interrupt;

const DEFAULT_TIME: Duration = Duration::from_secs(5);
/// The moves of a line that the table shows, so that it fits a terminal.
const SHOWN_MOVES: usize = 10;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    position: PositionArgs,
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
    #[arg(long, conflicts_with_all = ["time", "depth", "nodes"])]
    infinite: bool,
    /// How many best moves to show
    #[arg(long, default_value_t = 1, value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_LINES as u64))]
    multipv: usize,
    /// Threads to search on
    #[arg(long, default_value_t = 1, value_parser = thread_count())]
    threads: usize,
    /// The hash table's size
    #[arg(long, value_name = "MB", default_value_t = DEFAULT_HASH_MB, value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_HASH_MB as u64))]
    hash: usize,
    /// A folder of endgame tables, beside the built-in ones
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    /// Use no endgame tables
    #[arg(long, conflicts_with = "tables")]
    no_tables: bool,
    /// A network file in place of the built-in one
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Print one JSON object at the end, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RulesArgs,
}

pub(super) fn run(args: &Args) -> Outcome {
    let game = args.position.game(args.rules.rules())?;
    let mut engine = engine_for(args, &game)?;
    let values = engine.tables().and_then(|tables| tables.move_values(&game)).unwrap_or_default();
    let values: Vec<(Move, String)> = values.into_iter().map(|(mv, value)| (mv, value.to_string())).collect();
    let mut out = io::stdout().lock();
    // Caught before the board shows, so that whoever sees it can rely on Ctrl-C.
    interrupt::catch();
    if args.json {
        let report = search(&mut engine, &game, args, |_| Ok(()))?;
        writeln!(out, "{}", as_json(&game, &report, &values))?;
        return Ok(ExitCode::SUCCESS);
    }
    write_heading(&mut out, &game, &values)?;
    let report = search(&mut engine, &game, args, |report| write_lines(&mut out, report))?;
    match report.lines.first() {
        Some(line) => writeln!(out, "\nBest move: {} ({})", line.moves[0], line.verdict)?,
        None => writeln!(out, "Best move: (none)")?,
    }
    Ok(ExitCode::SUCCESS)
}

fn engine_for(args: &Args, game: &Game) -> Result<Engine> {
    let mut engine = Engine::with_hash(args.hash)?;
    engine.set_threads(args.threads)?;
    engine.set_lines(args.multipv);
    engine.set_tables((!args.no_tables).then(|| open_tables(args.tables.as_deref())));
    let network = args.network.as_ref().map(|path| Network::load(path, game.variant())).transpose()?;
    engine.set_network(network.map(Arc::new));
    Ok(engine)
}

/// Runs the search to its limit, or to Ctrl-C.
fn search(
    engine: &mut Engine,
    game: &Game,
    args: &Args,
    mut show: impl FnMut(&Report) -> io::Result<()>,
) -> Result<Report> {
    let mut limits =
        Limits { move_time: args.time, depth: args.depth, nodes: args.nodes, ..Limits::default() };
    if !limits.is_bounded() && !args.infinite {
        limits.move_time = Some(DEFAULT_TIME);
    }
    let poll = |control: &Control| {
        if interrupt::catch().load(Relaxed) {
            control.stop();
        }
    };
    let control = Control::on(Platform { poll, ..Platform::default() });
    let report =
        engine.search_with(game, &limits, &control, |report| show(report).unwrap_or_else(|_| control.stop()));
    for fault in engine.tables().iter().flat_map(|tables| tables.take_errors()) {
        note(format_args!("error: {fault}"));
    }
    show(&report)?;
    Ok(report)
}

fn write_heading(out: &mut impl Write, game: &Game, values: &[(Move, String)]) -> io::Result<()> {
    let position = game.position();
    writeln!(out, "{}\nFen: {position}\n", diagram(position))?;
    if let Some(outcome) = game.outcome() {
        let result = outcome.winner().map_or_else(|| "drawn".to_owned(), |winner| format!("won by {winner}"));
        writeln!(out, "The game is {result}: {}.\n", outcome.reason())?;
    }
    if !values.is_empty() {
        writeln!(out, "From the endgame tables:")?;
        values.iter().try_for_each(|(mv, value)| writeln!(out, "  {:<12} {value}", mv.to_string()))?;
        writeln!(out)?;
    }
    if !position.moves().is_empty() {
        writeln!(
            out,
            "depth       score    time        nodes  line (scores are in men, for {})",
            position.side()
        )?;
    }
    Ok(())
}

fn write_lines(out: &mut impl Write, report: &Report) -> io::Result<()> {
    for (index, line) in report.lines.iter().enumerate() {
        let moves = line.moves.iter().take(SHOWN_MOVES).map(Move::to_string).collect::<Vec<_>>().join(" ");
        if index == 0 {
            let (depth, seconds, nodes) = (report.depth, report.elapsed.as_secs_f64(), report.nodes);
            writeln!(out, "{depth:>5} {:>11} {seconds:>6.2}s {nodes:>12}  {moves}", line.verdict)?;
        } else {
            writeln!(out, "{:>17} {:>20}  {moves}", line.verdict, "")?;
        }
    }
    Ok(())
}

fn as_json(game: &Game, report: &Report, values: &[(Move, String)]) -> serde_json::Value {
    let lines = report.lines.iter().enumerate().map(|(index, line)| {
        let score = match line.verdict {
            Verdict::Hundredths(value) => json!({ "cp": value }),
            Verdict::Ends(plies) => json!({ "mate": Verdict::moves_to_end(plies) }),
        };
        let moves: Vec<_> = line.moves.iter().map(Move::to_string).collect();
        json!({ "multipv": index + 1, "depth": report.depth, "score": score, "wdl": line.chances, "pv": moves })
    });
    json!({
        "variant": game.variant().name(),
        "fen": game.position().to_string(),
        "bestmove": report.best_move().map(|mv| mv.to_string()),
        "depth": report.depth,
        "nodes": report.nodes,
        "time_ms": report.elapsed.as_millis() as u64,
        "lines": lines.collect::<Vec<_>>(),
        "tables": values.iter().map(|(mv, value)| json!({ "move": mv.to_string(), "value": value })).collect::<Vec<_>>(),
    })
}
