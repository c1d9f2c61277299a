//! The holder's moves in a claim that is proved.

use super::Prover;
use super::key::Key;
use super::lookahead::Worker;
use super::scout::Scout;
use super::search::Search;
use super::size::Size;
use crate::rules::Board;
use crate::support::cpu::Baseline;

/// Any move into a position that holds will do, so the prover keeps no moves and finds them when asked.
pub(crate) struct Strategy<'a, B: Board> {
    pub prover: &'a Prover<'a>,
    scout: Scout<'a, B>,
}

impl<'a, B: Board> Strategy<'a, B> {
    pub fn new(prover: &'a Prover<'a>) -> Self {
        Strategy { prover, scout: Scout::new(&prover.known, Baseline) }
    }

    /// The place of one of the `options`, the positions after the moves at `board`, that the mover does
    /// not lose. What the prover has forgotten, or never knew, it proves within `nodes` or until `stop`.
    pub fn holding(
        &mut self,
        board: &B,
        options: &[B],
        nodes: u64,
        stop: &dyn Fn() -> bool,
    ) -> Option<usize> {
        let (holder, known) = (board.side(), &self.prover.known);
        let is_held = |next: &B| self.scout.look(*next, holder).size == Size::HELD;
        options.iter().position(is_held).or_else(|| {
            let mut search = Search::anew(Key::of(board, holder));
            search.run(&mut Worker::new(known, 0, nodes, stop), self.prover.search_bytes);
            let key = search.holding.filter(|_| search.root().size == Size::HELD)?;
            options.iter().position(|&next| self.scout.look(next, holder).key == key)
        })
    }
}
