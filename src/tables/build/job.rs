//! The set of files that a build or a check is about.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::pair::Pair;
use crate::rules::Variant;
use crate::tables::file::TableFile;
use crate::tables::folder::{file_names, most_pieces};
use crate::tables::set::Set;
use crate::tables::slice::Slice;

/// The positions and the bytes on disk, by the number of pieces.
#[derive(Debug, Default)]
pub(crate) struct Tally(pub BTreeMap<u32, (u64, u64)>);

impl Tally {
    pub(super) fn add(&mut self, pieces: u32, positions: u64, bytes: usize) {
        let sums = self.0.entry(pieces).or_default();
        *sums = (sums.0 + positions, sums.1 + bytes as u64);
    }
}

/// The files of one variant in one folder. The work runs on the current thread pool.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub variant: Variant,
    pub pieces: u32,
    pub dir: &'a Path,
}

/// `with_flat_type!(variant, B => expression)` is an error for a game without tables.
macro_rules! with_flat_type {
    ($variant:expr, $alias:ident => $body:expr) => {
        $crate::rules::with_variant!($variant, Any => if const { <Any as $crate::rules::Board>::SPEC.towers } {
            anyhow::bail!("there are no endgame tables for {}", $variant)
        } else {
            type $alias = $crate::rules::Flat<<Any as $crate::rules::Board>::Rules>;
            $body
        })
    };
}

pub(in crate::tables) use with_flat_type;

impl<'a> Job<'a> {
    /// The job that covers the variant's files in `dir`, if there are any.
    pub fn found_in(dir: &'a Path, variant: Variant) -> Result<Option<Job<'a>>> {
        let pieces = most_pieces(&file_names(dir)?, variant);
        Ok((pieces > 0).then_some(Job { variant, pieces, dir }))
    }

    /// The positions of all the slices, with one side to move.
    #[cfg(test)]
    pub fn positions(&self) -> u64 {
        Pair::up_to(self.pieces).iter().map(|pair| pair.positions(self.variant)).sum()
    }

    /// All its files, with every checksum passed.
    pub(in crate::tables) fn set(&self) -> Result<Set> {
        let mut set = Set::default();
        self.open_each(|slice| set.insert(slice)).map(|()| set)
    }

    pub(super) fn open_each(&self, mut take: impl FnMut(Slice)) -> Result<()> {
        let open = |pair: &Pair| self.open(pair).map(|slices| slices.into_iter().for_each(&mut take));
        Pair::up_to(self.pieces).iter().try_for_each(open)
    }

    /// The files of a pair, with every checksum passed.
    pub(super) fn open(&self, pair: &Pair) -> Result<Vec<Slice>> {
        let open = |&material| {
            let file = TableFile::open(self.dir, self.variant, material)?;
            file.pages.check()?;
            Ok(Slice::new(file))
        };
        pair.0.iter().map(open).collect()
    }
}
