//! A lock between processes that leaves no file behind, and ends with its owner however that ends.

use std::fs::{File, TryLockError};
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const POLL_INTERVAL: Duration = Duration::from_millis(5);

pub(in crate::tune) struct Lock {
    file: File,
    path: PathBuf,
}

impl Lock {
    /// Waits for the lock, or gives `None` after `patience`: its owner may be stopped rather than dead.
    ///
    /// Where the file system has no locks, everyone gets it.
    pub fn acquire(path: PathBuf, patience: Duration) -> io::Result<Option<Self>> {
        let start = Instant::now();
        let mut has_waited = false;
        while start.elapsed() < patience {
            let file = File::options().create(true).truncate(false).write(true).open(&path)?;
            let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
            if !is_taken && file.metadata()?.len() == 0 {
                return Ok(Some(Self { file, path }));
            }
            if !std::mem::replace(&mut has_waited, true) {
                tracing::debug!(lock = %path.display(), "waiting for another tuner");
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        Ok(None)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A length tells whoever has just opened this file that it is no longer the one at the path.
        if std::fs::remove_file(&self.path).is_ok() {
            _ = self.file.set_len(1);
        }
    }
}
