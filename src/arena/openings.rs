//! The starts of games: from PDN, or from a list of FENs.

use std::io::Read;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::notation::list::{Entry, Positions};
use crate::notation::quoted;
use crate::rules::{Game, Move, Position, Rules, Variant};

const MAX_OPENINGS: usize = 4_000_000;

pub(super) struct Opening {
    pub name: String,
    start: Position,
    moves: Vec<Move>,
}

impl Opening {
    fn of(entry: Entry, variant: Variant, rules: Rules, plies: Option<usize>) -> Result<Opening> {
        let record = entry.record.map_err(|error| anyhow!("{error}{}", error.cause.advice()))?;
        let moves = record.main.moves().take(plies.unwrap_or(usize::MAX)).collect();
        let opening = Opening { name: entry.name, start: record.start, moves };
        let Some(number) = entry.game else {
            return opening.checked(rules).with_context(|| format!("line {}", entry.line));
        };
        let found = record.start.variant();
        ensure!(found == variant, "game {number} is {found}, but the match is {variant}; see --variant");
        // Vigman's pieces leave the board by the draw rules, so its moves hold under their own only.
        ensure!(
            !variant.is_doubled() || record.rules == rules,
            "game {number} has other rules than the match"
        );
        let place = format!("game {number} {} (--opening-plies cuts games short)", quoted(&opening.name));
        opening.checked(rules).context(place)
    }

    pub fn game(&self, rules: Rules) -> Game {
        let mut game = Game::new(self.start, rules);
        self.moves.iter().for_each(|mv| game.play(mv));
        game
    }

    fn checked(self, rules: Rules) -> Result<Opening> {
        match self.game(rules).outcome() {
            Some(outcome) => bail!("the game is already over: {}", outcome.reason()),
            None => Ok(self),
        }
    }
}

/// One opening or more.
pub(crate) struct Openings(Vec<Opening>);

impl Openings {
    /// Reads either format. Games in PDN are cut after `plies`.
    pub fn read(input: impl Read, variant: Variant, rules: Rules, plies: Option<usize>) -> Result<Openings> {
        Openings::from_list(Positions::new(input, variant), rules, plies)
    }

    /// As [`Openings::read`], from a list that may have its own encoding or flying ballots.
    pub fn from_list(list: Positions<impl Read>, rules: Rules, plies: Option<usize>) -> Result<Openings> {
        let variant = list.variant();
        let read = |entry| Opening::of(entry, variant, rules, plies);
        let openings: Vec<_> = list.take(MAX_OPENINGS + 1).map(read).collect::<Result<_>>()?;
        ensure!(openings.len() <= MAX_OPENINGS, "there are more than {MAX_OPENINGS} openings in it");
        ensure!(!openings.is_empty(), "there are no openings in it");
        Ok(Openings(openings))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn shuffle(&mut self, seed: u64) {
        // Drawing 64-bit numbers gives every platform the same order.
        let mut random = fastrand::Rng::with_seed(seed);
        for last in (1..self.0.len()).rev() {
            self.0.swap(last, random.u64(..=last as u64) as usize);
        }
    }

    /// The list starts again when it runs out.
    pub(super) fn of_round(&self, round: u64) -> &Opening {
        &self.0[(round % self.0.len() as u64) as usize]
    }

    /// Changes with any position, move or the order.
    pub(super) fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        for opening in &self.0 {
            hasher.update(format!("\n{}", opening.start).as_bytes());
            opening.moves.iter().for_each(|mv| hasher.update(format!(" {mv}").as_bytes()));
        }
        hasher.finalize()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>> {
        let openings = Openings::read(text.as_bytes(), Variant::Russian, Rules::default(), Some(1))?;
        let describe =
            |opening: &Opening| format!("{}|{}", opening.game(Rules::default()).position(), opening.name);
        Ok(openings.0.iter().map(describe).collect())
    }

    #[test]
    fn a_name_is_told_from_a_fen_with_spaces() {
        for line in [
            "W:Wa1,c3:Bh6,b8 1-I: cd4",
            "My openings\n# a comment\n\nW : W a1, c3 : B h6 , b8.\t1-I: cd4",
            "[FEN \"W:Wa1,c3:Bh6,b8\"] 1-I: cd4",
            "\"W:W29,22:B12,1\";\"1-I: cd4\"",
        ] {
            assert_eq!(read(line).unwrap(), ["W:Wa1,c3:Bh6,b8|1-I: cd4"], "{line}");
        }
    }

    #[test]
    fn games_are_cut_short() {
        let text = "[Opening \"x\"]\n[FEN \"W:Wc3:Bb8\"]\n1. c3-d4 b8-a7 *";
        assert_eq!(read(text).unwrap(), ["B:Wd4:Bb8|x"]);
        assert_eq!(read("[FEN \"W:Wc3:Bb8\"] c3-d4").unwrap(), ["B:Wd4:Bb8|"]);
    }

    #[test]
    fn a_bad_opening_is_named() {
        for (text, cause) in [
            ("W:Wc3:Bb8\nW:Wc3:Bb8, h9 name", "line 2: bad FEN: h9 is off the board"),
            ("X:Wc3:Bb8\nW:Wc3:Bb8", "line 1: bad FEN"),
            ("W:Wc3:Bb8 d8", "is a comma missing"),
            ("B:Wc5:B", "line 1: the game is already over"),
            ("[GameType \"26\"] 1. c3-d4 *", "game 1 is brazilian"),
            ("# nothing", "no openings"),
        ] {
            let error = format!("{:#}", read(text).unwrap_err());
            assert!(error.contains(cause), "{error}");
        }
    }
}
