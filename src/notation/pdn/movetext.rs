//! Builds the tree of a game from its moves, comments and brackets.

use super::steps::plain_step;
use super::{GameResult, Line, Node, Record, words};
use crate::notation::quoted;
use crate::rules::{Game, Move, Position, Rules, Variant};

/// Variations within variations.
const MAX_NESTING: usize = 64;
/// Plies in a game, variations included.
const MAX_PLIES: usize = 100_000;

/// A point in a game.
#[derive(Clone)]
struct Place {
    position: Position,
    /// Only Vigman needs the history, because a drawn game's pieces leave the board.
    game: Option<Box<Game>>,
}

impl Place {
    fn start(position: Position, rules: Rules) -> Place {
        let game = (position.variant().lanes() == 2).then(|| Box::new(Game::new(position, rules)));
        Place { position: game.as_ref().map_or(position, |game| *game.position()), game }
    }

    /// Plays a move, and leaves in `before` where it was played.
    fn play(&mut self, mv: &Move, before: &mut Place) {
        before.position = self.position;
        before.game.clone_from(&self.game);
        match &mut self.game {
            None => self.position.advance(mv),
            Some(game) => {
                game.play(mv);
                self.position = *game.position();
            }
        }
    }
}

/// A line that is still being read.
struct OpenLine {
    line: Line,
    /// Where the line's last move was played, and so where its variations start.
    before: Place,
    now: Place,
}

impl OpenLine {
    fn new(place: Place) -> OpenLine {
        OpenLine { line: Line::default(), before: place.clone(), now: place }
    }

    fn comments(&mut self) -> &mut Vec<String> {
        self.line.nodes.last_mut().map_or(&mut self.line.comments, |node| &mut node.comments)
    }
}

pub(super) struct Movetext {
    record: Record,
    current: OpenLine,
    outer: Vec<OpenLine>,
    plies: usize,
}

impl Movetext {
    pub fn new(record: Record) -> Movetext {
        let mut current = OpenLine::new(Place::start(record.start, record.rules));
        // Most games fit, which saves growing a vector of large items five times.
        current.line.nodes.reserve(96);
        Movetext { record, current, outer: Vec::new(), plies: 0 }
    }

    pub fn variant(&self) -> Variant {
        self.record.start.variant()
    }

    pub fn comment(&mut self, text: String) {
        if !text.is_empty() {
            self.current.comments().push(text);
        }
    }

    /// Takes a move or an annotation sign.
    pub fn word(&mut self, word: &str) -> Result<(), String> {
        if !word.starts_with(char::is_alphanumeric)
            && let Some(nag) = words::glyph(word)
        {
            match self.current.line.nodes.last_mut() {
                Some(node) => node.nags.push(nag),
                None => self.comment(word.into()),
            }
            return Ok(());
        }
        self.plies += 1;
        if self.plies > MAX_PLIES {
            return Err(format!("the game has more than {MAX_PLIES} plies"));
        }
        let (text, nag) = words::split_sign(word, self.variant());
        let OpenLine { line, before, now } = &mut self.current;
        let mv = match plain_step(&now.position, text) {
            Some(step) => step,
            None => now.position.parse_move(text).map_err(|why| why.to_string())?,
        };
        now.play(&mv, before);
        line.nodes.push(Node { nags: nag.into_iter().collect(), ..Node::new(mv) });
        Ok(())
    }

    pub fn setup(&mut self, command: &str) -> Result<(), String> {
        if self.plies > 0 {
            return Err(format!("a set-up after the first move is not supported: {}", quoted(command)));
        }
        let start =
            Position::from_fen(self.variant(), &format!("[{command}]")).map_err(|why| why.to_string())?;
        self.record.start = start;
        self.current.now = Place::start(start, self.record.rules);
        Ok(())
    }

    pub fn open(&mut self) -> Result<(), String> {
        if self.current.line.nodes.is_empty() {
            return Err("a variation must follow the move that it replaces".into());
        }
        if self.outer.len() == MAX_NESTING {
            return Err(format!("variations are nested more than {MAX_NESTING} deep"));
        }
        let variation = OpenLine::new(self.current.before.clone());
        self.outer.push(std::mem::replace(&mut self.current, variation));
        Ok(())
    }

    pub fn close(&mut self) -> Result<(), String> {
        let parent = self.outer.pop().ok_or(") closes nothing")?;
        let variation = std::mem::replace(&mut self.current, parent).line;
        match self.current.line.nodes.last_mut() {
            Some(node) if !variation.nodes.is_empty() => node.variations.push(variation),
            _ => self.current.comments().extend(variation.comments),
        }
        Ok(())
    }

    /// Takes the result that ends the moves.
    pub fn result(&mut self, result: GameResult) -> Result<(), String> {
        match (self.record.result, result) {
            (_, GameResult::Unknown) => {}
            (GameResult::Unknown, _) => self.record.result = result,
            (tag, _) if tag != result => {
                return Err(format!("the game ends in {result}, but its Result tag says {tag}"));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Record, String> {
        if !self.outer.is_empty() {
            return Err("a variation has no closing )".into());
        }
        Ok(Record { main: self.current.line, ..self.record })
    }
}
