//! The lock that makes processes compile a program once between them.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub(super) const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// Longer than any build. An owner that is stopped, not dead, holds others up no longer than this.
const LONGEST_WAIT: Duration = Duration::from_secs(600);

/// An operating-system lock, so it ends with its owner however that ends.
pub(super) struct EntryLock {
    file: File,
    path: PathBuf,
}

impl EntryLock {
    /// Waits for the right to build `entry`. Where the file system has no locks, everyone gets it.
    pub fn acquire(entry: &Path) -> io::Result<Self> {
        let path = entry.with_extension("lock");
        let file = File::options().create(true).truncate(false).write(true).open(&path)?;
        let start = Instant::now();
        let is_taken = || matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        if is_taken() {
            tracing::debug!(entry = %entry.display(), "waiting for another process to compile");
            // The length tells the owner that someone is waiting.
            _ = file.set_len(1);
            while is_taken() && start.elapsed() < LONGEST_WAIT {
                std::thread::sleep(POLL_INTERVAL);
            }
        }
        Ok(Self { file, path })
    }

    pub fn is_wanted(&self) -> bool {
        self.file.metadata().is_ok_and(|metadata| metadata.len() > 0)
    }
}

impl Drop for EntryLock {
    fn drop(&mut self) {
        // Whoever still holds the old file looks for the entry next, and it was written before this.
        _ = std::fs::remove_file(&self.path);
    }
}
