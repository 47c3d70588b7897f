//! Files that several processes use at once: cache entries, bundles and tuning results.
//!
//! A file is only ever replaced whole, so readers need no lock. Writers that must not overlap take a
//! [`FileLock`].

mod access;
mod lock;

pub(crate) use access::{read, remove, replace};
pub(crate) use lock::FileLock;
pub(super) use lock::POLL_INTERVAL;
