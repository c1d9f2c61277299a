//! Why a game cannot be read.

use super::Encoding;
use crate::notation::{FenError, MoveError, quoted};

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
#[error("game {game}, line {line}: {cause}")]
#[non_exhaustive]
pub struct PdnError {
    /// Counted from 1, bad games included.
    pub game: u64,
    /// Counted from 1.
    pub line: u64,
    /// What is wrong there.
    pub cause: Cause,
}

/// What is wrong with a game's text. A case with a string holds the whole message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The input failed, or is not text. No later game is read.
    #[error("{0}")]
    Input(String),
    /// The text is not PDN, could mean two things, or contradicts itself.
    #[error("{0}")]
    Syntax(String),
    /// The tags name a game or a rule that this crate does not play.
    #[error("{0}")]
    Unsupported(String),
    /// The game is too long or too deeply nested.
    #[error("{0}")]
    Limit(String),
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
    #[error("{0}; the text was read as {1}")]
    Encoding(Box<Cause>, Encoding),
}

impl Cause {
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
        Cause::Syntax(format!("cannot read {}; inside a game, put text in {{braces}}", quoted(text)))
    }

    /// What a command adds to the message, if one of its flags would help.
    #[cfg(feature = "cli")]
    pub(crate) fn advice(&self) -> &'static str {
        match self {
            Cause::FlyingBallot(_) => "; if this is a ballot that relocates men, add --flying-ballots",
            Cause::Encoding(..) => "; if it is in another encoding, name that with --encoding",
            Cause::Input(cause) if cause == crate::notation::text::ZERO_BYTE => {
                "; if it is UTF-16, add --encoding utf-16le or utf-16be"
            }
            _ => "",
        }
    }
}

/// A line number and a cause.
pub(super) type Fault = (u64, Cause);
