//! What is proved of each move of a line, and of the moves that could be played instead.

use serde_json::{Value, json};

use super::forest::{Forest, Place, Turn};
use super::waiting;
use crate::rules::{Color, Move};
use crate::study::lines::names;
use crate::study::plain::is_plain;
use crate::tables::Wdl;

/// One move of a line. The lists are of the solver's other moves, and empty for the defender.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub mv: Move,
    /// The tables hold the position before the move.
    pub in_tables: bool,
    /// Whether the solver reaches the goal after it, if that is proved.
    pub holds: Option<bool>,
    /// Proved to reach the goal too.
    pub duals: Vec<Move>,
    /// Those of the duals that only lose time.
    pub waiting: Vec<Move>,
    /// Proved not to reach it.
    pub refuted: Vec<Move>,
    pub open: Vec<Move>,
    /// The result is plain by now, so that duals are no flaw.
    pub is_trivial: bool,
}

impl Step {
    /// The duals that are another way to the result.
    pub fn real_duals(&self) -> Vec<Move> {
        self.duals.iter().copied().filter(|mv| !self.waiting.contains(mv)).collect()
    }

    pub(super) fn to_json(&self) -> Value {
        json!({
            "move": self.mv.to_string(), "in_tables": self.in_tables, "duals": names(&self.duals),
            "refuted": names(&self.refuted), "open": names(&self.open),
            "waiting": names(&self.waiting), "trivial": self.is_trivial,
        })
    }
}

/// The steps of a line in which `side` goes for `goal`.
pub(super) fn along(forest: &mut Forest, line: &[(Place, Turn)], side: Color, goal: Wdl) -> Vec<Step> {
    let (mut steps, mut is_trivial) = (Vec::new(), false);
    for (ply, (place, turn)) in line.iter().enumerate() {
        let (mut duals, mut refuted, mut open) = (Vec::new(), Vec::new(), Vec::new());
        let others = if place.side() == side { forest.turns(place) } else { Vec::new() };
        for other in others.iter().filter(|other| other.mv != turn.mv) {
            match forest.reaches(&other.from(place), side, goal) {
                Some(true) => duals.push(other.mv),
                Some(false) => refuted.push(other.mv),
                None => open.push(other.mv),
            }
        }
        let after = turn.from(place);
        is_trivial |= ply > 0
            && place.side() == side
            && (after.game.outcome().is_some() || is_plain(place.game.position(), goal, duals.len() + 1));
        let (in_tables, holds) = (forest.is_final(place), forest.reaches(&after, side, goal));
        steps.push(Step { mv: turn.mv, in_tables, holds, duals, waiting: vec![], refuted, open, is_trivial });
    }
    steps
}

/// Finds the waiting moves among the duals of a win, after its key and before it is trivial.
pub(super) fn find_waiting_moves(forest: &mut Forest, steps: &mut [Step]) {
    let line = forest.walk(&steps.iter().map(|step| step.mv).collect::<Vec<_>>());
    for (ply, step) in steps.iter_mut().enumerate().skip(1).take_while(|(_, step)| !step.is_trivial) {
        step.waiting = step.duals.clone();
        step.waiting.retain(|mv| waiting::only_waits(forest, &line, ply, mv));
    }
}
