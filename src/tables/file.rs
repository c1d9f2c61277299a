//! The file of one slice: three sections of blocks, in [`Pages`].

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::material::Material;
use super::pages::{Pages, Source, word};
use crate::rules::Variant;
use crate::support::format::{FileError, Format};

pub(crate) const FORMAT: Format = Format { name: "endgame table", magic: *b"SHASHTBL", version: 1 };
/// The envelope, the variant, the material and the lengths of the sections.
const HEADER: usize = 16 + 1 + 4 + 3 * 4;

pub(super) struct TableFile {
    pub variant: Variant,
    pub material: Material,
    pub pages: Pages,
    sections: [Range<usize>; 3],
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
    Ok(super::pages::assemble(&FORMAT, &fields, &body))
}

impl TableFile {
    /// Maps the file for this variant and material in `dir`.
    pub fn open(dir: &Path, variant: Variant, material: Material) -> Result<TableFile, FileError> {
        let path = dir.join(material.file_name(variant));
        let open = || -> Result<TableFile> {
            let file = TableFile::parse(path.clone(), Source::map(&path)?)?;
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
        let fields = bytes.header(&FORMAT, HEADER)?;
        let material = Material([fields[1], fields[2], fields[3], fields[4]]);
        let named = |variant: &Variant| *variant as u8 == fields[0] && variant.has_tables();
        let Some(variant) = Variant::ALL.iter().copied().find(named).filter(|_| material.is_valid()) else {
            bail!("its header names an unknown game or material");
        };
        let lengths = [0, 1, 2].map(|section| word(&fields[5..], section));
        let pages = Pages::new(name, bytes, HEADER, lengths.iter().map(|&length| length as u64).sum())?;
        let mut end = 0;
        let sections = lengths.map(|length| {
            end += length;
            end - length..end
        });
        Ok(TableFile { variant, material, pages, sections })
    }

    /// One block of a section, or `None` if it is damaged.
    #[inline(always)]
    pub fn block(&self, section: usize, block: usize) -> Option<&[u8]> {
        self.block_by(section, block, Pages::read)
    }

    /// Whether a block has been read before, so that it is likely to be in memory.
    #[cfg(feature = "threads")]
    pub fn is_at_hand(&self, section: usize, block: usize) -> bool {
        self.block_by(section, block, Pages::read_at_hand).is_some()
    }

    #[inline(always)]
    fn block_by(
        &self,
        section: usize,
        block: usize,
        read: impl Fn(&Pages, Range<usize>) -> Option<&[u8]>,
    ) -> Option<&[u8]> {
        let offsets = read(&self.pages, self.within(section, 4 * block..4 * block + 8)?)?;
        read(&self.pages, self.within(section, word(offsets, 0)..word(offsets, 1))?)
    }

    /// Where a part of a section lies in the body.
    #[inline(always)]
    fn within(&self, section: usize, part: Range<usize>) -> Option<Range<usize>> {
        let Range { start, end } = self.sections[section];
        let fits = part.start <= part.end && part.end <= end - start;
        if fits { Some(start + part.start..start + part.end) } else { self.pages.fail() }
    }
}
