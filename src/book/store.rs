//! A grown book in a database on disk. `docs/books.md` describes the format.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use redb::{
    Database, ReadOnlyDatabase, ReadTransaction, ReadableDatabase, ReadableTable, ReadableTableMetadata,
    TableDefinition,
};

use super::entry::{Entry, Rating};
use super::known::Known;
use super::value::{Value, result_of};
use super::weighted;
use crate::rules::{Position, Variant};
use crate::support::database::{Schema, guarded};

const SCHEMA: Schema = Schema {
    name: "book",
    if_in_use: "give each run a book of its own, and merge them",
    about: TableDefinition::new("about book"),
    version: "1",
    is_shared: true,
};
const POSITIONS: TableDefinition<&[u8], &[u8]> = TableDefinition::new("positions");
/// The lines of weighted books that were taken in, by FEN. They serve where no position is grown.
const WEIGHTED: TableDefinition<&str, &str> = TableDefinition::new("weighted");
const WRITER_CACHE: usize = 64 << 20;
const READER_CACHE: usize = 16 << 20;

const NATURAL: u8 = 1;
const BACKED_UP: u8 = 2;

/// A book's settings.
#[derive(Clone, Copy)]
pub(crate) struct About {
    pub variant: Variant,
    /// How much worse than the best a move may be and still be played, in hundredths of a man.
    pub margin: u8,
}

/// A book as it stood at one moment.
pub(super) struct Snapshot(ReadTransaction);

impl Snapshot {
    fn about(&self) -> Result<About> {
        let [game, margin] = SCHEMA.fields(&self.0, ["game", "margin"])?;
        Ok(About { variant: game.parse()?, margin: margin.parse().context("its margin is malformed")? })
    }

    /// In the order of the keys.
    pub fn for_each(&self, mut visit: impl FnMut(&[u8], Entry) -> Result<()>) -> Result<()> {
        self.0.open_table(POSITIONS)?.iter()?.try_for_each(|stored| {
            let (key, record) = stored?;
            visit(key.value(), entry_of(key.value(), record.value())?)
        })
    }

    pub fn weighted(&self) -> Result<Vec<(String, String)>> {
        let table = self.0.open_table(WEIGHTED)?;
        table
            .iter()?
            .map(|line| Ok(line.map(|(fen, moves)| (fen.value().into(), moves.value().into()))?))
            .collect()
    }
}

/// It follows a run that is growing the book.
pub(crate) struct Reader {
    pub path: PathBuf,
    pub about: About,
    database: ReadOnlyDatabase,
}

impl Reader {
    /// Unless it `verifies`, a large book is checked only as far as it is read.
    pub fn open(path: &Path, verifies: bool) -> Result<Reader> {
        let database = SCHEMA.open_to_read(path, READER_CACHE, verifies)?;
        let about = guarded(|| Snapshot(database.begin_read()?).about())?;
        Ok(Reader { path: path.into(), about, database })
    }

    pub(super) fn snapshot(&self) -> Result<Snapshot> {
        Ok(Snapshot(self.database.begin_read()?))
    }

    pub fn weighted_positions(&self) -> Result<u64> {
        Ok(self.snapshot()?.0.open_table(WEIGHTED)?.len()?)
    }

    pub(super) fn get(&self, position: &Position) -> Result<Option<Known>> {
        guarded(|| {
            let Snapshot(transaction) = self.snapshot()?;
            let table = transaction.open_table(POSITIONS)?;
            let get = |key: &[u8]| table.get(key)?.map(|record| entry_of(key, record.value())).transpose();
            if let Some(known) = Known::graded(position, self.about.margin, get)? {
                return Ok(Some(known));
            }
            let table = transaction.open_table(WEIGHTED)?;
            Ok(table
                .get(position.to_string().as_str())?
                .and_then(|line| weighted::known(position, line.value())))
        })
    }
}

pub(super) struct Writer {
    pub about: About,
    database: Database,
}

