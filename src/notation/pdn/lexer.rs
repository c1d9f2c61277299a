//! Text to tokens.

use std::io::{self, Read};
use std::ops::Range;

use super::extents::{is_space, joint, result_length, starts_with_square, word_length};
use super::headings::{self, LineKind};
use super::numbers::{Dots, Number};
use super::remarks::{self, Before};
use super::{Cause, Encoding, tags};
use crate::notation::quoted;
use crate::notation::squares::plain;
use crate::notation::text::{MAX_LINE, TextLines};
use crate::support::message::{Message, message};

/// The bytes after a result that may be prose. Looking further would make a line of games quadratic.
const MAX_REMARK: usize = 200;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Token {
    Tag(String, String),
    Comment(String),
    Number(Number),
    /// A move, a result or a sign, as a place in the current line.
    Word(Range<usize>),
    /// What stands between the slashes of `/FEN "…"/`.
    Setup(String),
    Open,
    Close,
    /// Broken text, with the cause.
    Bad(Cause),
    /// A tag that cannot be read, with the cause.
    BadTag(Cause),
    /// A line of prose that stands apart from any moves.
    Heading(String),
    /// Words that follow moves.
    Remark(String),
    End,
}

/// What the last token was, comments aside.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    /// The start of the text, or a game's result.
    Game,
    /// A tag, or prose under a game that has no result.
    Tag,
    Number,
    Move,
}

pub(super) struct Lexer<R> {
    lines: TextLines<R>,
    line: String,
    at: usize,
    token_start: usize,
    after: After,
    /// The digits in the last move.
    ranks_named: usize,
    reads_headings: bool,
    /// The line on which the last token starts.
    pub token_line: u64,
    /// Whether an empty line stands before the last token.
    pub after_gap: bool,
    /// The bytes of all the lines read so far.
    pub bytes_read: u64,
}

impl<R: Read> Lexer<R> {
    pub fn new(lines: TextLines<R>) -> Lexer<R> {
        Lexer {
            lines,
            line: String::new(),
            at: 0,
            token_start: 0,
            after: After::Game,
            ranks_named: 0,
            reads_headings: true,
            token_line: 0,
            after_gap: false,
            bytes_read: 0,
        }
    }

    /// For text that holds nothing but moves.
    pub fn of_moves(lines: TextLines<R>) -> Lexer<R> {
        Lexer { reads_headings: false, ..Lexer::new(lines) }
    }

    /// Prose may follow from here. Gives any words that stand in the result's own line.
    pub fn end_game(&mut self) -> Option<Token> {
        self.after = After::Game;
        let words = self.rest().trim_start_matches(|sign| is_space(sign) || ".,-–—".contains(sign));
        let is_remark = words.len() <= MAX_REMARK
            && remarks::starts(words.trim_start_matches('('), Before::FullMove)
            && headings::kind(words, false) == LineKind::Heading;
        let comment = is_remark.then(|| Token::Comment(words.trim_end().into()))?;
        Some(self.take(self.rest().len(), comment))
    }

    /// The encoding that had to be guessed, if any.
    pub fn detected(&self) -> Option<Encoding> {
        self.lines.detected()
    }

    /// Whether the last token is the first of its line.
    pub fn opens_line(&self) -> bool {
        self.line.get(..self.token_start).is_some_and(|before| before.trim_end_matches(is_space).is_empty())
    }

    pub fn line_number(&self) -> u64 {
        self.lines.number()
    }

    pub fn word(&self, place: Range<usize>) -> &str {
        &self.line[place]
    }

    /// Whether a comment comes next on this line.
    pub fn comment_follows(&self) -> bool {
        self.rest().trim_start().starts_with('{')
    }

    pub fn next(&mut self) -> io::Result<Token> {
        let token = self.read_token()?;
        if let Token::Word(place) = &token {
            self.ranks_named = self.line[place.clone()].bytes().filter(u8::is_ascii_digit).count();
        }
        Ok(token)
    }

