//! What a host sees of some OpenCL C: the kernels, and the types that they take.
//!
//! It is plain data with no typedefs left in it, so the results of two parses can be compared.

use std::collections::BTreeMap;

use crate::types::scalar_kind::ScalarKind;

#[derive(Clone, Default, PartialEq)]
pub struct Interface {
    pub kernels: Vec<Kernel>,
    /// By key: the name in C, or for one that has none, the path to the member that has it as its type.
    pub records: BTreeMap<String, Record>,
    /// By name, or by their first constant's.
    pub enums: BTreeMap<String, Enum>,
}

#[derive(Clone, PartialEq)]
pub struct Kernel {
    pub name: String,
    /// Its file and line.
    pub place: String,
    /// Its declaration has an error, so the parameters may be wrong.
    pub is_invalid: bool,
    pub params: Vec<Param>,
    /// Rust conditions, all of which hold in the variants that have it.
    pub only_if: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub struct Param {
    pub name: String,
    pub ty: CType,
    pub is_restrict: bool,
    /// For an image: the kind of number that the code reads or writes.
    pub channel: Option<ScalarKind>,
    pub only_if: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub enum CType {
    Void,
    Scalar(ScalarKind),
    /// A type with the bits of a scalar, that a prototype must spell in its own way: an enum, or
    /// `atomic_int`.
    Lookalike(ScalarKind, String),
    Vector(ScalarKind, usize),
    Array(Box<CType>, usize),
    /// A struct or union, by its key.
    Record(String),
    Pointer(Box<Pointee>),
    /// Its shape, such as `image2d_t`.
    Image(String, ImageAccess),
    Sampler,
    /// One that Rust has no counterpart for, in words for a message.
    Other(String),
}

#[derive(Clone, PartialEq)]
pub struct Pointee {
    pub ty: CType,
    pub space: AddressSpace,
    pub is_const: bool,
    pub is_volatile: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum AddressSpace {
    Global,
    Local,
    Constant,
    Generic,
    Private,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ImageAccess {
    Read,
    Write,
    ReadWrite,
}

#[derive(Clone, Default, PartialEq)]
pub struct Record {
    /// Whether its key is a name that C code can use.
    pub is_named: bool,
    pub is_union: bool,
    pub size: usize,
    pub align: usize,
    pub fields: Vec<Field>,
}

#[derive(Clone, PartialEq)]
pub struct Field {
    /// Empty for an anonymous struct or union.
    pub name: String,
    pub ty: CType,
    pub offset: usize,
    pub size: usize,
}

#[derive(Clone, PartialEq)]
pub struct Enum {
    pub integer: ScalarKind,
    pub constants: Vec<(String, i64)>,
}

impl Param {
    pub fn is_same(&self, other: &Self) -> bool {
        self.name == other.name && self.ty == other.ty
    }
}

impl Interface {
    pub fn kernel(&self, name: &str) -> Option<&Kernel> {
        self.kernels.iter().find(|kernel| kernel.name == name)
    }
}
