//! Undoes what drivers and loaders do to the rest of the process when they start or first build.

/// Runs `work`, which calls a driver.
#[cfg(unix)]
pub(super) fn preserved<T>(work: impl FnOnce() -> T) -> T {
    keeping_handler(|| keeping_variable(c"OCL_ICD_FILENAMES", work))
}

#[cfg(not(unix))]
pub(super) fn preserved<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// The loader that comes with CUDA splits its list of drivers in place, by writing zeros over the colons. A
/// child process would then inherit only the first driver.
#[cfg(unix)]
fn keeping_variable<T>(name: &std::ffi::CStr, work: impl FnOnce() -> T) -> T {
    // SAFETY: the name is a C string. Whoever changes the environment promises that no other thread reads it.
    let find = || unsafe { libc::getenv(name.as_ptr()) }.cast::<u8>();
    let place = find();
    if place.is_null() {
        return work();
    }
    // SAFETY: `getenv` gives a C string.
    let before = unsafe { std::ffi::CStr::from_ptr(place.cast()) }.to_bytes().to_vec();
    let outcome = work();
    if find() == place {
        for (index, _) in before.iter().enumerate().filter(|(_, byte)| **byte == b':') {
            // SAFETY: the string is where it was, and a byte is written only if the loader has just written
            // it.
            unsafe {
                if place.add(index).read() == 0 {
                    place.add(index).write(b':');
                }
            }
        }
    }
    outcome
}

/// Drivers that are built on LLVM install signal handlers. The others pass their signals on, but one swallows
/// `SIGUSR1`, which batch systems send to ask a job to save its state.
#[cfg(unix)]
fn keeping_handler<T>(work: impl FnOnce() -> T) -> T {
    let before = action();
    let outcome = work();
    let (old, new) = (before.sa_sigaction, action().sa_sigaction);
    // A new handler from the same file as the old one is the program's own doing, on another thread.
    let is_handler = |address| address != libc::SIG_DFL && address != libc::SIG_IGN;
    if is_handler(old) && is_handler(new) && file_of(old) != file_of(new) {
        // SAFETY: it is the action that was in place a moment ago.
        unsafe { libc::sigaction(libc::SIGUSR1, &raw const before, std::ptr::null_mut()) };
    }
    outcome
}

#[cfg(unix)]
fn action() -> libc::sigaction {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only writes the present one
    // there.
    unsafe {
        let mut action = std::mem::zeroed();
        libc::sigaction(libc::SIGUSR1, std::ptr::null(), &raw mut action);
        action
    }
}

/// Where the executable or library that holds this address is loaded.
#[cfg(unix)]
fn file_of(address: usize) -> usize {
    // SAFETY: zeros are a valid `Dl_info`, and the call only looks the address up.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        libc::dladdr(address as _, &raw mut info);
        info.dli_fbase as usize
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_list_that_was_split_in_place_is_whole_again() {
        // No other test reads it, and cargo sets it to a sentence.
        let name = c"CARGO_PKG_DESCRIPTION";
        // SAFETY: the variable's text is writable, and has more than two bytes.
        let set_second_byte = |byte| unsafe { libc::getenv(name.as_ptr()).cast::<u8>().add(1).write(byte) };
        let value = || std::env::var(name.to_str().unwrap()).unwrap();
        assert!(value().len() > 2);
        set_second_byte(b':');
        let whole = value();
        keeping_variable(name, || {
            set_second_byte(0);
            assert_eq!(value().len(), 1);
        });
        assert_eq!(value(), whole);
    }
}
