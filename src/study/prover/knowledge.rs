//! All that the threads of a prover share: the game, the tables, and what has been found so far.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use super::cache::Cache;
use super::key::Key;
use super::size::Entry;
use crate::eval::Network;
use crate::rules::{Board, Color, DrawRules, MoveCounts, Rules, Variant, with_variant};
use crate::tables::{Havens, Tables, Wdl};

/// What took at least this many binary digits of nodes goes to the archive: a few milliseconds' work.
const ARCHIVED_WORK: u8 = 15;
const MARKS: usize = 1 << 14;

/// Where the upper layers of a proof outlast the cache, and the run.
pub(super) trait Archive: Sync {
    fn get(&self, key: Key) -> Option<Entry>;
    fn put(&self, key: Key, entry: Entry);
    /// Announces a call of `get`.
    fn prefetch(&self, key: Key);
}

/// A set of hashes that may forget or mistake a few. It only steers the search.
pub(super) struct Marks(Vec<AtomicU16>);

impl Marks {
    fn new() -> Marks {
        Marks(std::iter::repeat_with(AtomicU16::default).take(MARKS).collect())
    }

    fn place(&self, hash: u32) -> (&AtomicU16, u16) {
        (&self.0[hash as usize % MARKS], (hash >> 16) as u16 | 1)
    }

    pub fn has(&self, hash: u32) -> bool {
        let (place, tag) = self.place(hash);
        place.load(Relaxed) == tag
    }

    pub fn set(&self, hash: u32, is_in: bool) {
        let (place, tag) = self.place(hash);
        if self.has(hash) != is_in {
            place.store(if is_in { tag } else { 0 }, Relaxed);
        }
    }
}

pub(super) struct Knowledge<'a> {
    pub variant: Variant,
    pub rules: Rules,
    pub tables: Option<&'a Tables>,
    /// The most pieces in the tables.
    pub reach: u32,
    pub havens: Option<&'a Havens>,
    pub network: &'a Network,
    pub cache: Cache,
    pub archive: Option<&'a dyn Archive>,
    /// The ways in which the holder's pieces stand in the proof so far.
    pub formations: Marks,
    /// The positions that some thread is working on.
    pub busy: Marks,
}

impl<'a> Knowledge<'a> {
    pub fn new(rules: Rules, tables: Option<&'a Tables>, network: &'a Network, bytes: usize) -> Self {
        let (variant, rules) = (network.variant, Rules { draws: DrawRules::Repetition, ..rules });
        let tables = tables.filter(|_| with_variant!(variant, B => Tables::suit::<B>(rules)));
        let reach = tables.map_or(0, |tables| tables.max_pieces(variant));
        Knowledge {
            variant,
            rules,
            tables,
            reach,
            havens: tables.and_then(|tables| tables.havens(variant, reach)),
            network,
            cache: Cache::new(bytes),
            archive: None,
            formations: Marks::new(),
            busy: Marks::new(),
        }
    }

    /// Who has won, or nobody, if the rules or the tables say.
    #[inline(always)]
    pub fn winner<B: Board>(&self, board: &B) -> Option<Option<Color>> {
        if let Some(outcome) = self.rules.judge(board, MoveCounts::default(), 1) {
            return Some(outcome.winner());
        }
        let tables = self.tables.filter(|_| board.tops().occupied().count_ones() <= self.reach)?;
        Some(match tables.probe(board)? {
            Wdl::Win => Some(board.side()),
            Wdl::Draw => None,
            Wdl::Loss => Some(!board.side()),
        })
    }

    /// Whether the havens prove that `holder` does not lose.
    #[inline(always)]
    pub fn is_haven<B: Board>(&self, board: &B, holder: Color) -> bool {
        let pieces = board.tops().occupied().count_ones();
        let Some(havens) = self.havens.filter(|it| !B::SPEC.towers && pieces <= it.pieces) else {
            return false;
        };
        havens.hold(board, holder) == Some(true)
    }

    /// Whether a proof must close cycles, for lack of tables. Sizes count trees and then say little, so
    /// the holder neither looks ahead nor gives up a move for its size, which would lose all that leans on it.
    pub fn needs_cycles(&self, key: Key) -> bool {
        self.reach == 0 && key.may_recur()
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        self.cache.prefetch(key);
        self.archive.inspect(|archive| archive.prefetch(key));
    }

    #[inline]
    pub fn recall(&self, key: Key) -> Option<Entry> {
        self.cache.get(key).or_else(|| Some(self.cache.put(key, self.archive?.get(key)?)))
    }

    pub fn note(&self, key: Key, entry: Entry) {
        let entry = self.cache.put(key, entry);
        if let Some(archive) = self.archive.filter(|_| entry.work >= ARCHIVED_WORK) {
            archive.put(key, entry);
        }
    }

    /// As [`Knowledge::note`], for what the archive must have however little work it took.
    pub fn keep(&self, key: Key, entry: Entry) {
        self.note(key, Entry { work: entry.work.max(ARCHIVED_WORK), ..entry });
    }
}
