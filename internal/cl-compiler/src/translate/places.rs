//! Places (lvalues): fields, elements and sub-slices, and references to them. A place is a `Value` whose
//! leaves can be assigned to.
//!
//! ```text
//! xs[i].weight     check i < xs_len;  the place xs[i].weight
//! &xs[a..b]        check b <= xs_len;  check a <= b;  the leaves xs + a, b - a
//! ```
//!
//! Invariants:
//!
//! - `checked_part` makes its checks before it gives the place. `element` and `sub_slice` make none, so their
//!   callers must know that the index is inside.
//! - Only `behind_pointer` follows a raw pointer.

use std::rc::Rc;

use super::builder::Builder;
use super::message::SiteKind;
use super::shape::{RecordKind, Reference, Shape, Value};
use super::state::{Flow, Translator};
use super::syntax::{self, ExprKind};
use crate::ir::{Expr, Memory, Op, Type};

impl Translator {
    /// The place that an expression names, or a temporary for its value. With `is_mutable` it may be written.
    pub fn place(&mut self, expr: &syntax::Expr, is_mutable: bool) -> Flow<Value> {
        self.at_line(expr.line, |this| match &expr.kind {
            ExprKind::Variable(index) => match this.scopes.frame().bindings.get(*index).cloned().flatten() {
                Some(value) => Ok(value),
                // rustc has shown that it has a value wherever it is used, so control does not come here.
                None => this.unreachable(),
            },
            ExprKind::Field(base, name) => {
                let base = this.place(base, is_mutable)?;
                let base = this.builder.peeled(base)?;
                this.builder.field(&base, name)
            }
            ExprKind::Deref(reference, is_in_unsafe) => {
                let reference = this.place(reference, false)?;
                match reference.shape {
                    Shape::Leaf(Type::Pointer(..)) if *is_in_unsafe => {
                        this.note_unsafe();
                        this.builder.behind_pointer(&reference)
                    }
                    Shape::Leaf(Type::Pointer(..)) => {
                        this.refuse("a raw pointer needs an `unsafe` block in this function")
                    }
                    _ => this.builder.deref(reference),
                }
            }
            ExprKind::Index(slot, base, index) => this.indexed(*slot, base, index, is_mutable),
            _ => match this.value(expr)? {
                value if is_mutable && value.shape.depth() == 0 && !value.shape.holds_closure() => {
                    this.stored("value", value, true)
                }
                value => Ok(value),
            },
        })
    }

    /// The value in a place.
    pub fn read(&mut self, place: Value) -> Flow<Value> {
        match &place.shape {
            // Rust reads only an array by value.
            Shape::Elements(to, Some(len)) => {
                let array = Shape::Array(Rc::new(to.target.clone()), *len);
                let copy = self.builder.cell("array", &super::storage::blank(&array), true);
                let target = self.borrow(copy.clone(), true)?;
                self.copy_array(&target, &place).map(|()| copy)
            }
            _ => Ok(place),
        }
    }

    pub fn borrow(&mut self, place: Value, is_mutable: bool) -> Flow<Value> {
        let Value { shape, mut leaves } = place;
        let (target, array_length) = match shape {
            Shape::Elements(to, len) => {
                let shape = Shape::Slice(Rc::new(Reference { is_mutable, ..(*to).clone() }), len);
                return Ok(Value { shape, leaves });
            }
            Shape::Array(element, len) => ((*element).clone(), Some(len)),
            other => (other, None),
        };
        let mut to = Reference { target, memory: Memory::Private, is_mutable };
        let mut addressed: Vec<&mut Expr> =
            leaves.iter_mut().filter(|leaf| to.is_by_address(&leaf.ty)).collect();
        if !is_mutable && addressed.iter().all(|leaf| leaf.is_constant()) {
            addressed.iter_mut().for_each(|leaf| **leaf = self.builder.table(leaf));
        }
        let memories: Vec<_> = addressed.iter().map(|leaf| leaf.memory()).collect();
        let is_mixed = memories.windows(2).any(|pair| pair[0] != pair[1]);
        for leaf in addressed {
            if leaf.memory().is_none() || is_mixed && leaf.memory() != Some(Memory::Private) {
                *leaf = self.stored("value", leaf.clone().into(), is_mutable)?.leaves.swap_remove(0);
            }
            to.memory = leaf.memory().unwrap_or(Memory::Private);
            *leaf = if array_length.is_some() { leaf.clone().index(Expr::size(0)) } else { leaf.clone() }
                .address();
        }
        let Some(len) = array_length else {
            return Ok(Value { shape: Shape::Reference(Rc::new(to)), leaves });
        };
        leaves.push(Expr::fixed(crate::ir::Number::wrapping(crate::ir::Scalar::Usize, len as i128)));
        Ok(Value { shape: Shape::Slice(Rc::new(to), array_length), leaves })
    }

