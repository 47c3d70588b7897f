//! Work off the launch path, and how it ends with the process.
//!
//! On Unix, `exit` destroys a driver's C++ statics while other threads run on, so a compiler at work crashes.
//! There the exit waits first, for a bounded time.
//!
//! On Windows it must not. Exit handlers run under the C runtime's exit lock and thread-local destructors
//! under the loader's lock, and a compiler needs both, so waiting for one is a deadlock. Nor is there a need:
//! Windows stops all other threads before it unloads a driver. So there nothing is registered and nothing
//! waits, and only work that may be lost, a prefetch, runs in the background.

#[cfg(unix)]
mod exit;
mod workers;

#[cfg(unix)]
pub(crate) use exit::guard_exit;
pub(super) use workers::is_awaited;

use crate::backend;

/// Whether the end of the process waits for background work.
pub(super) const EXIT_WAITS: bool = cfg!(unix);

#[cfg(not(unix))]
pub(crate) fn guard_exit() {}

/// Runs `job` on a thread of its own. If there is no thread to be had, the job is dropped.
pub(super) fn spawn(job: impl FnOnce() + Send + 'static) {
    guard_exit();
    workers::spawn(job);
}

/// Queues a build that nobody waits for yet. Those not started by the time of exit are dropped.
pub(crate) fn prefetch(job: impl FnOnce() + Send + 'static) {
    if backend::is_forked() {
        return;
    }
    guard_exit();
    workers::prefetch(Box::new(job));
}

/// Waits until every prefetch is built and every program is stored.
pub(crate) fn settle() {
    // A forked child has its parent's count of threads, but none of the threads.
    if !backend::is_forked() {
        workers::wait_for_all(std::time::Duration::MAX);
    }
}
