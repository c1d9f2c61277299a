//! The solver: it proves a result, or says that it could not.
//!
//! Each board is a [`graph`] of [`positions`]. Wins are proved by [`dfpn`], which grows it where the
//! [`estimate`] points, and refuted by the [prover](super::prover). The two take [`turns`] on each
//! question, and the [`schedule`] shares the work out among the verdict, the keys and the duals. An
//! [`inquiry`] asks about given moves, as the [`audit`] of an author's line does. The rest writes out what was proved.

mod audit;
#[cfg(feature = "cli")]
mod certify;
mod dfpn;
mod estimate;
mod finding;
mod forest;
mod graph;
mod inquiry;
mod main_line;
mod meter;
mod positions;
mod proof;
mod schedule;
mod solution;
mod steps;
mod turns;
mod variations;
mod waiting;

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use audit::Ruling;
pub(crate) use finding::{Finding, Try};
pub(crate) use meter::Limit;
pub(crate) use proof::Proof;
pub(crate) use solution::Solution;
pub(crate) use steps::Step;

#[cfg(feature = "cli")]
use super::certificate::Certificate;
use super::claim::Claim;
use super::guide::Guide;
use super::judge::{Choice, Judge, Opinion};
use super::prover::Prover;
use crate::eval::Network;
use crate::rules::{Color, Game, Move};
use crate::support::message::Message;
use crate::tables::{Tables, Wdl};
use forest::Forest;
use inquiry::{Doubt, Inquiry};
use meter::Meter;
use turns::Turns;

/// The engine's opinion takes an eighth of the nodes, and no more than this.
const OPINION_NODES: u64 = 200_000;
/// The side to move is taken for the attacker unless the engine expects it to score less than this.
const HOPELESS: f32 = 0.1;
/// A side that the engine expects to score more than this is taken to be winning.
const WINNING: f32 = 0.85;

/// What the solver may use, and how much of a proof it writes out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SolveLimits {
    pub nodes: Option<u64>,
    /// For the positions searched.
    pub megabytes: usize,
    /// The most moves in [`Solution::proof`]. It bounds [`Solution::strategy`] too.
    pub tree: usize,
    /// About the most moves in the variations of [`Solution::to_record`].
    pub variations: usize,
    /// Writes the comments of that record.
    pub wording: fn(Message) -> String,
    /// Whether to go on after the verdict, to look for other keys and for duals.
    pub alternatives: bool,
    /// For proving that a side does not lose. Only one gives the same answer every time.
    pub threads: usize,
}

impl SolveLimits {
    pub fn bytes(&self) -> usize {
        self.megabytes.saturating_mul(1 << 20)
    }
}

impl Default for SolveLimits {
    fn default() -> SolveLimits {
        SolveLimits {
            nodes: None,
            megabytes: 1024,
            tree: 250_000,
            variations: 2000,
            wording: |message| message.to_string(),
            alternatives: true,
            threads: 1,
        }
    }
}

/// Solves the game's last position, with its history and the move counts left aside. Once `stop`
/// says so, it gives what is proved so far.
pub(crate) fn solve<'a>(
    game: &Game,
    tables: impl Into<Option<&'a Arc<Tables>>>,
    limits: &SolveLimits,
    stop: &dyn Fn() -> bool,
) -> anyhow::Result<Solution> {
    solve_claim(game, &Claim::default(), tables.into(), limits, stop)
}

/// As [`solve`], but `stop` also hears how many nodes have been used.
pub(crate) fn solve_watched(
    game: &Game,
    tables: Option<&Arc<Tables>>,
    limits: &SolveLimits,
    stop: &dyn Fn(u64) -> bool,
) -> anyhow::Result<Solution> {
    let used = Rc::new(Cell::new(0));
    inquire(game, tables, limits, &|| stop(used.get()), |inquiry| {
        inquiry.turns.meter.shown = used.clone();
        work_out(inquiry, game, &Claim::default(), tables, limits)
    })
}

/// As [`solve`]. It tries the moves that are expected first, decides each of them, and checks their line.
pub(crate) fn solve_claim(
    game: &Game,
    claim: &Claim,
    tables: Option<&Arc<Tables>>,
    limits: &SolveLimits,
    stop: &dyn Fn() -> bool,
) -> anyhow::Result<Solution> {
    inquire(game, tables, limits, stop, |inquiry| work_out(inquiry, game, claim, tables, limits))
}

