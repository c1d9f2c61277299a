//! Turns the transcripts of a slice into the sections of its file.

use rayon::prelude::*;

use super::transcript::Transcript;
use crate::tables::coder::{Census, Coder, Writer};
use crate::tables::distances::{self, Model};
use crate::tables::index::Layout;
use crate::tables::runs;
use crate::tables::score::Score;

/// Blocks of a large slice from which the coder's first guess is learnt.
const SAMPLED_BLOCKS: usize = 256;

/// `conversions` is by the conversion metric, which alone tells the slow classes apart.
pub(super) fn classes(layout: &Layout, conversions: &Transcript) -> Vec<Vec<u8>> {
    let encode = |block: usize| {
        let entries = conversions.block(block);
        let mut rest = &entries[..];
        let starts = (0..layout.block(block, distances::BLOCK).len()).step_by(runs::BLOCK);
        let encode_part = |start: usize| {
            let part;
            (part, rest) = rest.split_at(rest.partition_point(|&(offset, _)| offset < start + runs::BLOCK));
            runs::encode(part.iter().map(|&(offset, score)| (offset - start, score.class())))
        };
        starts.map(encode_part).collect::<Vec<_>>()
    };
    (0..layout.len.div_ceil(distances::BLOCK)).into_par_iter().flat_map_iter(encode).collect()
}

/// The prior, then the blocks. They hold the distances of `mates` if given, and else of `conversions`.
pub(super) fn losses(layout: &Layout, conversions: &Transcript, mates: Option<&Transcript>) -> Vec<Vec<u8>> {
    let losses = Losses { row: layout.row(), conversions, mates };
    let count = layout.len.div_ceil(distances::BLOCK);
    let mut census = Census::new(distances::CONTEXTS);
    (0..count).step_by(count.div_ceil(SAMPLED_BLOCKS)).for_each(|block| losses.code(block, &mut census));
    let prior = census.prior();
    let mut blocks = vec![prior.clone()];
    blocks.par_extend((0..count).into_par_iter().map(|block| {
        let mut writer = Writer::new(&prior);
        losses.code(block, &mut writer);
        writer.finish()
    }));
    blocks
}

struct Losses<'a> {
    row: usize,
    conversions: &'a Transcript,
    mates: Option<&'a Transcript>,
}

impl Losses<'_> {
    fn code(&self, block: usize, coder: &mut impl Coder) {
        let losses_of = |transcript: &Transcript| {
            let mut entries = transcript.block(block);
            entries.retain(|&(_, score)| score < Score::DRAW);
            entries
        };
        let (conversions, mates) = (losses_of(self.conversions), self.mates.map(losses_of));
        let mut model = Model::new(self.row);
        for (&(offset, conversion), (_, score)) in
            conversions.iter().zip(mates.as_ref().unwrap_or(&conversions))
        {
            model.code(coder, offset, conversion.class().is_slow(), score.distance());
        }
    }
}
