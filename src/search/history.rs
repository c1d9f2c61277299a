//! Statistics on which quiet moves have caused cut-offs, for ordering and reducing them.

use bytemuck::Zeroable;

use super::Params;
use crate::rules::{Board, BoardMove};

/// No entry grows past this.
pub(super) const LIMIT: i32 = 8192;
/// For each side and destination: a man's two ways there, and a king.
const ARRIVALS: usize = 2 * 44 * 3;
const PATTERN_BITS: u32 = 15;

/// A move reduced to who arrives where, as the context of the move that answers it.
#[derive(Clone, Copy, Default)]
pub(super) struct Arrival(u16);

impl Arrival {
    #[inline(always)]
    pub fn of<B: Board>(board: &B, mv: B::Move) -> Arrival {
        let king = board.tops().kings >> mv.from() & 1 != 0;
        let way = if king { 2 } else { (mv.from() ^ mv.to()) & 1 };
        Arrival(((mv.to() * 2 + board.side() as u32) * 3 + way) as u16)
    }
}

/// Where one move's statistics are.
#[derive(Clone, Copy, Default)]
pub(super) struct Slots {
    pub arrival: Arrival,
    plain: u16,
    pattern: u16,
}

impl Slots {
    #[inline(always)]
    pub fn of<B: Board>(board: &B, mv: B::Move) -> Slots {
        let tops = board.tops();
        let plain = (tops.side as u32) << 12 | mv.from() << 6 | mv.to();
        let around = const { &neighbourhoods::<B>() }[mv.to() as usize];
        let pieces = (tops.own & around) ^ (tops.other & around).rotate_left(32);
        let pattern = (pieces.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ u64::from(plain))
            .wrapping_mul(0xd1b5_4a32_d192_ed03);
        Slots {
            arrival: Arrival::of(board, mv),
            plain: plain as u16,
            pattern: (pattern >> (64 - PATTERN_BITS)) as u16,
        }
    }
}

/// For each square, those within two steps: they decide whether a move there offers or threatens.
const fn neighbourhoods<B: Board>() -> [u64; 64] {
    const fn grown<B: Board>(squares: u64) -> u64 {
        let [a, b, c, d] = B::SPEC.geometry.directions();
        (squares | a.step(squares) | b.step(squares) | c.step(squares) | d.step(squares))
            & B::SPEC.geometry.squares
    }
    let mut masks = [0; 64];
    let mut bit = 0;
    while bit < 64 {
        masks[bit] = grown::<B>(grown::<B>(1 << bit));
        bit += 1;
    }
    masks
}

#[derive(Zeroable)]
pub(super) struct History {
    plain: [i16; 1 << 13],
    pattern: [i16; 1 << PATTERN_BITS],
    replies: [[i16; ARRIVALS]; ARRIVALS],
}

impl History {
    #[inline(always)]
    pub fn score(&self, slots: Slots, previous: Arrival, params: &Params) -> i32 {
        let pattern = i32::from(self.pattern[usize::from(slots.pattern)]);
        let reply = i32::from(self.replies[usize::from(previous.0)][usize::from(slots.arrival.0)]);
        i32::from(self.plain[usize::from(slots.plain)])
            + ((pattern * params.pattern_weight + reply * params.reply_weight) >> 4)
    }

    /// Moves the entries towards the limit on the side of `bonus`, more slowly the nearer they are.
    #[inline(always)]
    pub fn reward(&mut self, slots: Slots, previous: Arrival, bonus: i32) {
        let nudge = |entry: &mut i16| *entry += (bonus - i32::from(*entry) * bonus.abs() / LIMIT) as i16;
        nudge(&mut self.plain[usize::from(slots.plain)]);
        nudge(&mut self.pattern[usize::from(slots.pattern)]);
        nudge(&mut self.replies[usize::from(previous.0)][usize::from(slots.arrival.0)]);
    }
}
