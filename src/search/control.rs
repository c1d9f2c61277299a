//! The signals between a running search and the thread that started it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub(crate) struct Control {
    started: Instant,
    stopped: AtomicBool,
    /// When our clock began to run; `None` while the search is on the opponent's time.
    clock_started: Mutex<Option<Instant>>,
    changed: Condvar,
}

impl Control {
    pub fn new(pondering: bool) -> Control {
        let started = Instant::now();
        let clock_started = Mutex::new((!pondering).then_some(started));
        Control { started, stopped: AtomicBool::new(false), clock_started, changed: Condvar::new() }
    }

    fn clock(&self) -> MutexGuard<'_, Option<Instant>> {
        self.clock_started.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stop(&self) {
        let _waiters_are_asleep_or_will_see_it = self.clock();
        self.stopped.store(true, Relaxed);
        self.changed.notify_all();
    }

    /// The opponent played the expected move, so our clock runs from now.
    pub fn ponder_hit(&self) {
        self.clock().get_or_insert_with(Instant::now);
        self.changed.notify_all();
    }

    pub fn stop_flag(&self) -> &AtomicBool {
        &self.stopped
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    pub fn is_pondering(&self) -> bool {
        self.clock().is_none()
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The time used on our own clock, or `None` while pondering.
    pub(super) fn on_the_clock(&self) -> Option<Duration> {
        self.clock().map(|since| since.elapsed())
    }

    /// Waits until the move may be given: after a stop, or unless `infinite` after a ponder hit.
    pub fn wait_for_release(&self, infinite: bool) {
        drop(
            self.changed
                .wait_while(self.clock(), |clock| !self.is_stopped() && (infinite || clock.is_none())),
        );
    }
}
