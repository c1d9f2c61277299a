//! Builds the tree of a game from its moves, comments and brackets.

use super::ballots::{self, Flight};
use super::steps::plain_step;
use super::{Cause, GameResult, Line, Node, Record, words};
use crate::notation::{MoveError, quoted};
use crate::rules::{Color, Game, Position, Variant};

/// Variations within variations.
pub(crate) const MAX_NESTING: usize = 64;
/// Plies in a game, variations included.
const MAX_PLIES: usize = 100_000;

/// A line that is still being read.
struct OpenLine {
    line: Line,
    /// Where the line's last move was played, and so where its variations start.
    before: Position,
    now: Position,
}

impl OpenLine {
    fn new(start: Position) -> OpenLine {
        OpenLine { line: Line::default(), before: start, now: start }
    }

    fn comments(&mut self) -> &mut Vec<String> {
        self.line.nodes.last_mut().map_or(&mut self.line.comments, |node| &mut node.comments)
    }
}

pub(super) struct Movetext {
    record: Record,
    current: OpenLine,
    outer: Vec<OpenLine>,
    /// The way to the current position. Only Vigman needs it, because a drawn game's pieces leave the board.
    history: Option<Game>,
    plies: usize,
    flying_ballots: bool,
    /// White's half of a flying ballot, until Black's is read.
    in_flight: Option<Flight>,
}

impl Movetext {
    pub fn new(record: Record, flying_ballots: bool) -> Movetext {
        let (start, mut current) = (record.start, OpenLine::new(record.start));
        // Most games fit, which saves growing a vector of large items five times.
        current.line.nodes.reserve(96);
        let mut moves = Movetext {
            record,
            current,
            outer: Vec::new(),
            history: None,
            plies: 0,
            flying_ballots,
            in_flight: None,
        };
        moves.start_from(start);
        moves
    }

    pub fn variant(&self) -> Variant {
        self.record.start.variant()
    }

    pub fn comment(&mut self, text: String) {
        if !text.is_empty() {
            self.current.comments().push(text);
        }
    }

    /// Numbers are often wrong and mostly ignored. But these two show games run together or cut apart.
    pub fn number(&self, number: Option<u32>) -> Result<(), Cause> {
        match number {
            Some(1) if self.outer.is_empty() && self.current.line.nodes.len() > 1 => {
                Err(Cause::Syntax("move 1 comes again; put a result or an empty line between games".into()))
            }
            Some(number @ 2..) if self.plies == 0 && self.has_usual_start() => Err(Cause::Syntax(format!(
                "the game starts at move {number} with no FEN tag; is it the rest of the game before?"
            ))),
            _ => Ok(()),
        }
    }

    fn has_usual_start(&self) -> bool {
        self.record.start == Position::start(self.variant())
    }

    /// Takes a move or an annotation sign.
    pub fn word(&mut self, word: &str) -> Result<(), Cause> {
        if !word.starts_with(char::is_alphanumeric)
            && let Some(nag) = words::glyph(word)
        {
            match self.current.line.nodes.last_mut() {
                Some(node) => node.nags.push(nag),
                None => self.comment(word.into()),
            }
            return Ok(());
        }
        if word.len() <= 4 && words::is_win_sign(word) {
            self.comment("X".into());
            return Ok(());
        }
        self.plies += 1;
        if self.plies > MAX_PLIES {
            return Err(Cause::Limit(format!("the game has more than {MAX_PLIES} plies")));
        }
        let (text, nag) = words::split_sign(word, self.variant());
        if self.in_flight.is_some() {
            let cause =
                format!("the flying ballot needs a man of Black's to move, or ---, not {}", quoted(text));
            return self.fly(text, MoveError::Illegal(cause));
        }
        let OpenLine { line, before, now } = &mut self.current;
        let mv = match plain_step(now, text) {
            Some(step) => step,
            None => match now.parse_move(text) {
                Ok(mv) => mv,
                Err(error) => return self.fly(text, error),
            },
        };
        *before = *now;
        match &mut self.history {
            None => now.advance(&mv),
            Some(game) => {
                game.play(&mv);
                *now = *game.position();
            }
        }
        line.nodes.push(Node { nags: nag.into_iter().collect(), ..Node::new(mv) });
        Ok(())
    }

