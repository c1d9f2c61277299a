//! Reads the values of one material from its file.
//!
//! Positions with a capture due are not stored. Nor are the distances of wins, which follow from
//! those of the losses one ply on.

use std::ops::Range;
use std::sync::Arc;
#[cfg(feature = "threads")]
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::coder::Reader;
use super::distances::{self, Model};
use super::file::TableFile;
use super::index::{FlatBoard, Layout};
use super::runs;
use super::score::{Class, Metric, Score};
use crate::rules::movegen;

pub(super) const CLASS_SECTION: usize = 0;

pub(super) fn section_of(metric: Metric) -> usize {
    match metric {
        Metric::Conversion => 1,
        Metric::Mate => 2,
    }
}

pub(super) struct Slice {
    pub layout: Layout,
    pub file: TableFile,
    /// Whether another thread is reading a page that a search has missed.
    #[cfg(feature = "threads")]
    is_fetching: AtomicBool,
}

impl Slice {
    pub fn new(file: TableFile) -> Slice {
        Slice {
            layout: Layout::new(&file.variant.spec().geometry, file.material),
            file,
            #[cfg(feature = "threads")]
            is_fetching: AtomicBool::new(false),
        }
    }

    /// As [`Slice::class`], but it never waits for the disk. What is not at hand has no answer now,
    /// and another thread reads it for the next time.
    #[inline(never)]
    pub fn class_at_hand(self: &Arc<Slice>, index: usize) -> Option<Class> {
        #[cfg(feature = "threads")]
        if !self.file.is_at_hand(CLASS_SECTION, index / runs::BLOCK) {
            if !self.is_fetching.swap(true, Relaxed) {
                let slice = self.clone();
                rayon::spawn(move || {
                    slice.class(index);
                    slice.is_fetching.store(false, Relaxed);
                });
            }
            return None;
        }
        self.class(index)
    }

    /// The class of a position without a capture.
    #[inline(always)]
    pub fn class(&self, index: usize) -> Option<Class> {
        let codes = self.file.block(CLASS_SECTION, index / runs::BLOCK)?;
        runs::class_at(codes, index % runs::BLOCK).or_else(|| self.file.pages.fail())
    }

    /// Visits the runs of one class within `range`, which starts where a block does.
    pub fn for_each_run(
        &self,
        range: Range<usize>,
        mut visit: impl FnMut(Range<usize>, Class),
    ) -> Option<()> {
        for mut start in range.clone().step_by(runs::BLOCK) {
            let block_end = range.end.min(start + runs::BLOCK);
            for (length, class) in runs::decode(self.file.block(CLASS_SECTION, start / runs::BLOCK)?) {
                if start >= block_end {
                    break;
                }
                visit(start..block_end.min(start + length), class);
                start += length;
            }
            if start < block_end {
                return self.file.pages.fail();
            }
        }
        Some(())
    }

    /// Visits the stored losses within `range`, the first part or all of one block of distances.
    pub fn for_each_loss<B: FlatBoard>(
        &self,
        metric: Metric,
        range: Range<usize>,
        mut visit: impl FnMut(usize, Score),
    ) -> Option<()> {
        // The first block of the section is the prior.
        let block = |number| self.file.block(section_of(metric), number);
        let prior =
            block(0).filter(|prior| prior.len() == distances::CONTEXTS).or_else(|| self.file.pages.fail())?;
        let mut reader = Reader::new(prior, block(1 + range.start / distances::BLOCK)?);
        let mut model = Model::new(self.layout.row());
        let positions = self.layout.positions::<B>();
        self.for_each_run(range, |run, class| {
            if class < Class::Draw {
                positions.for_each(run, |index, tops| {
                    if movegen::capturers::<B>(&tops) == 0 {
                        let distance = model.code(&mut reader, index % distances::BLOCK, class.is_slow(), 0);
                        visit(index, Score::loss(distance));
                    }
                });
            }
        })
    }
}
