//! An analysis as text.

use std::io::{self, Write};

use super::doubt::count_in_doubt;
use crate::book::Known;
use crate::cli::book::moves;
use crate::cli::columns;
use crate::notation::diagram;
use crate::rules::Game;
use crate::search::{Line, Report, Verdict};
use crate::study::lines::{names, to_rest, with_forced_captures};
use crate::tables::Tables;

/// The plies of a line that are shown, before the rest of any combination that they end in.
const SHOWN_PLIES: usize = 10;

pub(super) fn write_position(out: &mut impl Write, game: &Game) -> io::Result<()> {
    let position = game.position();
    writeln!(out, "{}\nFen: {position}\n", diagram(position))?;
    if let Some(outcome) = game.outcome() {
        let result = outcome.winner().map_or_else(|| "drawn".to_owned(), |winner| format!("won by {winner}"));
        writeln!(out, "The game is {result}: {}.\n", outcome.reason())?;
    }
    Ok(())
}

pub(super) fn write_book(out: &mut impl Write, known: &Known) -> io::Result<()> {
    writeln!(out, "From the book:")?;
    columns::write(out, &moves::table(known), moves::TEXT_COLUMNS)?;
    writeln!(out)
}

pub(super) fn write_first_look(out: &mut impl Write, game: &Game, report: &Report) -> io::Result<()> {
    report
        .lines
        .first()
        .map_or(Ok(()), |line| writeln!(out, "At a first look: {} ({})\n", shown(game, line), line.verdict))
}

pub(super) fn write_table_values(
    out: &mut impl Write,
    game: &Game,
    tables: Option<&Tables>,
) -> io::Result<()> {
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

    pub fn finish(mut self, report: &Report, tables: Option<&Tables>) -> io::Result<()> {
        // Scripts look for the depth that they asked for, so the last row is never left out.
        self.settled.clear();
        self.add(report)?;
        let Some(best) = report.lines.first() else { return writeln!(self.out, "Best move: (none)") };
        let headings = ["move", "verdict", "win", "draw", "loss", "pressure"].map(str::to_owned).to_vec();
        let rows: Vec<_> = [headings].into_iter().chain(report.lines.iter().map(verdict_row)).collect();
        writeln!(self.out)?;
        columns::write(&mut self.out, &rows, 2)?;
        if let Some(count) = count_in_doubt(self.game, report, tables) {
            writeln!(
                self.out,
                "\nThe game is decided in theory, but a move count may draw it first: {count}."
            )?;
        }
        writeln!(self.out, "\nBest move: {} ({})", best.moves[0], best.verdict)
    }
}

fn verdict_row(line: &Line) -> Vec<String> {
    let word = moves::verdict_word(line.likely_result());
    let verdict = match (line.result, line.likely_result()) {
        (Some(_), _) => format!("{word}, proved"),
        (None, Some(_)) => format!("{word}, not proved"),
        (None, None) => word.to_owned(),
    };
    let chances = line.chances.map(|per_mille| format!("{:.1}%", f64::from(per_mille) / 10.0));
    let pressure = line.pressure.map(|hundredths| Verdict::Hundredths(hundredths).to_string());
    [line.moves[0].to_string(), verdict]
        .into_iter()
        .chain(chances)
        .chain([pressure.unwrap_or_default()])
        .collect()
}
