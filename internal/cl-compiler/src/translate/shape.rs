//! How a Rust value is spread over C values.
//!
//! Numbers, vectors and the structs that the host shares are one C value each, a *leaf*. Everything else is
//! taken apart: a tuple is its fields' leaves, an enum a tag and every variant's leaves, a slice a pointer
//! and a length, and an array of tuples one array for each leaf. So the passes see plain variables, and each
//! pointer can have its own address space, which Rust's types do not tell.
//!
//! A shared reference is a copy of what it refers to, which nothing can change while it lives. Only leaves
//! with arrays in them are referred to by address.
//!
//! ```text
//! (f32, Option<u32>)     float, bool, uint
//! &mut [(u8, f32)]       uchar*, float*, length
//! ```
//!
//! Invariant: a value has exactly the leaves that `named_leaves` lists for its shape, in that order.

use std::rc::Rc;

use super::definition::Outline;
use super::function::Function;
use super::iterators::Adaptor;
use super::syntax::{Code, Name};
use crate::ir::passes::short_arrays::count_of_sizes;
use crate::ir::{Expr, Memory, Scalar, Type};

#[derive(Clone, PartialEq)]
pub(super) enum Shape {
    Leaf(Type),
    Record(Rc<Record>),
    Enum(Rc<Enum>),
    Array(Rc<Shape>, usize),
    Reference(Rc<Reference>),
    /// A reference to a slice or to an array: a pointer for each leaf of an element, then the length.
    Slice(Rc<Reference>, ArrayLength),
    /// What a slice refers to. It has the slice's leaves.
    Elements(Rc<Reference>, ArrayLength),
}

/// The length in an array's type, if the slice was made from one.
pub(super) type ArrayLength = Option<usize>;

#[derive(Clone, PartialEq)]
pub(super) struct Reference {
    pub target: Shape,
    pub memory: Memory,
    pub is_mutable: bool,
}

#[derive(PartialEq)]
pub(super) struct Record {
    pub kind: RecordKind,
    pub fields: Vec<(Name, Shape)>,
}

#[derive(Clone, PartialEq)]
pub(super) enum RecordKind {
    Tuple,
    Struct(Rc<Outline>),
    /// Its fields are what it has captured.
    Closure(Closure),
    /// With `true`, the end is included. It has those of the fields `start` and `end` that were written.
    Range(bool),
    Iterator(Adaptor),
    Text(Rc<str>),
    /// A value that the device has no form for, with the reason. It is an error only to use it.
    Unusable(&'static str),
}

#[derive(Clone)]
pub(super) struct Closure {
    pub function: Rc<Function>,
    pub code: Rc<Code>,
    /// For each capture, whether the closure holds a reference to it and not its value.
    pub borrows: Vec<bool>,
    /// Whether it owns a capture that it might change.
    pub has_state: bool,
}

impl PartialEq for Closure {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.code, &other.code) && self.borrows == other.borrows
    }
}

#[derive(PartialEq)]
pub(super) struct Enum {
    pub outline: Rc<Outline>,
    pub payloads: Vec<Payload>,
}

/// The fields of one variant.
#[derive(Clone, PartialEq)]
pub(super) enum Payload {
    Known(Vec<Shape>),
    /// A `None` does not show what a `Some` would hold. The origin is where the value was made: if another
    /// one that does show it is ever stored in its place, translation starts again with that knowledge.
    Open(Origin),
}

/// One variant of the enum made at one place in the code, reached by one chain of calls.
pub(super) type Origin = u64;

impl Payload {
    pub fn fields(&self) -> &[Shape] {
        if let Self::Known(fields) = self { fields } else { &[] }
    }
}

impl Enum {
    pub fn tag(outline: &Outline) -> Scalar {
        let fits = |scalar: Scalar| {
            outline
                .variants
                .iter()
                .all(|variant| (scalar.min()..=scalar.max()).contains(&variant.discriminant))
        };
        [Scalar::Bool, Scalar::I32, Scalar::I64]
            .into_iter()
            .find(|scalar| fits(*scalar))
            .unwrap_or(Scalar::U64)
    }
}

impl Reference {
    pub fn is_by_address(&self, leaf: &Type) -> bool {
        !leaf.is_handle() && (self.is_mutable || leaf.holds_array())
    }
}

impl Shape {
    pub fn of(ty: &Type) -> Self {
        match ty {
            Type::Array(element, len) => Self::Array(Rc::new(Self::of(element)), *len),
            _ => Self::Leaf(ty.clone()),
        }
    }

