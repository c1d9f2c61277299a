//! How long a win or a loss lasts, from the stored distances and the short searches between them.

use std::cell::RefCell;
use std::collections::hash_map::{Entry, HashMap};

use super::distances::BLOCK;
use super::index::FlatBoard;
use super::score::{Class, MATE_PIECES, Metric, Score, converts};
use super::set::Set;
use super::slice::{Slice, section_of};
use crate::rules::{FlatMove, movegen};

/// A material's slot, a section of its file, and a block of that.
type BlockName = (usize, usize, usize);

/// Reads distances. A read may decode a block, which is for the root of a search, and one position
/// can need hundreds of them. So the reader asks before each whether to give up.
pub(super) struct Distances<'a> {
    pub set: &'a Set,
    pub gives_up: &'a dyn Fn() -> bool,
    decoded: RefCell<HashMap<BlockName, Vec<Score>>>,
}

impl<'a> Distances<'a> {
    pub fn new(set: &'a Set, gives_up: &'a dyn Fn() -> bool) -> Self {
        Distances { set, gives_up, decoded: RefCell::default() }
    }

    /// The blocks decoded so far, which is what reading has cost.
    pub fn blocks(&self) -> usize {
        self.decoded.borrow().len()
    }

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
        self.loss::<B>(metric, slice, index)
    }

    /// The score of a lost position without a capture.
    fn loss<B: FlatBoard>(&self, metric: Metric, slice: &Slice, index: usize) -> Option<Score> {
        let (mut decoded, block) = (self.decoded.borrow_mut(), index / BLOCK);
        let scores = match decoded.entry((slice.layout.material.slot(), section_of(metric), block)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let mut scores = vec![Score::DRAW; BLOCK];
                let indices = slice.layout.block(block, BLOCK);
                slice.for_each_loss::<B>(metric, indices, |index, loss| scores[index % BLOCK] = loss)?;
                place.insert(scores)
            }
        };
        Some(scores[index % BLOCK])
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
