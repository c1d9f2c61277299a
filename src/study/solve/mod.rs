//! The solver: it proves a result, or says that it could not.
//!
//! Each board is a [`graph`] of [`positions`], grown by [`dfpn`] where the [`estimate`] points and
//! closed over its cycles by [`retrograde`] analysis. The [`schedule`] shares the work out among
//! the verdict, the keys and the duals. The rest writes out what was proved.

mod dfpn;
mod estimate;
mod forest;
mod graph;
mod main_line;
mod meter;
mod positions;
mod proof;
mod retrograde;
mod schedule;
mod solution;
mod variations;

use std::sync::Arc;

pub(crate) use meter::Limit;
pub(crate) use solution::{Finding, Solution};

use super::judge::{Choice, Judge};
use crate::eval::Network;
use crate::rules::{Color, Game};
use crate::tables::Tables;
use forest::Forest;
use meter::Meter;

/// The engine's opinion takes an eighth of the nodes, and no more than this.
const OPINION_NODES: u64 = 200_000;
/// The side to move is taken for the attacker unless the engine expects it to score less than this.
const HOPELESS: f32 = 0.1;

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
}

impl Default for SolveLimits {
    fn default() -> SolveLimits {
        SolveLimits { nodes: None, megabytes: 1024, tree: 250_000, variations: 2000, alternatives: true }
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
    let (tables, network) = (tables.into(), Network::built_in(game.variant()));
    let mut forest = Forest::new(game, tables.map(Arc::as_ref), &network);
    let (root, max_nodes) = (forest.root.clone(), limits.nodes.unwrap_or(u64::MAX));
    let max_bytes = limits.megabytes.saturating_mul(1 << 20) / root.nodes().count().max(1);
    let mut meter = Meter::new(max_nodes, max_bytes, stop);

    let mut opinion = None;
    if !forest.is_final(&root) {
        // Only the game itself knows of a board that has ended.
        let seen = if game.banked_lead(Color::White) == 0 { &root.game } else { game };
        let nodes = (max_nodes / 8).clamp(1, OPINION_NODES);
        opinion = Judge::new(game.variant(), tables, nodes)?.think(seen, nodes, Choice::Any);
    }
    let is_hopeless = opinion.as_ref().is_some_and(|it| it.assessment.expected_by(root.side()) < HOPELESS);
    schedule::find_verdict(&mut forest, if is_hopeless { !root.side() } else { root.side() }, &mut meter);

    let verdict = match Finding::of(forest.bounds(&root, root.side())) {
        Finding::NoWin => Finding::Unknown,
        finding => finding,
    };
    if limits.alternatives && verdict != Finding::Unknown {
        schedule::weigh_alternatives(&mut forest, verdict.winner(root.side()), &mut meter);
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
        nodes: meter.nodes,
        limit: meter.limit,
    };
    write_out(&mut forest, limits, &mut solution);
    Ok(solution)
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
