//! Kernels and their parameters, as descriptions.
//!
//! The C signature is written from these and a launch's arguments are checked against them, so the two cannot differ.

use std::panic::Location;

use super::fragment::Fragment;
use super::place::Place;
use super::rust_body::RustBody;
use super::space::Space;
use crate::types::Layout;

/// A kernel of a [`Source`](crate::Source): its name, its parameters, and perhaps its body.
#[derive(Clone, Debug)]
#[must_use]
pub struct Kernel {
    pub(crate) name: String,
    pub(in crate::source) body: Body,
    pub(crate) params: Vec<Param>,
    pub(crate) work_group: Option<Vec<usize>>,
    pub(crate) place: Place,
}

impl Kernel {
    /// A kernel whose C signature is generated. In `body`, each slice and local array has `name_len`.
    ///
    /// ```
    /// use cl_runtime::{Fragment, Kernel, Layout, Param};
    ///
    /// let body = Fragment::new("<body>", "size_t i = get_global_id(0); if (i < xs_len) xs[i] *= factor;");
    /// let scale = Kernel::new("scale", body)
    ///     .param(Param::value("factor", Layout::of::<f32>()))
    ///     .param(Param::slice_mut("xs", Layout::of::<f32>()));
    /// ```
    #[track_caller]
    pub fn new(name: impl Into<String>, body: Fragment) -> Self {
        Self { body: Body::C(body), ..Self::existing(name) }
    }

    /// A kernel that the program's fragments define. The device's compiler checks it against the parameters.
    ///
    /// ```
    /// use cl_runtime::{Fragment, Kernel, Layout, Param, Source};
    ///
    /// let code = Fragment::new("clear.cl", "__kernel void clear(__global int* xs) { xs[get_global_id(0)] = 0; }");
    /// let clear = Kernel::existing("clear").param(Param::slice_mut("xs", Layout::of::<i32>()));
    /// let source = Source::new("ported").fragment(code).kernel(clear);
    /// ```
    #[track_caller]
    pub fn existing(name: impl Into<String>) -> Self {
        let caller = Location::caller();
        let place = Place { file: caller.file().into(), line: caller.line() };
        Self { name: name.into(), body: Body::Existing, params: Vec::new(), work_group: None, place }
    }

    pub(crate) fn translated(name: &str, body: RustBody, params: Vec<Param>) -> Self {
        let place = Place { file: body.line.file.into(), line: body.line.number };
        Self { name: name.to_owned(), body: Body::Translated(body), params, work_group: None, place }
    }

    /// Adds a parameter after the others.
    pub fn param(mut self, param: Param) -> Self {
        self.params.push(param);
        self
    }

    /// Fixes the local size, in one to three dimensions. A generated kernel's grid is rounded up to it.
    pub fn work_group(self, size: impl AsRef<[usize]>) -> Self {
        Self { work_group: Some(size.as_ref().to_vec()), ..self }
    }

    #[doc(hidden)]
    pub fn __declared_at(self, file: &str, line: u32) -> Self {
        Self { place: Place { file: file.into(), line }, ..self }
    }

    /// Whether its C signature is written here, and so has the hidden parameters.
    pub(crate) fn is_generated(&self) -> bool {
        match self.body {
            Body::Existing => false,
            Body::C(_) | Body::Translated(_) => true,
        }
    }

    pub(in crate::source) fn is_translated(&self) -> bool {
        matches!(self.body, Body::Translated(_))
    }

    /// Its name in the program. The prefix keeps a kernel called `step` or `dot` apart from the built-in.
    pub(crate) fn symbol(&self) -> String {
        if self.is_generated() { format!("clrt_{}", self.name) } else { self.name.clone() }
    }

    pub(crate) fn local_size(&self) -> Option<[usize; 3]> {
        self.work_group.as_ref().map(|size| std::array::from_fn(|axis| size.get(axis).copied().unwrap_or(1)))
    }

    /// The declared parameters that the C function has.
    pub(in crate::source) fn c_params(&self) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(|param| !matches!(param.kind, ParamKind::Absent | ParamKind::Indirect))
    }
}

/// Where a kernel's code comes from.
#[derive(Clone, Debug)]
pub(in crate::source) enum Body {
    /// The program's fragments define the whole function, signature and all.
    Existing,
    /// OpenCL C statements, inside a generated signature.
    C(Fragment),
    /// Rust, which is translated for each variant.
    Translated(RustBody),
}