    fn read_token(&mut self) -> io::Result<Token> {
        if let Some(token) = self.plain_token() {
            return Ok(token);
        }
        let Some(first) = self.skip_space()? else { return Ok(Token::End) };
        (self.token_line, self.token_start) = (self.lines.number(), self.at);
        let token = match first {
            '{' => self.comment()?,
            ';' => self.semicolon(),
            _ => self.prose().unwrap_or_else(|| self.token(first)),
        };
        self.after = match token {
            Token::Comment(_) => self.after,
            Token::Heading(_) if self.after == After::Game => After::Game,
            Token::Tag(..) | Token::BadTag(_) | Token::Heading(_) => After::Tag,
            Token::Number(_) => After::Number,
            _ => After::Move,
        };
        Ok(token)
    }

    fn token(&mut self, first: char) -> Token {
        match first {
            '[' => self.tag(),
            '(' => self.bracket(),
            ')' => self.take(1, Token::Close),
            '/' => self.setup(),
            '}' | ']' => self.take(1, bad(message!("closes_nothing", "{} closes nothing", first))),
            _ => {
                let token = self.spaced_result().or_else(|| self.remark()).or_else(|| self.number());
                token.unwrap_or_else(|| self.read_word())
            }
        }
    }

    /// The rest of the line, if it is not PDN and stands where prose may: before or after a game.
    fn prose(&mut self) -> Option<Token> {
        let may_be_prose = match self.after {
            After::Game => self.rest().len() <= MAX_REMARK || self.opens_line(),
            After::Tag => self.opens_line(),
            After::Number | After::Move => self.after_gap,
        };
        let text = (may_be_prose && self.reads_headings).then(|| self.rest().trim_end())?;
        let token = match headings::kind(text, self.after != After::Game) {
            LineKind::Game => return None,
            LineKind::Setting => bad_setting(text),
            LineKind::Heading => Token::Heading(text.into()),
        };
        Some(self.take(self.rest().len(), token))
    }

    fn remark(&mut self) -> Option<Token> {
        let rest = self.rest();
        let before = match self.after {
            After::Game => return None,
            After::Number => Before::Number,
            _ if self.ranks_named > 1 => Before::FullMove,
            _ => Before::Other,
        };
        if !remarks::starts(rest, before) {
            return None;
        }
        if self.opens_line() && headings::sets_up(rest) {
            return Some(self.take(rest.len(), bad_setting(rest.trim_end())));
        }
        let text = &rest[..remarks::length(rest)];
        Some(self.take(text.len(), Token::Remark(text.trim_end().trim_end_matches(',').into())))
    }

    /// In PGN a semicolon starts a comment that runs to the end of the line, but books put one between
    /// moves. Where either may be meant, the game is refused.
    fn semicolon(&mut self) -> Token {
        let attached = !self.line[..self.at].ends_with(is_space);
        let text = self.rest().trim_start_matches(|sign| matches!(sign, ';' | ',') || is_space(sign));
        let signs = self.rest().len() - text.len();
        let is_move = text.starts_with(char::is_alphabetic)
            || text.trim_start_matches(|digit: char| digit.is_ascii_digit()).starts_with(['-', ':', 'x'])
                && result_length(text).is_none();
        let may_go_on = !self.opens_line() && headings::starts_like_moves(text);
        if may_go_on && attached && !is_move {
            return self.take(signs, Token::Comment(String::new()));
        }
        if !may_go_on || self.after == After::Game {
            let kept = if self.after == After::Game { "" } else { text.trim_end() };
            return self.take(self.rest().len(), Token::Comment(kept.into()));
        }
        let cause = message!(
            "semicolon",
            "{} after ; may be moves or a comment; remove the ; or put it in {braces}",
            quoted(text)
        );
        self.take(signs, bad(cause))
    }

