//! The arguments that choose endgame tables, and advice on building more.

use std::path::PathBuf;
use std::sync::Arc;

use super::common::{note, open_tables};
use crate::rules::{Position, Variant};
use crate::study::lines::piece_count;
use crate::tables::Tables;

/// The most pieces whose tables an ordinary computer builds in minutes.
pub(super) const PRACTICAL_PIECES: u32 = 6;

#[derive(clap::Args)]
pub(super) struct TablesArgs {
    /// A folder of endgame tables, beside the built-in ones
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    /// Use no endgame tables
    #[arg(long, conflicts_with = "tables")]
    no_tables: bool,
}

impl TablesArgs {
    pub fn open(&self) -> Option<Arc<Tables>> {
        (!self.no_tables).then(|| open_tables(self.tables.as_deref()))
    }
}

/// Names the files in which probes have met damage.
pub(super) fn report_damage(tables: Option<&Tables>) {
    tables.into_iter().flat_map(Tables::take_errors).for_each(|error| note(format_args!("error: {error}")));
}

/// How to get the tables that would help with a position, if they are missing and not turned off.
pub(super) fn advice(tables: Option<&Tables>, position: &Position) -> Option<String> {
    let (variant, pieces) = (position.variant(), piece_count(position).min(PRACTICAL_PIECES));
    let option = if variant == Variant::default() { String::new() } else { format!(" --variant {variant}") };
    let command = format!("shashki tables build --pieces {pieces} --dir tables{option}");
    (variant.has_tables() && pieces > tables?.max_pieces(variant))
        .then(|| format!("run `{command}` once, then add `--tables tables`"))
}
