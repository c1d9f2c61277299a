//! Time controls, and one side's clock.

use std::fmt;
use std::num::NonZeroU32;
use std::time::Duration;

use super::settings::seconds;

/// `[MOVES/][MINUTES:]SECONDS[+SECONDS]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TimeControl {
    /// After this many moves `base` is added again.
    pub moves: Option<NonZeroU32>,
    pub base: Duration,
    pub increment: Duration,
}

impl TimeControl {
    pub fn read(text: &str) -> Option<TimeControl> {
        let (moves, rest) = match text.split_once('/') {
            Some((moves, rest)) => (Some(moves.parse().ok()?), rest),
            None => (None, text),
        };
        let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
        let control = TimeControl { moves, base: clock_face(base)?, increment: seconds(increment)? };
        (!control.first_allowance().is_zero()).then_some(control)
    }

    /// A control of the form `0+1` would otherwise be lost before the first move.
    fn first_allowance(&self) -> Duration {
        if self.base.is_zero() { self.increment } else { self.base }
    }
}

/// `SECONDS` or `MINUTES:SECONDS`.
fn clock_face(text: &str) -> Option<Duration> {
    let Some((minutes, rest)) = text.split_once(':') else { return seconds(text) };
    Some(Duration::from_secs(60 * u64::from(minutes.parse::<u16>().ok()?)) + seconds(rest)?)
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(moves) = self.moves {
            write!(f, "{moves}/")?;
        }
        write!(f, "{}+{}", self.base.as_secs_f64(), self.increment.as_secs_f64())
    }
}

/// Kept in nanoseconds; only what an engine is told is rounded down to milliseconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    pub control: TimeControl,
    pub left: Duration,
    moves_made: u32,
}

impl Clock {
    pub fn new(control: TimeControl) -> Clock {
        Clock { control, left: control.first_allowance(), moves_made: 0 }
    }

    pub fn moves_to_go(&self) -> Option<u32> {
        self.control.moves.map(|moves| moves.get() - self.moves_made % moves)
    }

    /// Charges a move. Time taken from the margin is forgiven.
    pub fn charge(&mut self, used: Duration) {
        self.left = self.left.saturating_sub(used) + self.control.increment;
        if self.moves_to_go() == Some(1) {
            self.left += self.control.base;
        }
        self.moves_made += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fractions_of_a_millisecond_add_up() {
        let mut clock = Clock::new(TimeControl::read("0.1+0.001").unwrap());
        (0..100).for_each(|_| clock.charge(Duration::from_micros(1400)));
        assert_eq!(clock.left, Duration::from_millis(60));
    }

    #[test]
    fn a_new_period_adds_the_base_time() {
        let mut clock = Clock::new(TimeControl::read("2/10").unwrap());
        let mut after_a_move = || {
            clock.charge(Duration::from_secs(3));
            (clock.left.as_secs(), clock.moves_to_go())
        };
        assert_eq!([after_a_move(), after_a_move()], [(7, Some(1)), (14, Some(2))]);
    }

    #[test]
    fn minutes_are_another_way_to_write_seconds() {
        let written = |text| TimeControl::read(text).unwrap().to_string();
        assert_eq!(["1:00+1", "40/2:30", "0:01.5"].map(written), ["60+1", "40/150+0", "1.5+0"]);
    }

    #[test]
    fn impossible_controls_are_refused() {
        for text in [
            "", "0", "0+0", "-1", "0/5", "nan", "inf", "1e300", "1+", "1+2+3", "a/1", "0:00", ":5", "1:",
            "-1:5", "1:2:3",
        ] {
            assert_eq!(TimeControl::read(text), None, "{text}");
        }
    }
}
