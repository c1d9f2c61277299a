//! What a text says about one piece's move, and which routes fit that.

use super::squares::{file_of, is_king_letter, plain, plain_text, read_name, read_number};
use crate::rules::{Route, Square, Variant};
use crate::support::message::{Message, message};

/// A start, then 15 jumps with both the victim and the landing square named.
const MAX_POINTS: usize = 31;

/// A square, or only its file as in the short form `cd4`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Point {
    file: u8,
    rank: Option<u8>,
}

impl Point {
    fn square(self) -> Option<Square> {
        self.rank.map(|rank| Square::new(self.file, rank))
    }

    fn fits(self, square: Square) -> bool {
        self.file == square.file && self.rank.is_none_or(|rank| rank == square.rank)
    }
}

/// How closely a text describes a route, closest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    WholeRoute,
    SomeLandings,
    /// It names jumped squares too, as Lasker wrote captures.
    WithVictims,
}

/// What a text says about one piece's move.
#[derive(Default)]
pub(super) struct Pattern {
    points: [Point; MAX_POINTS],
    len: usize,
    pub capture_sign: bool,
}

impl Pattern {
    pub fn read(text: &str, variant: Variant) -> Result<Pattern, Message> {
        let mut pattern = Pattern::default();
        let text = plain_text(text.trim_end_matches(['!', '?']));
        let landing = text.strip_prefix([':', 'x']);
        pattern.capture_sign = landing.is_some();
        let mut letters = landing.unwrap_or(&text).chars().peekable();
        let mut open_sign = true;
        while let Some(letter) = letters.next() {
            let mut number = letter.to_digit(10);
            let file = match letter {
                ' ' => continue,
                '-' | ':' | 'x' | 'X' if !open_sign => {
                    pattern.capture_sign |= letter != '-';
                    open_sign = true;
                    continue;
                }
                '0'..='9' => None,
                _ => Some(
                    file_of(letter, variant)
                        .ok_or_else(|| message!("unexpected", "unexpected {}", format!("{letter:?}")))?,
                ),
            };
            while let Some(digit) = letters.next_if(char::is_ascii_digit).and_then(|digit| digit.to_digit(10))
            {
                number = Some(number.unwrap_or(0).saturating_mul(10).saturating_add(digit));
            }
            let point = point(file, number, variant)?;
            // A capture may be written jump by jump, each from where the last one ended.
            if open_sign || pattern.len < 2 || point.rank.is_none() || pattern.points().last() != Some(&point)
            {
                let too_many = || message!("too_many_squares", "it names too many squares");
                *pattern.points.get_mut(pattern.len).ok_or_else(too_many)? = point;
                pattern.len += 1;
            }
            open_sign = false;
        }
        // A number alone is more likely a move's number than its landing square.
        let is_landing = pattern.len == 1
            && pattern.start().is_some()
            && !text.trim_start_matches([':', 'x', ' ']).starts_with(char::is_numeric);
        if open_sign || !is_landing && (pattern.len < 2 || landing.is_some()) {
            return Err(message!("no_ends", "a move needs a start and an end, as in c3-d4"));
        }
        Ok(pattern)
    }

    fn points(&self) -> &[Point] {
        &self.points[..self.len]
    }

    /// The squares that are named in full.
    pub fn squares(&self) -> impl Iterator<Item = Square> {
        self.points().iter().filter_map(|point| point.square())
    }

    /// The first square, if it is named in full.
    pub fn start(&self) -> Option<Square> {
        self.points().first()?.square()
    }

    /// Whether this names the first jumps of a capture that goes on, from its start.
    pub fn begins(&self, route: &Route) -> bool {
        let is_part = (2..route.path().len()).contains(&self.len);
        is_part && self.points().iter().zip(route.path()).all(|(point, &square)| point.fits(square))
    }

    pub fn fit(&self, route: &Route) -> Option<Fit> {
        let (last, before) = self.points().split_last()?;
        if !last.fits(route.end()) || self.capture_sign && !route.is_capture() {
            return None;
        }
        // Composers give the landing square alone.
        let [first, between @ ..] = before else { return Some(Fit::SomeLandings) };
        if !first.fits(route.start()) {
            return None;
        }
        let landings = &route.path()[1..route.path().len() - 1];
        if in_order(between, landings.iter()) {
            return Some(if between.len() == landings.len() { Fit::WholeRoute } else { Fit::SomeLandings });
        }
        let jumps = route.victims().iter().zip(&route.path()[1..]);
        let passed = jumps.flat_map(|(victim, landing)| [victim, landing]);
        in_order(between, passed.take((2 * route.victims().len()).saturating_sub(1)))
            .then_some(Fit::WithVictims)
    }
}

fn in_order<'a>(points: &[Point], mut squares: impl Iterator<Item = &'a Square>) -> bool {
    points.iter().all(|point| squares.any(|&square| point.fits(square)))
}

fn point(file: Option<u8>, number: Option<u32>, variant: Variant) -> Result<Point, Message> {
    let square = match (file, number) {
        (Some(file), None) if file < variant.spec().geometry.files => return Ok(Point { file, rank: None }),
        (Some(file), None) => {
            return Err(message!("no_file", "the board has no file {}", char::from(b'a' + file)));
        }
        (Some(file), Some(rank)) => read_name(file, rank, variant)?,
        (None, number) => read_number(number.unwrap_or(0), variant)?,
    };
    if !square.is_dark() && !variant.is_doubled() {
        return Err(message!("light_square", "{} is a light square", square));
    }
    Ok(Point { file: square.file, rank: Some(square.rank) })
}

/// The text without the letters that mark a king, as in `e7-f8D`, `b6:d8=K:f6` and `Дa1-h8`, if it has any.
pub(super) fn without_king_marks(text: &str) -> Option<String> {
    let letters: Vec<_> = text.chars().map(plain).collect();
    // A small letter may be the file of a short form, unless the move is written in full.
    let is_full = letters.iter().any(|sign| matches!(sign, '-' | ':' | 'x'));
    let is_mark = |at: usize| {
        let Some(&letter) = letters.get(at) else { return false };
        let next = letters.get(at + 1).copied().unwrap_or(' ');
        match at.checked_sub(1).map(|before| letters[before]) {
            None => is_king_letter(letter) && next.is_ascii_lowercase(),
            Some('0'..='9' | '=') if next == 'x' || !next.is_alphanumeric() => {
                is_king_letter(if is_full { letter.to_ascii_uppercase() } else { letter })
            }
            Some(_) => false,
        }
    };
    let is_kept = |&(at, sign): &(usize, char)| !(is_mark(at) || sign == '=' && is_mark(at + 1));
    let bare: String = text.chars().enumerate().filter(is_kept).map(|(_, letter)| letter).collect();
    (bare != text).then_some(bare)
}