impl Writer {
    /// Opens a book, or creates it with the settings `if_new`.
    pub fn open(path: &Path, if_new: About) -> Result<Writer> {
        let database = SCHEMA.open(path, WRITER_CACHE, true)?;
        let fields = [("game", if_new.variant.name()), ("margin", &if_new.margin.to_string())];
        SCHEMA.start(&database, &fields, |transaction| {
            transaction.open_table(POSITIONS)?;
            transaction.open_table(WEIGHTED)?;
            Ok(())
        })?;
        Ok(Writer { about: Snapshot(database.begin_read()?).about()?, database })
    }

    pub fn snapshot(&self) -> Result<Snapshot> {
        Ok(Snapshot(self.database.begin_read()?))
    }

    pub fn set_margin(&mut self, margin: u8) -> Result<()> {
        let transaction = self.database.begin_write()?;
        transaction.open_table(SCHEMA.about)?.insert("margin", margin.to_string().as_str())?;
        self.about.margin = margin;
        Ok(transaction.commit()?)
    }

    /// Writes them in one step, so that a crash loses only what came after.
    pub fn save<'a>(&self, entries: impl Iterator<Item = (&'a [u8], &'a Entry)>) -> Result<()> {
        let transaction = self.database.begin_write()?;
        let mut table = transaction.open_table(POSITIONS)?;
        for (key, entry) in entries {
            table.insert(key, record_of(key, entry).as_slice())?;
        }
        drop(table);
        Ok(transaction.commit()?)
    }

    /// A position that has weights already keeps them.
    pub fn add_weighted(&self, lines: impl IntoIterator<Item = (String, String)>) -> Result<()> {
        let transaction = self.database.begin_write()?;
        let mut table = transaction.open_table(WEIGHTED)?;
        for (fen, moves) in lines {
            if table.get(fen.as_str())?.is_none() {
                table.insert(fen.as_str(), moves.as_str())?;
            }
        }
        drop(table);
        Ok(transaction.commit()?)
    }
}

fn checksum(key: &[u8], body: &[u8]) -> [u8; 4] {
    let mut checksum = crc32fast::Hasher::new();
    [key, body].iter().for_each(|part| checksum.update(part));
    checksum.finalize().to_le_bytes()
}

fn record_of(key: &[u8], entry: &Entry) -> Vec<u8> {
    let mut bytes = entry.nodes.to_le_bytes().to_vec();
    bytes.extend([entry.least as u8, entry.difficulty]);
    for &Rating { searched, value, natural } in &entry.moves {
        bytes.push((u8::from(natural) * NATURAL) | (u8::from(value != searched) * BACKED_UP));
        bytes.extend(searched.to_bytes());
        if value != searched {
            bytes.extend(value.to_bytes());
        }
    }
    bytes.extend(checksum(key, &bytes));
    bytes
}

fn entry_of(key: &[u8], record: &[u8]) -> Result<Entry> {
    let intact = record.split_last_chunk().filter(|(body, sum)| checksum(key, body) == **sum);
    let (body, _) = intact.context("it is damaged: a position's checksum does not match")?;
    read_body(body).context("it is damaged: a position is malformed")
}

fn read_body(body: &[u8]) -> Option<Entry> {
    let (nodes, rest) = body.split_first_chunk()?;
    let (&[least, difficulty], mut rest) = rest.split_first_chunk()?;
    let mut moves = Vec::new();
    while let Some(&flags) = rest.split_off_first() {
        let mut next_value = || Value::from_bytes(rest.split_off(..Value::BYTES)?.try_into().ok()?);
        let searched = next_value()?;
        let value = if flags & BACKED_UP == 0 { searched } else { next_value()? };
        moves.push(Rating { searched, value, natural: flags & NATURAL != 0 });
    }
    moves.shrink_to_fit();
    let entry =
        Entry { nodes: u64::from_le_bytes(*nodes), least: result_of(least.into())?, difficulty, moves };
    (difficulty <= Entry::MOST_DIFFICULTY && !entry.moves.is_empty()).then_some(entry)
}
