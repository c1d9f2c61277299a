//! A solution in words.

use std::time::Duration;

use crate::cli::columns::printable;
use crate::rules::Move;
use crate::study::lines::{move_number, names, numbered, to_rest};
use crate::study::{Finding, Limit, Solution};

/// The plies of the engine's opinion that are shown.
const OPINION_PLIES: usize = 10;

fn listed(moves: &[Move]) -> String {
    names(moves).join(", ")
}

pub(super) fn in_a_line(name: &str, solution: &Solution, time: Duration, solved: Option<bool>) -> String {
    let name = if name.is_empty() { solution.game.position().to_string() } else { printable(name) };
    let mut line = format!("{name}: {}", solution.verdict);
    let best = solution.moves_found(&[solution.verdict]);
    if matches!(solution.verdict, Finding::Win | Finding::Draw) && !best.is_empty() {
        line += &format!(" by {}", listed(&best));
    }
    let open = solution.moves_found(&[Finding::Unknown]).len();
    if solution.verdict == Finding::Win && open > 0 {
        line += &format!("; other first moves undecided: {open}");
    }
    let surprise = if solved == Some(false) { "; NOT SOLVED" } else { "" };
    format!("{line}{surprise} ({:.2} s)\n", time.as_secs_f64())
}

pub(super) fn in_full(solution: &Solution, time: Duration) -> String {
    let mut lines = vec![verdict(solution)];
    lines.extend(first_moves(solution));
    lines.extend(main_line(solution));
    if let Some(opinion) = &solution.opinion {
        let side = solution.game.position().side();
        let line = numbered(side, 0, to_rest(&opinion.moves, OPINION_PLIES));
        let score = opinion.assessment.score.for_side(side);
        lines.push(format!("\nThe engine's opinion, which proves nothing: {score} for {side}, by {line}"));
    }
    let limit = match solution.limit {
        None => "",
        Some(Limit::Nodes) => "; the limit on nodes was reached (--nodes)",
        Some(Limit::Memory) => "; the limit on memory was reached (--memory)",
        Some(Limit::Stopped) => "; stopped by --time or Ctrl-C",
    };
    lines.push(format!("\n{} nodes in {:.2} s{limit}.\n", solution.nodes, time.as_secs_f64()));
    lines.join("\n")
}

fn verdict(solution: &Solution) -> String {
    let meaning = match (solution.winner(), solution.verdict) {
        (Some(winner), _) => format!("It is proved that {winner} wins"),
        (None, Finding::Draw) => "It is proved that neither side wins".to_owned(),
        (None, _) => return "Verdict: unknown. No result is proved.".to_owned(),
    };
    let end = solution.game.outcome().map(|outcome| format!(" The game is over: {}.", outcome.reason()));
    format!("Verdict: {}. {meaning}, move counts aside.{}", solution.verdict, end.unwrap_or_default())
}

fn first_moves(solution: &Solution) -> Vec<String> {
    let groups = [
        (Finding::Win, "Keys"),
        (Finding::Draw, "Proved to draw"),
        (Finding::NoWin, "Proved not to win"),
        (Finding::Loss, "Proved to lose"),
        (Finding::Unknown, "Not found to win, but not proved not to"),
    ];
    let line = |(finding, heading)| {
        let moves = solution.moves_found(&[finding]);
        (!moves.is_empty()).then(|| format!("{heading}: {}", listed(&moves)))
    };
    groups.into_iter().filter_map(line).collect()
}

fn main_line(solution: &Solution) -> Vec<String> {
    let (steps, first) = (&solution.main_line, solution.game.position().side());
    let moves: Vec<_> = steps.iter().map(|step| step.mv).collect();
    let proved = steps.iter().take_while(|step| !step.in_tables).count();
    let mut lines = Vec::new();
    if proved > 0 {
        lines.push(format!("\nMain line: {}", numbered(first, 0, &moves[..proved])));
    }
    if proved < moves.len() {
        let heading = if proved > 0 { "Then by the tables" } else { "\nMain line, by the tables" };
        lines.push(format!("{heading}: {}", numbered(first, proved, &moves[proved..])));
    }
    for (ply, step) in steps.iter().enumerate().skip(1) {
        let lists = [("duals", &step.duals), ("undecided", &step.open)];
        let lists = lists.iter().filter(|(_, moves)| !moves.is_empty());
        let notes: Vec<_> = lists.map(|(heading, moves)| format!("{heading}: {}", listed(moves))).collect();
        if !notes.is_empty() {
            lines.push(format!("  {} {}  {}", move_number(first, ply), step.mv, notes.join("; ")));
        }
    }
    if !steps.is_empty() {
        lines.push(
            "Along this line, the winner's moves that are not listed are proved not to win.".to_owned(),
        );
    }
    lines
}
