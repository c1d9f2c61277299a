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

/// It goes without tables, and knows nothing of the moves before a position but their counts.
pub(crate) struct Quick<'a, B: Board, C>(Worker<'a, B, C>);

pub(crate) struct Choice<B: Board> {
    pub mv: B::Move,
    pub score: Score,
    /// What the network says at the end of the best line, unless the rules gave the score.
    pub odds: Option<Odds>,
}

impl Searcher {
    pub fn quick<B: Board, C: Cpu, T>(
        &mut self,
        setup: &Setup,
        cpu: C,
        work: impl FnOnce(&mut Quick<B, C>) -> T,
    ) -> T {
        let game = Game::from(Position::from_board(B::start()));
        let (limits, control) = (Limits::default(), Control::new());
        let (hash, memory) = self.alone(&setup.network);
        // These searches are to find where the network is wrong, so they must not take its word.
        let setup = Setup { params: setup.params.wary(), ..setup.clone() };
        let job = Job::new(&setup, &game, &limits, hash, &control);
        work(&mut Quick(Worker::new(&job, cpu, game.lane(0), memory, 0, false)))
    }
}

impl<B: Board, C: Cpu> Quick<'_, B, C> {
    /// The best of some legal `moves`, of which there must be one. No iteration starts after `nodes`.
    #[inline(always)]
    pub fn choose(&mut self, board: &B, counts: MoveCounts, moves: &mut [B::Move], nodes: u64) -> Choice<B> {
        let root = Node { board: *board, key: board.key(), counts, ply: 0 };
        let (started, mut score) = (self.0.nodes(), 0);
        for depth in 1..=MAX_DEPTH as i32 {
            score = self.iterate(&root, moves, depth);
            if self.0.nodes() - started >= nodes || is_certain(score) {
                break;
            }
        }
        let line = &self.0.lines[0];
        let (end, is_reversed) =
            (line.iter().rfold(*board, |board, &mv| board.play(mv)), line.len() % 2 == 1);
        let odds = self.0.odds(&end);
        let odds = if is_reversed { Odds { win: odds.loss, loss: odds.win } } else { odds };
        Choice { mv: moves[0], score, odds: (odds.score() == score).then_some(odds) }
    }

    /// Brings the best move to the front.
    #[inline(always)]
    fn iterate(&mut self, root: &Node<B>, moves: &mut [B::Move], depth: i32) -> Score {
        let mut query = Query { alpha: -INFINITE, beta: INFINITE, depth };
        for rank in 0..moves.len() {
            let score = self.0.search_move(root, moves[rank], query, rank);
            if score > query.alpha {
                query.alpha = score;
                self.0.extend_line(0, moves[rank]);
                moves.swap(0, rank);
            }
        }
        query.alpha
    }
}
