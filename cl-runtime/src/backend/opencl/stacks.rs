//! Large stacks for the threads that a driver starts.
//!
//! PoCL runs a work-group on one thread, with every item's private memory on that thread's stack. It reports
//! no figure for that memory and checks nothing, so 4 KiB in each of 4,096 items overflows the usual 8 MiB.
//! Its threads take the process's default size, which is raised while they start. The pages cost nothing
//! until they are used.

use super::surroundings::preserved;

/// Runs `open`, which may start a driver and its threads. What else that does to the process is undone.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(super) fn with_large_stacks<T>(open: impl FnOnce() -> T) -> T {
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = crate::sync::lock(&TURN);
    let usual = glibc::change_default_stack(|usual| usual.max(glibc::affordable_stack()));
    let opened = preserved(open);
    if let Some(usual) = usual {
        glibc::change_default_stack(|_| usual);
    }
    opened
}

/// Only glibc has a default that can be changed.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(super) fn with_large_stacks<T>(open: impl FnOnce() -> T) -> T {
    preserved(open)
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::mem::MaybeUninit;

    const LARGEST_STACK: u64 = 512 << 20;
    /// The stacks of all cores together take at most this part of the memory that the process may have.
    const SHARE_OF_MEMORY: u64 = 8;

    unsafe extern "C" {
        fn pthread_getattr_default_np(attributes: *mut libc::pthread_attr_t) -> libc::c_int;
        fn pthread_setattr_default_np(attributes: *const libc::pthread_attr_t) -> libc::c_int;
    }

    /// Unused stack still counts against `ulimit -v`, and against the memory of a machine that does not
    /// overcommit.
    pub fn affordable_stack() -> usize {
        // SAFETY: `sysconf` has no preconditions.
        let figure = |name| unsafe { libc::sysconf(name) }.max(1) as u64;
        let limit = |resource| {
            let mut limit = libc::rlimit64 { rlim_cur: u64::MAX, rlim_max: u64::MAX };
            // SAFETY: the pointer is to a value of the type that the call writes.
            unsafe { libc::getrlimit64(resource, &raw mut limit) };
            limit.rlim_cur
        };
        let installed = figure(libc::_SC_PHYS_PAGES).saturating_mul(figure(libc::_SC_PAGESIZE));
        let memory =
            installed.min(limit(libc::RLIMIT_AS)).min(limit(libc::RLIMIT_DATA)).min(usize::MAX as u64);
        let each = memory / SHARE_OF_MEMORY / figure(libc::_SC_NPROCESSORS_ONLN);
        each.min(LARGEST_STACK).next_multiple_of(1 << 20) as usize
    }

    /// Returns the size that the default had.
    pub fn change_default_stack(change: impl FnOnce(usize) -> usize) -> Option<usize> {
        let (mut storage, mut old) = (MaybeUninit::uninit(), 0);
        let attributes = storage.as_mut_ptr();
        // SAFETY: the first call initialises the attributes. They are used only if it succeeds, then
        // destroyed.
        unsafe {
            if pthread_getattr_default_np(attributes) != 0 {
                return None;
            }
            libc::pthread_attr_getstacksize(attributes, &raw mut old);
            libc::pthread_attr_setstacksize(attributes, change(old));
            pthread_setattr_default_np(attributes);
            libc::pthread_attr_destroy(attributes);
        }
        Some(old)
    }
}
