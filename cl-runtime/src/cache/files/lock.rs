//! A lock between processes that leaves no file behind, and ends with its owner however that ends.
//!
//! It is the operating system's lock on a file, which the owner removes when it is done. That must never
//! leave two owners, one of the removed file and one of its successor. On Unix, whoever gets the lock checks
//! that the file still has a name. On Windows it is opened so that it cannot be removed while anyone has it
//! open. Waiters hold it open only for the moment of each try.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::access::when_free;

pub(in crate::cache) const POLL_INTERVAL: Duration = Duration::from_millis(5);

pub(crate) struct FileLock {
    /// `None` only during the drop.
    file: Option<File>,
    path: PathBuf,
}

impl FileLock {
    /// Waits for the lock, or gives `None` after `patience`: its owner may be stopped rather than dead.
    /// `rival` says in the log whom it waits for.
    ///
    /// Where the file system has no locks, everyone gets it.
    pub fn acquire(path: PathBuf, patience: Duration, rival: &str) -> io::Result<Option<Self>> {
        let start = Instant::now();
        let mut has_waited = false;
        while start.elapsed() < patience {
            let file = when_free(|| open(&path))?;
            let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
            if !is_taken && !is_removed(&file) {
                return Ok(Some(Self { file: Some(file), path }));
            }
            if is_taken && !is_marked_as_wanted(&file) {
                // Only a hint, so a failure does not matter.
                _ = file.set_len(1);
            }
            drop(file);
            if !std::mem::replace(&mut has_waited, true) {
                tracing::debug!(lock = %path.display(), "waiting for {rival}");
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        Ok(None)
    }

    /// Whether someone else has asked for it.
    pub fn is_wanted(&self) -> bool {
        self.file.as_ref().is_some_and(is_marked_as_wanted)
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        if cfg!(windows) {
            // If a waiter has it open just now, the removal fails, and falls to that waiter as the next
            // owner.
            self.file = None;
        }
        _ = fs::remove_file(&self.path);
    }
}

fn open(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(windows)]
    {
        const SHARE_READ_AND_WRITE: u32 = 0b11;
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, SHARE_READ_AND_WRITE);
    }
    options.create(true).truncate(false).write(true).open(path)
}

fn is_marked_as_wanted(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.len() > 0)
}

#[cfg(unix)]
fn is_removed(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| std::os::unix::fs::MetadataExt::nlink(&metadata) == 0)
}

#[cfg(not(unix))]
fn is_removed(_: &File) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    #[test]
    fn it_has_one_owner_at_a_time_and_leaves_no_file() {
        let (folder, is_held) = (tempfile::tempdir().unwrap(), AtomicBool::new(false));
        let take_turns = || {
            for _ in 0..300 {
                let lock = FileLock::acquire(folder.path().join("lock"), Duration::MAX, "a thread").unwrap();
                assert!(lock.is_some() && !is_held.swap(true, Ordering::SeqCst));
                std::thread::yield_now();
                is_held.store(false, Ordering::SeqCst);
            }
        };
        std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(take_turns))));
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
