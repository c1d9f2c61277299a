//! The certificate of a verdict.

use anyhow::Result;

use super::forest::Forest;
use super::graph::{Graph, Id, SIDES};
use crate::rules::Color;
use crate::study::certificate::{Certificate, Claim, Source, Statement};

/// Of the win of `winner`, or else of the draw. Its positions may take `room` bytes.
pub(super) fn certify(
    forest: &Forest,
    winner: Option<Color>,
    room: usize,
    stop: &dyn Fn() -> bool,
) -> Result<Certificate> {
    let mut claims = Vec::new();
    for (board, _) in forest.root.nodes() {
        let graph = forest.graph(board);
        let root = graph.node(Graph::ROOT);
        for side in
            SIDES.into_iter().filter(|&side| winner != Some(!side) && root.numbers(!side).is_disproved())
        {
            let wins = root.winner() == Some(side);
            claims.push(Claim { board, side, wins });
            if !wins {
                pass_on(forest, graph, side);
            }
        }
    }
    let (prover, position) = (forest.prover, *forest.root.game.position());
    let winning = |board, key| {
        let graph = forest.graph(board);
        Some(graph.boards.key(graph.node(graph.boards.id(key)?).choice, key.holder()))
    };
    let statement =
        Statement { position, rules: prover.rules(), lead: forest.lead(&forest.root) as i8, claims };
    Source { prover, winning: &winning, room, stop }.certify(statement)
}

/// Tells the prover where df-pn has found that `holder` does not lose.
fn pass_on(forest: &Forest, graph: &Graph, holder: Color) {
    for (id, node) in (0 as Id..).zip(&graph.nodes) {
        if !node.is_final && node.numbers(!holder).is_disproved() {
            forest.prover.learn(graph.boards.key(id, holder));
        }
    }
}
