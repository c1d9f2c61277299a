//! What the stores on the embedded database share: opening one, and the table that says what it is.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Error, Result, anyhow, bail, ensure};
use redb::{
    Builder, ConcurrencyMode, Database, DatabaseError, ReadOnlyDatabase, ReadTransaction, ReadableTable,
    StorageError, TableDefinition, WriteTransaction,
};

/// How every database starts.
pub(crate) const MAGIC: &str = "redb\x1a";
/// A reader verifies the checksums of a whole file up to this size, which takes a few milliseconds.
const VERIFIED_BYTES: u64 = 16 << 20;

pub(crate) fn is_database(path: &Path) -> bool {
    let mut head = [0; MAGIC.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
        && head == MAGIC.as_bytes()
}

/// A kind of store.
pub(crate) struct Schema {
    /// What to call such a file in an error.
    pub name: &'static str,
    /// What to do if another program writes to it.
    pub if_in_use: &'static str,
    /// Has the `version`, and whatever else describes the store.
    pub about: TableDefinition<'static, &'static str, &'static str>,
    pub version: &'static str,
    /// Whether other programs may read it while one writes.
    pub is_shared: bool,
}

impl Schema {
    fn builder(&self, path: &Path, cache: usize) -> Result<Builder> {
        ensure!(!path.exists() || path.is_file(), "it is not a regular file");
        let mut builder = Builder::new();
        builder.set_cache_size(cache).set_check_integrity_on_open(true);
        if self.is_shared && cfg!(any(target_os = "linux", target_vendor = "apple", windows)) {
            builder.set_concurrency_mode(ConcurrencyMode::SingleWriter);
        }
        Ok(builder)
    }

    fn explained(&self, error: DatabaseError) -> Error {
        match error {
            DatabaseError::DatabaseAlreadyOpen => anyhow!("it is in use; {}", self.if_in_use),
            DatabaseError::Storage(StorageError::Io(error))
                if !matches!(error.kind(), ErrorKind::InvalidData | ErrorKind::UnexpectedEof) =>
            {
                error.into()
            }
            error => anyhow!("it is damaged, or not a {} ({error})", self.name),
        }
    }

    /// Opens a store to write to, with a cache of so many bytes, and verifies its checksums.
    pub fn open(&self, path: &Path, cache: usize, may_create: bool) -> Result<Database> {
        let builder = self.builder(path, cache)?;
        if may_create { builder.create(path) } else { builder.open(path) }
            .map_err(|error| self.explained(error))
    }

    /// Opens a store to read. A large one is trusted unless `verifies`, so reads need [`guarded`].
    pub fn open_to_read(&self, path: &Path, cache: usize, verifies: bool) -> Result<ReadOnlyDatabase> {
        let mut builder = self.builder(path, cache)?;
        builder.set_check_integrity_on_open(verifies || path.metadata()?.len() <= VERIFIED_BYTES);
        guarded(|| match builder.open_read_only(path) {
            // Its writer was killed. Another reader may be recovering it too, which does as well.
            Err(DatabaseError::RepairAborted) => {
                let recovered = self.open(path, cache, false).map(drop);
                builder.open_read_only(path).map_err(|error| recovered.err().unwrap_or(self.explained(error)))
            }
            opened => opened.map_err(|error| self.explained(error)),
        })
    }

    /// If the store is new, describes it by `fields` and lets `make_tables` add the rest.
    pub fn start(
        &self,
        database: &Database,
        fields: &[(&str, &str)],
        make_tables: impl FnOnce(&WriteTransaction) -> Result<()>,
    ) -> Result<()> {
        let transaction = database.begin_write()?;
        if transaction.list_tables()?.next().is_some() {
            return Ok(transaction.abort()?);
        }
        for (name, value) in [("version", self.version)].iter().chain(fields) {
            transaction.open_table(self.about)?.insert(name, value)?;
        }
        make_tables(&transaction)?;
        Ok(transaction.commit()?)
    }

    /// The values of these fields, once the store's kind and version have passed.
    pub fn fields<const N: usize>(
        &self,
        transaction: &ReadTransaction,
        names: [&str; N],
    ) -> Result<[String; N]> {
        let Ok(about) = transaction.open_table(self.about) else { bail!("it is not a {}", self.name) };
        let field =
            |name| Ok::<_, Error>(about.get(name)?.map(|it| it.value().to_owned()).unwrap_or_default());
        let version = field("version")?;
        ensure!(
            version == self.version,
            "it has format version {version:?}, and this release reads version {}",
            self.version
        );
        let mut values = [const { String::new() }; N];
        for (value, name) in values.iter_mut().zip(names) {
            *value = field(name)?;
        }
        Ok(values)
    }
}

/// The database panics on some damage in a file that it has not verified.
pub(crate) fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(read)).unwrap_or_else(|_| bail!("it is damaged"))
}
