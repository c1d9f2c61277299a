//! Positions in words, as books give them: `White: king a5, men a3, b2; Black: a7, f4. Black to move.`

use super::expected::starts_with_keyword;
use super::fen::MAX_LENGTH;
use super::squares::{is_king_letter, plain_text};
use super::{FenError, quoted};
use crate::rules::{Color, Position, Variant};
use crate::support::message::{Message, message};

/// How the words start in English, Russian and Portuguese.
const STEMS: [(Word, &[&str]); 5] = [
    (Word::Side(Color::White), &["white", "белы", "branca"]),
    (Word::Side(Color::Black), &["black", "черны", "чёрны", "че\u{308}рны", "preta", "negra"]),
    (Word::King { several: false }, &["king", "queen", "дамк", "dama"]),
    (Word::Man, &["man", "men", "piece", "pawn", "прост", "шашк", "шашек", "pedra", "peça"]),
    (Word::Moves, &["move", "play", "turn", "start", "ход", "начина", "joga", "vez"]),
];
const FILLERS: [&str; 9] = ["and", "at", "on", "и", "на", "шт", "e", "em", "as"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Word {
    Side(Color),
    King {
        several: bool,
    },
    Man,
    Moves,
    Square {
        king: bool,
    },
    /// A count, or one of [`FILLERS`].
    Filler,
    Unknown,
}

/// What a text says of a position.
#[derive(Default)]
pub(super) struct Description {
    /// Each side's pieces, as a FEN lists them.
    lists: [Option<Vec<String>>; 2],
    mover: Option<Color>,
    /// The clauses that say nothing of the position.
    pub rest: Vec<String>,
    fault: Option<Message>,
    /// Whose pieces are being listed.
    listing: Option<Color>,
    /// Whether the next squares hold kings, and whether the next one does.
    kings: bool,
    one_king: bool,
}

impl Description {
    /// `None` unless the text names a side, and then its pieces or that it is to move.
    pub fn of(text: &str) -> Option<Description> {
        if text.len() > MAX_LENGTH || !names_side(text) {
            return None;
        }
        let is_named = |word| match meaning(word, false) {
            Word::Square { king } => king || !word.starts_with(['K', 'К']),
            _ => false,
        };
        let numbered = !words_of(text).any(is_named);
        let mut description = Description::default();
        for sentence in text.split([';', '\n', '\t']) {
            description.kings = false;
            if starts_with_keyword(sentence.trim()) {
                description.rest.push(sentence.into());
                continue;
            }
            for (place, clause) in sentence.split('.').flat_map(|part| part.split(',').enumerate()) {
                // Brackets may say who is to move.
                let cut = clause.find('(').filter(|&at| names_side(&clause[at..])).unwrap_or(clause.len());
                description.read_clause(&clause[..cut], numbered, place > 0);
                description.read_clause(&clause[cut..], numbered, false);
            }
        }
        description.parts().contains(&true).then_some(description)
    }

    /// Whether it gives White's pieces, Black's, and the side to move.
    pub fn parts(&self) -> [bool; 3] {
        let [white, black] = self.lists.each_ref().map(Option::is_some);
        [white, black, self.mover.is_some()]
    }

    /// White is to move unless the text says otherwise.
    pub fn position(&self, variant: Variant) -> Result<Position, FenError> {
        if let Some(fault) = &self.fault {
            return Err(FenError::Syntax(fault.clone()));
        }
        let mut fen = String::from(if self.mover == Some(Color::Black) { "B" } else { "W" });
        for (letter, list) in [":W", ":B"].into_iter().zip(&self.lists) {
            fen.extend(list.iter().flat_map(|list| [letter.into(), list.join(",")]));
        }
        Position::from_fen(variant, &fen)
    }

    fn read_clause(&mut self, clause: &str, numbered: bool, after_comma: bool) {
        // A number in brackets counts the pieces.
        let (open, counts) = clause.split_at(clause.find('(').unwrap_or(clause.len()));
        let numbered = numbered && (self.listing.is_some() || clause.contains(':'));
        let words = words_of(open).map(|word| (word, meaning(word, numbered)));
        let words: Vec<_> = words.chain(words_of(counts).map(|word| (word, meaning(word, false)))).collect();
        let has = |wanted: fn(&Word) -> bool| words.iter().any(|(_, word)| wanted(word));
        // Of two sides, as in `White wins with Black to move`, the nearer to the verb moves.
        let verb = words.iter().position(|&(_, word)| word == Word::Moves);
        let sides = words.iter().enumerate().filter_map(|(at, &(_, word))| match word {
            Word::Side(side) => Some((at.abs_diff(verb.unwrap_or(0)), side)),
            _ => None,
        });
        let side = sides.min_by_key(|&(distance, _)| distance).map(|(_, side)| side);
        let has_squares = has(|word| matches!(word, Word::Square { .. }));
        match side {
            Some(side) if verb.is_some() && !has_squares => {
                (self.mover, self.listing) = (self.mover.or(Some(side)), None);
            }
            _ if has_squares && (side.is_some() || self.listing.is_some()) => self.read_pieces(&words),
            Some(_) if !has(|word| *word == Word::Unknown) => self.read_pieces(&words),
            // Whether `Black wins` means that Black is to move is anyone's guess.
            Some(Color::Black) if self.mover.is_none() => self.refuse(clause.trim()),
            _ if has_squares => self.refuse(clause.trim()),
            // A mistyped piece must not pass for a name.
            None if after_comma && self.listing.is_some() => self.read_pieces(&words),
            _ if has(|word| *word == Word::Unknown) || self.listing.is_none() && !words.is_empty() => {
                self.listing = None;
                self.rest.push(clause.trim().into());
            }
            _ => self.read_pieces(&words),
        }
    }

    fn read_pieces(&mut self, words: &[(&str, Word)]) {
        for (at, &(text, word)) in words.iter().enumerate() {
            let next = words[at + 1..].iter().map(|&(_, word)| word).find(|&word| word != Word::Filler);
            let follows_square = at > 0 && matches!(words[at - 1].1, Word::Square { .. });
            let list = self.listing.map(|side| self.lists[side as usize].get_or_insert_default());
            match (word, list) {
                (Word::Side(side), _) => {
                    (self.listing, self.kings, self.one_king) = (Some(side), false, false)
                }
                (Word::King { several }, Some(list))
                    if follows_square && !matches!(next, Some(Word::Square { .. })) =>
                {
                    match list.last_mut().filter(|_| !several) {
                        Some(last) => last.insert(0, 'K'),
                        None => self.refuse(text),
                    }
                }
                (Word::King { several }, Some(_)) => (self.kings, self.one_king) = (several, true),
                (Word::Man, _) => self.kings = false,
                (Word::Square { king }, Some(list)) => {
                    let square = plain_text(text).split_off(usize::from(king)).to_lowercase();
                    let is_king = std::mem::take(&mut self.one_king) || king || self.kings;
                    list.push(format!("{}{square}", if is_king { "K" } else { "" }));
                }
                (Word::Filler, _) | (Word::Unknown, None) => {}
                _ => self.refuse(text),
            }
        }
    }

    fn refuse(&mut self, text: &str) {
        self.fault.get_or_insert_with(|| {
            message!("bad_description", "cannot read {}; write a position in words as White: king a5, men a3, b2; Black: a7; Black to move", quoted(text))
        });
    }
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|sign: char| !sign.is_alphanumeric() && sign != '\u{308}').filter(|word| !word.is_empty())
}

