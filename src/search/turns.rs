//! Between a game and its boards. This is all that the search knows of Vigman: each board is
//! searched on its own, and a line of the game is a line from each.

use std::cmp::Reverse;

use super::report::Line;
use super::score::{COUNTED_WIN, Score, Verdict};
use super::setup::Setup;
use crate::rules::{AnyBoard, Game, Lane, Move, Route};
use crate::tables::Wdl;

/// In Vigman's sum, a won board counts as this much.
const WON_BOARD: Score = 1500;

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
    pub result: Option<Wdl>,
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
    let mut choices: Vec<Vec<&BoardLine>> = found[0].iter().map(|line| vec![line]).collect();
    if let Some(second) = found.get(1) {
        choices = found[0].iter().flat_map(|a| second.iter().map(move |b| vec![a, b])).collect();
        let allowed =
            |mv: Move| only.is_empty() || only.iter().any(|other| game.position().same_move(other, &mv));
        choices.retain(|lines| allowed(turn(parts, lines, 0)));
        // The sum is capped, so it may tie where the boards' own order does not; the sort is stable.
        choices.sort_by_key(|lines| Reverse(capped_sum(lines)));
    }
    let calibration = &setup.network.calibration;
    let line = |lines: &Vec<&BoardLine>| {
        let score = total(lines);
        let (verdict, chances) = (Verdict::new(score, calibration), calibration.per_mille(score));
        Line { score, verdict, chances, result: result(lines), moves: turns(parts, lines, game) }
    };
    choices.iter().take(setup.lines).map(line).collect()
}

fn capped_sum(lines: &[&BoardLine]) -> Score {
    lines.iter().map(|line| line.score.clamp(-WON_BOARD, WON_BOARD)).sum()
}

fn total(lines: &[&BoardLine]) -> Score {
    match lines {
        [only] => only.score,
        [a, b] if a.score.min(b.score) >= COUNTED_WIN => a.score.min(b.score),
        [a, b] if a.score.max(b.score) <= -COUNTED_WIN => a.score.max(b.score),
        _ => capped_sum(lines),
    }
}

/// Like the score, it is for the boards that still run.
fn result(lines: &[&BoardLine]) -> Option<Wdl> {
    let lead: i32 =
        lines.iter().map(|line| Some(line.result? as i32 - Wdl::Draw as i32)).sum::<Option<_>>()?;
    Some([Wdl::Loss, Wdl::Draw, Wdl::Win][(lead.signum() + 1) as usize])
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
