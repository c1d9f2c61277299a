//! Searches of a few dozen nodes, one after another. Setting up a whole search and reporting on it
//! would take longer than they do.

use super::control::Control;
use super::job::Job;
use super::limits::{Limits, MAX_DEPTH};
use super::node::{Node, Query};
use super::score::{INFINITE, Score, is_certain};
use super::searcher::Searcher;
use super::setup::Setup;
use super::worker::Worker;
use crate::eval::Odds;
use crate::rules::{Board, Game, MoveCounts, Position};
use crate::support::cpu::Cpu;
use crate::tables::Wdl;

pub(crate) struct Quick<'a, B: Board, C>(Worker<'a, B, C>);

pub(crate) struct Choice<B: Board> {
    pub mv: B::Move,
    pub score: Score,
    pub prospect: Prospect,
    /// The position's own result, if the tables hold it. The rest is then the network's guess at one ply.
    pub truth: Option<Wdl>,
}

/// What the end of the best line is worth to the side that chooses.
pub(crate) enum Prospect {
    /// By the rules or the tables.
    Known(Wdl),
    Guessed(Odds),
}

impl Searcher {
    pub fn quick<B: Board, C: Cpu, T>(
        &mut self,
        setup: &Setup,
        cpu: C,
        work: impl FnOnce(&mut Quick<B, C>) -> T,
    ) -> T {
        let game = Game::from(Position::from_board(B::start()));
        // Only `choose` ends these searches. The limit has the hash table laid out for brief ones.
        let (limits, control) = (Limits { soft_nodes: Some(1), ..Limits::default() }, Control::new());
        let memory = self.crew.leader.boards(1, &setup.network).next().expect("one was asked for");
        let reach = setup.tables.as_ref().map_or(0, |tables| tables.max_pieces(B::SPEC.variant));
        let job = Job::new(setup, &game, &limits, &mut self.hash, &control, 1);
        work(&mut Quick(Worker::new(&job, cpu, game.lane(0), memory, reach, false)))
    }
}

impl<B: Board, C: Cpu> Quick<'_, B, C> {
    /// The best of some legal `moves`, of which there must be one. No iteration starts after `nodes`.
    ///
    /// `before` are the keys of the last few positions that have stood. A side that did not know them would
    /// go round in circles in a won ending, and teach that it is drawn.
    #[inline(always)]
    pub fn choose(
        &mut self,
        (board, counts): (B, MoveCounts),
        before: impl Iterator<Item = u64>,
        moves: &mut [B::Move],
        nodes: u64,
    ) -> Choice<B> {
        let mut root = Node::new(board, counts, 0);
        self.0.path.assume(before.chain([root.key]));
        root.ply = self.0.path.root_ply;
        let truth = self.0.table_result(&board);
        // Within the tables the network plays unaided, which leads to the endings that it gets wrong.
        self.0.use_tables(truth.is_none());
        let score = self.deepen(&root, moves, if truth.is_some() { 1 } else { nodes });
        let prospect = self.prospect(&root, score);
        self.0.use_tables(true);
        Choice { mv: moves[0], score, prospect, truth }
    }

    #[inline(always)]
    fn deepen(&mut self, root: &Node<B>, moves: &mut [B::Move], nodes: u64) -> Score {
        let (started, mut score) = (self.0.nodes(), 0);
        for depth in 1..=MAX_DEPTH as i32 {
            score = self.iterate(root, moves, depth);
            if self.0.nodes() - started >= nodes || is_certain(score) {
                break;
            }
        }
        score
    }

    #[inline(always)]
    fn prospect(&mut self, root: &Node<B>, score: Score) -> Prospect {
        if is_certain(score) {
            return Prospect::Known(Wdl::by_sign(score));
        }
        let line = &self.0.lines[root.ply];
        let (end, is_reversed) =
            (line.iter().rfold(root.board, |board, &mv| board.play(mv)), line.len() % 2 == 1);
        if let Some(result) = self.0.table_result(&end) {
            return Prospect::Known(if is_reversed { -result } else { result });
        }
        let odds = self.0.odds(&end);
        let odds = if is_reversed { Odds { win: odds.loss, loss: odds.win } } else { odds };
        // Any other score is that of a draw by the rules, which may be a little off zero.
        if odds.score() == score { Prospect::Guessed(odds) } else { Prospect::Known(Wdl::Draw) }
    }

    /// Brings the best move to the front.
    #[inline(always)]
    fn iterate(&mut self, root: &Node<B>, moves: &mut [B::Move], depth: i32) -> Score {
        let mut query = Query { alpha: -INFINITE, beta: INFINITE, depth };
        for rank in 0..moves.len() {
            let score = self.0.search_move(root, moves[rank], query, rank);
            if score > query.alpha {
                query.alpha = score;
                self.0.extend_line(root.ply, moves[rank]);
                moves.swap(0, rank);
            }
        }
        query.alpha
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::rules::rulesets::Russian;
    use crate::rules::{AnyBoard, Flat, Variant, movegen};
    use crate::support::cpu::Baseline;
    use crate::tables::Tables;

    /// At one ply, after positions with the keys `before`.
    fn choice<B: Board>(setup: &Setup, board: &B, before: &[u64]) -> Choice<B> {
        Searcher::new(1).unwrap().quick(setup, Baseline, |quick| {
            let now = (*board, MoveCounts::default());
            quick.choose(now, before.iter().copied(), &mut movegen::legal_moves(board), 1)
        })
    }

    /// In Russian draughts, with the built-in tables or without any.
    fn russian_choice(fen: &str, has_tables: bool) -> Choice<Flat<Russian>> {
        let position = Position::from_fen(Variant::Russian, fen).unwrap();
        let Some(AnyBoard::Russian(board)) = position.single_board() else { unreachable!() };
        let tables = has_tables.then(|| Arc::new(Tables::built_in()));
        choice(&Setup { tables, ..Setup::new(Variant::Russian) }, board, &[])
    }

    #[test]
    fn a_side_that_is_ahead_does_not_go_back_to_an_earlier_position() {
        let position = Position::from_fen(Variant::Laska, "W:WKa1(ww),Kc1(ww),Ke1(ww):BKg7").unwrap();
        let Some(AnyBoard::Laska(board)) = position.single_board() else { unreachable!() };
        let setup = Setup::new(Variant::Laska);
        let first = choice(&setup, board, &[]);
        let again = choice(&setup, board, &[board.play(first.mv).key(), 1, 2]);
        assert!(again.score > 0 && again.mv != first.mv);
    }

    #[test]
    fn a_line_that_ends_in_the_tables_has_their_result() {
        let prospect = |has_tables| russian_choice("W:WKa1,Kc1,Ke1:Bb2,b8", has_tables).prospect;
        assert!(matches!(prospect(true), Prospect::Known(Wdl::Win)));
        assert!(matches!(prospect(false), Prospect::Guessed(_)));
    }

    #[test]
    fn within_the_tables_the_network_chooses_alone() {
        let Choice { truth, prospect, .. } = russian_choice("W:WKa1,Kc1,Ke1:Bb8", true);
        assert!(truth == Some(Wdl::Win) && matches!(prospect, Prospect::Guessed(_)));
    }
}
