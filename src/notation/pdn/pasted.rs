//! A line of moves, as people paste it from a book.

use super::lexer::{Lexer, Token};
use super::{Cause, words};
use crate::notation::quoted;
use crate::notation::text::TextLines;
use crate::rules::Game;

/// Why a line of moves cannot be played to its end.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {ply}: {cause}")]
#[non_exhaustive]
pub struct LineError {
    /// The place in the line, counting each side's moves from 1. The moves before it have been played.
    pub ply: usize,
    /// What is wrong there.
    pub cause: Cause,
}

/// Plays a line of moves, passing over its move numbers, signs, comments, variations and result.
///
/// ```
/// use shashki::{Game, Position, Rules, Variant, pdn};
///
/// let mut game = Game::new(Position::start(Variant::Russian), Rules::default());
/// pdn::play_moves(&mut game, "1. c3-d4 f6-g5! (1... b6-a5) 2.bc3")?;
/// assert_eq!(game.moves().len(), 3);
/// # Ok::<(), pdn::LineError>(())
/// ```
pub fn play_moves(game: &mut Game, text: &str) -> Result<(), LineError> {
    let before = game.moves().len();
    play(game, text).map_err(|cause| LineError { ply: game.moves().len() - before + 1, cause })
}

fn play(game: &mut Game, text: &str) -> Result<(), Cause> {
    let unreadable = |error: std::io::Error| Cause::Input(error.to_string());
    let mut lexer = Lexer::of_moves(TextLines::new(text.as_bytes(), None).map_err(unreadable)?);
    let (variant, mut depth, mut ended) = (game.variant(), 0usize, false);
    loop {
        match lexer.next().map_err(unreadable)? {
            Token::End if depth > 0 => return Err(Cause::Syntax("a variation has no closing )".into())),
            Token::End => return Ok(()),
            Token::Comment(_) | Token::Number(_) => {}
            Token::Open => depth += 1,
            Token::Close => depth = depth.checked_sub(1).ok_or(Cause::Syntax(") closes nothing".into()))?,
            Token::Word(_) if depth > 0 => {}
            Token::Word(place) => match lexer.word(place) {
                word if words::result(word.trim_end_matches('.'), variant).is_some() => ended = true,
                word if words::glyph(word).is_some() || words::is_win_sign(word) => {}
                word if ended => return Err(Cause::Syntax(format!("{} follows the result", quoted(word)))),
                word => _ = game.play_text(words::split_sign(word, variant).0)?,
            },
            Token::Bad(cause) | Token::BadTag(cause) => return Err(cause),
            Token::Tag(..) | Token::Setup(_) | Token::Heading(_) => {
                return Err(Cause::Syntax("a line of moves cannot hold tags".into()));
            }
        }
    }
}
