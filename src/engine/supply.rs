//! Takes the files of `nets/` from a page, as WebAssembly does not embed them.

use anyhow::{Result, ensure};

use crate::book::{self, Book};
use crate::eval::Network;
use crate::support::format::FileError;
use crate::support::shipped::supplied;
use crate::tables::{self, Tables};

/// Installs a network, a book or `russian.tables` as the built-in one, telling them apart by
/// their first bytes. A game cannot be searched before its network is supplied. A book can wait
/// until it is wanted: see [`Book::built_in_for`].
pub fn supply(bytes: Vec<u8>) -> Result<(), FileError> {
    let bytes: &'static [u8] = bytes.leak();
    let name = name_of(bytes).map_err(|cause| FileError::unusable("the supplied file", cause))?;
    supplied::add(name, bytes);
    Ok(())
}

fn name_of(bytes: &'static [u8]) -> Result<String> {
    if bytes.starts_with(&book::FORMAT.magic) {
        Ok(format!("{}.book", Book::from_static(bytes)?.variant()))
    } else if bytes.starts_with(&tables::FORMAT.magic) {
        ensure!(Tables::joined(bytes).1.is_empty(), "the tables are damaged or cut short");
        Ok("russian.tables".into())
    } else {
        Ok(format!("{}.net", Network::from_bytes(bytes)?.variant))
    }
}
