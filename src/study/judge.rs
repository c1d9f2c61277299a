//! The engine's opinion of a whole game.
//!
//! A search must give a move even in a game that is drawn by rule, and it scores only the boards
//! that are still there. People want to know how the game stands, so that is worked out here.

use std::fmt;
use std::sync::Arc;

use serde_json::{Value, json};

use super::lines::to_rest;
use crate::eval::UNITS_PER_LOGIT;
use crate::rules::{Color, Game, Move, Position, Variant, with_board};
use crate::search::{Limits, Line, Searcher, Setup, Verdict};
use crate::tables::{Tables, Wdl};

/// The hash table has a megabyte for this many nodes of the longest search, up to a limit.
const NODES_PER_MB: u64 = 100_000;
const MAX_HASH_MB: u64 = 64;
/// No line is made longer than this by [`Judge::complete`].
const MAX_LINE: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Score {
    /// An estimate, in hundredths of a man.
    Hundredths(i32),
    /// The game ends after this many plies; positive for a win.
    Ends(i32),
    /// By the tables, with no distance, or because the game is over.
    Certain(Wdl),
}

impl Score {
    /// The score of a line, for the side to move.
    pub fn of(line: &Line) -> Score {
        match (line.verdict, line.result) {
            (Verdict::Ends(plies), _) => Score::Ends(plies),
            (_, Some(wdl)) => Score::Certain(wdl),
            (Verdict::Hundredths(value), None) => Score::Hundredths(value),
        }
    }

    /// Turns White's score into that of `side`, or back.
    pub fn for_side(self, side: Color) -> Score {
        match self {
            _ if side == Color::White => self,
            Score::Hundredths(value) => Score::Hundredths(-value),
            Score::Ends(plies) => Score::Ends(-plies),
            Score::Certain(wdl) => Score::Certain(by_sign(1 - wdl as i32)),
        }
    }

    /// The result, if it is certain.
    pub fn result(self) -> Option<Wdl> {
        match self {
            Score::Hundredths(_) => None,
            Score::Ends(plies) => Some(by_sign(plies)),
            Score::Certain(wdl) => Some(wdl),
        }
    }

    /// As `{"cp": N}` or `{"mate": N}`, or null if there is no number to give.
    pub fn to_json(self) -> Value {
        match self {
            Score::Hundredths(value) => json!({ "cp": value }),
            Score::Ends(plies) => json!({ "mate": Verdict::moves_to_end(plies) }),
            Score::Certain(Wdl::Draw) => json!({ "cp": 0 }),
            Score::Certain(_) => Value::Null,
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Score::Hundredths(value) => Verdict::Hundredths(value).fmt(f),
            Score::Ends(plies) => Verdict::Ends(plies).fmt(f),
            Score::Certain(wdl) => wdl.fmt(f),
        }
    }
}

fn by_sign(value: i32) -> Wdl {
    [Wdl::Loss, Wdl::Draw, Wdl::Win][(value.signum() + 1) as usize]
}

/// How a game stands, from White's side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Assessment {
    pub score: Score,
    /// White's expected result, from 0 to 1.
    pub expected: f32,
    pub is_over: bool,
}

impl Assessment {
    /// That of a game which the rules have ended.
    pub fn of_finished(game: &Game) -> Option<Assessment> {
        let outcome = game.outcome()?;
        let wdl = by_sign(i32::from(outcome.points(Color::White)) - i32::from(outcome.points(Color::Black)));
        Some(Assessment { score: Score::Certain(wdl), expected: wdl as u8 as f32 / 2.0, is_over: true })
    }

    fn of_mover(side: Color, score: Score, expected: f32) -> Assessment {
        let expected = if side == Color::White { expected } else { 1.0 - expected };
        Assessment { score: score.for_side(side), expected, is_over: false }
    }

