//! Builds the tree of a game from its moves, comments and brackets.

use super::ballots::{self, Flight};
use super::error::Fault;
use super::numbers::{Dots, Number, Numbering};
use super::steps::plain_step;
use super::{Cause, GameResult, Line, Node, Record, remarks, words};
use crate::notation::{MoveError, quoted};
use crate::rules::{Color, Game, Move, Position, Variant};
use crate::support::message::message;

/// Variations within variations.
pub(crate) const MAX_NESTING: usize = 64;
/// Plies in a game, variations included.
const MAX_PLIES: usize = 100_000;
/// A higher number is no move's, and is not kept.
const MAX_FIRST_NUMBER: u32 = 999;

/// A line that is still being read.
struct OpenLine {
    line: Line,
    /// Where the line's last move was played, and so where its variations start.
    before: Position,
    now: Position,
    numbers: Numbering,
    /// Words outside braces. They close the line, so they are a fault if it goes on.
    remark: Option<Fault>,
}

impl OpenLine {
    fn new(start: Position) -> OpenLine {
        OpenLine {
            line: Line::default(),
            before: start,
            now: start,
            numbers: Numbering::default(),
            remark: None,
        }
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
    /// The first jumps of a capture that is written jump by jump, and the fault if no more come.
    jumps: Option<(String, Fault)>,
    /// A result in brackets. It is the game's if no move follows.
    bracketed: Option<GameResult>,
    /// The line of the text that is being read.
    pub line: u64,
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
            jumps: None,
            bracketed: None,
            line: 0,
        };
        moves.start_from(start);
        moves
    }

    /// Goes on from a game's last position.
    pub fn after(game: &Game, flying_ballots: bool) -> Movetext {
        let record = Record { rules: game.rules(), ..Record::new(*game.position()) };
        let moves = Movetext::new(record, flying_ballots);
        Movetext { history: game.variant().is_doubled().then(|| game.clone()), ..moves }
    }

    /// Where the main line starts, and its moves so far, if no variation is open.
    pub fn so_far(&self) -> (&Position, &Line) {
        (&self.record.start, &self.current.line)
    }

    fn fault<T>(&self, cause: impl Into<Cause>) -> Result<T, Fault> {
        Err((self.line, cause.into()))
    }

    pub fn variant(&self) -> Variant {
        self.record.start.variant()
    }

    pub fn comment(&mut self, text: String) {
        if !text.is_empty() {
            self.current.comments().push(text);
        }
    }

    /// Takes words that stand outside braces.
    pub fn remark(&mut self, text: String) -> Result<(), Fault> {
        let cause = Cause::loose_text(&text);
        if self.plies == 0 || remarks::hold_play(&text, &self.current.now) {
            return self.fault(cause);
        }
        self.current.remark.get_or_insert((self.line, cause));
        self.comment(text);
        Ok(())
    }

    /// A game that starts late from the usual position has been cut from the one before.
    pub fn check_start(&self, number: Number) -> Result<(), Fault> {
        if number.value > 1 && number.dots == Dots::One && self.plies == 0 && self.has_usual_start() {
            return self.fault(Cause::Syntax(message!(
                "late_start",
                "the game starts at move {} with no FEN tag; is it the rest of the game before?",
                number.value
            )));
        }
        Ok(())
    }

    pub fn number(&mut self, Number { value, dots }: Number) -> Result<(), Fault> {
        let (played, is_main) = (self.current.line.nodes.len(), self.outer.is_empty());
        let numbers = &mut self.current.numbers;
        if self.jumps.is_some() {
            // Each jump has a number of its own, so the count starts again.
            *numbers = Numbering::default();
        } else if is_main && numbers.is_empty() {
            let earlier = (played + self.record.start.side() as usize) / 2;
            self.record.first_number = value.checked_sub(earlier as u32).unwrap_or(1);
        }
        let is_due = !numbers.is_empty() && numbers.fits(value, played);
        if (value, dots) == (1, Dots::One) && is_main && played > 1 && !is_due {
            let cause =
                message!("move_one_again", "move 1 comes again; put a result or an empty line between games");
            return self.fault(Cause::Syntax(cause));
        }
        numbers.take(value, played, self.line)
    }

    fn has_usual_start(&self) -> bool {
        self.record.start == Position::start(self.variant())
    }

    /// Takes a move or an annotation sign.
    pub fn word(&mut self, word: &str) -> Result<(), Fault> {
        if !word.starts_with(char::is_alphanumeric)
            && let Some(nag) = words::glyph(word)
        {
            match self.current.line.nodes.last_mut() {
                Some(node) => node.nags.push(nag),
                None => self.comment(word.into()),
            }
        } else if word.len() <= 4 && words::is_win_sign(word) {
            self.comment("X".into());
        } else if word.len() <= 3 && words::is_king_sign(word) {
            self.comment(word.into());
        } else {
            return self.written_move(word);
        }
        Ok(())
    }

    fn written_move(&mut self, word: &str) -> Result<(), Fault> {
        // Score sheets put a dash where the loser did not move.
        if self.plies > 1 && words::is_pass(word) {
            return self.remark(word.into());
        }
        if let Some(fault) = self.current.remark.take() {
            return Err(fault);
        }
        self.plies += 1;
        if self.plies > MAX_PLIES {
            return self.fault(Cause::Limit(message!(
                "many_plies",
                "the game has more than {} plies",
                MAX_PLIES
            )));
        }
        let (text, nag) = words::split_sign(word, self.variant());
        if self.in_flight.is_some() {
            let cause = message!(
                "half_ballot",
                "the flying ballot needs a man of Black's to move, or ---, not {}",
                quoted(text)
            );
            return self.fly(text, MoveError::Illegal(cause));
        }
        let (now, joined) = (&self.current.now, self.jumps.take());
        let joined = match joined {
            Some((begun, _)) if now.begins_capture(&begun, Some(text)) => Some(format!("{begun} {text}")),
            Some((_, fault)) => return Err(fault),
            None => None,
        };
        let text = joined.as_deref().unwrap_or(text);
        match plain_step(now, text).map_or_else(|| now.parse_move(text), Ok) {
            Ok(mv) => self.play(mv, nag),
            Err(error) if now.begins_capture(text, None) => {
                self.jumps = Some((text.into(), (self.line, error.into())));
            }
            Err(error) => return self.fly(text, error),
        }
        Ok(())
    }

    fn play(&mut self, mv: Move, nag: Option<u8>) {
        let OpenLine { line, before, now, .. } = &mut self.current;
        *before = *now;
        match &mut self.history {
            None => now.advance(&mv),
            Some(game) => {
                game.play(&mv);
                *now = *game.position();
            }
        }
        line.nodes.push(Node { nags: nag.into_iter().collect(), ..Node::new(mv) });
        self.bracketed = None;
    }

    /// Takes a word that is no legal move as a half of a flying ballot, or else gives `error`.
    fn fly(&mut self, text: &str, error: MoveError) -> Result<(), Fault> {
        let side = if self.plies == 1 { Color::White } else { Color::Black };
        let may_fly = self.plies <= 2 && self.outer.is_empty() && self.has_usual_start();
        let Some(flight) = ballots::flight(text, &self.record.start, side).filter(|_| may_fly) else {
            return self.fault(error);
        };
        if !self.flying_ballots {
            return self.fault(Cause::FlyingBallot(error));
        }
        if side == Color::White {
            self.in_flight = Some(flight);
            return Ok(());
        }
        let step = self.current.line.nodes.pop();
        let step = step.and_then(|node| node.mv.routes().next().map(|route| [route.start(), route.end()]));
        let first = self.in_flight.take().unwrap_or(step);
        self.current.numbers = Numbering::default();
        self.land(&[first, flight])
    }

    fn land(&mut self, flights: &[Flight]) -> Result<(), Fault> {
        let start = ballots::land(&self.record.start, flights).or_else(|error| self.fault(error))?;
        self.start_from(start);
        Ok(())
    }

    fn start_from(&mut self, start: Position) {
        self.record.start = start;
        self.history = start.variant().is_doubled().then(|| Game::new(start, self.record.rules));
        self.current.now = self.history.as_ref().map_or(start, |game| *game.position());
    }

    pub fn setup(&mut self, command: &str) -> Result<(), Fault> {
        if self.plies > 0 {
            return self.fault(Cause::Unsupported(message!(
                "late_setup",
                "a set-up after the first move is not supported: {}",
                quoted(command)
            )));
        }
        let start =
            Position::from_fen(self.variant(), &format!("[{command}]")).or_else(|error| self.fault(error))?;
        self.start_from(start);
        Ok(())
    }

    fn check_jumps(&mut self) -> Result<(), Fault> {
        self.jumps.take().map_or(Ok(()), |(_, fault)| Err(fault))
    }

    pub fn open(&mut self) -> Result<(), Fault> {
        self.check_jumps()?;
        if self.current.line.nodes.is_empty() {
            return self.fault(Cause::Syntax(message!(
                "early_variation",
                "a variation must follow the move that it replaces"
            )));
        }
        if self.outer.len() == MAX_NESTING {
            return self.fault(Cause::Limit(message!(
                "deep_nesting",
                "variations are nested more than {} deep",
                MAX_NESTING
            )));
        }
        self.history.as_mut().and_then(Game::undo);
        let variation = OpenLine::new(self.current.before);
        self.outer.push(std::mem::replace(&mut self.current, variation));
        Ok(())
    }

    pub fn close(&mut self) -> Result<(), Fault> {
        self.check_jumps()?;
        let Some(parent) = self.outer.pop() else {
            return self.fault(Cause::Syntax(message!("closes_nothing", "{} closes nothing", ')')));
        };
        self.current.numbers.finish()?;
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

    /// Takes a result. In a variation it is a comment.
    pub fn result(&mut self, result: GameResult) -> Result<(), Fault> {
        match (self.record.result, result) {
            (_, GameResult::Unknown) => {}
            _ if !self.outer.is_empty() => {
                if self.outer.len() == 1 && self.current.line.nodes.is_empty() {
                    self.bracketed = Some(result);
                }
                self.comment(result.to_string());
            }
            (GameResult::Unknown, _) => self.record.result = result,
            (tag, _) if tag != result => {
                return self.fault(Cause::Syntax(message!(
                    "two_results",
                    "the game ends in {}, but its Result tag says {}",
                    result.to_string(),
                    tag.to_string()
                )));
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes the end of the moves.
    pub fn end(&mut self) -> Result<(), Fault> {
        self.check_jumps()?;
        if !self.outer.is_empty() {
            return self.fault(Cause::Syntax(message!("open_variation", "a variation has no closing )")));
        }
        self.current.numbers.finish()?;
        if let Some(result) = self.bracketed.take() {
            self.current.comments().retain(|comment| *comment != result.to_string());
            self.result(result)?;
        }
        self.in_flight.take().map_or(Ok(()), |flight| self.land(&[flight]))
    }

    pub fn into_record(mut self) -> Record {
        let has_numbers = !self.has_usual_start() && !self.current.line.nodes.is_empty();
        if !has_numbers || self.record.first_number > MAX_FIRST_NUMBER {
            self.record.first_number = 1;
        }
        Record { main: self.current.line, ..self.record }
    }
}
