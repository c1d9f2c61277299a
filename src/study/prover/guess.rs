//! The first guess at the size of a proof. It chooses where the prover looks, and decides nothing.
//!
//! The weights were tuned on drawn Russian positions from self-play, for the fewest nodes.

use super::size::Size;
use crate::eval::UNITS_PER_LOGIT;
use crate::rules::{Board, Color, Tops, bits};

const BASE: f32 = -1.0;
/// For each piece beyond the tables.
const PER_PIECE: f32 = 1.2;
/// If the attacker is to move.
const TURN: f32 = 1.8;
/// For each logit of the evaluation against the holder, and for it up to [`ENOUGH`].
const DANGER: f32 = 5.0;
const COMFORT: f32 = -0.5;
const ENOUGH: f32 = 4.0;
/// For the logarithm of the attacker's moves.
const BREADTH: f32 = 1.0;
/// For each piece that the attacker has more than the holder.
const SURPLUS: f32 = 0.5;
/// For each of the attacker's kings, and each of its men within two steps of becoming one.
const KING: f32 = 2.0;
const NEARLY_KING: f32 = 0.7;
/// For each step that a man of the attacker's has left, less four.
const STEP_LEFT: f32 = 0.1;

/// For a position without a capture. `score` is for the side to move, and the tables have `reach` pieces.
#[inline(always)]
pub(super) fn guess<B: Board>(tops: &Tops, holder: Color, score: i32, reach: u32) -> Size {
    let (geometry, attackers) = (&B::SPEC.geometry, tops.of(!holder));
    let count = |squares: u64| squares.count_ones() as f32;
    let (lead, turn) = if tops.side == holder { (score, 0.0) } else { (-score, TURN) };
    let lead = lead as f32 / UNITS_PER_LOGIT as f32;
    let man = |bit: u32| {
        let rank = geometry.square(bit).rank;
        let steps = if holder == Color::White { rank } else { geometry.ranks - 1 - rank };
        STEP_LEFT * (f32::from(steps) - 4.0) + if steps <= 2 { NEARLY_KING } else { 0.0 }
    };
    Size::guess(
        BASE + turn
            + PER_PIECE * tops.occupied().count_ones().saturating_sub(reach) as f32
            + if lead < 0.0 { -DANGER * lead } else { COMFORT * lead.min(ENOUGH) }
            + BREADTH * (1.0 + mobility::<B>(tops, !holder) as f32).ln()
            + SURPLUS * (count(attackers) - count(tops.of(holder)))
            + KING * count(attackers & tops.kings)
            + bits(attackers & !tops.kings).map(man).sum::<f32>(),
    )
}

/// About how many steps a side has.
#[inline(always)]
pub(crate) fn mobility<B: Board>(tops: &Tops, side: Color) -> u32 {
    let (geometry, pieces) = (&B::SPEC.geometry, tops.of(side));
    let empty = geometry.squares & !tops.occupied();
    let [left, right] = geometry.forward(side);
    let steps = |targets: u64| (targets & empty).count_ones();
    let men = pieces & !tops.kings;
    steps(left.step(men))
        + steps(right.step(men))
        + (pieces & tops.kings).count_ones() * if B::SPEC.flying_kings { 7 } else { 3 }
}
