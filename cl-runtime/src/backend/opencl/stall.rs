//! Refuses the calls that would never return, because a kernel that was given up on still holds the driver.
//!
//! Oclgrind runs a kernel inside the call that waits for it, which keeps every other call out. NVIDIA's
//! driver makes some calls wait for whatever runs on the device. A call does not say which device it is for,
//! so all are refused.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, Weak};

use crate::error::{Error, Result};
use crate::sync::lock;

/// Whether `ABANDONED` has ever been set, which spares all other processes the lock.
static HAS_STALLED: AtomicBool = AtomicBool::new(false);

/// The wait that was last given up on.
static ABANDONED: Mutex<Option<(Weak<()>, Error)>> = Mutex::new(None);

/// Has every call fail with `error` for as long as `waiter` lives.
pub(super) fn refuse_calls_during(waiter: Weak<()>, error: Error) {
    *lock(&ABANDONED) = Some((waiter, error));
    HAS_STALLED.store(true, Ordering::Release);
}

#[inline]
pub(super) fn check_call_will_return() -> Result<()> {
    if HAS_STALLED.load(Ordering::Acquire) { check_abandoned_wait() } else { Ok(()) }
}

#[cold]
fn check_abandoned_wait() -> Result<()> {
    match &*lock(&ABANDONED) {
        Some((waiter, error)) if waiter.strong_count() > 0 => Err(error.clone()),
        _ => Ok(()),
    }
}
