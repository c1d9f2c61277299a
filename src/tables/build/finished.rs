//! Reads finished slices through their files, and remembers what it has worked out while memory lasts.
//!
//! It goes by the move generator and looks only forwards, so it shares no step with the solver.
//! Threads that race to fill a cell write the same value.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI16, AtomicU8};

use super::memo::{Memo, PAGE};
use super::pair::Pair;
use crate::rules::{BoardMove, Color, FlatMove, Tops, movegen};
use crate::support::format::FileError;
use crate::tables::index::{Address, FlatBoard, rank, turned};
use crate::tables::material::{Material, OTHER_KINGS, OTHER_MEN, groups};
use crate::tables::score::{Class, MATE_PIECES, Metric, Score};
use crate::tables::slice::Slice;

/// By the number that a memo holds for them; 0 is for a class that is not known yet.
const CLASSES: [Class; 6] =
    [Class::Draw, Class::Loss, Class::SlowLoss, Class::Draw, Class::SlowWin, Class::Win];
/// Marks in a memo of scores, for those that a file leaves out and that no one has asked for yet.
const CAPTURE_DUE: Score = Score(i16::MAX);
const SOME_WIN: Score = Score(i16::MAX - 1);

/// With less than this for the memos, reading the files would take most of the time.
const LEAST_ROOM: u64 = 100_000_000;
/// The program itself, its threads' stacks and what the allocator holds back.
const OVERHEAD: u64 = 30_000_000;
/// The budget that gives the memos their least room.
pub(super) const LEAST_BUDGET: u64 = OVERHEAD + LEAST_ROOM / 2 * 3;

pub(super) struct Known {
    pub slice: Slice,
    classes: Memo<AtomicU8>,
    /// By metric.
    scores: [Memo<AtomicI16>; 2],
}

impl Known {
    fn bytes(&self) -> u64 {
        self.classes.bytes() + self.scores.iter().map(Memo::bytes).sum::<u64>()
    }
}

pub(super) struct Finished {
    /// By [`Material::slot`].
    slices: Vec<Option<Box<Known>>>,
    /// What the memos may take.
    room: u64,
}

type Stack = Vec<FlatMove>;

impl Finished {
    pub fn new() -> Finished {
        Finished { slices: (0..Material::SLOTS).map(|_| None).collect(), room: LEAST_ROOM }
    }

    /// Sets the memos' room by what they and the program may take in all. They are cleared only between
    /// waves or batches, so a third is kept for them to grow into.
    pub fn allow(&mut self, budget: u64) {
        self.room = (budget.max(LEAST_BUDGET) - OVERHEAD) / 3 * 2;
    }

    pub fn insert(&mut self, slice: Slice) {
        let (slot, len) = (slice.layout.material.slot(), slice.layout.len);
        let scores = [Memo::new(len), Memo::new(len)];
        self.slices[slot] = Some(Box::new(Known { slice, classes: Memo::new(len), scores }));
    }

    pub fn has(&self, material: Material) -> bool {
        self.slices[material.slot()].is_some()
    }

    #[inline(always)]
    pub fn get(&self, material: Material) -> &Known {
        self.slices[material.slot()].as_ref().expect("a slice comes after all that it leads to")
    }

    /// If the memos have outgrown their room, forgets the largest until they take half of it.
    pub fn tidy(&mut self) {
        let mut held: u64 = self.slices.iter().flatten().map(|known| known.bytes()).sum();
        if held > self.room {
            let mut slices: Vec<_> = self.slices.iter_mut().flatten().collect();
            slices.sort_by_key(|known| known.bytes());
            while let Some(known) = slices.pop().filter(|_| held > self.room / 2) {
                held -= known.bytes();
                known.classes.clear();
                known.scores.iter_mut().for_each(Memo::clear);
            }
        }
    }

    /// Frees what neither `pair` nor the next ones, which have as many pieces a side, can ask for.
    pub fn keep_for(&mut self, pair: &Pair) {
        for known in self.slices.iter_mut().flatten() {
            let material = known.slice.layout.material;
            known.scores[Metric::Conversion as usize].clear();
            if pair.pieces() > MATE_PIECES {
                known.scores[Metric::Mate as usize].clear();
            }
            let (fewer, more) = (material.sides(), pair.0[0].sides());
            if fewer[0].min(fewer[1]) > more[0].min(more[1]) || fewer[0].max(fewer[1]) > more[0].max(more[1])
            {
                known.classes.clear();
            }
        }
    }

