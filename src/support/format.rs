//! The envelope of the small binary formats, and reading a file that may be too large to be one.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

/// Why a network, a book or an endgame table cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The file is missing, too large or not open to this program.
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A folder of tables is missing or not open to this program.
    #[error("cannot read the table folder {}: {cause}", path.display())]
    UnreadableFolder {
        /// The folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// This folder holds no table.
    #[error("there are no endgame tables in {}", .0.display())]
    NoTables(PathBuf),
    /// This table belongs with the others in its folder, but is not there.
    #[error("{} is missing", .0.display())]
    MissingTable(PathBuf),
    /// The contents are damaged, of another kind or for another game.
    #[error("cannot use {}: {cause}", path.display())]
    Unusable {
        /// The file.
        path: PathBuf,
        /// What is wrong, in words.
        cause: String,
    },
}

impl FileError {
    pub(crate) fn unusable(path: impl Into<PathBuf>, cause: impl std::fmt::Display) -> FileError {
        FileError::Unusable { path: path.into(), cause: format!("{cause:#}") }
    }
}

/// Reads a regular file of at most `limit` bytes and parses it. Devices and pipes are refused, as
/// they may never end.
pub(crate) fn load<T>(
    path: &Path,
    limit: u64,
    parse: impl FnOnce(&[u8]) -> Result<T>,
) -> Result<T, FileError> {
    let read = || {
        let found = path.metadata()?;
        if !found.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        } else if found.len() > limit {
            return Err(io::Error::other(format!("it is larger than the limit of {limit} bytes")));
        }
        let mut bytes = Vec::with_capacity(found.len() as usize);
        File::open(path)?.take(limit).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = read().map_err(|cause| FileError::Unreadable { path: path.into(), cause })?;
    parse(&bytes).map_err(|cause| FileError::unusable(path, cause))
}

/// A binary format: eight magic bytes, a 32-bit version, the payload, and a CRC-32 of all that.
/// Numbers are little-endian.
pub(crate) struct Format {
    /// What to call such a file in an error.
    pub name: &'static str,
    pub magic: [u8; 8],
    /// The one that is written. All from 1 up to it are read.
    pub version: u32,
}

impl Format {
    #[cfg(any(test, feature = "cli"))]
    pub fn seal(&self, payload: &[u8]) -> Vec<u8> {
        let mut bytes = [&self.magic[..], &self.version.to_le_bytes(), payload].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The payload, once the magic bytes, the version and the checksum have passed.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        Ok(self.open_any(bytes)?.1)
    }

    /// As [`Format::open`], with the version that the file has.
    pub fn open_any<'a>(&self, bytes: &'a [u8]) -> Result<(u32, &'a [u8])> {
        let Some(rest) = bytes.strip_prefix(&self.magic) else { bail!("it is not a shashki {}", self.name) };
        let parts =
            rest.split_first_chunk().and_then(|(version, rest)| Some((version, rest.split_last_chunk()?)));
        let Some((version, (payload, checksum))) = parts else { bail!("the {} is cut short", self.name) };
        let version = u32::from_le_bytes(*version);
        ensure!(
            (1..=self.version).contains(&version),
            "the {} has format version {version}, and this release reads version {}",
            self.name,
            self.version
        );
        let intact = crc32fast::hash(&bytes[..bytes.len() - 4]) == u32::from_le_bytes(*checksum);
        ensure!(intact, "the {} is damaged or cut short: its checksum does not match", self.name);
        Ok((version, payload))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: Format = Format { name: "sample", magic: *b"SHSAMPLE", version: 1 };

    #[test]
    fn every_cut_and_every_flipped_bit_is_refused() {
        let bytes = FORMAT.seal(b"payload");
        assert_eq!(FORMAT.open(&bytes).unwrap(), b"payload");
        for index in 0..bytes.len() {
            assert!(FORMAT.open(&bytes[..index]).is_err());
            let mut damaged = bytes.clone();
            damaged[index] ^= 16;
            assert!(FORMAT.open(&damaged).is_err());
        }
    }
}
