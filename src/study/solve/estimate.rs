//! First guesses at proof and disproof numbers, from the evaluation (df-pn+).
//!
//! They choose where the solver looks first. They cannot decide anything.

use super::graph::{Numbers, SIDES};
use crate::eval::{Evaluator, Kernel, Network, UNITS_PER_LOGIT};
use crate::rules::{Board, Color, Tops, movegen};
use crate::study::prover::mobility;
use crate::tables::{Tables, Wdl};

/// The most captures that one guess plays out. Towers can go on capturing for ever.
const MAX_CAPTURES: u32 = 48;
/// The score of a position that the rules or the tables decide; the network's stay below it.
const DECIDED: i32 = 10_000;
/// Beyond these log-odds of the attacker's expected result, all positions look alike.
const WORST_LEAD: f32 = -6.0;
const BEST_LEAD: f32 = 22.0;

/// Where the captures end: the score for the side to move, and the pieces left.
#[derive(Clone, Copy)]
struct Rest {
    score: i32,
    tops: Tops,
}

pub(super) struct Estimator<'a, B: Board> {
    evaluator: Evaluator<'a, B>,
    tables: Option<&'a Tables>,
    moves: Vec<B::Move>,
    captures_left: u32,
}

impl<'a, B: Board> Estimator<'a, B> {
    pub fn new(network: &'a Network, tables: Option<&'a Tables>) -> Self {
        let evaluator = Evaluator::new(network, Kernel::detect());
        Estimator { evaluator, tables, moves: Vec::new(), captures_left: 0 }
    }

    /// The numbers of an undecided position, by attacker.
    pub fn numbers(&mut self, board: &B) -> [Numbers; 2] {
        self.captures_left = MAX_CAPTURES;
        let Rest { score, tops } = self.quiesce(board, -DECIDED, DECIDED);
        SIDES.map(|attacker| {
            guess::<B>(if attacker == board.side() { score } else { -score }, &tops, attacker)
        })
    }

    /// Quiescence search: the network scores only positions with no capture due.
    fn quiesce(&mut self, board: &B, alpha: i32, beta: i32) -> Rest {
        let tops = *board.tops();
        let capturers = movegen::capturers::<B>(&tops);
        if capturers == 0 || self.captures_left == 0 {
            return Rest { score: self.score(board), tops };
        }
        let (first, mut best) = (self.moves.len(), Rest { score: -DECIDED - 1, tops });
        movegen::generate_captures(board, capturers, &mut self.moves);
        for place in first..self.moves.len() {
            self.captures_left = self.captures_left.saturating_sub(1);
            let reply = self.quiesce(&board.play(self.moves[place]), -beta, -alpha.max(best.score));
            if -reply.score > best.score {
                best = Rest { score: -reply.score, ..reply };
            }
            if best.score >= beta || self.captures_left == 0 {
                break;
            }
        }
        self.moves.truncate(first);
        best
    }

    fn score(&mut self, board: &B) -> i32 {
        if !movegen::has_move(board) {
            return if B::SPEC.giveaway { DECIDED } else { -DECIDED };
        }
        match self.tables.and_then(|tables| tables.probe(board)) {
            Some(Wdl::Win) => DECIDED,
            // A draw disproves either side's win, which no score can say; the search soon sees it.
            Some(Wdl::Draw) => 0,
            Some(Wdl::Loss) => -DECIDED,
            None => self.evaluator.evaluate(board),
        }
    }
}

/// The weights were fitted to won positions from self-play. They are gentle on purpose: with steeper
/// ones the search chases material, and passes over the exchanges that reach the tables.
fn guess<B: Board>(score: i32, tops: &Tops, attacker: Color) -> Numbers {
    let lead = (score as f32 / UNITS_PER_LOGIT as f32).clamp(WORST_LEAD, BEST_LEAD);
    let disproof = (0.8 * (lead - WORST_LEAD)).exp();
    if score >= DECIDED {
        return Numbers::open(1.0, disproof);
    }
    let attacks = tops.side == attacker;
    let defences = 1.0 + mobility::<B>(tops, !attacker) as f32;
    let distance = BEST_LEAD - lead + tops.of(attacker).count_ones() as f32 + if attacks { 0.0 } else { 2.0 };
    Numbers::open(defences * (0.2 * distance).exp(), disproof)
}
