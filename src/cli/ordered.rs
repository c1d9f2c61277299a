//! Work on a stream of items in parallel, with the results in the items' order.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Condvar, Mutex, PoisonError};

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::ThreadPool;

use crate::support::lock::lock;
use crate::support::progress;

/// How many items, for each thread, may be read ahead of one that is slow.
const WINDOW: usize = 32;

/// A progress bar over the items of a file. They are counted first, if anyone will see the bar and
/// the file can be read twice.
pub(super) fn bar_for(path: &Path, unit: &str, count: impl FnOnce() -> Result<usize>) -> Result<ProgressBar> {
    let bar = progress::bar(0, unit);
    if !bar.is_hidden() && path.is_file() {
        bar.set_length(count()? as u64);
    }
    Ok(bar)
}

struct Queue<R, D> {
    /// The results that wait for an earlier one.
    waiting: BTreeMap<usize, R>,
    delivered: usize,
    deliver: D,
    status: Result<()>,
}

/// Calls `deliver` with each result as soon as it and those before it are done, even while the
/// next item is still being waited for. An error from `deliver` ends the work.
pub(super) fn map<T: Send, R: Send>(
    pool: &ThreadPool,
    bar: &ProgressBar,
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
    deliver: impl FnMut(R) -> Result<()> + Send,
) -> Result<()> {
    let queue = Mutex::new(Queue { waiting: BTreeMap::new(), delivered: 0, deliver, status: Ok(()) });
    let (moved_on, window) = (Condvar::new(), WINDOW * pool.current_num_threads());
    let run = |place: usize, item: T| {
        if lock(&queue).status.is_ok() {
            let result = work(item);
            let queue = &mut *lock(&queue);
            queue.waiting.insert(place, result);
            while let Some(result) = queue.waiting.remove(&queue.delivered).filter(|_| queue.status.is_ok()) {
                queue.status = bar.suspend(|| (queue.deliver)(result));
                queue.delivered += 1;
            }
            bar.inc(1);
        }
        moved_on.notify_all();
    };
    pool.in_place_scope_fifo(|scope| {
        for (place, item) in items.enumerate() {
            bar.set_length(bar.length().unwrap_or(0).max(place as u64 + 1));
            let run = &run;
            scope.spawn_fifo(move |_| run(place, item));
            let is_far_ahead =
                |queue: &mut Queue<_, _>| queue.status.is_ok() && place >= queue.delivered + window;
            if moved_on.wait_while(lock(&queue), is_far_ahead).is_ok_and(|queue| queue.status.is_err()) {
                break;
            }
        }
    });
    bar.finish_and_clear();
    queue.into_inner().unwrap_or_else(PoisonError::into_inner).status
}
