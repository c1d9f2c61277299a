//! What the prover remembers. Every answer here is true whatever the way to the position was, so
//! threads can share it, and forgetting any of it costs only time.
//!
//! The table starts small and grows by linear hashing: each new bucket takes its share of one old one.
//! A look-up that races with a write may miss its entry, but never finds a wrong one.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize, fence};
use std::sync::{Mutex, OnceLock};

use super::key::Key;
use super::size::Entry;
use crate::support::cpu::prefetch;
use crate::support::lock::lock;
use crate::support::memory::SharedWords;

const SLOTS: usize = 5;
const BUCKET_WORDS: usize = 1 + 3 * SLOTS;
const BUCKET_BYTES: usize = BUCKET_WORDS * size_of::<u64>();
/// Each segment after the first is as large as all before it.
const FIRST_BUCKETS: usize = 1 << 10;
const SEGMENTS: usize = (usize::BITS - FIRST_BUCKETS.ilog2()) as usize;
/// The buckets that are added whenever one is found full. So few entries are lost while there is room.
const GROWTH: usize = 24;
const NO_KEY: Key = Key([0; 2]);

type Slot = (Key, Entry);

/// A count of writes that is odd during one, the low words of the keys, their high words, and the
/// entries. Most look-ups find nothing, and so read only the first cache line.
#[derive(Clone, Copy)]
struct Bucket<'a>(&'a [AtomicU64; BUCKET_WORDS]);

impl Bucket<'_> {
    #[inline(always)]
    fn word(self, row: usize, slot: usize) -> u64 {
        self.0[1 + row * SLOTS + slot].load(Relaxed)
    }

    #[inline(always)]
    fn place_of(self, key: Key) -> Option<usize> {
        (0..SLOTS).find(|&slot| self.word(0, slot) == key.0[0] && self.word(1, slot) == key.0[1])
    }

    fn slot(self, slot: usize) -> Slot {
        (Key([self.word(0, slot), self.word(1, slot)]), Entry::from_word(self.word(2, slot)))
    }

    fn set(self, slot: usize, (key, entry): Slot) {
        for (row, word) in [key.0[0], key.0[1], entry.to_word()].into_iter().enumerate() {
            self.0[1 + row * SLOTS + slot].store(word, Relaxed);
        }
    }

    #[inline(always)]
    fn get(self, key: Key) -> Option<Entry> {
        let writes = self.0[0].load(Acquire);
        let word = self.word(2, self.place_of(key)?);
        fence(Acquire);
        (writes.is_multiple_of(2) && self.0[0].load(Relaxed) == writes).then(|| Entry::from_word(word))
    }

    /// Keeps other writers out, and has readers drop what they see meanwhile.
    fn write<T>(self, change: impl FnOnce() -> T) -> T {
        let writes = loop {
            let writes = self.0[0].fetch_or(1, Acquire);
            if writes.is_multiple_of(2) {
                break writes;
            }
            std::thread::yield_now();
        };
        fence(Release);
        let result = change();
        self.0[0].store(writes + 2, Release);
        result
    }
}

pub(super) struct Cache {
    segments: [OnceLock<SharedWords>; SEGMENTS],
    /// The buckets in use, those that it may grow to now, and those that it ever may.
    buckets: AtomicUsize,
    room: AtomicUsize,
    most: usize,
    growing: Mutex<()>,
}

impl Cache {
    pub fn new(bytes: usize) -> Cache {
        let (most, segments) = (bytes / BUCKET_BYTES, [const { OnceLock::new() }; _]);
        segments[0].get_or_init(|| SharedWords::zeroed(FIRST_BUCKETS * BUCKET_WORDS).expect("it is small"));
        Cache { segments, buckets: FIRST_BUCKETS.into(), room: most.into(), most, growing: Mutex::new(()) }
    }

    pub fn bytes(&self) -> usize {
        self.buckets.load(Relaxed) * BUCKET_BYTES
    }

    /// Limits further growth.
    pub fn set_room(&self, bytes: usize) {
        self.room.store(self.most.min(bytes / BUCKET_BYTES), Relaxed);
    }

