//! One device's cache: what it holds in memory, and the way to the other tiers on a miss.
//!
//! Threads that ask for the same source at the same time share one build. No lock is held during a build, so
//! a compile never delays a hit on another variant.

use std::collections::HashMap;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, Weak};

use super::bundle::Bundle;
use super::config::CacheConfig;
use super::key::Key;
use super::module::Module;
use super::resident::{ResidentModules, SharedModule, VariantKey};
use super::tiers::{Keep, Request, SharedBuild, Tier, Tiers};
use crate::backend::Context;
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

#[derive(Default)]
pub(crate) struct Cache {
    config: Mutex<CacheConfig>,
    modules: ResidentModules,
    /// By the digest of their keys.
    builds: Mutex<HashMap<blake3::Hash, Weak<SharedBuild>>>,
    tiers: Tiers,
}

impl Cache {
    #[inline]
    pub fn find(&self, variant: VariantKey<'_>) -> Option<SharedModule> {
        self.modules.find(variant)
    }

    /// Keeps a module under `variant`. It is built first, unless a launch has yet to choose the form to
    /// build.
    pub fn insert(
        &self,
        (context, device): (&Context, &DeviceInfo),
        variant: VariantKey<'_>,
        whole: Rendered,
        keep: Keep,
    ) -> Result<SharedModule> {
        let mut module = Module::new(whole, device, keep);
        if let Some(whole) = module.whole.as_ref().filter(|whole| !whole.has_parts()) {
            self.build_into(&module, (context, device), whole)?;
        }
        module.whole.take_if(|whole| !whole.has_rust());
        let limit = lock(&self.config).memory_limit;
        Ok(self.modules.insert(variant, module, limit))
    }

    /// Obtains the program for one of the module's texts, and creates the kernels that it has.
    pub(super) fn build_into(
        &self,
        module: &Module,
        (context, device): (&Context, &DeviceInfo),
        rendered: &Rendered,
    ) -> Result<()> {
        let (key, keep) = (Key::new(rendered, device), module.keep);
        let build = self.shared_build(key.digest());
        let config = self.config();
        let request = Request { tiers: &self.tiers, config: &config, context, device, rendered, key, keep };
        let built = build.get_or_init(|| request.serve().map(Arc::new)).clone()?;
        module.adopt(rendered, built, build)
    }

    /// Where a program would come from. A build that another thread has begun counts as in memory.
    pub(super) fn nearest_tier(&self, rendered: &Rendered, key: &Key) -> Tier {
        if lock(&self.builds).get(&key.digest()).is_some_and(|build| build.strong_count() > 0) {
            return Tier::Memory;
        }
        self.tiers.nearest(&self.config(), rendered, key)
    }

    /// Variants with the same source share a build for as long as one of them is in memory.
    fn shared_build(&self, digest: blake3::Hash) -> Arc<SharedBuild> {
        let mut builds = lock(&self.builds);
        if let Some(build) = builds.get(&digest).and_then(Weak::upgrade) {
            return build;
        }
        builds.retain(|_, build| build.strong_count() > 0);
        let build = Arc::default();
        builds.insert(digest, Arc::downgrade(&build));
        build
    }

    pub fn add_bundle(&self, bundle: Bundle) {
        lock(&self.tiers.bundles).push(bundle);
    }

    pub fn config(&self) -> CacheConfig {
        lock(&self.config).clone()
    }

    pub fn set_config(&self, config: CacheConfig) {
        let limit = config.memory_limit;
        *lock(&self.config) = config;
        self.tiers.has_warned.store(false, Ordering::Relaxed);
        self.modules.shrink(limit);
    }

    pub fn stats(&self) -> CacheStats {
        let (resident, evictions) = self.modules.counts();
        let [compiles, disk_hits, bundle_hits] =
            [&self.tiers.compiles, &self.tiers.disk_hits, &self.tiers.bundle_hits]
                .map(|count| count.load(Ordering::Relaxed));
        CacheStats { compiles, disk_hits, bundle_hits, evictions, resident }
    }
}
