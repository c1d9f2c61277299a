//! Which table files a folder holds.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;

use super::material::{MAX_PIECES, Material};
use crate::rules::Variant;
use crate::support::format::FileError;

pub(super) fn file_names(dir: &Path) -> Result<HashSet<OsString>, FileError> {
    let names = dir.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
    names.map_err(|cause| FileError::UnreadableFolder { path: dir.into(), cause })
}

/// The most pieces of any of the variant's files among `names`, or 0.
pub(super) fn most_pieces(names: &HashSet<OsString>, variant: Variant) -> u32 {
    let is_there = |material: &Material| names.contains(&OsString::from(material.file_name(variant)));
    Material::up_to(MAX_PIECES).into_iter().filter(is_there).map(Material::pieces).max().unwrap_or(0)
}
