//! Locks that outlast a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic on another thread is reported where it happened, so it need not spread through a lock.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
