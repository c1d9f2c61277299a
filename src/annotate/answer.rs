//! The answer that a worksheet may print: what it was given, as far as the solver bears that out.

use crate::rules::Move;
use crate::study::lines::names;
use crate::study::{Claim, Ruling, Solution, Step};
use crate::tables::Wdl;

/// Of the solver's own line, no more plies than this are printed.
const MOST_PLIES: usize = 21;

#[derive(Default)]
pub(crate) struct Answer {
    pub(super) goal: Option<Wdl>,
    /// Empty if no answer was given and none is proved.
    pub(super) line: Vec<Move>,
    /// The other moves that are as good, by ply.
    pub(super) accepted: Vec<(usize, Vec<Move>)>,
    /// Each move to avoid, with its refutation.
    pub(super) traps: Vec<Vec<Move>>,
    pub(super) is_guess: bool,
}

pub(crate) struct Checked {
    /// Nothing if the exercise must be left out.
    pub answer: Option<Answer>,
    /// What is wrong with the entry.
    pub faults: Vec<String>,
}

/// `solution` is that of `claim`. With `keeps_guesses`, an answer that is neither proved nor refuted stays.
pub(crate) fn check(claim: &Claim, solution: &Solution, keeps_guesses: bool) -> Checked {
    let (given, side) = (&claim.expected.moves, solution.game.position().side());
    let (stated, verdict) = (claim.goal(side), solution.verdict.result());
    let left_out = |faults| Checked { answer: None, faults };
    let goal = stated.or(verdict);
    if solution.game.outcome().is_some() || goal == Some(Wdl::Loss) {
        let cause =
            if solution.game.outcome().is_some() { "the game is over" } else { "the side to move loses" };
        return left_out(vec![format!("{cause}, so there is nothing to find")]);
    }
    let is_wrong = |mv: &Move| goal.is_some_and(|goal| solution.finding(mv).falls_short_of(goal));
    let is_right = |mv: &Move| verdict.is_some() && solution.finding(mv) == solution.verdict;
    let wrong = given.iter().filter(|mv| is_wrong(mv));
    let mut faults: Vec<_> = wrong.map(|mv| format!("{mv} {}", solution.finding(mv).as_failure())).collect();
    let good = claim.expected.avoided.iter().filter(|mv| is_right(mv));
    faults.extend(good.map(|mv| format!("{mv} is given as a mistake, but no move is better")));

    let ruling = solution.audit.as_ref().map(|audit| audit.ruling);
    if let Some(audit) = solution.audit.as_ref().filter(|audit| audit.ruling == Ruling::Fails) {
        return left_out(vec![format!("the answer {audit}")]);
    } else if let Some((stated, verdict)) = stated.zip(verdict).filter(|(stated, verdict)| stated != verdict)
    {
        faults.push(format!("the position is a {verdict} for {side}, not a {stated}"));
        return left_out(faults);
    } else if !faults.is_empty() && given.iter().all(is_wrong) {
        let best = names(&solution.moves_found(&[solution.verdict])).join(" or ");
        faults.extend(verdict.map(|verdict| format!("the {verdict} is kept by {best}")));
        return left_out(faults);
    }
    let key = given.iter().copied().find(is_right);
    let is_proved =
        ruling != Some(Ruling::Unproved) && (key.is_some() || given.is_empty() && verdict.is_some());
    if is_proved {
        return Checked { answer: Some(proved(claim, solution, key)), faults };
    } else if !keeps_guesses && (!given.is_empty() || stated.is_some()) {
        faults.push("the answer is not proved; try more --nodes or larger tables, or --unproved".to_owned());
        return left_out(faults);
    }
    let mut line: Vec<_> = claim.line.moves().collect();
    line.extend(given.iter().find(|mv| !is_wrong(mv)).filter(|_| claim.line.nodes.is_empty()));
    Checked { answer: Some(Answer { goal: stated, line, is_guess: true, ..Answer::default() }), faults }
}

/// The author's line if there is one. Else the solver's, if that starts with the `key` that was given.
fn proved(claim: &Claim, solution: &Solution, key: Option<Move>) -> Answer {
    let position = solution.game.position();
    let is_key = |mv: &Move| key.is_none_or(|key| position.same_move(&key, mv));
    let steps = match &solution.audit {
        Some(audit) => &audit.steps[..],
        None if solution.main_line.first().is_some_and(|step| is_key(&step.mv)) => {
            until_plain(&solution.main_line)
        }
        None => &[],
    };
    let mut keys = solution.moves_found(&[solution.verdict]);
    let mut line: Vec<_> = steps.iter().map(|step| step.mv).collect();
    line.extend(keys.iter().copied().find(is_key).filter(|_| steps.is_empty()));
    keys.retain(|mv| Some(mv) != line.first());
    let later = steps.iter().enumerate().skip(1).filter(|(_, step)| !step.is_trivial);
    let mut accepted: Vec<_> =
        [(0, keys)].into_iter().chain(later.map(|(ply, it)| (ply, it.real_duals()))).collect();
    accepted.retain(|(_, moves)| !moves.is_empty());
    let is_avoided = |mv| claim.expected.avoided.iter().any(|avoided| position.same_move(avoided, mv));
    let traps = solution.tries.iter().filter(|it| is_avoided(&it.mv));
    let traps = traps.map(|it| [&[it.mv], &it.refutation[..]].concat()).collect();
    Answer { goal: solution.verdict.result(), line, accepted, traps, is_guess: false }
}

/// It ends with a move of the solver's, and never just before a capture of its own.
fn until_plain(steps: &[Step]) -> &[Step] {
    let is_done = |&ply: &usize| steps[ply].is_trivial && !steps[ply].mv.is_capture();
    let end = (1..steps.len()).find(is_done).map_or(steps.len(), |ply| ply - 1);
    &steps[..end.min(MOST_PLIES)]
}
