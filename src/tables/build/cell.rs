//! A position's working value, in a form that the compiler can update many at a time.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

use crate::rules::draws::SHORTEST_COUNT;
use crate::tables::score::{SLOW, Score};

/// The cells that are updated together: one cache line.
pub(super) const LANES: usize = 32;

/// The grade of a draw. A loss's grade is its distance, and a win's is as far below twice this.
const DRAW: u16 = Score::MAX_DISTANCE;
/// Set where steps do not decide the value and the file holds nothing: a capture is due, or pieces overlap.
const FIXED: u16 = 1;
/// Set where the shortest of the move counts is running.
const HURRIED: u16 = 2;

/// A grade above two flags. Higher is better for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Cell(u16);

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Strip(pub [Cell; LANES]);

/// A list of strips that aligns itself. Glibc's allocator never gives a freed block to an aligned
/// request of the same size, so with `Vec<Strip>` memory would grow with every tile.
#[derive(Default)]
pub(super) struct Strips(Vec<Cell>);

impl Strips {
    pub fn overlapping(len: usize) -> Strips {
        Strips(vec![Cell::OVERLAP; len * LANES + LANES - 1])
    }
}

impl Deref for Strips {
    type Target = [Strip];

    #[inline(always)]
    fn deref(&self) -> &[Strip] {
        bytemuck::pod_align_to(&self.0).1
    }
}

impl DerefMut for Strips {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Strip] {
        bytemuck::pod_align_to_mut(&mut self.0).1
    }
}

/// What the value of a step depends on, beside where it leads.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// A conversion that is further away than this is slow.
    pub plies_allowed: u16,
    pub without_move: Cell,
}

impl Cell {
    /// Above every value, so that no player would step there.
    pub const OVERLAP: Cell = Cell(u16::MAX);

    #[inline(always)]
    pub fn of(score: Score) -> Cell {
        let distance = score.distance().min(DRAW);
        Cell(if score > Score::DRAW { 2 * DRAW - distance } else { distance } << 2)
    }

    /// A position with a capture due, whose best one leads to `reply` and counts as this many plies.
    #[inline(always)]
    pub fn before(reply: Score, plies: u16) -> Cell {
        let distance = (reply.distance() + plies).min(DRAW);
        Cell((if reply < Score::DRAW { 2 * DRAW - distance } else { distance } << 2) | FIXED)
    }

    /// A position without a capture, which is a draw until its steps show otherwise.
    #[inline(always)]
    pub fn open(is_hurried: bool) -> Cell {
        Cell((DRAW << 2) | (HURRIED * u16::from(is_hurried)))
    }

    #[inline(always)]
    pub fn is_stored(self) -> bool {
        self.0 & FIXED == 0
    }

    /// The score as far as a file holds it: a win has only the distance of its class.
    #[inline(always)]
    pub fn stored_grade(self) -> u16 {
        let grade = self.0 >> 2;
        let win = 1 + u16::from(grade <= 2 * DRAW - SLOW);
        let decided = if grade > DRAW { win } else { grade + FIRST_LOSS };
        if grade == DRAW { 0 } else { decided }
    }

    /// The value of this position, if `reply` is the lowest that its steps lead to. It is
    /// [`Metric::after_step`](crate::tables::score::Metric::after_step) without branches.
    #[inline(always)]
    pub fn after_step(self, reply: Cell, pace: Pace) -> Cell {
        let grade = reply.0 >> 2;
        let plies = grade.min((2 * DRAW).wrapping_sub(grade)) + 1;
        let allowed = if self.0 & HURRIED != 0 { SHORTEST_COUNT } else { pace.plies_allowed };
        let plies = if plies > allowed { plies.max(SLOW) } else { plies }.min(DRAW);
        let value = if grade < DRAW { 2 * DRAW - plies } else { plies } << 2;
        let value = if reply == Cell::OVERLAP { pace.without_move.0 } else { value };
        if self.is_stored() { Cell(value | self.0 & HURRIED) } else { self }
    }
}

/// [`Cell::stored_grade`] is this for a loss at distance 0. Below it are a draw, a win and a slow win.
pub(super) const FIRST_LOSS: u16 = 3;

/// The score that a [`Cell::stored_grade`] stands for.
#[inline(always)]
pub(super) fn score_of_grade(grade: u16) -> Score {
    let others = [Score::DRAW, Score::win(0), Score::win(SLOW)];
    others.get(usize::from(grade)).copied().unwrap_or_else(|| Score::loss(grade - FIRST_LOSS))
}

impl Strip {
    pub const OVERLAP: Strip = Strip([Cell::OVERLAP; LANES]);

    #[inline(always)]
    pub fn lower_to(&mut self, other: &Strip) {
        for lane in 0..LANES {
            self.0[lane] = self.0[lane].min(other.0[lane]);
        }
    }

    /// Takes in a square of a diagonal, coming from its far end. Where pieces overlap there, an
    /// opposing piece is in the way, and all that lies beyond is forgotten.
    #[inline(always)]
    pub fn draw_nearer(&mut self, square: &Strip) {
        for lane in 0..LANES {
            let blocked = u16::from(square.0[lane] == Cell::OVERLAP).wrapping_neg();
            self.0[lane] = Cell(self.0[lane].min(square.0[lane]).0 | blocked);
        }
    }

    /// A bit for each lane in which the two differ.
    #[inline(always)]
    pub fn differences(&self, other: &Strip) -> u32 {
        let mut lanes = 0;
        for lane in 0..LANES {
            lanes |= u32::from(self.0[lane] != other.0[lane]) << lane;
        }
        lanes
    }
}
