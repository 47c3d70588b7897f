//! What the macros' output hands to the translator: a tree, and the facts about it that only rustc knows.
//!
//! ```text
//! fn half(x: f32) -> f32 { x * 0.5 }     the tree: Binary *, Variable 0, Literal "0.5" with a slot
//!                                        the fact in that slot: the type `f32`
//! ```
//!
//! Invariants:
//!
//! - A definition describes code that has passed rustc. That is why making one is `unsafe`: the translator
//!   relies on its types and its borrows.
//! - A callee is described only when a call of it is reached.

#![allow(missing_docs, reason = "only the macros use these")]

use std::any::TypeId;

use cl_syntax::intrinsics::Intrinsic;

use super::message::Formatter;
use crate::fragment::ExternBlock;
use crate::ir::{Number, Type};

/// What a call or an operator leads to.
pub enum Callee {
    Function(Definition),
    /// Built into the translator. `None` stands for the one that has the name in the call. Some need their
    /// type.
    Intrinsic(Option<Intrinsic>, Option<Type>),
    Extern(ExternFunction),
    /// It would not do on the device what it does on the host, for this reason.
    Refused(String),
}

#[derive(Clone, Copy)]
pub struct Header {
    pub name: &'static str,
    pub file: &'static str,
    pub line: u32,
    pub receiver: Receiver,
    pub is_unsafe: bool,
    /// Part of this crate: it is inlined, and its faults are reported at its caller's line.
    pub is_builtin: bool,
    /// The hash of its tokens, for a named function that a user wrote in Rust.
    pub fingerprint: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Receiver {
    Value,
    /// An iterator by value. If that is a mutable reference it stays one, so that the call advances its
    /// target.
    Iterator,
    Shared,
    Mutable,
}

pub struct Definition {
    pub(super) header: Header,
    pub(super) tree: &'static str,
    pub(super) facts: Vec<Fact>,
    /// The types in it that are known to be iterators.
    pub(super) iterators: Vec<OwnIterator>,
}

impl Definition {
    /// The facts come in the order of their places in the code.
    pub(crate) fn into_parts(self) -> (Header, Vec<Fact>) {
        let slots =
            cl_syntax::tree::Function::from_text(self.tree).map(|tree| tree.fact_slots).unwrap_or_default();
        let mut facts: Vec<_> = self.facts.into_iter().enumerate().collect();
        facts.sort_by_key(|(index, _)| slots.get(*index));
        let steps = self.iterators.iter().flat_map(|own| [Some(own.next), own.nth, own.next_back]).flatten();
        (self.header, facts.into_iter().map(|(_, fact)| fact).chain(steps.map(Fact::Callee)).collect())
    }
}

impl Callee {
    /// # Safety
    ///
    /// `tree` and `facts` must describe Rust code that has passed rustc's checks.
    pub unsafe fn function(header: Header, tree: &'static str, facts: Vec<Fact>) -> Self {
        let mut iterators = Vec::new();
        let unwrapped = |fact| match fact {
            Fact::AboutIterator(own, fact) => {
                iterators.push(own);
                *fact
            }
            fact => fact,
        };
        let facts = facts.into_iter().map(unwrapped).collect();
        Self::Function(Definition { header, tree, facts, iterators })
    }

    /// The same function, for a call whose receiver is the iterator that is its first parameter.
    #[must_use]
    pub fn taking_iterator(mut self) -> Self {
        if let Self::Function(definition) = &mut self {
            definition.header.receiver = Receiver::Iterator;
        }
        self
    }

