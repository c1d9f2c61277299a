//! The stream that the engine's lines leave by.
//!
//! Every write wakes the front end, which takes longer than an early iteration. So the lines of a
//! search's first moments go out together.

use std::io::{BufWriter, Result, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::host::Output;
use crate::support::lock::lock;

/// Too short for anyone to see.
const FIRST_MOMENTS: Duration = Duration::from_millis(10);

pub(super) struct Outlet {
    stream: Mutex<BufWriter<Box<dyn Write + Send>>>,
    is_closed: AtomicBool,
}

impl Outlet {
    pub fn new(stream: impl Write + Send + 'static) -> Arc<Outlet> {
        Arc::new(Outlet { stream: Mutex::new(BufWriter::new(Box::new(stream))), is_closed: false.into() })
    }

    /// Sends each line at once, after any that are held.
    pub fn prompt(self: &Arc<Self>) -> Output {
        self.holding_until(Instant::now())
    }

    /// For a search that starts now. Its first lines wait for a later one, or for [`Outlet::flush`].
    pub fn for_search(self: &Arc<Self>) -> Output {
        self.holding_until(Instant::now() + FIRST_MOMENTS)
    }

    fn holding_until(self: &Arc<Self>, end: Instant) -> Output {
        let outlet = self.clone();
        Output::new(move |lines| {
            outlet.note(lock(&outlet.stream).write_all(format!("{lines}\n").as_bytes()));
            if Instant::now() >= end {
                outlet.flush();
            }
        })
    }

    pub fn flush(&self) {
        self.note(lock(&self.stream).flush());
    }

    fn note(&self, written: Result<()>) {
        self.is_closed.fetch_or(written.is_err(), Relaxed);
    }

    /// Whether a write has failed, so that nobody reads any more.
    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    struct Writes(mpsc::Sender<String>);

    impl Write for Writes {
        fn write(&mut self, bytes: &[u8]) -> Result<usize> {
            self.0.send(String::from_utf8_lossy(bytes).into()).map_err(std::io::Error::other)?;
            Ok(bytes.len())
        }

        fn flush(&mut self) -> Result<()> {
            Ok(())
        }
    }

    #[test]
    fn held_lines_leave_in_one_write_and_before_any_later_line() {
        let (sender, writes) = mpsc::channel();
        let outlet = Outlet::new(Writes(sender));
        let holding = outlet.holding_until(Instant::now() + Duration::from_secs(3600));
        ["a", "b"].into_iter().for_each(|line| holding.send(line));
        outlet.prompt().send("readyok");
        holding.send("c");
        outlet.flush();
        assert_eq!(writes.try_iter().collect::<Vec<_>>(), ["a\nb\nreadyok\n", "c\n"]);
        drop(writes);
        outlet.prompt().send("d");
        assert!(outlet.is_closed());
    }
}
