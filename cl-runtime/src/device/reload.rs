//! Hot reload: included files are read from disk again at each launch.
//!
//! A broken edit never fails a launch: the last good build stays, and the error is reported once.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::cache::{SharedModule, VariantKey};
use crate::error::{Error, Result};
use crate::source::Rendered;
use crate::sync::lock;

#[derive(Default)]
pub(super) struct Reload {
    is_on: AtomicBool,
    variants: Mutex<HashMap<(TypeId, Vec<u128>), Watched>>,
    errors: Mutex<Vec<Error>>,
}

#[derive(Clone, Default)]
struct Watched {
    last_good: Option<SharedModule>,
    /// The last edit that failed, so that it is built and reported once.
    broken: Option<Edit>,
}

/// What the files gave: a source with this fingerprint, or this error.
type Edit = Result<[u128; 2]>;

impl Reload {
    pub fn turn_on(&self) {
        self.is_on.store(true, Ordering::Relaxed);
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.is_on.load(Ordering::Relaxed)
    }

    pub fn take_errors(&self) -> Vec<Error> {
        std::mem::take(&mut lock(&self.errors))
    }

    /// The latest good build of a variant whose files now give `rendered`. `None` if no edit has built yet,
    /// so that the embedded files are to be used.
    pub fn module(
        &self,
        (family, options): VariantKey<'_>,
        rendered: Result<Rendered>,
        build: impl FnOnce(Rendered) -> Result<SharedModule>,
    ) -> Option<SharedModule> {
        let key = (family, options.to_vec());
        let mut watched = lock(&self.variants).get(&key).cloned().unwrap_or_default();
        let edit: Edit = rendered.as_ref().map(|rendered| rendered.fingerprint()).map_err(Error::clone);
        if watched.broken.as_ref() == Some(&edit) {
            return watched.last_good;
        }
        match rendered.and_then(build) {
            Ok(module) => watched = Watched { last_good: Some(module), broken: None },
            Err(error) => {
                tracing::error!(%error, "an edit does not build, so the last good build stays");
                lock(&self.errors).push(error);
                watched.broken = Some(edit);
            }
        }
        lock(&self.variants).insert(key, watched.clone());
        watched.last_good
    }
}
