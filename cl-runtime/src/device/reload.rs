//! Hot reload: included files are read from disk again at each launch.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Device;
use crate::cache::{Keep, SharedModule, VariantKey};
use crate::error::{Error, Result};
use crate::source::{Reading, Source};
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

impl Device {
    /// From now on, each launch reads the variant's included files from where they were at compile time, and
    /// rebuilds it if they have changed. A broken edit keeps the last good build; its error goes to `tracing`
    /// and [`take_reload_errors`](Self::take_reload_errors).
    ///
    /// # Safety
    ///
    /// Whatever those files come to hold must keep the promise of every `safe` kernel that includes them.
    pub unsafe fn enable_hot_reload(&self) {
        self.0.reload.is_on.store(true, Ordering::Relaxed);
    }

    /// The errors of broken edits since the last call, each once.
    pub fn take_reload_errors(&self) -> Vec<Error> {
        std::mem::take(&mut lock(&self.0.reload.errors))
    }

    /// `None` when the embedded files are to be used: reloading is off, or no edit has built yet.
    #[inline]
    pub(super) fn reloaded_module(
        &self,
        key: VariantKey<'_>,
        describe: &dyn Fn() -> Result<Source>,
    ) -> Option<Result<SharedModule>> {
        if !self.0.reload.is_on.load(Ordering::Relaxed) {
            return None;
        }
        describe().map(|source| self.reload(key, &source)).transpose()
    }

    fn reload(&self, (family, options): VariantKey<'_>, source: &Source) -> Option<SharedModule> {
        let (reload, key) = (&self.0.reload, (family, options.to_vec()));
        let mut watched = lock(&reload.variants).get(&key).cloned().unwrap_or_default();
        let rendered = source.rendered(self.info(), Reading::FromDisk);
        let edit: Edit = rendered.as_ref().map(|rendered| rendered.fingerprint()).map_err(Error::clone);
        if watched.broken.as_ref() == Some(&edit) {
            return watched.last_good;
        }
        match rendered.and_then(|rendered| self.module_of(rendered, Keep::InMemory)) {
            Ok(module) => watched = Watched { last_good: Some(module), broken: None },
            Err(error) => {
                tracing::error!(%error, "an edit does not build, so the last good build stays");
                lock(&reload.errors).push(error);
                watched.broken = Some(edit);
            }
        }
        lock(&reload.variants).insert(key, watched.clone());
        watched.last_good
    }
}
