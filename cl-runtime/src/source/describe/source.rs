//! A whole program, as a description.
//!
//! Its methods chain and cannot fail. The first mistake is kept, and is reported when the program is rendered.

use std::path::PathBuf;

use super::aliases::{Alias, AliasKind};
use super::fragment::{Embedded, Folder, Fragment, Store};
use super::kernel::{Body, Kernel};
use super::options::Options;
use crate::error::{Error, Result};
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
///     Kernel::new("apply", Fragment::new("<formula>", body)).param(Param::slice_mut("xs", Layout::of::<f32>())),
/// );
/// assert!(source.render(&DeviceInfo::default())?.contains("#define OFFSET 0x1.0p-1f"));
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Source {
    pub(in crate::source) name: String,
    pub(in crate::source) label: String,
    pub(in crate::source) options: Options,
    pub(in crate::source) flags: Vec<String>,
    pub(in crate::source) types: Vec<Layout>,
    pub(in crate::source) aliases: Vec<Alias>,
    pub(in crate::source) fragments: Vec<Fragment>,
    pub(in crate::source) folders: Vec<Folder>,
    pub(in crate::source) kernels: Vec<Kernel>,
    first_error: Option<Error>,
}

impl Source {
    /// The same program with its Rust kernels in their stoppable forms. `None` if it has no such kernels.
    pub(crate) fn stoppable(mut self) -> Option<Self> {
        for kernel in &mut self.kernels {
            if let Body::Translated(body) = &mut kernel.body {
                body.is_stoppable = true;
            }
        }
        self.kernels.iter().any(Kernel::is_translated).then_some(self)
    }

    /// An empty program. Messages call it `name`.
    pub fn new(name: impl Into<String>) -> Self {
        let name = name.into();
        Self {
            options: Options::new(&name),
            label: name.clone(),
            name,
            flags: Vec::new(),
            types: Vec::new(),
            aliases: Vec::new(),
            fragments: Vec::new(),
            folders: Vec::new(),
            kernels: Vec::new(),
            first_error: None,
        }
    }

    /// Adds `#define name value`.
    pub fn define(mut self, name: &str, value: impl DefineValue) -> Self {
        let outcome = self.options.define(name, value);
        self.remember(outcome)
    }

    /// Adds a set of options. Equal values merge; different ones are an error that names both contributors.
    pub fn options(mut self, options: &Options) -> Self {
        let outcome = self.options.merge(options);
        self.remember(outcome)
    }

    /// Adds compiler flags. The language is OpenCL C 1.2 unless they have a `-cl-std`.
    pub fn flags(mut self, flags: impl Into<String>) -> Self {
        self.flags.push(flags.into());
        self
    }

    /// Declares a type that the code uses but no parameter names.
    pub fn uses(mut self, layout: Layout) -> Self {
        self.types.push(layout);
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
        self.fragments.push(fragment);
        self
    }

    /// Adds a folder on disk to search for `#include`s.
    pub fn include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(Folder { path: folder.into(), store: Store::Disk });
        self
    }

    /// Adds a kernel.
    pub fn kernel(mut self, kernel: Kernel) -> Self {
        self.kernels.push(kernel);
        self
    }

    #[doc(hidden)]
    pub fn __embedded_dir(mut self, files: Embedded, folder: &'static str) -> Self {
        self.folders.push(Folder { path: folder.into(), store: Store::Embedded(files) });
        self
    }

    /// Sets the longer name that messages use, such as a variant's with its options.
    pub(crate) fn labelled(self, label: String) -> Self {
        Self { label, ..self }
    }

    /// The types that it names itself.
    pub(in crate::source) fn named_types(&self) -> impl Iterator<Item = &Layout> {
        let aliased = self.aliases.iter().map(|alias| &alias.layout);
        let params = self.kernels.iter().flat_map(|kernel| &kernel.params).filter_map(|param| param.layout());
        aliased.chain(&self.types).chain(self.options.needed_types()).chain(params)
    }

    fn aliased(mut self, name: &str, layout: Layout, kind: AliasKind) -> Self {
        self.aliases.push(Alias { name: name.to_owned(), layout, kind });
        self
    }

    fn remember(mut self, outcome: Result<()>) -> Self {
        self.first_error = self.first_error.or(outcome.err());
        self
    }

    pub(in crate::source) fn checked(&self) -> Result<&Self> {
        self.first_error.clone().map_or(Ok(self), Err)
    }
}
