//! Moves as text: one written form, and the many that people type.

use std::fmt::{self, Write};

use super::quoted;
use super::squares::{file_of, plain, read_name, read_number};
use crate::rules::{Game, Move, Position, Route, Square, Variant};

/// In bytes.
const MAX_LENGTH: usize = 512;
/// A start, then 15 jumps with both the victim and the landing square named.
const MAX_POINTS: usize = 31;
/// The most moves that an error message lists.
const MAX_LISTED: usize = 12;

/// Why a text is not a move in a position. Each case holds the whole message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The text does not name squares of this board.
    #[error("{0}")]
    Unreadable(String),
    /// No legal move fits the text.
    #[error("{0}")]
    Illegal(String),
    /// Several legal moves fit the text.
    #[error("{0}")]
    Ambiguous(String),
}

impl Position {
    /// Reads a legal move, in any of the spellings that `protocol.md` lists.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let unreadable =
            |cause: &str| MoveError::Unreadable(format!("cannot read the move {}: {cause}", quoted(text)));
        if text.len() > MAX_LENGTH {
            return Err(unreadable("it is too long"));
        }
        let mut lanes = [None; 2];
        let parts = text.trim_end_matches(|sign: char| {
            matches!(sign, '!' | '?' | '*' | '+' | '#') || sign.is_whitespace()
        });
        for part in parts.splitn(self.variant().lanes(), '+') {
            let pattern = Pattern::read(part, self.variant()).map_err(|cause| unreadable(&cause))?;
            let route = self.find_route(&pattern, &lanes, text)?;
            lanes[route.lane()] = Some(route);
        }
        match (0..self.variant().lanes()).find(|&lane| lanes[lane].is_none() && self.lane_has_move(lane)) {
            Some(_) => Err(illegal(text, "a turn needs a move in each game, as in c3-d4+d3-e4")),
            None => Ok(Move { lanes }),
        }
    }

    /// The one legal route that fits, in a lane that has not `moved` yet.
    fn find_route(
        &self,
        pattern: &Pattern,
        moved: &[Option<Route>; 2],
        text: &str,
    ) -> Result<Route, MoveError> {
        let lanes = (0..self.variant().lanes()).filter(|&lane| moved[lane].is_none());
        let mut best: Option<(Fit, Route)> = None;
        let mut rivals = Vec::new();
        for lane in lanes.clone() {
            self.for_each_route(lane, |route| match pattern.fit(route) {
                Some(fit) if best.is_none() => best = Some((fit, *route)),
                Some(fit) => rivals.push((fit, *route)),
                None => {}
            });
        }
        match best {
            None => Err(self.explain(lanes, pattern, text)),
            Some((_, route)) if rivals.is_empty() => Ok(route),
            Some(first) => {
                rivals.insert(0, first);
                self.settle(rivals, text)
            }
        }
    }

    /// Between routes with the same ends the closest fit wins; any other choice is the user's.
    fn settle(&self, mut fits: Vec<(Fit, Route)>, text: &str) -> Result<Route, MoveError> {
        fits.sort_by_key(|&(fit, _)| fit);
        let mut distinct: Vec<(Fit, Route)> = Vec::new();
        for (fit, route) in fits {
            let beaten = distinct.iter().any(|(closer, other)| {
                let same_ends = (other.start(), other.end()) == (route.start(), route.end());
                same_ends && (*closer < fit || self.same_route_result(other, &route))
            });
            if !beaten && distinct.len() <= MAX_LISTED {
                distinct.push((fit, route));
            }
        }
        let routes: Vec<_> = distinct.into_iter().map(|(_, route)| route).collect();
        match routes[..] {
            [only] => Ok(only),
            _ => Err(MoveError::Ambiguous(format!(
                "ambiguous move {}: it could be {}",
                quoted(text),
                listed(&routes)
            ))),
        }
    }

    fn explain(&self, lanes: impl Iterator<Item = usize>, pattern: &Pattern, text: &str) -> MoveError {
        let named =
            pattern.points().iter().find_map(|point| point.square()).filter(|_| self.variant().is_doubled());
        let lanes = lanes.filter(|&lane| named.is_none_or(|square| square.is_dark() == (lane == 0)));
        let legal: Vec<_> = lanes.flat_map(|lane| self.lane_moves(lane)).collect();
        let cause = match legal.first() {
            None if self.variant().is_doubled() => {
                format!("{} has no move to make in that game", self.side())
            }
            None => format!("{} has no move; the game is over", self.side()),
            Some(route) if route.is_capture() => format!("a capture is compulsory: {}", listed(&legal)),
            Some(_) if pattern.capture_sign => format!("{} has nothing to capture", self.side()),
            Some(_) => format!("{} can play {}", self.side(), listed(&legal)),
        };
        illegal(text, &cause)
    }
}

