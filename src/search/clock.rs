//! How much of the clock one move may take.

use std::time::Duration;

use super::limits::{Clock, Limits};
use super::params::Params;
use super::score::Score;

/// How the iterations so far have gone.
#[derive(Default)]
pub(super) struct Trend {
    /// The scores of the last three iterations, the latest first.
    scores: [Option<Score>; 3],
    /// The iterations for which the best move has stayed the same.
    steady_for: u32,
}

impl Trend {
    pub fn add(&mut self, score: Score, steady_for: u32) {
        self.scores.rotate_right(1);
        (self.scores[0], self.steady_for) = (Some(score), steady_for);
    }

    /// The per cent of the usual time that the move deserves: more while the best move is changing
    /// or the score is falling. Scores swing with the parity of the depth, so like is compared with like.
    fn interest(&self, params: &Params) -> u32 {
        let fall =
            self.scores[2].zip(self.scores[0]).map_or(0, |(before, now)| (before - now).clamp(-10, 40));
        let doubt = params.time_doubt * (4 - self.steady_for.min(8) as i32) / 4;
        ((100 + doubt) * (100 + params.time_fall * fall / 40) / 100).max(10) as u32
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Budget {
    /// No iteration starts after this.
    target: Option<Duration>,
    /// The search is cut off here, even in an iteration.
    pub deadline: Option<Duration>,
    params: Params,
}

impl Budget {
    pub fn new(limits: &Limits, params: &Params) -> Budget {
        let shares = limits.clock.map(|clock| shares(clock, limits.overhead, params));
        let deadline = shares.map(|(_, most)| most).into_iter().chain(limits.move_time).min();
        Budget { target: shares.map(|(target, _)| target), deadline, params: *params }
    }

    /// Whether to stop between iterations.
    pub fn is_spent(&self, elapsed: Duration, trend: &Trend) -> bool {
        self.target
            .is_some_and(|target| elapsed >= (target / 100).saturating_mul(trend.interest(&self.params)))
    }
}

/// The target and the deadline.
fn shares(clock: Clock, overhead: Duration, params: &Params) -> (Duration, Duration) {
    let available = clock.remaining.saturating_sub(overhead);
    // Without an increment the clock must last however long the game goes on.
    let expected = params.moves_ahead as u32 * if clock.increment.is_zero() { 2 } else { 1 };
    let moves = clock.moves_to_go.map_or(expected, |moves| moves.clamp(1, expected) + 1);
    let target = (available / moves).saturating_add(clock.increment / 2);
    let most = available / 5 * if clock.moves_to_go == Some(1) { 4 } else { 3 };
    (target.min(most), target.saturating_mul(4).min(most))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;

    #[test]
    fn no_deadline_reaches_into_the_overhead() {
        let millis = Duration::from_millis;
        for remaining in [0, 1, 30, 31, 200, 60_000, u64::MAX] {
            for increment in [0, 2, 100_000, u64::MAX] {
                for moves_to_go in [None, Some(0), Some(1), Some(40), Some(u32::MAX)] {
                    let clock =
                        Clock { remaining: millis(remaining), increment: millis(increment), moves_to_go };
                    let (target, deadline) = shares(clock, millis(30), &Params::of(Variant::Russian));
                    assert!(
                        target <= deadline && deadline <= millis(remaining.saturating_sub(30)),
                        "{clock:?}"
                    );
                }
            }
        }
    }
}
