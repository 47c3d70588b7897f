//! How users describe a whole program.
//!
//! The methods chain and cannot fail. The first mistake is kept, and is reported when the program is
//! rendered.

use std::fmt;
use std::path::PathBuf;

use cl_compiler::source::{
    self as describe, Alias, AliasKind, Embedded, Folder, Fragment, Reading, Rendered, Store,
};

use super::kernel::Kernel;
use super::options::Options;
use crate::error::Result;
use crate::info::DeviceInfo;
use crate::types::{DefineValue, Integer, Layout, Real};

/// A program put together at run time: options, types, code and kernels.
///
/// [`kernel_variant!`](crate::kernel_variant) builds one of these for each variant. A mistake in any step is
/// reported by [`render`](Self::render) or [`Device::compile`](crate::Device::compile).
///
/// ```
/// use cl_runtime::{DeviceInfo, Fragment, Kernel, Layout, Param, Source};
///
/// let formula = "x * x + OFFSET"; // from the program's user
/// let body = format!("size_t i = get_global_id(0); if (i < xs_len) {{ R x = xs[i]; xs[i] = {formula}; }}");
/// let source = Source::new("formula").real::<f32>("R").define("OFFSET", 0.5f32).kernel(
///     Kernel::new("apply", Fragment::new("<formula>", body))
///         .param(Param::slice_mut("xs", Layout::of::<f32>())),
/// );
/// assert!(source.render(&DeviceInfo::default())?.contains("#define OFFSET 0x1.0p-1f"));
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Source(pub(crate) describe::Source);

impl Source {
    /// An empty program. Messages call it `name`.
    pub fn new(name: impl Into<String>) -> Self {
        Self(describe::Source::new(name))
    }

    /// Adds `#define name value`.
    pub fn define(mut self, name: &str, value: impl DefineValue) -> Self {
        let outcome = self.0.options.define(name, value.to_definition());
        Self(self.0.remember(outcome))
    }

    /// Adds a set of options. Equal values merge; different ones are an error that names both contributors.
    pub fn options(mut self, options: &Options) -> Self {
        let outcome = self.0.options.merge(&options.0);
        Self(self.0.remember(outcome))
    }

    /// Adds compiler flags. The language is OpenCL C 1.2 unless they have a `-cl-std`.
    pub fn flags(mut self, flags: impl Into<String>) -> Self {
        self.0.flags.push(flags.into());
        self
    }

    /// Declares a type that the code uses but no parameter names.
    pub fn uses(mut self, layout: Layout) -> Self {
        self.0.types.push(layout.0);
        self
    }

    /// Gives a type another C name. A [`Component`](crate::Component)'s functions get that name too.
    pub fn alias(self, name: &str, layout: Layout) -> Self {
        self.aliased(name, layout, AliasKind::Plain)
    }

    /// Names a float type. For `R` the code gets `R`, `R2` to `R16`, `convert_R` to `convert_R16`,
    /// `R_LIT(0.1)`, `R_EPSILON`, `R_MAX` and `R_BITS`.
    pub fn real<R: Real>(self, name: &str) -> Self {
        self.aliased(name, Layout::of::<R>(), AliasKind::Number)
    }

    /// Names an integer type. For `I` the code gets `I`, `I2` to `I16`, `convert_I` to `convert_I16`,
    /// `I_MIN`, `I_MAX` and `I_BITS`.
    pub fn integer<I: Integer>(self, name: &str) -> Self {
        self.aliased(name, Layout::of::<I>(), AliasKind::Number)
    }

    /// Asserts that `name`, which the program's own code defines, is this type.
    pub fn extern_alias(self, name: &str, layout: Layout) -> Self {
        self.aliased(name, layout, AliasKind::Extern)
    }

    /// Adds code after the code added so far. Kernels with bodies come after all of it.
    pub fn fragment(mut self, fragment: Fragment) -> Self {
        self.0.fragments.push(fragment);
        self
    }

    /// Adds a folder on disk to search for `#include`s.
    pub fn include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.0.folders.push(Folder { path: folder.into(), store: Store::Disk });
        self
    }

    /// Adds a kernel.
    pub fn kernel(mut self, kernel: Kernel) -> Self {
        self.0.kernels.push(kernel.0);
        self
    }

    #[doc(hidden)]
    pub fn __embedded_dir(mut self, files: Embedded, folder: &'static str) -> Self {
        self.0.folders.push(Folder { path: folder.into(), store: Store::Embedded(files) });
        self
    }

    fn aliased(mut self, name: &str, layout: Layout, kind: AliasKind) -> Self {
        self.0.aliases.push(Alias { name: name.to_owned(), layout: layout.0, kind });
        self
    }

    /// The OpenCL C for this device, with every `#include` resolved. It is the same on every run.
    ///
    /// ```
    /// use cl_runtime::{DeviceInfo, Fragment, Source};
    ///
    /// let code = Fragment::new("<code>", "int width(void);");
    /// let source = Source::new("blur").define("RADIUS", 3).fragment(code);
    /// assert!(source.render(&DeviceInfo::default())?.contains("#define RADIUS 3"));
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// - [`Error::Declaration`](crate::Error::Declaration) for a mistake in any step of the description, such
    ///   as a bad name, two values for one option, or a missing header.
    /// - [`Error::File`](crate::Error::File) if a file cannot be read.
    /// - [`Error::Unsupported`](crate::Error::Unsupported) or [`Error::Limit`](crate::Error::Limit) if the
    ///   device lacks a feature or the room.
    ///
    /// Mistakes in the C itself show only when a device compiles it.
    pub fn render(&self, device: &DeviceInfo) -> Result<String> {
        Ok(self.rendered(device, Reading::Embedded)?.text.into_string())
    }

    pub(crate) fn rendered(&self, device: &DeviceInfo, reading: Reading) -> Result<Rendered> {
        self.0.rendered(device, reading)
    }

    pub(crate) fn all_options(&self, device: &DeviceInfo) -> Result<Options> {
        self.0.all_options(device).map(Options)
    }

    pub(crate) fn labelled(self, label: String) -> Self {
        Self(self.0.labelled(label))
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
