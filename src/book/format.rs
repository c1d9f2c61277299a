//! The envelope of the books that are read whole.

use crate::support::format::Format;

/// Version 1 is a weighted book, and version 2 a packed one.
pub(crate) const FORMAT: Format = Format { name: "book", magic: *b"SHASHBOK", version: 2 };
pub(super) const MAX_FILE_SIZE: u64 = 256 << 20;

#[cfg(feature = "cli")]
pub(super) fn sealed(format: Format, payload: &[u8]) -> anyhow::Result<Vec<u8>> {
    let bytes = format.seal(payload);
    anyhow::ensure!(
        bytes.len() as u64 <= MAX_FILE_SIZE,
        "the book would pass the limit of {MAX_FILE_SIZE} bytes"
    );
    Ok(bytes)
}
