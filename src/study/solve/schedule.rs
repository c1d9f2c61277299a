//! Which questions the solver works on, and for how long.
//!
//! Nobody knows which question is the easy one, so they take turns, and the turns grow longer.

use super::forest::{Forest, Place};
use super::graph::{Id, SIDES};
use super::meter::Meter;
use super::{dfpn, main_line, retrograde};
use crate::rules::Color;

const FIRST_TURN: u64 = 1024;
/// The side that the engine does not favour gets this many times fewer nodes.
const OUTSIDER_SHARE: u64 = 8;
/// Retrograde analysis reads the whole graph, so it waits for turns of at least this share of it,
const CYCLES_SHARE: u64 = 8;
/// and leaves larger graphs than this alone.
const CYCLES_MAX_POSITIONS: u64 = 1 << 20;
/// A turn that found fewer than one new position in this many nodes went round in circles.
const STALLED: u64 = 8;

/// Does `attacker` win from this node?
#[derive(Clone, Copy, PartialEq)]
struct Question {
    board: usize,
    id: Id,
    attacker: Color,
}

impl Question {
    fn proof_number(self, forest: &Forest) -> f32 {
        forest.graph(self.board).node(self.id).numbers(self.attacker).proof
    }

    fn is_open(self, forest: &Forest) -> bool {
        forest.graph(self.board).node(self.id).numbers(self.attacker).is_open()
    }
}

fn turn_lengths() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(FIRST_TURN), |nodes| Some(nodes.saturating_add(nodes / 2)))
}

fn open_questions(forest: &Forest, place: &Place) -> Vec<Question> {
    let both = |(board, id)| SIDES.map(|attacker| Question { board, id, attacker });
    place.nodes().flat_map(both).filter(|question| question.is_open(forest)).collect()
}

/// Works until the root's result is proved, or a limit is met.
pub(super) fn find_verdict(forest: &mut Forest, favourite: Color, meter: &mut Meter) {
    let root = forest.root.clone();
    for nodes in turn_lengths() {
        for question in open_questions(forest, &root) {
            if is_decided(forest, &root) || meter.limit.is_some() {
                return;
            }
            let share = if question.attacker == favourite { 1 } else { OUTSIDER_SHARE };
            take_turn(forest, question, nodes / share, meter);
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
pub(super) fn weigh_alternatives(forest: &mut Forest, winner: Option<Color>, meter: &mut Meter) {
    for nodes in turn_lengths() {
        let root = forest.root.clone();
        let mut later = Vec::new();
        if let Some(winner) = winner {
            forest.shrink_proofs();
            for place in main_line::proved_part(forest, winner).iter().skip(1) {
                if place.side() == winner {
                    later.extend(doubts(forest, place));
                }
            }
        }
        let groups = [doubts(forest, &root), later];
        if groups.iter().all(Vec::is_empty) {
            return;
        }
        for mut questions in groups {
            // The likeliest proofs get the longest turns.
            questions.sort_by(|a, b| a.proof_number(forest).total_cmp(&b.proof_number(forest)));
            for (rank, question) in (1..).zip(questions) {
                if meter.limit.is_some() {
                    return;
                }
                take_turn(forest, question, nodes / rank, meter);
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
        if bounds.least < result && bounds.most >= result && result >= 0 {
            for question in open_questions(forest, &after) {
                // A bad move is often easiest to rule out by proving that it loses.
                let rival = Question { attacker: !question.attacker, ..question };
                let is_useful = question.attacker == side
                    || result == 0
                    || question.proof_number(forest) < rival.proof_number(forest);
                if is_useful && !questions.contains(&question) {
                    questions.push(question);
                }
            }
        }
    }
    questions
}

fn take_turn(forest: &mut Forest, Question { board, id, attacker }: Question, nodes: u64, meter: &mut Meter) {
    let graph = forest.graph_mut(board);
    let before = graph.nodes.len() as u64;
    meter.start_turn(nodes);
    let met_cycle = dfpn::search(graph, id, attacker, meter);
    let positions = graph.nodes.len() as u64;
    let is_small = positions <= CYCLES_MAX_POSITIONS.min(nodes.saturating_mul(CYCLES_SHARE));
    if met_cycle && is_small && graph.node(id).numbers(attacker).is_open() {
        if positions - before < nodes / STALLED {
            meter.start_turn(nodes);
            retrograde::widen(graph, id, attacker, meter);
        }
        retrograde::settle_cycles(graph, id, attacker);
    }
}
