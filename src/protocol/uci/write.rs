//! The engine's side of UCI, as text.

use crate::engine::Event;
use crate::engine::options::{Kind, OPTIONS};
use crate::protocol::text::one_line;
use crate::search::{Line, Report, Verdict};

pub(super) const NO_MOVE: &str = "bestmove (none)";

pub(super) fn error(cause: &str) -> String {
    format!("info string error: {}", one_line(cause))
}

pub(super) fn greeting() -> String {
    let options: String =
        OPTIONS.iter().map(|(name, kind)| format!("option name {name} type {}\n", option(kind))).collect();
    format!("id name shashki {}\nid author the shashki developers\n{options}uciok", env!("CARGO_PKG_VERSION"))
}

fn option(kind: &Kind) -> String {
    match kind {
        Kind::Check { default, .. } => format!("check default {default}"),
        Kind::Spin { default, min, max, .. } => format!("spin default {default} min {min} max {max}"),
        Kind::Choice { choices, .. } => {
            format!("combo default {} var {}", choices()[0], choices().join(" var "))
        }
        Kind::Text { .. } => "string default <empty>".to_owned(),
        Kind::Button { .. } => "button".to_owned(),
    }
}

pub(super) fn event(event: &Event, show_chances: bool) -> Option<String> {
    Some(match event {
        Event::Progress(report) if report.lines.is_empty() => return None,
        Event::Progress(report) => {
            let lines = report
                .lines
                .iter()
                .enumerate()
                .map(|(index, line)| info(report, index + 1, line, show_chances));
            lines.collect::<Vec<_>>().join("\n")
        }
        Event::Fault(fault) => error(fault),
        Event::Finished(report) => match (report.best_move(), report.expected_reply()) {
            (Some(best), Some(reply)) => format!("bestmove {best} ponder {reply}"),
            (Some(best), None) => format!("bestmove {best}"),
            (None, _) => NO_MOVE.to_owned(),
        },
        Event::Subtotal(mv, leaves) => format!("{mv}: {leaves}"),
        Event::Counted(Some(total)) => format!("Nodes searched: {total}"),
        Event::Counted(None) => "info string perft stopped".to_owned(),
    })
}

fn info(report: &Report, number: usize, line: &Line, show_chances: bool) -> String {
    let score = match line.on_the_board {
        Verdict::Hundredths(value) => format!("cp {value}"),
        Verdict::Ends(plies) => format!("mate {}", Verdict::moves_to_end(plies)),
    };
    let [wins, draws, losses] = line.chances;
    let chances = if show_chances { format!(" wdl {wins} {draws} {losses}") } else { String::new() };
    let result = line.result.map(|result| format!(" result {result}")).unwrap_or_default();
    format!(
        "info depth {} seldepth {} multipv {number} score {score}{chances} nodes {} nps {} hashfull {} tbhits {} time {}{result} pv {}",
        report.depth,
        report.deepest,
        report.nodes,
        report.nodes_per_second(),
        report.hash_full,
        report.table_hits,
        report.elapsed.as_millis(),
        line.text(),
    )
}
