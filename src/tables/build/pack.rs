//! Turns solved cells into the sections of a file.

use std::ops::Range;

use rayon::prelude::*;

use super::cells::Cells;
use crate::tables::coder::{Census, Coder, Writer};
use crate::tables::distances::{self, Model};
use crate::tables::runs;
use crate::tables::score::{Class, Score};

/// Blocks of a large slice from which the coder's first guess is learnt.
const SAMPLED_BLOCKS: usize = 256;

/// `cells` must be solved by the conversion metric, which alone tells the slow classes apart.
pub(super) fn classes(cells: &Cells) -> Vec<Vec<u8>> {
    let encode = |block| {
        let stored = cells.range(block).enumerate().filter(|(_, cell)| cell.is_stored());
        runs::encode(stored.map(|(offset, cell)| (offset, cell.score().class())))
    };
    cells.blocks(runs::BLOCK).map(encode).collect()
}

/// The prior, then the blocks.
pub(super) fn losses(cells: &Cells, classes: &[Class]) -> Vec<Vec<u8>> {
    let count = cells.layout.len.div_ceil(distances::BLOCK);
    let mut census = Census::new(distances::CONTEXTS);
    for block in (0..count).step_by(count.div_ceil(SAMPLED_BLOCKS)) {
        code_block(cells, classes, cells.layout.block(block, distances::BLOCK), &mut census);
    }
    let prior = census.prior();
    let mut blocks = vec![prior.clone()];
    blocks.par_extend(cells.blocks(distances::BLOCK).map(|block| {
        let mut writer = Writer::new(&prior);
        code_block(cells, classes, block, &mut writer);
        writer.finish()
    }));
    blocks
}

fn code_block(cells: &Cells, classes: &[Class], block: Range<usize>, coder: &mut impl Coder) {
    let mut model = Model::new(cells.layout.row());
    for (offset, (cell, class)) in cells.range(block.clone()).zip(&classes[block]).enumerate() {
        if cell.is_stored() & (cell.score() < Score::DRAW) {
            model.code(coder, offset, class.is_slow(), cell.score().distance());
        }
    }
}
