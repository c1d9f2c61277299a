//! Where the search asks the endgame tables.

use std::time::Duration;

use super::root::RootMove;
use super::score::{CERTAIN_WIN, DRAW, Score, TABLE_WIN, win_in};
use super::worker::{Node, Worker};
use crate::rules::{Board, DrawRules, Lane, Route, movegen};
use crate::tables::{Tables, Value, Wdl};

/// Each ply of a line from the tables costs up to a few milliseconds.
const LINE_PLIES: usize = 24;
const TIME_FOR_A_LINE: Duration = Duration::from_millis(500);
/// Sets a winning or losing root move apart from any number of its like.
const DECIDED_RANK: i32 = 1 << 16;

fn signed(wdl: Wdl, win: Score) -> Score {
    match wdl {
        Wdl::Win => win,
        Wdl::Draw => DRAW,
        Wdl::Loss => -win,
    }
}

/// Results are quick to read, and keep the search to the moves that give nothing away.
fn rank_by_result<B: Board>(tables: &Tables, board: &B, moves: &mut [RootMove<B>]) {
    let replies: Option<Vec<Wdl>> =
        moves.iter().map(|root_move| tables.probe(&board.play(root_move.mv))).collect();
    for (root_move, reply) in moves.iter_mut().zip(replies.unwrap_or_default()) {
        root_move.rank = -signed(reply, DECIDED_RANK);
    }
}

impl<'a, B: Board> Worker<'a, B> {
    /// A weakened engine goes without, or its endings would be perfect.
    fn tables(&self) -> Option<&'a Tables> {
        let setup = self.job.setup;
        setup.tables.as_deref().filter(|_| setup.skill.is_full() && Tables::suit::<B>(self.rules))
    }

    /// A win that a move count may draw is worth steering for, but is never announced. It scores
    /// as a position that the network expects to win three times in four.
    fn likely_win(&self) -> Score {
        let calibration = &self.job.setup.network.calibration;
        ((calibration.even_odds + calibration.spread) as Score).min(CERTAIN_WIN - 1)
    }

    fn score_of(&self, value: Value) -> Score {
        let win = match value.plies() {
            Some(plies) => win_in(plies.into()),
            None if value.wdl() == value.leaning() => TABLE_WIN,
            None => self.likely_win(),
        };
        signed(value.leaning(), win)
    }

    /// Sets `table_pieces`, and each move's `rank` and `known` score if the tables hold the root.
    pub fn consult_tables_at_root(&mut self, root: &Node<B>, history: &Lane, moves: &mut [RootMove<B>]) {
        let Some(tables) = self.tables() else { return };
        let job = self.job;
        let out_of_time = || job.limits.clock.is_some() && job.is_late();
        let values =
            tables.lane_values_unless(&root.board, history, self.rules, &out_of_time).unwrap_or_default();
        if values.is_empty() && out_of_time() {
            rank_by_result(tables, &root.board, moves);
        }
        // A search for the end of the game must not stop at wins without a distance.
        let counted = |(_, value): &(_, Value)| value.plies().is_some();
        if self.job.limits.mate.is_some() && !values.first().is_some_and(counted) {
            return;
        }
        for root_move in moves.iter_mut() {
            let Some(place) = values.iter().position(|&(mv, _)| mv == root_move.mv) else { continue };
            let value = values[place].1;
            root_move.rank = signed(value.leaning(), DECIDED_RANK);
            root_move.rank -= if value.leaning() == Wdl::Draw { 0 } else { place as i32 };
            root_move.known = Some(self.score_of(value));
            self.table_hits += 1;
        }
        let most = tables.max_pieces(B::SPEC.variant);
        self.table_pieces = match moves.iter().map(|root_move| root_move.rank).max() {
            // Results alone make no progress, so only those after a capture may guide the search.
            _ if values.is_empty() => most.min(root.board.tops().occupied().count_ones() - 1),
            // Among drawing moves, the evaluation picks the one that leaves most room for a mistake.
            Some(0) => 0,
            _ => most,
        };
    }

    /// Best play after a root move that wins or loses, unless the search has no time to spare.
    pub fn table_line(&self, root: &Node<B>, history: &Lane, first: B::Move) -> Option<Vec<Route>> {
        let (tables, limits) = (self.tables()?, self.job.limits);
        let hurried = limits.clock.is_some()
            || limits.nodes.or(limits.soft_nodes).is_some()
            || limits.move_time.is_some_and(|time| time < TIME_FOR_A_LINE);
        if hurried {
            return None;
        }
        let (mut board, mut history, mut next) = (root.board, history.clone(), Some(first));
        let mut routes = Vec::new();
        while let Some(mv) = next {
            routes.push(movegen::route_of(&board, mv));
            board = history.play(&board, mv, self.rules);
            let goes_on = history.outcome.is_none() && routes.len() < LINE_PLIES;
            next =
                goes_on.then(|| Some(tables.lane_values(&board, &history, self.rules)?.first()?.0)).flatten();
        }
        Some(routes)
    }

    /// The score of a node, if the tables settle it.
    #[inline(always)]
    pub fn probe_tables(&mut self, node: &Node<B>) -> Option<Score> {
        if B::SPEC.towers || node.board.tops().occupied().count_ones() > self.table_pieces {
            return None;
        }
        self.table_score(node)
    }

    #[inline(never)]
    fn table_score(&mut self, node: &Node<B>) -> Option<Score> {
        let (wdl, in_time) = self.job.setup.tables.as_ref()?.probe_fresh(&node.board)?;
        self.table_hits += 1;
        // The search enters the tables by a capture, so the counts nearly always stand at zero.
        let certain = self.rules.draws == DrawRules::Repetition || in_time && node.counts.material_plies == 0;
        Some(signed(wdl, if certain { TABLE_WIN - node.ply as Score } else { self.likely_win() }))
    }
}
