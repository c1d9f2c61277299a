//! Inputs that are worked out from the whole board: things that a few bit operations tell at once, and
//! that a small network learns badly from the squares alone.
//!
//! They are estimates, made for all moves together. Stored networks have learnt these very ones, so
//! any change needs a new version of the format.

use std::hint::select_unpredictable;

use crate::rules::{Board, Color, Tops};

/// A side's safe steps are counted from none to one less than this.
const STEP_COUNTS: u32 = 12;
/// Each of the three [`Blow`]s of both sides' offers and of the threat.
const BLOWS: u32 = 27;
/// A lead in pieces is told up to this, and with it who has the opposition.
const LEAD: u32 = 2;

pub(super) const COUNT: usize = u64::BITS as usize;
const _: () = assert!(2 * STEP_COUNTS + BLOWS + 2 * (2 * LEAD + 1) <= u64::BITS);

/// What a capture would come to: 0 for none, 1 for one piece, and 2 for more or for a king.
type Blow = u32;

/// Where one side's pieces would capture. The arrays go by [direction](crate::rules::Geometry::directions).
struct Attacks {
    /// The squares that a piece could jump, were the next one empty.
    aimed: [u64; 4],
    /// Those of them behind which it is.
    open: [u64; 4],
    any: u64,
    /// Those after which the piece would crown, or turn and jump again. Straight on from a recapture
    /// there is mostly just the square that the enemy has left.
    twice: u64,
    /// Where the kings can step.
    king_steps: [u64; 4],
}

/// The inputs that hold, one bit each.
#[inline(always)]
pub(super) fn of<B: Board>(tops: &Tops) -> u64 {
    let is_white = tops.side == Color::White;
    let (white, black) = select_unpredictable(is_white, (tops.own, tops.other), (tops.other, tops.own));
    let white = Tops { own: white, other: black, kings: tops.kings, side: Color::White };
    let (by_white, by_black) = (Attacks::of::<B>(&white), Attacks::of::<B>(&white.passed()));
    let sides =
        [outlook::<B>(&white, &by_white, &by_black), outlook::<B>(&white.passed(), &by_black, &by_white)];
    let [[own_steps, own_offer, _], [other_steps, other_offer, threat]] =
        select_unpredictable(is_white, sides, [sides[1], sides[0]]);
    1 << own_steps
        | 1 << (STEP_COUNTS + other_steps)
        | 1 << (2 * STEP_COUNTS + 9 * own_offer + 3 * other_offer + threat)
        | 1 << (2 * STEP_COUNTS + BLOWS + balance::<B>(tops))
}

/// The lead in pieces, and the parity of their ranks. That tells who runs out of moves first when men
/// meet head on.
#[inline(always)]
fn balance<B: Board>(tops: &Tops) -> u32 {
    let geometry = &B::SPEC.geometry;
    let odd = geometry.rank(1) | geometry.rank(3) | geometry.rank(5) | geometry.rank(7);
    let odd = select_unpredictable(tops.side == Color::White, odd, geometry.half_turn(odd));
    let lead = (tops.own.count_ones() + LEAD).saturating_sub(tops.other.count_ones()).min(2 * LEAD);
    2 * lead + (tops.occupied() & odd).count_ones() % 2
}

/// The places of the directions in which the men of `side` step. Flipping bit 1 reverses a direction,
/// and flipping bit 0 gives one across it.
#[inline(always)]
const fn forward(side: Color) -> [usize; 2] {
    if matches!(side, Color::White) { [0, 1] } else { [2, 3] }
}

impl Attacks {
    /// Those of the side to move.
    #[inline(always)]
    fn of<B: Board>(tops: &Tops) -> Attacks {
        let (geometry, kings) = (&B::SPEC.geometry, tops.own & tops.kings);
        let (ways, empty) = (geometry.directions(), geometry.squares & !tops.occupied());
        let mut attacks = Attacks { aimed: [0; 4], open: [0; 4], any: 0, twice: 0, king_steps: [0; 4] };
        if kings != 0 {
            for (steps, way) in attacks.king_steps.iter_mut().zip(ways) {
                *steps = empty & if B::SPEC.flying_kings { way.slide(kings, empty) } else { way.step(kings) };
            }
        }
        let mut goes_on = [geometry.crowning_rank(tops.side); 2];
        for (place, way) in ways.into_iter().enumerate() {
            let men_may = B::SPEC.men_capture_backwards || forward(tops.side).contains(&place);
            let from_afar = if B::SPEC.flying_kings { attacks.king_steps[place] } else { 0 };
            attacks.aimed[place] =
                way.step(if men_may { tops.own } else { kings } | from_afar) & geometry.squares;
            attacks.open[place] = attacks.aimed[place] & way.reversed().step(empty);
            attacks.any |= attacks.open[place];
            goes_on[place % 2] |=
                if men_may { way.reversed().step(tops.other & way.reversed().step(empty)) } else { 0 };
        }
        for (place, way) in ways.into_iter().enumerate() {
            attacks.twice |= attacks.aimed[place] & way.reversed().step(empty & goes_on[1 - place % 2]);
        }
        attacks
    }

