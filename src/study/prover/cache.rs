//! What the prover remembers. Every answer here is true whatever the way to the position was, so
//! threads can share it, and forgetting any of it costs only time.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

use super::key::{Key, KeyMap};
use super::size::Entry;
use crate::support::lock::lock;

const SHARDS: usize = 256;
/// A map keeps an eighth of its places free, and a byte beside each.
const BYTES_EACH: usize = (size_of::<(Key, Entry)>() + 1) * 8 / 7 + 1;
/// A shard may always grow to this many entries.
const LEAST_ENTRIES: usize = 28;

/// Each on a cache line of its own.
#[derive(Default)]
#[repr(align(64))]
struct Shard(Mutex<KeyMap<Entry>>);

/// It starts empty, and grows a shard at a time.
pub(super) struct Cache {
    shards: Vec<Shard>,
    bytes: AtomicUsize,
    room: AtomicUsize,
}

impl Cache {
    pub fn new(room: usize) -> Cache {
        let shards = std::iter::repeat_with(Shard::default).take(SHARDS).collect();
        Cache { shards, bytes: AtomicUsize::new(0), room: AtomicUsize::new(room) }
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    pub fn room(&self) -> usize {
        self.room.load(Relaxed)
    }

    /// Limits further growth.
    pub fn set_room(&self, bytes: usize) {
        self.room.store(bytes, Relaxed);
    }

    #[inline(always)]
    fn shard(&self, key: Key) -> MutexGuard<'_, KeyMap<Entry>> {
        // The maps use the lowest and the highest bits.
        let shard = &self.shards[(key.scrambled() >> 40) as usize % SHARDS];
        lock(&shard.0)
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<Entry> {
        self.shard(key).get(&key).copied()
    }

    /// Gives what is now known.
    pub fn put(&self, key: Key, entry: Entry) -> Entry {
        let mut shard = self.shard(key);
        if shard.len() == shard.capacity() {
            self.make_room(&mut shard);
        }
        *shard.entry(key).and_modify(|old| *old = old.updated(entry)).or_insert(entry)
    }

    /// Doubles a full shard, or else keeps the half of it that took most work.
    #[cold]
    fn make_room(&self, shard: &mut KeyMap<Entry>) {
        let before = shard.capacity();
        if before < LEAST_ENTRIES || self.bytes() + before * BYTES_EACH <= self.room() {
            shard.reserve(before.max(LEAST_ENTRIES));
            self.bytes.fetch_add((shard.capacity() - before) * BYTES_EACH, Relaxed);
        } else {
            let mut entries: Vec<_> = shard.drain().collect();
            // The maps' order would always keep the same end of them, and crowd it.
            entries.select_nth_unstable_by_key(before / 2, |(key, entry)| {
                (entry.work, key.scrambled() << 16 >> 40)
            });
            shard.extend(entries.drain(before / 2..));
        }
    }
}
