//! The arguments that choose openings: a list, and a position with moves.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use crate::cli::collection::{self, ReadingArgs};
use crate::cli::common::note;
use crate::notation::list::{Entry, read_line};
use crate::notation::pdn::FirstPly;
use crate::rules::{Game, Position, Variant};
use crate::study::lines::numbered;

pub(super) const MAX_OPENINGS: usize = 200_000;

#[derive(clap::Args)]
pub(super) struct OpeningsArgs {
    /// The openings: a FEN and a name a line, or PDN games, whose last positions count; - is standard input
    #[arg(long, value_name = "LIST")]
    openings: Option<PathBuf>,
    /// An opening's position [default: the start, if nothing else is named]
    #[arg(long)]
    fen: Option<String>,
    /// Moves to play from that position; they may be pasted with their numbers, as "1. c3-d4 f6-g5"
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    moves: Vec<String>,
    /// The game [default: the book's, or russian]
    #[arg(long, value_enum, ignore_case = true)]
    pub variant: Option<Variant>,
    #[command(flatten)]
    pub reading: ReadingArgs,
}

pub(super) struct Opening {
    pub name: String,
    pub position: Position,
    /// Where the numbering of its moves starts.
    pub first: FirstPly,
}

/// An entry of a list that cannot be used. It has been reported.
pub(super) struct BadOpening {
    pub name: String,
    pub line: u64,
    pub error: String,
}

impl Opening {
    fn after(game: &Game, first: FirstPly, name: String) -> Opening {
        let name = match (name.as_str(), game.moves()) {
            ("" | "?", []) if *game.start() == Position::start(game.variant()) => "The start".to_owned(),
            ("" | "?", []) => game.position().to_string(),
            ("" | "?", moves) => numbered(first, 0, moves),
            _ => name,
        };
        Opening { name, position: *game.position(), first: FirstPly(first.0 + game.moves().len()) }
    }
}

impl OpeningsArgs {
    pub fn list(&self) -> Option<&Path> {
        self.openings.as_deref()
    }

    /// The list's, and then the position's. With `or_start`, naming nothing means the start position.
    pub fn read(&self, variant: Variant, or_start: bool) -> Result<Vec<Result<Opening, BadOpening>>> {
        let mut openings =
            self.list().map(|path| self.read_list(path, variant)).transpose()?.unwrap_or_default();
        if self.fen.is_some() || !self.moves.is_empty() || or_start && self.openings.is_none() {
            let named = read_line(variant, self.fen.as_deref().unwrap_or("startpos")).context("--fen")?;
            let mut game = Game::from(named.position);
            self.reading.play(&mut game, &self.moves)?;
            openings.push(Ok(Opening::after(&game, named.position.side().into(), named.name)));
        }
        Ok(openings)
    }

    fn read_list(&self, path: &Path, variant: Variant) -> Result<Vec<Result<Opening, BadOpening>>> {
        let opening = |Entry { line, name, record, .. }: Entry| {
            let record =
                record.map_err(|error| collection::advised(&error, &error.cause)).and_then(|record| {
                    let own = record.start.variant();
                    (own == variant)
                        .then_some(record)
                        .ok_or(anyhow!("line {line}: it is {own}, not {variant}; see --variant"))
                });
            match record {
                Ok(record) => Ok(Opening::after(&record.game(), record.first_ply(), name)),
                Err(error) => {
                    note(format_args!("error: {}: {error}", path.display()));
                    Err(BadOpening { name, line, error: error.to_string() })
                }
            }
        };
        let mut entries = self.reading.entries(path, variant)?;
        let openings: Vec<_> = entries.by_ref().take(MAX_OPENINGS + 1).map(opening).collect();
        collection::note_doubts(path, &entries);
        ensure!(!openings.is_empty(), "{} holds no openings", path.display());
        ensure!(openings.len() <= MAX_OPENINGS, "{} has more than {MAX_OPENINGS} openings", path.display());
        Ok(openings)
    }
}
