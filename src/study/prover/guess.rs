//! The first guess at the size of a proof. It chooses where the prover looks, and decides nothing.
//!
//! The weights were tuned together with the search's, for the fewest nodes on drawn Russian positions.

use super::size::Size;
use crate::eval::UNITS_PER_LOGIT;
use crate::rules::{Board, Color, Direction, Tops, movegen};

const BASE: f32 = -0.6;
/// For each piece beyond the tables.
const PER_PIECE: f32 = 1.07;
/// If the attacker is to move.
const TURN: f32 = 1.44;
/// For each logit of the evaluation against the holder, and for it up to [`ENOUGH`].
const DANGER: f32 = 3.1;
const COMFORT: f32 = -0.4;
const ENOUGH: f32 = 4.0;
/// What each piece beyond the tables adds to [`DANGER`].
const DANGER_PER_PIECE: f32 = -0.15;
/// For each piece that the attacker has more than the holder.
const SURPLUS: f32 = 0.48;

/// For the logarithms of the attacker's moves, and of those that give nothing away.
const BREADTH: f32 = 1.24;
const SAFE_BREADTH: f32 = 0.78;
/// For the logarithm of the holder's moves.
const CHOICE: f32 = 0.18;
/// For the logarithm of the holder's moves that force a capture, since exchanges lead to the tables.
const OFFERS: f32 = -0.72;
/// If the side that has just moved threatens to capture.
const HOLDER_THREATENS: f32 = -0.31;
const ATTACKER_THREATENS: f32 = 0.31;

/// For each of the attacker's kings, and each of its men within two steps of becoming one.
const KING: f32 = 1.47;
const NEARLY_KING: f32 = 0.87;
/// For each step that a man of the attacker's has left, less four.
const STEP_LEFT: f32 = 0.1;
/// The same three for the holder's pieces.
const HOLDER_KING: f32 = -0.17;
const HOLDER_NEARLY_KING: f32 = 0.28;
const HOLDER_STEP_LEFT: f32 = 0.07;

/// For a position without a capture. `score` is for the side to move, and the tables have `reach` pieces.
#[inline(always)]
pub(super) fn guess<B: Board>(tops: &Tops, holder: Color, score: i32, reach: u32) -> Size {
    let beyond = tops.occupied().count_ones().saturating_sub(reach) as f32;
    let threatens = f32::from(movegen::is_threatened::<B>(tops));
    let (lead, turn) = if tops.side == holder {
        (score, ATTACKER_THREATENS * threatens)
    } else {
        (-score, TURN + HOLDER_THREATENS * threatens)
    };
    let lead = lead as f32 / UNITS_PER_LOGIT as f32;
    let danger = DANGER + DANGER_PER_PIECE * beyond.min(8.0);
    Size::guess(
        BASE + turn
            + PER_PIECE * beyond
            + if lead < 0.0 { -danger * lead } else { COMFORT * lead.min(ENOUGH) }
            + SURPLUS * (count(tops.of(!holder)) - count(tops.of(holder)))
            + freedom::<B>(tops, holder)
            + army::<B>(tops, !holder, [KING, NEARLY_KING, STEP_LEFT])
            + army::<B>(tops, holder, [HOLDER_KING, HOLDER_NEARLY_KING, HOLDER_STEP_LEFT]),
    )
}

#[inline(always)]
fn count(squares: u64) -> f32 {
    squares.count_ones() as f32
}

/// What the moves of both sides add.
#[inline(always)]
fn freedom<B: Board>(tops: &Tops, holder: Color) -> f32 {
    let attacks = mobility::<B>(tops, !holder);
    BREADTH * log_of(attacks)
        + SAFE_BREADTH * log_of(attacks - offers::<B>(tops, !holder))
        + CHOICE * log_of(mobility::<B>(tops, holder))
        + OFFERS * log_of(offers::<B>(tops, holder))
}

/// About the logarithm of one more than `count`: a float's bits are nearly its binary logarithm.
#[inline(always)]
fn log_of(count: u32) -> f32 {
    let above_one = ((count + 1) as f32).to_bits() - 1f32.to_bits();
    above_one as f32 * (std::f32::consts::LN_2 / (1 << (f32::MANTISSA_DIGITS - 1)) as f32)
}

/// What a side's kings add, and how far its men are from becoming kings.
#[inline(always)]
fn army<B: Board>(tops: &Tops, side: Color, [king, nearly_king, step_left]: [f32; 3]) -> f32 {
    let (geometry, men) = (&B::SPEC.geometry, tops.of(side) & !tops.kings);
    let rank =
        |steps: u8| geometry.rank(if side == Color::Black { steps } else { geometry.ranks - 1 - steps });
    let steps: u32 =
        (1..geometry.ranks).map(|steps| u32::from(steps) * (men & rank(steps)).count_ones()).sum();
    king * count(tops.of(side) & tops.kings)
        + nearly_king * count(men & (rank(1) | rank(2)))
        + step_left * (steps as f32 - 4.0 * count(men))
}

/// The steps of a side's men after which a neighbour could take them.
#[inline(always)]
fn offers<B: Board>(tops: &Tops, side: Color) -> u32 {
    let (geometry, men, enemies) = (&B::SPEC.geometry, tops.of(side) & !tops.kings, tops.of(!side));
    let empty = geometry.squares & !tops.occupied();
    let along = |way: Direction, across: Direction| {
        let jumped = |way: Direction| way.step(enemies) & way.reversed().step(empty);
        let exposed = way.reversed().step(enemies) | jumped(across) | jumped(across.reversed());
        (way.step(men) & empty & exposed).count_ones()
    };
    let [left, right] = geometry.forward(side);
    along(left, right) + along(right, left)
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
