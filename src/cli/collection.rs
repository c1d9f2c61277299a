//! Reading the games of a file for a command that goes on past bad ones.

use std::fmt::Display;
use std::io::Read;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Result, anyhow};

use super::common::{BallotsArg, EncodingArg, note};
use super::pdn::open_input;
use crate::notation::list::Positions;
use crate::notation::pdn::{Cause, Encoding, PdnError, Reader, play_line};
use crate::rules::{Game, Variant};
use crate::support::lock::lock;

#[derive(clap::Args)]
pub(super) struct ReadingArgs {
    #[command(flatten)]
    text: EncodingArg,
    #[command(flatten)]
    ballots: BallotsArg,
}

impl ReadingArgs {
    pub fn games(&self, path: &Path, variant: Variant) -> Result<Reader<Box<dyn Read>>> {
        let reader = Reader::new(open_input(path)?, variant).on_detection(note_encoding(path));
        Ok(reader.encoding(self.text.encoding).flying_ballots(self.ballots.flying_ballots))
    }

    pub fn entries(&self, path: &Path, variant: Variant) -> Result<Positions<Box<dyn Read>>> {
        let entries = Positions::new(open_input(path)?, variant).on_detection(note_encoding(path));
        Ok(entries.encoding(self.text.encoding).flying_ballots(self.ballots.flying_ballots))
    }

    /// Plays the words of `--moves`.
    pub fn play(&self, game: &mut Game, moves: &[String]) -> Result<()> {
        let played = play_line(game, &moves.join(" "), self.ballots.flying_ballots);
        played.map_err(|error| advised(&error, &error.cause))
    }
}

/// An error with the flag that would help, if there is one.
pub(super) fn advised(error: &impl Display, cause: &Cause) -> anyhow::Error {
    anyhow!("{error}{}", cause.advice())
}

/// The line for standard error about a bad game.
pub(super) fn complaint(path: &Path, error: &PdnError) -> String {
    format!("error: {}: {error}{}", path.display(), error.cause.advice())
}

/// Names the encoding that a file is read in, once, though counting its games opens it again.
pub(super) fn note_encoding(path: &Path) -> impl Fn(Encoding) + use<> {
    static LAST: Mutex<String> = Mutex::new(String::new());
    let path = path.display().to_string();
    move |encoding| {
        if std::mem::replace(&mut *lock(&LAST), path.clone()) != path {
            note(format_args!("{path}: read as {encoding}; if letters come out wrong, use --encoding"));
        }
    }
}

/// A mistyped first entry looks like a title, and an expectation without its keyword like a name.
pub(super) fn note_doubts(path: &Path, entries: &Positions<impl Read>) {
    entries.doubts().iter().for_each(|doubt| note(format_args!("{}: {doubt}", path.display())));
}