    /// `sequence[index]`, for a number or a range.
    pub fn checked_part(&mut self, sequence: Value, index: &Value, is_mutable: bool) -> Flow<Value> {
        let len = self.builder.len(&sequence)?;
        if let Some(index) = index.as_leaf().filter(|index| index.ty == Type::USIZE) {
            let index = self.builder.repeatable("index", index.clone());
            self.check(
                index.clone().less_than(len.clone()),
                SiteKind::Bounds,
                &[index.clone(), len],
                |shown| format!("index out of bounds: the len is {} but the index is {}", shown[1], shown[0]),
            )?;
            return self.builder.element(&sequence, index);
        }
        let range = self.builder.bounds_of(index, &len)?;
        for (condition, kind, numbers, format) in range.checks(&len) {
            self.check(condition, kind, &numbers, format)?;
        }
        let slice = self.borrow(sequence, is_mutable)?;
        let part = self.builder.sub_slice(&slice, range.start.clone(), range.count());
        self.builder.deref(part)
    }

    /// Copies an array through references to its elements. The shape of a variable that first pointed to an
    /// array keeps that length even if it is later given a shorter slice, so the length is checked.
    pub fn copy_array(&mut self, target: &Value, source: &Value) -> Flow<()> {
        let is_as_long = self.builder.len(target)?.equals(self.builder.len(source)?);
        self.require(is_as_long, |_| "a slice is copied as an array of another length".to_owned())?;
        self.copy_elements(target, source)
    }

    /// Copies one slice into another that is as long.
    pub fn copy_elements(&mut self, target: &Value, source: &Value) -> Flow<()> {
        let [target, source] = [target, source].map(|slice| self.builder.snapshot(slice.clone()));
        // Either length will do, and a constant one lets the compiler unroll.
        let lengths = [self.builder.len(&target)?, self.builder.len(&source)?];
        // Only a `PrivateArray` can differ here, since its length is no part of its type.
        self.require(lengths[0].clone().equals(lengths[1].clone()), |_| {
            "these arrays differ in length".to_owned()
        })?;
        let count = lengths.iter().find(|len| len.as_whole().is_some()).unwrap_or(&lengths[0]).clone();
        self.for_each_index(count, &mut |this, index| {
            let (to, from) =
                (this.builder.element(&target, index.clone())?, this.builder.element(&source, index)?);
            this.store(&to, from)
        })
    }
}

impl Builder {
    /// What a reference refers to. A private array dereferences to its elements, which it already is.
    pub fn deref(&mut self, reference: Value) -> Flow<Value> {
        let Value { shape, leaves } = reference;
        match shape {
            Shape::Reference(to) => {
                let leaves = leaves.into_iter().zip(to.target.leaf_types());
                let leaves =
                    leaves.map(|(leaf, ty)| if to.is_by_address(&ty) { leaf.pointee() } else { leaf });
                Ok(Value { shape: to.target.clone(), leaves: leaves.collect() })
            }
            Shape::Slice(to, len) => Ok(Value { shape: Shape::Elements(to, len), leaves }),
            Shape::Array(..) => Ok(Value { shape, leaves }),
            _ => self.unsupported("dereferencing this type"),
        }
    }

    /// What a raw pointer points to. It is apart from `deref`, so that no mistake in a type can lead here.
    pub fn behind_pointer(&self, pointer: &Value) -> Flow<Value> {
        self.leaf(pointer).map(|pointer| pointer.pointee().into())
    }

    /// The place behind every reference.
    pub fn peeled(&mut self, mut place: Value) -> Flow<Value> {
        while place.shape.depth() > 0 {
            place = self.deref(place)?;
        }
        Ok(place)
    }

    pub fn field(&mut self, base: &Value, name: &str) -> Flow<Value> {
        let found = match (&base.shape, base.leaves.first()) {
            (Shape::Leaf(Type::Struct(layout)), Some(leaf)) => {
                let fields = layout.as_structure().into_iter().flat_map(|structure| &structure.fields);
                fields
                    .into_iter()
                    .position(|field| field.rust_name() == name)
                    .map(|index| leaf.clone().field(index).into())
            }
            (Shape::Leaf(Type::Vector(..)), Some(leaf)) if name.len() == 1 && name != "0" => {
                "xyzw".find(name).map(|lane| leaf.clone().index(Expr::size(lane)).into())
            }
            // `Normalized` is transparent.
            (Shape::Leaf(Type::Scalar(_) | Type::Vector(..)), _) if name == "0" => Some(base.clone()),
            _ => base.part(name),
        };
        match found {
            Some(field) => match field.shape.record_kind() {
                Some(RecordKind::Unusable(reason)) => self.refuse(format_args!("`{name}`: {reason}")),
                _ => Ok(field),
            },
            None => self.unsupported(format_args!(
                "the field `{name}`, which only a `Deref` or `PhantomData` gives,"
            )),
        }
    }

