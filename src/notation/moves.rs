//! Moves as text: one written form, and the many that people type.

use std::fmt::{self, Write};

use super::pattern::{Fit, Pattern, without_king_marks};
use super::quoted;
use crate::rules::{Game, Move, Position, Route};
use crate::support::message::{Message, message};

/// In bytes.
const MAX_LENGTH: usize = 512;
/// The most moves that an error message lists.
const MAX_LISTED: usize = 12;

/// Why a text is not a move in a position. Each case holds the whole message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The text does not name squares of this board.
    #[error("{0}")]
    Unreadable(Message),
    /// No legal move fits the text.
    #[error("{0}")]
    Illegal(Message),
    /// Several legal moves fit the text.
    #[error("{0}")]
    Ambiguous(Message),
}

impl MoveError {
    pub(crate) fn message(&self) -> Message {
        let (MoveError::Unreadable(whole) | MoveError::Illegal(whole) | MoveError::Ambiguous(whole)) = self;
        whole.clone()
    }
}

impl Position {
    /// Reads a legal move, in any of the spellings that `protocol.md` lists.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        if text.len() > MAX_LENGTH {
            return Err(unreadable(text, &message!("too_long", "it is too long")));
        }
        let mut lanes = [None; 2];
        let parts = text.trim_end_matches(|sign: char| {
            matches!(sign, '!' | '?' | '*' | '+' | '#') || sign.is_whitespace()
        });
        for part in parts.splitn(self.variant().lanes(), '+') {
            let find = |part: &str| {
                let pattern =
                    Pattern::read(part, self.variant()).map_err(|cause| unreadable(text, &cause))?;
                self.find_route(&pattern, &lanes, text)
            };
            // A king's mark may be a file too, so that reading comes first.
            let route = find(part).or_else(|error| {
                let route = find(&without_king_marks(part).ok_or(error)?)?;
                self.ends_as_king(&route)
                    .then_some(route)
                    .ok_or_else(|| illegal(text, &message!("no_king", "it makes no king")))
            })?;
            lanes[route.lane()] = Some(route);
        }
        match (0..self.variant().lanes()).find(|&lane| lanes[lane].is_none() && self.lane_has_move(lane)) {
            Some(_) => Err(illegal(
                text,
                &message!("half_turn", "a turn needs a move in each game, as in c3-d4+d3-e4"),
            )),
            None => Ok(Move { lanes }),
        }
    }

    fn ends_as_king(&self, route: &Route) -> bool {
        let mut after = *self;
        after.advance(&Move::of([*route]));
        after.tower(route.end()).top().is_some_and(|piece| piece.king)
    }

    /// Whether a text is the first jumps of a legal capture, which `next`, if given, goes on from.
    pub(super) fn begins_capture(&self, text: &str, next: Option<&str>) -> bool {
        let read = |text: &str| {
            Pattern::read(without_king_marks(text).as_deref().unwrap_or(text), self.variant()).ok()
        };
        let Some(begun) = read(text) else { return false };
        let mut goes_on = false;
        for lane in 0..self.variant().lanes() {
            self.for_each_route(lane, |route| goes_on |= begun.begins(route));
        }
        goes_on
            && next.is_none_or(|next| read(next).is_some_and(|next| next.start() == begun.squares().last()))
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
            _ => Err(MoveError::Ambiguous(message!(
                "ambiguous_move",
                "ambiguous move {}: it could be {}",
                quoted(text),
                listed(&routes)
            ))),
        }
    }

    fn explain(&self, lanes: impl Iterator<Item = usize>, pattern: &Pattern, text: &str) -> MoveError {
        let named = pattern.squares().next().filter(|_| self.variant().is_doubled());
        let lanes = lanes.filter(|&lane| named.is_none_or(|square| square.is_dark() == (lane == 0)));
        let legal: Vec<_> = lanes.flat_map(|lane| self.lane_moves(lane)).collect();
        let cause = match legal.first() {
            None if self.variant().is_doubled() => {
                message!("no_move_there", "{} has no move to make in that game", self.side())
            }
            None => message!("game_over", "{} has no move; the game is over", self.side()),
            Some(route) if route.is_capture() => {
                message!("must_capture", "a capture is compulsory: {}", listed(&legal))
            }
            Some(_) if pattern.capture_sign => {
                message!("nothing_to_capture", "{} has nothing to capture", self.side())
            }
            Some(_) => message!("can_play", "{} can play {}", self.side(), listed(&legal)),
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

fn unreadable(text: &str, cause: &Message) -> MoveError {
    MoveError::Unreadable(message!("unreadable_move", "cannot read the move {}: {}", quoted(text), cause))
}

fn illegal(text: &str, cause: &Message) -> MoveError {
    MoveError::Illegal(message!("illegal_move", "illegal move {}: {}", quoted(text), cause))
}

fn listed(routes: &[Route]) -> String {
    let names: Vec<_> = routes.iter().take(MAX_LISTED).map(Route::to_string).collect();
    names.join(", ") + if routes.len() > MAX_LISTED { ", …" } else { "" }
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