impl Game {
    /// Reads a move as [`Position::parse_move`] does, and plays it.
    pub fn play_text(&mut self, text: &str) -> Result<Move, MoveError> {
        let mv = self.position().parse_move(text)?;
        self.play(&mv);
        Ok(mv)
    }
}

fn illegal(text: &str, cause: &str) -> MoveError {
    MoveError::Illegal(format!("illegal move {}: {cause}", quoted(text)))
}

fn listed(routes: &[Route]) -> String {
    let names: Vec<_> = routes.iter().take(MAX_LISTED).map(Route::to_string).collect();
    names.join(", ") + if routes.len() > MAX_LISTED { ", …" } else { "" }
}

/// A square, or only its file as in the short form `cd4`.
#[derive(Clone, Copy, Default)]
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
enum Fit {
    WholeRoute,
    SomeLandings,
    /// It names jumped squares too, as Lasker wrote captures.
    WithVictims,
}

/// What a text says about one piece's move.
#[derive(Default)]
struct Pattern {
    points: [Point; MAX_POINTS],
    len: usize,
    capture_sign: bool,
}

impl Pattern {
    fn read(text: &str, variant: Variant) -> Result<Pattern, String> {
        let mut pattern = Pattern::default();
        let mut letters = text.trim_end_matches(['!', '?']).chars().map(plain).peekable();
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
                _ => Some(file_of(letter, variant).ok_or_else(|| format!("unexpected {letter:?}"))?),
            };
            while let Some(digit) = letters.next_if(char::is_ascii_digit).and_then(|digit| digit.to_digit(10))
            {
                number = Some(number.unwrap_or(0).saturating_mul(10).saturating_add(digit));
            }
            *pattern.points.get_mut(pattern.len).ok_or("it names too many squares")? =
                point(file, number, variant)?;
            pattern.len += 1;
            open_sign = false;
        }
        if pattern.len < 2 || open_sign {
            return Err("a move needs a start and an end, as in c3-d4".into());
        }
        Ok(pattern)
    }

    fn points(&self) -> &[Point] {
        &self.points[..self.len]
    }

    fn fit(&self, route: &Route) -> Option<Fit> {
        let [first, between @ .., last] = self.points() else { return None };
        if !first.fits(route.start()) || !last.fits(route.end()) || self.capture_sign && !route.is_capture() {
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

fn point(file: Option<u8>, number: Option<u32>, variant: Variant) -> Result<Point, String> {
    let square = match (file, number) {
        (Some(file), None) if file < variant.spec().geometry.files => return Ok(Point { file, rank: None }),
        (Some(file), None) => return Err(format!("the board has no file {}", char::from(b'a' + file))),
        (Some(file), Some(rank)) => read_name(file, rank, variant)?,
        (None, number) => read_number(number.unwrap_or(0), variant)?,
    };
    if !square.is_dark() && !variant.is_doubled() {
        return Err(format!("{square} is a light square"));
    }
    Ok(Point { file: square.file, rank: Some(square.rank) })
}

impl fmt::Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.start().fmt(f)?;
        self.path()[1..].iter().try_for_each(|square| {
            f.write_char(if self.is_capture() { ':' } else { '-' })?;
            square.fmt(f)
        })
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.routes().enumerate().try_for_each(|(index, route)| {
            if index > 0 {
                f.write_char('+')?;
            }
            route.fmt(f)
        })
    }
}
