//! The model that predicts a loss's distance from those of its neighbours in the index.

use super::coder::Coder;
use super::score::Score;

/// Indices in a block.
pub(super) const BLOCK: usize = 8192;

/// Previous distances from this one up share their contexts; slow losses have the next set.
const LONG: usize = 11;
const SETS: usize = LONG + 2;
/// Where each kind of decision has its contexts within a set.
const SAME_AS_PREVIOUS: usize = 0;
const SAME_AS_ABOVE: usize = 16;
const RISES: usize = 18;
const GAP: usize = 21;
const GAP_CONTEXTS: usize = 28;
const SET_SIZE: usize = GAP + 2 * GAP_CONTEXTS;
pub(super) const CONTEXTS: usize = SETS * SET_SIZE;

const NONE: u16 = u16::MAX;

/// Codes the losses of one block, by rising offset.
pub(super) struct Model {
    row: usize,
    seen: Vec<u16>,
    /// The last distance among the plain losses, and among the slow ones.
    previous: [u16; 2],
    previous_offset: usize,
    previous_repeated: bool,
}

impl Model {
    pub fn new(row: usize) -> Model {
        Model { row, seen: vec![NONE; BLOCK], previous: [0; 2], previous_offset: 0, previous_repeated: false }
    }

    /// Codes one distance and returns it. A reader ignores `distance`.
    #[inline(always)]
    pub fn code(&mut self, coder: &mut impl Coder, offset: usize, slow: bool, distance: u16) -> u16 {
        let previous = self.previous[usize::from(slow)];
        let row_above = |offset: usize| offset.checked_sub(self.row).map_or(NONE, |above| self.seen[above]);
        let above = row_above(offset);
        let set = SET_SIZE * if slow { LONG + 1 } else { usize::from(previous).min(LONG) };
        let agreement = if above == NONE { 0 } else { 1 + usize::from(above == previous) };
        let rows_agree = row_above(self.previous_offset) == previous;
        let history = usize::from(rows_agree) + 2 * usize::from(self.previous_repeated);
        let distance = if coder.code(set + SAME_AS_PREVIOUS + 4 * agreement + history, distance == previous) {
            previous
        } else if agreement == 1
            && coder.code(set + SAME_AS_ABOVE + usize::from(rows_agree), distance == above)
        {
            above
        } else {
            let trend = if agreement == 1 { 1 + usize::from(above > previous) } else { 0 };
            let rises = coder.code(set + RISES + trend, distance > previous);
            let gap =
                code_gap(coder, set + GAP + GAP_CONTEXTS * usize::from(rises), distance.abs_diff(previous));
            if rises { (previous + gap).min(Score::MAX_DISTANCE) } else { previous.saturating_sub(gap) }
        };
        self.seen[offset] = distance;
        self.previous[usize::from(slow)] = distance;
        (self.previous_offset, self.previous_repeated) = (offset, distance == previous);
        distance
    }
}

/// A number from 1 up: its width in unary, then its bits. Gaps are mostly even, so the last bit
/// always has a context of its own.
#[inline(always)]
fn code_gap(coder: &mut impl Coder, contexts: usize, gap: u16) -> u16 {
    const WIDEST: usize = Score::MAX_DISTANCE.ilog2() as usize;
    let mut width = 0;
    while width < WIDEST && coder.code(contexts + width, gap >> (width + 1) != 0) {
        width += 1;
    }
    (0..width).rev().fold(1, |high_bits: u16, place| {
        let context = WIDEST + 3 * (width - 1).min(4) + place.min(2);
        high_bits << 1 | u16::from(coder.code(contexts + context, gap >> place & 1 != 0))
    })
}

#[cfg(test)]
mod tests {
    use super::super::coder::{Reader, Writer};
    use super::*;

    #[test]
    fn distances_are_read_back_whatever_the_prior() {
        let mut random = fastrand::Rng::with_seed(2);
        for longest in [0, 1, 9, 300, Score::MAX_DISTANCE] {
            let prior: Vec<u8> = (0..CONTEXTS).map(|_| random.u8(..)).collect();
            let losses: Vec<_> =
                (0..BLOCK).map(|offset| (offset, random.bool(), random.u16(..=longest))).collect();
            let (mut writer, mut model) = (Writer::new(&prior), Model::new(32));
            for &(offset, slow, distance) in &losses {
                model.code(&mut writer, offset, slow, distance);
            }
            let bytes = writer.finish();
            let (mut reader, mut model) = (Reader::new(&prior, &bytes), Model::new(32));
            for &(offset, slow, distance) in &losses {
                assert_eq!(model.code(&mut reader, offset, slow, 0), distance);
            }
        }
    }
}
