//! One thread's state while it searches one board.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::deepen::Job;
use super::hash::HashView;
use super::history::{History, Slot};
use super::score::{DRAW, Score, win_in};
use super::score_cache::ScoreCache;
use super::{MAX_PLY, Params};
use crate::eval::{Evaluator, Network};
use crate::rules::{Board, DrawRules, Lane, MoveCounts, Rules, movegen};

/// Nodes between looks at the clock: about a tenth of a millisecond.
const POLL_INTERVAL: u64 = 512;
/// Room for the moves of a whole line; only towers in contrived positions can need more.
const RESERVED_MOVES: usize = 4096;
/// With this few plies left before a move-count draw, the count is part of the hash key.
const COUNT_HORIZON: u16 = 12;

/// What a thread keeps between searches, for each of Vigman's two boards.
pub(super) struct Memory {
    pub lanes: [Box<LaneMemory>; 2],
    /// The network that the cached scores came from.
    network: Option<Arc<Network>>,
}

#[derive(Zeroable)]
pub(super) struct LaneMemory {
    pub history: History,
    scores: ScoreCache,
    /// The best line from each ply, as places in the generator's order.
    lines: [[u32; MAX_PLY + 1]; MAX_PLY + 1],
    line_lengths: [usize; MAX_PLY + 1],
}

impl Memory {
    pub fn new() -> Memory {
        Memory { lanes: [bytemuck::zeroed_box(), bytemuck::zeroed_box()], network: None }
    }

    pub fn use_network(&mut self, network: &Arc<Network>) {
        if self.network.replace(network.clone()).is_some_and(|last| !Arc::ptr_eq(&last, network)) {
            self.lanes.iter_mut().for_each(|lane| bytemuck::write_zeroes(&mut lane.scores));
        }
    }

    pub fn clear(&mut self) {
        self.lanes.iter_mut().for_each(|lane| bytemuck::write_zeroes(&mut lane.history));
    }
}

impl LaneMemory {
    #[inline(always)]
    pub fn clear_line(&mut self, ply: usize) {
        self.line_lengths[ply] = 0;
    }

    /// Makes the line from `ply` the move at `index`, followed by the line from the next ply.
    pub fn extend_line(&mut self, ply: usize, index: usize) {
        let length = self.line_lengths[ply + 1];
        let (here, below) = self.lines.split_at_mut(ply + 1);
        here[ply][0] = index as u32;
        here[ply][1..=length].copy_from_slice(&below[0][..length]);
        self.line_lengths[ply] = length + 1;
    }

    pub fn line(&self, ply: usize) -> &[u32] {
        &self.lines[ply][..self.line_lengths[ply]]
    }
}

/// A position in the tree, with what the draw rules need to know of the way there.
#[derive(Clone, Copy)]
pub(super) struct Node<B> {
    pub board: B,
    pub key: u64,
    pub counts: MoveCounts,
    pub ply: usize,
}

impl<B: Board> Node<B> {
    #[inline(always)]
    pub fn child(&self, mv: B::Move) -> Node<B> {
        let board = self.board.play(mv);
        let counts = self.counts.after(&self.board, mv, &board);
        Node { key: board.key(), board, counts, ply: self.ply + 1 }
    }

    /// The score when the side to move has no move.
    #[inline(always)]
    pub fn stuck(&self) -> Score {
        if B::SPEC.giveaway { win_in(self.ply) } else { -win_in(self.ply) }
    }
}

/// A move waiting to be searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub priority: i32,
    /// Its place in the generator's order.
    pub index: u32,
    pub slot: Slot,
}

pub(super) struct Worker<'a, B: Board> {
    pub job: &'a Job<'a>,
    pub hash: HashView<'a>,
    pub params: Params,
    pub rules: Rules,
    pub memory: &'a mut LaneMemory,
    /// The moves of every ply on the way down, one after another.
    pub moves: Vec<B::Move>,
    pub candidates: Vec<Candidate>,
    nodes: u64,
    pub table_hits: u64,
    /// The search probes the tables with this many pieces or fewer; 0 turns probing off.
    pub table_pieces: u32,
    pub deepest: usize,
    /// Once set, every score is meaningless and the search unwinds.
    pub aborted: bool,
    evaluator: Evaluator<'a, B>,
    /// The keys of the game's earlier positions, then of the line being searched.
    keys: Vec<u64>,
    root_index: usize,
    is_main: bool,
    reported_nodes: u64,
    next_poll: u64,
}

