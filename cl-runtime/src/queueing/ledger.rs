//! The faults that have been read from one queue's log, and who has heard of each.
//!
//! A fault is *due* to the first wait on its queue, and to the next wait of the thread that made the launch.
//! Reads of memory have a rule of their own, in `suspects`. A fault that no call ever returns goes to
//! standard error, as the panic of a thread that nobody joins does.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::launch_set::LaunchSet;
use crate::backend::is_forked;
use crate::error::Error;
use crate::sync::{lock, thread_number};

/// Beyond this many faults, the oldest are merged into one that stands for all the launches between them.
const MOST_FAULTS: usize = 256;

/// Every fault of the process that something still refers to, for the report at exit.
static LIVE: Mutex<Vec<Weak<FaultedLaunch>>> = Mutex::new(Vec::new());

pub(super) struct FaultedLaunch {
    /// One launch, unless so many faulted that they could not be kept apart.
    launches: RangeInclusive<u64>,
    pub error: Error,
    audience: Mutex<Audience>,
}

/// Threads are given by their numbers.
#[derive(Clone, Default)]
struct Audience {
    /// Whether some call has returned this fault, or an earlier one in its place.
    is_announced: bool,
    /// The thread that made the launch, until one of its waits has failed.
    owed: Vec<usize>,
    /// The threads that know which results this fault has spoiled.
    informed: Vec<usize>,
    /// Whether the host has read some of those results.
    is_read: bool,
    /// Whether it is of no further interest to anybody.
    is_dismissed: bool,
}

impl FaultedLaunch {
    fn new(launches: RangeInclusive<u64>, error: Error, audience: Audience) -> Arc<Self> {
        let fault = Arc::new(Self { launches, error, audience: Mutex::new(audience) });
        let mut live = lock(&LIVE);
        if live.len() == live.capacity() {
            live.retain(|other| other.strong_count() > 0);
        }
        live.push(Arc::downgrade(&fault));
        fault
    }

    pub fn is_announced(&self) -> bool {
        lock(&self.audience).is_announced
    }

    pub fn is_due_to_this_thread(&self) -> bool {
        let audience = lock(&self.audience);
        !audience.is_announced || audience.owed.contains(&thread_number())
    }

    pub fn is_news_to_this_thread(&self) -> bool {
        let audience = lock(&self.audience);
        !audience.is_dismissed && !audience.informed.contains(&thread_number())
    }

    /// Whether it still passes from a command's inputs to its outputs. If that never ended, one spoiled
    /// intermediate buffer would spoil every later result, although good launches have long since rewritten
    /// it.
    pub fn spreads(&self) -> bool {
        let audience = lock(&self.audience);
        !audience.is_read && !audience.is_dismissed
    }

    /// Call when a wait on this thread returns this fault, or another in its place.
    pub fn announce(&self) {
        let mut audience = lock(&self.audience);
        audience.is_announced = true;
        audience.owed.retain(|thread| *thread != thread_number());
    }

    pub fn inform_this_thread(&self) {
        self.announce();
        if self.is_news_to_this_thread() {
            lock(&self.audience).informed.push(thread_number());
        }
    }

    pub fn note_read(&self) {
        lock(&self.audience).is_read = true;
    }

    fn report_if_unannounced(&self) -> bool {
        let is_new = !std::mem::replace(&mut lock(&self.audience).is_announced, true);
        if is_new {
            // A test's harness captures `eprintln!`, which is why it is used although a broken pipe makes it
            // panic.
            let line = format!("a kernel faulted, and no call returned that: {}", self.error);
            _ = std::panic::catch_unwind(|| eprintln!("{line}"));
        }
        is_new
    }

    /// One fault in place of two, which tells everybody whom either would have told.
    fn merged(&self, later: &Self) -> Arc<Self> {
        let [first, second] = [self, later].map(|fault| {
            let mut audience = lock(&fault.audience);
            let before = audience.clone();
            audience.is_announced = true;
            before
        });
        let error = if first.is_announced && !second.is_announced { &later.error } else { &self.error };
        let mut owed = [first.owed, second.owed].concat();
        owed.sort_unstable();
        owed.dedup();
        let audience = Audience {
            is_announced: first.is_announced && second.is_announced,
            owed,
            informed: first.informed.into_iter().filter(|thread| second.informed.contains(thread)).collect(),
            is_read: first.is_read && second.is_read,
            is_dismissed: first.is_dismissed && second.is_dismissed,
        };
        Self::new(*self.launches.start()..=*later.launches.end(), error.clone(), audience)
    }
}

impl Drop for FaultedLaunch {
    fn drop(&mut self) {
        if !is_forked() && self.report_if_unannounced() {
            tracing::error!(fault = %self.error, "a kernel faulted, and no call returned that");
        }
    }
}

/// For the end of the process, where nothing more is dropped.
#[cfg(unix)]
pub(crate) fn report_unannounced_faults() {
    let live: Vec<_> = lock(&LIVE).iter().filter_map(Weak::upgrade).collect();
    live.iter().for_each(|fault| _ = fault.report_if_unannounced());
}

#[derive(Default)]
pub(super) struct Ledger {
    /// In the order of their launches.
    faults: Mutex<VecDeque<Arc<FaultedLaunch>>>,
    /// The last launch that faulted, or 0. It spares good launches the lock.
    last_faulted: AtomicU64,
}

impl Ledger {
    /// `launchers` are the threads that may have made the launch.
    pub fn add(&self, launches: RangeInclusive<u64>, error: Error, launchers: Vec<usize>) {
        let (mut faults, last) = (lock(&self.faults), *launches.end());
        let audience = Audience { owed: launchers, ..Audience::default() };
        faults.push_back(FaultedLaunch::new(launches, error, audience));
        if faults.len() > MOST_FAULTS {
            faults[1] = faults[0].merged(&faults[1]);
            faults.pop_front();
        }
        self.last_faulted.store(last, Ordering::Release);
    }

    /// The faults of these launches, earliest first.
    pub fn among(&self, launches: &LaunchSet) -> Vec<Arc<FaultedLaunch>> {
        if self.last_faulted.load(Ordering::Acquire) < launches.oldest() {
            return Vec::new();
        }
        lock(&self.faults).iter().filter(|fault| launches.has_any_of(&fault.launches)).cloned().collect()
    }

    /// Keeps every fault so far from being returned or reported.
    pub fn dismiss_all(&self) {
        for fault in lock(&self.faults).drain(..) {
            *lock(&fault.audience) =
                Audience { is_announced: true, is_dismissed: true, ..Audience::default() };
        }
    }
}
