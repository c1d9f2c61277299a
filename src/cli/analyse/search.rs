//! A search with the solver beside it.

use std::sync::atomic::Ordering::Relaxed;

use crate::engine::Engine;
use crate::rules::Game;
use crate::search::{Control, Limits, Platform, Report};
use crate::study::certainty::{Certainties, Prover};
use crate::support::interrupt;

/// The solver has its first turn after this many nodes, and another each time that they have grown fourfold.
const FIRST_TURN: u64 = 64_000;
/// A turn has a node for so many of the search's, which are far quicker.
const SEARCHED_FOR_EACH: u64 = 64;
const SHORTEST_TURN: u64 = 4000;
/// Once the solver has proved every line, the search goes on to this many nodes to choose among the moves.
const NODES_ONCE_PROVED: u64 = 3_000_000;

/// Runs a search to its limit, to Ctrl-C, until it is all proved, or until `goes_on` says no.
pub(super) fn search(
    engine: &mut Engine,
    game: &Game,
    limits: &Limits,
    mut goes_on: impl FnMut(&Report) -> bool,
) -> Report {
    let poll = |control: &Control| {
        if interrupt::catch().load(Relaxed) {
            control.stop();
        }
    };
    let (control, tables) = (Control::on(Platform { poll, ..Platform::default() }), engine.tables());
    let stop = || control.poll() || limits.move_time.is_some_and(|time| control.elapsed() >= time);
    let prover = |report: &Report| Prover {
        tables: tables.as_ref(),
        nodes: (report.nodes / SEARCHED_FOR_EACH).max(SHORTEST_TURN),
        stop: &stop,
    };
    let (mut known, mut next_turn, mut is_proved) =
        (Certainties::new(game, limits.only.is_empty()), FIRST_TURN, false);
    let mut report = engine.search_with(game, limits, &control, |searched| {
        if searched.nodes >= next_turn {
            known.extend(searched, prover(searched));
            next_turn = searched.nodes.saturating_mul(4);
        }
        let (report, is_open) =
            (known.apply(searched), |report: &Report| report.lines.iter().any(|it| it.result.is_none()));
        is_proved = report.nodes >= NODES_ONCE_PROVED && is_open(searched) && !is_open(&report);
        if !goes_on(&report) || is_proved {
            control.stop();
        }
    });
    if is_proved {
        // Scripts look for the depth that they asked for, and it could change no result.
        report.depth = limits.depth.unwrap_or(report.depth);
    } else if next_turn == FIRST_TURN && !stop() {
        known.extend(&report, prover(&report));
    }
    known.apply(&report)
}
