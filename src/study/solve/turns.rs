//! One turn on one question: df-pn tries to prove the win, and the prover that there is none.

use std::collections::HashMap;

use super::dfpn;
use super::forest::Forest;
use super::graph::{Id, Numbers};
use super::meter::{Limit, Meter};
use crate::rules::Color;
use crate::study::prover::Attempt;

/// The search that looks to be on the wrong side gets this many times fewer nodes.
const OUTSIDER_SHARE: u64 = 16;
const COMBINATION_SHARE: u64 = 3;
/// Its nodes are the dearer ones, and a win that has stayed hidden so long is rare.
const LONG_SHOT_SHARE: u64 = 64;
/// The graph leaves the prover at least this share of the memory.
const PROVER_SHARE: usize = 8;
/// With more, a graph could outgrow its 32-bit indices.
const MAX_GRAPH_BYTES: u64 = 16 << 30;

/// Does `attacker` win from this node?
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Question {
    pub board: usize,
    pub id: Id,
    pub attacker: Color,
}

impl Question {
    pub fn numbers(self, forest: &Forest) -> Numbers {
        forest.graph(self.board).node(self.id).numbers(self.attacker)
    }

    /// Does the other side win?
    pub fn rival(self) -> Question {
        Question { attacker: !self.attacker, ..self }
    }
}

/// Which answer the work goes to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bet {
    Win,
    NoWin,
    /// The same, with a fair share for a combination that nothing has seen yet.
    LikelyNoWin,
    /// The same, once the search for a combination has had that share.
    SurelyNoWin,
    /// Another question matters more.
    Neither,
}

pub(super) struct Turns<'a> {
    pub meter: Meter<'a>,
    attempts: HashMap<Question, Attempt>,
    threads: usize,
}

impl<'a> Turns<'a> {
    pub fn new(meter: Meter<'a>, threads: usize) -> Turns<'a> {
        Turns { meter, attempts: HashMap::new(), threads }
    }

    /// Whether the attacker has won, or the prover sees no way to hold.
    pub fn looks_won(&self, forest: &Forest, question: Question) -> bool {
        let numbers = question.numbers(forest);
        numbers.is_proved()
            || numbers.is_open()
                && self.attempts.get(&question).is_some_and(|it| forest.prover.looks_hopeless(it))
    }

    pub fn take(&mut self, forest: &mut Forest, question: Question, bet: Bet, nodes: u64) {
        let (attack, defence) = match bet {
            Bet::Win => (1, OUTSIDER_SHARE),
            Bet::NoWin => (OUTSIDER_SHARE, 1),
            Bet::LikelyNoWin => (COMBINATION_SHARE, 1),
            Bet::SurelyNoWin => (LONG_SHOT_SHARE, 1),
            Bet::Neither => (OUTSIDER_SHARE, OUTSIDER_SHARE),
        };
        let has_room = self.attack(forest, question, nodes.div_ceil(attack));
        let goes_on = self.hold(forest, question, nodes.div_ceil(defence));
        if !question.numbers(forest).is_open() {
            self.attempts.remove(&question);
        } else if !has_room && (!goes_on || bet == Bet::Win) {
            self.meter.limit.get_or_insert(Limit::Memory);
        }
    }

    fn attempt_bytes(&self) -> usize {
        self.attempts.values().map(Attempt::bytes).sum()
    }

    /// Says whether the graph has room left.
    fn attack(
        &mut self,
        forest: &mut Forest,
        Question { board, id, attacker }: Question,
        nodes: u64,
    ) -> bool {
        let prover = (forest.prover.bytes() + self.attempt_bytes()).max(self.meter.max_bytes / PROVER_SHARE);
        let own = forest.graph(board).bytes();
        let room = self.meter.max_bytes.saturating_sub(prover + forest.bytes() - own);
        let room = room.min(usize::try_from(MAX_GRAPH_BYTES).unwrap_or(usize::MAX));
        if own < room {
            self.meter.start_turn(nodes, room);
            dfpn::search(forest.graph_mut(board), id, attacker, &mut self.meter);
        }
        own < room
    }

    /// Says whether the prover can go on.
    fn hold(&mut self, forest: &mut Forest, question: Question, nodes: u64) -> bool {
        let (Question { board, id, attacker }, prover) = (question, forest.prover);
        if !question.numbers(forest).is_open() || self.meter.limit.is_some() {
            return true;
        }
        let Some(room) = self.meter.max_bytes.checked_sub(self.attempt_bytes()) else { return false };
        // The prover can forget and the graph cannot, so a quarter is always left for the graph.
        prover.set_room(room.saturating_sub(forest.bytes()).min(self.meter.max_bytes / 4 * 3));
        let key = forest.graph(board).boards.key(id, !attacker);
        let attempt = self.attempts.entry(question).or_insert_with(|| Attempt::new(key));
        let (before, nodes) =
            (attempt.nodes(), nodes.min(self.meter.nodes_left().div_ceil(self.threads as u64)));
        prover.work(attempt, nodes, self.threads, self.meter.stop);
        self.meter.spend(attempt.nodes() - before);
        if attempt.answer() == Some(true) {
            forest.graph_mut(board).set_disproved(id, attacker);
        }
        attempt.answer().is_none() && !attempt.is_full()
    }
}
