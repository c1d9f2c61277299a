//! The network's inputs: what stands on each square, as the side to move sees it.
//!
//! Black sees the board turned half round with the colours swapped, so one set of weights serves
//! both sides. An input's number is `square * kinds + kind`.

use super::shape::{BURIED_KINDS, TOP_KINDS};
use crate::rules::{Board, Color, Spec, Tops};

const fn kinds(spec: &Spec) -> usize {
    if spec.towers { TOP_KINDS + 2 * BURIED_KINDS } else { TOP_KINDS }
}

/// With the bits between the squares.
#[inline(always)]
pub(super) const fn squares(spec: &Spec) -> u32 {
    spec.geometry.last_bit() + 1
}

pub(crate) const fn input_count(spec: &Spec) -> usize {
    squares(spec) as usize * kinds(spec)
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

/// The square that a bit is to the side to move.
#[inline(always)]
pub(super) fn seen<B: Board>(viewer: Color, bit: u32) -> u32 {
    if viewer == Color::White { bit } else { B::SPEC.geometry.last_bit().wrapping_sub(bit) }
}

/// The number of an input; past the last one for what is [`seen`] of bit 64, which stands for no square.
#[inline(always)]
pub(super) fn number(spec: &Spec, square: u32, kind: u32) -> usize {
    square.wrapping_mul(kinds(spec) as u32).wrapping_add(kind) as usize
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
    number(&B::SPEC, seen::<B>(tops.side, bit), kind as u32)
}

/// Adds all the inputs that a position sets to a list.
#[cfg(any(test, feature = "cli"))]
#[inline(always)]
pub(crate) fn add_active<B: Board>(board: &B, list: &mut Vec<u16>) {
    let (side, tops) = (board.side(), *board.tops());
    if B::SPEC.towers {
        for bit in crate::rules::bits(tops.occupied()) {
            let shape = super::shape::Shape::of(board.tower(bit), side);
            for kind in crate::rules::bits(shape.kinds()) {
                list.push(number(&B::SPEC, seen::<B>(side, bit), kind) as u16);
            }
        }
    } else {
        for [added, _] in flat_changes::<B>(Tops::empty(side), tops) {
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
