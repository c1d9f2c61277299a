//! A large file that opens at once: a sealed header, a checksum for each page, and the pages.
//!
//! A page is checked when it is first read, so no byte is ever used unchecked.

use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, ensure};

use crate::support::format::{FileError, Format};
use crate::support::memory::{FileBytes, file_bytes};

const PAGE: usize = 1 << 15;

/// Where the bytes of a file are.
pub(super) enum Source {
    BuiltIn(&'static [u8]),
    Mapped(FileBytes),
}

impl Source {
    pub fn map(path: &Path) -> Result<Source> {
        ensure!(path.metadata()?.is_file(), "it is not a regular file");
        Ok(Source::Mapped(file_bytes(path)?))
    }

    /// The fields of a header that is `length` bytes long with its envelope.
    pub fn header(&self, format: &Format, length: usize) -> Result<&[u8]> {
        ensure!(self.len() >= length, "it is cut short: {} bytes do not hold a header", self.len());
        format.open(&self[..length])
    }
}

impl Deref for Source {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        match self {
            Source::BuiltIn(bytes) => bytes,
            Source::Mapped(map) => map,
        }
    }
}

#[inline(always)]
pub(super) fn word(bytes: &[u8], nth: usize) -> usize {
    u32::from_le_bytes(bytes.as_chunks().0[nth]) as usize
}

/// The header's own checksum starts each page's, which ties the pages to their file.
fn page_checksum(header: &[u8], page: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(word(&header[header.len() - 4..], 0) as u32);
    hasher.update(page);
    hasher.finalize()
}

/// The bytes of a file with these fields in its header.
#[cfg(feature = "cli")]
pub(super) fn assemble(format: &Format, fields: &[u8], body: &[u8]) -> Vec<u8> {
    let header = format.seal(fields);
    let checksums: Vec<u8> =
        body.chunks(PAGE).flat_map(|page| page_checksum(&header, page).to_le_bytes()).collect();
    [&header, &checksums, body].concat()
}

pub(super) struct Pages {
    /// What to call the file in an error.
    pub name: PathBuf,
    bytes: Source,
    header: usize,
    body: Range<usize>,
    page_passed: Box<[AtomicBool]>,
    damaged: AtomicBool,
    damage_reported: AtomicBool,
}

impl Pages {
    /// The header and the body have these lengths. Built-in files lie end to end, so more may follow one.
    pub fn new(name: PathBuf, bytes: Source, header: usize, body: u64) -> Result<Pages> {
        let pages = body.div_ceil(PAGE as u64);
        let (whole, found) = (header as u64 + 4 * pages + body, bytes.len() as u64);
        ensure!(found >= whole, "it is cut short: {found} of {whole} bytes");
        ensure!(found == whole || matches!(bytes, Source::BuiltIn(_)), "it is longer than its header says");
        let page_passed = (0..pages).map(|_| AtomicBool::new(false)).collect();
        let (body, (damaged, damage_reported)) =
            ((whole - body) as usize..whole as usize, Default::default());
        Ok(Pages { name, bytes, header, body, page_passed, damaged, damage_reported })
    }

    pub fn len(&self) -> usize {
        self.body.end
    }

    /// Part of the body, or `None` if it is damaged.
    #[inline(always)]
    pub fn read(&self, range: Range<usize>) -> Option<&[u8]> {
        self.read_if(range, |page| self.page_passed[page].load(Relaxed) || self.check_page(page))
    }

    /// The same, if it has been read before and so is likely to be in memory.
    #[cfg(feature = "threads")]
    pub fn read_at_hand(&self, range: Range<usize>) -> Option<&[u8]> {
        self.read_if(range, |page| self.page_passed[page].load(Relaxed))
    }

    /// Treats every page as not read yet.
    pub fn forget(&self) {
        self.page_passed.iter().for_each(|passed| passed.store(false, Relaxed));
    }

    #[inline(always)]
    fn read_if(&self, range: Range<usize>, passes: impl Fn(usize) -> bool) -> Option<&[u8]> {
        let Some(bytes) = self.bytes[self.body.clone()].get(range.clone()) else { return self.fail() };
        (range.start / PAGE..range.end.div_ceil(PAGE)).all(passes).then_some(bytes)
    }

    /// Threads that race here reach the same verdict, so none has to wait.
    #[cold]
    fn check_page(&self, page: usize) -> bool {
        if self.damaged.load(Relaxed) {
            return false;
        }
        let ((header, checksums), start) = (self.bytes.split_at(self.header), self.body.start + page * PAGE);
        let found = page_checksum(header, &self.bytes[start..self.len().min(start + PAGE)]);
        let passed = found as usize == word(checksums, page);
        if passed { &self.page_passed[page] } else { &self.damaged }.store(true, Relaxed);
        passed
    }

    /// Notes that the contents make no sense.
    #[cold]
    pub fn fail<T>(&self) -> Option<T> {
        self.damaged.store(true, Relaxed);
        None
    }

    /// Checks every page now.
    #[cfg(feature = "cli")]
    pub fn check(&self) -> Result<(), FileError> {
        (0..self.page_passed.len())
            .all(|page| self.check_page(page))
            .then_some(())
            .ok_or_else(|| self.damage())
    }

    fn damage(&self) -> FileError {
        FileError::unusable(&self.name, "its contents are damaged")
    }

    /// The error for damage that a read has met, once.
    pub fn take_error(&self) -> Option<FileError> {
        (self.damaged.load(Relaxed) && !self.damage_reported.swap(true, Relaxed)).then(|| self.damage())
    }
}
