//! One game with all that a file says about it.

use std::fmt;

use crate::rules::{Color, Game, Move, Position, Rules};

/// A game as a tree. It displays as PDN.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    /// In file order, without the tags that `start`, `rules` and `result` stand for.
    pub tags: Vec<(String, String)>,
    pub start: Position,
    pub rules: Rules,
    pub main: Line,
    pub result: GameResult,
}

/// Legal moves in sequence: the main line or a variation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Line {
    /// The comments before the first move.
    pub comments: Vec<String>,
    pub nodes: Vec<Node>,
}

/// A move and its annotations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub mv: Move,
    /// Numeric annotation glyphs; 1 to 6 are the signs `!`, `?`, `!!`, `??`, `!?` and `?!`.
    pub nags: Vec<u8>,
    /// The comments after the move.
    pub comments: Vec<String>,
    /// Lines played instead of this move.
    pub variations: Vec<Line>,
}

impl Node {
    pub fn new(mv: Move) -> Node {
        Node { mv, nags: Vec::new(), comments: Vec::new(), variations: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum GameResult {
    #[default]
    Unknown,
    Win(Color),
    Draw,
    BothLost,
}

impl GameResult {
    pub fn of_winner(winner: Option<Color>) -> GameResult {
        winner.map_or(GameResult::Draw, GameResult::Win)
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            GameResult::Unknown => "*",
            GameResult::Win(Color::White) => "1-0",
            GameResult::Win(Color::Black) => "0-1",
            GameResult::Draw => "1/2-1/2",
            GameResult::BothLost => "0-0",
        })
    }
}

impl Record {
    /// The moves of `game`, with its result if the rules have ended it.
    pub fn from_game(game: &Game) -> Record {
        let nodes = game.moves().iter().copied().map(Node::new).collect();
        let mut record = Record {
            tags: Vec::new(),
            start: *game.start(),
            rules: game.rules(),
            main: Line { comments: Vec::new(), nodes },
            result: game.outcome().map_or(GameResult::Unknown, |end| GameResult::of_winner(end.winner())),
        };
        if let Some(end) = game.outcome().filter(|_| game.variant().lanes() == 2) {
            record.set_tag("Points", format!("{}-{}", end.points(Color::White), end.points(Color::Black)));
        }
        record
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Replaces or adds a tag. The name is a capital letter, then letters, digits and `_`.
    pub fn set_tag(&mut self, name: &str, value: impl Into<String>) {
        match self.tags.iter_mut().find(|(own, _)| own.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = value.into(),
            None => self.tags.push((name.into(), value.into())),
        }
    }

    /// The main line.
    pub fn game(&self) -> Game {
        self.replay(&self.main.nodes)
    }

    /// The first `plies` plies of the main line, if it has that many.
    pub fn game_at(&self, plies: usize) -> Option<Game> {
        self.main.nodes.get(..plies).map(|nodes| self.replay(nodes))
    }

    /// The position at the end of the main line.
    pub fn final_position(&self) -> Position {
        // Only in Vigman do the draw rules, which cost time, change the board.
        if self.start.variant().lanes() == 2 {
            return *self.game().position();
        }
        let mut position = self.start;
        self.main.nodes.iter().for_each(|node| position.advance(&node.mv));
        position
    }

    fn replay(&self, nodes: &[Node]) -> Game {
        let mut game = Game::new(self.start, self.rules);
        nodes.iter().for_each(|node| game.play(&node.mv));
        game
    }
}