    /// A short cut for what most of a file consists of: a space, then a number such as `12.` or a move
    /// such as `c3-d4`, and after it nothing that could belong to it.
    fn plain_token(&mut self) -> Option<Token> {
        let [b' ', text @ ..] = &self.line.as_bytes()[self.at..] else { return None };
        let is_plain = |byte: &u8| matches!(byte, b'a'..=b'j' | b'0'..=b':' | b'-' | b'x');
        let length = text.iter().position(|byte| !is_plain(byte)).unwrap_or(text.len());
        let place = self.at + 1..self.at + 1 + length;
        let (token, after, length) = match text.split_at(length) {
            _ if self.after == After::Game => return None,
            ([b'a'..=b'j', .., b'1'..=b'8'], [] | [b' '] | [b' ', b'a'..=b'j' | b'0'..=b'9' | b'{', ..]) => {
                (Token::Word(place), After::Move, length)
            }
            ([b'1'..=b'9', ..], [b'.', b' ', b'a'..=b'j', ..]) => {
                let number = Number { value: self.line[place].parse().ok()?, dots: Dots::One };
                (Token::Number(number), After::Number, length + 1)
            }
            _ => return None,
        };
        (self.token_line, self.token_start) = (self.lines.number(), self.at + 1);
        (self.after, self.after_gap) = (after, false);
        Some(self.take(1 + length, token))
    }

    fn rest(&self) -> &str {
        &self.line[self.at..]
    }

    fn take(&mut self, length: usize, token: Token) -> Token {
        self.at += length;
        token
    }

    fn next_line(&mut self) -> io::Result<bool> {
        self.at = 0;
        let found = self.lines.read(&mut self.line)?;
        self.bytes_read += self.line.len() as u64;
        Ok(found)
    }

    /// Passes spaces, ellipses, `%` comments and `#` lines, and gives the letter after them.
    fn skip_space(&mut self) -> io::Result<Option<char>> {
        self.after_gap = false;
        loop {
            match self.rest().chars().next() {
                Some('%') | None => {
                    if !self.next_line()? {
                        return Ok(None);
                    }
                    let text =
                        self.line.trim_start_matches(|sign| matches!(sign, ',' | ';') || is_space(sign));
                    self.after_gap |= text.is_empty();
                    if text.is_empty() || text.starts_with('#') {
                        self.at = self.line.len();
                    }
                }
                Some(letter) if is_space(letter) || matches!(letter, '.' | '…' | ',') => {
                    self.at += letter.len_utf8();
                }
                letter => return Ok(letter),
            }
        }
    }

    /// A tag at the very start of a line ends an unclosed comment, which would swallow later games.
    fn comment(&mut self) -> io::Result<Token> {
        self.at += 1;
        let (mut text, mut is_closed) = (String::new(), false);
        loop {
            let end = self.rest().find('}');
            if text.len() <= MAX_LINE {
                text.push_str(self.rest()[..end.unwrap_or(self.rest().len())].trim());
                text.push('\n');
            }
            if let Some(end) = end {
                let too_long = || {
                    Token::Bad(Cause::Limit(message!(
                        "long_comment",
                        "the comment is longer than {} bytes",
                        MAX_LINE
                    )))
                };
                let token =
                    if text.len() > MAX_LINE { too_long() } else { Token::Comment(text.trim().into()) };
                return Ok(self.take(end + 1, token));
            }
            let goes_on = self.next_line()?;
            let meets_tag = !is_closed && tags::read(&self.line).is_some();
            is_closed |= meets_tag && self.next_brace() == Some('}');
            if !goes_on || meets_tag && !is_closed {
                return Ok(bad(message!("open_comment", "the comment has no closing }")));
            }
        }
    }

    /// The first brace from the start of this line on, if it is within a comment's length.
    fn next_brace(&mut self) -> Option<char> {
        let brace = |line: &str| line.chars().find(|sign| matches!(sign, '{' | '}'));
        let (mut found, mut seen, mut room) = (brace(&self.line), Vec::new(), MAX_LINE);
        while let Some(line) = (found.is_none() && room > 0).then(|| self.lines.ahead()).flatten() {
            found = line.as_deref().ok().and_then(brace);
            room = line.as_ref().map_or(0, |line| room.saturating_sub(line.len() + 1));
            seen.push(line);
        }
        self.lines.put_back(seen);
        found
    }

