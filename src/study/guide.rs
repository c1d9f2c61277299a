//! Lines that a teacher would show: natural moves, as far as the result is plain to see.
//!
//! These are the engine's opinions. Whoever shows one as a fact has the solver prove it first.

use std::sync::Arc;

use super::lines::piece_count;
use super::plain::is_plain;
use crate::rules::{Game, Move, Variant};
use crate::search::{Chances, Limits, Line, Searcher, Setup};
use crate::tables::{Tables, Wdl};

/// For the results of all the moves of a position,
const SURVEY_NODES: u64 = 24_000;
/// and for the choice among those that are as good.
const CHOICE_NODES: u64 = 8_000;
/// With this many pieces the tables know the quickest win and the longest defence.
const MEASURED_PIECES: u32 = 5;
/// The defender gives a piece up only if that looks better by this many hundredths of a man.
const WORTH_AN_OFFER: i32 = 50;

pub(super) struct Guide {
    expert: (Searcher, Setup),
    /// It has no tables, so it gives up no piece merely to reach them or to keep out of them.
    stylist: (Searcher, Setup),
}

/// Best play from a first move.
pub(super) struct Course {
    pub moves: Vec<Move>,
    /// Whether it got to the end of the game, or to where the result is plain.
    pub is_complete: bool,
}

impl Guide {
    pub fn new(variant: Variant, tables: Option<&Arc<Tables>>) -> anyhow::Result<Guide> {
        Ok(Guide {
            expert: (Searcher::new(1)?, Setup { tables: tables.cloned(), ..Setup::new(variant) }),
            stylist: (Searcher::new(1)?, Setup::new(variant)),
        })
    }

    /// At least the best `lines` moves with their player's chances, best first.
    pub fn rank(&mut self, game: &Game, lines: usize, nodes: u64) -> Vec<(Move, Chances)> {
        self.by_tables(game).unwrap_or_else(|| {
            let (searcher, setup) = &mut self.expert;
            setup.lines = lines;
            let lines = searcher.think(setup, game, &Limits::nodes(nodes)).lines;
            lines.iter().map(|line| (line.moves[0], line.chances.into())).collect()
        })
    }

    /// No moves at all where a move count leaves the tables in doubt.
    fn by_tables(&self, game: &Game) -> Option<Vec<(Move, Chances)>> {
        let tables = self.expert.1.tables.as_deref().filter(|_| !game.rules().last_piece_loses)?;
        tables.result(game.position())?;
        let (mut game, side) = (game.clone(), game.position().side());
        let moves = game.position().moves();
        let judged = |mv: Move| {
            game.play(&mv);
            let result =
                game.outcome().map(|end| Wdl::of(end, side)).or_else(|| Some(-tables.adjudicate(&game)?));
            game.undo();
            Some((mv, result?))
        };
        let mut results = moves.into_iter().map(judged).collect::<Option<Vec<_>>>().unwrap_or_default();
        results.sort_by_key(|&(_, result)| -result);
        Some(results.into_iter().map(|(mv, result)| (mv, Chances::certain(result))).collect())
    }

    /// The play after `key`, by which the side to move reaches `goal`, for about `most` plies at most.
    pub fn course(&mut self, start: &Game, key: Move, goal: Wdl, most: usize) -> Course {
        let mut game = start.clone();
        game.play(&key);
        let is_complete = self.play_on(&mut game, goal, start.moves().len() + most).is_some();
        Course { moves: game.moves()[start.moves().len()..].to_vec(), is_complete }
    }

    /// Gives nothing if the play breaks off. The defender is to move.
    fn play_on(&mut self, game: &mut Game, goal: Wdl, last_ply: usize) -> Option<()> {
        let side = !game.position().side();
        while game.outcome().is_none() {
            let reply = self.reply(game, goal)?;
            game.play(&reply);
            if game.outcome().is_some() {
                break;
            }
            let good = self.reaching(game, goal);
            if !reply.is_capture() && is_plain(game.position(), goal, good.len()) {
                return game.undo().map(drop);
            }
            let Some(mv) = self.next_move(game, good, goal).filter(|_| game.moves().len() < last_ply) else {
                game.undo();
                return None;
            };
            game.play(&mv);
        }
        (Wdl::of(game.outcome()?, side) == goal).then_some(())
    }

    /// The moves that seem to get at least `goal`.
    fn reaching(&mut self, game: &Game, goal: Wdl) -> Vec<Move> {
        let moves = game.position().moves();
        if moves.len() == 1 {
            return moves;
        }
        let ranked = self.rank(game, usize::MAX, SURVEY_NODES);
        ranked.into_iter().filter(|(_, chances)| chances.likeliest() >= goal).map(|(mv, _)| mv).collect()
    }

    /// The most stubborn defence that does not spoil the result.
    fn reply(&mut self, game: &Game, goal: Wdl) -> Option<Move> {
        let position = game.position();
        let moves = if goal == Wdl::Win { position.moves() } else { self.reaching(game, goal) };
        if let [forced] = moves[..] {
            return Some(forced);
        }
        let is_calm = |mv: &Move| !position.play(mv).has_capture();
        let calm: Vec<_> = moves.iter().copied().filter(is_calm).collect();
        let best = self.best_line(game, moves, goal)?;
        if goal != Wdl::Win || is_calm(&best.moves[0]) || position.variant().spec().giveaway {
            return Some(best.moves[0]);
        }
        // To an engine all lost positions are much alike, but a piece thrown away hides the idea.
        let floor = best.verdict.as_hundredths() - WORTH_AN_OFFER;
        let calm = self.best_line(game, calm, goal).filter(|line| line.verdict.as_hundredths() > floor);
        Some(calm.unwrap_or(best).moves[0])
    }

    /// Among moves that are all good enough. People take as much as they can.
    fn next_move(&mut self, game: &Game, mut moves: Vec<Move>, goal: Wdl) -> Option<Move> {
        let taken = |mv: &Move| mv.route().victims().len();
        let most = moves.iter().map(taken).max()?;
        moves.retain(|mv| taken(mv) == most || game.variant().spec().giveaway);
        if moves.len() == 1 { moves.pop() } else { Some(self.best_line(game, moves, goal)?.moves[0]) }
    }

    fn best_line(&mut self, game: &Game, moves: Vec<Move>, goal: Wdl) -> Option<Line> {
        moves.first()?;
        let is_measured = goal == Wdl::Win && piece_count(game.position()) <= MEASURED_PIECES;
        let (searcher, setup) = if is_measured { &mut self.expert } else { &mut self.stylist };
        setup.lines = 1;
        searcher.think(setup, game, &Limits { only: moves, ..Limits::nodes(CHOICE_NODES) }).lines.pop()
    }
}
