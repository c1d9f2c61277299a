//! The arguments that pick a position: a FEN or a game in a file, then more moves.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::collection::{ReadingArgs, advised};
use crate::notation::list::{self, Positions};
use crate::notation::pdn::ChosenRules;
use crate::rules::{Game, Move, Rules, Variant};

#[derive(clap::Args)]
pub(super) struct PositionArgs {
    /// The position: a FEN (a name may follow it), startpos, or - to read it from standard input
    #[arg(default_value = "startpos")]
    fen: String,
    /// Moves to play first; they may be pasted with their numbers, as "1. c3-d4 f6-g5"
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
    /// The game [default: russian]
    #[arg(long, value_enum, ignore_case = true)]
    variant: Option<Variant>,
    #[command(flatten)]
    reading: ReadingArgs,
}

impl PositionArgs {
    pub fn game(&self, rules: ChosenRules) -> Result<Game> {
        self.game_in(Variant::default(), rules)
    }

    /// The game is `usual` unless the arguments or a PDN file's tags name another.
    pub fn game_in(&self, usual: Variant, rules: ChosenRules) -> Result<Game> {
        let variant = self.variant.unwrap_or(usual);
        let mut game = match &self.pdn {
            Some(path) => {
                self.recorded_game(path, variant, rules).with_context(|| path.display().to_string())?
            }
            None if self.fen == "-" => {
                piped_game(self.reading.entries(Path::new("-"), variant)?.rules(rules))?
            }
            None => Game::new(list::read_line(variant, &self.fen)?.position, rules.over(Rules::default())),
        };
        self.reading.play(&mut game, &self.moves)?;
        Ok(game)
    }

    /// The moves that these words play from the end of `game`.
    pub fn line_from(&self, game: &Game, words: &[String]) -> Result<Vec<Move>> {
        let mut line = game.clone();
        self.reading.play(&mut line, words)?;
        Ok(line.moves()[game.moves().len()..].to_vec())
    }

    /// The entries of a list, in the variant that the arguments name unless their tags name another.
    pub fn entries(&self, path: &Path) -> Result<Positions<Box<dyn Read>>> {
        self.reading.entries(path, self.variant.unwrap_or_default())
    }

    fn recorded_game(&self, path: &Path, variant: Variant, rules: ChosenRules) -> Result<Game> {
        let Some(record) = self.reading.games(path, variant)?.rules(rules).nth(self.game as usize - 1) else {
            bail!("there is no game {}", self.game);
        };
        let record = record.map_err(|error| advised(&error, &error.cause))?;
        let length = record.main.nodes.len();
        let game = record.game_at(self.ply.unwrap_or(length));
        game.with_context(|| format!("game {} has only {length} plies", self.game))
    }
}

fn piped_game(mut entries: Positions<impl Read>) -> Result<Game> {
    let record = entries.next().context("standard input holds no FEN")?.record;
    let record = record.map_err(|error| advised(&error, &error.cause))?;
    if let Some(second) = entries.next() {
        bail!("standard input must hold one position, but line {} has more", second.line);
    }
    Ok(record.game())
}
