//! What the draw rules remember about one board. Vigman has two boards, and so two lanes.

use std::collections::HashMap;

use super::board::Board;
use super::draws::MoveCounts;
use super::judge::Rules;
use super::outcome::Outcome;

/// How the rules see one position of a game.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Standing {
    key: u64,
    pub counts: MoveCounts,
    pub outcome: Option<Outcome>,
    /// Whether any position that can still come again has stood twice.
    pub has_repeated: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Lane {
    pub now: Standing,
    earlier: Vec<Standing>,
    /// How often each position has stood, the current one included.
    times: HashMap<u64, u32>,
}

impl Lane {
    pub fn new<B: Board>(board: &B, rules: Rules) -> Lane {
        let outcome = rules.judge(board, MoveCounts::default(), 1);
        let now = Standing { key: board.key(), outcome, ..Standing::default() };
        Lane { now, earlier: Vec::new(), times: HashMap::from([(now.key, 1)]) }
    }

    /// How often the position with this key has stood so far.
    pub fn times(&self, key: u64) -> u32 {
        self.times.get(&key).copied().unwrap_or(0)
    }

    /// Where a legal move would lead from `board`, which is the current position or one ply on.
    pub fn foresee<B: Board>(&self, board: &B, from: &Standing, mv: B::Move, rules: Rules) -> (B, Standing) {
        let next = board.play(mv);
        let (key, counts) = (next.key(), from.counts.after(board, mv, &next).capped());
        let times = self.times(key) + 1;
        let has_repeated = times > 1 || from.has_repeated && counts.reversible_plies::<B>() > 0;
        (next, Standing { key, counts, outcome: rules.judge(&next, counts, times), has_repeated })
    }

    /// Plays a legal move and judges the position that it leads to.
    pub fn play<B: Board>(&mut self, board: &B, mv: B::Move, rules: Rules) -> B {
        let (next, standing) = self.foresee(board, &self.now, mv, rules);
        *self.times.entry(standing.key).or_default() += 1;
        self.earlier.push(std::mem::replace(&mut self.now, standing));
        next
    }

    pub fn undo(&mut self) {
        if let Some(before) = self.earlier.pop() {
            self.times.entry(self.now.key).and_modify(|times| *times -= 1);
            self.now = before;
        }
    }
}
