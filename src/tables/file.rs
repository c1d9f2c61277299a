//! The container of one slice: a sealed header, a checksum for each page, and three sections of blocks.
//!
//! Opening reads the header alone. A page is checked when it is first read, so no byte is ever used
//! unchecked and large sets still open at once.

use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, bail, ensure};

use super::material::Material;
use crate::rules::Variant;
use crate::support::format::{FileError, Format};
use crate::support::memory::{FileBytes, file_bytes};

pub(crate) const FORMAT: Format = Format { name: "endgame table", magic: *b"SHASHTBL", version: 1 };
/// The envelope, the variant, the material and the lengths of the sections.
const HEADER: usize = 16 + 1 + 4 + 3 * 4;
const PAGE: usize = 1 << 15;

/// Where the bytes of a file are.
enum Source {
    BuiltIn(&'static [u8]),
    Mapped(FileBytes),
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

pub(super) struct TableFile {
    pub variant: Variant,
    pub material: Material,
    /// What to call the file in an error.
    pub name: PathBuf,
    bytes: Source,
    sections: [Range<usize>; 3],
    page_passed: Box<[AtomicBool]>,
    damaged: AtomicBool,
    damage_reported: AtomicBool,
}

#[inline(always)]
fn word(bytes: &[u8], nth: usize) -> usize {
    u32::from_le_bytes(bytes.as_chunks().0[nth]) as usize
}

/// The header's own checksum starts each page's, which ties the pages to their file.
fn page_checksum(header: &[u8], page: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(word(&header[HEADER - 4..], 0) as u32);
    hasher.update(page);
    hasher.finalize()
}

/// The bytes of a file with these sections of blocks.
#[cfg(feature = "cli")]
pub(super) fn assemble(
    variant: Variant,
    material: Material,
    sections: &[Vec<Vec<u8>>; 3],
) -> Result<Vec<u8>> {
    let mut fields = vec![variant as u8];
    fields.extend(material.0);
    let mut body = Vec::new();
    for blocks in sections {
        // A section starts with the offset of each block, and of its own end.
        let mut offset = 4 * (blocks.len() + 1);
        for length in [0].into_iter().chain(blocks.iter().map(Vec::len)) {
            offset += length;
            body.extend(
                u32::try_from(offset).or_else(|_| bail!("a section is larger than 4 GB"))?.to_le_bytes(),
            );
        }
        blocks.iter().for_each(|block| body.extend(block));
        fields.extend((offset as u32).to_le_bytes());
    }
    let header = FORMAT.seal(&fields);
    let checksums: Vec<u8> =
        body.chunks(PAGE).flat_map(|page| page_checksum(&header, page).to_le_bytes()).collect();
    Ok([header, checksums, body].concat())
}

impl TableFile {
    /// Maps the file for this variant and material in `dir`.
    pub fn open(dir: &Path, variant: Variant, material: Material) -> Result<TableFile, FileError> {
        let path = dir.join(material.file_name(variant));
        let open = || -> Result<TableFile> {
            ensure!(path.metadata()?.is_file(), "it is not a regular file");
            let file = TableFile::parse(path.clone(), Source::Mapped(file_bytes(&path)?))?;
            ensure!(file.len() == file.bytes.len(), "it is longer than its header says");
            let (found, wanted) = ((file.variant, file.material), (variant, material));
            ensure!(found == wanted, "it holds {}", file.material.file_name(file.variant));
            Ok(file)
        };
        open().map_err(|cause| FileError::unusable(&path, cause))
    }

    /// The first of the files that lie end to end in `bytes`.
    pub fn built_in(bytes: &'static [u8]) -> Result<TableFile> {
        TableFile::parse("a built-in table".into(), Source::BuiltIn(bytes))
    }

    fn parse(name: PathBuf, bytes: Source) -> Result<TableFile> {
        ensure!(bytes.len() >= HEADER, "it is cut short: {} bytes do not hold a header", bytes.len());
        let fields = FORMAT.open(&bytes[..HEADER])?;
        let material = Material([fields[1], fields[2], fields[3], fields[4]]);
        let named = |variant: &Variant| *variant as u8 == fields[0] && variant.has_tables();
        let Some(variant) = Variant::ALL.iter().copied().find(named).filter(|_| material.is_valid()) else {
            bail!("its header names an unknown game or material");
        };
        let lengths = [0, 1, 2].map(|section| word(&fields[5..], section));
        let body: u64 = lengths.iter().map(|&length| length as u64).sum();
        let pages = body.div_ceil(PAGE as u64) as usize;
        let mut end = HEADER + 4 * pages;
        let whole = end as u64 + body;
        ensure!(bytes.len() as u64 >= whole, "it is cut short: {} of {whole} bytes", bytes.len());
        let sections = lengths.map(|length| {
            end += length;
            end - length..end
        });
        let page_passed = (0..pages).map(|_| AtomicBool::new(false)).collect();
        let (damaged, damage_reported) = Default::default();
        Ok(TableFile { variant, material, name, bytes, sections, page_passed, damaged, damage_reported })
    }

    pub fn len(&self) -> usize {
        self.sections[2].end
    }

    /// One block of a section, or `None` if it is damaged.
    #[inline(always)]
    pub fn block(&self, section: usize, block: usize) -> Option<&[u8]> {
        let offsets = self.read(section, 4 * block..4 * block + 8)?;
        self.read(section, word(offsets, 0)..word(offsets, 1))
    }

    /// Whether a block has been read before, so that it is likely to be in memory.
    #[cfg(feature = "threads")]
    pub fn is_at_hand(&self, section: usize, block: usize) -> bool {
        let read = |range| self.read_if(section, range, |page| self.page_passed[page].load(Relaxed));
        read(4 * block..4 * block + 8).and_then(|offsets| read(word(offsets, 0)..word(offsets, 1))).is_some()
    }

    /// Treats every page as not read yet.
    pub fn forget_pages(&self) {
        self.page_passed.iter().for_each(|passed| passed.store(false, Relaxed));
    }

    #[inline(always)]
    fn read(&self, section: usize, range: Range<usize>) -> Option<&[u8]> {
        self.read_if(section, range, |page| self.page_passed[page].load(Relaxed) || self.check_page(page))
    }

    #[inline(always)]
    fn read_if(&self, section: usize, range: Range<usize>, passes: impl Fn(usize) -> bool) -> Option<&[u8]> {
        let section = &self.sections[section];
        let Some(bytes) = self.bytes[section.clone()].get(range.clone()) else { return self.fail() };
        let start = section.start - self.sections[0].start + range.start;
        (start / PAGE..(start + bytes.len()).div_ceil(PAGE)).all(passes).then_some(bytes)
    }

    /// Threads that race here reach the same verdict, so none has to wait.
    #[cold]
    fn check_page(&self, page: usize) -> bool {
        if self.damaged.load(Relaxed) {
            return false;
        }
        let start = self.sections[0].start + page * PAGE;
        let found = page_checksum(&self.bytes, &self.bytes[start..self.len().min(start + PAGE)]);
        let passed = found as usize == word(&self.bytes[HEADER..], page);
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

    pub fn damage(&self) -> FileError {
        FileError::unusable(&self.name, "its contents are damaged")
    }

    /// The error for damage that a read has met, once.
    pub fn take_error(&self) -> Option<FileError> {
        (self.damaged.load(Relaxed) && !self.damage_reported.swap(true, Relaxed)).then(|| self.damage())
    }
}