    #[inline(always)]
    fn bucket(&self, index: usize) -> Bucket<'_> {
        let (segment, first) = segment_of(index);
        let words = self.segments[segment].get().expect("a bucket in use has its memory");
        Bucket(&words.as_chunks().0[index - first])
    }

    #[inline(always)]
    fn home(&self, key: Key) -> Bucket<'_> {
        self.bucket(index_of(key, self.buckets.load(Acquire)))
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(self.home(key).0);
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<Entry> {
        self.home(key).get(key)
    }

    /// Gives what is now known. In a full bucket it replaces what took least work.
    pub fn put(&self, key: Key, entry: Entry) -> Entry {
        let bucket = self.home(key);
        let (entry, was_full) = bucket.write(|| {
            if let Some(slot) = bucket.place_of(key) {
                let entry = bucket.slot(slot).1.updated(entry);
                bucket.set(slot, (key, entry));
                return (entry, false);
            }
            let cheapest = || {
                // Ties go round the slots, so that the newest entry is not always the one to go.
                let turn = (bucket.0[0].load(Relaxed) / 2) as usize;
                let slots = (0..SLOTS).map(|slot| (slot + turn % SLOTS) % SLOTS);
                slots.min_by_key(|&slot| bucket.slot(slot).1.work).unwrap_or_default()
            };
            let free = bucket.place_of(NO_KEY);
            bucket.set(free.unwrap_or_else(cheapest), (key, entry));
            (entry, free.is_none())
        });
        if was_full && self.buckets.load(Relaxed) < self.room.load(Relaxed) {
            self.grow();
        }
        entry
    }

    #[cold]
    fn grow(&self) {
        // To go on while another thread is held up here would overwrite entries.
        let _alone = lock(&self.growing);
        let before = self.buckets.load(Relaxed);
        for index in before..self.room.load(Relaxed).min(before + GROWTH) {
            let (segment, first) = segment_of(index);
            if self.segments[segment].get().is_none() {
                // If the system has no more memory, the cache stays as it is.
                let words = SharedWords::zeroed(first.min(self.most - first) * BUCKET_WORDS);
                let Some(words) = words else { return self.room.store(index, Relaxed) };
                self.segments[segment].get_or_init(|| words);
            }
            self.split(index - first, index);
        }
    }

    /// Takes the bucket `new` into use.
    fn split(&self, old: usize, new: usize) {
        let (from, to) = (self.bucket(old), self.bucket(new));
        from.write(|| {
            for slot in 0..SLOTS {
                let (key, entry) = from.slot(slot);
                if key != NO_KEY && index_of(key, new + 1) == new {
                    to.set(slot, (key, entry));
                    from.set(slot, (NO_KEY, entry));
                }
            }
            self.buckets.store(new + 1, Release);
        });
    }
}

#[inline(always)]
fn index_of(key: Key, buckets: usize) -> usize {
    let half = 1 << buckets.ilog2();
    let index = key.scrambled() as usize & (2 * half - 1);
    std::hint::select_unpredictable(index < buckets, index, index.wrapping_sub(half))
}

/// The segment of a bucket, and the first bucket there.
#[inline(always)]
fn segment_of(index: usize) -> (usize, usize) {
    let segment = (usize::BITS - (index / FIRST_BUCKETS).leading_zeros()) as usize;
    (segment, ((FIRST_BUCKETS / 2) << segment) & !(FIRST_BUCKETS - 1))
}

#[cfg(test)]
mod tests {
    use super::super::size::Size;
    use super::*;

    fn slot(number: u64) -> Slot {
        (Key([number % 7, number + 1]), Entry::new(Size::guess((number % 64) as f32), 0, number % 1000))
    }

    /// Fills it on two threads, which must never read an entry that is not its key's.
    fn kept_of(count: u64, cache: &Cache) -> Vec<Slot> {
        let fill = |first| {
            for number in (first..count).step_by(2) {
                let ((key, entry), (earlier, its_entry)) = (slot(number), slot(number / 3));
                assert_eq!(cache.put(key, entry), entry);
                assert_eq!(cache.get(earlier).unwrap_or(its_entry), its_entry);
            }
        };
        std::thread::scope(|scope| _ = [0, 1].map(|first| scope.spawn(move || fill(first))));
        (0..count).map(slot).filter(|&(key, entry)| cache.get(key) == Some(entry)).collect()
    }

    #[test]
    fn it_grows_with_few_losses_while_it_has_room() {
        let cache = Cache::new(1 << 30);
        assert!(kept_of(200_000, &cache).len() > 190_000);
        assert!(cache.bytes() < 20 << 20, "{}", cache.bytes());
    }

    #[test]
    fn past_its_room_it_keeps_what_took_most_work() {
        let cache = Cache::new(300_000);
        let kept = kept_of(200_000, &cache);
        assert!(cache.bytes() <= 300_000 && kept.len() > 11_000);
        assert!(kept.iter().filter(|(_, entry)| entry.work == 10).count() * 10 > kept.len() * 8);
    }
}
