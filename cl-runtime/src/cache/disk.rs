//! The cache folder: one file for each compiled program.
//!
//! Any number of processes may use the folder at once, so a file may vanish between any two calls. Only files
//! with this cache's own form of name are ever removed, since the user may point it at a folder that holds
//! others.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::container::{self, Stored};
use super::files;
use super::key::{Key, Record};

const FAMILY_DIGITS: usize = 8;
const KEY_DIGITS: usize = 32;
/// A temporary or lock file this old was left by a process that died.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

#[derive(Clone)]
pub(crate) struct Disk {
    folder: PathBuf,
}

/// A file that this cache wrote.
pub(crate) struct OwnFile {
    pub path: PathBuf,
    pub bytes: u64,
    pub last_used: SystemTime,
}

impl OwnFile {
    fn is_entry(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "bin")
    }
}

impl Disk {
    pub fn new(directory: &Path) -> Self {
        Self { folder: directory.join("programs") }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Creates the folder if need be. Its files are run, so one that others can write to is refused.
    pub fn prepare(&self) -> io::Result<()> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.folder)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            let metadata = fs::metadata(&self.folder)?;
            // SAFETY: `geteuid` has no preconditions.
            let user = unsafe { libc::geteuid() };
            if ![user, 0].contains(&metadata.uid()) || metadata.mode() & 0o022 != 0 {
                return Err(io::Error::other(
                    "other users can write to it; make it private with `chmod 700`",
                ));
            }
        }
        Ok(())
    }

    /// The entry's name starts with a hash of the program's name, so that a miss can find its relatives.
    pub fn entry_path(&self, family: &str, key: &Key) -> PathBuf {
        self.folder.join(format!("{}-{}.bin", family_prefix(family), &key.digest().to_hex()[..KEY_DIGITS]))
    }

    /// The checked entry at `path`, which then counts as used. `Ok(None)` if there is none.
    pub fn load(path: &Path, key: &Key) -> Result<Option<Stored>, String> {
        let stored = match Self::read(path) {
            Err(_) if !path.exists() => return Ok(None),
            read => read?,
        };
        if !key.accepts(&stored.record.key) {
            return Err(format!("changed: {}", key.changes_from(&stored.record.key).join(", ")));
        }
        // A read-only cache still serves hits.
        _ = File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
        Ok(Some(stored))
    }

    pub fn read(path: &Path) -> Result<Stored, String> {
        let programs = container::decode(&files::read(path).map_err(|error| error.to_string())?)?;
        <[Stored; 1]>::try_from(programs).map(|[stored]| stored).map_err(|_| "it is a bundle".to_owned())
    }

    /// The latest entry for the same variant under another key.
    pub fn predecessor(&self, family: &str, program: &str) -> Option<Record> {
        let relatives = self.files(&family_prefix(family)).ok()?;
        let entries = relatives.iter().rev().filter(|file| file.is_entry());
        entries.filter_map(|file| container::peek(&file.path)).find(|record| record.program == program)
    }

    /// The entries, least recently used first.
    #[cfg(feature = "cli")]
    pub fn entries(&self) -> io::Result<Vec<OwnFile>> {
        Ok(self.files("")?.into_iter().filter(OwnFile::is_entry).collect())
    }

    /// Removes the least recently used entries until `limit` bytes hold the rest, and returns them.
    pub fn prune(&self, limit: u64) -> io::Result<Vec<OwnFile>> {
        let (mut entries, leftovers): (Vec<_>, Vec<_>) =
            self.files("")?.into_iter().partition(OwnFile::is_entry);
        for file in
            leftovers.iter().filter(|file| file.last_used.elapsed().is_ok_and(|age| age > ABANDONED_AFTER))
        {
            files::remove(&file.path)?;
        }
        let (mut total, mut removed) = (entries.iter().map(|file| file.bytes).sum::<u64>(), 0);
        while let Some(oldest) = entries.get(removed).filter(|_| total > limit || limit == 0) {
            files::remove(&oldest.path)?;
            total -= oldest.bytes;
            removed += 1;
        }
        entries.truncate(removed);
        Ok(entries)
    }

    fn files(&self, prefix: &str) -> io::Result<Vec<OwnFile>> {
        let listing = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            listing => listing?,
        };
        let mut files: Vec<OwnFile> = listing
            .flatten()
            .filter(|file| {
                file.file_name().to_str().is_some_and(|name| name.starts_with(prefix) && is_own_name(name))
            })
            .filter_map(|file| {
                let metadata = file.metadata().ok().filter(fs::Metadata::is_file)?;
                Some(OwnFile {
                    path: file.path(),
                    bytes: metadata.len(),
                    last_used: metadata.modified().ok()?,
                })
            })
            .collect();
        files.sort_by_key(|file| file.last_used);
        Ok(files)
    }
}

fn family_prefix(family: &str) -> String {
    blake3::hash(family.as_bytes()).to_hex()[..FAMILY_DIGITS].to_owned()
}

fn is_own_name(name: &str) -> bool {
    let is_hex = |text: &str, len| text.len() == len && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let Some((stem, extension)) = name.split_once('.') else { return false };
    stem.split_once('-').is_some_and(|(family, key)| is_hex(family, FAMILY_DIGITS) && is_hex(key, KEY_DIGITS))
        && (extension == "bin" || extension == "lock" || extension.ends_with(".tmp"))
}