    /// A file that makes no sense reads as draws, so no result counts until this has passed.
    pub fn check(&self) -> Result<(), FileError> {
        self.slices.iter().flatten().find_map(|known| known.slice.file.pages.take_error()).map_or(Ok(()), Err)
    }

    #[inline(always)]
    fn locate<B: FlatBoard>(&self, board: &B) -> (&Known, usize) {
        let address = Address::of::<B>(board.tops());
        let known = self.get(address.material);
        (known, known.slice.layout.index(&address))
    }

    /// The lowest score that the captures by `pieces` leave the other side.
    #[inline(always)]
    pub fn lowest_reply<B: FlatBoard>(
        &self,
        metric: Metric,
        board: &B,
        pieces: u64,
        stack: &mut Stack,
    ) -> Score {
        match metric {
            Metric::Conversion => (-self.best_capture(board, pieces, stack)).score(),
            Metric::Mate => self.quickest_capture(board, pieces, stack),
        }
    }

    /// What a capture leaves the other side. The `board` at this index is made only if it is new.
    #[inline(always)]
    pub fn after_capture<B: FlatBoard>(
        &self,
        metric: Metric,
        known: &Known,
        index: usize,
        board: impl FnOnce() -> B,
        stack: &mut Stack,
    ) -> Score {
        if metric == Metric::Conversion {
            return self.class_at(known, index, board, stack).score();
        }
        let score = known.scores[metric as usize].get(index).map(|cell| Score(cell.load(Relaxed)));
        score
            .filter(|&score| score < SOME_WIN)
            .unwrap_or_else(|| self.score_at(metric, &board(), known, index, stack))
    }

    #[inline(never)]
    fn best_capture<B: FlatBoard>(&self, board: &B, pieces: u64, stack: &mut Stack) -> Class {
        let (first, mut lowest) = (stack.len(), Class::Win);
        match movegen::lone_jump(board, pieces) {
            Some(mv) => stack.push(mv),
            None => movegen::generate_captures(board, pieces, stack),
        }
        for nth in first..stack.len() {
            lowest = lowest.min(self.class(&board.play(stack[nth]), stack));
            if lowest == Class::Loss {
                break;
            }
        }
        stack.truncate(first);
        -lowest
    }

    #[inline(always)]
    fn class<B: FlatBoard>(&self, board: &B, stack: &mut Stack) -> Class {
        if board.tops().own == 0 {
            return Score::without_move::<B>().class();
        }
        let (known, index) = self.locate(board);
        self.class_at(known, index, || *board, stack)
    }

    #[inline(always)]
    fn class_at<B: FlatBoard>(
        &self,
        known: &Known,
        index: usize,
        board: impl FnOnce() -> B,
        stack: &mut Stack,
    ) -> Class {
        match known.classes.get(index).map_or(0, |cell| cell.load(Relaxed)) {
            0 => self.learn_class(board(), known, index, stack),
            number => CLASSES[usize::from(number)],
        }
    }

    #[inline(never)]
    fn learn_class<B: FlatBoard>(&self, board: B, known: &Known, index: usize, stack: &mut Stack) -> Class {
        let class = self.read_class(&board, known, index, stack);
        known.classes.get_or_fill(index, |_| {}).store((class as i8 + 3) as u8, Relaxed);
        class
    }

    #[inline(never)]
    fn read_class<B: FlatBoard>(&self, board: &B, known: &Known, index: usize, stack: &mut Stack) -> Class {
        match movegen::capturers::<B>(board.tops()) {
            0 => known.slice.class(index).unwrap_or(Class::Draw),
            pieces => self.best_capture(board, pieces, stack),
        }
    }

    /// The score of the position after a crowning step. Few steps lead to the same one, so its class
    /// is not worth remembering.
    #[inline(always)]
    pub fn after_crowning<B: FlatBoard>(&self, metric: Metric, board: &B, stack: &mut Stack) -> Score {
        let (known, index) = self.locate(board);
        match metric {
            Metric::Conversion => self.read_class(board, known, index, stack).score(),
            Metric::Mate => self.score_at(metric, board, known, index, stack),
        }
    }

