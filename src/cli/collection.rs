//! Reading the games of a file for a command that goes on past bad ones.

use std::io::Read;
use std::path::Path;

use anyhow::Result;

use super::common::{BallotsArg, EncodingArg, note};
use super::pdn::open_input;
use crate::notation::list::Positions;
use crate::notation::pdn::{PdnError, Reader};
use crate::rules::Variant;

#[derive(clap::Args)]
pub(super) struct ReadingArgs {
    #[command(flatten)]
    text: EncodingArg,
    #[command(flatten)]
    ballots: BallotsArg,
}

impl ReadingArgs {
    pub fn games(&self, path: &Path, variant: Variant) -> Result<Reader<Box<dyn Read>>> {
        let reader = Reader::new(open_input(path)?, variant);
        Ok(reader.encoding(self.text.encoding).flying_ballots(self.ballots.flying_ballots))
    }

    pub fn entries(&self, path: &Path, variant: Variant) -> Result<Positions<Box<dyn Read>>> {
        let entries = Positions::new(open_input(path)?, variant);
        Ok(entries.encoding(self.text.encoding).flying_ballots(self.ballots.flying_ballots))
    }
}

/// The line for standard error about a bad game.
pub(super) fn complaint(path: &Path, error: &PdnError) -> String {
    format!("error: {}: {error}{}", path.display(), error.cause.advice())
}

/// A first entry that is badly mistyped looks like a title, so passing over one is worth a word.
pub(super) fn note_title(path: &Path, entries: &Positions<impl Read>) {
    if let Some(line) = entries.title() {
        note(format_args!("{}: line {line} was taken for a title", path.display()));
    }
}
