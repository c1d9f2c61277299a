//! A variation from its null move on. No position follows that, so the rest is kept as a comment.

use std::io::Read;

use super::lexer::{Lexer, Token};
use super::numbers::Number;
use super::words;

#[derive(Default)]
pub(super) struct Aside {
    /// The last token, if it was a move number.
    number: Option<Number>,
    text: Option<String>,
    /// The variations that are open within the text.
    depth: usize,
}

impl Aside {
    /// Says whether it took a token of a variation.
    pub fn take<R: Read>(&mut self, token: &Token, lexer: &Lexer<R>) -> bool {
        let number =
            std::mem::replace(&mut self.number, if let Token::Number(it) = token { Some(*it) } else { None });
        if self.text.is_none()
            && matches!(token, Token::Word(place) if words::is_pass(lexer.word(place.clone())))
        {
            self.text = Some(number.map(|number| number.to_string()).unwrap_or_default());
        }
        let Some(text) = &mut self.text else { return false };
        let part = match token {
            Token::Open => "(",
            Token::Close if self.depth > 0 => ")",
            Token::Number(number) => &number.to_string(),
            Token::Word(place) => lexer.word(place.clone()),
            Token::Comment(words) | Token::Remark(words) => words,
            _ => return false,
        };
        self.depth = self.depth + usize::from(*token == Token::Open) - usize::from(*token == Token::Close);
        let is_joined = text.is_empty() || text.ends_with('(') || part.is_empty() || part == ")";
        text.extend([if is_joined { "" } else { " " }, part]);
        true
    }

    /// The text, at the end of its variation.
    pub fn close(&mut self) -> Option<String> {
        self.text.take()
    }
}
