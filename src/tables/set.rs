//! The slices of one variant, and the short searches that stand in for what they leave out.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::index::{Address, FlatBoard};
use super::material::Material;
use super::score::{Class, MATE_PIECES, Metric, Score, converts};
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
pub(super) enum Patience {
    Waits,
    /// For the tree of a search, where one read from a disk costs as much as thousands of nodes.
    Hurries,
}

#[derive(Default)]
pub(super) struct Set {
    /// By [`Material::slot`], and only as long as it has to be.
    slices: Vec<Option<Arc<Slice>>>,
    pub max_pieces: u32,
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

    pub fn slices(&self) -> impl Iterator<Item = &Slice> {
        self.slices.iter().filter_map(Option::as_deref)
    }

    pub fn start_search(&self) {
        if self.max_pieces > SMALL_PIECES
            && self.searches.fetch_add(1, Relaxed) % SEARCHES_TO_COOL == SEARCHES_TO_COOL - 1
        {
            let large = self.slices().filter(|slice| slice.layout.material.pieces() > SMALL_PIECES);
            large.for_each(|slice| slice.file.forget_pages());
        }
    }

    #[inline(always)]
    fn locate<B: FlatBoard>(&self, board: &B) -> Option<(&Arc<Slice>, usize)> {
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

/// Reads distances. Each read decodes a block, which is for the root of a search, and one position
/// can need hundreds of them. So the reader asks before each whether to give up.
#[derive(Clone, Copy)]
pub(super) struct Distances<'a> {
    pub set: &'a Set,
    pub gives_up: &'a dyn Fn() -> bool,
}

impl Distances<'_> {
    /// The result with its distance.
    pub fn score<B: FlatBoard>(&self, metric: Metric, board: &B) -> Option<Score> {
        let class = self.set.class(board)?;
        if class == Class::Draw || !movegen::has_move(board) {
            return Some(class.score());
        }
        if movegen::has_capture(board) {
            return Some(metric.after_capture(self.best_move(metric, board, class)?));
        }
        if metric == Metric::Mate && board.tops().occupied().count_ones() > MATE_PIECES {
            return None;
        }
        if class > Class::Draw || board.tops().other == 0 {
            return Some(metric.after_step::<B>(board.tops(), self.best_move(metric, board, class)?));
        }
        let (slice, index) = self.set.locate(board).filter(|_| !(self.gives_up)())?;
        slice.loss::<B>(metric, index)
    }

    /// The best score among the moves that keep the result of `class`.
    fn best_move<B: FlatBoard>(&self, metric: Metric, board: &B, class: Class) -> Option<Score> {
        let mut best = None;
        for mv in movegen::legal_moves(board) {
            if (-self.set.class(&board.play(mv))?).wdl() == class.wdl() {
                best = best.max(Some(self.move_score(metric, board, mv)?));
            }
        }
        best
    }

    /// What a move is worth to its player, with the distance that is left after it.
    pub fn move_score<B: FlatBoard>(&self, metric: Metric, board: &B, mv: FlatMove) -> Option<Score> {
        let next = board.play(mv);
        if metric == Metric::Conversion && converts(mv) {
            return Some(-self.set.class(&next)?.score());
        }
        Some(-self.score(metric, &next)?)
    }
}
