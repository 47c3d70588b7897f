//! Reading, replacing and removing a file that another process may be using.
//!
//! Windows refuses to replace a file while someone reads it, and to open one while it is being replaced or
//! removed. Every such use here is brief, so a refusal is tried again for a while. It has the same code as a
//! real lack of permission, which is therefore reported that much later.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(2);

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    when_free(|| fs::read(path))
}

/// Replaces `path` all at once, so that a reader sees the old file or the new one.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut prefix = path.file_stem().unwrap_or_default().to_owned();
    prefix.push(".");
    // The default would be a file that only its owner can read, which is wrong for one that is shipped.
    let create = |path: &Path| File::create_new(path);
    let mut draft = tempfile::Builder::new().prefix(&prefix).suffix(".tmp").make_in(folder, create)?;
    draft.write_all(bytes)?;
    // Closed first, or Windows would have it in use under its new name. It is removed if the rename fails.
    let mut draft = draft.into_temp_path();
    when_free(|| fs::rename(&draft, path))?;
    draft.disable_cleanup(true);
    Ok(())
}

/// Removes a file that another process may be removing too.
pub(crate) fn remove(path: &Path) -> io::Result<()> {
    match when_free(|| fs::remove_file(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

pub(super) fn when_free<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let is_in_use = |error: &io::Error| {
        cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
    };
    retry(PATIENCE, is_in_use, attempt)
}

fn retry<T>(
    patience: Duration,
    may_pass: impl Fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    let start = Instant::now();
    loop {
        match attempt() {
            Err(error) if may_pass(&error) && start.elapsed() < patience => {
                std::thread::sleep(Duration::from_millis(1))
            }
            outcome => return outcome,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::ErrorKind::{NotFound, PermissionDenied};
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    #[test]
    fn only_a_refusal_that_may_pass_is_tried_again_and_not_for_ever() {
        let outcome = |patience, failures: &[io::ErrorKind]| {
            let mut failures = failures.iter();
            let attempt = || failures.next().map_or(Ok(()), |kind| Err((*kind).into()));
            retry(patience, |error| error.kind() == PermissionDenied, attempt).map_err(|error| error.kind())
        };
        assert_eq!(outcome(Duration::MAX, &[PermissionDenied; 3]), Ok(()));
        assert_eq!(outcome(Duration::MAX, &[PermissionDenied, NotFound]), Err(NotFound));
        assert_eq!(outcome(Duration::ZERO, &[PermissionDenied]), Err(PermissionDenied));
    }

    #[test]
    fn a_reader_sees_a_whole_file_while_it_is_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let (path, is_done) = (folder.path().join("shared.json"), AtomicBool::new(false));
        replace(&path, &[0; 4096]).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    let bytes = read(&path).unwrap();
                    assert_eq!(bytes, [bytes[0]; 4096]);
                    std::thread::sleep(Duration::from_micros(200));
                }
            });
            let written = (1..=200).try_for_each(|round| replace(&path, &[round; 4096]));
            is_done.store(true, Ordering::Relaxed);
            written.unwrap();
        });
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
