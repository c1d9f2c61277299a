//! Why a game cannot be read.

use super::Encoding;
use crate::notation::{FenError, MoveError, quoted};
use crate::support::message::{Message, message};

/// A game that cannot be read, and where.
///
/// ```
/// use shashki::pdn::{Cause, Reader};
/// use shashki::{MoveError, Variant};
///
/// let file = "1. c3-d4 f6-e5\n2. a3-b4 *";
/// let error = Reader::new(file.as_bytes(), Variant::Russian).next().unwrap().unwrap_err();
/// assert_eq!((error.game, error.line), (1, 2));
/// assert!(matches!(error.cause, Cause::Move(MoveError::Illegal(_))));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.message())]
#[non_exhaustive]
pub struct PdnError {
    /// Counted from 1, bad games included.
    pub game: u64,
    /// Counted from 1.
    pub line: u64,
    /// What is wrong there.
    pub cause: Cause,
}

impl PdnError {
    pub(crate) fn message(&self) -> Message {
        message!("in_game", "game {}, line {}: {}", self.game, self.line, self.cause.message())
    }
}

/// What is wrong with a game's text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The input failed, or is not text. No later game is read.
    #[error("{0}")]
    Input(Message),
    /// The text is not PDN, could mean two things, or contradicts itself.
    #[error("{0}")]
    Syntax(Message),
    /// The tags name a game or a rule that this crate does not play.
    #[error("{0}")]
    Unsupported(Message),
    /// The game is too long or too deeply nested.
    #[error("{0}")]
    Limit(Message),
    /// The start position is bad.
    #[error(transparent)]
    Fen(#[from] FenError),
    /// A move is bad.
    #[error(transparent)]
    Move(#[from] MoveError),
    /// A first move is bad, but [`Reader::flying_ballots`](super::Reader::flying_ballots) may read it.
    #[error("{0}")]
    FlyingBallot(MoveError),
    /// The text at fault may be sound in another encoding than the one that was detected.
    #[error("{}", self.message())]
    Encoding(Box<Cause>, Encoding),
}

impl Cause {
    pub(crate) fn message(&self) -> Message {
        match self {
            Cause::Input(whole) | Cause::Syntax(whole) | Cause::Unsupported(whole) | Cause::Limit(whole) => {
                whole.clone()
            }
            Cause::Fen(error) => error.message(),
            Cause::Move(error) | Cause::FlyingBallot(error) => error.message(),
            Cause::Encoding(cause, encoding) => {
                message!("read_as", "{}; the text was read as {}", cause.message(), encoding.to_string())
            }
        }
    }

    pub(in crate::notation) fn input(error: std::io::Error) -> Cause {
        Cause::Input(error.downcast().unwrap_or_else(Message::other))
    }

    /// Adds the encoding that was detected, if the message quotes letters that depend on it.
    pub(in crate::notation) fn in_encoding(self, detected: Option<Encoding>) -> Cause {
        let depends = |message: String| {
            message.contains(|sign: char| !sign.is_ascii() && sign != '…') || message.contains("\\u{")
        };
        match detected.filter(|_| depends(self.to_string())) {
            Some(encoding) => Cause::Encoding(Box::new(self), encoding),
            None => self,
        }
    }

    pub(super) fn loose_text(text: &str) -> Cause {
        Cause::Syntax(message!(
            "loose_text",
            "cannot read {}; inside a game, put text in {braces}",
            quoted(text)
        ))
    }

    /// What a command adds to the message, if one of its flags would help.
    #[cfg(feature = "cli")]
    pub(crate) fn advice(&self) -> &'static str {
        match self {
            Cause::FlyingBallot(_) => "; if this is a ballot that relocates men, add --flying-ballots",
            Cause::Encoding(..) => "; if it is in another encoding, name that with --encoding",
            Cause::Input(cause) if cause.code() == "zero_byte" => {
                "; if it is UTF-16, add --encoding utf-16le or utf-16be"
            }
            _ => "",
        }
    }
}

/// A line number and a cause.
pub(super) type Fault = (u64, Cause);
