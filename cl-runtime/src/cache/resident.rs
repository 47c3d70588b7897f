//! The memory tier: the modules that are resident, by their variants' options. The least recently used go
//! first.
//!
//! Threads that shared one lock or one reference count would queue for its cache line on every launch. So
//! each thread looks in a small table of its own, called a stripe, whose entries have their own reference
//! counts. The full table is behind them. Whatever is in a stripe is in the full table too, so an eviction
//! removes it from all.

use std::any::TypeId;
use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::module::Module;
use crate::sync::{lock, thread_number};

const STRIPES: usize = 64;

/// A variant's Rust type, and one word for each option.
pub(crate) type VariantKey<'a> = (TypeId, &'a [u128]);

struct Table<V>(FxHashMap<TypeId, FxHashMap<Box<[u128]>, V>>);

impl<V> Default for Table<V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<V> Table<V> {
    #[inline]
    fn get(&self, (family, options): VariantKey<'_>) -> Option<&V> {
        self.0.get(&family)?.get(options)
    }

    fn get_or_insert(&mut self, (family, options): VariantKey<'_>, value: V) -> &V {
        self.0.entry(family).or_default().entry(options.into()).or_insert(value)
    }

    fn remove(&mut self, (family, options): VariantKey<'_>) -> Option<V> {
        self.0.get_mut(&family)?.remove(options)
    }

    fn iter(&self) -> impl Iterator<Item = (VariantKey<'_>, &V)> {
        self.0.iter().flat_map(|(family, variants)| {
            variants.iter().map(|(options, value)| ((*family, &**options), value))
        })
    }
}

struct Resident {
    module: Module,
    last_used: AtomicU64,
}

/// Keeps a value off its neighbours' cache lines.
#[derive(Default)]
#[repr(align(128))]
struct Padded<T>(T);

/// A hold on a module, which outlives its eviction.
#[derive(Clone)]
pub(crate) struct SharedModule(Arc<Padded<Arc<Resident>>>);

impl Deref for SharedModule {
    type Target = Module;

    #[inline]
    fn deref(&self) -> &Module {
        &self.0.0.module
    }
}

pub(super) struct ResidentModules {
    /// Locked before any stripe.
    all: Mutex<Table<Arc<Resident>>>,
    stripes: [Padded<Mutex<Table<SharedModule>>>; STRIPES],
    /// The time by which uses are ranked. It advances only on an insertion, so repeated hits write nothing.
    clock: AtomicU64,
    evictions: AtomicU64,
}

impl Default for ResidentModules {
    fn default() -> Self {
        let stripes = std::array::from_fn(|_| Padded::default());
        Self { all: Mutex::default(), stripes, clock: AtomicU64::new(0), evictions: AtomicU64::new(0) }
    }
}

impl ResidentModules {
    #[inline]
    pub fn find(&self, key: VariantKey<'_>) -> Option<SharedModule> {
        let cached = lock(self.stripe()).get(key).cloned();
        let module = cached.or_else(|| self.find_in_all(key))?;
        let (now, last_used) = (self.clock.load(Ordering::Relaxed), &module.0.0.last_used);
        if last_used.load(Ordering::Relaxed) != now {
            last_used.store(now, Ordering::Relaxed);
        }
        Some(module)
    }

    #[cold]
    fn find_in_all(&self, key: VariantKey<'_>) -> Option<SharedModule> {
        lock(&self.all).get(key).map(|resident| self.add_to_stripe(key, resident))
    }

    /// Keeps `module`, unless another thread was first.
    pub fn insert(&self, key: VariantKey<'_>, module: Module, limit: usize) -> SharedModule {
        // Two ticks: the new module ranks after the earlier hits, and before the later ones.
        let last_used = AtomicU64::new(self.clock.fetch_add(2, Ordering::Relaxed) + 1);
        let resident = Arc::new(Resident { module, last_used });
        let shared = self.add_to_stripe(key, lock(&self.all).get_or_insert(key, resident.clone()));
        self.shrink(limit);
        shared
    }

    pub fn shrink(&self, limit: usize) {
        // Declared before the lock, and so dropped after it: releasing a program can be slow.
        let mut evicted = Vec::new();
        let mut all = lock(&self.all);
        for _ in limit..all.iter().count() {
            let oldest = all.iter().min_by_key(|(_, resident)| resident.last_used.load(Ordering::Relaxed));
            let Some((family, options)) = oldest.map(|((family, options), _)| (family, options.to_vec()))
            else {
                break;
            };
            evicted.push(all.remove((family, &options)));
            self.stripes.iter().for_each(|stripe| drop(lock(&stripe.0).remove((family, &options))));
            self.evictions.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// How many variants are resident, and how many were evicted.
    pub fn counts(&self) -> (usize, u64) {
        (lock(&self.all).iter().count(), self.evictions.load(Ordering::Relaxed))
    }

    /// Call with `all` locked, so that an eviction cannot miss the new entry.
    fn add_to_stripe(&self, key: VariantKey<'_>, resident: &Arc<Resident>) -> SharedModule {
        lock(self.stripe()).get_or_insert(key, SharedModule(Arc::new(Padded(resident.clone())))).clone()
    }

    #[inline]
    fn stripe(&self) -> &Mutex<Table<SharedModule>> {
        &self.stripes[thread_number() % STRIPES].0
    }
}
