//! One thread's state while it searches one board.

use super::hash::{Entry, HashView};
use super::history::History;
use super::job::Job;
use super::limits::MAX_PLY;
use super::memory::BoardMemory;
use super::node::Node;
use super::params::Params;
use super::path::{Ending, Path};
use super::score::{DRAW, Score, TABLE_WIN, moved_up, signed};
use super::skill::Skill;
use crate::eval::{Curve, Evaluator};
use crate::rules::draws::both_have_kings;
use crate::rules::{Board, DrawRules, Lane, movegen};
use crate::support::cpu::Cpu;
use crate::tables::{Patience, Wdl};

/// Nodes between looks at the clock: about a tenth of a millisecond.
const POLL_INTERVAL: u64 = 512;
const SALT_WITHOUT_TABLES: u64 = 0xd6e8_feb8_6659_fd93;

pub(super) struct Worker<'a, B: Board, C> {
    pub job: &'a Job<'a>,
    pub cpu: C,
    pub hash: HashView<'a>,
    pub params: Params,
    pub memory: &'a mut BoardMemory,
    pub path: Path<'a>,
    /// The moves of every ply on the way down, one after another, but for the null-window search's steps.
    pub listed: Vec<B::Move>,
    /// The triangular table of principal variations: the best line from each ply, last move first.
    pub lines: Vec<Vec<B::Move>>,
    pub deepest: usize,
    /// Once set, every score is meaningless and the search unwinds.
    pub aborted: bool,
    /// The search probes the tables with this many pieces or fewer: `table_reach`, or 0 while it does without.
    table_pieces: u32,
    table_reach: u32,
    patience: Patience,
    table_hits: u64,
    evaluator: Evaluator<'a, B>,
    skill: Skill,
    is_main: bool,
    /// The nodes before the last poll.
    nodes_polled: u64,
    /// The nodes that the last poll allowed, and how many of them are left.
    allowance: u64,
    nodes_left: u64,
}

impl<'a, B: Board, C: Cpu> Worker<'a, B, C> {
    pub fn new(
        job: &'a Job<'a>,
        cpu: C,
        game: &'a Lane,
        memory: &'a mut BoardMemory,
        table_pieces: u32,
        is_main: bool,
    ) -> Self {
        Worker {
            job,
            cpu,
            hash: job.hash,
            params: job.setup.skill.restrict(job.setup.params.within(job.limits)),
            memory,
            path: Path::new(game, job.game.rules()),
            listed: Vec::with_capacity(128),
            lines: Vec::new(),
            deepest: 0,
            aborted: false,
            table_pieces,
            table_reach: table_pieces,
            // A search that is not timed waits for the disk, so that it is repeatable.
            patience: if job.limits.is_timed() { Patience::Hurries } else { Patience::Waits },
            table_hits: 0,
            evaluator: Evaluator::new(&job.setup.network, job.setup.kernel),
            skill: job.setup.skill,
            is_main,
            nodes_polled: 0,
            allowance: 0,
            nodes_left: 0,
        }
    }

    /// Counts a node, and tells whether the rules, or the end of the search, settle it.
    #[inline(always)]
    pub fn enter(&mut self, node: &Node<B>) -> Option<Ending> {
        if self.nodes_left == 0 && self.poll() {
            return Some(Ending::Score(DRAW));
        }
        self.nodes_left -= 1;
        if node.ply >= MAX_PLY {
            return Some(self.last_ply(node));
        }
        self.path.enter(node)
    }

    /// No line goes on from here, so unless the rules end it, the static score must do.
    #[cold]
    #[inline(never)]
    fn last_ply(&mut self, node: &Node<B>) -> Ending {
        Ending::Score(match self.path.enter(node) {
            Some(Ending::Score(score)) => score,
            Some(Ending::Count) => DRAW,
            None if !movegen::has_move(&node.board) => node.stuck(),
            None => self.evaluate(node),
        })
    }

    /// Empties the line from `ply`, before a node there is searched for the principal variation.
    pub fn clear_line(&mut self, ply: usize) {
        self.lines.resize_with(self.lines.len().max(ply + 1), Vec::new);
        self.lines[ply].clear();
        self.deepest = self.deepest.max(ply);
    }

    /// Makes the line from `ply` this move, followed by the line from the next ply.
    pub fn extend_line(&mut self, ply: usize, mv: B::Move) {
        self.lines.swap(ply, ply + 1);
        self.lines[ply].push(mv);
    }

    /// The hash entry of a node. The table counts a certain result from the node, the search from the root.
    #[inline(always)]
    pub fn recall(&self, node: &Node<B>, key: u64, depth: i32) -> Option<Entry> {
        let entry = self.hash.probe(key, depth)?;
        Some(Entry { score: moved_up(entry.score, node.ply as i32), ..entry })
    }

    #[inline(always)]
    pub fn remember(&self, node: &Node<B>, key: u64, entry: Entry) {
        if !self.aborted {
            self.hash.store(key, Entry { score: moved_up(entry.score, -(node.ply as i32)), ..entry });
        }
    }

    /// A search that is unwinding teaches the history nothing.
    #[inline(always)]
    pub fn bonus(&self, depth: i32) -> i32 {
        if self.aborted { 0 } else { History::bonus(depth) }
    }

    #[inline(always)]
    pub fn evaluate(&mut self, node: &Node<B>) -> Score {
        let score = match self.memory.scores.get(node.key) {
            Some(score) => score,
            None => self.cpu.call_with(
                &mut *self,
                node,
                (),
                #[inline(always)]
                |worker, node, ()| {
                    let score = worker.evaluator.evaluate(&node.board);
                    worker.memory.scores.set(node.key, score);
                    score
                },
            ),
        };
        if self.skill.is_full() { score } else { score + self.skill.misjudgement(node.key) }
    }

