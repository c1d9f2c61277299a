//! Asks the solver to make certain what a search is nearly sure of.

use std::sync::Arc;

use super::lines::piece_count;
use super::solve::{Finding, Proof, SolveLimits, solve};
use crate::rules::{Color, DrawRules, Game, Move};
use crate::search::{Line, Report};
use crate::tables::{Tables, Wdl};

/// A draw with more pieces than this takes the solver far longer than anyone waits for an analysis.
const MOST_PIECES_OF_A_DRAW: u32 = 16;
const MEGABYTES: usize = 128;

/// Proves results under a game's own rules, which the solver alone leaves aside.
#[derive(Clone, Copy)]
pub(crate) struct Prover<'a> {
    pub tables: Option<&'a Arc<Tables>>,
    pub nodes: u64,
    pub stop: &'a dyn Fn() -> bool,
}

impl Prover<'_> {
    /// Whether it is worth trying to prove that the game has this result.
    pub fn may_reach(game: &Game, likely: Wdl) -> bool {
        likely != Wdl::Draw || piece_count(game.position()) <= MOST_PIECES_OF_A_DRAW
    }

    /// The result of a move for its player.
    pub fn after(&self, game: &Game, mv: &Move) -> Option<Wdl> {
        let mut game = game.clone();
        game.play(mv);
        Some(-self.position(&game)?.0)
    }

    /// The result for the side to move, and moves that reach it.
    fn position(&self, game: &Game) -> Option<(Wdl, Vec<Move>)> {
        let side = game.position().side();
        if let Some(outcome) = game.outcome() {
            return Some((Wdl::of(outcome, side), Vec::new()));
        }
        let has_draw_rules = game.rules().draws != DrawRules::Repetition || !game.moves().is_empty();
        let limits = SolveLimits {
            nodes: Some(self.nodes.max(1)),
            megabytes: MEGABYTES,
            tree: if has_draw_rules { self.nodes as usize } else { 0 },
            variations: 0,
            alternatives: false,
            ..SolveLimits::default()
        };
        let solution = solve(game, self.tables, &limits, self.stop).ok()?;
        let mut moves = solution.moves_found(&[solution.verdict]);
        let Some(winner) = solution.winner() else {
            // Counts and repetitions only add draws.
            return (solution.verdict == Finding::Draw).then_some((Wdl::Draw, moves));
        };
        if has_draw_rules {
            let proof = solution.proof.filter(|proof| self.wins_in_time(&mut game.clone(), proof, winner))?;
            moves = proof.0.iter().map(|&(mv, _)| mv).collect();
        }
        Some((if winner == side { Wdl::Win } else { Wdl::Loss }, moves))
    }

    /// Whether no line of a proof meets a draw by rule.
    fn wins_in_time(&self, game: &mut Game, proof: &Proof, winner: Color) -> bool {
        if let Some(outcome) = game.outcome() {
            return outcome.winner() == Some(winner);
        } else if proof.0.is_empty() {
            let wanted = if game.position().side() == winner { Wdl::Win } else { Wdl::Loss };
            return self.tables.and_then(|tables| tables.adjudicate(game)) == Some(wanted);
        }
        proof.0.iter().all(|(mv, below)| {
            let is_legal = game.try_play(mv).is_ok();
            is_legal && self.wins_in_time(game, below, winner) && game.undo().is_some()
        })
    }
}

/// What has been proved during one analysis. It stays true for every later iteration.
pub(crate) struct Certainties<'a> {
    game: &'a Game,
    /// Whether the search has every move to choose from, so that its best line speaks for the position.
    is_free: bool,
    position: Option<Wdl>,
    moves: Vec<(Move, Wdl)>,
}

impl<'a> Certainties<'a> {
    pub fn new(game: &'a Game, is_free: bool) -> Self {
        Certainties { game, is_free, position: None, moves: Vec::new() }
    }

    fn of_move(&self, mv: &Move) -> Option<Wdl> {
        let known = self.moves.iter().find(|(own, _)| self.game.position().same_move(own, mv));
        known.map(|&(_, result)| result).or(self.position.filter(|&result| result == Wdl::Loss))
    }

    fn is_worth_trying(&self, line: &Line) -> bool {
        line.result.is_none()
            && self.of_move(&line.moves[0]).is_none()
            && line.likely_result().is_some_and(|likely| Prover::may_reach(self.game, likely))
    }

    /// Tries the lines that are nearly sure. The position gets the prover's nodes, and the lines share as many.
    pub fn extend(&mut self, report: &Report, prover: Prover) {
        let Some(best) = report.lines.first() else { return };
        if self.is_free
            && self.position.is_none()
            && self.is_worth_trying(best)
            && let Some((result, moves)) = prover.position(self.game)
        {
            self.position = Some(result);
            self.moves.extend(moves.into_iter().map(|mv| (mv, result)));
        }
        let skipped = usize::from(self.is_free && self.position.is_none());
        let open: Vec<_> =
            report.lines.iter().skip(skipped).filter(|line| self.is_worth_trying(line)).collect();
        let each = Prover { nodes: prover.nodes / open.len().max(1) as u64, ..prover };
        for mv in open.iter().map(|line| line.moves[0]).take_while(|_| !(prover.stop)()) {
            self.moves.extend(each.after(self.game, &mv).map(|result| (mv, result)));
        }
    }

    /// The report with what is proved. Its first line has a result only if that is the position's.
    pub fn apply(&self, report: &Report) -> Report {
        let proved = |line: &Line| match self.of_move(&line.moves[0]).filter(|_| line.result.is_none()) {
            Some(result) => line.clone().with_result(result),
            None => line.clone(),
        };
        let mut lines: Vec<Line> = report.lines.iter().map(proved).collect();
        if self.moves.is_empty() || lines.is_empty() {
            return Report { lines, ..report.clone() };
        }
        // A proof that goes against the search moves a line up or down; the others keep their order.
        lines.sort_by_key(|line| std::cmp::Reverse(line.likeliest_result()));
        let won = self.moves.iter().any(|&(_, result)| result == Wdl::Win).then_some(Wdl::Win);
        match won.or(self.position) {
            Some(result) => self.lead_with(result, &mut lines),
            None if self.is_free && self.moves.len() < self.game.position().moves().len() => {
                let searched = report.lines.iter().find(|line| line.moves == lines[0].moves);
                lines[0] = searched.unwrap_or(&lines[0]).clone();
            }
            None => {}
        }
        Report { lines, ..report.clone() }
    }

    /// Puts first a move that is proved to reach the position's result.
    fn lead_with(&self, result: Wdl, lines: &mut Vec<Line>) {
        if let Some(place) = lines.iter().position(|line| line.result == Some(result)) {
            lines[..=place].rotate_right(1);
        } else if let Some(&(key, _)) = self.moves.iter().find(|&&(_, own)| own == result) {
            // The search's own choice stays while it may yet be proved as good.
            if lines[0].result.is_some() || lines[0].likeliest_result() != result {
                lines.pop();
                lines.insert(0, Line::proved(key, result));
            }
        }
    }
}
