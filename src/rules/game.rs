//! A game: positions in sequence, and how it ends.

use std::cmp::Ordering;
use std::fmt;

use super::{Board, Color, DrawRules, Move, MoveCounts, Position, Variant, movegen, with_board};

/// The rules that players may agree on, beside the variant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Rules {
    /// Which draws apply.
    pub draws: DrawRules,
    /// A side that is down to one piece, or one tower, has lost. Poddavki ignores this.
    pub last_piece_loses: bool,
}

impl Rules {
    /// The side that `last_piece_loses` has beaten: the side to move, if both are down to one.
    #[inline(always)]
    pub(crate) fn last_piece_loser<B: Board>(self, board: &B) -> Option<Color> {
        if !self.last_piece_loses || B::SPEC.giveaway {
            return None;
        }
        let tops = board.tops();
        [tops.side, !tops.side].into_iter().find(|&side| tops.of(side).count_ones() <= 1)
    }
}

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The side to move has no move.
    NoMove,
    /// A side is down to one piece under [`Rules::last_piece_loses`].
    LastPiece,
    /// Article 7.2.3: a position stands for the third time.
    Repetition,
    /// Article 7.2.4: three or more kings have not taken a lone king in 15 moves.
    ThreeKings,
    /// Article 7.2.5: only kings have moved for 15 moves, or 50 in Laska.
    KingMoves,
    /// Article 7.2.6: the material of an ending has not changed for 30 or 60 moves.
    UnchangedMaterial,
    /// Article 7.2.7: a lone king has held the long diagonal against three pieces for 5 moves.
    LongDiagonal,
    /// Article 7.2.8: one or two pieces have faced a lone king for 5 moves.
    TwoAgainstKing,
    /// Both of Vigman's games are over.
    BothGamesOver,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Reason::NoMove => "no move left",
            Reason::LastPiece => "one piece left",
            Reason::Repetition => "threefold repetition (7.2.3)",
            Reason::ThreeKings => "three kings did not take a lone king (7.2.4)",
            Reason::KingMoves => "king moves only (7.2.5)",
            Reason::UnchangedMaterial => "unchanged material (7.2.6)",
            Reason::LongDiagonal => "lone king on the long diagonal (7.2.7)",
            Reason::TwoAgainstKing => "one or two pieces against a lone king (7.2.8)",
            Reason::BothGamesOver => "both games are over",
        })
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    points: [u8; 2],
    reason: Reason,
}

impl Outcome {
    fn new(winner: Option<Color>, reason: Reason) -> Outcome {
        let points = |side| winner.map_or(1, |winner| if winner == side { 2 } else { 0 });
        Outcome { points: [points(Color::White), points(Color::Black)], reason }
    }

    /// Two for a win and one for a draw; in Vigman, the sum over both games.
    pub fn points(&self, side: Color) -> u8 {
        self.points[side as usize]
    }

    /// The side with more points, or `None` for a draw.
    pub fn winner(&self) -> Option<Color> {
        match self.points[0].cmp(&self.points[1]) {
            Ordering::Greater => Some(Color::White),
            Ordering::Equal => None,
            Ordering::Less => Some(Color::Black),
        }
    }

    /// The rule that ended the game.
    pub fn reason(&self) -> Reason {
        self.reason
    }
}

/// What the draw rules remember about one board.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lane {
    /// The keys of the earlier positions that may come again, oldest first.
    pub keys: Vec<u64>,
    pub counts: MoveCounts,
    pub outcome: Option<Outcome>,
}

impl Lane {
    /// Plays a legal move and judges the position that it leads to.
    pub fn play<B: Board>(&mut self, board: &B, mv: B::Move, rules: Rules) -> B {
        let next = board.play(mv);
        self.counts = self.counts.after(board, mv, &next);
        self.keys.push(board.key());
        // Towers lose no pieces, so there a position can come back even after captures.
        if self.counts.king_plies == 0 && !B::SPEC.towers {
            self.keys.clear();
        }
        self.outcome = self.judge(&next, rules);
        next
    }

    fn judge<B: Board>(&self, board: &B, rules: Rules) -> Option<Outcome> {
        if !movegen::has_move(board) {
            let winner = if B::SPEC.giveaway { board.side() } else { !board.side() };
            return Some(Outcome::new(Some(winner), Reason::NoMove));
        }
        if let Some(loser) = rules.last_piece_loser(board) {
            return Some(Outcome::new(Some(!loser), Reason::LastPiece));
        }
        let key = board.key();
        if self.keys.iter().filter(|&&earlier| earlier == key).count() >= 2 {
            return Some(Outcome::new(None, Reason::Repetition));
        }
        self.counts.draw(board).filter(|_| rules.draws == DrawRules::Fmjd).map(|why| Outcome::new(None, why))
    }
}

/// A start position and the moves played from it.
///
/// Sites count draws differently, so a game that is drawn by rule still takes moves. In Vigman a
/// finished game's pieces leave the board instead.
#[derive(Clone, Debug)]
pub struct Game {
    start: Position,
    position: Position,
    rules: Rules,
    moves: Vec<Move>,
    lanes: [Lane; 2],
}

impl Game {
    /// A game with no moves yet, and all counts at zero.
    pub fn new(start: Position, rules: Rules) -> Game {
        let mut game = Game { start, position: start, rules, moves: Vec::new(), lanes: Default::default() };
        for (lane, any) in start.boards() {
            game.lanes[lane].outcome = with_board!(any, board => game.lanes[lane].judge(board, rules));
        }
        game.clear_finished_lanes();
        game
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The moves played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub(crate) fn variant(&self) -> Variant {
        self.start.variant()
    }

    pub(crate) fn rules(&self) -> Rules {
        self.rules
    }

    pub(crate) fn lane(&self, lane: usize) -> &Lane {
        &self.lanes[lane]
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
    }

    /// The same game under other rules; in Vigman, as far as they let it go.
    pub(crate) fn under(&self, rules: Rules) -> Game {
        let mut game = Game::new(self.start, rules);
        for mv in &self.moves {
            if !game.position.is_legal(mv) {
                break;
            }
            game.play(mv);
        }
        game
    }

    /// The result, if the rules end the game in the current position.
    pub fn outcome(&self) -> Option<Outcome> {
        if self.variant().lanes() == 1 {
            return self.lanes[0].outcome;
        }
        let sum = |side| self.lanes.iter().filter_map(|lane| lane.outcome).map(|end| end.points(side)).sum();
        let over = self.position.boards().next().is_none();
        over.then(|| Outcome {
            points: [sum(Color::White), sum(Color::Black)],
            reason: Reason::BothGamesOver,
        })
    }

    fn clear_finished_lanes(&mut self) {
        if self.variant().lanes() == 2 {
            for (board, lane) in self.position.boards.iter_mut().zip(&self.lanes) {
                board.take_if(|_| lane.outcome.is_some());
            }
        }
    }
}
