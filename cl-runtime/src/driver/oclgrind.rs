//! What it takes to use Oclgrind from several threads, and without false reports.
//!
//! It is not thread-safe, so once it is among the platforms every call takes a turn. And its check for
//! uninitialised values keeps a pool for each thread, which creating a context opens and destroying one closes.
//! A write, copy or fill on a thread with no pool crashes. So each thread creates a context, and none is destroyed.

use std::cell::Cell;
use std::ptr::{null, null_mut};
use std::sync::{Mutex, MutexGuard, OnceLock};

use opencl3::memory::{CL_MAP_WRITE, CL_MEM_SIZE};

use super::{DeviceId, Mem, Stream, api};
use crate::sync::lock;

static DEVICE: OnceLock<DeviceId> = OnceLock::new();

pub(super) fn found(id: DeviceId) {
    _ = DEVICE.set(id);
}

pub(super) fn is(id: DeviceId) -> bool {
    DEVICE.get() == Some(&id)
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

/// Call after a write, copy or fill. Oclgrind forgets then that the rest of the buffer was ever written, and of a
/// fill it remembers one element. Every buffer here starts initialised, and mapping it for writing says so.
pub(super) fn mark_initialised(stream: &Stream, mem: &Mem) {
    if !is(stream.id) {
        return;
    }
    let (queue, mem) = (stream.raw(), mem.raw());
    // A failure costs no more than a false report.
    _ = query!(usize, clGetMemObjectInfo(mem, CL_MEM_SIZE))
        .and_then(|size| {
            create!(clEnqueueMapBuffer(queue, mem, 0, CL_MAP_WRITE, 0, size, 0, null(), null_mut()))
        })
        .and_then(|host| call!(clEnqueueUnmapMemObject(queue, mem, host, 0, null(), null_mut())));
}
