//! A solution in words.

use std::time::Duration;

use crate::cli::columns::printable;
use crate::rules::{Color, Move};
use crate::study::lines::{move_number, names, numbered, to_rest};
use crate::study::{Finding, Limit, Ruling, Solution, Step, Try};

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
    if let Some(audit) = &solution.audit {
        line += &format!("; the line: {audit}");
    } else if solution.verdict == Finding::Win && open > 0 {
        line += &format!("; other first moves undecided: {open}");
    }
    let surprise = if solved == Some(false) { "; NOT SOLVED" } else { "" };
    format!("{line}{surprise} ({:.2} s)\n", time.as_secs_f64())
}

/// The duals of an author's line and the tries, to go under its line in a batch.
pub(super) fn details(solution: &Solution) -> String {
    let Some(audit) = solution.audit.as_ref().filter(|audit| audit.ruling != Ruling::Fails) else {
        return String::new();
    };
    let lines = duals(solution.game.position().side(), &audit.steps).into_iter().chain(tries(solution));
    lines.map(|line| line + "\n").collect()
}

pub(super) fn in_full(solution: &Solution, time: Duration) -> String {
    let mut lines = vec![verdict(solution)];
    lines.extend(first_moves(solution));
    if !solution.tries.is_empty() {
        lines.extend(["\nTries:".to_owned()].into_iter().chain(tries(solution)));
    }
    let audit = solution.audit.as_ref();
    lines.extend(audit.map(|audit| format!("\nThe author's line: {audit}.")));
    match audit.filter(|audit| audit.ruling != Ruling::Fails) {
        Some(audit) => lines.extend(duals(solution.game.position().side(), &audit.steps)),
        None => lines.extend(main_line(solution)),
    }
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

fn tries(solution: &Solution) -> impl Iterator<Item = String> {
    let side = solution.game.position().side();
    solution.tries.iter().map(move |Try { mv, finding, refutation }| {
        let reply = if refutation.is_empty() {
            String::new()
        } else {
            format!(": {}", numbered(side, 1, refutation))
        };
        format!("  {} {mv}? {}{reply}", move_number(side, 0), finding.as_failure())
    })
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
    lines.extend(duals(first, steps));
    if !steps.is_empty() {
        lines.push("The other moves that are not listed are proved to be worse.".to_owned());
    }
    lines
}

/// The other moves after the key, until the ending is trivial.
fn duals(first: Color, steps: &[Step]) -> Vec<String> {
    let mut lines = Vec::new();
    for (ply, step) in steps.iter().enumerate().skip(1) {
        let place = format!("{} {}", move_number(first, ply), step.mv);
        if step.is_trivial {
            if steps[ply..].iter().any(|step| step.duals.len() + step.open.len() > 0) {
                lines.push(format!("  From {place} on, the ending is trivial and no duals are listed."));
            }
            break;
        }
        let lists =
            [("duals", &step.real_duals()), ("waiting moves", &step.waiting), ("undecided", &step.open)];
        let lists = lists.iter().filter(|(_, moves)| !moves.is_empty());
        let notes: Vec<_> = lists.map(|(heading, moves)| format!("{heading}: {}", listed(moves))).collect();
        if !notes.is_empty() {
            lines.push(format!("  {place}  {}", notes.join("; ")));
        }
    }
    lines
}
