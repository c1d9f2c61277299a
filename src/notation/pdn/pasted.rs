//! A line of moves, as people paste it from a book.

use super::lexer::{Lexer, Token};
use super::movetext::Movetext;
use super::{Cause, words};
use crate::notation::quoted;
use crate::notation::text::{Decoding, TextLines};
use crate::rules::{Game, Move, Position};
use crate::support::message::message;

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

/// Plays a line of moves, passing over its signs, comments, variations and result.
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
    play_line(game, text, false)
}

/// As [`play_moves`]. A flying ballot replaces the game with one that starts after it.
pub(crate) fn play_line(game: &mut Game, text: &str, flying_ballots: bool) -> Result<(), LineError> {
    let mut moves = Movetext::after(game, flying_ballots);
    let status = read(&mut moves, text);
    let (start, line) = moves.so_far();
    if start != game.position() {
        *game = Game::new(*start, game.rules());
    }
    line.moves().for_each(|mv| game.play(&mv));
    status.map_err(|cause| LineError { ply: line.nodes.len() + 1, cause })
}

fn lexer(text: &str) -> Result<Lexer<&[u8]>, Cause> {
    Ok(Lexer::of_moves(TextLines::new(text.as_bytes(), Decoding::default()).map_err(Cause::input)?))
}

fn read(moves: &mut Movetext, text: &str) -> Result<(), Cause> {
    let (mut lexer, mut depth, mut ended) = (lexer(text)?, 0usize, false);
    loop {
        let step = match lexer.next().map_err(Cause::input)? {
            Token::End if depth > 0 => {
                return Err(Cause::Syntax(message!("open_variation", "a variation has no closing )")));
            }
            Token::End => return moves.end().map_err(|(_, cause)| cause),
            Token::Open => {
                depth += 1;
                continue;
            }
            Token::Close if depth > 0 => {
                depth -= 1;
                continue;
            }
            Token::Close => moves.close(),
            Token::Bad(cause) | Token::BadTag(cause) => return Err(cause),
            Token::Tag(..) | Token::Setup(_) | Token::Heading(_) => {
                return Err(Cause::Syntax(message!("tags_in_line", "a line of moves cannot hold tags")));
            }
            Token::Comment(_) => continue,
            _ if depth > 0 => continue,
            Token::Number(number) => moves.number(number),
            Token::Remark(text) => moves.remark(text),
            Token::Word(place) => match lexer.word(place) {
                word if words::result(word.trim_end_matches('.'), moves.variant()).is_some() => {
                    ended = true;
                    continue;
                }
                word if ended && words::glyph(word).is_none() && !words::is_win_sign(word) => {
                    return Err(Cause::Syntax(message!(
                        "after_result",
                        "{} follows the result",
                        quoted(word)
                    )));
                }
                word => moves.word(word),
            },
        };
        step.map_err(|(_, cause)| cause)?;
    }
}

/// Moves that are each legal in `position`, or else the first move of a whole line.
pub(in crate::notation) fn read_choices(position: &Position, text: &str) -> Result<Vec<Move>, Cause> {
    let is_link = |word: &&str| ["or", "или", "ou"].contains(word);
    let words: Vec<_> = text.split([' ', '/', '|', '"']).filter(|word| !is_link(word)).collect();
    let (text, mut choices) = (words.join(" "), Vec::new());
    let (mut lexer, mut game) = (lexer(&text)?, Game::from(*position));
    loop {
        let word = match lexer.next().map_err(Cause::input)? {
            Token::End => return Ok(choices),
            Token::Word(place) => lexer.word(place),
            Token::Number(_) | Token::Comment(_) => continue,
            // It is no move, and the reader of moves says why.
            _ => return Ok(vec![position.parse_move(&text)?]),
        };
        match position.parse_move(words::split_sign(word, position.variant()).0) {
            Ok(mv) => choices.push(mv),
            Err(_) if words::glyph(word).is_some() => {}
            Err(error) => {
                let first = play_moves(&mut game, &text).ok().and(game.moves().first());
                return Ok(vec![*first.ok_or(error)?]);
            }
        }
    }
}
