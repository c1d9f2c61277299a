//! What the network is told of a tower.

use crate::rules::{Color, Tower};

/// The top piece: own man, other man, own king, other king.
pub(super) const TOP_KINDS: usize = 4;
/// What is told of the pieces under the top, for each of the two owners.
pub(super) const BURIED_KINDS: usize = 10;
/// Guards and prisoners are counted up to this.
const MOST_TOLD: u32 = 4;
/// A layer is empty, or has a count and a first piece that is a man or a king.
const LAYERS: u32 = 1 + 2 * MOST_TOLD;
pub(super) const SHAPES: u32 = 1 + TOP_KINDS as u32 * LAYERS * LAYERS;

/// A number for all the towers that the network cannot tell apart, or 0 for an empty square.
///
/// Guards are the owner's pieces under the top: they take over when it is jumped. Prisoners are
/// the rest, from the other side's first piece on.
#[derive(Clone, Copy)]
pub(super) struct Shape(pub u32);

impl Shape {
    #[inline(always)]
    pub fn of(tower: Tower, viewer: Color) -> Shape {
        let (pieces, below) = (tower.packed(), tower.without_top(1));
        let foreign = (below.packed() ^ (pieces & 1).wrapping_neg()) & 0x5555_5555_5555_5555;
        let guards = (foreign.trailing_zeros() / 2).min(below.height());
        let layer = |count: u32, from: Tower| {
            (2 * count.min(MOST_TOLD) + (from.packed() >> 1 & 1) as u32).saturating_sub(1)
        };
        let prisoners = layer(below.height() - guards, below.without_top(guards));
        let top = (pieces as u32 ^ viewer as u32) % TOP_KINDS as u32;
        let number = 1 + top + TOP_KINDS as u32 * (layer(guards, below) + LAYERS * prisoners);
        Shape(std::hint::select_unpredictable(tower == Tower::EMPTY, 0, number))
    }

    /// The kinds of input that it sets, one bit each. A count is a run of bits, so that what is learnt
    /// of a low tower carries over to a higher one.
    #[inline(always)]
    pub fn kinds(self) -> u64 {
        let Some(number) = self.0.checked_sub(1) else { return 0 };
        let (top, layers) = (number % TOP_KINDS as u32, number / TOP_KINDS as u32);
        let (guards, prisoners) = (layers % LAYERS, layers / LAYERS);
        let run = |layer: u32| (1u64 << layer.div_ceil(2)) - 1;
        let is_king = |layer: u32| u64::from(layer > 0 && layer.is_multiple_of(2));
        let buried = run(guards) | run(prisoners) << 4 | is_king(guards) << 8 | is_king(prisoners) << 9;
        1 << top | buried << (TOP_KINDS as u32 + top % 2 * BURIED_KINDS as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Piece;

    /// Stored networks have learnt just these inputs.
    fn kinds_piece_by_piece(pieces: &[Piece], viewer: Color) -> u64 {
        let Some((top, below)) = pieces.split_first() else { return 0 };
        let (guards, prisoners) = below.split_at(below.iter().take_while(|it| it.color == top.color).count());
        let foreign = usize::from(top.color != viewer);
        let mut buried = 0;
        for (nth, layer) in [guards, prisoners].into_iter().enumerate() {
            (0..layer.len().min(4)).for_each(|count| buried |= 1 << (4 * nth + count));
            buried |= u64::from(layer.first().is_some_and(|piece| piece.king)) << (8 + nth);
        }
        1 << (foreign + 2 * usize::from(top.king)) | buried << (TOP_KINDS + foreign * BURIED_KINDS)
    }

    #[test]
    fn a_shape_sets_the_inputs_of_its_pieces() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let height = random.usize(..25).min(random.usize(..25));
            let pieces: Vec<_> = (0..height).map(|_| Piece::from_code(random.u64(..4))).collect();
            let tower = pieces.iter().fold(Tower::EMPTY, |tower, &piece| tower.on(Tower::single(piece)));
            for viewer in [Color::White, Color::Black] {
                let shape = Shape::of(tower, viewer);
                assert!(
                    shape.0 < SHAPES && shape.kinds() == kinds_piece_by_piece(&pieces, viewer),
                    "{pieces:?}"
                );
            }
        }
    }
}
