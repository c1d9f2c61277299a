//! Files that are either whole or absent, and the envelope of the small binary formats.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

/// The folder that holds `path`.
fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Replaces `path` in one step, so that a crash leaves the old file or the new one.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> Result<()> {
        // Renaming over a device such as /dev/null would replace the device.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Ok(std::fs::write(path, bytes)?);
        }
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut file = builder.prefix(".partial-").tempfile_in(folder_of(path))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Fails now if [`write_atomically`] would fail later, after long work.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    ensure!(!path.is_dir(), "cannot write {}: it is a folder", path.display());
    tempfile::tempfile_in(folder_of(path))
        .map(drop)
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Whether two paths lead to one existing file.
pub(crate) fn is_same(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

/// Reads a regular file of at most `limit` bytes. Devices and pipes are refused, as they may never end.
pub(crate) fn read_limited(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let read = || -> Result<Vec<u8>> {
        let found = path.metadata()?;
        ensure!(found.is_file(), "it is not a regular file");
        ensure!(found.len() <= limit, "it is larger than the limit of {limit} bytes");
        let mut bytes = Vec::with_capacity(found.len() as usize);
        File::open(path)?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// A binary format: eight magic bytes, a 32-bit version, the payload, and a CRC-32 of all that.
/// Numbers are little-endian.
pub(crate) struct Format {
    /// What to call such a file in an error.
    pub name: &'static str,
    pub magic: [u8; 8],
    pub version: u32,
}

impl Format {
    pub fn seal(&self, payload: &[u8]) -> Vec<u8> {
        let mut bytes = [&self.magic[..], &self.version.to_le_bytes(), payload].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The payload, once the magic bytes, the version and the checksum have passed.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        let Some(rest) = bytes.strip_prefix(&self.magic) else { bail!("it is not a shashki {}", self.name) };
        let parts =
            rest.split_first_chunk().and_then(|(version, rest)| Some((version, rest.split_last_chunk()?)));
        let Some((version, (payload, checksum))) = parts else { bail!("the {} is cut short", self.name) };
        let version = u32::from_le_bytes(*version);
        ensure!(
            version == self.version,
            "the {} has format version {version}, and this release reads version {}",
            self.name,
            self.version
        );
        let intact = crc32fast::hash(&bytes[..bytes.len() - 4]) == u32::from_le_bytes(*checksum);
        ensure!(intact, "the {} is damaged or cut short: its checksum does not match", self.name);
        Ok(payload)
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
