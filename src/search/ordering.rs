//! Move ordering: picking the moves of a node best first.

use bytemuck::Zeroable;

use super::history::History;
use super::limits::MAX_PLY;
use crate::rules::movegen::Steps;
use crate::rules::{Board, BoardMove};

/// A move's start and end in twelve bits, which is how the hash table and the history know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Ends(pub u16);

impl Ends {
    /// No step goes from a1 to a1. A tower's capture that does is just never tried first.
    pub const NONE: Ends = Ends(0);

    #[inline(always)]
    pub fn of(mv: impl BoardMove) -> Ends {
        Ends((mv.from() | mv.to() << 6) as u16)
    }

    #[inline(always)]
    pub fn from(self) -> u32 {
        u32::from(self.0) & 63
    }

    #[inline(always)]
    pub fn to(self) -> u32 {
        u32::from(self.0) >> 6 & 63
    }
}

/// Brings the best of `moves` to the front: the hash move, or else the one that takes most, by its history.
#[inline(always)]
pub(super) fn pick<B: Board>(
    board: &B,
    moves: &mut [B::Move],
    history: &History,
    hash_move: Ends,
) -> B::Move {
    let mut best = i64::MIN;
    for (index, &mv) in moves.iter().enumerate() {
        let haul = if B::SPEC.giveaway { 0 } else { mv.captured() as i32 };
        let lead = haul + 64 * i32::from(Ends::of(mv) == hash_move);
        let priority = lead * History::MOST + history.score(board, Ends::of(mv));
        best = best.max(i64::from(priority) << 32 | index as i64);
    }
    moves.swap(0, best as u32 as usize);
    moves[0]
}

/// More than the steps of any position: a square can be reached from four directions, and no board
/// has more than 40. Being the range of a byte, it needs no bounds checks.
const MAX_STEPS: usize = 256;
/// The keys that are compared at once, as vectors.
const LANES: usize = 16;

/// The steps of every ply on the way down, each as a key: its history score above its [`Ends`].
#[derive(Zeroable)]
pub(super) struct StepStack {
    keys: [i32; (MAX_PLY + 2) * (MAX_STEPS + LANES)],
    top: usize,
}

/// One node's part of a [`StepStack`].
pub(super) struct StepList {
    start: usize,
    len: usize,
    /// The key last picked. Keys are distinct, so the ones below it are those still to come.
    last: i32,
}

impl StepList {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }
}

/// Above every key, and near enough to them that no difference overflows.
const TOP_KEY: i32 = 1 << 28;

impl StepStack {
    /// Lists all steps but `left_out`.
    #[inline(always)]
    pub fn push<B: Board>(&mut self, board: &B, history: &History, left_out: Ends) -> StepList {
        let keys: &mut [i32; MAX_STEPS + LANES] =
            self.keys[self.top..].first_chunk_mut().expect("it has room");
        let mut len = 0u8;
        Steps::of(board).for_each(
            #[inline(always)]
            |mv| {
                let ends = Ends::of(mv);
                keys[usize::from(len)] = history.score(board, ends) << 12 | i32::from(ends.0);
                len = len.wrapping_add((ends != left_out).into());
            },
        );
        let list = StepList { start: self.top, len: len.into(), last: TOP_KEY };
        keys[list.len..][..LANES].fill(TOP_KEY);
        self.top += list.len + LANES;
        list
    }

    #[inline(always)]
    pub fn pop(&mut self, list: &StepList) {
        self.top = list.start;
    }

    /// The best step not yet picked, of which there must be one. Most nodes need only one or two,
    /// so sorting would be wasted.
    #[inline(always)]
    pub fn pick(&self, list: &mut StepList) -> Ends {
        // The gap to a key that was picked before wraps round to a huge one.
        let (mut gap, mut at, below) = (u32::MAX, 0, list.last - 1);
        loop {
            let keys: &[i32; LANES] = self.keys[list.start + at..].first_chunk().expect("it has room");
            for &key in keys {
                gap = gap.min((below - key) as u32);
            }
            at += LANES;
            if at >= list.len {
                break;
            }
        }
        list.last = below - gap as i32;
        Ends(list.last as u16 & 0xfff)
    }

    /// Rewards the step last picked, which cut off, at the cost of those picked before it.
    #[inline(always)]
    pub fn teach<B: Board>(&self, list: &StepList, history: &mut History, board: &B, bonus: i32) {
        let mut again = StepList { last: TOP_KEY, ..*list };
        while again.last > list.last {
            let ends = self.pick(&mut again);
            history.reward(board, ends, if again.last == list.last { bonus } else { -bonus });
        }
    }
}