    fn tag(&mut self) -> Token {
        if let Some((length, name, value)) = tags::read(self.rest()) {
            return self.take(length, Token::Tag(name, value));
        }
        let cause = Cause::Syntax(message!(
            "bad_tag",
            "cannot read the tag {}; write it as [Name \"value\"]",
            quoted(self.rest())
        ));
        // A stray bracket among the moves does not start another game.
        let is_tag = self.opens_line() || matches!(self.after, After::Game | After::Tag);
        let length = self.rest().find(']').map_or(self.rest().len(), |end| end + 1);
        self.take(length, if is_tag { Token::BadTag(cause) } else { Token::Bad(cause) })
    }

    /// A variation, or a sign written as `(!?)`.
    fn bracket(&mut self) -> Token {
        let signs = self.rest()[1..].bytes().take_while(|sign| matches!(sign, b'!' | b'?')).count();
        if signs > 0 && self.rest()[1 + signs..].starts_with(')') {
            return self.take(signs + 2, Token::Word(self.at + 1..self.at + 1 + signs));
        }
        self.take(1, Token::Open)
    }

    fn setup(&mut self) -> Token {
        match self.rest()[1..].split_once('/') {
            Some((inside, _)) => self.take(inside.len() + 2, Token::Setup(inside.into())),
            None => self.take(1, bad(message!("unexpected", "unexpected {}", '/'))),
        }
    }

    fn spaced_result(&mut self) -> Option<Token> {
        let length = result_length(self.rest())?;
        Some(self.take(length, Token::Word(self.at..self.at + length)))
    }

    fn number(&mut self) -> Option<Token> {
        let rest = self.rest();
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let (number, after) = rest.split_at(digits);
        let is_number = match after.chars().next() {
            _ if digits == 0 => false,
            Some('.' | '…') => !rest.starts_with("0.5"),
            Some(letter) if !is_space(letter) => false,
            _ => digits <= 3 && joint(after).is_none(),
        };
        if !is_number {
            return None;
        }
        let dots = match after.strip_prefix('.') {
            Some(on) if !on.trim_start().starts_with(['.', '…']) => Dots::One,
            None if !after.starts_with('…') => Dots::None,
            _ => Dots::Several,
        };
        let token = if dots == Dots::None && self.after == After::Number {
            bad(message!("lone_number", "{} stands where a move must; write a move as 22-18", number))
        } else {
            Token::Number(Number { value: number.parse().unwrap_or(u32::MAX), dots })
        };
        Some(self.take(digits, token))
    }

    fn read_word(&mut self) -> Token {
        let start = self.at;
        loop {
            self.at += word_length(self.rest());
            let open = self.line[start..self.at].chars().rev().map(plain).take(2);
            let mut open = open.peekable();
            let ends_in_sign = open.next_if(|&sign| matches!(sign, '-' | ':' | 'x')).is_some();
            if !open.next().is_some_and(char::is_alphanumeric) {
                break;
            }
            let spaced = self.rest().trim_start_matches(is_space);
            let gap = if ends_in_sign {
                starts_with_square(spaced).then(|| self.rest().len() - spaced.len())
            } else {
                joint(self.rest())
            };
            match gap {
                Some(length) if length > 0 => self.at += length,
                _ => break,
            }
        }
        Token::Word(start..self.at)
    }
}

fn bad_setting(text: &str) -> Token {
    let (tag, position) = (r#"[Name "value"]"#, r#"[FEN "W:Wc3:Bf6"]"#);
    let cause = message!(
        "bad_setting",
        "cannot read {}; write a tag as {}, and a position as {}",
        quoted(text),
        tag,
        position
    );
    Token::BadTag(Cause::Syntax(cause))
}

fn bad(cause: Message) -> Token {
    Token::Bad(Cause::Syntax(cause))
}