/// The steps of a line, if it is proved that the side to move gets just `goal`, that each of its moves
/// keeps that, and which of its other moves do.
pub(super) fn weigh_line(
    game: &Game,
    goal: Wdl,
    moves: &[Move],
    tables: Option<&Arc<Tables>>,
    limits: &SolveLimits,
    stop: &dyn Fn() -> bool,
) -> anyhow::Result<Option<Vec<Step>>> {
    inquire(game, tables, limits, stop, |inquiry| {
        let (root, side) = (inquiry.forest.root.clone(), game.position().side());
        let mut doubts = inquiry.choices_along(moves, goal);
        // The end of a line is the easiest part, and helps with what comes before it.
        doubts.reverse();
        doubts.push(Doubt::new(root.clone(), side, Wdl::Win));
        inquiry.settle(doubts, u64::MAX);
        let forest = &mut inquiry.forest;
        let line = forest.walk(moves);
        let steps = steps::along(forest, &line, side, goal);
        let is_decided = steps.iter().step_by(2).all(|it| it.holds == Some(true) && it.open.is_empty());
        let is_exact = forest.reaches(&root, side, Wdl::Win) == Some(goal == Wdl::Win);
        Ok((is_decided && is_exact && steps.len() == moves.len()).then_some(steps))
    })
}

/// As [`solve_claim`], with the certificate of a verdict. Only `gives_up` stops the writing of that.
#[cfg(feature = "cli")]
pub(crate) fn solve_and_certify(
    game: &Game,
    claim: &Claim,
    tables: Option<&Arc<Tables>>,
    limits: &SolveLimits,
    stop: &dyn Fn() -> bool,
    gives_up: &dyn Fn() -> bool,
) -> anyhow::Result<(Solution, Option<anyhow::Result<Certificate>>)> {
    inquire(game, tables, limits, stop, |inquiry| {
        let solution = work_out(inquiry, game, claim, tables, limits)?;
        let certify = || certify::certify(&inquiry.forest, solution.winner(), limits.bytes() / 2, gives_up);
        let certificate = (solution.verdict != Finding::Unknown).then(certify);
        Ok((solution, certificate))
    })
}

fn inquire<T>(
    game: &Game,
    tables: Option<&Arc<Tables>>,
    limits: &SolveLimits,
    stop: &dyn Fn() -> bool,
    work: impl FnOnce(&mut Inquiry) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let network = Network::built_in(game.variant());
    let (max_nodes, max_bytes) = (limits.nodes.unwrap_or(u64::MAX), limits.bytes());
    let prover = Prover::new(game.rules(), tables.map(Arc::as_ref), &network, max_bytes);
    work(&mut Inquiry {
        forest: Forest::new(game, tables.map(Arc::as_ref), &network, &prover),
        turns: Turns::new(Meter::new(max_nodes, max_bytes, stop), limits.threads),
        guide: Guide::new(game.variant(), tables)?,
    })
}

fn work_out(
    inquiry: &mut Inquiry,
    game: &Game,
    claim: &Claim,
    tables: Option<&Arc<Tables>>,
    limits: &SolveLimits,
) -> anyhow::Result<Solution> {
    let root = inquiry.forest.root.clone();
    let (stated, keys) = (claim.goal(root.side()), &claim.expected.moves);
    if stated != Some(Wdl::Loss) {
        inquiry.weigh_first_moves(keys, stated.unwrap_or(Wdl::Win), inquiry.head_start());
    }
    let (verdict, opinion) = find_verdict(inquiry, game, tables, limits)?;

    // Nobody shows a line in order to lose by it, unless they say so.
    let goal = stated.or(verdict.result().map(|it| it.max(Wdl::Draw))).filter(|&goal| goal != Wdl::Loss);
    if let Some(goal) = goal {
        inquiry.weigh_first_moves(&[keys.as_slice(), &claim.expected.avoided].concat(), goal, u64::MAX);
    }
    let audit = goal.and_then(|goal| audit::audit(inquiry, &claim.line, goal, limits.alternatives));
    let mut solution = Solution {
        game: root.game.clone(),
        verdict,
        moves: Vec::new(),
        main_line: Vec::new(),
        tries: Vec::new(),
        audit,
        proof: None,
        strategy: None,
        variations: Default::default(),
        wording: limits.wording,
        opinion: opinion.filter(|_| verdict == Finding::Unknown),
        nodes: 0,
        limit: None,
    };
    if limits.alternatives && verdict != Finding::Unknown {
        weigh_alternatives(inquiry, &mut solution);
    }
    (solution.nodes, solution.limit) = (inquiry.turns.meter.nodes, inquiry.turns.meter.limit);
    write_out(&mut inquiry.forest, limits, &mut solution);
    Ok(solution)
}

