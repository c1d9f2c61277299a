//! The starts of games: from PDN, or from a list of FENs.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};

use crate::notation::pdn::Reader;
use crate::notation::pdn::text::TextLines;
use crate::notation::quoted;
use crate::rules::{Game, Move, Position, Rules, Variant};

/// In bytes.
const MAX_FILE: usize = 256 << 20;

pub(super) struct Opening {
    pub name: String,
    start: Position,
    moves: Vec<Move>,
}

impl Opening {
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
        let text = decoded(input)?;
        let openings = if is_fen_list(&text, variant) {
            from_fens(&text, variant, rules)?
        } else {
            from_pdn(&text, variant, rules, plies)?
        };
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

/// The text with `#` lines emptied, so that line numbers hold.
fn decoded(input: impl Read) -> Result<String> {
    let mut lines = TextLines::new(input)?;
    let (mut text, mut line) = (String::new(), String::new());
    while lines.read(&mut line).with_context(|| format!("line {}", lines.number()))? {
        let is_comment = line.trim_start().starts_with('#') && !line.contains('}');
        text.extend([if is_comment { "" } else { line.trim_end() }, "\n"]);
        ensure!(text.len() <= MAX_FILE, "it is larger than the limit of {MAX_FILE} bytes");
    }
    Ok(text)
}

/// A list has FENs that stand bare before any tag or comment, or FEN tags with no moves after them.
fn is_fen_list(text: &str, variant: Variant) -> bool {
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    let has_moves = |line: &str| {
        let rest = split_name(line).1.trim_start();
        rest.starts_with(['[', '{', '*'])
            || rest.split_once('.').is_some_and(|(number, _)| number.parse::<u16>().is_ok())
            || Reader::new(line.as_bytes(), variant).flatten().any(|game| !game.main.nodes.is_empty())
    };
    match lines().find(|line| starts_with_fen(line) || line.starts_with('[') || line.contains('{')) {
        Some(first) if first.starts_with('[') => {
            lines().all(|line| starts_with_fen(line) && !has_moves(line))
        }
        first => first.is_some_and(starts_with_fen),
    }
}

fn starts_with_fen(line: &str) -> bool {
    let start: String = line.chars().filter(|&sign| sign != '"' && !sign.is_whitespace()).take(8).collect();
    ["w:", "b:", "в:", "[fen", "startpos"].iter().any(|prefix| start.to_lowercase().starts_with(prefix))
}

fn from_fens(text: &str, variant: Variant, rules: Rules) -> Result<Vec<Opening>> {
    let has_content = |line: &str| line.contains(|sign: char| !sign.is_whitespace() && !",;".contains(sign));
    let lines = text.lines().map(str::trim).zip(1u64..).filter(|(line, _)| has_content(line));
    let is_title =
        |line: &str| !(starts_with_fen(line) || line.matches(':').count() >= 2 && line.contains(":B"));
    let read = |line| {
        let (fen, name) = split_name(line);
        let name = name.trim_matches(|sign: char| sign.is_whitespace() || ";,\"".contains(sign));
        let first_word = name.split([' ', ',', ';', '\t']).next().unwrap_or_default();
        let is_square = matches!(first_word.trim_start_matches('K').as_bytes(), [b'a'..=b'k', b'1'..=b'8']);
        ensure!(!is_square, "the name starts with the square {first_word}; is a comma missing in the FEN?");
        Opening { name: name.into(), start: Position::from_fen(variant, fen)?, moves: Vec::new() }
            .checked(rules)
    };
    lines
        .skip_while(|(line, _)| is_title(line))
        .map(|(line, number)| read(line).with_context(|| format!("line {number}")))
        .collect()
}

/// A FEN may hold spaces, so it ends only at one where it cannot go on.
fn split_name(line: &str) -> (&str, &str) {
    let closing = [('[', ']'), ('"', '"')].into_iter().find(|(open, _)| line.starts_with(*open));
    if let Some(end) = closing.and_then(|(_, close)| line[1..].find(close)) {
        return line.split_at(end + 2);
    }
    let ends_fen = |&(at, gap): &(usize, &str)| {
        let (fen, rest) = (line[..at].trim_end(), line[at..].trim_start());
        let is_square = |word: &str| word.len() <= 5 && word.ends_with(|last: char| last.is_ascii_digit());
        let awaits_piece =
            fen.ends_with(['W', 'B', 'K']) && rest.split([' ', ',']).next().is_some_and(is_square);
        let goes_on = fen.ends_with([',', ':']) || rest.starts_with([',', ':', '.']) || awaits_piece;
        gap == ";" || fen == "startpos" || fen.matches(':').count() >= 2 && !goes_on
    };
    let mut gaps = line.match_indices(|sign: char| sign.is_whitespace() || sign == ';');
    line.split_at(gaps.find(ends_fen).map_or(line.len(), |(at, _)| at))
}

fn from_pdn(text: &str, variant: Variant, rules: Rules, plies: Option<usize>) -> Result<Vec<Opening>> {
    let mut openings = Vec::new();
    for (record, number) in Reader::new(text.as_bytes(), variant).zip(1u64..) {
        let mut record = record?;
        let found = record.start.variant();
        ensure!(found == variant, "game {number} is {found}, but the match is {variant}; see --variant");
        record.main.nodes.truncate(plies.unwrap_or(usize::MAX));
        let name = record.tag("Opening").or(record.tag("Event")).unwrap_or_default().to_owned();
        let place = || format!("game {number} {} (--opening-plies cuts games short)", quoted(&name));
        // Vigman's pieces leave the board by the draw rules, so its moves hold under their own only.
        ensure!(
            variant.lanes() == 1 || record.rules == rules,
            "game {number} has other rules than the match"
        );
        let moves = record.main.nodes.iter().map(|node| node.mv).collect();
        openings.push(
            Opening { name: name.clone(), start: record.start, moves }.checked(rules).with_context(place)?,
        );
    }
    Ok(openings)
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
