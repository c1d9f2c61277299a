//! The main line. That of a win is the smallest proof against the most stubborn defence.

use super::forest::{Forest, Place, Turn};
use super::inquiry::Inquiry;
use super::steps::{self, Step};
use crate::rules::{Color, Move};
use crate::tables::Wdl;

/// The line goes on through the tables for at most this many plies.
const TABLE_PLIES: usize = 60;
/// Nor is the proved part longer than this.
const PROVED_PLIES: usize = 400;
/// The line of a draw ends here, if the result is not plain before.
const DRAW_PLIES: usize = 21;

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

pub(super) fn of_win(forest: &mut Forest, winner: Color) -> Vec<Step> {
    let (mut place, mut line, mut table_plies) = (forest.root.clone(), Vec::new(), 0);
    while table_plies < TABLE_PLIES
        && line.len() < PROVED_PLIES
        && let Some(turn) = next_turn(forest, &place, winner)
    {
        table_plies += usize::from(forest.is_final(&place));
        let next = turn.from(&place);
        line.push((std::mem::replace(&mut place, next), turn));
    }
    steps::along(forest, &line, winner, Wdl::Win)
}

/// A proof of a draw has no line of its own, so the engine suggests one from a move that holds.
pub(super) fn suggested_draw(inquiry: &mut Inquiry) -> Vec<Move> {
    let root = inquiry.forest.root.clone();
    let Some(key) = inquiry.forest.best_turn(&root) else { return Vec::new() };
    inquiry.guide.course(&root.game, key.mv, Wdl::Draw, DRAW_PLIES).moves
}

/// That line, as far as its moves are proved to hold.
pub(super) fn of_draw(forest: &mut Forest, moves: &[Move]) -> Vec<Step> {
    let (line, side) = (forest.walk(moves), forest.root.side());
    let mut steps = steps::along(forest, &line, side, Wdl::Draw);
    let unproved = steps.iter().step_by(2).position(|step| step.holds != Some(true));
    steps.truncate(unproved.map_or(steps.len(), |turn| (2 * turn).saturating_sub(1)));
    steps
}
