//! Iterative deepening on every thread, and the decision to stop.
//!
//! The threads work as in Lazy SMP: all search the same position and share the hash table. Every
//! other helper keeps a ply ahead of the rest, so that they differ, and the deepest iteration that
//! any thread has finished gives the move.
//!
//! Vigman's two boards get an iteration each in turn. So the harder board gets more of the time.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard};

use super::clock::Trend;
use super::endgame;
use super::job::Job;
use super::limits::MAX_DEPTH;
use super::memory::Memory;
use super::report::Report;
use super::root::{Assignment, Progress, Root, RootSearch};
use super::score::{COUNTED_WIN, Score, WIN, is_certain, win_in};
use super::turns::{self, BoardLine, Part};
use crate::eval::Kernel;
use crate::rules::{Board, movegen, with_board};
use crate::support::cpu::with_cpu;
use crate::support::lock::lock;

/// A forced move is searched just enough to give it a score and a move to ponder on.
const FORCED_MOVE_DEPTH: u32 = 4;
/// Once every result is certain, the search takes four times its nodes so far and this many more, to
/// look for a quicker end or a harder draw.
const NODES_AFTER_CERTAINTY: u64 = 3_000_000;

type Roots<'a> = Vec<Box<dyn RootSearch + 'a>>;
type Listener<'a> = Option<&'a mut dyn FnMut(&Report)>;

/// The calling thread, which leads, and its helpers.
pub(super) struct Crew {
    pub leader: Memory,
    #[cfg(feature = "threads")]
    helpers: Option<(rayon::ThreadPool, Vec<Memory>)>,
}

impl Crew {
    pub fn alone() -> Crew {
        Crew {
            leader: Memory::default(),
            #[cfg(feature = "threads")]
            helpers: None,
        }
    }

    /// Gives nothing, and changes nothing, if the threads cannot be had.
    pub fn resize(&mut self, threads: usize) -> Option<()> {
        #[cfg(feature = "threads")]
        if threads <= 1 {
            self.helpers = None;
        } else if self.helpers.as_ref().is_none_or(|(_, memories)| memories.len() != threads - 1) {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads - 1).build().ok()?;
            self.helpers = Some((pool, (1..threads).map(|_| Memory::default()).collect()));
        }
        (cfg!(feature = "threads") || threads <= 1).then_some(())
    }

    pub fn threads(&self) -> usize {
        #[cfg(feature = "threads")]
        if let Some((_, memories)) = &self.helpers {
            return 1 + memories.len();
        }
        1
    }

    pub fn clear(&mut self) {
        self.leader.clear();
        #[cfg(feature = "threads")]
        self.helpers.iter_mut().flat_map(|(_, memories)| memories).for_each(Memory::clear);
    }

    pub fn run(&mut self, job: &Job, listener: Listener) -> Report {
        let Some(deepening) = Deepening::new(job) else { return Report::default() };
        #[cfg(feature = "threads")]
        if let Some((pool, memories)) = &mut self.helpers {
            let deepening = &deepening;
            return pool.in_place_scope(|scope| {
                for (number, memory) in memories.iter_mut().enumerate() {
                    scope.spawn(move |_| deepening.help(memory, number.is_multiple_of(2)));
                }
                deepening.lead(&mut self.leader, listener)
            });
        }
        deepening.lead(&mut self.leader, listener)
    }
}

/// The deepest iteration that has been finished.
#[derive(Default)]
struct Deepest {
    depth: u32,
    /// For each board, if it was a helper's.
    lines: Option<Vec<Vec<BoardLine>>>,
}

struct Deepening<'a> {
    job: &'a Job<'a>,
    parts: Vec<Part<'a>>,
    assignments: Vec<Assignment<'a>>,
    deepest: Mutex<Deepest>,
}

/// Stops the helpers however the leader ends, since a listener may panic.
struct Dismissal<'a>(&'a Job<'a>);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.counters.finished.store(true, Relaxed);
    }
}

