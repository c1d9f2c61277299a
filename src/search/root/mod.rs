//! One iteration over the root moves of one board, with aspiration windows and several lines (MultiPV).

mod resistance;

use std::cmp::Reverse;

use self::resistance::Resistance;
use super::chances::Chances;
use super::endgame::{self, Advice, Consultation};
use super::job::Job;
use super::memory::BoardMemory;
use super::node::{Node, Query};
use super::path::TIE_BREAK_RANGE;
use super::score::{CERTAIN_WIN, COUNTED_WIN, DRAW, INFINITE, Score, TABLE_WIN, is_certain};
use super::turns::BoardLine;
use super::worker::Worker;
use crate::rules::draws::is_lidraughts;
use crate::rules::{Board, Lane, movegen};
use crate::support::cpu::Cpu;
use crate::tables::{Assurance, Wdl};

/// Shallower scores swing too much for a narrow window.
const FIRST_ASPIRATION_DEPTH: i32 = 4;

/// What every thread is told of one board.
pub(super) struct Assignment<'a> {
    pub game: &'a Lane,
    /// The moves to search, by their places in the generator's order, as the tables rank them.
    pub ranked: Vec<(usize, Advice)>,
    pub lines: usize,
    pub tables: Consultation,
}

#[derive(Clone)]
struct RootMove<M> {
    advice: Advice,
    /// The latest score that was exact or a lower bound.
    score: Score,
    /// The move and the replies that are expected.
    line: Vec<M>,
    /// Whether `line` has been asked of the tables, whose answer then stays.
    has_table_line: bool,
    /// In all iterations.
    nodes: u64,
}

/// The search of one board, with its type hidden from the code that deepens it.
pub(super) trait RootSearch {
    /// Searches one more iteration, and tells whether it finished.
    fn iterate(&mut self, depth: u32) -> bool;
    /// Replaces the lines that the tables decide with their best play to the end, which takes a while.
    fn play_out_table_lines(&mut self);
    /// The best lines, best first.
    fn lines(&self) -> Vec<BoardLine>;
    fn progress(&self) -> Progress;
}

pub(super) struct Progress {
    /// The score of the line that is furthest from being decided.
    pub least_decided: Score,
    pub score: Score,
    /// Whether the tables have fixed every line, so that no search can change them.
    pub is_known: bool,
    /// Whether every line's result is certain.
    pub is_certain: bool,
    pub moves: usize,
    pub deepest: usize,
    /// The iterations for which the best move has stayed the same.
    pub steady_for: u32,
    /// The per cent of the nodes that have gone to moves other than the best.
    pub rivalry: u32,
}

pub(super) struct Root<'a, B: Board, C> {
    worker: Worker<'a, B, C>,
    node: Node<B>,
    game: &'a Lane,
    moves: Vec<RootMove<B::Move>>,
    /// The best moves that may be believed: an iteration that is cut off has not compared them all.
    settled: Vec<RootMove<B::Move>>,
    steady_for: u32,
    resistance: Option<Resistance>,
}

impl<'a, B: Board, C: Cpu> Root<'a, B, C> {
    /// The assignment must have a move.
    pub fn new(
        job: &'a Job<'a>,
        cpu: C,
        board: &B,
        assignment: &Assignment<'a>,
        memory: &'a mut BoardMemory,
        is_main: bool,
    ) -> Self {
        let Assignment { game, ranked, lines, tables } = assignment;
        let legal = movegen::legal_moves(board);
        let root_move = |&(place, advice): &(usize, Advice)| RootMove {
            advice,
            score: DRAW,
            line: vec![legal[place]],
            has_table_line: false,
            nodes: 0,
        };
        let moves: Vec<_> = ranked.iter().map(root_move).collect();
        Root {
            worker: Worker::new(job, cpu, game, memory, tables.table_pieces, is_main),
            node: Node::new(*board, game.now.counts, 0),
            game,
            settled: moves[..moves.len().min(*lines)].to_vec(),
            moves,
            steady_for: 0,
            resistance: None,
        }
    }

    /// Finds each of the best lines in turn, and tells whether it finished.
    fn search_lines(&mut self, depth: u32) -> bool {
        for line in 0..self.settled.len() {
            self.search_line(line, depth as i32);
            if self.worker.aborted {
                self.salvage();
                return false;
            }
            let order = |root_move: &RootMove<_>| (root_move.advice.rank, Reverse(root_move.score));
            let place =
                self.moves[..line].partition_point(|earlier| order(earlier) <= order(&self.moves[line]));
            self.moves[place..=line].rotate_right(1);
        }
        self.settle();
        self.notice_loss(depth);
        true
    }

