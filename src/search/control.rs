//! The signals between a running search and whoever started it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// What a search needs from its surroundings. The default suits any system with a clock and
/// threads; WebAssembly has neither, and a page gives its own functions.
#[derive(Clone, Copy, Debug)]
pub struct Platform {
    /// The time since any fixed moment.
    pub clock: fn() -> Duration,
    /// Called by the search every few thousand positions, so that a program without a second thread
    /// can stop it.
    pub poll: fn(&Control),
}

impl Default for Platform {
    fn default() -> Platform {
        Platform { clock: system_clock, poll: |_| {} }
    }
}

/// In a browser, reading the system's clock would panic, so there time stands still.
fn system_clock() -> Duration {
    static START: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        return Duration::ZERO;
    }
    START.get_or_init(std::time::Instant::now).elapsed()
}

/// Stands for the start of our clock while the search is on the opponent's time.
const PONDERING: u64 = u64::MAX;

/// Stops a search from another thread, or from its progress callback. Make one for each search:
/// its time limits run from that moment.
#[derive(Debug)]
pub struct Control {
    platform: Platform,
    started: Duration,
    stopped: AtomicBool,
    /// The microseconds after `started` at which our own clock began to run.
    clock_started: AtomicU64,
}

impl Default for Control {
    fn default() -> Control {
        Control::new()
    }
}

impl Control {
    /// A control for a search that starts now.
    pub fn new() -> Control {
        Control::on(Platform::default())
    }

    /// As [`Control::new`], with a clock of the caller's own.
    pub fn on(platform: Platform) -> Control {
        Control { platform, started: (platform.clock)(), stopped: false.into(), clock_started: 0.into() }
    }

    /// Makes it a search on the opponent's time: no time limit applies until [`Control::ponder_hit`].
    #[must_use]
    pub fn pondering(self) -> Control {
        Control { clock_started: PONDERING.into(), ..self }
    }

    /// Ends the search, which then returns its best move so far.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// The opponent played the expected move, so our clock runs from now.
    pub fn ponder_hit(&self) {
        let _ = self.clock_started.compare_exchange(
            PONDERING,
            self.elapsed().as_micros() as u64,
            Relaxed,
            Relaxed,
        );
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// Gives the platform its chance to stop the search, and tells whether it is stopped.
    pub(crate) fn poll(&self) -> bool {
        (self.platform.poll)(self);
        self.is_stopped()
    }

    pub(crate) fn is_pondering(&self) -> bool {
        self.clock_started.load(Relaxed) == PONDERING
    }

    pub(crate) fn elapsed(&self) -> Duration {
        (self.platform.clock)().saturating_sub(self.started)
    }

    /// The time used on our own clock, or `None` while pondering.
    pub(super) fn on_the_clock(&self) -> Option<Duration> {
        let since = self.clock_started.load(Relaxed);
        (since != PONDERING).then(|| self.elapsed().saturating_sub(Duration::from_micros(since)))
    }
}
