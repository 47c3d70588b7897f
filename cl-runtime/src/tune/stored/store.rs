//! Where results are kept, and how several processes share the file.
//!
//! Each change reads the file, edits it and replaces it whole under a lock, so no process loses another's
//! results.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use super::format::{self, Entry, Problem};
use crate::cache::files::{self, FileLock};
use crate::error::{Error, Result};

/// Searches of one problem and size that are kept, so that undoing an edit brings its result back.
const MOST_VERSIONS: usize = 4;
/// The longest wait for another process's write, and for its search of the same problem.
const WRITE_PATIENCE: Duration = Duration::from_secs(60);
const SEARCH_PATIENCE: Duration = Duration::from_secs(600);
const RIVAL: &str = "another tuner";

#[derive(Clone)]
pub(crate) struct Store {
    path: PathBuf,
    /// The cache is a convenience, so a search goes on when it cannot be written.
    pub is_cache: bool,
    has_given_up: bool,
    /// A file that the user named stays, since their build may include it.
    pub is_removed_when_empty: bool,
}

/// The folder of results within a cache folder.
pub(crate) fn folder(cache: &Path) -> PathBuf {
    cache.join("tuning")
}

impl Store {
    pub fn at(path: &Path) -> Self {
        // A link is written through, not replaced.
        let path = if path.is_symlink() { fs::canonicalize(path).ok() } else { None }.unwrap_or(path.into());
        Self { path, is_cache: false, has_given_up: false, is_removed_when_empty: false }
    }

    /// A file for each family and device keeps lookups quick, and damage contained.
    pub(in crate::tune) fn in_cache(cache: &Path, problem: &Problem) -> Self {
        let words =
            problem.family.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let name: String = words.flat_map(|word| word.chars().chain(['-'])).take(64).collect();
        let digest = short_hash(&[&problem.family, &problem.device]);
        Self {
            is_cache: true,
            is_removed_when_empty: true,
            ..Self::at(&folder(cache).join(format!("{name}{digest}.json")))
        }
    }

    pub fn read(&self) -> Result<Vec<Entry>> {
        format::read(&self.path)
    }

    /// Like [`update`](Self::update), for a change that can be done without. A file that is read-only stays
    /// as it is.
    pub(in crate::tune) fn update_if_possible(&self, change: impl FnOnce(&mut Vec<Entry>)) {
        if fs::metadata(&self.path).is_ok_and(|file| !file.permissions().readonly()) {
            _ = self.clone().update(change);
        }
    }

    /// Waits for any other search of the same task: two at once would spoil each other's timings.
    pub(in crate::tune) fn claim(&mut self, entry: &Entry) -> Result<Option<FileLock>> {
        let task = short_hash(&[&format!("{:?}", (&entry.problem, &entry.size))]);
        let claimed = self
            .create_folder()
            .and_then(|()| FileLock::acquire(self.beside(&format!("{task}.lock")), SEARCH_PATIENCE, RIVAL));
        claimed.or_else(|error| self.cannot_write(error).map(|()| None))
    }

    /// Writes `entry` over its earlier state, and keeps what others have written meanwhile.
    pub(super) fn save(&mut self, entry: &Entry) -> Result<()> {
        self.update(|entries| {
            entries.retain(|other| !other.is_same_search(entry));
            let versions = entries.iter().filter(|other| other.is_same_task(entry)).count();
            if let Some(oldest) = entries.iter().position(|other| other.is_same_task(entry))
                && versions >= MOST_VERSIONS
            {
                entries.remove(oldest);
            }
            entries.push(entry.clone());
        })
    }

    /// Changes the file's entries in one step. A file that cannot be read is never written.
    pub fn update(&mut self, change: impl FnOnce(&mut Vec<Entry>)) -> Result<()> {
        if self.has_given_up {
            return Ok(());
        }
        let locked =
            self.create_folder().and_then(|()| FileLock::acquire(self.beside("lock"), WRITE_PATIENCE, RIVAL));
        let _lock = match locked {
            Ok(Some(lock)) => lock,
            Ok(None) => return self.cannot_write(io::Error::other("another process keeps it locked")),
            Err(error) => return self.cannot_write(error),
        };
        let mut entries = self.read()?;
        change(&mut entries);
        let written = match entries.is_empty() && self.is_removed_when_empty {
            true => files::remove(&self.path),
            false => files::replace(&self.path, format::encode(&entries).as_bytes()),
        };
        written.or_else(|error| self.cannot_write(error))
    }

    fn create_folder(&self) -> io::Result<()> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        if self.is_cache {
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        }
        self.path.parent().map_or(Ok(()), |folder| builder.recursive(true).create(folder))
    }

    fn beside(&self, suffix: &str) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.extend([".".as_ref(), std::ffi::OsStr::new(suffix)]);
        name.into()
    }

    fn cannot_write(&mut self, error: io::Error) -> Result<()> {
        if !self.is_cache {
            let explained = io::Error::new(error.kind(), format!("it cannot be written: {error}"));
            return Err(Error::io(&self.path, explained));
        }
        tracing::warn!(path = %self.path.display(), %error, "the tuning results cannot be stored");
        self.has_given_up = true;
        Ok(())
    }
}

pub(super) fn short_hash(parts: &[&str]) -> String {
    blake3::hash(parts.join("\0").as_bytes()).to_hex()[..16].to_owned()
}
