//! Havens: positions just beyond the tables in which one side, the holder, is proved not to lose.
//!
//! They cover only what proofs mostly meet: pieces that have not come far, no king but the holder's on the
//! rank where it was made, and a holder with no fewer pieces. `docs/proofs.md` describes them.

#[cfg(feature = "cli")]
mod closure;
#[cfg(feature = "cli")]
mod fill;
mod index;
#[cfg(feature = "cli")]
mod making;
#[cfg(feature = "cli")]
mod rows;
#[cfg(all(test, feature = "cli"))]
mod tests;

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, ensure};

use super::pages::{Pages, Source};
use crate::rules::{Board, Color, Variant};
use crate::support::format::{FileError, Format};
pub(crate) use index::MOST_PIECES;
use index::{Formations, Layout};
#[cfg(feature = "cli")]
pub(crate) use making::HavenJob;

const FORMAT: Format = Format { name: "haven", magic: *b"SHASHHVN", version: 1 };
/// The envelope and [`Label::fields`].
const HEADER: usize = 16 + 4;
const SIDE_PLACES: usize = MOST_PIECES as usize;

/// Says which file it is.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Label {
    variant: Variant,
    /// The most pieces of the tables that it rests on.
    reach: u32,
    /// The pieces of the holder, and of the attacker.
    sides: [u32; 2],
}

impl Label {
    fn all_with(variant: Variant, reach: u32, pieces: u32) -> impl Iterator<Item = Label> {
        (1..=pieces / 2).map(move |attacker| Label { variant, reach, sides: [pieces - attacker, attacker] })
    }

    fn file_name(self) -> String {
        let Label { variant, reach, sides: [holder, attacker] } = self;
        format!("{variant}-{holder}v{attacker}-on-{reach}.haven")
    }

    fn fields(self) -> [u8; 4] {
        [self.variant as u8, self.reach as u8, self.sides[0] as u8, self.sides[1] as u8]
    }
}

/// The most pieces up to which `names` has every file that rests on the tables of `reach` pieces.
fn whole_pieces(names: &HashSet<OsString>, variant: Variant, reach: u32) -> Option<u32> {
    let is_there = |label: Label| names.contains(&OsString::from(label.file_name()));
    (reach + 1..=MOST_PIECES)
        .take_while(|&pieces| Label::all_with(variant, reach, pieces).all(is_there))
        .last()
}

/// Two bits for each pair of formations: the first with the attacker to move.
struct Haven {
    layout: Layout,
    pages: Pages,
}

/// The havens of one game that rest on one set of tables.
pub(crate) struct Havens {
    /// The most pieces of those tables.
    pub reach: u32,
    /// Every file is there up to this many pieces.
    pub pieces: u32,
    formations: Formations,
    /// By the holder's pieces, and then the attacker's.
    files: Vec<[Option<Box<Haven>>; SIDE_PLACES]>,
}

impl Havens {
    fn empty(variant: Variant, reach: u32) -> Havens {
        let files = std::iter::repeat_with(Default::default).take(SIDE_PLACES).collect();
        Havens { reach, pieces: reach, formations: Formations::new(&variant.spec().geometry), files }
    }

    /// Those among the `names` in `dir`, for as many pieces as have all their files.
    pub(super) fn found_in(
        dir: &Path,
        names: &HashSet<OsString>,
        variant: Variant,
        reach: u32,
        errors: &mut Vec<FileError>,
    ) -> Option<Havens> {
        let most = whole_pieces(names, variant, reach)?;
        let mut havens = Havens::empty(variant, reach);
        let opened = (reach + 1..=most).try_for_each(|pieces| {
            for label in Label::all_with(variant, reach, pieces) {
                havens.insert(label, havens.open(dir, label)?);
            }
            havens.pieces = pieces;
            Ok(())
        });
        errors.extend(opened.err());
        (havens.pieces > reach).then_some(havens)
    }

    fn open(&self, dir: &Path, label: Label) -> Result<Haven, FileError> {
        let (path, layout) = (dir.join(label.file_name()), Layout::new(&self.formations, label.sides));
        let open = || -> Result<Pages> {
            let bytes = Source::map(&path)?;
            ensure!(bytes.header(&FORMAT, HEADER)? == label.fields(), "it holds another haven");
            Pages::new(path.clone(), bytes, HEADER, layout.bytes)
        };
        Ok(Haven { pages: open().map_err(|cause| FileError::unusable(&path, cause))?, layout })
    }

    fn insert(&mut self, Label { sides: [holder, attacker], .. }: Label, haven: Haven) {
        self.files[holder as usize][attacker as usize] = Some(Box::new(haven));
    }

    #[inline(always)]
    fn file(&self, [holder, attacker]: [u32; 2]) -> Option<&Haven> {
        self.files.get(holder as usize)?.get(attacker as usize)?.as_deref()
    }

    pub(super) fn pages(&self) -> impl Iterator<Item = &Pages> {
        self.files.iter().flatten().flatten().map(|haven| &haven.pages)
    }

    /// Whether `holder` is proved not to lose. `None` says that no file has a bit for the position, or that
    /// the bit is damaged. The board must be one of their game.
    #[inline(always)]
    pub fn hold<B: Board>(&self, board: &B, holder: Color) -> Option<bool> {
        let (geometry, own, other) = (&B::SPEC.geometry, board.tops().of(holder), board.tops().of(!holder));
        let haven = self.file([own.count_ones(), other.count_ones()])?;
        let has_other_king = board.tops().kings != own & geometry.crowning_rank(holder);
        let (own, other) = if holder == Color::White {
            (own, geometry.half_turn(other))
        } else {
            (geometry.half_turn(own), other)
        };
        let (own, other, layout) = (self.formations.place(own), self.formations.place(other), &haven.layout);
        if has_other_king || own.steps + other.steps > layout.most_steps {
            return None;
        }
        let (byte, bit) = index::cell(layout.column(other), board.side() == holder);
        let byte = layout.row(own).start + byte;
        Some(haven.pages.read(byte..byte + 1)?[0] & bit != 0)
    }
}
