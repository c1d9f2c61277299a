//! A game as the solver sees it: a graph for each of its boards.
//!
//! Vigman's boards share nothing but the turn, so each is solved alone and the results are added.

use super::graph::{Bounds, Graph, Id, Node};
use super::positions::graph_of;
use crate::eval::Network;
use crate::rules::{Color, Game, Move, Route, with_board};
use crate::study::prover::Prover;
use crate::tables::{Tables, Wdl};

/// A position of the game, with its node on each board.
#[derive(Clone)]
pub(super) struct Place {
    pub game: Game,
    ids: [Id; 2],
}

impl Place {
    /// The boards that are still there, each with its node.
    pub fn nodes(&self) -> impl Iterator<Item = (usize, Id)> {
        self.game.position().boards().map(|(board, _)| (board, self.ids[board]))
    }

    pub fn side(&self) -> Color {
        self.game.position().side()
    }

    /// The same position, cheap to copy and far from any repetition. It has no [`Forest::bounds`].
    pub fn without_history(&self) -> Place {
        Place { game: Game::new(*self.game.position(), self.game.rules()), ids: self.ids }
    }

    /// What two places share only if their positions are the same.
    pub fn identity(&self) -> [Option<Id>; 2] {
        let mut ids = [None; 2];
        self.nodes().for_each(|(board, id)| ids[board] = Some(id));
        ids
    }
}

/// A legal move, and the nodes that it leads to.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub mv: Move,
    ids: [Id; 2],
}

impl Turn {
    pub fn from(&self, place: &Place) -> Place {
        let mut game = place.game.clone();
        game.play(&self.mv);
        Place { game, ids: self.ids }
    }

    fn with(mut self, board: usize, route: Route, id: Id) -> Turn {
        self.mv = Move::of(self.mv.routes().copied().chain([route.in_lane(board)]));
        self.ids[board] = id;
        self
    }
}

pub(super) struct Forest<'a> {
    /// By board; absent for one that was over before the root.
    graphs: [Option<Graph<'a>>; 2],
    pub prover: &'a Prover<'a>,
    pub root: Place,
    /// White's lead in boards that were over before the root.
    earlier_lead: i32,
}

impl<'a> Forest<'a> {
    /// The game's last position, without its history and its move counts.
    pub fn new(
        game: &Game,
        tables: Option<&'a Tables>,
        network: &'a Network,
        prover: &'a Prover<'a>,
    ) -> Forest<'a> {
        let rules = prover.rules();
        let root = Place { game: Game::new(*game.position(), rules), ids: [Graph::ROOT; 2] };
        let mut graphs = [None, None];
        for (board, any) in root.game.position().boards() {
            graphs[board] = Some(with_board!(any, start => graph_of(start, rules, tables, network, prover)));
        }
        Forest { graphs, prover, root, earlier_lead: boards_ahead(game) }
    }

    pub fn graph(&self, board: usize) -> &Graph<'a> {
        self.graphs[board].as_ref().expect("a board that is there was there at the root")
    }

    pub fn graph_mut(&mut self, board: usize) -> &mut Graph<'a> {
        self.graphs[board].as_mut().expect("a board that is there was there at the root")
    }

    pub fn bytes(&self) -> usize {
        self.graphs.iter().flatten().map(Graph::bytes).sum()
    }

    fn nodes(&self, place: &Place) -> impl Iterator<Item = &Node> {
        place.nodes().map(|(board, id)| self.graph(board).node(id))
    }

    /// White's lead in the boards that are over.
    pub fn lead(&self, place: &Place) -> i32 {
        self.earlier_lead + boards_ahead(&place.game)
    }

    /// What is proved of the whole game's result for `side`; only the signs matter.
    pub fn bounds(&self, place: &Place, side: Color) -> Bounds {
        let lead = self.lead(place) * if side == Color::White { 1 } else { -1 };
        self.nodes(place).map(|node| Bounds::of(node, side)).fold(
            Bounds { least: lead, most: lead },
            |sum, board| Bounds { least: sum.least + board.least, most: sum.most + board.most },
        )
    }

    /// Whether `side` gets at least `goal`, if that is proved.
    pub fn reaches(&self, place: &Place, side: Color, goal: Wdl) -> Option<bool> {
        let Bounds { least, most } = self.bounds(place, side);
        let [at_least, at_most] = [least, most].map(|lead| Wdl::by_sign(lead) >= goal);
        (at_least == at_most).then_some(at_least)
    }

    /// Whether the rules or the tables end the game here.
    pub fn is_final(&self, place: &Place) -> bool {
        self.nodes(place).all(|node| node.is_final)
    }

    /// The size of the proof after a turn, as a measure of how long the defence holds out.
    pub fn size_after(&self, place: &Place, turn: &Turn) -> f32 {
        place.nodes().map(|(board, _)| self.graph(board).node(turn.ids[board]).size).sum()
    }

    pub fn shrink_proofs(&mut self) {
        self.graphs.iter_mut().flatten().for_each(|graph| graph.shrink_proof(Graph::ROOT));
    }

    /// Every legal move.
    pub fn turns(&mut self, place: &Place) -> Vec<Turn> {
        self.combine(place, |graph, id| (0..graph.children(id).len()).collect())
    }

    /// The turn of a legal move, unless the game is over.
    pub fn turn(&mut self, place: &Place, mv: &Move) -> Option<Turn> {
        self.turns(place).into_iter().find(|turn| place.game.position().same_move(&turn.mv, mv))
    }

    /// Each move of a line from the root with the place before it, until the game is over.
    pub fn walk(&mut self, moves: &[Move]) -> Vec<(Place, Turn)> {
        let mut place = self.root.clone();
        let step = |mv| {
            let turn = self.turn(&place, mv)?;
            let next = turn.from(&place);
            Some((std::mem::replace(&mut place, next), turn))
        };
        moves.iter().map_while(step).collect()
    }

    /// The move that keeps what is proved for the side to move, and makes progress if that is a win.
    pub fn best_turn(&mut self, place: &Place) -> Option<Turn> {
        self.combine(place, |graph, id| best_child(graph, id).into_iter().collect()).pop()
    }

    /// The turns made of the moves that `choose` picks on each board, by their places among the edges.
    fn combine(&mut self, place: &Place, choose: impl Fn(&mut Graph, Id) -> Vec<usize>) -> Vec<Turn> {
        if place.game.outcome().is_some() {
            return Vec::new();
        }
        let mut turns = vec![Turn { mv: Move::of([]), ids: place.ids }];
        for (board, id) in place.nodes() {
            let graph = self.graph_mut(board);
            graph.unfold(id);
            let (chosen, routes, children) = (choose(graph, id), graph.boards.routes(id), graph.children(id));
            let extended = |turn: Turn| {
                let (routes, chosen) = (&routes, &chosen);
                chosen.iter().map(move |&nth| turn.with(board, routes[nth], children[nth]))
            };
            turns = turns.into_iter().flat_map(extended).collect();
        }
        turns
    }
}

fn boards_ahead(game: &Game) -> i32 {
    game.banked_lead(Color::White) / 2
}

fn best_child(graph: &mut Graph, id: Id) -> Option<usize> {
    if graph.node(id).is_final {
        return graph.boards.table_move(id);
    }
    let (node, children) = (graph.node(id), graph.children(id));
    if node.winner() == Some(node.side) {
        return children.iter().position(|&child| child == node.choice);
    }
    let safety = |&nth: &usize| Bounds::of(graph.node(children[nth]), node.side).least;
    (0..children.len()).max_by_key(safety).filter(|nth| safety(nth) >= Bounds::of(node, node.side).least)
}