fn assign<'a, B: Board>(job: &Job, part: &Part<'a>, board: &B, lines: usize) -> Assignment<'a> {
    let only: Vec<_> =
        part.routes_in(&job.limits.only).map(|route| movegen::move_of(board, &route)).collect();
    let legal = movegen::legal_moves(board);
    let places = (0..legal.len()).filter(|&place| only.is_empty() || only.contains(&legal[place])).collect();
    let tables = endgame::consult(job, board, part.history, lines);
    Assignment { game: part.history, ranked: tables.rank(places), lines, tables }
}

impl<'a> Deepening<'a> {
    /// Nothing if there is no move.
    fn new(job: &'a Job<'a>) -> Option<Self> {
        let parts = turns::parts(job.game);
        let lines = turns::lines_per_board(&parts, &job.limits.only, job.setup);
        let assignments = parts
            .iter()
            .map(|part| with_board!(part.board, board => assign(job, part, board, lines)))
            .collect();
        (!parts.is_empty()).then(|| Deepening { job, parts, assignments, deepest: Mutex::default() })
    }

    fn deepest(&self) -> MutexGuard<'_, Deepest> {
        lock(&self.deepest)
    }

    fn roots<'b>(&'b self, memory: &'b mut Memory, is_main: bool) -> Roots<'b> {
        let job = self.job;
        let memories = memory.boards(self.parts.len(), &job.setup.network);
        let root = |((part, assignment), memory): ((&Part, _), _)| -> Box<dyn RootSearch + 'b> {
            with_board!(part.board, board => with_cpu!(job.setup.kernel != Kernel::Portable, cpu => {
                Box::new(Root::new(job, cpu, board, assignment, memory, is_main))
            }))
        };
        self.parts.iter().zip(&self.assignments).zip(memories).map(root).collect()
    }

    fn last_depth(&self) -> u32 {
        let limits = self.job.limits;
        // A move may be forced, and so free, or reduced; four plies a move leaves room for both.
        let for_mate = limits.mate.map(|moves| moves.saturating_mul(4).saturating_add(8));
        limits.depth.or(for_mate).unwrap_or(MAX_DEPTH).clamp(1, self.job.setup.skill.max_depth())
    }

    /// A helper never repeats a depth that another thread has finished.
    #[cfg(feature = "threads")]
    fn help(&self, memory: &mut Memory, runs_ahead: bool) {
        // Where the tables have ranked the root, the leader's lines are the ones that they have played out.
        let reports = self.assignments.iter().all(|assignment| assignment.tables.advice.is_empty());
        let (mut roots, mut depth) = (self.roots(memory, false), 0);
        while depth < self.last_depth() {
            let deepest = self.deepest();
            let lead = u32::from(runs_ahead && deepest.lines.is_none());
            depth = (depth.max(deepest.depth + lead) + 1).min(self.last_depth());
            drop(deepest);
            if !roots.iter_mut().all(|root| root.iterate(depth)) {
                break;
            }
            let mut deepest = self.deepest();
            if reports && depth > deepest.depth {
                *deepest = Deepest { depth, lines: Some(roots.iter().map(|root| root.lines()).collect()) };
            }
        }
    }

    fn lead(&self, memory: &mut Memory, mut listener: Listener) -> Report {
        let dismissal = Dismissal(self.job);
        let mut roots = self.roots(memory, true);
        let (mut depth, mut trend, mut told) = (0, Trend::default(), Report::default());
        let mut certain_since = None;
        while roots.iter_mut().all(|root| root.iterate(depth + 1)) {
            depth += 1;
            self.job.counters.has_move.store(true, Relaxed);
            self.note_finished(depth);
            let boards: Vec<Progress> = roots.iter().map(|root| root.progress()).collect();
            let steady_for = boards.iter().map(|board| board.steady_for).min().unwrap_or(0);
            let rivalry = boards.iter().map(|board| board.rivalry).max().unwrap_or(0);
            trend.add(boards.iter().map(|board| board.score).sum(), steady_for, rivalry);
            if self.is_solved(&boards, depth, &mut certain_since) {
                // Scripts look for the depth that they asked for, and it could change no result.
                depth = self.job.limits.depth.map_or(depth, |_| self.last_depth());
                break;
            } else if depth >= self.last_depth() || self.is_enough(&boards, &trend) {
                break;
            }
            if let Some(listener) = &mut listener {
                let report = self.report(&roots, None, depth, true);
                // A solved position deepens at no cost, and would flood the listener with one line.
                if report.lines != told.lines || report.lines.iter().any(|line| line.result.is_none()) {
                    listener(&report);
                    told = report;
                }
                roots.iter_mut().for_each(|root| root.play_out_table_lines());
            }
        }
        drop(dismissal);
        roots.iter_mut().for_each(|root| root.play_out_table_lines());
        // A helper may be deeper and yet have missed a result that the leader has proved.
        let is_decided = roots.iter().any(|root| is_certain(root.progress().score));
        let deepest = if is_decided { Deepest::default() } else { std::mem::take(&mut *self.deepest()) };
        self.report(&roots, deepest.lines, deepest.depth.max(depth).max(1), listener.is_some())
    }

    fn note_finished(&self, depth: u32) {
        let mut deepest = self.deepest();
        if depth >= deepest.depth {
            *deepest = Deepest { depth, lines: None };
        }
    }

    fn is_playing(&self) -> bool {
        self.job.limits.clock.is_some() && !self.job.control.is_pondering()
    }

    fn is_enough(&self, boards: &[Progress], trend: &Trend) -> bool {
        let (job, limits) = (self.job, self.job.limits);
        let wins_within =
            |moves: u32| boards.iter().all(|board| board.score >= win_in(2 * moves.min(500) as usize));
        limits.mate.is_some_and(wins_within)
            || limits.soft_nodes.is_some_and(|nodes| job.counters.nodes.load(Relaxed) >= nodes)
            || job.account(0, 0, true) == 0
            || self.is_playing() && job.budget.is_spent(job.control.elapsed(), trend)
    }

    /// Whether deeper iterations have nothing to add. `certain_since` keeps the nodes at which every
    /// result became certain.
    fn is_solved(&self, boards: &[Progress], depth: u32, certain_since: &mut Option<u64>) -> bool {
        let (job, is_playing) = (self.job, self.is_playing());
        // Reductions can hide a quicker end until the depth is well past it. Analysis has the time to look.
        let is_proven = |score: Score| {
            let needed = if is_playing { 2 * (WIN - score.abs()) } else { 3 * (WIN - score.abs()) + 8 };
            score.abs() >= COUNTED_WIN && depth as i32 >= needed
        };
        let is_settled = |board: &Progress| {
            let is_forced = board.is_known || is_playing && board.moves == 1;
            is_proven(board.least_decided) || is_forced && depth >= FORCED_MOVE_DEPTH
        };
        let nodes = job.counters.nodes.load(Relaxed);
        let is_certain = job.game.outcome().is_some() || boards.iter().all(|board| board.is_certain);
        *certain_since = (is_certain && job.limits.mate.is_none()).then(|| certain_since.unwrap_or(nodes));
        boards.iter().all(is_settled)
            || certain_since.is_some_and(|since| nodes >= since.saturating_mul(4) + NODES_AFTER_CERTAINTY)
    }

    /// Sampling the hash table takes as long as a self-play move, so only a report that is `heard` does.
    fn report(&self, roots: &Roots, found: Option<Vec<Vec<BoardLine>>>, depth: u32, heard: bool) -> Report {
        let job = self.job;
        let found = found.unwrap_or_else(|| roots.iter().map(|root| root.lines()).collect());
        Report {
            depth,
            deepest: roots.iter().map(|root| root.progress().deepest as u32).fold(depth, u32::max),
            nodes: job.counters.nodes.load(Relaxed),
            table_hits: job.counters.table_hits.load(Relaxed),
            hash_full: if heard { job.hash.per_mille_full() } else { 0 },
            elapsed: job.control.elapsed(),
            lines: turns::combine(&self.parts, &found, job.game, &job.limits.only, job.setup),
        }
    }
}
