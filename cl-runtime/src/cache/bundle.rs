//! Programs compiled ahead of time, in one file.
//!
//! A `Bundle` only ever holds binaries that a driver gave out or that passed the checksum, at most one for
//! each key.

use std::fmt;
use std::path::Path;

use super::container::{self, Stored};
use super::files;
use crate::error::{Error, Result};

/// Compiled variants for one or more devices, to ship with a program.
///
/// A device that it has no binary for, or a variant whose source has changed, is compiled as usual.
///
/// ```no_run
/// # use cl_runtime::{Bundle, prelude::*};
/// # kernel_variant! { struct Scale { wide: bool = false } unsafe extern "OpenCL" { safe fn k() { "" } } }
/// let device = Device::best()?;
/// let mut bundle = Bundle::new();
/// for variant in Scale::all() {
///     bundle.add(&device, &variant)?;
/// }
/// bundle.save("kernels.bundle")?;
///
/// // SAFETY: this program wrote the bundle.
/// unsafe { device.load_bundle(&Bundle::open("kernels.bundle")?) };
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[derive(Clone, Default, PartialEq)]
pub struct Bundle {
    pub(crate) programs: Vec<Stored>,
}

impl Bundle {
    /// An empty bundle.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads a bundle from a file, and checks it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let bytes = files::read(path.as_ref()).map_err(|error| Error::io(&path, error))?;
        let programs = container::decode(&bytes).map_err(|problem| Error::file(&path, problem))?;
        Ok(Self { programs })
    }

    /// Reads a bundle from memory, such as `include_bytes!`, and checks it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let programs = container::decode(bytes).map_err(|problem| Error::argument("the bundle", problem))?;
        Ok(Self { programs })
    }

    /// Writes the bundle. An existing file is replaced only by a whole one.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        files::replace(path.as_ref(), &self.to_bytes()).map_err(|error| Error::io(path, error))
    }

    /// The bytes that [`save`](Self::save) writes.
    pub fn to_bytes(&self) -> Vec<u8> {
        container::encode(&self.programs)
    }

    /// Adds another bundle's programs, such as those compiled on another machine.
    pub fn merge(&mut self, other: &Bundle) {
        other.programs.iter().for_each(|stored| self.insert(stored.clone()));
    }

    /// The number of binaries.
    pub fn len(&self) -> usize {
        self.programs.len()
    }

    /// Whether it has no binary.
    pub fn is_empty(&self) -> bool {
        self.programs.is_empty()
    }

    pub(crate) fn insert(&mut self, stored: Stored) {
        self.programs.retain(|old| !stored.record.key.accepts(&old.record.key));
        self.programs.push(stored);
    }
}

impl fmt::Debug for Bundle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let records = self.programs.iter().map(|stored| (&stored.record.program, &stored.record.key.device));
        f.debug_list().entries(records).finish()
    }
}
