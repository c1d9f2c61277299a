//! The network's inputs: what stands on each square, as the side to move sees it.
//!
//! Black sees the board turned half round with the colours swapped, so one set of weights serves
//! both sides. An input's number is `square * kinds + kind`.

use bytemuck::Zeroable;

use crate::rules::{Board, Color, Spec, Tower, bits};

/// The top piece: own man, other man, own king, other king.
const TOP_KINDS: usize = 4;
/// What [`tower_kinds`] tells of the pieces under the top, for each of the two owners.
const BURIED_KINDS: usize = 10;
/// More than the inputs that one position can set: 30 tops, or 24 pieces of at most two inputs each.
const MAX_ACTIVE: usize = 64;

const fn kinds(spec: &Spec) -> usize {
    if spec.towers { TOP_KINDS + 2 * BURIED_KINDS } else { TOP_KINDS }
}

pub(crate) const fn input_count(spec: &Spec) -> usize {
    (spec.geometry.last_bit() as usize + 1) * kinds(spec)
}

/// What an input adds to a plain count of material, in men for the side to move.
pub(crate) fn material(spec: &Spec, input: usize) -> f32 {
    match (input % kinds(spec)).checked_sub(TOP_KINDS) {
        None => [1.0, -1.0, 2.0, -2.0][input % kinds(spec)],
        Some(buried) if buried % BURIED_KINDS < 4 => [1.0, -1.0][buried / BURIED_KINDS],
        Some(_) => 0.0,
    }
}

/// Which of the network's heads scores a position: three by phase without kings, three by who has
/// kings, and two by who has a lone king against one.
#[inline(always)]
pub(crate) fn head_of<B: Board>(board: &B) -> usize {
    let tops = board.tops();
    if tops.kings == 0 {
        return ((tops.occupied().count_ones() * 6 / B::SPEC.men()).saturating_sub(3) as usize / 3).min(2);
    }
    let is_lone = |pieces: u64| pieces & (pieces - 1) == 0;
    match (tops.own & tops.kings != 0, tops.other & tops.kings != 0) {
        (true, false) => 3,
        (false, _) => 4,
        _ if is_lone(tops.own) => 6,
        _ if is_lone(tops.other) => 7,
        _ => 5,
    }
}

/// The kinds that a tower sets, one bit each.
///
/// Guards are the owner's pieces under the top: they take over when it is jumped. Prisoners are
/// the other side's, who come free after them. Each count is a run of bits, so that one more piece
/// changes one input.
#[inline(always)]
fn tower_kinds(tower: Tower, viewer: Color) -> u64 {
    let Some(top) = tower.top() else { return 0 };
    let foreign = u32::from(top.color != viewer);
    let below = tower.without_top(1);
    let pieces = (1u64 << (2 * below.height())) - 1;
    let colours = (below.packed() ^ (top.color as u64).wrapping_neg()) & pieces & 0x5555_5555_5555_5555;
    let guards = (colours.trailing_zeros() / 2).min(below.height());
    let prisoners = below.height() - guards;
    let is_king = |depth| u64::from(below.without_top(depth).top().is_some_and(|piece| piece.king));
    let run = |count: u32| (1u64 << count.min(4)) - 1;
    let buried =
        run(guards) | run(prisoners) << 4 | (is_king(0) & u64::from(guards > 0)) << 8 | is_king(guards) << 9;
    1 << (foreign + 2 * u32::from(top.king)) | buried << (TOP_KINDS as u32 + foreign * BURIED_KINDS as u32)
}

#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Inputs {
    numbers: [u16; MAX_ACTIVE],
    len: usize,
}

impl Inputs {
    #[inline(always)]
    pub fn as_slice(&self) -> &[u16] {
        &self.numbers[..self.len]
    }

    #[inline(always)]
    fn push<B: Board>(&mut self, viewer: Color, bit: u32, kind: u32) {
        let seen = if viewer == Color::White { bit } else { B::SPEC.geometry.last_bit() - bit };
        self.numbers[self.len % MAX_ACTIVE] = (seen * kinds(&B::SPEC) as u32 + kind) as u16;
        self.len += 1;
    }

    #[inline(always)]
    fn push_tops<B: Board>(&mut self, board: &B, squares: u64) {
        let tops = board.tops();
        for bit in bits(squares & tops.occupied()) {
            self.push::<B>(tops.side, bit, ((tops.other >> bit & 1) + 2 * (tops.kings >> bit & 1)) as u32);
        }
    }
}

/// The inputs that differ between two positions with the same side to move.
#[derive(Clone, Copy, Zeroable)]
pub(crate) struct Changes {
    pub added: Inputs,
    pub removed: Inputs,
}

impl Changes {
    #[inline(always)]
    pub fn between<B: Board>(&mut self, old: &B, new: &B) {
        (self.added.len, self.removed.len) = (0, 0);
        let (before, now) = (old.tops(), new.tops());
        if !B::SPEC.towers {
            let changed = (before.own ^ now.own) | (before.other ^ now.other) | (before.kings ^ now.kings);
            self.added.push_tops(new, changed);
            self.removed.push_tops(old, changed);
            return;
        }
        let differs = |bit| u64::from(old.tower(bit) != new.tower(bit)) << bit;
        for bit in bits((0..=B::SPEC.geometry.last_bit()).map(differs).sum()) {
            let (was, is) = (tower_kinds(old.tower(bit), now.side), tower_kinds(new.tower(bit), now.side));
            bits(is & !was).for_each(|kind| self.added.push::<B>(now.side, bit, kind));
            bits(was & !is).for_each(|kind| self.removed.push::<B>(now.side, bit, kind));
        }
    }
}

/// All the inputs that a position sets.
pub(crate) fn active<B: Board>(board: &B) -> Inputs {
    let mut changes = Changes::zeroed();
    changes.between(&B::empty(board.side()), board);
    changes.added
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Position, Variant, with_board};

    fn inputs(fen: &str) -> Vec<u16> {
        let position = Position::from_fen(Variant::Bashni, fen).unwrap();
        let mut numbers =
            with_board!(position.boards().next().unwrap().1, board => active(board)).as_slice().to_vec();
        numbers.sort_unstable();
        numbers
    }

    #[test]
    fn both_sides_see_the_same_inputs() {
        assert_eq!(inputs("W:WKc3(wbB),a1:Bd6(Ww)"), inputs("B:We3(Bb):BKf6(bwW),h8"));
    }

    #[test]
    fn buried_pieces_are_seen() {
        let towers = ["", "(w)", "(W)", "(b)", "(B)", "(wb)", "(wB)", "(ww)", "(bb)", "(wbb)"];
        let seen: std::collections::HashSet<_> =
            towers.iter().map(|t| inputs(&format!("W:Wc3{t}:Bh8"))).collect();
        assert_eq!(seen.len(), towers.len());
    }
}