    /// The number of elements in an array, a slice or a vector.
    pub fn len(&self, sequence: &Value) -> Flow<Expr> {
        match (&sequence.shape, sequence.leaves.last()) {
            (Shape::Array(_, len) | Shape::Leaf(Type::Vector(_, len)), _) => {
                Ok(Expr::fixed(crate::ir::Number::wrapping(crate::ir::Scalar::Usize, *len as i128)))
            }
            (Shape::Slice(..) | Shape::Elements(..), Some(len)) => Ok(len.clone()),
            _ => self.unsupported("indexing this type"),
        }
    }

    /// An element of an array, a slice or a vector, with no check.
    pub fn element(&mut self, sequence: &Value, index: Expr) -> Flow<Value> {
        let (shape, columns) = match &sequence.shape {
            Shape::Array(element, _) => ((**element).clone(), &sequence.leaves[..]),
            Shape::Leaf(vector @ Type::Vector(..)) => (Shape::Leaf(vector.element()), &sequence.leaves[..]),
            Shape::Slice(to, _) | Shape::Elements(to, _) => {
                (to.target.clone(), &sequence.leaves[..sequence.leaves.len() - 1])
            }
            _ => return self.unsupported("indexing this type"),
        };
        let mut leaves = Vec::new();
        for column in columns {
            let is_direct = column.memory().is_some()
                || matches!(column.ty, Type::Pointer(..))
                || matches!(column.op, Op::Zero | Op::Repeat)
                || index.as_whole().is_some() && (matches!(column.op, Op::Compose) || !column.ty.is_array());
            let column = match column {
                _ if is_direct => column.clone(),
                _ if column.is_constant() => self.table(column),
                _ => self.temporary("array", column.clone()),
            };
            leaves.push(column.index(index.clone()));
        }
        Ok(Value { shape, leaves })
    }

    /// `count` elements of a slice from `start` on, with no check.
    pub fn sub_slice(&self, slice: &Value, start: Expr, count: Expr) -> Value {
        let (Shape::Slice(to, _) | Shape::Elements(to, _)) = &slice.shape else { return slice.clone() };
        let pointers = slice.leaves[..slice.leaves.len() - 1].iter();
        let leaves = pointers.map(|pointer| pointer.clone().offset(start.clone())).chain([count]).collect();
        Value { shape: Shape::Slice(to.clone(), None), leaves }
    }

    pub fn bounds_of(&mut self, range: &Value, len: &Expr) -> Flow<Bounds> {
        let Some(&RecordKind::Range(is_inclusive)) = range.shape.record_kind() else {
            return self.unsupported("this kind of index");
        };
        let mut bound = |name| match range.part(name) {
            Some(bound) => self.leaf(&bound).map(|bound| Some(self.repeatable(name, bound))),
            None => Ok(None),
        };
        let (start, end) = (bound("start")?, bound("end")?);
        Ok(Bounds {
            start: start.unwrap_or(Expr::size(0)),
            is_open: end.is_none(),
            written_end: end.unwrap_or(len.clone()),
            is_inclusive,
        })
    }
}

/// A range of elements, as written.
pub(super) struct Bounds {
    pub start: Expr,
    written_end: Expr,
    is_open: bool,
    is_inclusive: bool,
}

type Requirement = (Expr, SiteKind, [Expr; 2], super::message::Formatter);

impl Bounds {
    fn end(&self) -> Expr {
        self.written_end.clone().plus(Expr::size(self.is_inclusive.into()))
    }

    pub fn count(&self) -> Expr {
        let end = self.end();
        // The usual `start..start + n` has `n` elements, which may be a constant although `start` is not.
        match (&end.op, &end.args[..]) {
            (Op::Binary(crate::ir::BinaryOp::Add), [first, count]) if is_same(first, &self.start) => {
                count.clone()
            }
            _ => end.minus(self.start.clone()),
        }
    }

    /// What must hold for the range to lie in `len` elements.
    pub fn checks(&self, len: &Expr) -> Vec<Requirement> {
        let (start, end, len) = (self.start.clone(), self.written_end.clone(), len.clone());
        if self.is_open {
            return vec![(start.clone().at_most(len.clone()), SiteKind::Bounds, [start, len], |shown| {
                format!("range start index {} out of range for slice of length {}", shown[0], shown[1])
            })];
        }
        let fits = if self.is_inclusive { Expr::less_than } else { Expr::at_most };
        vec![
            (fits(end.clone(), len.clone()), SiteKind::Bounds, [end, len], |shown| {
                format!("range end index {} out of range for slice of length {}", shown[0], shown[1])
            }),
            (start.clone().at_most(self.end()), SiteKind::Panic, [start, self.end()], |shown| {
                format!("slice index starts at {} but ends at {}", shown[0], shown[1])
            }),
        ]
    }
}

/// Whether two expressions are one, or read one variable.
fn is_same(a: &Expr, b: &Expr) -> bool {
    a.id() == b.id() || a.as_variable().zip(b.as_variable()).is_some_and(|(a, b)| a.id == b.id)
}