fn names_side(text: &str) -> bool {
    // The length is a short cut past a FEN's words.
    words_of(text).any(|word| word.len() >= 5 && matches!(meaning(word, false), Word::Side(_)))
}

/// A number is a square only in a `numbered` text.
fn meaning(word: &str, numbered: bool) -> Word {
    let (small, letters) = (word.to_lowercase(), plain_text(word));
    let is_square = |text: &str| match text.as_bytes() {
        [file, b'0'..=b'9'] | [file, b'0'..=b'9', b'0'..=b'9'] if file.is_ascii_alphabetic() => true,
        digits => numbered && !digits.is_empty() && digits.iter().all(u8::is_ascii_digit),
    };
    let stem = STEMS.iter().find(|(_, stems)| stems.iter().any(|stem| small.starts_with(stem)));
    let after_mark = letters.strip_prefix(|mark: char| is_king_letter(mark.to_ascii_uppercase()));
    match stem.map(|&(word, _)| word) {
        Some(Word::King { .. }) => Word::King { several: small.ends_with(['s', 'и']) },
        Some(word) => word,
        None if after_mark == Some("") => Word::King { several: false },
        None if after_mark.is_some_and(is_square) => Word::Square { king: true },
        None if is_square(&letters) => Word::Square { king: false },
        None if word.chars().all(char::is_numeric) || FILLERS.contains(&small.as_str()) => Word::Filler,
        None if ["п", "пр"].contains(&small.as_str()) => Word::Man,
        None => Word::Unknown,
    }
}
