//! What the network should say of a position, and the slope of the loss when it says otherwise.

use super::sigmoid;
use crate::eval::{Odds, UNITS_PER_LOGIT};
use crate::rules::{Board, Color, Tops, movegen};
use crate::search::Prospect;
use crate::search::score::Score;
use crate::tables::Wdl;

/// The log-odds that a sure win is given, for each man of lead but at least for one.
const PER_MAN: f32 = 4.0;
const MEN_A_KING: f32 = 1.6;
/// For each piece that the loser has lost, so that the winner likes to exchange.
const PER_LOSS: f32 = 0.2;
/// No more than this for each of the winner's pieces, which keeps it below the sizes against a lone king.
const PER_OWN_PIECE: f32 = 2.5;
/// Half of what the search has found beyond that is added, within these limits. So a win is the
/// larger, the sooner it grows.
const FORESIGHT: std::ops::RangeInclusive<f32> = -2.0..=6.0;

/// These numbers of pieces against a lone king get their sizes from the tables.
pub(super) const AGAINST_A_LONE_KING: [u32; 2] = [3, 4];

/// From this chance on, a result's size is learnt too.
const SURE: f32 = 0.97;
/// The slope for each logit by which a size is missed, up to [`LARGEST_MISS`]. It is far below a wrong
/// result's, or positions that are only mostly won would be drawn up to look sure.
const SIZE_WEIGHT: f32 = 0.004;
const EXACT_SIZE_WEIGHT: f32 = 0.15;
const LARGEST_MISS: f32 = 2.5;

/// The chances of a win and of a loss for the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shares(pub [f32; 2]);

impl Shares {
    /// A result, from 0 points to 2.
    pub fn of_points(points: u8) -> Shares {
        Shares([f32::from(points == 2), f32::from(points == 0)])
    }

    /// A score gives only the expected result. Where material counts, a search leaves no doubt who
    /// is playing for the win; in the other games a level position is still open to both.
    pub fn of_score<B: Board>(score: Score) -> Shares {
        let expected = sigmoid(score as f32 / UNITS_PER_LOGIT as f32);
        let share = |own: f32| {
            if B::SPEC.counts_material() { (2.0 * own - 1.0).max(0.0) } else { own * own }
        };
        Shares([expected, 1.0 - expected].map(share))
    }

    pub fn of_prospect(prospect: Prospect) -> Shares {
        match prospect {
            Prospect::Known(result) => Shares::of_points(result as u8),
            Prospect::Guessed(Odds { win, loss }) => {
                Shares::of_outputs([win, loss].map(|odds| odds as f32 / UNITS_PER_LOGIT as f32))
            }
        }
    }

    /// What the network's two outputs stand for.
    #[inline(always)]
    fn of_outputs(outputs: [f32; 2]) -> Shares {
        let [win, loss] = outputs.map(|output| output.min(60.0).exp());
        Shares([win, loss].map(|odds| odds / (2.0 + win + loss)))
    }

    pub fn reversed_if(self, is_reversed: bool) -> Shares {
        if is_reversed { Shares([self.0[1], self.0[0]]) } else { self }
    }

    /// A blend in which `other` has this weight.
    pub fn towards(self, other: Shares, weight: f32) -> Shares {
        Shares([0, 1].map(|result| self.0[result] + weight * (other.0[result] - self.0[result])))
    }

    /// The chance of the likeliest result.
    pub fn certainty(self) -> f32 {
        let [win, loss] = self.0;
        win.max(loss).max(1.0 - win - loss)
    }

    /// For a random number from 0 to 1, each result comes with its chance.
    pub fn result_at(self, number: f32) -> Wdl {
        Wdl::by_sign(i32::from(number < self.0[0]) - i32::from(number > 1.0 - self.0[1]))
    }

