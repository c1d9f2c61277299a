//! The history heuristic: how often each move has caused a cut-off of late.

use bytemuck::Zeroable;

use super::ordering::Ends;
use crate::rules::{Board, BoardMove};

/// No entry grows past this.
const LIMIT: i32 = 8192;
const LOCAL_BITS: u32 = 14;
/// A local entry hears of fewer cut-offs, so each counts this many times.
const LOCAL_WEIGHT: i32 = 4;
const BONUS_A_PLY: i32 = 180;
const BONUS_PLIES: i32 = 10;
const _: () = assert!(LOCAL_WEIGHT * BONUS_A_PLY * BONUS_PLIES <= LIMIT);

#[derive(Zeroable)]
pub(super) struct History {
    /// For each side.
    overall: [[i16; 1 << 12]; 2],
    /// By a hash of the move and the neighbours of the square where it ends. They tell a safe step from an
    /// exchange or a blunder.
    local: [i16; 1 << LOCAL_BITS],
}

#[inline(always)]
fn local_place<B: Board>(board: &B, ends: Ends) -> usize {
    /// The bit to which the square is shifted, with room below it for its neighbours.
    const CENTRE: u32 = 8;
    let [a, b, c, d] = B::SPEC.geometry.directions();
    let neighbours = a.step(1 << CENTRE) | b.step(1 << CENTRE) | c.step(1 << CENTRE) | d.step(1 << CENTRE);
    let near = |pieces: u64| pieces << CENTRE >> ends.to() & neighbours;
    let pattern = near(board.tops().own) | near(board.tops().other) << 16 | u64::from(ends.0) << 32;
    (pattern.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - LOCAL_BITS)) as usize
}

/// Moves an entry towards the limit on the side of `bonus`, more slowly the nearer it is.
#[inline(always)]
fn nudge(entry: &mut i16, bonus: i32) {
    *entry += (bonus - i32::from(*entry) * bonus.abs() / LIMIT) as i16;
}

impl History {
    /// No score is further from zero.
    pub const MOST: i32 = 2 * LIMIT;

    /// What a cut-off at this depth adds to a move's history.
    #[inline(always)]
    pub fn bonus(depth: i32) -> i32 {
        BONUS_A_PLY * depth.min(BONUS_PLIES)
    }

    #[inline(always)]
    pub fn score<B: Board>(&self, board: &B, ends: Ends) -> i32 {
        let overall = self.overall[board.side() as usize][usize::from(ends.0) % (1 << 12)];
        i32::from(overall) + i32::from(self.local[local_place(board, ends)])
    }

    #[inline(always)]
    pub fn reward<B: Board>(&mut self, board: &B, ends: Ends, bonus: i32) {
        nudge(&mut self.overall[board.side() as usize][usize::from(ends.0) % (1 << 12)], bonus);
        nudge(&mut self.local[local_place(board, ends)], LOCAL_WEIGHT * bonus);
    }

    /// Rewards the last of the moves that were `tried`, which cut off, at the cost of the others.
    #[inline(always)]
    pub fn teach<B: Board>(&mut self, board: &B, tried: &[impl BoardMove], bonus: i32) {
        if bonus == 0 {
            return;
        }
        for (nth, &mv) in tried.iter().rev().enumerate() {
            self.reward(board, Ends::of(mv), if nth == 0 { bonus } else { -bonus });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Flat, movegen, rulesets::Russian};

    #[test]
    fn a_move_is_preferred_most_among_the_neighbours_with_which_it_cut_off() {
        let (mut history, start) = (bytemuck::zeroed_box::<History>(), Flat::<Russian>::start());
        let ends = Ends::of(movegen::legal_moves(&start)[0]);
        (0..100).for_each(|_| history.reward(&start, ends, History::bonus(99)));
        let (alike, unlike) =
            (history.score(&start, ends), history.score(&Flat::<Russian>::empty(start.side()), ends));
        assert!(0 < unlike && unlike < alike && alike <= History::MOST, "{unlike}, {alike}");
    }
}
