//! A proof as a game with variations, for people to play through.

use std::collections::VecDeque;

use super::forest::{Forest, Place, Turn};
use super::steps::Step;
use super::{SolveLimits, main_line};
use crate::notation::pdn::{Line, Node};
use crate::rules::{Color, Move};
use crate::support::message::{Message, message};

/// Variations within variations, well inside what readers of PDN take.
const MAX_NESTING: usize = 12;
/// The longest variation, in plies.
const MAX_PLIES: usize = 200;
const GOOD_MOVE: u8 = 1;

/// The way to a line: at each step, a ply of the line and one of that move's variations.
type Path = Vec<(usize, usize)>;

/// A variation that is still to be written.
struct Branch {
    line: Path,
    ply: usize,
    place: Place,
    turn: Turn,
}

/// The main line with variations of about as many moves as the limits allow. They are added breadth first, so
/// those that are left out are the deepest. Also says whether every defence is there.
pub(super) fn with_variations(
    forest: &mut Forest,
    winner: Color,
    steps: &[Step],
    limits: &SolveLimits,
) -> (Line, bool) {
    let (mut main, mut pending) = (Line::default(), VecDeque::new());
    let mut place = forest.root.clone();
    for (ply, step) in steps.iter().enumerate() {
        let turns = forest.turns(&place);
        let wanted = |turn: &&Turn| {
            if place.side() == winner { step.duals.contains(&turn.mv) } else { turn.mv != step.mv }
        };
        if !step.in_tables || ply == 0 {
            let branch = |&turn| Branch { line: Vec::new(), ply, place: place.clone(), turn };
            pending.extend(turns.iter().filter(wanted).map(branch));
        }
        let enters_tables = !step.in_tables && steps.get(ply + 1).is_some_and(|next| next.in_tables);
        main.nodes.push(main_node(step, ply == 0, limits));
        main.nodes[ply].comments.extend(enters_tables.then(|| (limits.wording)(table_win())));
        let Some(turn) = turns.iter().find(|turn| turn.mv == step.mv) else { break };
        place = turn.from(&place);
    }
    let (mut written, mut is_whole) = (0, true);
    while let Some(branch) = pending.pop_front() {
        if written >= limits.variations || branch.line.len() >= MAX_NESTING {
            is_whole = false;
            continue;
        }
        let parent =
            branch.line.iter().fold(&mut main, |line, &(ply, nth)| &mut line.nodes[ply].variations[nth]);
        let siblings = &mut parent.nodes[branch.ply].variations;
        let path = [&branch.line[..], &[(branch.ply, siblings.len())]].concat();
        let line = variation(forest, winner, branch, &path, &mut pending, limits);
        written += line.nodes.len();
        is_whole &= line.nodes.len() < MAX_PLIES;
        siblings.push(line);
    }
    (main, is_whole)
}

/// A move of the main line, with its duals in comments.
pub(super) fn main_node(step: &Step, is_first: bool, limits: &SolveLimits) -> Node {
    let mut node = Node::new(step.mv);
    if is_first && step.duals.is_empty() && step.refuted.len() + step.open.len() > 0 {
        node.nags.push(GOOD_MOVE);
    }
    let listed = |moves: &[Move]| {
        let names = moves.iter().map(Move::to_string).collect::<Vec<_>>().join(", ");
        Some(names).filter(|names| !names.is_empty() && !step.is_trivial)
    };
    let duals = |names| {
        if is_first {
            message!("other_keys", "Other keys: {}", names)
        } else {
            message!("duals", "Duals: {}", names)
        }
    };
    let lists = [
        listed(&step.real_duals()).map(duals),
        listed(&step.waiting).map(|names| message!("waiting_moves", "Waiting moves: {}", names)),
        listed(&step.open).map(|names| message!("undecided", "Undecided: {}", names)),
    ];
    node.comments.extend(lists.into_iter().flatten().map(limits.wording));
    node
}

fn table_win() -> Message {
    message!("table_win", "The tables give the win")
}

/// Follows a branch to its end, and queues the defences that leave it.
fn variation(
    forest: &mut Forest,
    winner: Color,
    Branch { mut place, turn, .. }: Branch,
    path: &Path,
    pending: &mut VecDeque<Branch>,
    limits: &SolveLimits,
) -> Line {
    let (mut line, mut next) = (Line::default(), Some(turn));
    while let Some(turn) = next.take().filter(|_| line.nodes.len() < MAX_PLIES) {
        let mut node = Node::new(turn.mv);
        place = turn.from(&place);
        if !forest.is_final(&place) {
            next = main_line::next_turn(forest, &place, winner);
        } else if place.game.outcome().is_none() {
            node.comments.push((limits.wording)(table_win()));
        }
        line.nodes.push(node);
        let ply = line.nodes.len();
        if let Some(chosen) = next.filter(|_| place.side() != winner && ply < MAX_PLIES) {
            let others = forest.turns(&place).into_iter().filter(|other| other.mv != chosen.mv);
            pending.extend(others.map(|turn| Branch { line: path.clone(), ply, place: place.clone(), turn }));
        }
    }
    line
}
