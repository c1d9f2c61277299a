//! Late-move reductions (LMR): the later a step comes in the order, the less deep it is first searched.

use super::params::Params;
use crate::rules::{Board, movegen};

/// 64 times the natural logarithm of 0 to 63, with 0 for that of 0.
const LOGARITHMS: [u16; 64] = {
    let (mut table, mut n, mut sum) = ([0; 64], 2, 0.0);
    while n < 64 {
        // The step from n - 1 to n is 2 artanh(x), of whose series three terms are enough.
        let x = 1.0 / (2 * n - 1) as f64;
        sum += 2.0 * (x + x * x * x / 3.0 + x * x * x * x * x / 5.0);
        table[n] = (64.0 * sum + 0.5) as u16;
        n += 1;
    }
    table
};

/// A ply is `1 << PLY_SHIFT` here, so that no move costs a division.
const PLY_SHIFT: u32 = 18;
const HUNDREDTH: i32 = (1 << PLY_SHIFT) / 100 + 1;

/// The part of the reduction that is the same for all moves of a node.
pub(super) struct Reductions {
    base: i32,
    slope: i32,
    offer: i32,
    most: i32,
}

#[inline(always)]
fn logarithm(number: usize) -> i32 {
    LOGARITHMS[number.min(63)].into()
}

impl Reductions {
    /// For a node whose moves all get `more` hundredths of a ply.
    #[inline(always)]
    pub fn new(params: &Params, depth: i32, more: i32) -> Reductions {
        Reductions {
            base: (params.reduction_base + more) * HUNDREDTH,
            slope: (params.reduction_slope * HUNDREDTH * logarithm(depth as usize)) >> 12,
            offer: params.reduction_offer * HUNDREDTH,
            most: depth - 1,
        }
    }

    /// The plies for the step of this rank, counted from 0, that leads to `child`.
    #[inline(always)]
    pub fn of<B: Board>(&self, rank: usize, child: &B) -> i32 {
        let offer = if self.offer != 0 && movegen::has_capture(child) { self.offer } else { 0 };
        let plies = (self.base + self.slope * logarithm(rank + 1) + offer) >> PLY_SHIFT;
        std::hint::select_unpredictable(rank == 0, 0, plies.min(self.most).max(0))
    }
}
