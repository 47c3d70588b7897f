//! Kernels and their parameters, as descriptions.
//!
//! The C signature is written from these and a launch's arguments are checked against them, so the two cannot differ.

use super::fragment::Fragment;
use super::place::Place;
use super::rust_body::RustBody;
use super::space::Space;
use crate::types::Layout;

/// A kernel of a [`Source`](super::source::Source): its name, its parameters, and perhaps its body.
#[derive(Clone, Debug)]
#[must_use]
pub struct Kernel {
    pub name: String,
    pub body: Body,
    pub params: Vec<Param>,
    pub work_group: Option<Vec<usize>>,
    pub place: Place,
}

impl Kernel {
    /// A kernel with no parameters yet.
    pub fn new(name: String, body: Body, place: Place) -> Self {
        Self { name, body, params: Vec::new(), work_group: None, place }
    }

    pub fn translated(name: &str, body: RustBody, params: Vec<Param>) -> Self {
        let place = Place { file: body.line.file.into(), line: body.line.number };
        Self { name: name.to_owned(), body: Body::Translated(body), params, work_group: None, place }
    }

    /// Whether its C signature is written here, and so has the hidden parameters.
    #[inline]
    pub fn is_generated(&self) -> bool {
        match self.body {
            Body::Existing => false,
            Body::C(_) | Body::Translated(_) => true,
        }
    }

    pub(in crate::source) fn is_translated(&self) -> bool {
        matches!(self.body, Body::Translated(_))
    }

    /// Its name in the program. The prefix keeps a kernel called `step` or `dot` apart from the built-in.
    pub fn symbol(&self) -> String {
        if self.is_generated() { format!("clrt_{}", self.name) } else { self.name.clone() }
    }

    pub fn local_size(&self) -> Option<[usize; 3]> {
        self.work_group.as_ref().map(|size| std::array::from_fn(|axis| size.get(axis).copied().unwrap_or(1)))
    }

    /// The declared parameters that the C function has.
    pub(in crate::source) fn c_params(&self) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(|param| !matches!(param.kind, ParamKind::Absent | ParamKind::Indirect))
    }
}

/// Where a kernel's code comes from.
#[derive(Clone, Debug)]
pub enum Body {
    /// The program's fragments define the whole function, signature and all.
    Existing,
    /// OpenCL C statements, inside a generated signature.
    C(Fragment),
    /// Rust, which is translated for each variant.
    Translated(RustBody),
}

/// Whether a kernel may change the memory that a parameter names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mutability {
    ReadOnly,
    Writable,
}

#[derive(Clone, Debug)]
pub enum ParamKind {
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
    pub name: String,
    pub kind: ParamKind,
    pub space: Space,
    pub c_type: Option<String>,
    pub restrict: bool,
    /// A slice that a launch may leave out, which makes it `NULL`.
    pub is_nullable: bool,
    /// A slice of exactly one element: `&T` or `&mut T`.
    pub is_single: bool,
    /// An image that has layers.
    pub is_array: bool,
    /// A writable image that the kernel also reads.
    pub is_read_write: bool,
}

impl Param {
    pub fn new(name: impl Into<String>, kind: ParamKind) -> Self {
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

    pub(in crate::source) fn layout(&self) -> Option<&Layout> {
        match &self.kind {
            ParamKind::Value(layout) | ParamKind::Slice(layout, _) | ParamKind::Local(layout) => Some(layout),
            _ => None,
        }
    }
}