/// Whether a kernel may change the memory that a parameter names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mutability {
    ReadOnly,
    Writable,
}

#[derive(Clone, Debug)]
pub(crate) enum ParamKind {
    Value(Layout),
    Slice(Layout, Mutability),
    Local(Layout),
    Image(usize, Mutability),
    Sampler,
    Indirect,
    /// One that only other variants have.
    Absent,
}

/// One parameter of a [`Kernel`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Param {
    pub(crate) name: String,
    pub(crate) kind: ParamKind,
    pub(crate) space: Space,
    pub(crate) c_type: Option<String>,
    pub(in crate::source) restrict: bool,
    /// A slice that a launch may leave out, which makes it `NULL`.
    pub(crate) is_nullable: bool,
    /// A slice of exactly one element: `&T` or `&mut T`.
    pub(crate) is_single: bool,
    /// An image that has layers.
    pub(crate) is_array: bool,
    /// A writable image that the kernel also reads.
    pub(crate) is_read_write: bool,
}

impl Param {
    pub(crate) fn new(name: impl Into<String>, kind: ParamKind) -> Self {
        Self {
            name: name.into(),
            kind,
            space: Space::Global,
            c_type: None,
            restrict: false,
            is_nullable: false,
            is_single: false,
            is_array: false,
            is_read_write: false,
        }
    }

    /// `T name`, passed by value.
    pub fn value(name: impl Into<String>, layout: Layout) -> Self {
        Self::new(name, ParamKind::Value(layout))
    }

    /// `__global const T* name`.
    pub fn slice(name: impl Into<String>, element: Layout) -> Self {
        Self::new(name, ParamKind::Slice(element, Mutability::ReadOnly))
    }

    /// `__global T* name`.
    pub fn slice_mut(name: impl Into<String>, element: Layout) -> Self {
        Self::new(name, ParamKind::Slice(element, Mutability::Writable))
    }

    /// `__local T* name`.
    pub fn local(name: impl Into<String>, element: Layout) -> Self {
        Self::new(name, ParamKind::Local(element))
    }

    /// A read-only image of 1, 2 or 3 dimensions.
    pub fn image(name: impl Into<String>, dimensions: usize) -> Self {
        Self::new(name, ParamKind::Image(dimensions, Mutability::ReadOnly))
    }

    /// A write-only image of 1, 2 or 3 dimensions.
    pub fn image_mut(name: impl Into<String>, dimensions: usize) -> Self {
        Self::new(name, ParamKind::Image(dimensions, Mutability::Writable))
    }

    /// `sampler_t name`.
    pub fn sampler(name: impl Into<String>) -> Self {
        Self::new(name, ParamKind::Sampler)
    }

    /// The memory that the kernel reaches through pointers. It has no counterpart in C.
    pub fn indirect(name: impl Into<String>) -> Self {
        Self::new(name, ParamKind::Indirect)
    }

    /// Sets the address space of a read-only slice. Here [`Space::Auto`] means global.
    pub fn space(self, space: Space) -> Self {
        Self { space, ..self }
    }

    /// Spells the parameter as existing code does, such as `const __global realV*`. Its size, alignment and
    /// address space are still checked; a pointer may also point to vectors of the declared scalar.
    pub fn c_type(self, c_type: impl Into<String>) -> Self {
        Self { c_type: Some(c_type.into()), ..self }
    }

    /// Adds `restrict` to a pointer.
    pub fn restrict(self) -> Self {
        Self { restrict: true, ..self }
    }

    /// Lets a launch give [`Arg::null`](crate::Arg::null) for this slice. The pointer is then `NULL`, and
    /// `name_len` is 0.
    pub fn nullable(self) -> Self {
        Self { is_nullable: true, ..self }
    }

    /// Makes this slice a pointer to one element. A launch refuses any other length, so there is no `name_len`.
    pub fn single(self) -> Self {
        Self { is_single: true, ..self }
    }

    /// Makes an image of one or two dimensions an array of them, such as `image2d_array_t`.
    pub fn array(self) -> Self {
        Self { is_array: true, ..self }
    }

    /// Makes a writable image `__read_write`. The program is then built as OpenCL C 2.0 or 3.0.
    pub fn read_write(self) -> Self {
        Self { is_read_write: true, ..self }
    }

    pub(in crate::source) fn layout(&self) -> Option<&Layout> {
        match &self.kind {
            ParamKind::Value(layout) | ParamKind::Slice(layout, _) | ParamKind::Local(layout) => Some(layout),
            _ => None,
        }
    }
}