    pub fn expected_by(&self, side: Color) -> f32 {
        if side == Color::White { self.expected } else { 1.0 - self.expected }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Opinion {
    pub assessment: Assessment,
    /// Never empty.
    pub moves: Vec<Move>,
}

/// The moves that a search may start with.
#[derive(Clone, Copy)]
pub(crate) enum Choice<'a> {
    Any,
    Only(&'a Move),
    Except(&'a Move),
}

pub(crate) struct Judge {
    searcher: Searcher,
    setup: Setup,
    /// Vigman's boards as games of their own, as they were last searched.
    alone: [Option<Game>; 2],
}

impl Judge {
    /// A judge for searches of up to about `nodes`.
    pub fn new(variant: Variant, tables: Option<&Arc<Tables>>, nodes: u64) -> anyhow::Result<Judge> {
        let setup = Setup { tables: tables.cloned(), ..Setup::new(variant) };
        Ok(Judge {
            searcher: Searcher::new((nodes / NODES_PER_MB).clamp(1, MAX_HASH_MB) as usize)?,
            setup,
            alone: [None, None],
        })
    }

    /// The best line among the moves of `choice`, if there are any.
    pub fn think(&mut self, game: &Game, nodes: u64, choice: Choice) -> Option<Opinion> {
        let position = game.position();
        let mut limits = Limits::nodes(nodes.max(1));
        match choice {
            Choice::Any => {}
            Choice::Only(mv) => limits.only.push(*mv),
            Choice::Except(mv) => {
                limits
                    .only
                    .extend(position.moves().into_iter().filter(|other| !position.same_move(other, mv)));
                limits.only.first()?;
            }
        }
        let line = self.best_line(game, &limits)?;
        let (score, expected) = if game.running_boards() == 1 && game.banked_lead(Color::White) == 0 {
            (Score::of(&line), 1.0 / (1.0 + (-line.score as f32 / UNITS_PER_LOGIT as f32).exp()))
        } else {
            self.add_boards(game, &line, nodes)?
        };
        Some(Opinion {
            assessment: Assessment::of_mover(position.side(), score, expected),
            moves: line.moves,
        })
    }

    fn best_line(&mut self, game: &Game, limits: &Limits) -> Option<Line> {
        self.searcher.think(&self.setup, game, limits).lines.into_iter().next()
    }

    /// Vigman's result is that of the sum of its boards, so their chances are added, not their scores.
    fn add_boards(&mut self, game: &Game, line: &Line, nodes: u64) -> Option<(Score, f32)> {
        let mut boards = vec![line.clone()];
        if game.running_boards() > 1 {
            let mut alone = |board| {
                let mut limits = Limits::nodes(nodes.div_ceil(2));
                limits.only.extend(on_board(&line.moves[0], board));
                let alone = board_alone(game, board, self.alone[board].take())?;
                let line = self.best_line(&alone, &limits);
                self.alone[board] = Some(alone);
                line
            };
            boards = vec![alone(0)?, alone(1)?];
        }
        // Each lead in points that the side to move may end with, and its chance.
        let mut leads = vec![(game.banked_lead(game.position().side()), 1.0)];
        for board in &boards {
            let chances = match Score::of(board).result() {
                Some(wdl) => [Wdl::Win, Wdl::Draw, Wdl::Loss].map(|other| f32::from(other == wdl)),
                None => board.chances.map(|per_mille| per_mille.max(1) as f32 / 1000.0),
            };
            let ends = [2, 0, -2].into_iter().zip(chances).filter(|&(_, chance)| chance > 0.0);
            let after = |&(lead, so_far): &(i32, f32)| {
                ends.clone().map(move |(gain, chance)| (lead + gain, so_far * chance))
            };
            leads = leads.iter().flat_map(after).collect();
        }
        let share = |lead: i32| by_sign(lead) as u8 as f32 / 2.0;
        if leads.iter().all(|(lead, _)| lead.signum() == leads[0].0.signum()) {
            let wdl = by_sign(leads[0].0);
            let is_counted = matches!(Score::of(line), Score::Ends(plies) if by_sign(plies) == wdl);
            return Some((if is_counted { Score::of(line) } else { Score::Certain(wdl) }, share(leads[0].0)));
        }
        let total: f32 = leads.iter().map(|(_, chance)| chance).sum();
        let expected = leads.iter().map(|&(lead, chance)| share(lead) * chance / total).sum::<f32>();
        let odds = (expected / (1.0 - expected)).clamp(1e-4, 1e4);
        let units = (odds.ln() * UNITS_PER_LOGIT as f32) as i32;
        Some((Score::Hundredths(self.setup.network.calibration.hundredths(units)), expected))
    }

    /// A line of at least `at_least` plies that ends at rest, or with the game. The search's own
    /// line stops where the tables begin or the nodes ran out, so more searches carry it on.
    pub fn complete(&mut self, game: &mut Game, line: &[Move], at_least: usize, nodes: u64) -> Vec<Move> {
        let (mut moves, mut next) = (Vec::new(), line.to_vec());
        // Two moves beyond the end show that it is at rest.
        let is_enough =
            |moves: &[Move]| to_rest(moves, at_least).len() + 2 <= moves.len() || moves.len() >= MAX_LINE;
        while !next.is_empty() {
            for mv in next.drain(..) {
                if game.outcome().is_none() && !is_enough(&moves) {
                    game.play(&mv);
                    moves.push(mv);
                }
            }
            if game.outcome().is_none() && !is_enough(&moves) {
                next = self.best_line(game, &Limits::nodes(nodes.max(1))).map_or(next, |line| line.moves);
            }
        }
        for _ in &moves {
            game.undo();
        }
        to_rest(&moves, at_least).to_vec()
    }
}

/// One of Vigman's boards as a game of its own. A review goes backwards through one game, so taking
/// moves back from the `last` answer saves replaying them all.
fn board_alone(game: &Game, board: usize, last: Option<Game>) -> Option<Game> {
    let part_of = |position: &Position| {
        let (_, any) = position.boards().find(|&(lane, _)| lane == board)?;
        Some(with_board!(any, part => Position::from_board(*part)))
    };
    if let Some(mut alone) = last {
        while alone.moves().len() > game.moves().len() {
            alone.undo();
        }
        if alone.moves().len() == game.moves().len() && Some(*alone.position()) == part_of(game.position()) {
            return Some(alone);
        }
    }
    let mut alone = Game::new(part_of(game.start())?, game.rules());
    game.moves().iter().filter_map(|mv| on_board(mv, board)).for_each(|mv| alone.play(&mv));
    Some(alone)
}

/// A turn's part in [`board_alone`].
fn on_board(mv: &Move, board: usize) -> Option<Move> {
    mv.routes().find(|route| route.lane() == board).map(|route| Move::of([route.in_lane(board)]))
}
