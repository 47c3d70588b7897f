//! The cache's settings, and the variables that give their defaults.

use std::path::PathBuf;

/// Where and how much a device caches. Change it with
/// [`Device::configure_cache`](crate::Device::configure_cache).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheConfig {
    /// The folder for compiled programs and tuning results. `None` touches no file.
    ///
    /// By default it is `cl-runtime` in the user's cache folder. `CL_RUNTIME_CACHE_DIR` moves it, and
    /// `CL_RUNTIME_CACHE=off` makes it `None`. What it holds is run, so it must be the user's alone.
    pub directory: Option<PathBuf>,
    /// The most bytes of programs on disk: 1 GiB by default. The least recently used go first.
    pub disk_limit: u64,
    /// The most variants in memory: 256 by default. The least recently used go first.
    pub memory_limit: usize,
    /// A folder that gets each generated source. By default it is `CL_RUNTIME_DUMP`, if that is set.
    pub dump_directory: Option<PathBuf>,
}

/// The settings that the environment gives.
impl Default for CacheConfig {
    fn default() -> Self {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        let is_off = variable("CL_RUNTIME_CACHE").is_some_and(|value| {
            ["off", "0", "false", "no"].iter().any(|off| value.eq_ignore_ascii_case(off))
        });
        let directory = variable("CL_RUNTIME_CACHE_DIR").map(PathBuf::from);
        let directory = directory.or_else(|| Some(dirs::cache_dir()?.join("cl-runtime")));
        if directory.is_none() && !is_off {
            static WARNING: std::sync::Once = std::sync::Once::new();
            WARNING.call_once(|| {
                tracing::warn!("there is no home folder, so no disk cache; set CL_RUNTIME_CACHE_DIR")
            });
        }
        Self {
            directory: directory.filter(|_| !is_off),
            disk_limit: 1 << 30,
            memory_limit: 256,
            dump_directory: variable("CL_RUNTIME_DUMP").map(PathBuf::from),
        }
    }
}
