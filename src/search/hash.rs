//! The transposition table. An entry is one atomic word, so threads share it without locks and
//! never see half of one.
//!
//! Most entries are for searches so shallow that waiting for main memory takes as long as repeating
//! them. Those are kept in a small front part of the table, which stays in the processor's caches.
//! A brief search has so few entries that a still smaller front holds nearly all of them.

use std::hint::{black_box, select_unpredictable};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::ordering::Ends;
use super::score::Score;
use crate::support::cpu::prefetch;
use crate::support::memory::Words;

/// Aligned so that it never straddles two cache lines.
#[repr(C, align(32))]
struct Bucket([AtomicU64; 4]);

#[derive(Clone, Copy, PartialEq, Eq)]
struct Front {
    /// A small table has fewer.
    buckets: usize,
    /// Entries of up to this depth are kept in the front part alone.
    depth: i32,
}

/// One megabyte, and a quarter of one.
const USUAL_FRONT: Front = Front { buckets: 1 << 15, depth: 4 };
const BRIEF_FRONT: Front = Front { buckets: 1 << 13, depth: 12 };
/// A search of up to this many nodes is brief.
const BRIEF_NODES: u64 = 200_000;
/// A search of this many nodes is worth reading the front part into the caches for.
const WARM_NODES: u64 = 10_000;
const AGES: u8 = 32;
const KEY_BITS: u64 = (1 << 22) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Upper = 1,
    Lower = 2,
    Exact = 3,
}

impl Bound {
    #[inline(always)]
    pub fn of(score: Score, alpha: Score, beta: Score) -> Bound {
        match (score > alpha, score < beta) {
            (true, true) => Bound::Exact,
            (true, false) => Bound::Lower,
            (false, _) => Bound::Upper,
        }
    }

    /// Whether a score with this bound tells on which side of `beta` the true one is.
    #[inline(always)]
    pub fn settles(self, score: Score, beta: Score) -> bool {
        self as u8 & if score >= beta { Bound::Lower } else { Bound::Upper } as u8 != 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub score: Score,
    pub bound: Bound,
    pub depth: i32,
    pub best: Ends,
}

/// From the low end: 22 bits of the key, the move (12), the bound (2), which is zero in an empty
/// slot, the age (5), the depth (7) and the score (16).
#[derive(Clone, Copy)]
struct Word(u64);

impl Word {
    #[inline(always)]
    fn pack(key: u64, entry: Entry, age: u8) -> Word {
        let (best, depth) = (u64::from(entry.best.0), entry.depth.min(127) as u64);
        let upper =
            (entry.bound as u64) << 34 | u64::from(age) << 36 | depth << 41 | (entry.score as u64) << 48;
        Word(key & KEY_BITS | best << 22 | upper)
    }

    #[inline(always)]
    fn holds(self, key: u64) -> bool {
        (self.0 ^ key) & KEY_BITS == 0
    }

    #[inline(always)]
    fn depth(self) -> i32 {
        (self.0 >> 41) as i32 & 127
    }

    #[inline(always)]
    fn entry(self) -> Option<Entry> {
        let bound = [Bound::Upper, Bound::Upper, Bound::Lower, Bound::Exact][(self.0 >> 34) as usize & 3];
        let (score, best) = ((self.0 as i64 >> 48) as Score, Ends((self.0 >> 22) as u16 & 0xfff));
        (self.0 != 0).then_some(Entry { score, bound, depth: self.depth(), best })
    }

    #[inline(always)]
    fn searches_since(self, age: u8) -> i32 {
        i32::from(age.wrapping_sub((self.0 >> 36) as u8) % AGES)
    }
}

pub(super) struct HashTable {
    memory: Words,
    front: Front,
    age: u8,
    used: bool,
    committed: bool,
}

impl HashTable {
    pub fn new(megabytes: usize) -> Option<HashTable> {
        // One bucket more, so that every platform has the same number after aligning them.
        let words = megabytes.max(1).checked_mul(1 << 17)?.checked_add(4)?;
        Some(HashTable {
            memory: Words::zeroed(words)?,
            front: USUAL_FRONT,
            age: 0,
            used: false,
            committed: false,
        })
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.used) {
            self.memory.as_mut_slice().fill(0);
        }
        (self.front, self.age) = (USUAL_FRONT, 0);
    }

    /// Writes to a table that is still untouched, so that no search on the clock waits for its pages.
    pub fn commit(&mut self) {
        if !std::mem::replace(&mut self.committed, true) && !self.used {
            self.memory.as_mut_slice().fill(0);
        }
    }