    #[cfg(feature = "cli")]
    pub fn odds(&mut self, board: &B) -> crate::eval::Odds {
        self.cpu.call(
            #[inline(always)]
            || self.evaluator.odds(board),
        )
    }

    /// Those of this thread so far.
    pub fn nodes(&self) -> u64 {
        self.nodes_polled + self.allowance - self.nodes_left
    }

    /// Turns probing off, or on again.
    pub fn use_tables(&mut self, is_on: bool) {
        (self.table_pieces, self.path.salt) =
            if is_on { (self.table_reach, 0) } else { (0, SALT_WITHOUT_TABLES) };
    }

    /// The score of a quiet node, if the tables settle it.
    #[inline(always)]
    pub fn probe_tables(&mut self, node: &Node<B>) -> Option<Score> {
        if B::SPEC.towers || node.board.tops().occupied().count_ones() > self.table_pieces {
            return None;
        }
        self.cpu.call(
            #[inline(always)]
            || self.table_score(node),
        )
    }

    #[inline(always)]
    fn table_score(&mut self, node: &Node<B>) -> Option<Score> {
        let (wdl, in_time) = self.job.setup.tables.as_ref()?.probe_fresh(&node.board, self.patience)?;
        self.table_hits += 1;
        if wdl == Wdl::Draw {
            return Some(if self.job.setup.presses { self.pressure(node) } else { DRAW });
        }
        // The search enters the tables by a capture, so the counts nearly always stand at zero.
        let draws = self.path.rules.draws;
        let cannot_count = draws == DrawRules::Fmjd && !both_have_kings(node.board.tops());
        let is_certain =
            draws == DrawRules::Repetition || in_time && (node.counts.are_fresh(draws) || cannot_count);
        Some(signed(
            wdl,
            if is_certain { TABLE_WIN - node.ply as Score } else { self.doubtful_win(node, wdl) },
        ))
    }

    /// Were all table draws 0, every move that holds would look alike, and the engine would stop setting
    /// problems. The side that searches has nothing to fear in one, since it has the tables.
    #[inline(always)]
    fn pressure(&mut self, node: &Node<B>) -> Score {
        let own = if node.ply.is_multiple_of(2) { 1 } else { -1 };
        own * (own * self.evaluate(node)).clamp(0, self.params.draw_limit)
    }

    /// A win that a move count may draw is worth steering for, but is never announced. It scores as a
    /// clear win on top of the network's own guess.
    #[cold]
    fn doubtful_win(&mut self, node: &Node<B>, wdl: Wdl) -> Score {
        self.curve(node).clear_win() + signed(wdl, self.evaluate(node)).max(0)
    }

    /// What the tables that this search probes say of a position, move counts aside.
    pub fn table_result(&self, board: &B) -> Option<Wdl> {
        let tables = self.job.setup.tables.as_ref()?;
        let is_probed = board.tops().occupied().count_ones() <= self.table_pieces;
        Some(is_probed.then(|| tables.probe_fresh(board, self.patience))??.0)
    }

    /// What scores mean with a node's material.
    pub fn curve(&self, node: &Node<B>) -> Curve {
        self.job.setup.network.calibration.curve(&B::SPEC, node.board.tops().occupied().count_ones())
    }

    /// Adds this thread's counts to the job's, and tells whether the search must end.
    #[cold]
    #[inline(never)]
    pub fn poll(&mut self) -> bool {
        let table_hits = std::mem::take(&mut self.table_hits);
        let nodes = self.allowance - self.nodes_left;
        let allowed = self.job.account(nodes, table_hits, self.is_main);
        self.nodes_polled += nodes;
        self.aborted |= allowed == 0;
        self.allowance = if self.aborted { 0 } else { allowed.min(POLL_INTERVAL) };
        self.nodes_left = self.allowance;
        self.aborted
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Game, Position, Variant, with_board};
    use crate::search::hash::HashTable;
    use crate::search::memory::Memory;
    use crate::search::score::win_in;
    use crate::search::{Control, Limits, Setup};
    use crate::support::cpu::with_cpu;

    /// The score of a position that the search meets at its ply limit, and its static score.
    fn scores_at_the_limit(fen: &str) -> (Score, Score) {
        let game = Game::from(Position::from_fen(Variant::Russian, fen).unwrap());
        let (setup, limits, control) = (Setup::new(Variant::Russian), Limits::default(), Control::new());
        let (mut hash, mut memory) = (HashTable::new(1).unwrap(), Memory::default());
        let job = Job::new(&setup, &game, &limits, &mut hash, &control, 1);
        let memory = memory.boards(1, &setup.network).next().unwrap();
        with_board!(game.position().single_board().unwrap(), board => with_cpu!(false, cpu => {
            let mut worker = Worker::new(&job, cpu, game.lane(0), memory, 0, true);
            let node = Node::new(*board, game.lane(0).now.counts, MAX_PLY);
            (worker.scout(&node, 0, 5), worker.evaluate(&node))
        }))
    }

    #[test]
    fn a_line_that_reaches_the_ply_limit_keeps_its_worth() {
        for (fen, sign) in [("W:Wa1,c1,e1,g1,b2,d2:Bh8", 1), ("B:Wa1,c1,e1,g1,b2,d2:Bh8", -1)] {
            let (searched, guessed) = scores_at_the_limit(fen);
            assert!(searched == guessed && searched.signum() == sign, "{fen}: {searched}, {guessed}");
        }
        assert_eq!(scores_at_the_limit("W:Wa1:Bb2,c3").0, -win_in(MAX_PLY));
    }
}