    /// The types of its leaves, each with what to add to a variable's name for it.
    pub fn named_leaves(&self) -> Vec<(String, Type)> {
        let part = |name: &str, shape: &Shape| {
            let leaves = shape.named_leaves().into_iter();
            leaves.map(|(suffix, ty)| (format!("_{name}{suffix}"), ty)).collect::<Vec<_>>()
        };
        let mapped = |shape: &Shape, change: &dyn Fn(Type) -> Type| -> Vec<_> {
            shape.named_leaves().into_iter().map(|(suffix, ty)| (suffix, change(ty))).collect()
        };
        match self {
            Self::Leaf(ty) => vec![(String::new(), ty.clone())],
            Self::Record(record) => {
                record.fields.iter().flat_map(|(name, shape)| part(name, shape)).collect()
            }
            Self::Enum(shape) => {
                let (variants, tag) = (&shape.outline.variants, Enum::tag(&shape.outline));
                let suffix = match variants.iter().find(|variant| variant.discriminant == 1) {
                    Some(variant) if tag == Scalar::Bool => format!("_is_{}", variant.name.to_lowercase()),
                    _ => "_tag".to_owned(),
                };
                let mut leaves = vec![(suffix, Type::Scalar(tag))];
                for (variant, payload) in variants.iter().zip(&shape.payloads) {
                    for ((field, ..), shape) in variant.fields.iter().zip(payload.fields()) {
                        let name = if variant.fields.len() == 1 { variant.name } else { field };
                        // What an `Option` holds goes by the variable's own name, as in the message of a
                        // race.
                        leaves.extend(if name == "Some" {
                            shape.named_leaves()
                        } else {
                            part(&name.to_lowercase(), shape)
                        });
                    }
                }
                leaves
            }
            Self::Array(element, len) => mapped(element, &|ty| ty.array(*len)),
            Self::Reference(to) => {
                mapped(&to.target, &|ty| if to.is_by_address(&ty) { ty.pointer(to.memory) } else { ty })
            }
            Self::Slice(to, _) | Self::Elements(to, _) => {
                let mut leaves = mapped(&to.target, &|ty| ty.pointer(to.memory));
                leaves.push(("_len".to_owned(), Type::USIZE));
                leaves
            }
        }
    }

    pub fn leaf_types(&self) -> Vec<Type> {
        self.named_leaves().into_iter().map(|(_, ty)| ty).collect()
    }

    pub fn leaf_count(&self) -> usize {
        match self {
            Self::Leaf(_) => 1,
            Self::Record(record) => record.fields.iter().map(|(_, shape)| shape.leaf_count()).sum(),
            Self::Enum(shape) => {
                1 + shape.payloads.iter().flat_map(Payload::fields).map(Self::leaf_count).sum::<usize>()
            }
            Self::Array(element, _) => element.leaf_count(),
            Self::Reference(to) => to.target.leaf_count(),
            Self::Slice(to, _) | Self::Elements(to, _) => to.target.leaf_count() + 1,
        }
    }

    /// How many references lead to something that is none.
    pub fn depth(&self) -> usize {
        match self {
            Self::Reference(to) => 1 + to.target.depth(),
            Self::Slice(..) => 1,
            _ => 0,
        }
    }

    pub fn is_mutable_reference(&self) -> bool {
        matches!(self, Self::Reference(to) | Self::Slice(to, _) if to.is_mutable)
    }

    pub fn record_kind(&self) -> Option<&RecordKind> {
        if let Self::Record(record) = self { Some(&record.kind) } else { None }
    }

    /// Whether it, or a part of it, or what either refers to, passes the test.
    fn holds(&self, test: fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Record(record) => record.fields.iter().any(|(_, shape)| shape.holds(test)),
                Self::Enum(shape) => {
                    shape.payloads.iter().flat_map(Payload::fields).any(|part| part.holds(test))
                }
                Self::Array(element, _) => element.holds(test),
                Self::Reference(to) => to.target.holds(test),
                _ => false,
            }
    }

    pub fn holds_closure(&self) -> bool {
        self.holds(
            |part| matches!(part, Self::Record(record) if matches!(record.kind, RecordKind::Closure(_))),
        )
    }

    /// The translator knows a `Tile` by its name and its field's.
    pub fn holds_tile(&self) -> bool {
        self.holds(|part| {
            let Self::Record(record) = part else { return false };
            matches!(&record.kind, RecordKind::Struct(outline) if outline.name == "Tile")
                && record.fields.iter().any(|(name, _)| &**name == "share_of_item")
        })
    }

    /// Whether a function of its own would get sizes by address, where no proof can follow them: those of a
    /// struct that has a slice, or a short array of sizes that is borrowed or in a struct.
    pub fn hides_sizes(&self) -> bool {
        let is_sizes = |leaf: &Type| count_of_sizes(leaf).is_some();
        match self {
            Self::Record(record) => {
                self.leaf_types().iter().any(is_sizes)
                    || record.fields.iter().any(|(_, shape)| shape.hides_sizes())
            }
            Self::Enum(shape) => shape.payloads.iter().flat_map(Payload::fields).any(Self::hides_sizes),
            Self::Reference(to) => {
                let is_by_address = to.target.leaf_types().iter().any(|leaf| to.is_by_address(leaf));
                to.target.hides_sizes() || is_by_address && to.target.holds_slice()
            }
            Self::Slice(to, Some(len)) => {
                matches!(&to.target, Self::Leaf(element) if is_sizes(&element.clone().array(*len)))
            }
            _ => false,
        }
    }

    fn holds_slice(&self) -> bool {
        self.holds(|part| matches!(part, Self::Slice(..)))
    }

    /// The shape that values of both can be converted to, if they have one Rust type.
    pub fn joined(&self, other: &Self) -> Self {
        match (self, other) {
            _ if self == other => self.clone(),
            (Self::Record(a), Self::Record(b)) if a.fields.len() == b.fields.len() => {
                let fields = a.fields.iter().zip(&b.fields).map(|((name, a), (_, b))| (*name, a.joined(b)));
                Self::Record(Rc::new(Record { kind: a.kind.clone(), fields: fields.collect() }))
            }
            (Self::Enum(a), Self::Enum(b)) if a.outline == b.outline => {
                let payloads = a.payloads.iter().zip(&b.payloads).map(|pair| match pair {
                    (Payload::Known(a), Payload::Known(b)) => {
                        Payload::Known(a.iter().zip(b).map(|(a, b)| a.joined(b)).collect())
                    }
                    (Payload::Open(_), known @ Payload::Known(_)) | (known, _) => known.clone(),
                });
                Self::Enum(Rc::new(Enum { outline: a.outline.clone(), payloads: payloads.collect() }))
            }
            (Self::Array(a, len), Self::Array(b, _)) => Self::Array(Rc::new(a.joined(b)), *len),
            _ if other.depth() < self.depth() => other.clone(),
            (Self::Reference(a), Self::Reference(b)) if a.is_mutable && !b.is_mutable => other.clone(),
            _ => self.clone(),
        }
    }
}

