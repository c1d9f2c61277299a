//! The main line of a win: the smallest proof against the most stubborn defence, with its duals.

use super::forest::{Forest, Place, Turn};
use crate::rules::{Color, Move};

/// The line goes on through the tables for at most this many plies.
const TABLE_PLIES: usize = 60;
/// Nor is the proved part longer than this.
const PROVED_PLIES: usize = 400;

/// One move of the main line. The lists are of the winner's other moves, and empty for the defender.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub mv: Move,
    /// The tables hold the position before the move.
    pub in_tables: bool,
    /// Proved to win too.
    pub duals: Vec<Move>,
    /// Proved not to win.
    pub refuted: Vec<Move>,
    /// Not found to win.
    pub open: Vec<Move>,
}

/// The next move of the main line.
pub(super) fn next_turn(forest: &mut Forest, place: &Place, winner: Color) -> Option<Turn> {
    if place.side() == winner || forest.is_final(place) {
        return forest.best_turn(place);
    }
    let turns = forest.turns(place);
    turns.into_iter().max_by(|a, b| forest.size_after(place, a).total_cmp(&forest.size_after(place, b)))
}

/// The positions of the main line before the game or the tables end it.
pub(super) fn proved_part(forest: &mut Forest, winner: Color) -> Vec<Place> {
    let mut places = Vec::new();
    let mut next = Some(forest.root.clone());
    while let Some(place) = next.filter(|place| !forest.is_final(place) && places.len() < PROVED_PLIES) {
        next = next_turn(forest, &place, winner).map(|turn| turn.from(&place));
        places.push(place);
    }
    places
}

pub(super) fn steps(forest: &mut Forest, winner: Color) -> Vec<Step> {
    let (mut place, mut steps, mut table_plies) = (forest.root.clone(), Vec::new(), 0);
    while table_plies < TABLE_PLIES
        && steps.len() < PROVED_PLIES
        && let Some(turn) = next_turn(forest, &place, winner)
    {
        let in_tables = forest.is_final(&place);
        let mut step = Step { mv: turn.mv, in_tables, duals: vec![], refuted: vec![], open: vec![] };
        let others = if place.side() == winner { forest.turns(&place) } else { Vec::new() };
        for other in others.iter().filter(|other| other.mv != turn.mv) {
            match forest.bounds(&other.from(&place), winner) {
                bounds if bounds.least > 0 => step.duals.push(other.mv),
                bounds if bounds.most <= 0 => step.refuted.push(other.mv),
                _ => step.open.push(other.mv),
            }
        }
        table_plies += usize::from(in_tables);
        steps.push(step);
        place = turn.from(&place);
    }
    steps
}
