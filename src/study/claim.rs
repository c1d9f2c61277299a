//! What an author says of a position: its result, its keys and their line.

use crate::notation::list::Expected;
use crate::notation::pdn::{GameResult, Line, Node, Record};
use crate::rules::{Color, Move};
use crate::tables::Wdl;

/// The glyphs of `!` and `!!`.
const PRAISE: [u8; 2] = [1, 3];
/// Those of `?`, `??` and `?!`.
const BLAME: [u8; 3] = [2, 4, 6];

#[derive(Clone, Debug, Default)]
pub(crate) struct Claim {
    pub expected: Expected,
    /// The solution, with the other defences as variations. It starts with the first expected move.
    pub line: Line,
    /// First moves that are given in variations without a mark, as other keys or as tries.
    pub mentioned: Vec<Move>,
}

impl From<Expected> for Claim {
    fn from(expected: Expected) -> Claim {
        Claim { expected, ..Claim::default() }
    }
}

impl Claim {
    /// That these moves are best play.
    pub fn of_moves(moves: &[Move]) -> Claim {
        let expected = Expected { moves: moves.iter().copied().take(1).collect(), ..Expected::default() };
        let line = Line { comments: Vec::new(), nodes: moves.iter().copied().map(Node::new).collect() };
        Claim { line, ..expected.into() }
    }

    /// Reads a game as a task for the side that starts it. A move of that side which is marked as bad
    /// is no part of the solution, which goes on in the best variation there, if it has one.
    pub fn of_record(record: &Record) -> Claim {
        let (nodes, side) = (&record.main.nodes, record.start.side());
        let (solution, is_main_line) = solution(nodes);
        let firsts = || choices(nodes).map(|line| &line[0]);
        let key = solution.first().map(Node::mv);
        // Any other result may be that of the bad line.
        let stands = |&result: &GameResult| is_main_line || result == GameResult::Win(side);
        Claim {
            expected: Expected {
                moves: key.into_iter().collect(),
                avoided: firsts().filter(|node| is_marked(node, &BLAME)).map(Node::mv).collect(),
                result: Some(record.result).filter(|&result| result != GameResult::Unknown).filter(stands),
            },
            mentioned: firsts().filter(|node| !is_marked(node, &BLAME)).map(Node::mv).collect(),
            line: Line { comments: Vec::new(), nodes: solution },
        }
    }

    /// The result that is stated, for `side`.
    pub fn goal(&self, side: Color) -> Option<Wdl> {
        match self.expected.result? {
            GameResult::Win(winner) => Some(if winner == side { Wdl::Win } else { Wdl::Loss }),
            GameResult::Draw => Some(Wdl::Draw),
            GameResult::Unknown | GameResult::BothLost => None,
        }
    }
}

fn is_marked(node: &Node, glyphs: &[u8]) -> bool {
    node.nags.iter().any(|glyph| glyphs.contains(glyph))
}

/// A line and the variations of its first move, none of them empty.
fn choices(nodes: &[Node]) -> impl Iterator<Item = &[Node]> {
    let variations = nodes.first().into_iter().flat_map(|node| &node.variations).map(Line::nodes);
    [nodes].into_iter().chain(variations).filter(|line| !line.is_empty())
}

/// The moves that the marks point to, from a move of the solver on, and whether those are all of `nodes`.
pub(super) fn solution(mut nodes: &[Node]) -> (Vec<Node>, bool) {
    let (mut found, mut is_whole) = (Vec::new(), true);
    while !nodes.is_empty() {
        let sound = choices(nodes).filter(|line| !is_marked(&line[0], &BLAME));
        let Some(best) = sound.min_by_key(|line| !is_marked(&line[0], &PRAISE)) else {
            found.pop();
            return (found, false);
        };
        is_whole &= std::ptr::eq(best, nodes);
        let (pair, rest) = best.split_at(best.len().min(2));
        found.extend_from_slice(pair);
        nodes = rest;
    }
    (found, is_whole)
}
