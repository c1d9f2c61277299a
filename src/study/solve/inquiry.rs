//! Questions about chosen positions: does a side get a certain result there?

use super::forest::{Forest, Place};
use super::schedule::{open_questions, turn_lengths};
use super::turns::{Bet, Question, Turns};
use crate::rules::{Color, Move};
use crate::study::guide::Guide;
use crate::tables::Wdl;

/// A question that outlasts a turn of this length is worth a search of as many nodes, for a hunch.
const HUNCH_NODES: u64 = 2000;
/// What somebody has claimed is tried before all else for half the nodes, and no more than this.
const HEAD_START: u64 = 2_000_000;
/// The most for a detail that changes no verdict.
const DETAIL_NODES: u64 = 1_000_000;

/// Does `side` get at least `goal` at `place`?
pub(super) struct Doubt {
    place: Place,
    side: Color,
    goal: Wdl,
    /// Whether somebody has said yes. That only shares out the work.
    is_claimed: bool,
}

impl Doubt {
    pub fn new(place: Place, side: Color, goal: Wdl) -> Doubt {
        Doubt { place, side, goal, is_claimed: false }
    }

    /// One that somebody has answered with yes.
    pub fn claimed(place: Place, side: Color, goal: Wdl) -> Doubt {
        Doubt { place, side, goal, is_claimed: true }
    }

    fn questions(&self, forest: &Forest) -> Vec<Question> {
        let attacker = if self.goal == Wdl::Win { self.side } else { !self.side };
        let mut questions = open_questions(forest, &self.place);
        questions.retain(|it| it.attacker == attacker || self.place.game.variant().is_doubled());
        questions
    }
}

/// The solver at work on one position and those that follow from it.
pub(super) struct Inquiry<'a> {
    pub forest: Forest<'a>,
    pub turns: Turns<'a>,
    pub guide: Guide,
}

impl Inquiry<'_> {
    pub fn head_start(&self) -> u64 {
        (self.turns.meter.nodes_left() / 2).min(HEAD_START)
    }

    /// Works until every doubt is settled, about `nodes` are spent, or a limit is met.
    pub fn settle(&mut self, mut doubts: Vec<Doubt>, nodes: u64) {
        let ends = self.turns.meter.nodes.saturating_add(nodes);
        let is_open = |forest: &Forest, it: &Doubt| forest.reaches(&it.place, it.side, it.goal).is_none();
        for length in turn_lengths() {
            doubts.retain(|doubt| is_open(&self.forest, doubt));
            if doubts.is_empty() {
                return;
            }
            for doubt in &mut doubts {
                if self.turns.meter.limit.is_some() || self.turns.meter.nodes >= ends {
                    return;
                } else if is_open(&self.forest, doubt) {
                    self.take_turn(doubt, length);
                }
            }
        }
    }

    fn take_turn(&mut self, doubt: &mut Doubt, nodes: u64) {
        let mut seen = None;
        if nodes > HUNCH_NODES {
            // The hunch is renewed with every turn, since a wrong one is costly.
            let ranked = self.guide.rank(&doubt.place.game, 1, (nodes / 8).max(HUNCH_NODES));
            let result = ranked.first().map(|(_, chances)| chances.likeliest());
            seen = result.map(|result| if doubt.place.side() == doubt.side { result } else { -result });
        }
        for question in doubt.questions(&self.forest) {
            let won = Some(if question.attacker == doubt.side { Wdl::Win } else { Wdl::Loss });
            let bet = if seen == won || self.turns.looks_won(&self.forest, question) {
                Bet::Win
            } else if doubt.is_claimed && Some(doubt.goal) == won || seen.is_none() {
                Bet::LikelyNoWin
            } else {
                Bet::NoWin
            };
            self.turns.take(&mut self.forest, question, bet, nodes);
        }
    }

    /// Works on whether these first moves reach `goal`, and on what those get that do not win.
    pub fn weigh_first_moves(&mut self, moves: &[Move], goal: Wdl, nodes: u64) {
        let root = self.forest.root.clone();
        let turns = moves.iter().filter_map(|mv| self.forest.turn(&root, mv));
        let (places, side): (Vec<_>, _) = (turns.map(|turn| turn.from(&root)).collect(), root.side());
        self.settle(places.iter().map(|place| Doubt::claimed(place.clone(), side, goal)).collect(), nodes);
        self.tell_draws_from_losses(places, nodes);
    }

    /// Of the places where the side that starts does not win, works on whether it holds.
    pub fn tell_draws_from_losses(&mut self, mut places: Vec<Place>, nodes: u64) {
        let side = self.forest.root.side();
        places.retain(|place| self.forest.reaches(place, side, Wdl::Win) == Some(false));
        let doubts = places.into_iter().map(|place| Doubt::new(place, side, Wdl::Draw)).collect();
        self.settle(doubts, nodes.min(DETAIL_NODES).min(self.turns.meter.nodes_left() / 4));
    }

    /// A doubt for every move of the side that starts, at each of its turns along `moves`.
    pub fn choices_along(&mut self, moves: &[Move], goal: Wdl) -> Vec<Doubt> {
        let (side, mut doubts) = (self.forest.root.side(), Vec::new());
        for (place, own) in self.forest.walk(moves).into_iter().step_by(2) {
            for turn in self.forest.turns(&place) {
                let doubt = if turn.mv == own.mv { Doubt::claimed } else { Doubt::new };
                doubts.push(doubt(turn.from(&place), side, goal));
            }
        }
        doubts
    }
}
