//! Between a game and its boards. This is all that the search knows of Vigman: each board is
//! searched on its own, and a line of the game is a line from each.

use std::cmp::Reverse;

use super::chances::Chances;
use super::report::Line;
use super::score::{COUNTED_WIN, DRAW, Score, Verdict, is_certain};
use super::setup::Setup;
use crate::rules::{AnyBoard, Game, Lane, Move, Route};
use crate::tables::Wdl;

/// A board that has a move to search.
pub(super) struct Part<'a> {
    lane: usize,
    pub board: &'a AnyBoard,
    pub history: &'a Lane,
}

/// A line on one board, in that board's own squares.
#[derive(Clone)]
pub(super) struct BoardLine {
    pub score: Score,
    /// The search's own score, where the tables or a move count have overruled it.
    pub searched: Score,
    pub chances: Chances,
    pub routes: Vec<Route>,
}

pub(super) fn parts(game: &Game) -> Vec<Part<'_>> {
    let position = game.position();
    let playable = position.boards().filter(|&(lane, _)| position.lane_has_move(lane));
    playable.map(|(lane, board)| Part { lane, board, history: game.lane(lane) }).collect()
}

impl Part<'_> {
    /// This board's share of each move, in its own squares.
    pub fn routes_in(&self, moves: &[Move]) -> impl Iterator<Item = Route> {
        moves.iter().filter_map(|mv| mv.lanes[self.lane]).map(|route| route.in_lane(self.lane))
    }
}

/// Vigman's turns can be restricted in ways that its boards cannot, and then every move needs a score.
pub(super) fn lines_per_board(parts: &[Part], only: &[Move], setup: &Setup) -> usize {
    if parts.len() > 1 && !only.is_empty() { usize::MAX } else { setup.lines }
}

/// The best lines of the whole game, from those of each board.
pub(super) fn combine(
    parts: &[Part],
    found: &[Vec<BoardLine>],
    game: &Game,
    only: &[Move],
    setup: &Setup,
) -> Vec<Line> {
    let (sum, calibration) = (Sum::new(game, setup), &setup.network.calibration);
    let mut choices: Vec<Vec<&BoardLine>> = found[0].iter().map(|line| vec![line]).collect();
    if let Some(second) = found.get(1) {
        choices = found[0].iter().flat_map(|a| second.iter().map(move |b| vec![a, b])).collect();
        let allowed =
            |mv: Move| only.is_empty() || only.iter().any(|other| game.position().same_move(other, &mv));
        choices.retain(|lines| allowed(turn(parts, lines, 0)));
        // The sum is capped, so it may tie where the boards' own order does not; the sort is stable.
        choices.sort_by_key(|lines| Reverse(sum.capped(lines.iter().map(|line| line.score))));
    }
    let line = |lines: &Vec<&BoardLine>| {
        let searched = sum.score(lines.iter().map(|line| line.searched));
        let score = sum.score(lines.iter().map(|line| line.score));
        let pressure = if is_certain(searched) { DRAW } else { searched };
        let mut whole =
            Line::new(turns(parts, lines, game), score, pressure, sum.chances(lines), calibration);
        if sum.banked != 0 {
            let running = Sum { banked: 0, ..sum }.score(lines.iter().map(|line| line.score));
            whole.on_the_board = Verdict::new(running, calibration);
        }
        whole
    };
    choices.iter().take(setup.lines).map(line).collect()
}

/// Adds up the boards of a game, with those that have ended.
#[derive(Clone, Copy)]
struct Sum<'a> {
    game: &'a Game,
    /// The boards that the side to move has won, less those that it has lost.
    banked: i32,
    /// No board counts for more than one that is clearly won.
    won_board: Score,
}

impl<'a> Sum<'a> {
    fn new(game: &'a Game, setup: &Setup) -> Sum<'a> {
        let banked = game.banked_lead(game.position().side()) / 2;
        Sum { game, banked, won_board: setup.network.calibration.many.clear_win() }
    }

    fn capped(&self, scores: impl Iterator<Item = Score>) -> Score {
        scores.map(|score| score.clamp(-self.won_board, self.won_board)).sum::<Score>()
            + self.banked * self.won_board
    }

    fn score(&self, scores: impl Iterator<Item = Score> + Clone) -> Score {
        let (least, most) = (scores.clone().min().unwrap_or(DRAW), scores.clone().max().unwrap_or(DRAW));
        if least >= COUNTED_WIN && self.banked >= 0 || self.banked == 0 && self.game.running_boards() == 1 {
            least
        } else if most <= -COUNTED_WIN && self.banked <= 0 {
            most
        } else {
            self.capped(scores)
        }
    }

    /// A game that the rules have ended still gets a move, but no other result.
    fn chances(&self, lines: &[&BoardLine]) -> Chances {
        match self.game.outcome() {
            Some(outcome) => Chances::certain(Wdl::of(outcome, self.game.position().side())),
            None => Chances::sum(self.banked, lines.iter().map(|line| line.chances)),
        }
    }
}

fn turn(parts: &[Part], lines: &[&BoardLine], ply: usize) -> Move {
    Move::of(
        parts.iter().zip(lines).filter_map(|(part, line)| Some(line.routes.get(ply)?.in_lane(part.lane))),
    )
}

/// The lines side by side, for as long as they make whole turns.
fn turns(parts: &[Part], lines: &[&BoardLine], game: &Game) -> Vec<Move> {
    let longest = lines.iter().map(|line| line.routes.len()).max().unwrap_or(0);
    let all = (0..longest).map(|ply| turn(parts, lines, ply));
    if !game.variant().is_doubled() {
        return all.collect();
    }
    let mut game = game.clone();
    all.take_while(|mv| game.try_play(mv).is_ok()).collect()
}
