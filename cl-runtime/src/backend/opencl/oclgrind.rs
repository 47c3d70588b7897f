//! What it takes to use Oclgrind from several threads.
//!
//! It is not thread-safe, so once it is among the platforms every call takes a turn. And its check for
//! uninitialised values keeps a pool for each thread, which creating a context opens and destroying one
//! closes. A write, copy or fill on a thread with no pool crashes. So each thread creates a context, and none
//! is destroyed.
//!
//! It also has thread-locals, and a call after their destruction damages the heap. That happens when a user's
//! own thread-local holds a queue or a buffer, so calls from a thread that is ending are made on a fresh one.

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

pub(super) fn is_taking_turns() -> bool {
    DEVICE.get().is_some()
}

/// Hold the result over several calls that nothing may come between.
#[inline]
pub(super) fn turn() -> Option<Turn> {
    DEVICE.get().and_then(|_| take_turn())
}

/// Makes one call into OpenCL.
#[inline(always)]
pub(super) fn in_turn<T>(call: impl FnOnce() -> T) -> T {
    match DEVICE.get() {
        None => call(),
        Some(id) => call_in_turn(id, call),
    }
}

#[cold]
fn take_turn() -> Option<Turn> {
    static TURN: Mutex<()> = Mutex::new(());
    let has_it_already = HAS_TURN.replace(true);
    (!has_it_already).then(|| Turn { _guard: lock(&TURN) })
}

#[cold]
#[inline(never)]
fn call_in_turn<T>(id: &DeviceId, call: impl FnOnce() -> T) -> T {
    let (mut call, mut outcome) = (Some(call), None);
    run_in_turn(id, &mut || outcome = call.take().map(|call| call()));
    outcome.expect("the call is made on one of the two threads")
}

/// Not generic, or the code that starts a thread would be compiled again for every call into OpenCL.
fn run_in_turn(id: &DeviceId, call: &mut dyn FnMut()) {
    let _turn = take_turn();
    if prepare_thread(id) {
        return call();
    }
    let mut lent = Lent(call);
    let has_thread = std::thread::scope(|scope| {
        let lent = &mut lent;
        let run = move || {
            prepare_thread(id);
            lent.call();
        };
        std::thread::Builder::new().spawn_scoped(scope, run).is_ok()
    });
    if !has_thread {
        lent.call();
    }
}

/// Opens this thread's pool if need be. Returns false if the thread is ending, and Oclgrind's state for it
/// may be gone.
fn prepare_thread(id: &DeviceId) -> bool {
    struct HasDestructor;

    impl Drop for HasDestructor {
        fn drop(&mut self) {}
    }

    thread_local! {
        static HAS_POOL: Cell<bool> = const { Cell::new(false) };
        static WITNESS: HasDestructor = const { HasDestructor };
    }
    if let (false, Ok(api)) = (HAS_POOL.replace(true), api()) {
        api.clCreateContext(null(), 1, &raw const id.device, None, null_mut(), null_mut());
    }
    // It is first touched after Oclgrind's own thread-locals, so it is destroyed before them.
    WITNESS.try_with(|_| ()).is_ok()
}

/// A call, on loan to another thread.
struct Lent<'a>(&'a mut dyn FnMut());

impl Lent<'_> {
    fn call(&mut self) {
        (self.0)();
    }
}

// SAFETY: it only ever holds an OpenCL call's arguments and result: numbers, handles and pointers that are
// tied to no thread. Their owner waits for the whole of the loan.
unsafe impl Send for Lent<'_> {}
