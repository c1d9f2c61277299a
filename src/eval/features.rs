//! The network's inputs: what stands on each square, as the side to move sees it, and then the [`facts`].
//!
//! Black sees the board turned half round with the colours swapped, so one set of weights serves
//! both sides. A square's input is `square * kinds + kind`.

use super::facts;
use crate::rules::{Board, Color, Spec, Tops, Tower, bits};

/// The top piece: own man, other man, own king, other king.
const TOP_KINDS: usize = 4;
/// What [`tower_kinds`] tells of the pieces under the top, for each of the two owners.
const BURIED_KINDS: usize = 10;
/// More than the inputs that one position can set: 30 tops, or 24 pieces of at most two inputs each, and four facts.
const MAX_ACTIVE: usize = 64;

const fn kinds(spec: &Spec) -> usize {
    if spec.towers { TOP_KINDS + 2 * BURIED_KINDS } else { TOP_KINDS }
}

pub(crate) const fn input_count(spec: &Spec) -> usize {
    square_inputs(spec) + facts::COUNT
}

pub(super) const fn square_inputs(spec: &Spec) -> usize {
    (spec.geometry.last_bit() as usize + 1) * kinds(spec)
}

/// What an input adds to a plain count of material, in men for the side to move.
pub(crate) fn material(spec: &Spec, input: usize) -> f32 {
    match (input % kinds(spec)).checked_sub(TOP_KINDS) {
        _ if input >= square_inputs(spec) => 0.0,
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

/// The number of a square's input.
#[inline(always)]
fn number<B: Board>(viewer: Color, bit: u32, kind: u32) -> usize {
    let turned = B::SPEC.geometry.last_bit().wrapping_sub(bit);
    let seen = if viewer == Color::White { bit } else { turned };
    seen.wrapping_mul(kinds(&B::SPEC) as u32).wrapping_add(kind) as usize
}

/// A position as the network takes it in.
#[derive(Clone, Copy)]
pub(super) struct View<'a, B> {
    pub board: &'a B,
    pub facts: u64,
}

/// The inputs that differ between two flat boards with the same side to move, as pairs of one that is
/// added and one that is removed. Where one list is shorter, it goes on with numbers of no input:
/// a single loop then does both, and has a single end to mispredict.
#[inline(always)]
pub(super) fn flat_changes<B: Board>(old: View<B>, new: View<B>) -> impl Iterator<Item = [usize; 2]> {
    let (new_facts, old_facts) = (new.facts & !old.facts, old.facts & !new.facts);
    let (old, new) = (*old.board.tops(), *new.board.tops());
    let changed = (old.own ^ new.own) | (old.other ^ new.other) | (old.kings ^ new.kings);
    let joined = |tops: &Tops, facts: u64| u128::from(facts) << 64 | u128::from(changed & tops.occupied());
    let (mut added, mut removed) = (joined(&new, new_facts), joined(&old, old_facts));
    std::iter::from_fn(
        #[inline(always)]
        move || {
            (added | removed != 0).then(
                #[inline(always)]
                || [take_input::<B>(&new, &mut added), take_input::<B>(&old, &mut removed)],
            )
        },
    )
}

/// `left` has squares in its low half and facts in its high one. If it is empty, the number is past the last.
#[inline(always)]
fn take_input<B: Board>(tops: &Tops, left: &mut u128) -> usize {
    let bit = left.trailing_zeros();
    *left &= left.wrapping_sub(1);
    let kind = (tops.other.wrapping_shr(bit) & 1) + 2 * (tops.kings.wrapping_shr(bit) & 1);
    let fact = (square_inputs(&B::SPEC) + bit as usize).wrapping_sub(64);
    std::hint::select_unpredictable(bit < 64, number::<B>(tops.side, bit, kind as u32), fact)
}

/// As [`flat_changes`], for towers.
pub(super) struct TowerChanges {
    pairs: [[u16; 2]; MAX_ACTIVE],
    lengths: [usize; 2],
}

impl TowerChanges {
    #[inline(always)]
    pub fn between<B: Board>(old: View<B>, new: View<B>) -> TowerChanges {
        let mut changes = TowerChanges { pairs: [[u16::MAX; 2]; MAX_ACTIVE], lengths: [0; 2] };
        for (list, facts) in [(0, new.facts & !old.facts), (1, old.facts & !new.facts)] {
            bits(facts).for_each(|fact| changes.push(list, square_inputs(&B::SPEC) + fact as usize));
        }
        let (old, new, mut changed) = (old.board, new.board, 0);
        for bit in 0..B::SPEC.geometry.last_bit() + 1 {
            changed |= u64::from(old.tower(bit) != new.tower(bit)) << bit;
        }
        let side = new.side();
        for bit in bits(changed) {
            let (was, is) = (tower_kinds(old.tower(bit), side), tower_kinds(new.tower(bit), side));
            for (list, kinds) in [(0, is & !was), (1, was & !is)] {
                bits(kinds).for_each(|kind| changes.push(list, number::<B>(side, bit, kind)));
            }
        }
        changes
    }

    #[inline(always)]
    fn push(&mut self, list: usize, input: usize) {
        self.pairs[self.lengths[list] % MAX_ACTIVE][list] = input as u16;
        self.lengths[list] += 1;
    }

    #[inline(always)]
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let pairs = &self.pairs[..self.lengths[0].max(self.lengths[1])];
        pairs.iter().map(|&[added, removed]| [added.into(), removed.into()])
    }
}

/// Adds all the inputs that a position sets to a list.
#[cfg(any(test, feature = "cli"))]
#[inline(always)]
pub(crate) fn add_active<B: Board>(board: &B, list: &mut Vec<u16>) {
    let empty = View { board: &B::empty(board.side()), facts: 0 };
    let view = View { board, facts: facts::of::<B>(board.tops()) };
    if B::SPEC.towers {
        TowerChanges::between(empty, view).pairs().for_each(|[added, _]| list.push(added as u16));
    } else {
        for [added, _] in flat_changes(empty, view) {
            list.push(added as u16);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Position, Variant, with_board};

    fn inputs(fen: &str) -> Vec<u16> {
        let position = Position::from_fen(Variant::Bashni, fen).unwrap();
        let mut numbers = Vec::new();
        with_board!(position.single_board().unwrap(), board => add_active(board, &mut numbers));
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