    /// Against pieces on these squares.
    #[inline(always)]
    fn blow(&self, squares: u64) -> Blow {
        u32::from(self.any & squares != 0) + u32::from(self.twice & squares != 0)
    }
}

/// For the side to move: its steps that give nothing away, the best recapture after a man's step that
/// does, and what it can capture now.
#[inline(always)]
fn outlook<B: Board>(tops: &Tops, own: &Attacks, other: &Attacks) -> [u32; 3] {
    let geometry = &B::SPEC.geometry;
    let (ways, empty) = (geometry.directions(), geometry.squares & !tops.occupied());
    let (mut guards, mut king_steps) = (0, 0);
    for (place, way) in ways.into_iter().enumerate() {
        guards |= way.step(tops.own & other.aimed[place]);
        king_steps |= own.king_steps[place] & !other.aimed[place ^ 2];
    }
    let (mut safe, mut landings) = ((king_steps & !other.any).count_ones(), 0);
    for place in forward(tops.side) {
        let (way, left, right) = (ways[place], place ^ 1, place ^ 3);
        let steps = way.step(tops.own & !tops.kings) & empty;
        // The enemy lands on the square that the man has left, or jumps it from the side.
        let vacating = steps & (other.aimed[place ^ 2] | way.step(guards));
        safe += (steps & !(vacating | other.open[left] | other.open[right])).count_ones();
        landings |= way.reversed().step(vacating)
            | ways[left].step(steps & other.open[left])
            | ways[right].step(steps & other.open[right]);
    }
    [safe.min(STEP_COUNTS - 1), own.blow(landings), own.blow(tops.other)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Flat, Position, Variant, bits, movegen, rulesets::Russian, with_board};

    /// The safe steps of both sides, their offers, the threat, and the balance.
    fn told(fen: &str) -> [u32; 6] {
        let position = Position::from_fen(Variant::Russian, fen).unwrap();
        let tops = with_board!(position.single_board().unwrap(), board => *board.tops());
        let [own, other, blows, balance] = bits(of::<Flat<Russian>>(&tops)).collect::<Vec<_>>()[..] else {
            panic!("{fen} does not set four inputs");
        };
        let blows = blows - 2 * STEP_COUNTS;
        [own, other - STEP_COUNTS, blows / 9, blows / 3 % 3, blows % 3, balance - 2 * STEP_COUNTS - BLOWS]
    }

    #[test]
    fn exchanges_shots_threats_and_the_opposition_are_told() {
        assert_eq!(told("W:Wc3:Bc5"), [0, 0, 0, 0, 0, 4]);
        assert_eq!(told("W:Wc3:Bd6")[5], 5);
        assert_eq!(told("W:Wa1,b2,c3:Be5")[2], 1);
        assert_eq!(told("W:Wa1,b2,c3:Bc5,e5")[2], 2);
        assert_eq!(told("W:Wd4:Be5,f6")[4], 1);
    }

    #[test]
    fn both_sides_are_told_the_same() {
        assert_eq!(told("W:Wa1,b2,c3,Kh2:Bc5,e7,Kb8"), told("B:Wf4,d2,Kg1:Bh8,g7,f6,Ka7"));
    }

    #[test]
    fn without_kings_or_threats_the_safe_steps_are_those_that_allow_no_capture() {
        let (mut random, mut board, mut compared) =
            (fastrand::Rng::with_seed(1), Flat::<Russian>::start(), 0);
        for _ in 0..5000 {
            let (tops, moves) = (board.tops(), movegen::legal_moves(&board));
            if tops.kings == 0
                && !movegen::has_capture(&board)
                && !movegen::is_threatened::<Flat<Russian>>(tops)
            {
                let safe = moves.iter().filter(|&&mv| !movegen::has_capture(&board.play(mv))).count() as u32;
                assert_eq!(
                    of::<Flat<Russian>>(tops).trailing_zeros(),
                    safe.min(STEP_COUNTS - 1),
                    "{board:?}"
                );
                compared += 1;
            }
            board = random.choice(moves).map_or_else(Flat::start, |mv| board.play(mv));
        }
        assert!(compared > 1000);
    }
}
