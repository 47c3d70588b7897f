//! The tuner's settings.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use super::report::results::Progress;
use super::search::candidates::Candidates;
use super::size::{self, ProblemSize};
use super::stored::format::{self, Entry, Problem};
use super::stored::store::Store;
use crate::device::Device;
use crate::error::{Error, Result};
use crate::variant::{Tolerance, Variant};

type Callback<'a, V> = Box<dyn FnMut(&Progress<'_, V>) + 'a>;

/// Searches a family's `#[values]` for the fastest variant that gives the right answer, and stores it.
///
/// ```no_run
/// # use cl_runtime::prelude::*;
/// # kernel_variant! {
/// #     struct Saxpy { #[values(32, 64)] group: u32 = 64 }
/// #     unsafe extern "OpenCL" { safe fn saxpy(x: &[f32], y: &mut [f32]) { "" } }
/// # }
/// # let (device, n) = (Device::best()?, 1 << 20);
/// # let queue = device.queue()?;
/// # let (x, mut y) = (queue.zeros(n)?, queue.zeros(n)?);
/// let tuning = Tuner::new(&device, Saxpy::default(), n)
///     .run(&mut y, |saxpy, queue, n, y| saxpy.saxpy(queue, n, &x.slice(..n)?, y))?;
/// println!("{tuning}");
///
/// // In any later run of the program, without timing anything:
/// let saxpy = Tuner::new(&device, Saxpy::default(), n).lookup()?;
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[must_use]
pub struct Tuner<'a, V, S> {
    pub(super) device: Device,
    pub(super) start: V,
    pub(super) size: S,
    pub(super) second_size: Option<S>,
    pub(super) tolerance: Tolerance,
    pub(super) time_limit: Option<Duration>,
    pub(super) max_trials: Option<usize>,
    pub(super) seed: u64,
    pub(super) is_fresh: bool,
    pub(super) name: String,
    pub(super) callback: Option<Callback<'a, V>>,
    fixed: Vec<String>,
    filter: Box<dyn Fn(&V) -> bool + 'a>,
    file: Option<PathBuf>,
    shipped: Vec<&'a str>,
}

impl<'a, V: Variant, S: ProblemSize> Tuner<'a, V, S> {
    /// A tuner for a problem of this size.
    ///
    /// `start` is tried first, is the reference for the others' outputs, gives the options that are not
    /// searched, and is what [`lookup`](Self::lookup) falls back to.
    pub fn new(device: &Device, start: V, size: S) -> Self {
        Self {
            device: device.clone(),
            start,
            size,
            second_size: None,
            tolerance: Tolerance::relative(1e-4),
            time_limit: None,
            max_trials: None,
            seed: 0,
            is_fresh: false,
            name: String::new(),
            callback: None,
            fixed: Vec::new(),
            filter: Box::new(|_| true),
            file: None,
            shipped: Vec::new(),
        }
    }

    /// Starts no trial once the search has taken this long. With no budget of either kind, that is a minute.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Tries at most this many variants, failures included.
    pub fn max_trials(self, count: usize) -> Self {
        Self { max_trials: Some(count), ..self }
    }

    /// How far an output may be from the reference: by default, a relative 1e-4.
    pub fn tolerance(self, tolerance: impl Into<Tolerance>) -> Self {
        Self { tolerance: tolerance.into(), ..self }
    }

    /// The other size at which a winner must be right. The size itself turns that check off.
    ///
    /// By default each length is a prime near two thirds of the size's.
    pub fn second_size(self, size: S) -> Self {
        Self { second_size: Some(size), ..self }
    }

    /// Leaves this option as the starting variant has it. Each of its values gets a result of its own.
    pub fn fix(mut self, option: &str) -> Self {
        self.fixed.push(option.to_owned());
        self
    }

    /// Considers only the variants that `keep` accepts.
    pub fn filter(self, keep: impl Fn(&V) -> bool + 'a) -> Self {
        let earlier = self.filter;
        Self { filter: Box::new(move |variant| earlier(variant) && keep(variant)), ..self }
    }

    /// Keeps the results apart from those of other tunings of the family, such as of another of its kernels.
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// The seed of the search's random choices: 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Searches from the start, and replaces the stored search: for when the closure or its data has changed.
    pub fn fresh(self) -> Self {
        Self { is_fresh: true, ..self }
    }

    /// Keeps the results in this file instead of the cache folder. It may hold any families and devices.
    pub fn file(self, path: impl Into<PathBuf>) -> Self {
        Self { file: Some(path.into()), ..self }
    }

    /// Also uses the results in this text of a [`file`](Self::file), as from `include_str!`.
    pub fn shipped(mut self, text: &'a str) -> Self {
        self.shipped.push(text);
        self
    }

    /// Calls `callback` after each trial.
    pub fn on_progress(self, callback: impl FnMut(&Progress<'_, V>) + 'a) -> Self {
        Self { callback: Some(Box::new(callback)), ..self }
    }

    pub(super) fn candidates(&self) -> Result<Candidates<'_, V>> {
        Candidates::new(self.device.info(), &self.start, &self.fixed, &self.filter)
    }

    pub(super) fn store(&self, problem: &Problem) -> Option<Store> {
        let in_cache = || self.device.cache_config().directory.map(|cache| Store::in_cache(&cache, problem));
        self.file.as_deref().map(Store::at).or_else(in_cache)
    }

    /// Every result within reach: this machine's, newest first, then the shipped ones.
    ///
    /// Those of the first release are migrated. That is written back to the cache, and if `may_write` to the
    /// user's file.
    pub(super) fn known(
        &self,
        candidates: &Candidates<'_, V>,
        store: Option<&Store>,
        may_write: bool,
    ) -> Result<Vec<Entry>> {
        let (problem, mut entries) = (candidates.problem(&self.name), Vec::new());
        for text in &self.shipped {
            let decoded = format::decode(text.as_bytes());
            let mut shipped =
                decoded.map_err(|problem| Error::argument("the text for `Tuner::shipped`", problem))?;
            candidates.migrate(&problem, &mut shipped);
            entries.extend(shipped);
        }
        if let Some(store) = store {
            let mut stored = store.read()?;
            if candidates.migrate(&problem, &mut stored) && (may_write || store.is_cache) {
                store.update_if_possible(|entries| _ = candidates.migrate(&problem, entries));
            }
            entries.extend(stored);
        }
        entries.reverse();
        Ok(entries)
    }

    /// The size, and the second size if it is another.
    pub(super) fn sizes(&self) -> Vec<S> {
        let second = self.second_size.unwrap_or_else(|| self.size.map(size::awkward));
        let mut sizes = vec![self.size, second];
        sizes.dedup_by_key(|size| size.dimensions());
        sizes
    }
}

impl<V: Variant, S: ProblemSize> fmt::Debug for Tuner<'_, V, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tuner")
            .field("device", &self.device)
            .field("start", &self.start)
            .field("size", &self.size.dimensions())
            .finish_non_exhaustive()
    }
}
