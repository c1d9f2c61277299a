//! The arguments that pick a position: a FEN or a game in a file, then more moves.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::common::VariantArg;
use super::pdn::open_input;
use crate::notation::pdn::Reader;
use crate::rules::{Game, Position, Rules};

#[derive(clap::Args)]
pub(super) struct PositionArgs {
    /// The position: a FEN, startpos, or - to read it from standard input
    #[arg(default_value = "startpos")]
    fen: String,
    /// Moves to play first
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    moves: Vec<String>,
    /// Take the position from a game in this PDN file
    #[arg(long, value_name = "FILE", conflicts_with = "fen")]
    pdn: Option<PathBuf>,
    /// Which game of the file, from 1
    #[arg(long, default_value_t = 1, requires = "pdn", value_parser = clap::value_parser!(u32).range(1..))]
    game: u32,
    /// The position after this many plies of the game [default: its last]
    #[arg(long, requires = "pdn")]
    ply: Option<usize>,
    #[command(flatten)]
    variant: VariantArg,
}

impl PositionArgs {
    pub fn game(&self, rules: Rules) -> Result<Game> {
        let mut game = match &self.pdn {
            Some(path) => self.recorded_game(path, rules).with_context(|| path.display().to_string())?,
            None => Game::new(Position::from_fen(self.variant.variant, &self.fen_text()?)?, rules),
        };
        for (index, text) in self.moves.iter().flat_map(|moves| moves.split_whitespace()).enumerate() {
            game.play_text(text).with_context(|| format!("move {}", index + 1))?;
        }
        Ok(game)
    }

    fn fen_text(&self) -> Result<String> {
        if self.fen != "-" {
            return Ok(self.fen.clone());
        }
        let mut bytes = Vec::new();
        std::io::Read::read_to_end(&mut std::io::Read::take(std::io::stdin(), 1 << 14), &mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Rules other than the default ones override the game's own.
    fn recorded_game(&self, path: &Path, rules: Rules) -> Result<Game> {
        let Some(record) = Reader::new(open_input(path)?, self.variant.variant).nth(self.game as usize - 1)
        else {
            bail!("there is no game {}", self.game);
        };
        let record = record?;
        let length = record.main.nodes.len();
        let game = record.game_at(self.ply.unwrap_or(length));
        let game = game.with_context(|| format!("game {} has only {length} plies", self.game))?;
        Ok(if rules == Rules::default() { game } else { game.under(rules) })
    }
}
