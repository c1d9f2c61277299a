//! The slices of one variant, and the short searches that stand in for what they leave out.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::havens::Havens;
use super::index::{Address, FlatBoard};
use super::material::Material;
use super::pages::Pages;
use super::score::{Class, Score};
use super::slice::Slice;
use crate::rules::{FlatMove, movegen};

thread_local! {
    /// The captures being resolved, kept between probes so that they do not allocate.
    static CAPTURES: Cell<Vec<FlatMove>> = const { Cell::new(Vec::new()) };
}

/// The files of up to this many pieces are few and small enough to wait for.
const SMALL_PIECES: u32 = 6;
/// After this many searches the system may have dropped a page of a larger file from memory.
const SEARCHES_TO_COOL: u32 = 64;

/// Whether a probe may wait for the disk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Patience {
    Waits,
    /// For the tree of a search against the clock, where one read from a disk costs as much as thousands of nodes.
    Hurries,
}

#[derive(Default)]
pub(super) struct Set {
    /// By [`Material::slot`], and only as long as it has to be.
    slices: Vec<Option<Arc<Slice>>>,
    pub max_pieces: u32,
    pub havens: Vec<Arc<Havens>>,
    searches: AtomicU32,
}

impl Set {
    pub fn insert(&mut self, slice: Slice) {
        let material = slice.layout.material;
        self.slices.resize_with(self.slices.len().max(material.slot() + 1), || None);
        self.slices[material.slot()] = Some(Arc::new(slice));
        self.max_pieces = self.max_pieces.max(material.pieces());
    }

    #[inline(always)]
    pub fn get(&self, material: Material) -> Option<&Arc<Slice>> {
        self.slices.get(material.slot())?.as_ref()
    }

    /// The same files, as far as they have at most this many pieces.
    pub fn up_to(&self, pieces: u32) -> Set {
        let kept =
            |slice: &Option<Arc<Slice>>| slice.clone().filter(|it| it.layout.material.pieces() <= pieces);
        Set {
            slices: self.slices.iter().map(kept).collect(),
            max_pieces: self.max_pieces.min(pieces),
            ..Set::default()
        }
    }

    pub fn slices(&self) -> impl Iterator<Item = &Slice> {
        self.slices.iter().filter_map(Option::as_deref)
    }

    /// Those of every file.
    pub fn pages(&self) -> impl Iterator<Item = &Pages> {
        self.slices().map(|slice| &slice.file.pages).chain(self.havens.iter().flat_map(|it| it.pages()))
    }

    pub fn start_search(&self) {
        if self.max_pieces > SMALL_PIECES
            && self.searches.fetch_add(1, Relaxed) % SEARCHES_TO_COOL == SEARCHES_TO_COOL - 1
        {
            let large = self.slices().filter(|slice| slice.layout.material.pieces() > SMALL_PIECES);
            large.for_each(|slice| slice.file.pages.forget());
        }
    }

    #[inline(always)]
    pub fn locate<B: FlatBoard>(&self, board: &B) -> Option<(&Arc<Slice>, usize)> {
        let address = Address::of::<B>(board.tops());
        self.get(address.material).map(|slice| (slice, slice.layout.index(&address)))
    }

    #[inline(always)]
    pub fn class<B: FlatBoard>(&self, board: &B) -> Option<Class> {
        self.class_with(board, Patience::Waits)
    }

    #[inline(always)]
    pub fn class_with<B: FlatBoard>(&self, board: &B, patience: Patience) -> Option<Class> {
        if board.tops().occupied().count_ones() > self.max_pieces {
            return None;
        }
        match movegen::capturers::<B>(board.tops()) {
            0 if patience == Patience::Hurries && board.tops().occupied().count_ones() > SMALL_PIECES => {
                self.locate(board).and_then(|(slice, index)| slice.class_at_hand(index))
            }
            0 => self.quiet_class(board),
            pieces => {
                let mut captures = CAPTURES.take();
                let class = self.best_capture(board, pieces, &mut captures);
                CAPTURES.set(captures);
                class
            }
        }
    }

    #[inline(always)]
    fn quiet_class<B: FlatBoard>(&self, board: &B) -> Option<Class> {
        let tops = board.tops();
        if tops.own == 0 || tops.other == 0 {
            let class = Score::without_move::<B>().class();
            return Some(if tops.own == 0 { class } else { -class });
        }
        self.locate(board).and_then(|(slice, index)| slice.class(index))
    }

    fn best_capture<B: FlatBoard>(&self, board: &B, pieces: u64, stack: &mut Vec<FlatMove>) -> Option<Class> {
        let first = stack.len();
        movegen::generate_captures(board, pieces, stack);
        let mut best = Some(Class::Loss);
        for nth in first..stack.len() {
            let next = board.play(stack[nth]);
            let reply = match movegen::capturers::<B>(next.tops()) {
                0 => self.quiet_class(&next),
                pieces => self.best_capture(&next, pieces, stack),
            };
            if reply == Some(Class::Loss) {
                best = Some(Class::Win);
                break;
            }
            best = best.zip(reply).map(|(best, reply)| best.max(-reply));
        }
        stack.truncate(first);
        best
    }
}