    /// Finds the best of the moves from `line` on, and puts it there. It starts with a narrow window
    /// round the last score (an aspiration window), and widens the side on which that fails.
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
        let rank = self.moves[line].advice.rank;
        let peers = self.moves[line..].iter().take_while(|other| other.advice.rank == rank).count();
        let mut best = -INFINITE;
        for place in line..line + peers {
            let nodes_before = self.worker.nodes();
            let score = self.worker.search_move(&self.node, self.moves[place].line[0], query, place - line);
            self.moves[place].nodes += self.worker.nodes() - nodes_before;
            if self.worker.aborted {
                break;
            }
            best = best.max(score);
            if score > query.alpha {
                self.promote(place, line, score);
                if score >= query.beta {
                    break;
                }
                query.alpha = score;
            }
        }
        best
    }

    fn promote(&mut self, place: usize, line: usize, score: Score) {
        let root_move = &mut self.moves[place];
        root_move.score = score;
        root_move.line.truncate(1);
        root_move.line.extend(self.worker.lines[1].iter().rev());
        self.moves[line..=place].rotate_right(1);
    }

    /// Takes from an iteration that was cut off only what it has proved. The moves that it has not
    /// reached may all be better than its leader, so it can prove no loss.
    fn salvage(&mut self) {
        if let [settled] = &mut self.settled[..]
            && !settled.has_table_line
            && self.moves[0].score > -CERTAIN_WIN
            && (self.moves[0].score >= settled.score || !is_certain(settled.score))
        {
            settled.clone_from(&self.moves[0]);
        }
    }

    fn settle(&mut self) {
        let is_steady = self.settled[0].line[0] == self.moves[0].line[0];
        self.steady_for = if is_steady { self.steady_for + 1 } else { 0 };
        for (settled, found) in self.settled.iter_mut().zip(&self.moves) {
            if !settled.has_table_line || settled.line[0] != found.line[0] {
                (settled.advice, settled.score, settled.has_table_line) = (found.advice, found.score, false);
                settled.line.clone_from(&found.line);
            }
        }
    }

    /// The score to report, and the chances.
    fn verdict(&self, root_move: &RootMove<B::Move>) -> (Score, Chances) {
        let score = root_move.score;
        let is_counted_out = || score.abs() <= TIE_BREAK_RANGE && self.meets_count(&root_move.line);
        let estimate = |score| (score, Chances::estimated(self.worker.curve(&self.node), score));
        match root_move.advice.value {
            Some(value) if value.wdl() == value.leaning() => endgame::worth(value),
            _ if (CERTAIN_WIN..COUNTED_WIN).contains(&score.abs())
                && is_lidraughts::<B>(self.worker.path.rules.draws) =>
            {
                endgame::in_doubt(Wdl::by_sign(score), Assurance::AllButCertain, TABLE_WIN - score.abs())
            }
            _ if is_certain(score) => (score, Chances::certain(Wdl::by_sign(score))),
            _ if is_counted_out() => estimate(DRAW),
            Some(in_doubt) => endgame::worth(in_doubt),
            None if self.meets_table_draw(&root_move.line) => estimate(DRAW),
            None => estimate(score),
        }
    }

    /// Whether a move count draws the game along a line, so that its score only breaks a tie.
    fn meets_count(&self, line: &[B::Move]) -> bool {
        let (mut node, draws) = (self.node, self.worker.path.rules.draws);
        line.iter().any(|&mv| {
            node = node.child(mv);
            node.counts.draw(&node.board, draws).is_some()
        })
    }

    /// Whether a line ends in a table draw, so that its score is only pressure.
    fn meets_table_draw(&self, line: &[B::Move]) -> bool {
        let end = line.iter().fold(self.node.board, |board, &mv| board.play(mv));
        self.worker.table_result(&end) == Some(Wdl::Draw)
    }

    fn board_line(&self, root_move: &RootMove<B::Move>) -> BoardLine {
        let mut board = self.node.board;
        let route = |&mv| {
            let next = board.play(mv);
            movegen::route_of(&std::mem::replace(&mut board, next), mv)
        };
        let (score, chances) = self.verdict(root_move);
        BoardLine {
            score,
            searched: root_move.score,
            chances,
            routes: root_move.line.iter().map(route).collect(),
        }
    }
}

fn is_decided<M>(root_move: &RootMove<M>) -> bool {
    root_move.advice.value.is_some_and(|value| value.leaning() != Wdl::Draw)
}

impl<B: Board, C: Cpu> RootSearch for Root<'_, B, C> {
    fn iterate(&mut self, depth: u32) -> bool {
        self.worker.deepest = 0;
        let finished = match self.resistance {
            Some(resistance) => self.resist(resistance, depth),
            None => self.search_lines(depth),
        };
        self.worker.poll();
        finished
    }

    fn play_out_table_lines(&mut self) {
        for root_move in self.settled.iter_mut().filter(|own| is_decided(own) && !own.has_table_line) {
            if let Some(line) =
                endgame::table_line(self.worker.job, &self.node.board, self.game, root_move.line[0])
            {
                (root_move.line, root_move.has_table_line) = (line, true);
            }
        }
    }

    fn lines(&self) -> Vec<BoardLine> {
        self.settled.iter().map(|root_move| self.board_line(root_move)).collect()
    }

    fn progress(&self) -> Progress {
        let scores = || self.settled.iter().map(|root_move| self.verdict(root_move).0);
        let has_no_rival = |own: &RootMove<_>| {
            let is_counted = own.advice.value.is_some_and(|value| value.plies().is_some());
            is_counted || self.moves.iter().filter(|other| other.advice.rank == own.advice.rank).count() == 1
        };
        Progress {
            least_decided: scores().min_by_key(|score| score.abs()).unwrap_or(DRAW),
            score: scores().next().unwrap_or(DRAW),
            is_known: self.settled.iter().all(|own| is_decided(own) && has_no_rival(own)),
            is_certain: self.settled.iter().all(|own| self.verdict(own).1.result().is_some()),
            moves: self.moves.len(),
            deepest: self.worker.deepest,
            steady_for: self.steady_for,
            rivalry: 100 - (100 * self.moves[0].nodes / self.worker.nodes().max(1)) as u32,
        }
    }
}