    #[inline(always)]
    pub fn expected(self) -> f32 {
        (1.0 + self.0[0] - self.0[1]) / 2.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Target {
    pub shares: Shares,
    /// The output that a sure win or loss should reach, or 0 if any will do. Chances alone teach
    /// nothing about making progress.
    pub size: f32,
    /// Whether the size is from the tables' distance to the end.
    pub is_exact: bool,
}

impl Target {
    /// For a position that a search has given this score.
    pub fn new<B: Board>(board: &B, shares: Shares, score: Score) -> Target {
        let (tops, score) = (board.tops(), score as f32 / UNITS_PER_LOGIT as f32);
        let (winning, score) = if shares.expected() > 0.5 { (*tops, score) } else { (tops.passed(), -score) };
        let plain = if B::SPEC.counts_material() { size_by_material::<B>(&winning) } else { 1.5 * PER_MAN };
        let size = plain + (score - plain).clamp(*FORESIGHT.start(), *FORESIGHT.end()) / 2.0;
        let has_distance = B::SPEC.counts_material() && is_against_a_lone_king(&winning);
        Target { shares, size: if has_distance { 0.0 } else { size }, is_exact: false }
    }

    /// The slopes of the loss at these outputs, and the error in the expected result.
    #[inline(always)]
    pub fn slopes(&self, outputs: [f32; 2]) -> ([f32; 2], f32) {
        let said = Shares::of_outputs(outputs);
        let weight = if self.is_exact { EXACT_SIZE_WEIGHT } else { SIZE_WEIGHT };
        let mut slopes = [0, 1].map(|result| said.0[result] - self.shares.0[result]);
        if let Some(sure) = self.shares.0.iter().position(|&share| share >= SURE && self.size > 0.0) {
            let weight = weight * said.0[sure];
            slopes[sure] += weight * (outputs[sure] - self.size).clamp(-LARGEST_MISS, LARGEST_MISS);
            // Beside so large an output the other hardly changes the chances, but it would blur the score.
            slopes[1 - sure] += weight * LARGEST_MISS * sigmoid(outputs[1 - sure]);
        }
        (slopes, said.expected() - self.shares.expected())
    }
}

/// Labels a game from its end. A label blends a position's own search with the label of the next position.
pub(super) struct Hindsight {
    /// The weight of the next position's label.
    lambda: f32,
    for_white: Option<Shares>,
}

impl Hindsight {
    /// With the game's result for White, if it has one.
    pub fn new(lambda: f32, for_white: Option<Shares>) -> Hindsight {
        Hindsight { lambda, for_white }
    }

    /// For where the later positions say nothing of the earlier ones, as after a random move.
    pub fn forget_if(&mut self, is_cut: bool) {
        self.for_white.take_if(|_| is_cut);
    }

    /// Goes back to a position with these chances and this score. Only a quiet one is learnt.
    pub fn label<B: Board>(&mut self, board: &B, own: Shares, score: Score) -> Option<Target> {
        let is_black = board.side() == Color::Black;
        let shares =
            self.for_white.map_or(own, |later| own.towards(later.reversed_if(is_black), self.lambda));
        self.for_white = Some(shares.reversed_if(is_black));
        (!movegen::has_capture(board)).then(|| Target::new(board, shares, score))
    }
}

/// For a win by the side to move.
fn size_by_material<B: Board>(tops: &Tops) -> f32 {
    let count = |pieces: u64| pieces.count_ones() as f32;
    let worth = |pieces: u64| count(pieces) + (MEN_A_KING - 1.0) * count(pieces & tops.kings);
    let lost = B::SPEC.men() as f32 - count(tops.other);
    (PER_MAN * (worth(tops.own) - worth(tops.other)).max(1.0) + PER_LOSS * lost)
        .min(PER_OWN_PIECE * count(tops.own).max(2.0))
}

fn is_against_a_lone_king(tops: &Tops) -> bool {
    AGAINST_A_LONE_KING.contains(&tops.own.count_ones())
        && tops.other.count_ones() == 1
        && tops.other & tops.kings != 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Position, Variant, with_board};

    fn size(fen: &str, score: Score) -> f32 {
        let position = Position::from_fen(Variant::Russian, fen).unwrap();
        let shares = Shares::of_points(if score > 0 { 2 } else { 0 });
        with_board!(position.single_board().unwrap(), board => Target::new(board, shares, score).size)
    }

    #[test]
    fn a_larger_or_a_quicker_win_has_a_larger_size() {
        let (one_up, three_up) = ("W:Wa1,c1,e1:Bf8,h8", "W:Wa1,c1,e1,g1,h2:Bf8,h8");
        assert!(size(three_up, 20_000) > size(one_up, 20_000) + PER_MAN);
        assert!(size(one_up, 20_000) > size(one_up, 600));
        assert_eq!(size("B:Wa1,c1,e1:Bf8,h8", -900), size(one_up, 900));
    }

    #[test]
    fn a_sharp_position_and_a_dead_draw_pull_the_outputs_apart() {
        let slopes = |shares| Target { shares: Shares(shares), size: 0.0, is_exact: false }.slopes([0.0; 2]);
        assert_eq!(slopes([0.0, 0.0]), ([0.25, 0.25], 0.0));
        assert_eq!(slopes([0.5, 0.5]), ([-0.25, -0.25], 0.0));
    }
}
