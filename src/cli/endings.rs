//! The arguments that choose endgame tables, and advice on building more.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::common::note;
use crate::rules::{Game, Position, Variant};
use crate::study::lines::piece_count;
use crate::support::interrupt;
use crate::tables::Tables;
use crate::tables::stock::Stock;

/// The most pieces whose tables an ordinary computer builds in minutes.
pub(super) const PRACTICAL_PIECES: u32 = 6;

#[derive(clap::Args)]
pub(super) struct TablesArgs {
    /// A folder of endgame tables [default: the data folder's, which are built on first use]
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    /// Use no endgame tables
    #[arg(long, conflicts_with = "tables")]
    no_tables: bool,
}

impl TablesArgs {
    pub fn open(&self) -> Result<Endings> {
        Ok(Endings((!self.no_tables).then(|| Stock::open(self.tables.as_deref(), note)).transpose()?))
    }
}

/// The tables of a study command, unless they are turned off.
pub(super) struct Endings(pub Option<Stock>);

impl Endings {
    pub fn at_hand(&self) -> Option<Arc<Tables>> {
        self.0.as_ref().map(Stock::at_hand)
    }

    /// Whether [`Endings::for_game`] will take a while.
    pub fn must_be_built(&self, game: &Game) -> bool {
        self.0.as_ref().is_some_and(|stock| stock.lacks(game))
    }

    /// Builds what is missing for the game's position first, until Ctrl-C.
    pub fn for_game(&self, game: &Game) -> Option<Arc<Tables>> {
        self.0.as_ref().map(|stock| stock.for_game(game, &|| interrupt::catch().load(Relaxed)))
    }

    /// Names the files in which probes have met damage.
    pub fn report_damage(&self) {
        let errors = self.at_hand().into_iter().flat_map(|tables| tables.take_errors());
        errors.for_each(|error| note(format_args!("error: {error}")));
    }

    /// How to get the tables that would help with a position, if they are missing and not turned off.
    pub fn advice(&self, position: &Position) -> Option<String> {
        let (variant, pieces) = (position.variant(), piece_count(position).min(PRACTICAL_PIECES));
        let stock = self
            .0
            .as_ref()
            .filter(|stock| variant.has_tables() && pieces > stock.at_hand().max_pieces(variant))?;
        let game =
            if variant == Variant::default() { String::new() } else { format!(" --variant {variant}") };
        let folder =
            stock.folder.as_ref().map(|dir| format!(" --tables {}", dir.display())).unwrap_or_default();
        Some(format!("run `shashki tables build --pieces {pieces}{game}{folder}` once"))
    }
}

/// The built-in tables and those in `folder`, or without one the usual ones. Nothing is built.
pub(super) fn open_tables(folder: Option<&Path>) -> Result<Arc<Tables>> {
    Ok(Stock::open(folder, note)?.at_hand())
}
