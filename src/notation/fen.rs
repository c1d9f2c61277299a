//! Positions as PDN FENs.

use std::fmt;

use super::described::Description;
use super::quoted;
use super::squares::{file_of, plain_text, read_name, read_number};
use crate::rules::{Color, Piece, Position, SetupError, Square, Tower, Variant};
use crate::support::message::{Message, message};

/// In bytes; several times the longest FEN of any variant.
pub(super) const MAX_LENGTH: usize = 4096;

/// Why a text is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message())]
#[non_exhaustive]
pub enum FenError {
    /// The text is not a FEN.
    Syntax(Message),
    /// The pieces cannot stand so.
    Setup(SetupError),
}

impl FenError {
    pub(crate) fn message(&self) -> Message {
        let cause = match self {
            FenError::Syntax(cause) => cause.clone(),
            FenError::Setup(cause) => cause.message(),
        };
        message!("bad_fen", "bad FEN: {}", cause)
    }
}

// Not `#[from]`, which would make the cause a source as well, so that it is printed twice.
impl From<SetupError> for FenError {
    fn from(cause: SetupError) -> FenError {
        FenError::Setup(cause)
    }
}

impl Position {
    /// Reads a FEN such as `W:Wa1,Kc3:Bb8,h6`, in any of the spellings that `protocol.md` lists,
    /// the word `startpos`, or a position in words: `White: king a5, man a3; Black: a7, f4`.
    pub fn from_fen(variant: Variant, text: &str) -> Result<Position, FenError> {
        if text.len() > MAX_LENGTH {
            return Err(FenError::Syntax(message!("long_fen", "it is longer than {} bytes", MAX_LENGTH)));
        }
        if let Some(description) = Description::of(text) {
            return description.position(variant);
        }
        let text = Text { typed: text, plain: plain_text(text), variant };
        let fen = unwrapped(&text.plain);
        if fen.eq_ignore_ascii_case("startpos") {
            return Ok(Position::start(variant));
        }
        let (side, towers) = text.read_fields(fen).map_err(FenError::Syntax)?;
        Ok(Position::from_towers(variant, side, &towers)?)
    }
}

/// The FEN without the tag, quotes and final dot that may surround it.
fn unwrapped(text: &str) -> &str {
    let text = text.trim();
    let tag = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).map(str::trim_start);
    let value =
        tag.and_then(|tag| tag.split_at_checked(3)).filter(|(name, _)| name.eq_ignore_ascii_case("fen"));
    let text = value.map_or(text, |(_, value)| value.trim());
    let text = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text).trim();
    text.strip_suffix('.').unwrap_or(text).trim_end()
}

/// Splits a colour letter off the front.
fn colour_prefix(field: &str) -> Option<(Color, &str)> {
    let mut letters = field.chars();
    Some((Piece::from_letter(letters.next()?)?.color, letters.as_str()))
}

/// lidraughts adds `H0` and `F1`, its half-move and full-move counts.
fn is_move_count(field: &str) -> bool {
    field.strip_prefix(['H', 'F', 'h', 'f']).and_then(whole_number).is_some()
}

fn whole_number(text: &str) -> Option<u32> {
    let text = text.trim();
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// A FEN's text. Its methods take parts of `plain`.
struct Text<'a> {
    typed: &'a str,
    plain: String,
    variant: Variant,
}

