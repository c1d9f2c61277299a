//! The first guess at the size of a proof. It chooses where the prover looks, and decides nothing.
//!
//! The weights were tuned together with the search's, for the fewest nodes on drawn Russian positions.

use super::size::Size;
use crate::eval::UNITS_PER_LOGIT;
use crate::rules::{Board, Color, Direction, Tops, movegen};

struct Weights {
    /// For each piece beyond the tables.
    per_piece: f32,
    /// If the attacker is to move.
    turn: f32,
    /// For each logit of the evaluation against the holder, and for it up to [`ENOUGH`].
    danger: f32,
    comfort: f32,
    /// What each piece beyond the tables adds to `danger`.
    danger_per_piece: f32,
    /// For each piece that the attacker has more than the holder.
    surplus: f32,
    /// For the logarithms of the attacker's moves, and of those that give nothing away.
    breadth: f32,
    safe_breadth: f32,
    /// For the logarithms of the holder's moves, and of those that force a capture, since exchanges lead
    /// to the tables.
    choice: f32,
    offers: f32,
    /// If the side that has just moved threatens to capture.
    holder_threatens: f32,
    attacker_threatens: f32,
    attacker: Army,
    holder: Army,
}

/// For each king, each man within two steps of becoming one, and each step that a man has left, less four.
struct Army {
    king: f32,
    nearly_king: f32,
    step_left: f32,
}

const WITHOUT_HAVENS: Weights = Weights {
    per_piece: 1.07,
    turn: 1.44,
    danger: 3.1,
    comfort: -0.4,
    danger_per_piece: -0.15,
    surplus: 0.48,
    breadth: 1.24,
    safe_breadth: 0.78,
    choice: 0.18,
    offers: -0.72,
    holder_threatens: -0.31,
    attacker_threatens: 0.31,
    attacker: Army { king: 1.47, nearly_king: 0.87, step_left: 0.1 },
    holder: Army { king: -0.17, nearly_king: 0.28, step_left: 0.07 },
};

const WITH_HAVENS: Weights = Weights {
    per_piece: 0.87,
    turn: 1.59,
    danger: 3.72,
    comfort: -0.61,
    danger_per_piece: -0.24,
    surplus: 0.56,
    breadth: 1.77,
    safe_breadth: 1.0,
    choice: 0.0,
    offers: -0.55,
    holder_threatens: -0.63,
    attacker_threatens: -0.14,
    attacker: Army { king: 2.2, nearly_king: 0.92, step_left: 0.11 },
    holder: Army { king: 0.05, nearly_king: 0.64, step_left: 0.09 },
};

const BASE: f32 = -0.6;
const ENOUGH: f32 = 4.0;
/// For each piece that the havens add to the tables.
const SHELTER: f32 = -0.46;
/// For each step that the pieces have made beyond [`NEAR`], since the havens end soon after.
const FAR: f32 = 0.05;
const NEAR: u32 = 20;
/// If the pieces are few enough for the havens, which would have held an easy position.
const MISSED: f32 = 1.1;

/// The most pieces of the tables, and of their havens if there are any.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub tables: u32,
    pub havens: Option<u32>,
}

/// For a position without a capture. `score` is for the side to move.
#[inline(always)]
pub(super) fn guess<B: Board>(tops: &Tops, holder: Color, score: i32, reach: Reach) -> Size {
    let weights = if reach.havens.is_some() { &WITH_HAVENS } else { &WITHOUT_HAVENS };
    let beyond = tops.occupied().count_ones().saturating_sub(reach.tables) as f32;
    let threatens = f32::from(movegen::is_threatened::<B>(tops));
    let (lead, turn) = if tops.side == holder {
        (score, weights.attacker_threatens * threatens)
    } else {
        (-score, weights.turn + weights.holder_threatens * threatens)
    };
    let lead = lead as f32 / UNITS_PER_LOGIT as f32;
    let danger = weights.danger + weights.danger_per_piece * beyond.min(8.0);
    Size::guess(
        BASE + turn
            + weights.per_piece * beyond
            + if lead < 0.0 { -danger * lead } else { weights.comfort * lead.min(ENOUGH) }
            + weights.surplus * (count(tops.of(!holder)) - count(tops.of(holder)))
            + freedom::<B>(tops, holder, weights)
            + shelter::<B>(tops, reach)
            + army::<B>(tops, !holder, &weights.attacker)
            + army::<B>(tops, holder, &weights.holder),
    )
}

#[inline(always)]
fn count(squares: u64) -> f32 {
    squares.count_ones() as f32
}

/// What havens change.
#[inline(always)]
fn shelter<B: Board>(tops: &Tops, reach: Reach) -> f32 {
    let Some(most) = reach.havens else { return 0.0 };
    let pieces = tops.occupied().count_ones();
    let left = steps_left::<B>(tops.own, tops.side) + steps_left::<B>(tops.other, !tops.side);
    let made = pieces * u32::from(B::SPEC.geometry.ranks - 1) - left;
    SHELTER * pieces.min(most).saturating_sub(reach.tables) as f32
        + FAR * made.saturating_sub(NEAR) as f32
        + MISSED * f32::from(pieces <= most && tops.kings == 0)
}

/// What the moves of both sides add.
#[inline(always)]
fn freedom<B: Board>(tops: &Tops, holder: Color, weights: &Weights) -> f32 {
    let attacks = mobility::<B>(tops, !holder);
    weights.breadth * log_of(attacks)
        + weights.safe_breadth * log_of(attacks - offers::<B>(tops, !holder))
        + weights.choice * log_of(mobility::<B>(tops, holder))
        + weights.offers * log_of(offers::<B>(tops, holder))
}

/// About the logarithm of one more than `count`: a float's bits are nearly its binary logarithm.
#[inline(always)]
fn log_of(count: u32) -> f32 {
    let above_one = ((count + 1) as f32).to_bits() - 1f32.to_bits();
    above_one as f32 * (std::f32::consts::LN_2 / (1 << (f32::MANTISSA_DIGITS - 1)) as f32)
}

/// What a side's kings add, and how far its men are from becoming kings.
#[inline(always)]
fn army<B: Board>(tops: &Tops, side: Color, weights: &Army) -> f32 {
    let men = tops.of(side) & !tops.kings;
    weights.king * count(tops.of(side) & tops.kings)
        + weights.nearly_king * count(men & (rank::<B>(side, 1) | rank::<B>(side, 2)))
        + weights.step_left * (steps_left::<B>(men, side) as f32 - 4.0 * count(men))
}

/// The rank from which a side's men have so many steps left.
#[inline(always)]
fn rank<B: Board>(side: Color, steps: u8) -> u64 {
    B::SPEC.geometry.rank(if side == Color::Black { steps } else { B::SPEC.geometry.ranks - 1 - steps })
}

#[inline(always)]
fn steps_left<B: Board>(pieces: u64, side: Color) -> u32 {
    let on_rank = |steps: u8| u32::from(steps) * (pieces & rank::<B>(side, steps)).count_ones();
    (1..B::SPEC.geometry.ranks).map(on_rank).sum()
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