/// Also gives the engine's opinion, if it was needed.
fn find_verdict(
    Inquiry { forest, turns, .. }: &mut Inquiry,
    game: &Game,
    tables: Option<&Arc<Tables>>,
    limits: &SolveLimits,
) -> anyhow::Result<(Finding, Option<Opinion>)> {
    let (root, mut opinion) = (forest.root.clone(), None);
    if !forest.is_final(&root) {
        // Only the game itself knows of a board that has ended.
        let seen = if game.banked_lead(Color::White) == 0 { &root.game } else { game };
        let nodes = limits.nodes.map_or(OPINION_NODES, |nodes| (nodes / 8).clamp(1, OPINION_NODES));
        opinion = Judge::new(game.variant(), tables, nodes)?.think(seen, nodes, Choice::Any);
    }
    let expected = |side| opinion.as_ref().map_or(0.5, |it| it.assessment.expected_by(side));
    let favourite = if expected(root.side()) < HOPELESS { !root.side() } else { root.side() };
    schedule::find_verdict(forest, favourite, expected(favourite) > WINNING, turns);
    let found = Finding::of(forest.bounds(&root, root.side()));
    Ok((if found == Finding::NoWin { Finding::Unknown } else { found }, opinion))
}

/// Looks for other keys and for duals, unless an author's line has had that done, and gives a draw its line.
fn weigh_alternatives(inquiry: &mut Inquiry, solution: &mut Solution) {
    let is_done = solution.audit.as_ref().is_some_and(|audit| audit.ruling != Ruling::Fails);
    if let Some(winner) = solution.winner().filter(|_| !is_done) {
        schedule::weigh_alternatives(&mut inquiry.forest, winner, &mut inquiry.turns);
    } else if solution.verdict == Finding::Draw {
        let moves = main_line::suggested_draw(inquiry);
        let doubts = inquiry.choices_along(&moves, Wdl::Draw);
        inquiry.settle(doubts, if is_done { 0 } else { u64::MAX });
        solution.main_line = main_line::of_draw(&mut inquiry.forest, &moves);
    }
}

fn write_out(forest: &mut Forest, limits: &SolveLimits, solution: &mut Solution) {
    let root = forest.root.clone();
    let mut turns = forest.turns(&root);
    let findings =
        turns.iter().map(|turn| (turn.mv, Finding::of(forest.bounds(&turn.from(&root), root.side()))));
    solution.moves = findings.collect();
    if let Some(goal) = solution.verdict.result().filter(|_| limits.alternatives) {
        let failed = turns.iter().zip(&solution.moves).filter(|(_, found)| found.1.falls_short_of(goal));
        solution.tries = failed.map(|(turn, _)| Try::of(forest, &root, turn, goal)).collect();
    }
    if let Some(winner) = solution.winner() {
        forest.shrink_proofs();
        solution.main_line = main_line::of_win(forest, winner);
        if limits.alternatives {
            steps::find_waiting_moves(forest, &mut solution.main_line);
        }
        turns.retain(|turn| solution.moves.contains(&(turn.mv, Finding::Win)));
        solution.proof = proof::tree(forest, winner, &turns, limits.tree);
        if solution.proof.is_none() {
            solution.strategy = proof::strategy(forest, winner, limits.tree);
        }
        solution.variations = variations::with_variations(forest, winner, &solution.main_line, limits);
    } else {
        let steps = solution.main_line.iter().enumerate();
        solution.variations.0.nodes =
            steps.map(|(ply, step)| variations::main_node(step, ply == 0, limits)).collect();
    }
    let first = solution.main_line.first().map(|step| step.mv);
    solution.moves.sort_by_key(|&(mv, _)| Some(mv) != first);
}
