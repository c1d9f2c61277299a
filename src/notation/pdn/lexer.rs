//! Text to tokens.

use std::io::{self, Read};
use std::ops::Range;

use super::text::{MAX_LINE, TextLines};
use crate::notation::quoted;
use crate::notation::squares::plain;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Token {
    Tag(String, String),
    Comment(String),
    /// A move number; `true` for `1.`, which may start a game.
    Number(bool),
    /// A move, a result or a sign, as a place in the current line.
    Word(Range<usize>),
    /// What stands between the slashes of `/FEN "…"/`.
    Setup(String),
    Open,
    Close,
    /// Broken text, with the cause.
    Bad(String),
    /// A tag that cannot be read, with the cause.
    BadTag(String),
    End,
}

pub(super) struct Lexer<R> {
    lines: TextLines<R>,
    line: String,
    at: usize,
    /// The line on which the last token starts.
    pub token_line: u64,
    /// Whether an empty line stands before the last token.
    pub after_gap: bool,
    /// The bytes of all the lines read so far.
    pub bytes_read: u64,
}

impl<R: Read> Lexer<R> {
    pub fn new(lines: TextLines<R>) -> Lexer<R> {
        Lexer { lines, line: String::new(), at: 0, token_line: 0, after_gap: false, bytes_read: 0 }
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

    /// Passes the lines that `is_title` accepts, and says whether there were any.
    pub fn skip_titles(&mut self, is_title: impl Fn(&str) -> bool) -> io::Result<bool> {
        let mut skipped = false;
        while self.next_line()? {
            let line = self.line.trim();
            if !line.is_empty() && !line.starts_with('%') {
                if !is_title(line) {
                    break;
                }
                skipped = true;
            }
        }
        Ok(skipped)
    }

    pub fn next(&mut self) -> io::Result<Token> {
        if let Some(token) = self.plain_move() {
            return Ok(token);
        }
        let Some(first) = self.skip_space()? else { return Ok(Token::End) };
        self.token_line = self.lines.number();
        Ok(match first {
            '{' => self.comment()?,
            '[' => self.tag(),
            '(' => self.bracket(),
            ')' => self.take(1, Token::Close),
            '/' => self.setup(),
            '}' | ']' => self.take(1, Token::Bad(format!("{first} closes nothing"))),
            _ => self.number().unwrap_or_else(|| self.read_word()),
        })
    }

    /// A short cut for what most of a file consists of: a space, a move such as `c3-d4`, and a
    /// space that cannot be inside the move.
    fn plain_move(&mut self) -> Option<Token> {
        let [b' ', word @ ..] = &self.line.as_bytes()[self.at..] else { return None };
        let length = word.iter().position(|byte| !matches!(byte, b'a'..=b'j' | b'0'..=b':' | b'-' | b'x'))?;
        let ([b'a'..=b'j', .., b'1'..=b'8'], [b' ', b'a'..=b'j' | b'0'..=b'9' | b'{', ..]) =
            word.split_at(length)
        else {
            return None;
        };
        (self.token_line, self.after_gap) = (self.lines.number(), false);
        Some(self.take(1 + length, Token::Word(self.at + 1..self.at + 1 + length)))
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

    /// Passes spaces, ellipses and `%` comments, and gives the letter after them.
    fn skip_space(&mut self) -> io::Result<Option<char>> {
        self.after_gap = false;
        loop {
            match self.rest().chars().next() {
                Some('%') | None => {
                    if !self.next_line()? {
                        return Ok(None);
                    }
                    self.after_gap |= self.line.trim_start().is_empty();
                }
                Some(letter) if is_space(letter) || matches!(letter, '.' | '…' | ',' | ';') => {
                    self.at += letter.len_utf8();
                }
                letter => return Ok(letter),
            }
        }
    }

    /// A tag at the very start of a line ends an unclosed comment, which would swallow later games.
    fn comment(&mut self) -> io::Result<Token> {
        self.at += 1;
        let mut text = String::new();
        loop {
            let end = self.rest().find('}');
            if text.len() <= MAX_LINE {
                text.push_str(self.rest()[..end.unwrap_or(self.rest().len())].trim());
                text.push('\n');
            }
            if let Some(end) = end {
                let too_long = || Token::Bad(format!("the comment is longer than {MAX_LINE} bytes"));
                let token =
                    if text.len() > MAX_LINE { too_long() } else { Token::Comment(text.trim().into()) };
                return Ok(self.take(end + 1, token));
            }
            if !self.next_line()? || read_tag(&self.line).is_some() && !self.line.contains('}') {
                return Ok(Token::Bad("the comment has no closing }".into()));
            }
        }
    }

    fn tag(&mut self) -> Token {
        if let Some((length, name, value)) = read_tag(self.rest()) {
            return self.take(length, Token::Tag(name, value));
        }
        let cause = format!("cannot read the tag {}; write it as [Name \"value\"]", quoted(self.rest()));
        // A stray bracket among the moves does not start another game.
        let opens_line = self.line[..self.at].trim_end().is_empty();
        let length = self.rest().find(']').map_or(self.rest().len(), |end| end + 1);
        self.take(length, if opens_line { Token::BadTag(cause) } else { Token::Bad(cause) })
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
            None => self.take(1, Token::Bad("unexpected /".into())),
        }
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
        let first = number == "1" && !after.starts_with("..") && !after.starts_with('…');
        is_number.then(|| self.take(digits, Token::Number(first)))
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
                spaced.starts_with(char::is_alphanumeric).then(|| self.rest().len() - spaced.len())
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

fn is_space(letter: char) -> bool {
    letter <= ' ' || !letter.is_ascii() && plain(letter) == ' '
}

/// At least one letter, so that the lexer always moves on.
fn word_length(text: &str) -> usize {
    let ends_word = |letter| matches!(letter, '{' | '}' | '(' | ')' | '[' | ']' | '$' | '%' | ';');
    let mut letters = text.char_indices().skip(1);
    let end = letters.find(|&(at, letter)| {
        is_space(letter) || ends_word(letter) || letter == ',' && !text[..at].ends_with('0')
    });
    end.map_or(text.len(), |(at, _)| at)
}

/// The length of a spaced sign inside a move, as in `c3 - d4`, if `text` starts with one.
fn joint(text: &str) -> Option<usize> {
    let mut letters = text.trim_start_matches(is_space).chars();
    letters.next().map(plain).filter(|sign| matches!(sign, '-' | ':' | 'x' | '+'))?;
    let square = letters.as_str().trim_start_matches(is_space);
    let is_move_number = square.trim_start_matches(|digit: char| digit.is_ascii_digit()).starts_with('.');
    (square.starts_with(char::is_alphanumeric) && !is_move_number).then(|| text.len() - square.len())
}

/// The length, name and value of the tag that `text` starts with. Only a quote before `]` ends the
/// value, because many programs do not escape the others.
fn read_tag(text: &str) -> Option<(usize, String, String)> {
    let inside = text.strip_prefix('[')?.trim_start();
    let name_length = inside.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')?;
    let (name, rest) = inside.split_at(name_length);
    let initial = name.chars().next().filter(char::is_ascii_alphabetic)?.to_ascii_uppercase();
    let mut letters = rest.trim_start().chars();
    let curly = letters.next().filter(|&quote| plain(quote) == '"')? != '"';
    let mut value = String::new();
    while let Some(letter) = letters.next() {
        let after = letters.as_str();
        let is_quote = letter == '"' || curly && plain(letter) == '"';
        if let Some(beyond) = is_quote.then(|| after.trim_start().strip_prefix(']')).flatten() {
            return Some((text.len() - beyond.len(), format!("{initial}{}", &name[1..]), value));
        }
        let escapes = letter == '\\' && after.starts_with(['"', '\\']) && after.trim_end() != "\"]";
        value.push(if escapes { letters.next()? } else { letter });
    }
    None
}
