//! The upper layers of proofs, in a database on disk. `docs/proofs.md` describes the format.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Error, Result, ensure};
use redb::{CompactionMode, Database, ReadOnlyDatabase, ReadableDatabase, ReadableTable, TableDefinition};

use super::key::{Key, KeyMap};
use super::knowledge::Archive;
use super::size::{Entry, Size};
use crate::rules::{Color, Position, Rules, Variant, with_board};
use crate::support::cpu::prefetch;
use crate::support::database::Schema;
use crate::support::lock::lock;
use crate::support::memory::SharedWords;

const SCHEMA: Schema = Schema {
    name: "store of proofs",
    if_in_use: "give each run a store of its own, and merge them",
    about: TableDefinition::new("about proofs"),
    version: "1",
    is_shared: false,
};
const CLAIMS: TableDefinition<u128, [u8; 4]> = TableDefinition::new("claims");
/// The nodes that runs have spent on each claim that they started from.
const WORK: TableDefinition<u128, u64> = TableDefinition::new("work");
/// The filter gets this share of the memory.
const FILTER_SHARE: usize = 8;
/// A merge writes this many claims at a time.
const MERGED: usize = 1 << 16;

pub(crate) struct Store {
    path: PathBuf,
    game: String,
    database: Database,
    /// A bit for the hash of each key, which saves asking the database for nearly all that it lacks.
    filter: SharedWords,
    unsaved: Mutex<KeyMap<Entry>>,
    /// The first read that failed. The search goes on without the answer, until the next save.
    fault: Mutex<Option<Error>>,
}

impl Store {
    /// Opens or creates the store of one game, and verifies its checksums. It takes `bytes` of memory.
    pub fn open(path: &Path, variant: Variant, rules: Rules, bytes: usize) -> Result<Store> {
        let game = format!("{variant}{}", if rules.last_piece_loses { ", last piece loses" } else { "" });
        let open = || -> Result<Store> {
            let database = SCHEMA.open(path, bytes - bytes / FILTER_SHARE, true)?;
            let filter =
                SharedWords::zeroed((bytes / FILTER_SHARE / 8).max(1)).context("memory has run out")?;
            let (unsaved, fault) = Default::default();
            let store = Store { path: path.into(), game, database, filter, unsaved, fault };
            store.start()?;
            for_each_claim(&store.database, &store.game, |key, _| {
                store.admit(key);
                Ok(())
            })?;
            Ok(store)
        };
        open().with_context(|| format!("cannot use the store {}", path.display()))
    }

    /// Makes the tables of a new store.
    fn start(&self) -> Result<()> {
        SCHEMA.start(&self.database, &[("game", &self.game)], |transaction| {
            transaction.open_table(CLAIMS)?;
            transaction.open_table(WORK)?;
            Ok(())
        })
    }

    fn bit(&self, key: Key) -> (&AtomicU64, u64) {
        let hash = key.scrambled();
        (&self.filter[((u128::from(hash) * self.filter.len() as u128) >> 64) as usize], 1 << (hash % 64))
    }

    fn admit(&self, key: Key) {
        let (word, bit) = self.bit(key);
        word.fetch_or(bit, Relaxed);
    }

    fn read(&self, key: Key) -> Result<Option<Entry>> {
        let table = self.database.begin_read()?.open_table(CLAIMS)?;
        Ok(table.get(key.to_bits())?.map(|value| entry_of(value.value())))
    }

    /// Whether `holder` does not lose, if that is proved either way.
    pub fn holds(&self, position: &Position, holder: Color) -> Option<bool> {
        let size = self.get(with_board!(position.single_board()?, board => Key::of(board, holder)))?.size;
        (!size.is_open()).then_some(size == Size::HELD)
    }

    /// The nodes that earlier runs have spent on a claim.
    pub fn work_on(&self, key: Key) -> Result<u64> {
        let table = self.database.begin_read()?.open_table(WORK)?;
        Ok(table.get(key.to_bits())?.map_or(0, |nodes| nodes.value()))
    }

    /// Writes all that is new in one step, so that a crash loses only what came after.
    pub fn save(&self, work: Option<(Key, u64)>) -> Result<()> {
        let save = || -> Result<()> {
            lock(&self.fault).take().map_or(Ok(()), Err)?;
            let (mut unsaved, transaction) = (lock(&self.unsaved), self.database.begin_write()?);
            let mut claims: Vec<_> = unsaved.drain().collect();
            claims.sort_unstable_by_key(|(key, _)| key.to_bits());
            let mut table = transaction.open_table(CLAIMS)?;
            for (key, new) in claims {
                let old = table.get(key.to_bits())?.map_or(new, |value| entry_of(value.value()));
                let agree = old.size.is_open() || new.size.is_open() || old.size == new.size;
                ensure!(agree, "one position would be both held and lost; were all the tables verified?");
                table.insert(key.to_bits(), bytes_of(old.updated(new)))?;
            }
            drop(table);
            if let Some((key, nodes)) = work {
                transaction.open_table(WORK)?.insert(key.to_bits(), nodes)?;
            }
            Ok(transaction.commit()?)
        };
        save().with_context(|| format!("cannot save to the store {}", self.path.display()))
    }

