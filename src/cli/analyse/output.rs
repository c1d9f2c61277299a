//! An analysis as text and as JSON.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::notation::diagram;
use crate::rules::Game;
use crate::search::{Line, Report, Verdict};
use crate::study::lines::{names, to_rest, with_forced_captures};
use crate::tables::Tables;

/// The plies of a line that are shown, before the rest of any combination that they end in.
const SHOWN_PLIES: usize = 10;

pub(super) fn write_position(out: &mut impl Write, game: &Game, tables: Option<&Tables>) -> io::Result<()> {
    let position = game.position();
    writeln!(out, "{}\nFen: {position}\n", diagram(position))?;
    if let Some(outcome) = game.outcome() {
        let result = outcome.winner().map_or_else(|| "drawn".to_owned(), |winner| format!("won by {winner}"));
        writeln!(out, "The game is {result}: {}.\n", outcome.reason())?;
    }
    if let Some(values) =
        tables.and_then(|tables| tables.move_values(game)).filter(|values| !values.is_empty())
    {
        writeln!(out, "From the endgame tables:")?;
        values.iter().try_for_each(|(mv, value)| writeln!(out, "  {:<12} {value}", mv.to_string()))?;
        writeln!(out)?;
    }
    Ok(())
}

pub(super) fn write_threat(out: &mut impl Write, passed: &Game, line: &Line) -> io::Result<()> {
    let side = passed.position().side();
    writeln!(out, "If {side} were to move: {} ({} for {side})\n", shown(passed, line), line.verdict)
}

fn shown(game: &Game, line: &Line) -> String {
    names(&with_forced_captures(game, to_rest(&line.moves, SHOWN_PLIES))).join(" ")
}

/// The lines of each iteration, as they come.
pub(super) struct Table<'a, W> {
    out: W,
    game: &'a Game,
    /// The rows last written, if each had a certain result.
    settled: Vec<(Verdict, String)>,
}

impl<'a, W: Write> Table<'a, W> {
    pub fn start(mut out: W, game: &'a Game) -> io::Result<Self> {
        let position = game.position();
        if !position.moves().is_empty() {
            let side = position.side();
            writeln!(out, "depth       score    time        nodes  line (scores are in men, for {side})")?;
        }
        Ok(Table { out, game, settled: Vec::new() })
    }

    /// A certain result is not repeated for each depth.
    pub fn add(&mut self, report: &Report) -> io::Result<()> {
        let rows: Vec<_> = report.lines.iter().map(|line| (line.verdict, shown(self.game, line))).collect();
        if rows == self.settled {
            return Ok(());
        }
        for (index, (verdict, moves)) in rows.iter().enumerate() {
            if index == 0 {
                let (depth, seconds, nodes) = (report.depth, report.elapsed.as_secs_f64(), report.nodes);
                writeln!(self.out, "{depth:>5} {verdict:>11} {seconds:>6.2}s {nodes:>12}  {moves}")?;
            } else {
                writeln!(self.out, "{verdict:>17} {:>20}  {moves}", "")?;
            }
        }
        self.settled = if report.lines.iter().all(|line| line.result.is_some()) { rows } else { Vec::new() };
        Ok(())
    }

    pub fn finish(mut self, report: &Report) -> io::Result<()> {
        // Scripts look for the depth that they asked for, so the last row is never left out.
        self.settled.clear();
        self.add(report)?;
        match report.lines.first() {
            Some(line) => writeln!(self.out, "\nBest move: {} ({})", line.moves[0], line.verdict),
            None => writeln!(self.out, "Best move: (none)"),
        }
    }
}

pub(super) fn line_json(line: &Line) -> Value {
    let score = match line.verdict {
        Verdict::Hundredths(value) => json!({ "cp": value }),
        Verdict::Ends(plies) => json!({ "mate": Verdict::moves_to_end(plies) }),
    };
    let result = line.result.map(|wdl| wdl.to_string());
    json!({ "score": score, "result": result, "wdl": line.chances, "pv": names(&line.moves) })
}

pub(super) fn json(game: &Game, report: &Report, tables: Option<&Tables>) -> Value {
    let numbered = |(line, place): (&Line, usize)| {
        let mut object = line_json(line);
        (object["multipv"], object["depth"]) = (place.into(), report.depth.into());
        object
    };
    let values = tables.and_then(|tables| tables.move_values(game)).unwrap_or_default().into_iter();
    json!({
        "variant": game.variant().name(),
        "fen": game.position().to_string(),
        "bestmove": report.best_move().map(|mv| mv.to_string()),
        "result": report.lines.first().and_then(|line| line.result).map(|wdl| wdl.to_string()),
        "depth": report.depth,
        "nodes": report.nodes,
        "time_ms": report.elapsed.as_millis() as u64,
        "lines": report.lines.iter().zip(1..).map(numbered).collect::<Value>(),
        "tables": values.map(|(mv, value)| json!({ "move": mv.to_string(), "value": value.to_string() })).collect::<Value>(),
    })
}