    /// A view for the threads of one search to share, which is expected to take so many `nodes`.
    pub fn start_search(&mut self, nodes: Option<u64>) -> HashView<'_> {
        // A change of front loses its entries, so a clock that hovers at the limit must not keep causing one.
        let limit = if self.front == BRIEF_FRONT { 2 * BRIEF_NODES } else { BRIEF_NODES };
        self.front = if nodes.is_some_and(|nodes| nodes <= limit) { BRIEF_FRONT } else { USUAL_FRONT };
        (self.age, self.used) = ((self.age + 1) % AGES, true);
        let view = self.view();
        if nodes >= Some(WARM_NODES) {
            view.front.warm();
        }
        view
    }

    fn view(&mut self) -> HashView<'_> {
        let words = self.memory.as_mut_slice();
        let count = words.len() / 4 - 1;
        // SAFETY: any bytes are valid atomics, and the words stay exclusively borrowed for as long
        // as the view lives.
        let (_, buckets, _) = unsafe { words.align_to_mut::<Bucket>() };
        let (front, back) = buckets[..count].split_at(USUAL_FRONT.buckets.min(count / 2));
        HashView {
            front: Part { buckets: &front[..self.front.buckets.min(front.len())], age: self.age },
            back: Part { buckets: back, age: self.age },
            front_depth: self.front.depth,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct HashView<'a> {
    /// Every entry goes here, if only for a while.
    front: Part<'a>,
    /// Only the deeper ones.
    back: Part<'a>,
    front_depth: i32,
}

impl HashView<'_> {
    #[inline(always)]
    pub fn prefetch(&self, key: u64, depth: i32) {
        prefetch(select_unpredictable(depth > self.front_depth, self.back, self.front).bucket(key));
    }

    /// The entry for a search of this depth. A position is deepened by steps, so it may not have
    /// reached the back part yet.
    #[inline(always)]
    pub fn probe(&self, key: u64, depth: i32) -> Option<Entry> {
        let deep = if depth > self.front_depth { self.back.probe(key) } else { None };
        if deep.is_some() { deep } else { self.front.probe(key) }
    }

    #[inline(always)]
    pub fn store(&self, key: u64, entry: Entry) {
        for part in &[self.front, self.back][..1 + usize::from(entry.depth > self.front_depth)] {
            part.store(key, entry);
        }
    }

    /// How many slots in a thousand this search has written.
    pub fn per_mille_full(&self) -> u32 {
        let words =
            self.back.buckets.iter().flat_map(|bucket| &bucket.0).map(|slot| Word(slot.load(Relaxed)));
        words.take(1000).filter(|word| word.0 != 0 && word.searches_since(self.back.age) == 0).count() as u32
    }
}

/// Which slot holds a key is as good as random, so these functions choose without branches.
#[derive(Clone, Copy)]
struct Part<'a> {
    buckets: &'a [Bucket],
    age: u8,
}

impl<'a> Part<'a> {
    /// Other programs have had the caches since the last search. Memory is far quicker to read in order
    /// than entry by entry.
    fn warm(self) {
        black_box(self.buckets.iter().step_by(2).fold(0, |sum, bucket| sum ^ bucket.0[0].load(Relaxed)));
    }

    #[inline(always)]
    fn bucket(self, key: u64) -> &'a [AtomicU64; 4] {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize].0
    }

    #[inline(always)]
    fn probe(self, key: u64) -> Option<Entry> {
        let mut found = Word(0);
        for slot in self.bucket(key) {
            let word = Word(slot.load(Relaxed));
            found = select_unpredictable(word.holds(key), word, found);
        }
        found.entry()
    }

    /// Replaces the same position, unless that was searched much deeper, or else the
    /// shallowest and oldest entry of its bucket.
    #[inline(always)]
    fn store(self, key: u64, entry: Entry) {
        let bucket = self.bucket(key);
        let mut lowest = i32::MAX;
        for (index, slot) in bucket.iter().enumerate() {
            let word = Word(slot.load(Relaxed));
            let worth = select_unpredictable(
                word.holds(key),
                -1000,
                word.depth() - 4 * word.searches_since(self.age),
            );
            lowest = lowest.min(worth << 2 | index as i32);
        }
        let victim = &bucket[lowest as usize % 4];
        let old = Word(victim.load(Relaxed));
        let stays = old.holds(key) & (entry.depth + 2 < old.depth());
        victim.store(select_unpredictable(stays, old, Word::pack(key, entry, self.age)).0, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: u64 = 0x1234_5678_9abc_def0;

    fn entry(depth: i32) -> Entry {
        Entry { score: -31_990, bound: Bound::Lower, depth, best: Ends(0xabc) }
    }

    #[test]
    fn entries_come_back_until_the_table_is_cleared() {
        let mut table = HashTable::new(1).unwrap();
        table.start_search(None).store(KEY, entry(99));
        assert_eq!(table.view().probe(KEY, 9), Some(entry(99)));
        assert_eq!(table.view().probe(KEY + 1, 9), None);
        table.clear();
        assert_eq!(table.view().probe(KEY, 9), None);
    }

    #[test]
    fn a_deep_entry_outlasts_shallow_searches_and_a_change_of_front() {
        let mut table = HashTable::new(4).unwrap();
        table.start_search(Some(BRIEF_NODES)).store(KEY, entry(20));
        for nodes in [Some(1), None, Some(1)] {
            let view = table.start_search(nodes);
            view.store(KEY, entry(15));
            assert_eq!(view.probe(KEY, 20), Some(entry(20)));
        }
    }

    #[test]
    fn searches_of_about_the_brief_length_keep_one_front() {
        let mut table = HashTable::new(4).unwrap();
        table.start_search(Some(BRIEF_NODES)).store(KEY, entry(3));
        assert_eq!(table.start_search(Some(BRIEF_NODES + 1)).probe(KEY, 3), Some(entry(3)));
    }
}
