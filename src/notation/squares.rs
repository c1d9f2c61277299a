//! Letters, signs and square numbers, as the move and FEN readers share them.

use crate::rules::{Square, Variant};
use crate::support::message::{Message, message};

/// The ASCII character that a typed one stands for: Cyrillic letters that look or sound like a
/// file's, dashes and spaces.
pub(super) fn plain(typed: char) -> char {
    match typed {
        _ if typed.is_ascii() => typed,
        'а' => 'a',
        'А' => 'A',
        'в' | 'ь' | 'Ь' => 'b',
        'В' => 'B',
        'с' => 'c',
        'С' => 'C',
        'ц' => 'c',
        'д' => 'd',
        'Д' => 'D',
        'ф' => 'f',
        'Ф' => 'F',
        'г' => 'g',
        'Г' => 'G',
        'е' => 'e',
        'Е' => 'E',
        'н' | 'һ' => 'h',
        'Н' => 'H',
        'і' => 'i',
        'ј' => 'j',
        'к' => 'k',
        'К' => 'K',
        'З' | 'з' => '3',
        'б' => '6',
        'х' | 'Х' | '×' => 'x',
        '‐'..='―' | '−' => '-',
        '！'..='～' => char::from((typed as u32 - '！' as u32) as u8 + b'!'),
        '“' | '”' | '„' | '«' | '»' => '"',
        '\u{feff}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => ' ',
        _ if typed.is_whitespace() => ' ',
        _ => typed,
    }
}

/// [`plain`] for a whole text, letter for letter. Where a file must stand, `б` and `х` are typed for
/// their sound, `b` and `h`.
pub(super) fn plain_text(text: &str) -> String {
    if text.is_ascii() {
        return text.into();
    }
    let (mut letters, mut result, mut last) = (text.chars().peekable(), String::new(), ' ');
    while let Some(typed) = letters.next() {
        let next = letters.peek().map_or(' ', |&next| plain(next));
        let letter = match typed {
            'б' | 'Б' if next.is_ascii_digit() => 'b',
            'б' if next.is_ascii_alphabetic() && !last.is_ascii_alphabetic() => 'b',
            'х' | 'Х' if next.is_ascii_digit() && !last.is_ascii_digit() => 'h',
            _ => plain(typed),
        };
        result.push(letter);
        last = if letter == ' ' { last } else { letter };
    }
    result
}

/// Whether a letter marks a king: `K`, or `D` and `Д` for dama and дамка, or `Q`.
pub(super) fn is_king_letter(letter: char) -> bool {
    matches!(plain(letter), 'K' | 'D' | 'Q')
}

/// The file that a letter names, on the board or not. Russian books skip j on the 10×8 board.
pub(super) fn file_of(letter: char, variant: Variant) -> Option<u8> {
    match letter.to_ascii_lowercase() {
        'k' if variant.files() == 10 => Some(9),
        letter @ 'a'..='z' => Some(letter as u8 - b'a'),
        _ => None,
    }
}

/// Whether squares have numbers as well as names.
fn has_numbers(variant: Variant) -> bool {
    !variant.is_doubled()
}

/// The square with this number: b8 is 1 and g1 is 32, or i1 is 40 on 10×8, but in Laska a1 is 1 and g7 is 25.
pub(crate) fn numbered(number: u32, variant: Variant) -> Option<Square> {
    let index = u8::try_from(number).ok()?.checked_sub(1).filter(|_| has_numbers(variant))?;
    if variant.files() == 7 {
        return (index < 25).then(|| Square::new(index * 2 % 7, index * 2 / 7));
    }
    let in_rank = variant.files() / 2;
    let rank = (variant.ranks() - 1).checked_sub(index / in_rank)?;
    Some(Square::new(index % in_rank * 2 + rank % 2, rank))
}

/// As [`numbered`], with the cause in words.
pub(super) fn read_number(number: u32, variant: Variant) -> Result<Square, Message> {
    numbered(number, variant).ok_or_else(|| {
        if has_numbers(variant) {
            message!("number_off_board", "square {} is off the board", number)
        } else {
            message!("no_numbers", "{} has no square numbers; write squares as c3", variant)
        }
    })
}

/// The square with this file and rank number, which must be on the board.
pub(super) fn read_name(file: u8, rank: u32, variant: Variant) -> Result<Square, Message> {
    let square =
        u8::try_from(rank).ok().and_then(|rank| rank.checked_sub(1)).map(|rank| Square::new(file, rank));
    square.filter(|&square| variant.spec().geometry.contains(square)).ok_or_else(|| {
        message!("off_board", "{} is off the board", format!("{}{rank}", char::from(b'a' + file)))
    })
}
