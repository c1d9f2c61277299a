//! Statistics on which moves have caused cut-offs, for ordering them.

use bytemuck::Zeroable;

use crate::rules::{Board, BoardMove};

/// No entry grows past this.
pub(super) const LIMIT: i32 = 8192;

/// Where one move's statistic is: its side and its two squares.
#[derive(Clone, Copy)]
pub(super) struct Slot(u16);

impl Slot {
    #[inline(always)]
    pub fn of<B: Board>(board: &B, mv: B::Move) -> Slot {
        Slot(((board.side() as u32) << 12 | mv.from() << 6 | mv.to()) as u16)
    }
}

#[derive(Zeroable)]
pub(super) struct History([i16; 1 << 13]);

impl History {
    #[inline(always)]
    pub fn score(&self, slot: Slot) -> i32 {
        self.0[usize::from(slot.0)].into()
    }

    /// Moves the entry towards the limit on the side of `bonus`, more slowly the nearer it is.
    #[inline(always)]
    pub fn reward(&mut self, slot: Slot, bonus: i32) {
        let entry = &mut self.0[usize::from(slot.0)];
        *entry += (bonus - i32::from(*entry) * bonus.abs() / LIMIT) as i16;
    }
}
