//! Finds where each game starts and ends, so that a bad game spoils no other.

use std::io::{self, Read};

use super::header::{self, Fault, Tag};
use super::lexer::{Lexer, Token};
use super::movetext::Movetext;
use super::text::TextLines;
use super::{GameResult, Record, words};
use crate::rules::Variant;

/// The text of one game, in bytes.
const MAX_GAME: u64 = 16 << 20;
const MAX_TAGS: usize = 256;

/// A game that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("game {game}, line {line}: {cause}")]
pub(crate) struct PdnError {
    /// Counted from 1, bad games included.
    pub game: u64,
    pub line: u64,
    pub cause: String,
}

/// The games of a file, one item each. It holds one game in memory at a time.
pub(crate) struct Reader<R> {
    /// The input, until the first game is asked for.
    unread: Option<R>,
    /// Absent after the end of input or a failure to read it.
    lexer: Option<Lexer<R>>,
    /// The token that showed that the last game was over.
    held: Option<Token>,
    default: Variant,
    games: u64,
}

impl<R: Read> Reader<R> {
    /// Games whose tags name no variant are read as `default`.
    pub fn new(input: R, default: Variant) -> Reader<R> {
        Reader { unread: Some(input), lexer: None, held: None, default, games: 0 }
    }

    fn read_game(&mut self) -> io::Result<Option<Result<Record, Fault>>> {
        let mut titled = false;
        if let Some(input) = self.unread.take() {
            let lexer = self.lexer.insert(Lexer::new(TextLines::new(input)?));
            titled = lexer.skip_titles(|line| words::is_title(line, self.default))?;
        }
        let Some(lexer) = &mut self.lexer else { return Ok(None) };
        let mut draft = Draft::new(self.default, lexer.bytes_read);
        loop {
            let token = self.held.take().map_or_else(|| lexer.next(), Ok)?;
            if draft.ends_before(&token, lexer.after_gap) {
                self.held = Some(token);
                break;
            }
            if draft.take(token, lexer) {
                while lexer.comment_follows() {
                    let comment = lexer.next()?;
                    draft.take(comment, lexer);
                }
                break;
            }
        }
        Ok(draft.finish().or_else(|| titled.then(|| Err((1, "the text holds no tags and no moves".into())))))
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, PdnError>;

    fn next(&mut self) -> Option<Self::Item> {
        let game = self.read_game().unwrap_or_else(|error| {
            let line = self.lexer.take().map_or(1, |lexer| lexer.line_number());
            Some(Err((line, error.to_string())))
        })?;
        self.games += 1;
        Some(game.map_err(|(line, cause)| PdnError { game: self.games, line, cause }))
    }
}

/// A game being read. After a fault it follows the tokens only to find the game's end.
struct Draft {
    default: Variant,
    first_byte: u64,
    tags: Vec<Tag>,
    /// Comments that came before the moves began.
    comments: Vec<String>,
    moves: Option<Movetext>,
    in_moves: bool,
    words: usize,
    depth: usize,
    last_line: u64,
    fault: Option<Fault>,
}

impl Draft {
    fn new(default: Variant, first_byte: u64) -> Draft {
        Draft {
            default,
            first_byte,
            tags: Vec::new(),
            comments: Vec::new(),
            moves: None,
            in_moves: false,
            words: 0,
            depth: 0,
            last_line: 0,
            fault: None,
        }
    }

    fn is_empty(&self) -> bool {
        !self.in_moves && self.tags.is_empty() && self.fault.is_none()
    }

    /// Games need no result, so the start of the next one ends them too.
    fn ends_before(&self, token: &Token, after_gap: bool) -> bool {
        match token {
            Token::End => true,
            Token::Tag(name, _) => {
                self.in_moves || after_gap && self.tags.iter().any(|tag| tag.name == *name)
            }
            Token::BadTag(_) => self.in_moves,
            Token::Number(first) => *first && after_gap && self.depth == 0 && self.words > 0,
            _ => false,
        }
    }

    /// Says whether the token was the game's result.
    fn take<R: Read>(&mut self, token: Token, lexer: &Lexer<R>) -> bool {
        self.last_line = lexer.token_line;
        if lexer.bytes_read - self.first_byte > MAX_GAME {
            self.fail(format!("the game is longer than {MAX_GAME} bytes"));
        }
        match token {
            Token::Tag(..) if self.tags.len() == MAX_TAGS => self.fail(format!("more than {MAX_TAGS} tags")),
            Token::Tag(name, value) => self.tags.push(Tag { name, value, line: lexer.token_line }),
            Token::BadTag(cause) => self.fail(cause),
            Token::Bad(cause) => self.apply(|_| Err(cause)),
            Token::Comment(_) if self.fault.is_some() => {}
            Token::Comment(text) => match &mut self.moves {
                Some(moves) => moves.comment(text),
                None => self.comments.push(text),
            },
            Token::Number(_) | Token::End => self.apply(|_| Ok(())),
            Token::Setup(command) => self.apply(|moves| moves.setup(&command)),
            Token::Open => {
                self.depth += 1;
                self.apply(Movetext::open);
            }
            Token::Close => {
                self.depth = self.depth.saturating_sub(1);
                self.apply(Movetext::close);
            }
            Token::Word(place) => return self.word(lexer.word(place)),
        }
        false
    }

    fn word(&mut self, word: &str) -> bool {
        if !self.in_moves && !self.is_empty() {
            // The tags say which results there are.
            self.apply(|_| Ok(()));
        }
        let may_be_result = word.starts_with(['0', '1', '2', '3', '4', '*', '½']);
        let variant = self.moves.as_ref().map_or(self.default, Movetext::variant);
        match may_be_result.then(|| words::result(word.trim_end_matches('.'), variant)).flatten() {
            None => {
                self.words += 1;
                self.apply(|moves| moves.word(word));
            }
            // A second terminator, as in `1-0 *`.
            Some(_) if self.is_empty() => {}
            Some(GameResult::Unknown) if self.depth > 0 => {}
            Some(result) if self.depth > 0 => self.apply(|moves| {
                moves.comment(result.to_string());
                Ok(())
            }),
            Some(result) => {
                self.apply(|moves| moves.result(result));
                return true;
            }
        }
        false
    }

    fn fail(&mut self, cause: String) {
        self.fault.get_or_insert((self.last_line, cause));
    }

    /// Takes a step in the moves, after closing the tags if this is the first.
    fn apply(&mut self, step: impl FnOnce(&mut Movetext) -> Result<(), String>) {
        if !std::mem::replace(&mut self.in_moves, true) && self.fault.is_none() {
            match header::read(std::mem::take(&mut self.tags), self.default) {
                Ok(record) => {
                    let moves = self.moves.insert(Movetext::new(record));
                    self.comments.drain(..).for_each(|text| moves.comment(text));
                }
                Err(fault) => self.fault = Some(fault),
            }
        }
        if let (Some(moves), None) = (&mut self.moves, &self.fault)
            && let Err(cause) = step(moves)
        {
            self.fail(cause);
        }
    }

    fn finish(mut self) -> Option<Result<Record, Fault>> {
        if self.is_empty() {
            return None;
        }
        self.apply(|_| Ok(()));
        match self.fault {
            Some(fault) => Some(Err(fault)),
            None => Some(self.moves?.finish().map_err(|cause| (self.last_line, cause))),
        }
    }
}
