//! Perft for the flat games, a batch of positions at a time.
//!
//! Counting one position after another spends most of its time on mispredicted branches. Here a
//! ply's positions are gathered into columns, which loops without branches survey and expand.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::path::{Instructions, Path};
use super::survey::{Survey, UNKNOWN};
use crate::rules::geometry::Direction;
use crate::rules::{Board, Color, Tops, movegen};

/// The positions in a batch: few enough that two batches stay in the first-level cache.
const SIZE: usize = 256;
/// Room for a round of children on top of a batch. The odd size keeps the columns from falling a
/// page apart, where the processor takes loads from one for stores to another.
const COLUMN: usize = 2 * SIZE + 168;

/// A bit for each position of a batch.
type Flags = [u64; SIZE / 64];

/// Positions with the same side to move.
#[repr(C, align(64))]
struct Batch<const N: usize = COLUMN> {
    own: [u64; N],
    other: [u64; N],
    kings: [u64; N],
    len: usize,
}

impl<const N: usize> Batch<N> {
    const EMPTY: Self = Batch { own: [0; N], other: [0; N], kings: [0; N], len: 0 };

    #[inline(always)]
    fn get(&self, index: usize, side: Color) -> Tops {
        Tops { own: self.own[index], other: self.other[index], kings: self.kings[index], side }
    }

    #[inline(always)]
    fn set(&mut self, index: usize, tops: &Tops) {
        (self.own[index], self.other[index], self.kings[index]) = (tops.own, tops.other, tops.kings);
    }

    /// Moves the last `SIZE` positions, or all if there are fewer, to `taken`.
    #[inline(always)]
    fn split_off(&mut self, taken: &mut Batch<SIZE>) {
        let range = self.len.saturating_sub(SIZE)..self.len;
        (self.len, taken.len) = (range.start, range.len());
        taken.own[..range.len()].copy_from_slice(&self.own[range.clone()]);
        taken.other[..range.len()].copy_from_slice(&self.other[range.clone()]);
        taken.kings[..range.len()].copy_from_slice(&self.kings[range]);
    }
}

pub(super) struct Batches<'a, B: Board> {
    /// By the plies left to count. The first holds last-ply positions that need a closer look.
    waiting: Vec<Batch>,
    moves: Vec<B::Move>,
    leaves: u64,
    path: Path,
    stop: &'a AtomicBool,
}

impl<'a, B: Board> Batches<'a, B> {
    pub fn new(depth: u8, path: Path, stop: &'a AtomicBool) -> Self {
        Batches {
            waiting: (0..=depth).map(|_| Batch::EMPTY).collect(),
            moves: Vec::new(),
            leaves: 0,
            path,
            stop,
        }
    }

    pub fn count(mut self, root: &Tops) -> u64 {
        let (depth, mut side) = (self.waiting.len() - 1, root.side);
        self.waiting[depth].set(0, root);
        self.waiting[depth].len = 1;
        for level in (0..=depth).rev() {
            while self.waiting[level].len > 0 {
                self.drain(level, side);
            }
            side = if level > 1 { !side } else { side };
        }
        self.leaves
    }

