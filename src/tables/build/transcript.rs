//! What a file is to hold of a slice, kept compactly until the whole slice is solved.
//!
//! Tiles are solved in another order than the file's. A transcript has every loss, and only the
//! two ends of each run of draws or wins, which is all that the file's codes depend on.

use anyhow::{Result, ensure};

use super::cell::{Cell, FIRST_LOSS, score_of_grade};
use crate::tables::score::Score;
use crate::tables::{distances, runs};

/// A word from here up sets the offset within the block. A lower one is a stored grade, above the
/// number of indices to go on by first.
const JUMP: u16 = (u16::MAX - distances::BLOCK as u16) + 1;
const GAP_BITS: u32 = 4;

/// The words for a stretch of indices within one block of distances.
#[derive(Clone)]
pub(super) struct Passage {
    start: usize,
    words: Box<[u16]>,
}

impl Passage {
    /// Adds the passages for `cells`, the first of which has the index `start`.
    pub fn write(mut start: usize, mut cells: &[Cell], passages: &mut Vec<Passage>) -> Result<()> {
        let (mut first, mut words, mut stored) = (start, Vec::new(), Vec::new());
        while !cells.is_empty() {
            let (block, rest) = cells.split_at(cells.len().min(runs::BLOCK - start % runs::BLOCK));
            write_words(start % distances::BLOCK, block, &mut stored, &mut words)?;
            (start, cells) = (start + block.len(), rest);
            if start.is_multiple_of(distances::BLOCK) || cells.is_empty() {
                passages
                    .extend((!words.is_empty()).then(|| Passage { start: first, words: words[..].into() }));
                words.clear();
                first = start;
            }
        }
        Ok(())
    }
}

/// Which cells are kept is as good as random, so both filters write every one and advance or not.
fn write_words(
    offset: usize,
    cells: &[Cell],
    stored: &mut Vec<(u16, Cell)>,
    words: &mut Vec<u16>,
) -> Result<()> {
    stored.resize(stored.len().max(cells.len()), (0, Cell::OVERLAP));
    let mut count = 0;
    for (offset, &cell) in (offset as u16..).zip(cells) {
        stored[count] = (offset, cell);
        count += usize::from(cell.is_stored());
    }
    let Some(&(first, cell)) = stored[..count].first() else { return Ok(()) };
    let mut len = words.len();
    words.resize(len + 2 * count + 2, JUMP + first);
    len += 1;
    let (mut written, mut before, mut grade, mut highest) = (first, u16::MAX, cell.stored_grade(), 0);
    for nth in 0..count {
        let after = if nth + 1 < count { stored[nth + 1].1.stored_grade() } else { u16::MAX };
        let (offset, is_kept) = (stored[nth].0, (grade >= FIRST_LOSS) | (grade != before) | (grade != after));
        let is_far = offset - written >= 1 << GAP_BITS;
        words[len] = JUMP + offset;
        len += usize::from(is_kept & is_far);
        words[len] = grade << GAP_BITS | if is_far { 0 } else { offset - written };
        len += usize::from(is_kept);
        written = std::hint::select_unpredictable(is_kept, offset, written);
        (highest, before, grade) = (highest.max(grade), grade, after);
    }
    words.truncate(len);
    ensure!(highest < JUMP >> GAP_BITS, "a win is too long for the table format");
    Ok(())
}

pub(super) struct Transcript(Vec<Passage>);

impl Transcript {
    pub fn new(mut passages: Vec<Passage>) -> Transcript {
        passages.sort_unstable_by_key(|passage| passage.start);
        Transcript(passages)
    }

    /// The offsets and scores in a block of distances, in order.
    pub fn block(&self, block: usize) -> Vec<(usize, Score)> {
        let place = |block| self.0.partition_point(|passage| passage.start < block * distances::BLOCK);
        let passages = &self.0[place(block)..place(block + 1)];
        let mut entries = Vec::with_capacity(passages.iter().map(|passage| passage.words.len()).sum());
        let mut offset = 0;
        for &word in passages.iter().flat_map(|passage| &passage.words) {
            if word >= JUMP {
                offset = usize::from(word - JUMP);
            } else {
                offset += usize::from(word % (1 << GAP_BITS));
                entries.push((offset, score_of_grade(word >> GAP_BITS)));
            }
        }
        entries
    }
}
