//! What it takes to use Oclgrind from several threads.
//!
//! It is not thread-safe, so once it is among the platforms every call takes a turn. And its check for
//! uninitialised values keeps a pool for each thread, which creating a context opens and destroying one closes.
//! A write, copy or fill on a thread with no pool crashes. So each thread creates a context, and none is destroyed.

use std::cell::Cell;
use std::ptr::{null, null_mut};
use std::sync::{Mutex, MutexGuard, OnceLock};

use super::loader::{DeviceId, api};
use crate::sync::lock;

static DEVICE: OnceLock<DeviceId> = OnceLock::new();

pub(super) fn start_taking_turns(id: DeviceId) {
    _ = DEVICE.set(id);
}

thread_local!(static HAS_TURN: Cell<bool> = const { Cell::new(false) });

pub(super) struct Turn {
    _guard: MutexGuard<'static, ()>,
}

impl Drop for Turn {
    fn drop(&mut self) {
        HAS_TURN.set(false);
    }
}

/// Hold the result during every call into OpenCL, or over several that nothing may come between.
#[inline]
pub(super) fn turn() -> Option<Turn> {
    DEVICE.get().and_then(take_turn)
}

#[cold]
fn take_turn(id: &DeviceId) -> Option<Turn> {
    static TURN: Mutex<()> = Mutex::new(());
    thread_local!(static HAS_POOL: Cell<bool> = const { Cell::new(false) });
    if HAS_TURN.replace(true) {
        return None;
    }
    let turn = Turn { _guard: lock(&TURN) };
    if let (false, Ok(api)) = (HAS_POOL.replace(true), api()) {
        api.clCreateContext(null(), 1, &raw const id.device, None, null_mut(), null_mut());
    }
    Some(turn)
}