    /// Works off up to a batch of a level, compiled for this processor and this side.
    fn drain(&mut self, level: usize, side: Color) {
        match self.path.instructions() {
            Instructions::Portable => self.drain_for_side(level, side),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a `Path` comes only from `supported`, which found these features.
            Instructions::Avx2 => unsafe { self.drain_avx2(level, side) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            Instructions::Avx512 => unsafe { self.drain_avx512(level, side) },
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn drain_avx2(&mut self, level: usize, side: Color) {
        self.drain_for_side(level, side);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512vl,avx512dq,avx512vpopcntdq")]
    fn drain_avx512(&mut self, level: usize, side: Color) {
        self.drain_for_side(level, side);
    }

    #[inline(always)]
    fn drain_for_side(&mut self, level: usize, side: Color) {
        match (level, side) {
            _ if self.stop.load(Relaxed) => self.waiting[level].len = 0,
            (0, Color::White) => self.count_carefully(Color::White),
            (0, Color::Black) => self.count_carefully(Color::Black),
            (1, Color::White) => self.count_quickly(Color::White),
            (1, Color::Black) => self.count_quickly(Color::Black),
            (_, Color::White) => self.expand(level, Color::White),
            (_, Color::Black) => self.expand(level, Color::Black),
        }
    }

    #[inline(always)]
    fn drain_if_full(&mut self, level: usize, side: Color) {
        if self.waiting[level].len >= SIZE {
            self.drain(level, side);
        }
    }

    /// Takes up to a batch off a level and adds up its counts. It gives where the batch began,
    /// and a flag for each position whose count is unknown.
    #[inline(always)]
    fn tally(&mut self, level: usize, side: Color, careful: bool) -> (usize, Flags) {
        let batch = &mut self.waiting[level];
        let (start, len) = (batch.len.saturating_sub(SIZE).min(SIZE), batch.len.min(SIZE));
        batch.len = start;
        let mut unknown = [0; SIZE / 64];
        let mut total = 0;
        for (word, flags) in unknown.iter_mut().enumerate().take(len.div_ceil(64)) {
            for bit in 0..64 {
                let tops = batch.get(start + 64 * word + bit, side);
                let survey = Survey::of::<B>(&tops);
                let found =
                    if careful { survey.careful_count::<B>(&tops) } else { survey.quick_count::<B>() };
                let found = if 64 * word + bit < len { found } else { 0 };
                total += found;
                *flags |= (found / UNKNOWN) << bit;
            }
        }
        self.leaves += total % UNKNOWN;
        (start, unknown)
    }

    #[inline(always)]
    fn count_quickly(&mut self, side: Color) {
        let (start, unknown) = self.tally(1, side, false);
        for place in places(unknown) {
            let tops = self.waiting[1].get(start + place, side);
            self.push(0, &tops);
        }
        self.drain_if_full(0, side);
    }

    #[inline(always)]
    fn count_carefully(&mut self, side: Color) {
        let (start, unknown) = self.tally(0, side, true);
        for place in places(unknown) {
            let first = self.moves.len();
            movegen::generate(&B::from_tops(self.waiting[0].get(start + place, side)), &mut self.moves);
            self.leaves += self.moves.drain(first..).len() as u64;
        }
    }

    #[inline(always)]
    fn push(&mut self, level: usize, tops: &Tops) {
        let batch = &mut self.waiting[level];
        batch.set(batch.len, tops);
        batch.len += 1;
    }

    /// Sends the children of up to a batch of positions to the level below.
    #[inline(always)]
    fn expand(&mut self, level: usize, side: Color) {
        let mut parents = Batch::<SIZE>::EMPTY;
        self.waiting[level].split_off(&mut parents);
        let mut targets = [[0; SIZE]; 6];
        let mut unknown = [0; SIZE / 64];
        for (word, flags) in unknown.iter_mut().enumerate() {
            for bit in 0..64 {
                let index = 64 * word + bit;
                let survey = Survey::of::<B>(&parents.get(index, side));
                let ([left, right], [a, b, c, d]) = (survey.steps(), survey.landings);
                let simple = u64::from(survey.is_simple()).wrapping_neg();
                let quiet = simple & u64::from(!survey.has_jump()).wrapping_neg();
                (targets[0][index], targets[1][index], targets[2][index]) =
                    (a & simple, b & simple, c & simple);
                (targets[3][index], targets[4][index], targets[5][index]) =
                    (d & simple, left & quiet, right & quiet);
                *flags |= (!simple & 1) << bit;
            }
        }
        let geometry = &B::SPEC.geometry;
        let ([a, b, c, d], [left, right]) = (geometry.directions(), geometry.forward(side));
        self.send(level, &parents, side, &mut targets[0], a, true);
        self.send(level, &parents, side, &mut targets[1], b, true);
        self.send(level, &parents, side, &mut targets[2], c, true);
        self.send(level, &parents, side, &mut targets[3], d, true);
        self.send(level, &parents, side, &mut targets[4], left, false);
        self.send(level, &parents, side, &mut targets[5], right, false);
        let unknown = self.send_double_jumps(level, &parents, side, unknown);
        for index in places(unknown) {
            self.send_generated(level, &B::from_tops(parents.get(index, side)));
        }
    }

    /// Sends the steps or single jumps that go `way` to each parent's squares in `work`. A round takes one
    /// move from every parent that has one left, so no loop depends on one parent's number of moves.
    #[inline(always)]
    fn send(
        &mut self,
        level: usize,
        parents: &Batch<SIZE>,
        side: Color,
        work: &mut [u64; SIZE],
        way: Direction,
        jumps: bool,
    ) {
        // Squares leave a word's top byte free for the parent's place.
        let mut left = 0;
        for index in 0..SIZE {
            let squares = work[index];
            work[left % SIZE] = squares | (index as u64) << 56;
            left += usize::from(squares != 0);
        }
        let (back, last_rank) = (way.reversed(), B::SPEC.geometry.crowning_rank(side));
        while left > 0 {
            let children = &mut self.waiting[level - 1];
            let (first, round) = (children.len.min(SIZE), std::mem::take(&mut left).min(SIZE));
            for place in 0..round {
                let item = work[place];
                let Tops { own, other, kings, .. } = parents.get((item >> 56) as usize, side);
                let to = item & item.wrapping_neg();
                let victim = if jumps { back.step(to) } else { 0 };
                let from = back.step(if jumps { victim } else { to });
                let kings = if jumps { kings & !victim } else { kings | to & last_rank };
                children.set(
                    first + place,
                    &Tops { own: other ^ victim, other: own ^ from ^ to, kings, side: !side },
                );
                work[left % SIZE] = item ^ to;
                left += usize::from((item ^ to) << 8 != 0);
            }
            children.len = first + round;
            self.drain_if_full(level - 1, !side);
        }
    }

    /// Sends the children of the flagged parents whose only move is a double jump, and flags the rest.
    #[inline(always)]
    fn send_double_jumps(
        &mut self,
        level: usize,
        parents: &Batch<SIZE>,
        side: Color,
        mut flags: Flags,
    ) -> Flags {
        let children = &mut self.waiting[level - 1];
        for index in places(flags) {
            let tops = parents.get(index, side);
            let found = Survey::of::<B>(&tops).only_double_jump();
            let [from, victims, to] = found.unwrap_or_default();
            let child = Tops {
                own: tops.other ^ victims,
                other: tops.own ^ from ^ to,
                kings: tops.kings & !victims,
                side: !side,
            };
            children.set(children.len, &child);
            children.len += usize::from(found.is_some());
            flags[index / 64] ^= u64::from(found.is_some()) << (index % 64);
        }
        self.drain_if_full(level - 1, !side);
        flags
    }

    #[inline(always)]
    fn send_generated(&mut self, level: usize, board: &B) {
        let first = self.moves.len();
        movegen::generate(board, &mut self.moves);
        for index in first..self.moves.len() {
            self.push(level - 1, board.play(self.moves[index]).tops());
            self.drain_if_full(level - 1, !board.side());
        }
        self.moves.truncate(first);
    }
}

#[inline(always)]
fn places(flags: Flags) -> impl Iterator<Item = usize> {
    let in_word = |(word, flags)| crate::rules::bits(flags).map(move |bit| 64 * word + bit as usize);
    flags.into_iter().enumerate().flat_map(in_word)
}
