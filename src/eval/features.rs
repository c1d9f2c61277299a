//! The network's inputs: what stands on each square, as the side to move sees it.
//!
//! Black sees the board turned half round with the colours swapped, so one set of weights serves
//! both sides. An input's number is `square * kinds + kind`.

use crate::rules::{Board, Color, Spec, Tops, Tower, bits};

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

/// The number of an input; past the last one for a `bit` of 64, which stands for no square.
#[inline(always)]
fn number<B: Board>(viewer: Color, bit: u32, kind: u32) -> usize {
    let turned = B::SPEC.geometry.last_bit().wrapping_sub(bit);
    let seen = if viewer == Color::White { bit } else { turned };
    seen.wrapping_mul(kinds(&B::SPEC) as u32).wrapping_add(kind) as usize
}

/// The inputs that differ between two flat boards with the same side to move, as pairs of one that is
/// added and one that is removed. Where one list is shorter, it goes on with numbers of no input:
/// a single loop then does both, and has a single end to mispredict.
#[inline(always)]
pub(super) fn flat_changes<B: Board>(old: Tops, new: Tops) -> impl Iterator<Item = [usize; 2]> {
    let changed = (old.own ^ new.own) | (old.other ^ new.other) | (old.kings ^ new.kings);
    let (mut added, mut removed) = (changed & new.occupied(), changed & old.occupied());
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

#[inline(always)]
fn take_input<B: Board>(tops: &Tops, squares: &mut u64) -> usize {
    let bit = squares.trailing_zeros();
    *squares &= squares.wrapping_sub(1);
    let kind = (tops.other.wrapping_shr(bit) & 1) + 2 * (tops.kings.wrapping_shr(bit) & 1);
    number::<B>(tops.side, bit, kind as u32)
}

/// As [`flat_changes`], for towers.
pub(super) struct TowerChanges {
    pairs: [[u16; 2]; MAX_ACTIVE],
    lengths: [usize; 2],
}

impl TowerChanges {
    #[inline(always)]
    pub fn between<B: Board>(old: &B, new: &B) -> TowerChanges {
        let mut changes = TowerChanges { pairs: [[u16::MAX; 2]; MAX_ACTIVE], lengths: [0; 2] };
        let mut changed = 0;
        for bit in 0..B::SPEC.geometry.last_bit() + 1 {
            changed |= u64::from(old.tower(bit) != new.tower(bit)) << bit;
        }
        let side = new.side();
        for bit in bits(changed) {
            let (was, is) = (tower_kinds(old.tower(bit), side), tower_kinds(new.tower(bit), side));
            for (list, kinds) in [(0, is & !was), (1, was & !is)] {
                for kind in bits(kinds) {
                    changes.pairs[changes.lengths[list] % MAX_ACTIVE][list] =
                        number::<B>(side, bit, kind) as u16;
                    changes.lengths[list] += 1;
                }
            }
        }
        changes
    }

    #[inline(always)]
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let pairs = &self.pairs[..self.lengths[0].max(self.lengths[1])];
        pairs.iter().map(|&[added, removed]| [added.into(), removed.into()])
    }
}

/// Adds all the inputs that a position sets to a list.
#[cfg(any(test, feature = "cli"))]
pub(crate) fn add_active<B: Board>(board: &B, list: &mut Vec<u16>) {
    let (empty, added) = (B::empty(board.side()), |[added, _]: [usize; 2]| added as u16);
    if B::SPEC.towers {
        list.extend(TowerChanges::between(&empty, board).pairs().map(added));
    } else {
        list.extend(flat_changes::<B>(*empty.tops(), *board.tops()).map(added));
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
