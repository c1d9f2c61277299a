//! Hub's positions and moves, in either of the numberings that clients use.

use anyhow::{Context, Result, bail, ensure};

use crate::notation::quoted;
use crate::rules::{Color, Game, Move, Piece, Position, Route, Square, Tower, Variant};

/// Where square 1 is. Both count each rank from the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Numbering {
    FromB8,
    FromA1,
}

impl Numbering {
    /// `None` for `auto`.
    pub fn named(name: &str) -> Result<Option<Numbering>> {
        match name {
            "auto" => Ok(None),
            "b8" => Ok(Some(Numbering::FromB8)),
            "a1" => Ok(Some(Numbering::FromA1)),
            _ => bail!("numbering takes auto, b8 or a1, not {}", quoted(name)),
        }
    }

    pub fn other(self) -> Numbering {
        if self == Numbering::FromB8 { Numbering::FromA1 } else { Numbering::FromB8 }
    }

    /// The dark squares in order.
    pub fn squares(self, variant: Variant) -> impl Iterator<Item = Square> {
        let geometry = &variant.spec().geometry;
        let rank = move |row| if self == Numbering::FromA1 { row } else { geometry.ranks - 1 - row };
        (0..geometry.ranks)
            .flat_map(move |row| (0..geometry.files).map(move |file| Square::new(file, rank(row))))
            .filter(|square| square.is_dark())
    }
}

/// Reads the side to move and a letter for each square from the top left. Without a text it is the
/// start position. A FEN is read too, since the letters cannot describe towers or Vigman's board.
pub(super) fn position(variant: Variant, text: Option<&str>) -> Result<Position> {
    let Some(text) = text else { return Ok(Position::start(variant)) };
    if text.contains(':') {
        return Ok(Position::from_fen(variant, text)?);
    }
    ensure!(!variant.is_doubled(), "a position of {variant} must be given as a FEN");
    let squares: Vec<_> = Numbering::FromB8.squares(variant).collect();
    let mut letters = text.chars();
    let side = match letters.next() {
        Some('W') => Color::White,
        Some('B') => Color::Black,
        _ => bail!("a position starts with W or B, not {}", quoted(text)),
    };
    let found = letters.clone().count();
    ensure!(found == squares.len(), "a position of {variant} has {} squares, not {found}", squares.len());
    let mut towers = Vec::new();
    for (square, letter) in squares.into_iter().zip(letters).filter(|&(_, letter)| letter != 'e') {
        let piece = Piece::from_letter(letter)
            .with_context(|| format!("{letter:?} on {square} is not w, b, W, B or e"))?;
        towers.push((square, Tower::single(piece)));
    }
    Ok(Position::from_towers(variant, side, &towers)?)
}

#[derive(Clone, Copy)]
pub(crate) struct Notation {
    pub variant: Variant,
    pub numbering: Numbering,
}

impl Notation {
    /// Numbers cannot tell apart the routes of a tower, nor name Vigman's light squares.
    pub fn uses_numbers(self) -> bool {
        !self.variant.spec().towers && !self.variant.is_doubled()
    }

    fn number(self, square: Square) -> usize {
        self.numbering.squares(self.variant).position(|other| other == square).map_or(0, |index| index + 1)
    }

    /// The start, the end, and the victims in ascending order.
    fn numbers(self, route: &Route) -> Vec<usize> {
        let mut numbers: Vec<_> =
            [route.start(), route.end()].iter().chain(route.victims()).map(|&at| self.number(at)).collect();
        numbers[2..].sort_unstable();
        numbers
    }

    pub fn write(self, mv: &Move) -> String {
        match mv.routes().next().filter(|_| self.uses_numbers()) {
            Some(route) => {
                let numbers: Vec<_> = self.numbers(route).iter().map(usize::to_string).collect();
                numbers.join(if route.is_capture() { "x" } else { "-" })
            }
            None => mv.to_string(),
        }
    }

    pub fn play(self, game: &mut Game, text: &str) -> Result<()> {
        let numbers =
            text.split(['-', 'x']).map(|number| number.parse().ok()).collect::<Option<Vec<usize>>>();
        let Some(mut numbers) = numbers.filter(|numbers| numbers.len() >= 2 && self.uses_numbers()) else {
            return Ok(game.play_text(text).map(drop)?);
        };
        numbers[2..].sort_unstable();
        let legal = game.position().moves();
        let fits = |mv: &&Move| {
            let own = mv.routes().flat_map(|route| self.numbers(route)).collect::<Vec<_>>();
            own == numbers || own[..2] == numbers
        };
        let listed =
            |moves: Vec<&Move>| moves.into_iter().map(|mv| self.write(mv)).collect::<Vec<_>>().join(", ");
        let fitting: Vec<_> = legal.iter().filter(fits).collect();
        match fitting[..] {
            [] if legal.first().is_some_and(Move::is_capture) => {
                bail!(
                    "illegal move {}: a capture is compulsory: {}",
                    quoted(text),
                    listed(legal.iter().collect())
                )
            }
            [] => {
                bail!("illegal move {}: the legal ones are {}", quoted(text), listed(legal.iter().collect()))
            }
            [_, _, ..] if numbers.len() == 2 => {
                bail!("ambiguous move {}: it could be {}", quoted(text), listed(fitting))
            }
            // Hub cannot say whether a man took the same pieces by way of the last rank or not.
            [mv, ..] => game.play(mv),
        }
        Ok(())
    }
}
