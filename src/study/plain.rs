//! When a result is plain to see, so that a solution may stop.

use crate::rules::{Color, Position};
use crate::tables::Wdl;

/// Three kings against one, which is a technique that players learn.
const LEAD_OVER_A_KING: i32 = 6;

/// A side's men and kings. A tower counts as its top.
pub(super) fn army(position: &Position, side: Color) -> (i32, i32) {
    let own = position.towers().filter_map(|(_, tower)| tower.top()).filter(|piece| piece.color == side);
    own.fold((0, 0), |(men, kings), piece| if piece.king { (men, kings + 1) } else { (men + 1, kings) })
}

/// Whether the side to move needs no more ideas to reach `goal`, given that `good` of its moves do.
/// The position must be at rest, at least half of the moves good, and a win must show in the material.
pub(super) fn is_plain(position: &Position, goal: Wdl, good: usize) -> bool {
    let moves = position.moves().len();
    if position.has_capture() || good < 2 || 2 * good < moves {
        false
    } else if position.variant().spec().giveaway {
        good == moves
    } else {
        goal == Wdl::Draw || is_far_ahead(position)
    }
}

fn is_far_ahead(position: &Position) -> bool {
    let (side, variant) = (position.side(), position.variant());
    let king = if variant.spec().flying_kings { 3 } else { 2 };
    let [(men, kings), (their_men, their_kings)] = [side, !side].map(|side| army(position, side));
    let lead = men - their_men + king * (kings - their_kings);
    let last_step = if side == Color::White { 1 } else { variant.ranks() - 2 };
    let is_crowning = position.towers().any(|(square, tower)| {
        square.rank() == last_step && tower.top().is_some_and(|piece| piece.color != side)
    });
    lead >= if their_kings > 0 || is_crowning { LEAD_OVER_A_KING } else { 1 }
}