    #[inline(never)]
    fn quickest_capture<B: FlatBoard>(&self, board: &B, pieces: u64, stack: &mut Stack) -> Score {
        let (first, mut lowest) = (stack.len(), Score::win(0));
        movegen::generate_captures(board, pieces, stack);
        for nth in first..stack.len() {
            let next = board.play(stack[nth]);
            lowest = lowest.min(if next.tops().own == 0 {
                Score::without_move::<B>()
            } else {
                let (known, index) = self.locate(&next);
                self.score_at(Metric::Mate, &next, known, index, stack)
            });
        }
        stack.truncate(first);
        lowest
    }

    /// The exact score of `board`, which has this index in `known`.
    #[inline(never)]
    pub fn score_at<B: FlatBoard>(
        &self,
        metric: Metric,
        board: &B,
        known: &Known,
        index: usize,
        stack: &mut Stack,
    ) -> Score {
        let cell = self.cell::<B>(metric, known, index);
        let score = match Score(cell.load(Relaxed)) {
            SOME_WIN => self.by_steps(metric, board, true, stack),
            CAPTURE_DUE => metric.after_capture(-self.lowest_reply(
                metric,
                board,
                movegen::capturers::<B>(board.tops()),
                stack,
            )),
            score => return score,
        };
        cell.store(score.0, Relaxed);
        score
    }

    #[inline(always)]
    fn cell<'a, B: FlatBoard>(&self, metric: Metric, known: &'a Known, index: usize) -> &'a AtomicI16 {
        known.scores[metric as usize].get(index).unwrap_or_else(|| self.decode::<B>(metric, known, index))
    }

    #[cold]
    fn decode<'a, B: FlatBoard>(&self, metric: Metric, known: &'a Known, index: usize) -> &'a AtomicI16 {
        let (slice, positions) = (&known.slice, known.slice.layout.positions::<B>());
        known.scores[metric as usize].get_or_fill(index, |page| {
            let block = slice.layout.block(index / PAGE, PAGE);
            slice.for_each_run(block.clone(), |run, class| {
                let quiet = if class > Class::Draw { SOME_WIN } else { class.score() };
                positions.for_each(run, |index, tops| {
                    let is_quiet = class >= Class::Draw && movegen::capturers::<B>(&tops) == 0;
                    page[index % PAGE].store(if is_quiet { quiet } else { CAPTURE_DUE }.0, Relaxed);
                });
            });
            slice.for_each_loss::<B>(metric, block, |index, loss| page[index % PAGE].store(loss.0, Relaxed));
        })
    }

    /// The score that its steps give a position without a capture. If it `is_won`, the steps to
    /// other wins are passed over, so that no win can rest on itself.
    pub fn by_steps<B: FlatBoard>(
        &self,
        metric: Metric,
        board: &B,
        is_won: bool,
        stack: &mut Stack,
    ) -> Score {
        let tops = board.tops();
        // With Black to move, a step changes one digit of the next position's index.
        let board = B::of(if tops.side == Color::Black { *tops } else { turned::<B>(tops) });
        let after: Tops = board.tops().passed();
        let (address, squares) = (Address::of::<B>(&after), groups(&after));
        let known = self.get(address.material);
        let (strides, unmoved) = (known.slice.layout.strides, known.slice.layout.index(&address));
        let mut lowest = None;
        movegen::for_each_step(&board, |mv: FlatMove| {
            let reply = if mv.crowns() {
                self.after_crowning(metric, &board.play(mv), stack)
            } else {
                let from = 1 << BoardMove::from(mv);
                let group = if after.kings & from != 0 { OTHER_KINGS } else { OTHER_MEN };
                let digit = rank::<B>(group, squares[group] ^ from ^ 1 << mv.to()).1;
                let index = unmoved - address.ranks[group] * strides[group] + digit * strides[group];
                match Score(self.cell::<B>(metric, known, index).load(Relaxed)) {
                    SOME_WIN if is_won => Score::win(0),
                    SOME_WIN | CAPTURE_DUE => self.score_at(metric, &board.play(mv), known, index, stack),
                    score => score,
                }
            };
            lowest = Some(reply.min(lowest.unwrap_or(reply)));
        });
        lowest.map_or(Score::without_move::<B>(), |reply| metric.after_step::<B>(tops, -reply))
    }
}

#[test]
fn the_memos_leave_room_to_grow_within_any_budget_that_a_build_accepts() {
    let mut finished = Finished::new();
    for budget in [LEAST_BUDGET, 1 << 30, 12 << 30] {
        finished.allow(budget);
        assert!(finished.room >= LEAST_ROOM && OVERHEAD + finished.room / 2 * 3 <= budget, "{budget}");
    }
}
