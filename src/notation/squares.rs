//! Letters, signs and square numbers, as the move and FEN readers share them.

use crate::rules::{Square, Variant};

/// The ASCII character that a typed one stands for: Cyrillic look-alikes, dashes and spaces.
pub(super) fn plain(typed: char) -> char {
    match typed {
        _ if typed.is_ascii() => typed,
        'а' => 'a',
        'А' => 'A',
        'в' | 'ь' | 'Ь' => 'b',
        'В' => 'B',
        'с' => 'c',
        'С' => 'C',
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

/// The file that a letter names, on the board or not. Russian books skip j on the 10×8 board.
pub(super) fn file_of(letter: char, variant: Variant) -> Option<u8> {
    match letter.to_ascii_lowercase() {
        'k' if variant.files() == 10 => Some(9),
        letter @ 'a'..='z' => Some(letter as u8 - b'a'),
        _ => None,
    }
}

/// Whether squares have numbers as well as names.
pub(crate) fn has_numbers(variant: Variant) -> bool {
    !variant.is_doubled() && matches!((variant.files(), variant.ranks()), (7, 7) | (8, 8))
}

/// The square with this number: b8 is 1 and g1 is 32, but in Laska a1 is 1 and g7 is 25.
pub(crate) fn numbered(number: u32, variant: Variant) -> Option<Square> {
    let index = u8::try_from(number).ok()?.checked_sub(1).filter(|_| has_numbers(variant))?;
    if variant.files() == 7 {
        return (index < 25).then(|| Square::new(index * 2 % 7, index * 2 / 7));
    }
    let rank = 7u8.checked_sub(index / 4)?;
    Some(Square::new(index % 4 * 2 + rank % 2, rank))
}

/// As [`numbered`], with the cause in words.
pub(super) fn read_number(number: u32, variant: Variant) -> Result<Square, String> {
    numbered(number, variant).ok_or_else(|| {
        if has_numbers(variant) {
            format!("square {number} is off the board")
        } else {
            format!("{variant} has no square numbers; write squares as c3")
        }
    })
}

/// The square with this file and rank number, which must be on the board.
pub(super) fn read_name(file: u8, rank: u32, variant: Variant) -> Result<Square, String> {
    let square =
        u8::try_from(rank).ok().and_then(|rank| rank.checked_sub(1)).map(|rank| Square::new(file, rank));
    square
        .filter(|&square| variant.spec().geometry.contains(square))
        .ok_or_else(|| format!("{}{rank} is off the board", char::from(b'a' + file)))
}
