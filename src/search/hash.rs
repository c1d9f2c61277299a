//! The transposition table. An entry is one atomic word, so threads share it without locks and
//! never see half of one.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Context;
use memmap2::MmapMut;

use super::score::Score;

type Bucket = [AtomicU64; 4];

const AGES: u8 = 64;
const NO_MOVE: u8 = u8::MAX;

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

    /// Whether a score with this bound answers a search of the window.
    #[inline(always)]
    pub fn settles(self, score: Score, alpha: Score, beta: Score) -> bool {
        match self {
            Bound::Upper => score <= alpha,
            Bound::Lower => score >= beta,
            Bound::Exact => true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub score: Score,
    pub bound: Bound,
    pub depth: i32,
    /// The best move's place in the generator's order.
    pub best: Option<usize>,
}

/// From the low end: 24 bits of the key, the score (16), the move (8), the depth (8), the age (6)
/// and the bound (2), which is zero in an empty slot.
#[derive(Clone, Copy)]
struct Word(u64);

impl Word {
    fn pack(key: u64, entry: Entry, age: u8) -> Word {
        let best = entry.best.and_then(|index| u8::try_from(index).ok()).unwrap_or(NO_MOVE);
        let [low, high] = (entry.score as i16).to_le_bytes();
        let [a, b, c, ..] = key.to_le_bytes();
        Word(u64::from_le_bytes([
            a,
            b,
            c,
            low,
            high,
            best,
            entry.depth as u8,
            age | (entry.bound as u8) << 6,
        ]))
    }

    #[inline(always)]
    fn holds(self, key: u64) -> bool {
        (self.0 ^ key) & 0xff_ffff == 0 && self.0 != 0
    }

    #[inline(always)]
    fn entry(self) -> Entry {
        let best = (self.0 >> 40) as u8;
        Entry {
            score: Score::from((self.0 >> 24) as i16),
            bound: [Bound::Upper, Bound::Upper, Bound::Lower, Bound::Exact][(self.0 >> 62) as usize],
            depth: i32::from((self.0 >> 48) as u8),
            best: (best != NO_MOVE).then_some(usize::from(best)),
        }
    }

    #[inline(always)]
    fn searches_since(self, age: u8) -> i32 {
        i32::from(age.wrapping_sub((self.0 >> 56) as u8) % AGES)
    }
}

pub(crate) struct HashTable {
    /// Mapped memory is zero without being written, so a new table costs no start-up time.
    memory: MmapMut,
    age: u8,
    used: bool,
    committed: bool,
}

impl HashTable {
    pub fn new(megabytes: usize) -> anyhow::Result<HashTable> {
        let memory = MmapMut::map_anon(megabytes.max(1).saturating_mul(1 << 20))
            .with_context(|| format!("cannot allocate {megabytes} MB of hash"))?;
        #[cfg(target_os = "linux")]
        if let Err(error) = memory.advise(memmap2::Advice::HugePage) {
            log::debug!("the hash table has small pages: {error}");
        }
        Ok(HashTable { memory, age: 0, used: false, committed: false })
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.used) {
            self.memory.fill(0);
        }
        self.age = 0;
    }

    /// Writes to a table that is still untouched, so that no search on the clock waits for its pages.
    pub fn commit(&mut self) {
        if !std::mem::replace(&mut self.committed, true) && !self.used {
            self.memory.fill(0);
        }
    }

    pub(super) fn start_search(&mut self) {
        self.age = (self.age + 1) % AGES;
        self.used = true;
    }

    /// A view for the threads of one search to share.
    pub(super) fn view(&mut self) -> HashView<'_> {
        let count = self.memory.len() / size_of::<Bucket>();
        // SAFETY: the mapping is page-aligned and holds `count` buckets, any bytes are valid
        // atomics, and it stays exclusively borrowed for as long as the view lives.
        let buckets = unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast::<Bucket>(), count) };
        HashView { buckets, age: self.age }
    }
}

#[derive(Clone, Copy)]
pub(super) struct HashView<'a> {
    buckets: &'a [Bucket],
    age: u8,
}

impl HashView<'_> {
    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        let _bucket = self.bucket(key);
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has SSE, and a prefetch changes no memory.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_bucket.as_ptr().cast());
        }
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        self.bucket(key)
            .iter()
            .map(|slot| Word(slot.load(Relaxed)))
            .find(|word| word.holds(key))
            .map(Word::entry)
    }

    /// Replaces the same position, or else the shallowest and oldest of its bucket.
    #[inline]
    pub fn store(&self, key: u64, mut entry: Entry) {
        let bucket = self.bucket(key);
        let (mut victim, mut lowest) = (&bucket[0], i32::MAX);
        for slot in bucket {
            let word = Word(slot.load(Relaxed));
            let old = word.entry();
            if word.holds(key) {
                if entry.bound != Bound::Exact
                    && entry.depth + 2 < old.depth
                    && word.searches_since(self.age) == 0
                {
                    return;
                }
                entry.best = entry.best.or(old.best);
                victim = slot;
                break;
            }
            let worth = old.depth - 4 * word.searches_since(self.age);
            if worth < lowest {
                (victim, lowest) = (slot, worth);
            }
        }
        victim.store(Word::pack(key, entry, self.age).0, Relaxed);
    }

    /// How many slots in a thousand this search has written.
    pub fn per_mille_full(&self) -> u32 {
        let words = self.buckets.iter().flatten().take(1000).map(|slot| Word(slot.load(Relaxed)));
        words.filter(|word| word.0 != 0 && word.searches_since(self.age) == 0).count() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_come_back_until_the_table_is_cleared() {
        let mut table = HashTable::new(1).unwrap();
        table.start_search();
        let entry = Entry { score: -31_990, bound: Bound::Lower, depth: 99, best: Some(17) };
        table.view().store(0x1234_5678_9abc_def0, entry);
        assert_eq!(table.view().probe(0x1234_5678_9abc_def0), Some(entry));
        assert_eq!(table.view().probe(0x1234_5678_9abc_def1), None);
        table.clear();
        assert_eq!(table.view().probe(0x1234_5678_9abc_def0), None);
    }
}
