//! The solver: it proves a result, or says that it could not.
//!
//! Each board is a [`graph`] of [`positions`]. Wins are proved by [`dfpn`], which grows it where the
//! [`estimate`] points, and refuted by the [prover](super::prover). The two take [`turns`] on each
//! question, and the [`schedule`] shares the work out among the verdict, the keys and the duals. The
//! rest writes out what was proved.

#[cfg(feature = "cli")]
mod certify;
mod dfpn;
mod estimate;
mod forest;
mod graph;
mod main_line;
mod meter;
mod positions;
mod proof;
mod schedule;
mod solution;
mod turns;
mod variations;

use std::sync::Arc;

pub(crate) use meter::Limit;
pub(crate) use proof::Proof;
pub(crate) use solution::{Finding, Solution};

#[cfg(feature = "cli")]
use super::certificate::Certificate;
use super::judge::{Choice, Judge};
use super::prover::Prover;
use crate::eval::Network;
use crate::rules::{Color, Game};
use crate::tables::Tables;
use forest::Forest;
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
    solve_then(game, tables.into(), limits, stop, |_, solution| solution)
}

/// As [`solve`], with the certificate of a verdict. Only `gives_up` stops the writing of that.
#[cfg(feature = "cli")]
pub(crate) fn solve_and_certify(
    game: &Game,
    tables: Option<&Arc<Tables>>,
    limits: &SolveLimits,
    stop: &dyn Fn() -> bool,
    gives_up: &dyn Fn() -> bool,
) -> anyhow::Result<(Solution, Option<anyhow::Result<Certificate>>)> {
    solve_then(game, tables, limits, stop, |forest, solution| {
        let certify = || certify::certify(forest, solution.winner(), limits.bytes() / 2, gives_up);
        let certificate = (solution.verdict != Finding::Unknown).then(certify);
        (solution, certificate)
    })
}

fn solve_then<T>(
    game: &Game,
    tables: Option<&Arc<Tables>>,
    limits: &SolveLimits,
    stop: &dyn Fn() -> bool,
    finish: impl FnOnce(&Forest, Solution) -> T,
) -> anyhow::Result<T> {
    let network = Network::built_in(game.variant());
    let (max_nodes, max_bytes) = (limits.nodes.unwrap_or(u64::MAX), limits.bytes());
    let prover = Prover::new(game.rules(), tables.map(Arc::as_ref), &network, max_bytes);
    let mut forest = Forest::new(game, tables.map(Arc::as_ref), &network, &prover);
    let (root, mut turns) =
        (forest.root.clone(), Turns::new(Meter::new(max_nodes, max_bytes, stop), limits.threads));

    let mut opinion = None;
    if !forest.is_final(&root) {
        // Only the game itself knows of a board that has ended.
        let seen = if game.banked_lead(Color::White) == 0 { &root.game } else { game };
        let nodes = (max_nodes / 8).clamp(1, OPINION_NODES);
        opinion = Judge::new(game.variant(), tables, nodes)?.think(seen, nodes, Choice::Any);
    }
    let expected = |side| opinion.as_ref().map_or(0.5, |it| it.assessment.expected_by(side));
    let favourite = if expected(root.side()) < HOPELESS { !root.side() } else { root.side() };
    schedule::find_verdict(&mut forest, favourite, expected(favourite) > WINNING, &mut turns);

    let verdict = match Finding::of(forest.bounds(&root, root.side())) {
        Finding::NoWin => Finding::Unknown,
        finding => finding,
    };
    if limits.alternatives && verdict != Finding::Unknown {
        schedule::weigh_alternatives(&mut forest, verdict.winner(root.side()), &mut turns);
    }
    let mut solution = Solution {
        game: root.game,
        verdict,
        moves: Vec::new(),
        main_line: Vec::new(),
        proof: None,
        strategy: None,
        variations: Default::default(),
        opinion: opinion.filter(|_| verdict == Finding::Unknown),
        nodes: turns.meter.nodes,
        limit: turns.meter.limit,
    };
    write_out(&mut forest, limits, &mut solution);
    Ok(finish(&forest, solution))
}

fn write_out(forest: &mut Forest, limits: &SolveLimits, solution: &mut Solution) {
    let root = forest.root.clone();
    let mut turns = forest.turns(&root);
    let findings =
        turns.iter().map(|turn| (turn.mv, Finding::of(forest.bounds(&turn.from(&root), root.side()))));
    solution.moves = findings.collect();
    let Some(winner) = solution.winner() else { return };
    forest.shrink_proofs();
    solution.main_line = main_line::steps(forest, winner);
    let first = solution.main_line.first().map(|step| step.mv);
    solution.moves.sort_by_key(|&(mv, _)| Some(mv) != first);
    turns.retain(|turn| solution.moves.contains(&(turn.mv, Finding::Win)));
    solution.proof = proof::tree(forest, winner, &turns, limits.tree);
    if solution.proof.is_none() {
        solution.strategy = proof::strategy(forest, winner, limits.tree);
    }
    solution.variations = variations::with_variations(forest, winner, &solution.main_line, limits.variations);
}
