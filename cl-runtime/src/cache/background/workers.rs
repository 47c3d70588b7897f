//! The threads that compile and store, counted so that they can be waited for. They end when they run out of
//! work.

use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::backend::COMPILER_STACK;
use crate::sync::lock;

/// NVIDIA's compiler gains nothing from more, and the CPU drivers build one program at a time.
const MOST_PREFETCHERS: usize = 4;

type Job = Box<dyn FnOnce() + Send>;

struct State {
    threads: usize,
    /// How many of those threads take jobs from `prefetches`.
    prefetchers: usize,
    prefetches: VecDeque<Job>,
    /// How many callers are waiting for everything to be stored.
    waiters: usize,
}

static STATE: Mutex<State> =
    Mutex::new(State { threads: 0, prefetchers: 0, prefetches: VecDeque::new(), waiters: 0 });
static CHANGED: Condvar = Condvar::new();

thread_local!(pub(super) static IS_WORKER: Cell<bool> = const { Cell::new(false) });

/// One count in `threads`, given back even if the thread panics or never starts.
struct Counted;

impl Drop for Counted {
    fn drop(&mut self) {
        lock(&STATE).threads -= 1;
        CHANGED.notify_all();
    }
}

/// Returns false if there is no thread to be had.
pub(super) fn spawn(job: impl FnOnce() + Send + 'static) -> bool {
    lock(&STATE).threads += 1;
    let counted = Counted;
    let run = move || {
        let _counted = counted;
        IS_WORKER.set(true);
        job();
    };
    // PoCL runs its compiler on whichever thread asks for a program's binary.
    let builder = std::thread::Builder::new().name("cl-runtime cache".to_owned()).stack_size(COMPILER_STACK);
    builder.spawn(run).is_ok()
}

pub(super) fn prefetch(job: Job) {
    let mut state = lock(&STATE);
    state.prefetches.push_back(job);
    if state.prefetchers < MOST_PREFETCHERS {
        state.prefetchers += 1;
        drop(state);
        if !spawn(|| std::iter::from_fn(next_prefetch).for_each(|job| job())) {
            lock(&STATE).prefetchers -= 1;
        }
    }
}

/// A thread that gets `None` is no longer a prefetcher.
fn next_prefetch() -> Option<Job> {
    let mut state = lock(&STATE);
    let job = state.prefetches.pop_front();
    if job.is_none() {
        state.prefetchers -= 1;
        CHANGED.notify_all();
    }
    job
}

/// Whether stores should stop waiting for a better moment.
pub(in crate::cache) fn is_awaited() -> bool {
    lock(&STATE).waiters > 0
}

pub(super) fn wait_for_all(patience: Duration) {
    let mut state = lock(&STATE);
    state.waiters += 1;
    let waited = CHANGED.wait_timeout_while(state, patience, |state| state.threads > 0);
    waited.unwrap_or_else(PoisonError::into_inner).0.waiters -= 1;
}

#[cfg(unix)]
pub(super) fn wait_for_prefetches(patience: Duration) {
    drop(CHANGED.wait_timeout_while(lock(&STATE), patience, |state| state.prefetchers > 0));
}

/// For the end of the process: starts no more prefetches, and has stores go ahead at once.
#[cfg(unix)]
pub(super) fn wind_down() {
    let mut state = lock(&STATE);
    state.waiters += 1;
    // Dropping them could log, and this thread's logger may be gone.
    std::mem::forget(std::mem::take(&mut state.prefetches));
}