impl<'a, B: Board> Worker<'a, B> {
    pub fn new(job: &'a Job<'a>, lane: &Lane, memory: &'a mut LaneMemory, is_main: bool) -> Self {
        let reachable = usize::from(lane.counts.king_plies).min(lane.keys.len());
        let mut keys = lane.keys[lane.keys.len() - reachable..].to_vec();
        keys.resize(reachable + MAX_PLY + 1, 0);
        Worker {
            job,
            hash: job.hash,
            params: job.setup.skill.restrict(job.setup.params),
            rules: job.game.rules(),
            memory,
            moves: Vec::with_capacity(RESERVED_MOVES),
            candidates: Vec::with_capacity(RESERVED_MOVES),
            nodes: 0,
            table_hits: 0,
            table_pieces: 0,
            deepest: 0,
            aborted: false,
            evaluator: Evaluator::new(&job.setup.network, job.setup.kernel),
            keys,
            root_index: reachable,
            is_main,
            reported_nodes: 0,
            next_poll: 0,
        }
    }

    /// Counts a node and gives its score if the rules, or the end of the search, settle it.
    #[inline(always)]
    pub fn enter(&mut self, node: &Node<B>) -> Option<Score> {
        self.memory.clear_line(node.ply);
        if self.nodes >= self.next_poll && self.poll() {
            return Some(DRAW);
        }
        self.nodes += 1;
        self.deepest = self.deepest.max(node.ply);
        self.record_key(node);
        if let Some(loser) = self.rules.last_piece_loser(&node.board) {
            let lost = loser == node.board.side() || !movegen::has_move(&node.board);
            return Some(if lost { -win_in(node.ply) } else { win_in(node.ply) });
        }
        let drawn = node.counts.king_plies >= 4 && self.repeats(node)
            || self.rules.draws == DrawRules::Fmjd && node.counts.draw(&node.board).is_some();
        (drawn || node.ply >= MAX_PLY).then_some(DRAW)
    }

    #[inline(always)]
    pub fn record_key(&mut self, node: &Node<B>) {
        self.keys[self.root_index + node.ply] = node.key;
    }

    /// One repetition inside the search is as good as a draw; one of the game's needs a second.
    fn repeats(&self, node: &Node<B>) -> bool {
        let here = self.root_index + node.ply;
        let mut seen = false;
        (4..=usize::from(node.counts.king_plies).min(here))
            .step_by(2)
            .filter(|back| self.keys[here - back] == node.key)
            .any(|back| back < node.ply || std::mem::replace(&mut seen, true))
    }

    /// The plies until a move count draws, if nothing restarts it.
    #[inline(always)]
    pub fn plies_left(&self, node: &Node<B>) -> u16 {
        let counting = self.rules.draws == DrawRules::Fmjd && node.board.tops().kings != 0;
        if counting { node.counts.plies_left(&node.board) } else { u16::MAX }
    }

    /// Keeps scores that a nearby move-count draw has shaped apart from those that it has not.
    #[inline(always)]
    pub fn hash_key(&self, node: &Node<B>) -> u64 {
        match self.plies_left(node) {
            left @ ..=COUNT_HORIZON => node.key ^ (u64::from(left) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15),
            _ => node.key,
        }
    }

    #[inline(always)]
    pub fn evaluate(&mut self, node: &Node<B>) -> Score {
        let score = self.memory.scores.get_or(node.key, || self.evaluator.evaluate(&node.board));
        let skill = self.job.setup.skill;
        if skill.is_full() { score } else { score + skill.misjudgement(node.key) }
    }

    /// Adds this thread's counts to the job's, and tells whether the search must end.
    #[cold]
    pub fn poll(&mut self) -> bool {
        let new_nodes = self.nodes - std::mem::replace(&mut self.reported_nodes, self.nodes);
        let allowed = self.job.account(new_nodes, std::mem::take(&mut self.table_hits), self.is_main);
        self.next_poll = self.nodes + allowed.min(POLL_INTERVAL);
        self.aborted = allowed == 0;
        self.aborted
    }
}
