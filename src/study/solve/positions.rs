//! The boards of a graph: their moves, their transpositions, and where the game or the tables end.

use std::collections::HashMap;

use super::estimate::Estimator;
use super::graph::{Boards, Graph, Id, Node};
use crate::eval::Network;
use crate::rules::{Board, Color, Lane, Route, Rules, movegen};
use crate::study::prover::{Key, Prover, Strategy};
use crate::tables::Tables;

/// The most nodes for finding again a move that the prover has forgotten.
const RECALL_NODES: u64 = 4_000_000;

/// A graph of `board` alone. `rules` must leave the move counts aside.
pub(super) fn graph_of<'a, B: Board>(
    board: &B,
    rules: Rules,
    tables: Option<&'a Tables>,
    network: &'a Network,
    prover: &'a Prover<'a>,
) -> Graph<'a> {
    let tables = tables.filter(|_| Tables::suit::<B>(rules));
    let mut positions = Positions {
        boards: vec![*board],
        index: HashMap::from([(board.key() as u32, Graph::ROOT)]),
        moves: Vec::new(),
        rules,
        tables,
        prover,
        table_moves: HashMap::new(),
        estimator: Estimator::new(network, tables),
    };
    Graph::new(positions.judge(board), Box::new(positions))
}

struct Positions<'a, B: Board> {
    boards: Vec<B>,
    /// Boards are compared whole, so a clash of keys costs time and never a wrong answer.
    index: HashMap<u32, Id>,
    moves: Vec<B::Move>,
    rules: Rules,
    tables: Option<&'a Tables>,
    prover: &'a Prover<'a>,
    /// Distances are slow to read, and Vigman asks again for each position of its other board.
    table_moves: HashMap<Id, Option<usize>>,
    estimator: Estimator<'a, B>,
}

impl<B: Board> Positions<'_, B> {
    fn judge(&mut self, board: &B) -> Node {
        match self.prover.winner(board) {
            Some(winner) => Node::decided(board.side(), winner),
            None => Node::new(board.side(), self.estimator.numbers(board)),
        }
    }

    /// A board's node, or else the free key for it in the index.
    fn find(&self, board: &B) -> Result<Id, u32> {
        let mut key = board.key() as u32;
        loop {
            match *self.index.get(&key).ok_or(key)? {
                id if self.boards[id as usize] == *board => return Ok(id),
                _ => key = key.wrapping_add(1),
            }
        }
    }

    fn id_of(&mut self, board: B, nodes: &mut Vec<Node>) -> Id {
        self.find(&board).unwrap_or_else(|key| {
            let new = nodes.len() as Id;
            self.index.insert(key, new);
            nodes.push(self.judge(&board));
            self.boards.push(board);
            new
        })
    }
}

impl<B: Board> Boards for Positions<'_, B> {
    fn expand(&mut self, id: Id, nodes: &mut Vec<Node>, edges: &mut Vec<Id>) {
        let board = self.boards[id as usize];
        self.moves.clear();
        movegen::generate(&board, &mut self.moves);
        for place in 0..self.moves.len() {
            edges.push(self.id_of(board.play(self.moves[place]), nodes));
        }
    }

    fn routes(&self, id: Id) -> Vec<Route> {
        let board = &self.boards[id as usize];
        movegen::legal_moves(board).into_iter().map(|mv| movegen::route_of(board, mv)).collect()
    }

    fn table_move(&mut self, id: Id) -> Option<usize> {
        let (board, rules) = (&self.boards[id as usize], self.rules);
        let best = || self.tables?.rank_moves(board, &Lane::new(board, rules), rules, 1, 0, &|| false);
        *self.table_moves.entry(id).or_insert_with(|| Some(best()?.first()?.place))
    }

    fn key(&self, id: Id, holder: Color) -> Key {
        Key::of(&self.boards[id as usize], holder)
    }

    fn id(&self, key: Key) -> Option<Id> {
        self.find(&key.board()).ok()
    }

    fn holding_move(&self, id: Id) -> Option<usize> {
        let board = &self.boards[id as usize];
        let options: Vec<B> = movegen::legal_moves(board).into_iter().map(|mv| board.play(mv)).collect();
        Strategy::new(self.prover).holding(board, &options, RECALL_NODES, &|| false)
    }

    fn bytes_each(&self) -> usize {
        // The index is between half and seven eighths full, and holds its old table while it grows.
        size_of::<B>() + 3 * size_of::<(u32, Id)>()
    }
}