impl Text<'_> {
    /// A part as it was typed.
    fn quote(&self, part: &str) -> String {
        let start = self.plain[..part.as_ptr().addr() - self.plain.as_ptr().addr()].chars().count();
        quoted(&self.typed.chars().skip(start).take(part.chars().count()).collect::<String>())
    }

    fn read_fields(&self, fen: &str) -> Result<(Color, Vec<(Square, Tower)>), Message> {
        let mut fields = fen.split(':').map(str::trim).filter(|field| !is_move_count(field));
        // Older py-draughts put `W:` before a whole FEN, whichever side was to move.
        let is_side = |field: &str| matches!(colour_prefix(field), Some((_, "")));
        if fields.clone().count() == 4 && fields.clone().take(2).all(is_side) {
            fields.next();
        }
        let first = fields.next().unwrap_or(fen);
        let Some((side, "")) = colour_prefix(first) else {
            return Err(message!(
                "no_side",
                "it must start with the side to move, W or B, not {}",
                self.quote(first)
            ));
        };
        let has_file_k = self.variant.files() == 10 && fields.clone().any(names_files);
        let mut towers = Vec::new();
        let mut listed = [false; 2];
        for field in fields {
            let (color, list) = colour_prefix(field).ok_or_else(|| {
                message!("no_colour", "a list of pieces must start with W or B, not {}", self.quote(field))
            })?;
            if std::mem::replace(&mut listed[color as usize], true) {
                return Err(message!("listed_twice", "{}'s pieces are listed twice", color));
            }
            for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
                self.read_item(item, color, has_file_k, &mut towers)?;
            }
        }
        match [Color::White, Color::Black].into_iter().find(|&color| !listed[color as usize]) {
            Some(color) => {
                Err(message!("not_listed", "the list of {}'s pieces is missing, as in W:Wc3:Bd6", color))
            }
            None => Ok((side, towers)),
        }
    }

    /// Reads `c3`, `Kc3(wbB)`, `22` or `K21-24`.
    fn read_item(
        &self,
        item: &str,
        color: Color,
        has_file_k: bool,
        towers: &mut Vec<(Square, Tower)>,
    ) -> Result<(), Message> {
        let (place, below) = match item.split_once('(') {
            Some((place, rest)) => (place.trim_end(), self.read_prisoners(rest, item)?),
            None => (item, Tower::EMPTY),
        };
        let is_rank = |text| whole_number(text).is_some_and(|rank| rank <= self.variant.ranks().into());
        let after_k = place.strip_prefix(['K', 'k']).map(str::trim_start);
        let king = after_k.filter(|rest| !(has_file_k && is_rank(rest)));
        let tower = Tower::single(Piece { color, king: king.is_some() }).on(below);
        let place = king.unwrap_or(place);

        let unreadable = || message!("not_a_square", "{} is not a square", self.quote(item));
        let mut letters = place.chars();
        if let Some(file) = letters.next().and_then(|letter| file_of(letter, self.variant)) {
            let rank = whole_number(letters.as_str()).ok_or_else(unreadable)?;
            towers.push((read_name(file, rank, self.variant)?, tower));
            return Ok(());
        }
        let (first, last) = place.split_once('-').unwrap_or((place, place));
        let (first, last) = whole_number(first).zip(whole_number(last)).ok_or_else(unreadable)?;
        if first > last {
            return Err(message!("backward_range", "the range {} runs backwards", self.quote(item)));
        }
        for number in first..=last {
            towers.push((read_number(number, self.variant)?, tower));
        }
        Ok(())
    }

    fn read_prisoners(&self, after_bracket: &str, item: &str) -> Result<Tower, Message> {
        let letters = after_bracket
            .strip_suffix(')')
            .ok_or_else(|| message!("open_tower", "{} must end in )", self.quote(item)))?;
        letters.chars().filter(|letter| *letter != ' ').try_fold(Tower::EMPTY, |pile, letter| {
            if pile.height() + 1 >= Tower::MAX_HEIGHT {
                return Err(message!("tall_tower", "too many pieces in the tower {}", self.quote(item)));
            }
            let piece = Piece::from_letter(letter).ok_or_else(|| {
                message!("tower_letters", "the tower {} may hold only w, b, W and B", self.quote(item))
            })?;
            Ok(pile.on(Tower::single(piece)))
        })
    }
}

/// On 10×8, `K2` is a man on the tenth file among named squares, and a king among numbered ones.
fn names_files(field: &str) -> bool {
    field.chars().skip(1).any(|letter| letter.is_alphabetic() && letter != 'K')
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |color| Piece { color, king: true }.letter();
        write!(f, "{}", letter(self.side()))?;
        for color in [Color::White, Color::Black] {
            write!(f, ":{}", letter(color))?;
            let mut separator = "";
            for (square, tower) in self.towers() {
                let Some(top) = tower.top().filter(|top| top.color == color) else { continue };
                write!(f, "{separator}{}{square}", if top.king { "K" } else { "" })?;
                if tower.height() > 1 {
                    write!(f, "({})", tower.pieces().skip(1).map(Piece::letter).collect::<String>())?;
                }
                separator = ",";
            }
        }
        Ok(())
    }
}
