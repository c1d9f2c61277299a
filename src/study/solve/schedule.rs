//! Which questions the solver works on, and for how long.
//!
//! Nobody knows which question is the easy one, so they take turns, and the turns grow longer.

use super::forest::{Forest, Place};
use super::graph::SIDES;
use super::main_line;
use super::turns::{Bet, Question, Turns};
use crate::rules::Color;

const FIRST_TURN: u64 = 1024;
/// Until the turns are this long, a position that looks drawn may well hide a combination.
const COMBINATION_TURN: u64 = 1_000_000;

pub(super) fn turn_lengths() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(FIRST_TURN), |nodes| Some(nodes.saturating_add(nodes / 2)))
}

pub(super) fn open_questions(forest: &Forest, place: &Place) -> Vec<Question> {
    let both = |(board, id)| SIDES.map(|attacker| Question { board, id, attacker });
    place.nodes().flat_map(both).filter(|question| question.numbers(forest).is_open()).collect()
}

/// Works until the root's result is proved, or a limit is met. The `favourite` is the likelier winner,
/// and `is_winning` says that the engine is sure of it.
pub(super) fn find_verdict(forest: &mut Forest, favourite: Color, is_winning: bool, turns: &mut Turns) {
    let root = forest.root.clone();
    for nodes in turn_lengths() {
        for question in open_questions(forest, &root) {
            if is_decided(forest, &root) || turns.meter.limit.is_some() {
                return;
            }
            let looks_won = |it: Question| {
                turns.looks_won(forest, it)
                    || is_winning && it.attacker == favourite && it.numbers(forest).is_open()
            };
            let bet = match (looks_won(question), looks_won(question.rival())) {
                (false, false) if nodes > COMBINATION_TURN => Bet::SurelyNoWin,
                (false, false) if question.attacker == favourite => Bet::LikelyNoWin,
                (false, false) => Bet::NoWin,
                (true, is_contested) if !is_contested || question.attacker == favourite => Bet::Win,
                _ => Bet::Neither,
            };
            turns.take(forest, question, bet, nodes);
        }
        if is_decided(forest, &root) {
            return;
        }
    }
}

fn is_decided(forest: &Forest, place: &Place) -> bool {
    let bounds = forest.bounds(place, place.side());
    bounds.least.signum() == bounds.most.signum()
}

/// Works on the other first moves and on the winner's other moves along the main line, until each
/// is known to do as well as the best move or not to, or a limit is met.
pub(super) fn weigh_alternatives(forest: &mut Forest, winner: Color, turns: &mut Turns) {
    for nodes in turn_lengths() {
        let root = forest.root.clone();
        let mut later = Vec::new();
        forest.shrink_proofs();
        for place in main_line::proved_part(forest, winner).iter().skip(1) {
            if place.side() == winner {
                later.extend(doubts(forest, place));
            }
        }
        let groups = [doubts(forest, &root), later];
        if groups.iter().all(Vec::is_empty) {
            return;
        }
        for mut questions in groups {
            // The likeliest proofs get the longest turns.
            questions.sort_by(|a, b| a.numbers(forest).proof.total_cmp(&b.numbers(forest).proof));
            for (rank, question) in (1..).zip(questions) {
                if turns.meter.limit.is_some() {
                    return;
                }
                let bet = if turns.looks_won(forest, question) { Bet::Win } else { Bet::NoWin };
                turns.take(forest, question, bet, nodes / rank);
            }
        }
    }
}

/// The questions about the moves that may or may not keep the result at `place`.
fn doubts(forest: &mut Forest, place: &Place) -> Vec<Question> {
    let side = place.side();
    let result = forest.bounds(place, side).least.signum();
    let mut questions = Vec::new();
    for after in forest.turns(place).iter().map(|turn| turn.from(place)) {
        let bounds = forest.bounds(&after, side);
        if bounds.least < result && bounds.most >= result && result > 0 {
            for question in open_questions(forest, &after) {
                // A bad move is often easiest to rule out by proving that it loses.
                let is_useful = question.attacker == side
                    || question.numbers(forest).proof < question.rival().numbers(forest).proof;
                if is_useful && !questions.contains(&question) {
                    questions.push(question);
                }
            }
        }
    }
    questions
}
