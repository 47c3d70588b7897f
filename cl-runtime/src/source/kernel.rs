//! How users describe kernels and their parameters.

use std::fmt;
use std::panic::Location;

use cl_compiler::source::{self as describe, Body, Fragment, Mutability, ParamKind, Place, RustBody, Space};

use crate::types::Layout;

/// A kernel of a [`Source`](crate::Source): its name, its parameters, and perhaps its body.
#[derive(Clone)]
#[must_use]
pub struct Kernel(pub(crate) describe::Kernel);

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
        Self::at_caller(name.into(), Body::C(body))
    }

    /// A kernel that the program's fragments define. The device's compiler checks it against the parameters.
    ///
    /// ```
    /// use cl_runtime::{Fragment, Kernel, Layout, Param, Source};
    ///
    /// let text = "__kernel void clear(__global int* xs) { xs[get_global_id(0)] = 0; }";
    /// let code = Fragment::new("clear.cl", text);
    /// let clear = Kernel::existing("clear").param(Param::slice_mut("xs", Layout::of::<i32>()));
    /// let source = Source::new("ported").fragment(code).kernel(clear);
    /// ```
    #[track_caller]
    pub fn existing(name: impl Into<String>) -> Self {
        Self::at_caller(name.into(), Body::Existing)
    }

    #[track_caller]
    fn at_caller(name: String, body: Body) -> Self {
        let caller = Location::caller();
        Self(describe::Kernel::new(name, body, Place { file: caller.file().into(), line: caller.line() }))
    }

    pub(crate) fn translated(name: &str, body: RustBody, params: Vec<Param>) -> Self {
        Self(describe::Kernel::translated(name, body, params.into_iter().map(|param| param.0).collect()))
    }

    /// Adds a parameter after the others.
    pub fn param(mut self, param: Param) -> Self {
        self.0.params.push(param.0);
        self
    }

    /// Fixes the local size, in one to three dimensions. A generated kernel's grid is rounded up to it.
    pub fn work_group(self, size: impl AsRef<[usize]>) -> Self {
        Self(describe::Kernel { work_group: Some(size.as_ref().to_vec()), ..self.0 })
    }

    #[doc(hidden)]
    pub fn __declared_at(self, file: &str, line: u32) -> Self {
        Self(describe::Kernel { place: Place { file: file.into(), line }, ..self.0 })
    }
}

impl fmt::Debug for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One parameter of a [`Kernel`].
#[derive(Clone)]
#[must_use]
pub struct Param(pub(crate) describe::Param);

impl Param {
    pub(crate) fn new(name: impl Into<String>, kind: ParamKind) -> Self {
        Self(describe::Param::new(name, kind))
    }

    /// `T name`, passed by value.
    pub fn value(name: impl Into<String>, layout: Layout) -> Self {
        Self::new(name, ParamKind::Value(layout.0))
    }

    /// `__global const T* name`.
    pub fn slice(name: impl Into<String>, element: Layout) -> Self {
        Self::new(name, ParamKind::Slice(element.0, Mutability::ReadOnly))
    }

    /// `__global T* name`.
    pub fn slice_mut(name: impl Into<String>, element: Layout) -> Self {
        Self::new(name, ParamKind::Slice(element.0, Mutability::Writable))
    }

    /// `__local T* name`.
    pub fn local(name: impl Into<String>, element: Layout) -> Self {
        Self::new(name, ParamKind::Local(element.0))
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
        Self(describe::Param { space, ..self.0 })
    }

    /// Spells the parameter as existing code does, such as `const __global realV*`. Its size, alignment and
    /// address space are still checked; a pointer may also point to vectors of the declared scalar.
    pub fn c_type(self, c_type: impl Into<String>) -> Self {
        Self(describe::Param { c_type: Some(c_type.into()), ..self.0 })
    }

    /// Adds `restrict` to a pointer.
    pub fn restrict(self) -> Self {
        Self(describe::Param { restrict: true, ..self.0 })
    }

    /// Lets a launch give [`Arg::null`](crate::Arg::null) for this slice. The pointer is then `NULL`, and
    /// `name_len` is 0.
    pub fn nullable(self) -> Self {
        Self(describe::Param { is_nullable: true, ..self.0 })
    }

    /// Makes this slice a pointer to one element. A launch refuses any other length, so there is no
    /// `name_len`.
    pub fn single(self) -> Self {
        Self(describe::Param { is_single: true, ..self.0 })
    }

    /// Makes an image of one or two dimensions an array of them, such as `image2d_array_t`.
    pub fn array(self) -> Self {
        Self(describe::Param { is_array: true, ..self.0 })
    }

    /// Makes a writable image `__read_write`. The program is then built as OpenCL C 2.0 or 3.0.
    pub fn read_write(self) -> Self {
        Self(describe::Param { is_read_write: true, ..self.0 })
    }
}

impl fmt::Debug for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
