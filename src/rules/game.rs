//! A game: positions in sequence, and how it ends.

use super::{Color, Lane, Move, Outcome, Position, Rules, Variant, movegen, with_board};

/// Positions are large, so only every so many plies one is kept to undo from.
const PLIES_BETWEEN_MARKS: usize = 32;

/// A move that is not legal where it was tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the move is not legal in this position")]
#[non_exhaustive]
pub struct IllegalMove;

/// A start position and the moves played from it.
///
/// Sites count draws differently, so a game that is drawn by rule still takes moves. In Vigman a
/// finished game's pieces leave the board instead.
///
/// ```
/// # use shashki::{Game, Variant};
/// let mut game = Game::from(Variant::Brazilian);
/// let first = game.position().moves()[0];
/// game.try_play(&first)?;
/// assert!(game.try_play(&first).is_err());
/// assert_eq!(game.undo(), Some(first));
/// assert_eq!(game.position(), game.start());
/// # Ok::<(), shashki::IllegalMove>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    /// The start, and the position after every [`PLIES_BETWEEN_MARKS`] plies.
    marks: Vec<Position>,
    position: Position,
    rules: Rules,
    moves: Vec<Move>,
    lanes: [Lane; 2],
}

/// A game from this position, under the default rules.
impl From<Position> for Game {
    fn from(start: Position) -> Game {
        Game::new(start, Rules::default())
    }
}

/// A game from the variant's start position, under the default rules.
impl From<Variant> for Game {
    fn from(variant: Variant) -> Game {
        Position::start(variant).into()
    }
}

impl Game {
    /// A game with no moves yet, and all counts at zero.
    pub fn new(start: Position, rules: Rules) -> Game {
        let lane =
            |any: &Option<_>| any.as_ref().map(|any| with_board!(any, board => Lane::new(board, rules)));
        let lanes = start.boards.each_ref().map(|any| lane(any).unwrap_or_default());
        let mut game = Game { marks: vec![start], position: start, rules, moves: Vec::new(), lanes };
        game.clear_finished_lanes();
        game
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.marks[0]
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The moves played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Which of the games this is.
    pub fn variant(&self) -> Variant {
        self.position.variant()
    }

    /// The rules that it is played under.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    pub(crate) fn lane(&self, lane: usize) -> &Lane {
        &self.lanes[lane]
    }

    /// Plays a move if it is legal here.
    pub fn try_play(&mut self, mv: &Move) -> Result<(), IllegalMove> {
        self.position.is_legal(mv).then(|| self.play(mv)).ok_or(IllegalMove)
    }

    /// Plays a move that is known to be legal here.
    pub(crate) fn play(&mut self, mv: &Move) {
        debug_assert!(self.position.is_legal(mv));
        for (lane, any) in self.position.boards() {
            if let Some(route) = &mv.lanes[lane] {
                with_board!(any, board => {
                    self.lanes[lane].play(board, movegen::move_of(board, &route.in_lane(lane)), self.rules);
                });
            }
        }
        self.position.advance(mv);
        self.moves.push(*mv);
        self.clear_finished_lanes();
        if self.moves.len().is_multiple_of(PLIES_BETWEEN_MARKS) {
            self.marks.push(self.position);
        }
    }

    /// Takes back the last move, if there is one, and gives it. The cost does not grow with the game.
    pub fn undo(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        mv.routes().for_each(|route| self.lanes[route.lane()].undo());
        let mark = self.moves.len() / PLIES_BETWEEN_MARKS;
        self.marks.truncate(mark + 1);
        self.position = self.marks[mark];
        self.moves[mark * PLIES_BETWEEN_MARKS..].iter().for_each(|mv| self.position.advance(mv));
        self.clear_finished_lanes();
        Some(mv)
    }

    /// The same game under other rules; in Vigman, as far as they let it go.
    pub(crate) fn under(&self, rules: Rules) -> Game {
        let mut game = Game::new(*self.start(), rules);
        let _ = self.moves.iter().try_for_each(|mv| game.try_play(mv));
        game
    }

    /// The result, if the rules end the game in the current position.
    pub fn outcome(&self) -> Option<Outcome> {
        if !self.variant().is_doubled() {
            return self.lanes[0].now.outcome;
        }
        (self.running_boards() == 0).then(|| Outcome::sum(self.board_outcomes().flatten()))
    }

    /// The result so far on each board: one, or Vigman's dark and light one.
    pub(crate) fn board_outcomes(&self) -> impl Iterator<Item = Option<Outcome>> {
        self.lanes.iter().take(self.variant().lanes()).map(|lane| lane.now.outcome)
    }

    /// The boards that are still in use, whose scores the search adds up. Only in Vigman is it not 1.
    pub(crate) fn running_boards(&self) -> usize {
        self.position.boards().count()
    }

    /// The points by which `side` leads on the boards that have left the game: 2 for one that it won.
    /// The search's score leaves these out. Only in Vigman is it ever other than 0.
    pub(crate) fn banked_lead(&self, side: Color) -> i32 {
        let ended = self.board_outcomes().flatten().filter(|_| self.variant().is_doubled());
        ended.map(|end| i32::from(end.points(side)) - i32::from(end.points(!side))).sum()
    }

    fn clear_finished_lanes(&mut self) {
        if self.variant().is_doubled() {
            for (board, lane) in self.position.boards.iter_mut().zip(&self.lanes) {
                board.take_if(|_| lane.now.outcome.is_some());
            }
        }
    }
}
