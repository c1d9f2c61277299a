//! The games of a file, one at a time.

use std::io::{self, Read};
use std::sync::Arc;

use super::draft::Draft;
use super::error::Fault;
use super::lexer::{Lexer, Token};
use super::{Cause, Encoding, Options, PdnError, Record};
use crate::notation::text::{Decoding, TextLines};
use crate::rules::Variant;
use crate::support::message::message;

/// The games of a file, one item each. A bad game spoils no other.
///
/// It buffers its input, and holds one game in memory at a time.
///
/// ```
/// use shashki::Variant;
/// use shashki::pdn::Reader;
///
/// let file = "1. c3-d4 *  1. c3-c4 *  [GameType \"26\"] 1. a3-b4 *";
/// let games: Vec<_> = Reader::new(file.as_bytes(), Variant::Russian).collect();
/// assert!(games[0].is_ok() && games[1].is_err());
/// assert_eq!(games[2].as_ref().unwrap().start().variant(), Variant::Brazilian);
/// ```
pub struct Reader<R> {
    /// The input, until the first game is asked for.
    unread: Option<R>,
    /// Absent after the end of input or a failure to read it.
    lexer: Option<Lexer<R>>,
    /// The token that showed that the last game was over.
    held: Option<Token>,
    options: Options,
    decoding: Decoding,
    games: u64,
    first_line: u64,
    assumed_variant: bool,
}

impl<R: Read> Reader<R> {
    /// Games whose tags name no variant are read as `default`.
    pub fn new(input: R, default: Variant) -> Reader<R> {
        Reader::starting(Some(input), None, Options { variant: default, ..Options::default() })
    }

    pub(in crate::notation) fn of_lines(lines: TextLines<R>, options: Options) -> Reader<R> {
        Reader::starting(None, Some(Lexer::new(lines)), options)
    }

    fn starting(unread: Option<R>, lexer: Option<Lexer<R>>, options: Options) -> Reader<R> {
        Reader {
            unread,
            lexer,
            held: None,
            options,
            decoding: Decoding::default(),
            games: 0,
            first_line: 0,
            assumed_variant: false,
        }
    }

    /// Names the file's encoding. With `None`, it is detected.
    #[must_use]
    pub fn encoding(self, encoding: Option<Encoding>) -> Reader<R> {
        Reader { decoding: Decoding { named: encoding, ..self.decoding }, ..self }
    }

    /// Calls `listener` if an encoding other than UTF-8 is detected. That is a guess, which users
    /// should be told of.
    #[must_use]
    pub fn on_detection(self, listener: impl Fn(Encoding) + Send + Sync + 'static) -> Reader<R> {
        Reader { decoding: Decoding { listener: Some(Arc::new(listener)), ..self.decoding }, ..self }
    }

    /// Whether a first move such as `1. a1-a5 h8-h4` puts those men on those squares, as in the
    /// federations' tables of openings. The game then starts from the position after it.
    #[must_use]
    pub fn flying_ballots(self, flying_ballots: bool) -> Reader<R> {
        Reader { options: Options { flying_ballots, ..self.options }, ..self }
    }

    /// Reads every game under these rules, whatever its tags say. They cannot be changed afterwards,
    /// because in Vigman they decide which moves are legal.
    #[cfg(feature = "cli")]
    pub(crate) fn rules(self, rules: super::ChosenRules) -> Reader<R> {
        Reader { options: Options { rules, ..self.options }, ..self }
    }

    /// The line on which the last game began, from 1.
    pub fn line(&self) -> u64 {
        self.first_line
    }

    /// Whether the last game's tags named no variant, so that it was read as the default one.
    pub fn assumed_variant(&self) -> bool {
        self.assumed_variant
    }

    fn read_game(&mut self) -> io::Result<Option<Result<Record, Fault>>> {
        if let Some(input) = self.unread.take() {
            self.lexer = Some(Lexer::new(TextLines::new(input, self.decoding.clone())?));
        }
        let Some(lexer) = &mut self.lexer else { return Ok(None) };
        let mut draft = Draft::new(self.options, lexer.bytes_read);
        loop {
            let token = self.held.take().map_or_else(|| lexer.next(), Ok)?;
            if draft.ends_before(&token, lexer) {
                if token == Token::End {
                    draft.keep_heading();
                }
                self.held = Some(token);
                break;
            }
            if draft.take(token, lexer) {
                while lexer.comment_follows() {
                    let comment = lexer.next()?;
                    draft.take(comment, lexer);
                }
                if let Some(remark) = lexer.end_game() {
                    draft.take(remark, lexer);
                }
                break;
            }
        }
        let only_prose = self.games == 0 && draft.has_heading();
        let no_game =
            || Err((1, Cause::Syntax(message!("only_prose", "the text holds no tags and no moves"))));
        let game = draft
            .finish()
            .map(|game| game.map_err(|(line, cause)| (line, cause.in_encoding(lexer.detected()))));
        (self.first_line, self.assumed_variant) = (draft.first_line, draft.assumed_variant);
        Ok(game.or_else(|| only_prose.then(no_game)))
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, PdnError>;

    fn next(&mut self) -> Option<Self::Item> {
        let game = self.read_game().unwrap_or_else(|error| {
            self.first_line = self.lexer.take().map_or(1, |lexer| lexer.line_number());
            Some(Err((self.first_line, Cause::input(error))))
        })?;
        self.games += 1;
        Some(game.map_err(|(line, cause)| PdnError { game: self.games, line, cause }))
    }
}