    /// Takes in what another store knows, or at most the `top` claims there that took the most work.
    /// Says how many that were.
    pub fn merge(&self, other: &Path, top: Option<u64>, bytes: usize) -> Result<u64> {
        let mut count = 0;
        let mut merge = || {
            let other = SCHEMA.open_to_read(other, bytes, true)?;
            let least_work = top.map_or(Ok(0), |top| least_work_of(&other, &self.game, top))?;
            for_each_claim(&other, &self.game, |key, entry| {
                if u16::from(entry.work) >= least_work {
                    count += 1;
                    self.put(key, entry);
                }
                if lock(&self.unsaved).len() >= MERGED { self.save(None) } else { Ok(()) }
            })?;
            self.save(None)?;
            self.merge_work(&other)
        };
        merge().with_context(|| format!("cannot merge {}", other.display()))?;
        Ok(count)
    }

    /// One store may be a copy of the other, so their counts are not added.
    fn merge_work(&self, other: &ReadOnlyDatabase) -> Result<()> {
        let transaction = self.database.begin_write()?;
        let mut table = transaction.open_table(WORK)?;
        for row in other.begin_read()?.open_table(WORK)?.iter()? {
            let (key, nodes) = row?;
            let own = table.get(key.value())?.map_or(0, |own| own.value());
            table.insert(key.value(), own.max(nodes.value()))?;
        }
        drop(table);
        Ok(transaction.commit()?)
    }

    /// Gives the file's free space back.
    pub fn compact(mut self) -> Result<()> {
        self.database
            .compact(CompactionMode::Maximum)
            .with_context(|| format!("cannot compact {}", self.path.display()))?;
        Ok(())
    }
}

/// The least work of which there are at most `top` claims with as much or more.
fn least_work_of(database: &ReadOnlyDatabase, game: &str, top: u64) -> Result<u16> {
    let mut counts = [0u64; 1 << u8::BITS];
    for_each_claim(database, game, |_, entry| {
        counts[usize::from(entry.work)] += 1;
        Ok(())
    })?;
    Ok((0..).find(|&least| counts[usize::from(least)..].iter().sum::<u64>() <= top).unwrap_or_default())
}

impl Archive for Store {
    fn get(&self, key: Key) -> Option<Entry> {
        let (word, bit) = self.bit(key);
        if word.load(Relaxed) & bit == 0 {
            return None;
        }
        let unsaved = lock(&self.unsaved).get(&key).copied();
        let saved = self.read(key).map_err(|error| _ = lock(&self.fault).get_or_insert(error));
        saved.unwrap_or_default().into_iter().chain(unsaved).reduce(Entry::updated)
    }

    fn put(&self, key: Key, entry: Entry) {
        lock(&self.unsaved).entry(key).and_modify(|old| *old = old.updated(entry)).or_insert(entry);
        self.admit(key);
    }

    fn prefetch(&self, key: Key) {
        prefetch(self.bit(key).0);
    }
}

fn for_each_claim(
    database: &impl ReadableDatabase,
    game: &str,
    mut visit: impl FnMut(Key, Entry) -> Result<()>,
) -> Result<()> {
    let transaction = database.begin_read()?;
    let [own_game] = SCHEMA.fields(&transaction, ["game"])?;
    ensure!(own_game == game, "it is for {own_game:?}, and this run is for {game:?}");
    for claim in transaction.open_table(CLAIMS)?.iter()? {
        let (key, value) = claim?;
        visit(Key::from_bits(key.value()), entry_of(value.value()))?;
    }
    Ok(())
}

/// A size is stored in steps of one over this.
const STEPS: f32 = 256.0;

fn bytes_of(Entry { size, depth, work }: Entry) -> [u8; 4] {
    // The cast takes the two infinite sizes to the two ends of the range.
    let [low, high] = ((size.log() * STEPS + 1.0) as u16).to_le_bytes();
    [low, high, depth, work]
}

fn entry_of([low, high, depth, work]: [u8; 4]) -> Entry {
    let size = match u16::from_le_bytes([low, high]) {
        0 => Size::HELD,
        u16::MAX => Size::LOST,
        steps => Size::guess(f32::from(steps - 1) / STEPS),
    };
    Entry { size, depth, work }
}

impl Key {
    fn to_bits(self) -> u128 {
        u128::from(self.0[0]) | u128::from(self.0[1]) << 64
    }

    fn from_bits(bits: u128) -> Key {
        Key([bits as u64, (bits >> 64) as u64])
    }
}
