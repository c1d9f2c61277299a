//! How much of the clock one move may take.

use std::time::Duration;

use super::limits::{Clock, Limits};
use super::params::Params;
use super::score::Score;

/// Stays on the clock whatever lag is declared, since any machine can pause for a moment.
const LEAST_RESERVE: Duration = Duration::from_millis(30);
/// The moves whose lag a clock must be able to pay when it has to last for the whole game.
const LONG_GAME: u32 = 160;
/// When lag has a claim on all that is left, a move still gets this share of it, and is not blind.
const LEAST_SHARE: u32 = 500;
/// No move takes more than this many times its target.
const OVERRUN: u32 = 5;
/// A larger change of score between iterations earns no more time.
const LARGEST_SWING: Score = 40;
/// The best move's rivals usually take this per cent of the nodes.
const USUAL_RIVALRY: i32 = 30;

/// Roughly what one thread searches.
const NODES_A_MICROSECOND: u64 = 8;

/// How the iterations so far have gone.
#[derive(Default)]
pub(super) struct Trend {
    /// The scores of the last three iterations, the latest first.
    scores: [Option<Score>; 3],
    /// The iterations for which the best move has stayed the same.
    steady_for: u32,
    /// The per cent of the nodes that have gone to other moves.
    rivalry: u32,
}

impl Trend {
    pub fn add(&mut self, score: Score, steady_for: u32, rivalry: u32) {
        self.scores.rotate_right(1);
        (self.scores[0], self.steady_for, self.rivalry) = (Some(score), steady_for, rivalry);
    }

    /// The per cent of the usual time that the move deserves: more while the best move is changing,
    /// the score is swinging either way, or the other moves are hard to refute.
    fn interest(&self, params: &Params) -> u32 {
        let [now, earlier @ ..] = self.scores;
        let swings = earlier.into_iter().filter_map(|before| Some((before? - now?).abs()));
        let swing = swings.max().unwrap_or(0).min(LARGEST_SWING);
        let doubt = params.time_doubt * (4 - self.steady_for.min(8) as i32) / 4;
        let rivals = params.time_rivals * (self.rivalry as i32 - USUAL_RIVALRY) / 100;
        let extras = [doubt, params.time_swing * swing / LARGEST_SWING, rivals];
        extras.into_iter().fold(100, |interest, extra| interest * (100 + extra) / 100).max(10) as u32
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

    /// Roughly the nodes that there is time for.
    pub fn nodes(&self, threads: usize) -> Option<u64> {
        let time = self.target.into_iter().chain(self.deadline).min()?;
        u64::try_from(time.as_micros()).ok()?.checked_mul(NODES_A_MICROSECOND * threads as u64)
    }

    /// Whether to stop between iterations.
    pub fn is_spent(&self, elapsed: Duration, trend: &Trend) -> bool {
        self.target
            .is_some_and(|target| elapsed >= (target / 100).saturating_mul(trend.interest(&self.params)))
    }
}

/// The target and the deadline.
fn shares(clock: Clock, overhead: Duration, params: &Params) -> (Duration, Duration) {
    // Lag is paid on every move: from the increment as far as that goes, and else from the clock.
    let (gain, drain) = (clock.increment.saturating_sub(overhead), overhead.saturating_sub(clock.increment));
    let usable = clock.remaining.saturating_sub(overhead.max(LEAST_RESERVE));
    let later_moves = clock.moves_to_go.unwrap_or(LONG_GAME).saturating_sub(1);
    let available = usable.saturating_sub(drain.saturating_mul(later_moves));
    // Without an increment the clock must last however long the game goes on.
    let runs_down = clock.increment.is_zero() || !drain.is_zero();
    let expected = params.moves_ahead as u32 * if runs_down { 2 } else { 1 };
    let moves = clock.moves_to_go.map_or(expected, |moves| moves.clamp(1, expected) + 1);
    let target = (available / moves).saturating_add(gain / 2);
    let most = available / 5 * if clock.moves_to_go == Some(1) { 4 } else { 3 };
    let least = if clock.moves_to_go.is_none() { usable / LEAST_SHARE } else { Duration::ZERO };
    (target.min(most).max(least), target.saturating_mul(OVERRUN).min(most).max(least))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;

    /// The moves made before the flag falls, up to 1000, if each lags as declared and takes its
    /// target or, in the worst case, its deadline.
    fn moves_made(start: Clock, lag: Duration, is_worst: bool) -> u32 {
        let mut clock = start;
        for made in 0..1000 {
            let (target, deadline) = shares(clock, lag, &Params::of(Variant::Russian));
            let spent = lag + if is_worst { deadline } else { target };
            let Some(left) = clock.remaining.checked_sub(spent) else { return made };
            clock.remaining = left + clock.increment;
            clock.moves_to_go = clock.moves_to_go.map(|moves| moves - 1);
            if clock.moves_to_go == Some(0) {
                clock = Clock { remaining: clock.remaining + start.remaining, ..start };
            }
        }
        1000
    }

    fn clock(remaining: u64, increment: u64, moves_to_go: Option<u32>) -> Clock {
        let [remaining, increment] = [remaining, increment].map(Duration::from_millis);
        Clock { remaining, increment, moves_to_go }
    }

    #[test]
    fn a_score_that_swings_either_way_gets_more_time() {
        let interest = |scores: [Score; 3]| {
            let mut trend = Trend::default();
            scores.into_iter().for_each(|score| trend.add(score, 4, USUAL_RIVALRY as u32));
            trend.interest(&Params::of(Variant::Russian))
        };
        let swinging = [[0, 0, 50], [0, 0, -50], [0, 50, 0], [-900, 0, 0]].map(interest);
        assert_eq!((interest([30; 3]), swinging), (100, [200; 4]));
    }

    #[test]
    fn a_move_gets_less_time_the_sooner_its_rivals_are_refuted() {
        let interest = |rivalry| {
            Trend { rivalry, steady_for: 4, ..Trend::default() }.interest(&Params::of(Variant::Russian))
        };
        assert_eq!([0, 30, 80].map(interest), [58, 100, 170]);
    }

    #[test]
    fn a_long_game_is_not_lost_to_the_declared_lag() {
        for (remaining, increment, lag) in
            [(5000, 0, 20), (1000, 0, 2), (60_000, 0, 100), (180_000, 0, 500), (10_000, 10, 50)]
        {
            let made = |is_worst| {
                moves_made(clock(remaining, increment, None), Duration::from_millis(lag), is_worst)
            };
            assert!(made(true) >= 150 && made(false) >= 170, "{remaining}: {} {}", made(true), made(false));
        }
    }

    #[test]
    fn a_clock_that_is_refilled_never_runs_out() {
        for clock in [
            clock(200, 20, None),
            clock(1000, 100, None),
            clock(900, 0, Some(40)),
            clock(60_000, 5, Some(200)),
        ] {
            assert_eq!(moves_made(clock, Duration::from_millis(20), true), 1000, "{clock:?}");
        }
    }

    #[test]
    fn the_time_that_lag_does_not_need_is_used() {
        let target =
            |clock| shares(clock, Duration::from_millis(20), &Params::of(Variant::Russian)).0.as_millis();
        assert!(target(clock(5000, 0, None)) >= 70 && target(clock(5000, 20, None)) >= 400);
        assert!(target(clock(2000, 0, None)) >= 3);
    }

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