    /// Takes a word that is no legal move as a half of a flying ballot, or else gives `error`.
    fn fly(&mut self, text: &str, error: MoveError) -> Result<(), Cause> {
        let side = if self.plies == 1 { Color::White } else { Color::Black };
        let may_fly = self.plies <= 2 && self.outer.is_empty() && self.has_usual_start();
        let Some(flight) = ballots::flight(text, &self.record.start, side).filter(|_| may_fly) else {
            return Err(error.into());
        };
        if !self.flying_ballots {
            return Err(Cause::FlyingBallot(error));
        }
        if side == Color::White {
            self.in_flight = Some(flight);
            return Ok(());
        }
        let step = self.current.line.nodes.pop();
        let step = step.and_then(|node| node.mv.routes().next().map(|route| [route.start(), route.end()]));
        let first = self.in_flight.take().unwrap_or(step);
        self.start_from(ballots::land(&self.record.start, &[first, flight])?);
        Ok(())
    }

    fn start_from(&mut self, start: Position) {
        self.record.start = start;
        self.history = start.variant().is_doubled().then(|| Game::new(start, self.record.rules));
        self.current.now = self.history.as_ref().map_or(start, |game| *game.position());
    }

    pub fn setup(&mut self, command: &str) -> Result<(), Cause> {
        if self.plies > 0 {
            return Err(Cause::Unsupported(format!(
                "a set-up after the first move is not supported: {}",
                quoted(command)
            )));
        }
        self.start_from(Position::from_fen(self.variant(), &format!("[{command}]"))?);
        Ok(())
    }

    pub fn open(&mut self) -> Result<(), Cause> {
        if self.current.line.nodes.is_empty() {
            return Err(Cause::Syntax("a variation must follow the move that it replaces".into()));
        }
        if self.outer.len() == MAX_NESTING {
            return Err(Cause::Limit(format!("variations are nested more than {MAX_NESTING} deep")));
        }
        self.history.as_mut().and_then(Game::undo);
        let variation = OpenLine::new(self.current.before);
        self.outer.push(std::mem::replace(&mut self.current, variation));
        Ok(())
    }

    pub fn close(&mut self) -> Result<(), Cause> {
        let parent = self.outer.pop().ok_or_else(|| Cause::Syntax(") closes nothing".into()))?;
        let variation = std::mem::replace(&mut self.current, parent).line;
        if let (Some(game), Some(replaced)) = (&mut self.history, self.current.line.nodes.last()) {
            variation.nodes.iter().for_each(|_| _ = game.undo());
            game.play(&replaced.mv);
        }
        match self.current.line.nodes.last_mut() {
            Some(node) if !variation.nodes.is_empty() => node.variations.push(variation),
            _ => self.current.comments().extend(variation.comments),
        }
        Ok(())
    }

    /// Takes the result that ends the moves.
    pub fn result(&mut self, result: GameResult) -> Result<(), Cause> {
        match (self.record.result, result) {
            (_, GameResult::Unknown) => {}
            (GameResult::Unknown, _) => self.record.result = result,
            (tag, _) if tag != result => {
                return Err(Cause::Syntax(format!(
                    "the game ends in {result}, but its Result tag says {tag}"
                )));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Record, Cause> {
        if !self.outer.is_empty() {
            return Err(Cause::Syntax("a variation has no closing )".into()));
        }
        if let Some(flight) = self.in_flight {
            self.start_from(ballots::land(&self.record.start, &[flight])?);
        }
        Ok(Record { main: self.current.line, ..self.record })
    }
}
