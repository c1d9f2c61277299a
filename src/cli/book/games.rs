//! The games of a player, for growing a book below them and for the report on an opponent.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::cli::collection::{self, ReadingArgs};
use crate::cli::common::note;
use crate::cli::filter::note_players;
use crate::notation::pdn::Record;
use crate::rules::Variant;
use crate::study::Filter;

pub(super) const DEFAULT_PLIES: u8 = 20;

/// Variations can be nested only so deep in PDN.
pub(super) fn plies() -> clap::builder::RangedI64ValueParser<u8> {
    clap::value_parser!(u8).range(1..=40)
}

/// Visits the games of one variant that pass the filter, of which there must be one. It tells whether
/// every game could be read.
pub(super) fn for_each(
    files: &[PathBuf],
    reading: &ReadingArgs,
    (filter, variant): (&Filter, Variant),
    mut visit: impl FnMut(&Record) -> Result<()>,
) -> Result<bool> {
    let (mut all_good, mut taken, mut foreign) = (true, 0u64, 0u64);
    for path in files {
        for game in reading.games(path, variant)? {
            match game {
                Ok(record) if !filter.accepts(&record) => {}
                Ok(record) if record.start.variant() != variant => foreign += 1,
                Ok(record) => {
                    taken += 1;
                    visit(&record)?;
                }
                Err(error) => {
                    all_good = false;
                    note(collection::complaint(path, &error));
                }
            }
        }
    }
    note_players(filter);
    if foreign > 0 {
        note(format_args!(
            "Games left out because they are not {variant}: {foreign}. --variant chooses another."
        ));
    }
    ensure!(taken > 0, "no game is of the kind asked for");
    Ok(all_good)
}
