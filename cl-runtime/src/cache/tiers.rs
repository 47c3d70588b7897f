//! Obtains one program: from a bundle, from the disk cache, or from the compiler.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use super::disk::Disk;
use super::entry_lock::EntryLock;
use super::key::{Key, Record};
use super::store::{FirstLaunches, Store, warn_once};
use super::{Cache, CacheConfig, Keep, background, compile};
use crate::driver::{Context, Kernel, Program};
use crate::error::Result;
use crate::info::DeviceInfo;
use crate::source::Rendered;
use crate::sync::lock;

pub(crate) struct Built {
    pub program: Arc<Program>,
    pub key: Key,
    pub first_launches: Option<Arc<FirstLaunches>>,
}

pub(super) struct Request<'a> {
    pub cache: &'a Cache,
    pub config: &'a CacheConfig,
    pub context: &'a Context,
    pub device: &'a DeviceInfo,
    pub rendered: &'a Rendered,
    pub key: Key,
    pub keep: Keep,
}

impl Request<'_> {
    pub fn serve(self) -> Result<Built> {
        let start = Instant::now();
        let cache = self.cache;
        self.dump();
        if let Some(program) = self.load_bundled() {
            return Ok(self.served("bundle", &cache.bundle_hits, program, start));
        }
        let usable = |disk: &Disk| {
            disk.prepare().map_err(|error| warn_once(&self.cache.has_warned, disk, &error)).is_ok()
        };
        let Some(disk) = self.config.directory.as_deref().map(Disk::new).filter(usable) else {
            return self.compile("the disk cache is off", start);
        };
        let path = disk.entry_path(&self.rendered.name, &self.key);
        let mut found = self.load_entry(&path);
        let mut entry_lock = None;
        if !matches!(found, Ok(Some(_))) && self.keep == Keep::OnDisk {
            entry_lock = EntryLock::acquire(&path)
                .map_err(|error| warn_once(&self.cache.has_warned, &disk, &error))
                .ok();
            found = self.load_entry(&path);
        }
        let miss = match found {
            Ok(Some(program)) => return Ok(self.served("disk", &cache.disk_hits, program, start)),
            Ok(None) => self.explain_miss(&disk),
            Err(problem) => format!("its entry is unusable: {problem}"),
        };
        let (limit, has_warned) = (self.config.disk_limit, self.cache.has_warned.clone());
        let record = Record { program: self.rendered.label.clone(), key: self.key.clone() };
        let waits_for_launches = self.device.quirks().compiles_at_first_launch;
        let first_launches =
            waits_for_launches.then(|| Arc::new(FirstLaunches::new(self.rendered.kernels.len())));
        let mut built = self.compile(&miss, start)?;
        if let Some(entry_lock) = entry_lock {
            built.first_launches = first_launches.clone();
            Store {
                disk,
                path,
                limit,
                entry_lock,
                record,
                program: built.program.clone(),
                first_launches,
                has_warned,
            }
            .start();
        }
        Ok(built)
    }

    fn served(self, tier: &str, count: &AtomicU64, program: Program, start: Instant) -> Built {
        count.fetch_add(1, Ordering::Relaxed);
        tracing::debug!(program = self.rendered.label, tier, elapsed = ?start.elapsed(), "program loaded");
        background::guard_exit();
        Built { program: Arc::new(program), key: self.key, first_launches: None }
    }

    fn compile(self, miss: &str, start: Instant) -> Result<Built> {
        self.cache.compiles.fetch_add(1, Ordering::Relaxed);
        let program = compile::from_source(self.context, self.device, self.rendered);
        tracing::info!(program = self.rendered.label, tier = "compiler", miss, elapsed = ?start.elapsed(), "program compiled");
        background::guard_exit();
        Ok(Built { program: Arc::new(program?), key: self.key, first_launches: None })
    }

    fn load_bundled(&self) -> Option<Program> {
        let bundles = lock(&self.cache.bundles);
        let programs = bundles.iter().flat_map(|bundle| &bundle.programs);
        let binary = programs.rev().find(|stored| stored.record.key == self.key)?.binary.clone();
        drop(bundles);
        // SAFETY: the bundle passed its checksum, and whoever loaded it vouched for its origin.
        let program = unsafe { self.load_binary(&binary) };
        let name = &self.rendered.label;
        program
            .inspect_err(
                |error| tracing::warn!(program = name, %error, "the driver refused a bundled binary"),
            )
            .ok()
    }

    fn load_entry(&self, path: &Path) -> Result<Option<Program>, String> {
        let Some(stored) = Disk::load(path, &self.key)? else { return Ok(None) };
        // SAFETY: the entry passed its checksum, and the cache folder is private to its user.
        unsafe { self.load_binary(&stored.binary) }
            .map(Some)
            .map_err(|error| format!("the driver refused it ({error})"))
    }

    /// # Safety
    ///
    /// As for [`Program::with_binary`].
    unsafe fn load_binary(&self, binary: &[u8]) -> Result<Program> {
        // SAFETY: the caller's promise.
        let program = unsafe { Program::with_binary(self.context, binary) }?;
        program.build(&self.rendered.flags)?;
        // Some drivers find out only now, and there is still time to compile instead.
        self.rendered
            .kernels
            .iter()
            .try_for_each(|kernel| Kernel::new(&program, &kernel.symbol()).map(drop))?;
        Ok(program)
    }

    fn explain_miss(&self, disk: &Disk) -> String {
        let is_heard = tracing::enabled!(tracing::Level::INFO);
        match is_heard.then(|| disk.predecessor(&self.rendered.name, &self.rendered.label)).flatten() {
            Some(old) => format!("changed: {}", self.key.changes_from(&old.key).join(", ")),
            None => "no earlier entry".to_owned(),
        }
    }

    fn dump(&self) {
        let Some(folder) = &self.config.dump_directory else { return };
        let name: String = self.rendered.name.chars().filter(char::is_ascii_alphanumeric).take(64).collect();
        let path = folder.join(format!("{name}-{}.cl", &self.key.source[..12]));
        let written =
            std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, self.rendered.text.as_str()));
        match written {
            Ok(()) => tracing::debug!(program = self.rendered.label, path = %path.display(), "source dumped"),
            Err(error) => tracing::warn!(path = %path.display(), %error, "the source could not be dumped"),
        }
    }
}
