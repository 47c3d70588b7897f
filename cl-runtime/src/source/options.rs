//! How users make sets of `#define`s.

use std::fmt;

use cl_compiler::source as describe;

use crate::error::Result;
use crate::types::DefineValue;

/// A set of `#define`s from one part of a program. The order of setting them does not matter.
///
/// ```
/// use cl_runtime::Options;
///
/// let mut camera = Options::new("camera");
/// camera.define("SAMPLES", 4)?;
/// let mut filter = Options::new("filter");
/// filter.define("SAMPLES", 8)?;
/// let conflict = camera.merge(&filter).unwrap_err();
/// assert_eq!(conflict.to_string(), "option `SAMPLES`: camera sets it to `4`, but filter sets it to `8`");
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Options(pub(crate) describe::Options);

impl Options {
    /// An empty set. Conflicts call it `contributor`.
    pub fn new(contributor: impl Into<String>) -> Self {
        Self(describe::Options::new(contributor))
    }

    /// Sets one option.
    ///
    /// ```
    /// let mut options = cl_runtime::Options::new("camera");
    /// options.define("SAMPLES", 4)?;
    /// options.define("LENS", None::<u32>)?; // it stays undefined, for `#ifdef`
    /// assert_eq!((options.get("SAMPLES"), options.get("LENS")), (Some("4"), None));
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Declaration`](crate::Error::Declaration)
    /// for a name that C cannot take or that has another value already, and for text that a
    /// `#define` cannot hold.
    pub fn define(&mut self, name: &str, value: impl DefineValue) -> Result<()> {
        self.0.define(name, value.to_definition())
    }

    /// Adds another set. Equal values merge.
    ///
    /// # Errors
    ///
    /// [`Error::Declaration`](crate::Error::Declaration)
    /// if the sets give an option different values. It names both contributors, and nothing is changed.
    pub fn merge(&mut self, other: &Options) -> Result<()> {
        self.0.merge(&other.0)
    }

    /// The C text of an option, if it is defined.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name)
    }

    /// The defined options and their C text, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter()
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
