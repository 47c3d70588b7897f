//! Writes a compiled program to disk, in the background and at the best moment.
//!
//! PoCL compiles each kernel to machine code at its first launch, and a binary holds only what was compiled
//! before it was first asked for. So there the store waits for the first launches, but never for long, since
//! other processes may be waiting for the entry.
//!
//! Where the end of the process cannot wait for a thread, the program is stored at once, by the thread that
//! built it.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::background;
use super::container::{self, Stored};
use super::disk::Disk;
use super::files::{self, FileLock, POLL_INTERVAL};
use super::key::Record;
use crate::backend::ops::*;
use crate::backend::{Event, Program};
use crate::sync::lock;

const LONGEST_DELAY: Duration = Duration::from_secs(10);
/// When someone waits for the entry: how long to allow for a launch to come, and for one to finish.
const WANTED_DELAY: Duration = Duration::from_millis(250);
const WANTED_DELAY_WHILE_RUNNING: Duration = Duration::from_secs(3);

/// The first launch of each kernel, until the program is stored.
pub(crate) struct FirstLaunches {
    kernels: usize,
    events: Mutex<Option<Vec<Arc<Event>>>>,
}

impl FirstLaunches {
    pub(super) fn new(kernels: usize) -> Self {
        Self { kernels, events: Mutex::new(Some(Vec::new())) }
    }

    pub fn is_open(&self) -> bool {
        lock(&self.events).is_some()
    }

    pub fn add(&self, event: Arc<Event>) {
        lock(&self.events).iter_mut().for_each(|events| events.push(event.clone()));
    }

    /// Returns when it is time to take the binary. `is_wanted` says whether another process waits for the
    /// entry.
    fn wait(&self, is_wanted: impl Fn() -> bool) {
        let start = Instant::now();
        loop {
            let events = lock(&self.events).clone().unwrap_or_default();
            let is_running = events.iter().any(|event| event.is_complete() == Ok(false));
            let (have_all_launched, is_awaited) = (events.len() >= self.kernels, background::is_awaited());
            let delay = if is_running {
                if is_awaited || is_wanted() { WANTED_DELAY_WHILE_RUNNING } else { LONGEST_DELAY }
            } else if have_all_launched || is_awaited {
                Duration::ZERO
            } else if is_wanted() {
                WANTED_DELAY
            } else {
                LONGEST_DELAY
            };
            if start.elapsed() >= delay {
                break;
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        *lock(&self.events) = None;
    }
}

pub(super) struct Store {
    pub disk: Disk,
    pub path: PathBuf,
    pub limit: u64,
    /// `None` if another process kept it for too long.
    pub entry_lock: Option<FileLock>,
    pub record: Record,
    pub program: Arc<Program>,
    pub first_launches: Option<Arc<FirstLaunches>>,
    pub has_warned: Arc<AtomicBool>,
}

impl Store {
    pub fn start(self) {
        if !background::EXIT_WAITS {
            return self.run();
        }
        let logger = tracing::dispatcher::get_default(Clone::clone);
        background::spawn(move || tracing::dispatcher::with_default(&logger, || self.run()));
    }

    fn run(self) {
        let Self { disk, path, limit, entry_lock, record, program, first_launches, has_warned } = self;
        if let Some(first_launches) = first_launches {
            first_launches.wait(|| entry_lock.as_ref().is_some_and(FileLock::is_wanted));
        }
        let written = program.binary().map_err(std::io::Error::other).and_then(|binary| {
            files::replace(&path, &container::encode(&[Stored { record, binary: binary.into() }]))
        });
        drop(entry_lock);
        if let Err(error) = written.and_then(|()| disk.prune(limit)) {
            warn_once(&has_warned, &disk, &error);
        }
    }
}

pub(super) fn warn_once(has_warned: &AtomicBool, disk: &Disk, error: &std::io::Error) {
    if !has_warned.swap(true, Ordering::Relaxed) {
        let folder = disk.folder().display();
        tracing::warn!(
            %folder, %error, "the disk cache cannot be written, so programs are kept in memory only"
        );
    }
}
