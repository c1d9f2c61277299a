//! The envelope of the small binary formats, and reading a file that may be too large to be one.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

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
