//! The choice of a move in a position that the tables have shown to be lost.
//!
//! To the tables every such move is a loss, and the search would only put off entering them, at any
//! cost in pieces. An opponent without tables is troubled far more by the move that a search without
//! them prefers. The score and the line that are reported still come from the tables.

use super::Root;
use crate::rules::Board;
use crate::search::node::Query;
use crate::search::score::{CERTAIN_WIN, COUNTED_WIN, DRAW, INFINITE};
use crate::support::cpu::Cpu;

/// The search without tables starts afresh. It goes this deep at once, and then gains a ply on each iteration.
const FIRST_DEPTH: u32 = 8;

#[derive(Clone, Copy)]
pub(super) struct Resistance {
    /// The iteration that proved the loss.
    proved_at: u32,
    /// The last that has been finished without tables.
    depth: u32,
}

impl<B: Board, C: Cpu> Root<'_, B, C> {
    /// Begins to resist, if the iteration of this depth has shown every move to lead to a table loss.
    pub(super) fn notice_loss(&mut self, depth: u32) {
        if let [best] = &self.settled[..]
            && self.worker.job.setup.presses
            && best.advice.value.is_none()
            && (CERTAIN_WIN..COUNTED_WIN).contains(&-best.score)
        {
            self.resistance = Some(Resistance { proved_at: depth, depth: 0 });
            self.moves[0].score = DRAW;
        }
    }

    /// One iteration in a lost position. Tells whether it finished.
    pub(super) fn resist(&mut self, resistance: Resistance, depth: u32) -> bool {
        for depth in resistance.depth + 1..=depth.min((resistance.depth + 2).max(FIRST_DEPTH)) {
            self.worker.use_tables(false);
            self.search_line(0, depth as i32);
            self.worker.use_tables(true);
            if self.worker.aborted {
                return false;
            }
            self.resistance = Some(Resistance { depth, ..resistance });
            self.settle_on_resistance(resistance.proved_at);
        }
        !self.worker.aborted
    }

    fn settle_on_resistance(&mut self, proved_at: u32) {
        let chosen = self.moves[0].line[0];
        if self.moves[0].score <= -COUNTED_WIN {
            return self.settle();
        } else if chosen == self.settled[0].line[0] {
            self.steady_for += 1;
            return;
        }
        // The replies that were found without tables may not win, so the tables give the line.
        let query = Query { alpha: -INFINITE, beta: 1 - CERTAIN_WIN, depth: proved_at as i32 };
        let score = self.worker.search_move(&self.node, chosen, query, 0);
        let settled = &mut self.settled[0];
        (settled.line, self.steady_for) = (vec![chosen], 0);
        if !self.worker.aborted && score < query.beta {
            settled.score = score;
            settled.line.extend(self.worker.lines[1].iter().rev());
        }
    }
}
