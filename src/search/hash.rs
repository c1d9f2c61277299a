//! The transposition table. An entry is one atomic word, so threads share it without locks and
//! never see half of one.
//!
//! Most entries are for searches so shallow that waiting for main memory takes as long as repeating
//! them. Those are kept in a small front part of the table, which stays in the processor's caches.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::ordering::Ends;
use super::score::Score;
use crate::support::cpu::prefetch;
use crate::support::memory::Words;

/// Aligned so that it never straddles two cache lines.
#[repr(C, align(32))]
struct Bucket([AtomicU64; 4]);

/// The most buckets of the front part: one megabyte.
const FRONT_BUCKETS: usize = 1 << 15;
/// Entries of up to this depth are kept in the front part alone.
const FRONT_DEPTH: i32 = 4;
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
    age: u8,
    used: bool,
    committed: bool,
}

impl HashTable {
    pub fn new(megabytes: usize) -> Option<HashTable> {
        // One bucket more, so that every platform has the same number after aligning them.
        let words = megabytes.max(1).checked_mul(1 << 17)?.checked_add(4)?;
        Some(HashTable { memory: Words::zeroed(words)?, age: 0, used: false, committed: false })
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.used) {
            self.memory.as_mut_slice().fill(0);
        }
        self.age = 0;
    }

    /// Writes to a table that is still untouched, so that no search on the clock waits for its pages.
    pub fn commit(&mut self) {
        if !std::mem::replace(&mut self.committed, true) && !self.used {
            self.memory.as_mut_slice().fill(0);
        }
    }

    pub fn start_search(&mut self) {
        self.age = (self.age + 1) % AGES;
        self.used = true;
    }

    /// A view for the threads of one search to share.
    pub fn view(&mut self) -> HashView<'_> {
        let words = self.memory.as_mut_slice();
        let count = words.len() / 4 - 1;
        // SAFETY: any bytes are valid atomics, and the words stay exclusively borrowed for as long
        // as the view lives.
        let (_, buckets, _) = unsafe { words.align_to_mut::<Bucket>() };
        let (front, back) = buckets[..count].split_at(FRONT_BUCKETS.min(count / 2));
        HashView {
            front: Part { buckets: front, age: self.age },
            back: Part { buckets: back, age: self.age },
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct HashView<'a> {
    /// Every entry goes here, if only for a while.
    front: Part<'a>,
    /// Only the deeper ones.
    back: Part<'a>,
}

impl HashView<'_> {
    #[inline(always)]
    pub fn prefetch(&self, key: u64, depth: i32) {
        prefetch(select_unpredictable(depth > FRONT_DEPTH, self.back, self.front).bucket(key));
    }

    /// The entry for a search of this depth. A position is deepened by steps, so it may not have
    /// reached the back part yet.
    #[inline(always)]
    pub fn probe(&self, key: u64, depth: i32) -> Option<Entry> {
        let deep = if depth > FRONT_DEPTH { self.back.probe(key) } else { None };
        if deep.is_some() { deep } else { self.front.probe(key) }
    }

    #[inline(always)]
    pub fn store(&self, key: u64, entry: Entry) {
        for part in &[self.front, self.back][..1 + usize::from(entry.depth > FRONT_DEPTH)] {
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

    /// Replaces the same position, unless that was searched much deeper just now, or else the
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
        let is_better = (entry.bound != Bound::Exact) & (entry.depth + 2 < old.depth());
        let stays = old.holds(key) & is_better & (old.searches_since(self.age) == 0);
        victim.store(select_unpredictable(stays, old, Word::pack(key, entry, self.age)).0, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_come_back_until_the_table_is_cleared() {
        let mut table = HashTable::new(1).unwrap();
        table.start_search();
        let entry = Entry { score: -31_990, bound: Bound::Lower, depth: 99, best: Ends(0xabc) };
        table.view().store(0x1234_5678_9abc_def0, entry);
        assert_eq!(table.view().probe(0x1234_5678_9abc_def0, 9), Some(entry));
        assert_eq!(table.view().probe(0x1234_5678_9abc_def1, 9), None);
        table.clear();
        assert_eq!(table.view().probe(0x1234_5678_9abc_def0, 9), None);
    }
}