    /// # Safety
    ///
    /// Unless the header calls it unsafe, the C function must be sound for all arguments of these types.
    pub unsafe fn c_function(
        header: Header,
        code: &'static ExternBlock,
        params: Vec<CParam>,
        result: Option<Type>,
    ) -> Self {
        Self::Extern(ExternFunction { header, code, params, result })
    }
}

/// A function in the user's C.
pub struct ExternFunction {
    pub header: Header,
    pub code: &'static ExternBlock,
    pub params: Vec<CParam>,
    pub result: Option<Type>,
}

pub enum CParam {
    Value(Type),
    /// A slice or a reference, which C takes as a pointer. With `true` it is mutable.
    Pointer(Type, bool),
}

/// A callee that is described only when it is reached, with what tells it from every other.
#[derive(Clone, Copy)]
pub struct Lazy {
    pub id: fn() -> TypeId,
    pub describe: fn() -> Callee,
}

/// A type with a `#[device] impl Iterator`, and its methods.
#[derive(Clone, Copy)]
pub struct OwnIterator {
    pub id: TypeId,
    pub next: Lazy,
    pub nth: Option<Lazy>,
    pub next_back: Option<Lazy>,
}

pub enum Fact {
    Type(Type),
    Constant(fn() -> Constant),
    /// The type of a struct literal or of a variant.
    Outline(Composite),
    Callee(Lazy),
    Format(Formatter),
    /// Any other fact, at a place where a type turns out to be an iterator.
    AboutIterator(OwnIterator, Box<Fact>),
}

/// A value that the host has worked out.
#[derive(Clone)]
pub enum Constant {
    Number(Number),
    /// A vector, array or struct that the host shares, by its parts.
    Shared(Type, Vec<Constant>),
    Array(Vec<Constant>),
    Tuple(Vec<Constant>),
    /// A struct, or the variant at this index, by its fields.
    Variant(Outline, usize, Vec<Constant>),
    Reference(Box<Constant>),
    Text(String),
    /// One that the device has no form for, with the reason.
    Unusable(&'static str),
}

pub enum Composite {
    /// A `ClStruct`.
    Shared(Type),
    Own(Outline),
}

/// The names in a struct or enum that lives in a work-item's variables. Its fields' types follow from their
/// values.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    pub name: &'static str,
    /// That of a user's type.
    pub id: Option<TypeId>,
    pub is_enum: bool,
    pub needs_drop: bool,
    /// Whether these traits are known to do what their derives would.
    pub derives_clone: bool,
    pub derives_ord: bool,
    /// A struct has one.
    pub variants: Vec<VariantOutline>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct VariantOutline {
    pub name: &'static str,
    pub discriminant: i128,
    /// Each one's name, how many `&`s its type starts with, and whether the first is shared.
    pub fields: Vec<(&'static str, usize, bool)>,
}

impl Outline {
    /// An enum whose variants have no fields, or one unnamed field.
    pub fn simple(name: &'static str, variants: &[(&'static str, i128, bool)]) -> Self {
        let variants = variants.iter().map(|&(name, discriminant, has_field)| VariantOutline {
            name,
            discriminant,
            fields: if has_field { vec![("0", 0, false)] } else { Vec::new() },
        });
        Self {
            name,
            id: None,
            is_enum: true,
            needs_drop: false,
            derives_clone: true,
            derives_ord: true,
            variants: variants.collect(),
        }
    }

    /// A vector of `bool`s, which C lacks.
    pub fn mask(lanes: usize) -> Self {
        let fields = ["x", "y", "z", "w"].into_iter().take(lanes).map(|name| (name, 0, false)).collect();
        let variants = vec![VariantOutline { name: "BVec", discriminant: 0, fields }];
        Self { is_enum: false, variants, ..Self::simple("BVec", &[]) }
    }

    pub fn option() -> Self {
        Self::simple("Option", &[("None", 0, false), ("Some", 1, true)])
    }

    pub fn result() -> Self {
        Self::simple("Result", &[("Err", 0, true), ("Ok", 1, true)])
    }

    pub fn wrapping() -> Self {
        Self { is_enum: false, ..Self::simple("Wrapping", &[("Wrapping", 0, true)]) }
    }

    pub fn ordering() -> Self {
        Self::simple("Ordering", &[("Less", -1, false), ("Equal", 0, false), ("Greater", 1, false)])
    }
}
