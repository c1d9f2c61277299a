//! The three kinds of book file, told apart by how they start.

use std::borrow::Cow;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::format::{FORMAT, MAX_FILE_SIZE};
use super::known::Known;
use super::packed::Packed;
#[cfg(feature = "cli")]
use super::store::Reader;
use super::weighted::Weighted;
use crate::rules::{Position, Variant};
use crate::support::format::{FileError, load};

pub(super) enum Source {
    Weighted(Weighted),
    Packed(Packed),
    #[cfg(feature = "cli")]
    Grown(Reader),
}

impl Source {
    /// Unless it `verifies`, a large grown book is checked only as far as it is read.
    #[cfg_attr(not(feature = "cli"), allow(unused_variables))]
    pub fn load(path: &Path, verifies: bool) -> Result<Source, FileError> {
        #[cfg(feature = "cli")]
        if crate::support::database::is_database(path) {
            return Reader::open(path, verifies)
                .map(Source::Grown)
                .map_err(|cause| FileError::unusable(path, cause));
        }
        load(path, MAX_FILE_SIZE, |bytes| Source::read(bytes, |payload| payload.to_vec().into()))
    }

    /// `keep` makes the payload last, if it is needed.
    pub fn read<'a>(bytes: &'a [u8], keep: impl FnOnce(&'a [u8]) -> Cow<'static, [u8]>) -> Result<Source> {
        ensure!(!bytes.starts_with(b"redb"), "this build reads a grown book only after `shashki book pack`");
        match FORMAT.open_any(bytes)? {
            (Weighted::VERSION, payload) => Weighted::read(payload).map(Source::Weighted),
            (_, payload) => Packed::read(keep(payload)).map(Source::Packed),
        }
    }

    pub fn variant(&self) -> Variant {
        match self {
            Source::Weighted(book) => book.variant,
            Source::Packed(book) => book.variant,
            #[cfg(feature = "cli")]
            Source::Grown(book) => book.about.variant,
        }
    }

    pub fn get(&self, position: &Position) -> Result<Option<Known>> {
        match self {
            Source::Weighted(book) => Ok(book.get(position)),
            Source::Packed(book) => {
                Known::graded(position, book.margin, |key| Ok(book.get(key))).context("cannot use the book")
            }
            #[cfg(feature = "cli")]
            Source::Grown(book) => {
                book.get(position).with_context(|| format!("cannot use {}", book.path.display()))
            }
        }
    }
}
