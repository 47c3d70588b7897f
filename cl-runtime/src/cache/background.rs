//! Threads that compile and store off the launch path, and the wait for them at exit.
//!
//! A compiler that runs while the process's C++ statics are destroyed crashes. The main thread's thread-local
//! destructors run before any of those, so the wait is one. An `atexit` handler backs it up for programs whose
//! main thread never came here; it precedes only the statics made before it, so it is registered again each
//! time that a compiler may have made more.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};

use crate::sync::lock;

/// NVIDIA's compiler gains nothing from more, and the CPU drivers build one program at a time.
const MOST_PREFETCHERS: usize = 4;

type Job = Box<dyn FnOnce() + Send>;

struct State {
    threads: usize,
    prefetchers: usize,
    prefetches: VecDeque<Job>,
    /// How many callers are waiting for everything to be stored.
    waiters: usize,
}

static STATE: Mutex<State> =
    Mutex::new(State { threads: 0, prefetchers: 0, prefetches: VecDeque::new(), waiters: 0 });
static CHANGED: Condvar = Condvar::new();
/// A forked child has the counts above, but none of the threads.
static PROCESS: AtomicU32 = AtomicU32::new(0);

struct Counted;

impl Drop for Counted {
    fn drop(&mut self) {
        lock(&STATE).threads -= 1;
        CHANGED.notify_all();
    }
}

/// Runs `job` on a thread that the process waits for at exit. Returns false if there is no thread to be had.
pub(super) fn spawn(job: impl FnOnce() + Send + 'static) -> bool {
    lock(&STATE).threads += 1;
    let counted = Counted;
    guard_exit();
    let run = move || {
        let _counted = counted;
        job();
    };
    std::thread::Builder::new().name("cl-runtime cache".to_owned()).spawn(run).is_ok()
}

/// Queues a build that nobody waits for yet. Those not started by the time of exit are dropped.
pub(crate) fn prefetch(job: impl FnOnce() + Send + 'static) {
    _ = THREAD_GUARD.try_with(|_| ());
    let mut state = lock(&STATE);
    state.prefetches.push_back(Box::new(job));
    if state.prefetchers < MOST_PREFETCHERS {
        state.prefetchers += 1;
        drop(state);
        if !spawn(|| std::iter::from_fn(next_prefetch).for_each(|job| job())) {
            lock(&STATE).prefetchers -= 1;
        }
    }
}

fn next_prefetch() -> Option<Job> {
    let mut state = lock(&STATE);
    let job = state.prefetches.pop_front();
    state.prefetchers -= usize::from(job.is_none());
    CHANGED.notify_all();
    job
}

/// Whether stores should stop waiting for a better moment.
pub(super) fn is_awaited() -> bool {
    lock(&STATE).waiters > 0
}

/// Waits until every prefetch is built and every program is stored.
pub(crate) fn settle() {
    let mut state = lock(&STATE);
    state.waiters += 1;
    CHANGED.wait_while(state, |state| state.threads > 0).unwrap_or_else(PoisonError::into_inner).waiters -= 1;
}

/// Call when a compiler has run, or a kernel for the first time.
pub(crate) fn guard_exit() {
    if lock(&STATE).threads == 0 {
        return;
    }
    PROCESS.store(std::process::id(), Ordering::Relaxed);
    if is_main_thread() {
        _ = THREAD_GUARD.try_with(|_| ());
    }
    // SAFETY: the handler is a plain function that only waits.
    unsafe { libc::atexit(before_exit) };
}

extern "C" fn before_exit() {
    if PROCESS.load(Ordering::Relaxed) == std::process::id() {
        let unstarted = std::mem::take(&mut lock(&STATE).prefetches);
        // Dropping them could log, and this thread's logger may be gone.
        std::mem::forget(unstarted);
        settle();
    }
}

fn is_main_thread() -> bool {
    std::thread::current().name() == Some("main")
}

struct ThreadGuard {
    is_main: bool,
}

thread_local! {
    static THREAD_GUARD: ThreadGuard = ThreadGuard { is_main: is_main_thread() };
}

impl Drop for ThreadGuard {
    fn drop(&mut self) {
        if self.is_main {
            before_exit();
        } else if PROCESS.load(Ordering::Relaxed) == std::process::id() {
            // The process may end as soon as this thread is joined.
            drop(CHANGED.wait_while(lock(&STATE), |state| state.prefetchers > 0));
        }
    }
}
