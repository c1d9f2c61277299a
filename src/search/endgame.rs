//! Where the search asks the endgame tables.

use super::root::RootMove;
use super::score::Score;
use super::worker::{Node, Worker};
use crate::rules::Board;

impl<B: Board> Worker<'_, B> {
    /// Sets `table_pieces`, and each move's `rank` and `known` score if the tables hold the root.
    pub fn consult_tables_at_root(&mut self, _root: &Node<B>, _moves: &mut [RootMove<B>]) {}

    /// The score of a node, if the tables settle it for this window.
    #[inline(always)]
    pub fn probe_tables(
        &mut self,
        _node: &Node<B>,
        _depth: i32,
        _alpha: Score,
        _beta: Score,
    ) -> Option<Score> {
        None
    }
}
