//! Finds where a game starts and ends, so that a bad game spoils no other.

use std::io::Read;

use super::aside::Aside;
use super::error::Fault;
use super::header::{self, Tag};
use super::lexer::{Lexer, Token};
use super::movetext::Movetext;
use super::numbers::{Dots, Number};
use super::{Cause, Options, Record, words};
use crate::notation::text::MAX_LINE;
use crate::support::message::message;

/// The text of one game, in bytes.
const MAX_GAME: u64 = 16 << 20;
const MAX_TAGS: usize = 256;

/// A game being read. After a fault it follows the tokens only to find the game's end.
pub(super) struct Draft {
    options: Options,
    pub first_line: u64,
    pub assumed_variant: bool,
    first_byte: u64,
    tags: Vec<Tag>,
    /// Comments that came before the moves began.
    comments: Vec<String>,
    moves: Option<Movetext>,
    in_moves: bool,
    /// The moves of the main line, good or bad.
    words: usize,
    depth: usize,
    last_line: u64,
    /// Whether the main line's last number was 0, so that a 1 starts no other game.
    is_at_zero: bool,
    /// The prose since the last token.
    heading: Option<(u64, String)>,
    aside: Aside,
    fault: Option<Fault>,
}

impl Draft {
    pub fn new(options: Options, first_byte: u64) -> Draft {
        Draft {
            options,
            first_line: 1,
            assumed_variant: false,
            first_byte,
            tags: Vec::new(),
            comments: Vec::new(),
            moves: None,
            in_moves: false,
            words: 0,
            depth: 0,
            last_line: 0,
            is_at_zero: false,
            heading: None,
            aside: Aside::default(),
            fault: None,
        }
    }

    fn is_empty(&self) -> bool {
        !self.in_moves && self.tags.is_empty() && self.fault.is_none()
    }

    pub fn has_heading(&self) -> bool {
        self.heading.is_some()
    }

    /// Games need no result, so the start of the next one ends them too.
    pub fn ends_before<R: Read>(&self, token: &Token, lexer: &Lexer<R>) -> bool {
        let after_gap = lexer.after_gap || self.has_heading();
        match token {
            Token::End => true,
            Token::Tag(name, _) => {
                self.in_moves || after_gap && self.tags.iter().any(|tag| tag.name == *name)
            }
            Token::BadTag(_) => self.in_moves,
            Token::Number(Number { value: 1, dots: Dots::One }) if self.depth == 0 && !self.is_at_zero => {
                after_gap && self.words > 0 || self.words > 1 && lexer.opens_line()
            }
            _ => false,
        }
    }

    /// Says whether the token was the game's result.
    pub fn take<R: Read>(&mut self, token: Token, lexer: &Lexer<R>) -> bool {
        if let Token::Heading(text) = token {
            match &mut self.heading {
                None => self.heading = Some((lexer.token_line, text)),
                Some((_, earlier)) if earlier.len() + text.len() < MAX_LINE => earlier.extend(["\n", &text]),
                Some(_) => {}
            }
            return false;
        }
        if self.is_empty() {
            (self.first_line, self.heading) = (lexer.token_line, None);
        }
        self.keep_heading();
        self.last_line = lexer.token_line;
        if lexer.bytes_read - self.first_byte > MAX_GAME {
            self.fail(Cause::Limit(message!("long_game", "the game is longer than {} bytes", MAX_GAME)));
        }
        if self.depth > 0 && self.fault.is_none() && self.aside.take(&token, lexer) {
            return false;
        }
        match token {
            Token::Tag(..) if self.tags.len() == MAX_TAGS => {
                self.fail(Cause::Limit(message!("many_tags", "more than {} tags", MAX_TAGS)))
            }
            Token::Tag(name, value) => self.tags.push(Tag { name, value, line: lexer.token_line }),
            Token::BadTag(cause) => self.fail(cause),
            Token::Bad(cause) => self.apply(|moves| Err((moves.line, cause))),
            Token::Comment(_) if self.fault.is_some() => {}
            Token::Comment(text) => match &mut self.moves {
                Some(moves) => moves.comment(text),
                None => self.comments.push(text),
            },
            Token::Remark(text) => self.apply(|moves| moves.remark(text)),
            Token::Number(number) => {
                self.is_at_zero = if self.depth == 0 { number.value == 0 } else { self.is_at_zero };
                self.apply(|moves| moves.check_start(number).and_then(|()| moves.number(number)));
            }
            Token::Heading(_) | Token::End => {}
            Token::Setup(command) => self.apply(|moves| moves.setup(&command)),
            Token::Open => {
                self.depth += 1;
                self.apply(Movetext::open);
            }
            Token::Close => {
                self.depth = self.depth.saturating_sub(1);
                let aside = self.aside.close().unwrap_or_default();
                self.apply(|moves| {
                    moves.comment(aside);
                    moves.close()
                });
            }
            Token::Word(place) => return self.word(lexer.word(place)),
        }
        false
    }

    /// Takes the prose since the last token as a part of this game, and not as the next one's heading.
    pub fn keep_heading(&mut self) {
        if let Some((line, text)) = self.heading.take_if(|_| self.in_moves || !self.tags.is_empty()) {
            self.last_line = line;
            match self.in_moves {
                true => self.apply(|moves| moves.remark(text)),
                // Tags with only prose under them may be a game in a notation that is not read.
                false => self.fail(Cause::loose_text(&text)),
            }
        }
    }

    fn word(&mut self, word: &str) -> bool {
        if !self.in_moves && !self.is_empty() {
            // The tags say which results there are.
            self.apply(|_| Ok(()));
        }
        let may_be_result = word.starts_with(['0', '1', '2', '3', '4', '*', '½', 'О', 'O']);
        let variant = self.moves.as_ref().map_or(self.options.variant, Movetext::variant);
        match may_be_result.then(|| words::result(word.trim_end_matches('.'), variant)).flatten() {
            None => {
                self.words += usize::from(self.depth == 0 && word.starts_with(char::is_alphanumeric));
                self.apply(|moves| moves.word(word));
            }
            // A second terminator, as in `1-0 *`.
            Some(_) if self.is_empty() => {}
            Some(result) => {
                self.apply(|moves| moves.result(result));
                return self.depth == 0;
            }
        }
        false
    }

    fn fail(&mut self, cause: Cause) {
        self.fault.get_or_insert((self.last_line, cause));
    }

    /// Takes a step in the moves, after closing the tags if this is the first.
    fn apply(&mut self, step: impl FnOnce(&mut Movetext) -> Result<(), Fault>) {
        if !std::mem::replace(&mut self.in_moves, true) && self.fault.is_none() {
            match header::read(std::mem::take(&mut self.tags), self.options) {
                Ok((record, assumed)) => {
                    self.assumed_variant = assumed;
                    let moves = self.moves.insert(Movetext::new(record, self.options.flying_ballots));
                    self.comments.drain(..).for_each(|text| moves.comment(text));
                }
                Err(fault) => self.fault = Some(fault),
            }
        }
        if let (Some(moves), None) = (&mut self.moves, &self.fault) {
            moves.line = self.last_line;
            self.fault = step(moves).err();
        }
    }

    pub fn finish(&mut self) -> Option<Result<Record, Fault>> {
        if self.is_empty() {
            return None;
        }
        if !self.in_moves {
            self.keep_heading();
        }
        self.apply(Movetext::end);
        match self.fault.take() {
            Some(fault) => Some(Err(fault)),
            None => Some(Ok(self.moves.take()?.into_record())),
        }
    }
}