/// A Rust value, or a place that holds one. The leaves of a place can be assigned to.
#[derive(Clone)]
pub(super) struct Value {
    pub shape: Shape,
    pub leaves: Vec<Expr>,
}

impl From<Expr> for Value {
    fn from(leaf: Expr) -> Self {
        Self { shape: Shape::of(&leaf.ty), leaves: vec![leaf] }
    }
}

const POSITIONS: [Name; 16] =
    ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "14", "15"];

impl Value {
    pub fn unit() -> Self {
        Self::tuple(Vec::new())
    }

    pub fn tuple(parts: Vec<Self>) -> Self {
        Self::positional(RecordKind::Tuple, parts)
    }

    pub fn positional(kind: RecordKind, parts: Vec<Self>) -> Self {
        let names = POSITIONS.into_iter().chain(std::iter::repeat("more"));
        Self::record(kind, names.zip(parts).collect())
    }

    pub fn record(kind: RecordKind, parts: Vec<(Name, Self)>) -> Self {
        let fields = parts.iter().map(|(name, part)| (*name, part.shape.clone())).collect();
        let leaves = parts.into_iter().flat_map(|(_, part)| part.leaves).collect();
        Self { shape: Shape::Record(Rc::new(Record { kind, fields })), leaves }
    }

    /// The fields of a struct that is one leaf, as one with a layout is.
    pub fn leaf_fields(&self) -> Vec<Self> {
        let whole = &self.leaves[0];
        (0..whole.ty.fields().len()).map(|field| whole.clone().field(field).into()).collect()
    }

    /// The fields of a record, in order. Anything else has none.
    pub fn parts(&self) -> Vec<Self> {
        let Shape::Record(record) = &self.shape else { return Vec::new() };
        split(record.fields.iter().map(|(_, shape)| shape), &self.leaves)
    }

    pub fn part(&self, name: &str) -> Option<Self> {
        let Shape::Record(record) = &self.shape else { return None };
        let index =
            record.fields.iter().position(|(field, _)| *field == name).or_else(|| name.parse().ok())?;
        let start: usize = record.fields.get(..index)?.iter().map(|(_, shape)| shape.leaf_count()).sum();
        let shape = record.fields.get(index)?.1.clone();
        Some(Self { leaves: self.leaves[start..start + shape.leaf_count()].to_vec(), shape })
    }

    /// The fields of an enum's variant; `None` if no value of this shape can be that variant.
    pub fn payload(&self, variant: usize) -> Option<Vec<Self>> {
        let Shape::Enum(shape) = &self.shape else { return None };
        let Payload::Known(fields) = shape.payloads.get(variant)? else { return None };
        let before: usize =
            shape.payloads[..variant].iter().flat_map(Payload::fields).map(Shape::leaf_count).sum();
        Some(split(fields.iter(), &self.leaves[1 + before..]))
    }

    pub fn as_leaf(&self) -> Option<&Expr> {
        if let Shape::Leaf(_) = self.shape { self.leaves.first() } else { None }
    }
}

fn split<'a>(shapes: impl Iterator<Item = &'a Shape>, mut leaves: &[Expr]) -> Vec<Value> {
    let part = |shape: &Shape| {
        let own;
        (own, leaves) = leaves.split_at(shape.leaf_count());
        Value { shape: shape.clone(), leaves: own.to_vec() }
    };
    shapes.map(part).collect()
}
