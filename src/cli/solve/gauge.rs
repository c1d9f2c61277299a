//! The progress of long work whose end can only be guessed.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar};

use crate::cli::common::note;

/// Where standard error is a log, it gets a line this often.
const LOG_INTERVAL: Duration = Duration::from_secs(60);

pub(super) struct Gauge {
    title: String,
    line: ProgressBar,
    started: Instant,
    logged: Mutex<Instant>,
}

impl Gauge {
    pub fn new(title: String) -> Gauge {
        Gauge {
            title,
            line: ProgressBar::new_spinner(),
            started: Instant::now(),
            logged: Instant::now().into(),
        }
    }

    /// `share` is of the whole work, and `own_share` of what was left when this run began.
    pub fn show(&self, share: f64, own_share: f64) {
        let left =
            Duration::try_from_secs_f64(self.started.elapsed().as_secs_f64() * (1.0 / own_share - 1.0));
        // Beyond this the figure means nothing.
        let left = left.ok().filter(|_| own_share > 1e-9);
        let left = left
            .map_or("too early to say how long".into(), |left| format!("about {} left", HumanDuration(left)));
        let text = format!("{}: {:.3}% done, {left}", self.title, 100.0 * share);
        if !self.line.is_hidden() {
            self.line.set_message(text);
        } else if let Ok(mut logged) = self.logged.try_lock()
            && logged.elapsed() >= LOG_INTERVAL
        {
            *logged = Instant::now();
            note(text);
        }
    }
}

impl Drop for Gauge {
    fn drop(&mut self) {
        self.line.finish_and_clear();
    }
}
