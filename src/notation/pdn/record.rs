//! One game with all that a file says about it.

use std::fmt;

use crate::notation::MoveError;
use crate::rules::{Color, Game, Move, Position, Rules};

/// A game as a tree. It displays as PDN.
///
/// ```
/// use shashki::pdn::Record;
/// use shashki::{Game, Position, Rules, Variant};
///
/// let start = Position::start(Variant::Russian);
/// let mut game = Game::new(start, Rules::default());
/// game.play_text("c3-d4")?;
///
/// let mut record = Record::from_game(&game);
/// record.set_tag("Event", "Lesson 1");
/// record.annotate(0, Some(1), "takes the centre");
/// record.add_variation(0, &[start.parse_move("a3-b4")?])?;
/// assert!(record.to_string().contains("1. c3-d4! {takes the centre} (1. a3-b4) *"));
/// # Ok::<(), shashki::MoveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// In file order, without the tags that `start`, `rules` and `result` stand for.
    pub(crate) tags: Vec<(String, String)>,
    pub(crate) start: Position,
    pub(crate) rules: Rules,
    pub(crate) main: Line,
    /// The number of the first move.
    pub(crate) first_number: u32,
    /// As recorded, which need not be what the rules say of the last position.
    pub result: GameResult,
}

/// Where a game's numbering starts: twice its first move's number, and one more if the move is Black's.
#[derive(Clone, Copy)]
pub(crate) struct FirstPly(pub usize);

/// Move 1 of this side.
impl From<Color> for FirstPly {
    fn from(side: Color) -> FirstPly {
        FirstPly(2 + side as usize)
    }
}

/// Legal moves in sequence: the main line or a variation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// The comments before the first move.
    pub comments: Vec<String>,
    pub(crate) nodes: Vec<Node>,
}

/// A move and its annotations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub(crate) mv: Move,
    /// Numeric annotation glyphs; 1 to 6 are the signs `!`, `?`, `!!`, `??`, `!?` and `?!`.
    pub nags: Vec<u8>,
    /// The comments after the move.
    pub comments: Vec<String>,
    /// Lines played instead of this move.
    pub(crate) variations: Vec<Line>,
}

impl Line {
    /// The moves with their annotations.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The moves alone.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = Move> {
        self.nodes.iter().map(Node::mv)
    }
}

impl Node {
    /// The move.
    pub fn mv(&self) -> Move {
        self.mv
    }

    /// The lines played instead of this move.
    pub fn variations(&self) -> &[Line] {
        &self.variations
    }

    pub(crate) fn new(mv: Move) -> Node {
        Node { mv, nags: Vec::new(), comments: Vec::new(), variations: Vec::new() }
    }
}

/// The result that a file gives a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// `*`: unfinished, or not recorded.
    #[default]
    Unknown,
    /// `1-0` or `0-1`.
    Win(Color),
    /// `1/2-1/2`.
    Draw,
    /// `0-0`: both sides forfeited.
    BothLost,
}

impl GameResult {
    /// A win for `winner`, or else a draw.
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
    /// A game with no tags, moves or result, under the default rules.
    pub(crate) fn new(start: Position) -> Record {
        Record {
            tags: Vec::new(),
            start,
            rules: Rules::default(),
            main: Line::default(),
            first_number: 1,
            result: GameResult::Unknown,
        }
    }

    /// The moves of `game`, with its result if the rules have ended it.
    pub fn from_game(game: &Game) -> Record {
        let nodes = game.moves().iter().copied().map(Node::new).collect();
        let mut record = Record {
            tags: Vec::new(),
            start: *game.start(),
            rules: game.rules(),
            main: Line { comments: Vec::new(), nodes },
            first_number: 1,
            result: game.outcome().map_or(GameResult::Unknown, |end| GameResult::of_winner(end.winner())),
        };
        if let Some(end) = game.outcome().filter(|_| game.variant().is_doubled()) {
            record.set_tag("Points", format!("{}-{}", end.points(Color::White), end.points(Color::Black)));
        }
        record
    }

    /// The position before the first move, which also tells the variant.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The rules that the game was played under.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The number of the first move. A game from a set-up position keeps the numbers that it had.
    pub fn first_number(&self) -> u32 {
        self.first_number
    }

    pub(crate) fn first_ply(&self) -> FirstPly {
        FirstPly(2 * self.first_number as usize + self.start.side() as usize)
    }

    /// The moves played, from which the variations branch.
    pub fn main_line(&self) -> &Line {
        &self.main
    }

    /// The names and values of the tags in file order, except those that give the variant, the start,
    /// the rules and the result.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The value of one of the [`tags`](Record::tags), by its name in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Replaces or adds a tag. A name is a capital letter, then letters, digits and `_`; a tag with
    /// any other name is not written.
    pub fn set_tag(&mut self, name: &str, value: impl Into<String>) {
        match self.tags.iter_mut().find(|(own, _)| own.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = value.into(),
            None => self.tags.push((name.into(), value.into())),
        }
    }

    /// Adds a glyph and a comment, unless it is empty, to the main line's move number `ply`, from 0.
    ///
    /// # Panics
    ///
    /// If the main line has no such move.
    pub fn annotate(&mut self, ply: usize, nag: Option<u8>, comment: &str) {
        let node = &mut self.main.nodes[ply];
        node.nags.extend(nag);
        node.comments.extend((!comment.is_empty()).then(|| comment.into()));
    }

    /// Adds a line that replaces the main line's move number `ply`, from 0, if all its moves are legal.
    ///
    /// # Panics
    ///
    /// If the main line has no such move.
    pub fn add_variation(&mut self, ply: usize, moves: &[Move]) -> Result<(), MoveError> {
        let mut game = self.replay(&self.main.nodes[..ply]);
        let nodes = moves.iter().map(|mv| game.play_text(&mv.to_string()).map(Node::new));
        let line = Line { comments: Vec::new(), nodes: nodes.collect::<Result<_, _>>()? };
        self.main.nodes[ply].variations.push(line);
        Ok(())
    }

    /// The main line, played out.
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
        if self.start.variant().is_doubled() {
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
