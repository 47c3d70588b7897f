//! Compile once: the tiers between a program's description and its kernels.
//!
//! A variant is looked up by its options in memory. On a miss its source is generated, and looked up by its
//! hash among the programs in memory, the loaded bundles and the disk cache, before the compiler runs.

pub(crate) mod background;
pub(crate) mod bundle;
mod compile;
mod config;
pub(crate) mod container;
pub(crate) mod disk;
mod entry_lock;
#[cfg(test)]
mod format_tests;
pub(crate) mod key;
mod memory;
pub(crate) mod module;
mod store;
mod tiers;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

pub use bundle::Bundle;
pub use config::CacheConfig;
pub(crate) use memory::{SharedModule, VariantKey};
use once_cell::sync::OnceCell;

use crate::driver::Context;
use crate::error::Result;
use crate::info::DeviceInfo;
use crate::source::Rendered;
use crate::sync::lock;

/// How a device's programs were obtained, since it was opened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheStats {
    /// Builds from source, failed ones too.
    pub compiles: u64,
    /// Programs loaded from the disk cache.
    pub disk_hits: u64,
    /// Programs loaded from a bundle.
    pub bundle_hits: u64,
    /// Variants dropped from memory to stay within its limit.
    pub evictions: u64,
    /// Variants in memory now.
    pub resident: usize,
}

/// Whether a newly compiled program is worth a place on disk.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Keep {
    OnDisk,
    /// For programs that are tried once, and for when storing would disturb a timing.
    InMemory,
}

/// One build, shared by all who ask for it meanwhile.
type Flight = OnceCell<Result<Arc<tiers::Built>>>;

#[derive(Default)]
pub(crate) struct Cache {
    config: Mutex<CacheConfig>,
    modules: memory::Modules,
    flights: Mutex<HashMap<blake3::Hash, Weak<Flight>>>,
    bundles: Mutex<Vec<Bundle>>,
    compiles: AtomicU64,
    disk_hits: AtomicU64,
    bundle_hits: AtomicU64,
    has_warned: Arc<AtomicBool>,
}

impl Cache {
    #[inline]
    pub fn find(&self, variant: VariantKey<'_>) -> Option<SharedModule> {
        self.modules.find(variant)
    }

    /// Obtains the program, creates its kernels, and keeps them under `variant`.
    pub fn build(
        &self,
        (context, device): (&Context, &DeviceInfo),
        variant: VariantKey<'_>,
        rendered: Rendered,
        keep: Keep,
    ) -> Result<SharedModule> {
        let key = key::Key::new(&rendered, device);
        let flight = self.flight(key.digest());
        let config = self.config();
        let request =
            tiers::Request { cache: self, config: &config, context, device, rendered: &rendered, key, keep };
        let built = flight.get_or_init(|| request.serve().map(Arc::new)).clone()?;
        let module = module::Module::new(rendered, built, flight)?;
        Ok(self.modules.insert(variant, module, config.memory_limit))
    }

    /// Variants with the same source share a flight for as long as one of them is in memory.
    fn flight(&self, digest: blake3::Hash) -> Arc<Flight> {
        let mut flights = lock(&self.flights);
        flights.get(&digest).and_then(Weak::upgrade).unwrap_or_else(|| {
            flights.retain(|_, flight| flight.strong_count() > 0);
            let flight = Arc::default();
            flights.insert(digest, Arc::downgrade(&flight));
            flight
        })
    }

    pub fn add_bundle(&self, bundle: Bundle) {
        lock(&self.bundles).push(bundle);
    }

    pub fn config(&self) -> CacheConfig {
        lock(&self.config).clone()
    }

    pub fn set_config(&self, config: CacheConfig) {
        let limit = config.memory_limit;
        *lock(&self.config) = config;
        self.has_warned.store(false, Ordering::Relaxed);
        self.modules.shrink(limit);
    }

    pub fn stats(&self) -> CacheStats {
        let (resident, evictions) = self.modules.counts();
        let [compiles, disk_hits, bundle_hits] =
            [&self.compiles, &self.disk_hits, &self.bundle_hits].map(|count| count.load(Ordering::Relaxed));
        CacheStats { compiles, disk_hits, bundle_hits, evictions, resident }
    }
}
