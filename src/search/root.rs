//! One iteration over the root moves of one board, with aspiration windows and several lines.

use std::cell::OnceCell;
use std::cmp::Reverse;

use super::MAX_PLY;
use super::deepen::Job;
use super::report::LaneLine;
use super::score::{INFINITE, Score, is_certain};
use super::tree::Query;
use super::worker::{LaneMemory, Node, Worker};
use crate::rules::{Board, BoardMove, Route, movegen};

/// Shallower scores swing too much for a narrow window.
const FIRST_ASPIRATION_DEPTH: i32 = 4;

pub(super) struct RootMove<B: Board> {
    pub mv: B::Move,
    /// The tables' order: a move of a higher rank is better whatever the search says.
    pub rank: i32,
    /// The tables' score, which is reported in place of the search's.
    pub known: Option<Score>,
    /// The latest score that was exact or a lower bound.
    score: Score,
    /// The replies, as places in the generator's order.
    replies: Vec<u32>,
}

/// The search of one board, with its type hidden from the code that deepens it.
pub(super) trait RootSearch {
    /// Searches one more iteration, and tells whether it finished.
    fn iterate(&mut self, depth: u32) -> bool;
    /// The best lines, best first.
    fn lines(&self) -> Vec<LaneLine>;
    fn progress(&self) -> Progress;
}

pub(super) struct Progress {
    pub score: Score,
    pub moves: usize,
    pub deepest: usize,
}

pub(super) struct Root<'a, B: Board> {
    worker: Worker<'a, B>,
    node: Node<B>,
    moves: Vec<RootMove<B>>,
    lane: usize,
    lines: usize,
    /// The best move's line by the tables, worked out when it is first reported.
    table_line: OnceCell<Option<Vec<Route>>>,
}

impl<'a, B: Board> Root<'a, B> {
    /// The board must have a move.
    pub fn new(job: &'a Job<'a>, lane: usize, board: &B, memory: &'a mut LaneMemory, is_main: bool) -> Self {
        let history = job.game.lane(lane);
        let node = Node { board: *board, key: board.key(), counts: history.counts, ply: 0 };
        let mut worker = Worker::new(job, history, memory, is_main);
        worker.record_key(&node);
        let routes = job.limits.only.iter().filter_map(|mv| mv.lanes[lane]);
        let only: Vec<_> = routes.map(|route| movegen::move_of(board, &route.in_lane(lane))).collect();
        let mut moves: Vec<_> = movegen::legal_moves(board)
            .into_iter()
            .filter(|mv| only.is_empty() || only.contains(mv))
            .map(|mv| RootMove { mv, rank: 0, known: None, score: 0, replies: Vec::with_capacity(MAX_PLY) })
            .collect();
        worker.consult_tables_at_root(&node, history, &mut moves);
        moves.sort_by_key(|root_move| Reverse(root_move.rank));
        let lines = job.lines_per_lane().min(moves.len());
        Root { worker, node, moves, lane, lines, table_line: OnceCell::new() }
    }

    /// Finds the best of the moves from `line` on, and puts it there.
    fn search_line(&mut self, line: usize, depth: i32) {
        let expected = self.moves[line].score;
        let narrow = depth >= FIRST_ASPIRATION_DEPTH && !is_certain(expected);
        let mut width =
            if narrow { self.worker.params.aspiration + expected.abs() / 8 } else { 2 * INFINITE };
        let (mut alpha, mut beta) = (expected - width, expected + width);
        loop {
            let query = Query { alpha: alpha.max(-INFINITE), beta: beta.min(INFINITE), depth };
            let score = self.search_window(line, query);
            if self.worker.aborted || (query.alpha < score && score < query.beta) {
                return;
            }
            width *= 2;
            if score <= query.alpha {
                alpha = score - width;
            } else {
                beta = score + width;
            }
        }
    }

    fn search_window(&mut self, line: usize, mut query: Query) -> Score {
        let peers = self.moves[line..].iter().take_while(|other| other.rank == self.moves[line].rank).count();
        let mut best = -INFINITE;
        for place in line..line + peers {
            let mv = self.moves[place].mv;
            let child = self.node.child(mv);
            let reduction =
                if mv.is_capture() { 0 } else { self.worker.reduction(query, place - line, &child) };
            let child_query = Query { depth: query.depth - 1, ..query };
            let score = self.worker.search_child(&child, child_query, place == line, reduction);
            if self.worker.aborted {
                break;
            }
            best = best.max(score);
            if score > query.alpha {
                let root_move = &mut self.moves[place];
                root_move.score = score;
                root_move.replies.clear();
                root_move.replies.extend_from_slice(self.worker.memory.line(1));
                self.moves[line..=place].rotate_right(1);
                if score >= query.beta {
                    break;
                }
                query.alpha = score;
            }
        }
        best
    }

    fn lane_line(&self, root_move: &RootMove<B>) -> LaneLine {
        let mut board = self.node.board;
        let mut routes = Vec::with_capacity(1 + root_move.replies.len());
        let (mut next, mut replies) = (Some(root_move.mv), root_move.replies.iter());
        while let Some(mv) = next {
            routes.push(movegen::route_of(&board, mv).in_lane(self.lane));
            board = board.play(mv);
            next =
                replies.next().and_then(|&index| movegen::legal_moves(&board).get(index as usize).copied());
        }
        LaneLine { score: root_move.known.unwrap_or(root_move.score), routes }
    }
}

impl<B: Board> RootSearch for Root<'_, B> {
    fn iterate(&mut self, depth: u32) -> bool {
        self.worker.deepest = 0;
        for line in 0..self.lines {
            self.search_line(line, depth as i32);
            if self.worker.aborted {
                break;
            }
            self.moves[..=line].sort_by_key(|root_move| Reverse((root_move.rank, root_move.score)));
        }
        let finished = !self.worker.aborted;
        self.worker.poll();
        finished
    }

    fn lines(&self) -> Vec<LaneLine> {
        let mut lines: Vec<_> =
            self.moves[..self.lines].iter().map(|root_move| self.lane_line(root_move)).collect();
        let (best, history) = (&self.moves[0], self.worker.job.game.lane(self.lane));
        if best.rank != 0
            && let Some(line) = lines.first_mut()
            && let Some(routes) =
                self.table_line.get_or_init(|| self.worker.table_line(&self.node, history, best.mv))
        {
            line.routes = routes.iter().map(|route| route.in_lane(self.lane)).collect();
        }
        lines
    }

    fn progress(&self) -> Progress {
        let best = &self.moves[0];
        Progress {
            score: best.known.unwrap_or(best.score),
            moves: self.moves.len(),
            deepest: self.worker.deepest,
        }
    }
}
