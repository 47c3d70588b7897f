//! The functions that the translator knows itself: the methods of `core`'s types, and the device's own
//! operations. `cl_syntax::intrinsics` lists them. Each file here is one family.
//!
//! rustc has already checked each call against a twin in `cl-runtime`, so the intrinsic and the shape of the
//! first argument are enough to tell which one is meant.
//!
//! ```text
//! x.hypot(y)           one operation of the IR
//! x.saturating_add(y)  a sum, a test for overflow and a choice
//! xs.iter().sum()      a loop
//! ```
//!
//! Invariants:
//!
//! - An intrinsic gives what the host gives, and faults where a release build panics.
//! - A family gives `None` for an intrinsic that is not its own, and the next is tried.

mod consumers;
mod floats;
mod groups;
mod integers;
mod memory;
mod numbers;
mod options;
mod slices;
mod sub_groups;
mod vectors;

use cl_syntax::intrinsics::Intrinsic;

use super::builder::Builder;
use super::derived::Derivable;
use super::iterators::is_iterator;
use super::local_arrays::{self, leads_to_local};
use super::shape::{Origin, RecordKind, Shape, Value};
use super::state::{Flow, Translator};
use super::syntax;
use crate::ir::{BinaryOp, Expr, Math, Op, Type};

/// A call of an intrinsic.
pub(super) struct Request {
    name: Intrinsic,
    /// The type that the call was made for, where its arguments do not show it.
    ty: Option<Type>,
    args: Vec<Value>,
    origin: Origin,
}

/// `None` if the intrinsic belongs to another family.
type Outcome = Flow<Option<Value>>;

/// For a method that gives mutable references, the one that gives the same as shared ones.
fn shared_twin(method: Intrinsic) -> Option<Intrinsic> {
    Some(match method {
        Intrinsic::IterMut => Intrinsic::Iter,
        Intrinsic::AsMutSlice => Intrinsic::AsSlice,
        Intrinsic::AsMutPtr => Intrinsic::AsPtr,
        Intrinsic::FirstMut => Intrinsic::First,
        Intrinsic::LastMut => Intrinsic::Last,
        Intrinsic::GetMut => Intrinsic::Get,
        Intrinsic::GetUncheckedMut => Intrinsic::GetUnchecked,
        Intrinsic::SplitFirstMut => Intrinsic::SplitFirst,
        Intrinsic::SplitLastMut => Intrinsic::SplitLast,
        Intrinsic::SplitAtMut => Intrinsic::SplitAt,
        Intrinsic::ChunksMut => Intrinsic::Chunks,
        Intrinsic::ChunksExactMut => Intrinsic::ChunksExact,
        _ => return None,
    })
}

/// Whether a method may change what its receiver holds, or give a reference through which that can be done.
fn changes_elements(method: Intrinsic) -> bool {
    shared_twin(method).is_some()
        || matches!(
            method,
            Intrinsic::AsMut
                | Intrinsic::Fill
                | Intrinsic::Swap
                | Intrinsic::Reverse
                | Intrinsic::CopyFromSlice
                | Intrinsic::Replace
        )
}

/// Whether a method changes the iterator that `receiver` is or refers to. `expr` is how that was written.
fn advances_in_place(method: Intrinsic, expr: &syntax::Expr, receiver: &Value) -> bool {
    match method {
        Intrinsic::Len | Intrinsic::IsEmpty | Intrinsic::Contains | Intrinsic::Clone => false,
        Intrinsic::Next
        | Intrinsic::NextBack
        | Intrinsic::Nth
        | Intrinsic::ByRef
        | Intrinsic::Any
        | Intrinsic::All
        | Intrinsic::Find
        | Intrinsic::FindMap
        | Intrinsic::Position
            if expr.is_place() =>
        {
            true
        }
        _ => receiver.shape.is_mutable_reference(),
    }
}

impl Translator {
    /// The receiver of a built-in method: a slice for any sequence, a place for the few that change it, else
    /// a value.
    pub fn intrinsic_receiver(&mut self, expr: &syntax::Expr, name: Intrinsic) -> Flow<Value> {
        if matches!(name, Intrinsic::IntoIter | Intrinsic::TryInto) {
            return self.value(expr);
        }
        let changes_elements = changes_elements(name);
        let written = self.place(expr, changes_elements)?;
        let place = self.builder.peeled(written.clone())?;
        match &place.shape {
            // What `iter_mut` gives is the slice itself, which must stay mutable through `zip`, `skip` and
            // the rest.
            Shape::Elements(to, _) if to.is_mutable && !matches!(name, Intrinsic::Map | Intrinsic::Clone) => {
                self.borrow(place, true)
            }
            Shape::Array(..) | Shape::Elements(..) if !matches!(name, Intrinsic::Map | Intrinsic::Clone) => {
                self.borrow(place, changes_elements)
            }
            Shape::Enum(_) if matches!(name, Intrinsic::Take | Intrinsic::Replace | Intrinsic::AsMut) => {
                self.borrow(place, true)
            }
            // An iterator that outlives the call must be advanced where it is, and not as a copy.
            shape if is_iterator(shape) && advances_in_place(name, expr, &written) => {
                self.borrow(place, true)
            }
            _ => self.read(place),
        }
    }

    pub fn intrinsic(
        &mut self,
        name: Intrinsic,
        ty: Option<Type>,
        args: Vec<Value>,
        origin: Origin,
    ) -> Flow<Value> {
        let request = Request { name, ty, args, origin };
        let mut first = request.args.first().map(|first| first.shape.clone());
        while let Some(Shape::Reference(to)) = &first {
            first = Some(to.target.clone());
        }
        if let Some(value) = self.general(&request)? {
            return Ok(value);
        }
        let found = match &first {
            Some(Shape::Leaf(Type::Scalar(scalar))) if scalar.is_float() => self.float_method(&request)?,
            Some(Shape::Leaf(Type::Scalar(_))) => self.integer_method(&request)?,
            Some(Shape::Leaf(Type::Vector(..))) => self.vector_method(&request)?,
            Some(Shape::Enum(_)) => self.option_method(&request)?,
            Some(Shape::Slice(..)) => self.slice_method(&request)?,
            _ => None,
        };
        match found {
            Some(value) => Ok(value),
            None => self
                .iterator_method(&request)?
                .map_or_else(|| self.unsupported(format_args!("`{name}` on this type")), Ok),
        }
    }

    /// Those that are told by the intrinsic alone, whatever the first argument is.
    fn general(&mut self, request: &Request) -> Outcome {
        for family in [
            Self::group_function,
            Self::memory_function,
            Self::vector_function,
            Self::number_function,
            Self::conversion,
        ] {
            if let Some(value) = family(self, request)? {
                return Ok(Some(value));
            }
        }
        let Request { name, args, origin, ty } = request;
        Ok(Some(match (*name, &args[..]) {
            (Intrinsic::Clone, [value]) => {
                let value = self.builder.peeled(value.clone()).and_then(|place| self.read(place))?;
                self.builder.require_derived(&value.shape, Derivable::Clone).map(|()| value)?
            }
            (Intrinsic::Drop, [_]) => Value::unit(),
            (Intrinsic::MemSwap, [a, b]) => {
                let [a, b] = [a, b].map(|reference| self.builder.snapshot(reference.clone()));
                let (a, b) = (self.builder.deref(a)?, self.builder.deref(b)?);
                self.swap(&a, &b)?
            }
            (Intrinsic::MemReplace, [place, value]) => {
                self.builder.deref(place.clone()).and_then(|place| self.replace(&place, value.clone()))?
            }
            (Intrinsic::PrivateArray, [element, len]) => {
                let len = self.builder.known_length(len, *name)?;
                self.builder.repeated(element.clone(), len)
            }
            (Intrinsic::FromFn, [closure]) => {
                let Some(Type::Array(_, len)) = ty else { return Ok(None) };
                self.array_from(*len, &mut |this, index| {
                    this.call_closure(closure, vec![index.into()], *origin)
                })?
            }
            (Intrinsic::Map, [array @ Value { shape: Shape::Array(_, len), .. }, closure]) => {
                let array = self.builder.pinned_value("array", array.clone());
                self.array_from(*len, &mut |this, index| {
                    let element = this.builder.element(&array, index)?;
                    this.call_closure(closure, vec![element], *origin)
                })?
            }
            (Intrinsic::IsEmpty, [range])
                if matches!(range.shape.record_kind(), Some(RecordKind::Range(_))) =>
            {
                let (Some(start), Some(end)) = (range.part("start"), range.part("end")) else {
                    return Ok(None);
                };
                let is_inclusive = range.shape.record_kind() == Some(&RecordKind::Range(true));
                let op = if is_inclusive { BinaryOp::LessOrEqual } else { BinaryOp::Less };
                self.built_in(op, start, end)?.negated().into()
            }
            (Intrinsic::Contains, [range, value])
                if matches!(
                    self.builder.peeled(range.clone())?.shape.record_kind(),
                    Some(RecordKind::Range(_))
                ) =>
            {
                let (range, value) = (
                    self.builder.peeled(range.clone())?,
                    self.builder.scalars(std::slice::from_ref(value))?.swap_remove(0),
                );
                let is_inclusive = range.shape.record_kind() == Some(&RecordKind::Range(true));
                let bound = |name| range.part(name).and_then(|bound| bound.as_leaf().cloned());
                let above = bound("start").map_or(Expr::truth(true), |start| start.at_most(value.clone()));
                let below = if is_inclusive { Expr::at_most } else { Expr::less_than };
                above.and(bound("end").map_or(Expr::truth(true), |end| below(value, end))).into()
            }
            _ => return Ok(None),
        }))
    }

    /// Stores a value, and gives what was there.
    fn replace(&mut self, place: &Value, value: Value) -> Flow<Value> {
        let old = self.read(place.clone())?;
        let old = self.builder.snapshot(old);
        self.store(place, value).map(|()| old)
    }

    /// An array whose elements `make` gives, in order.
    fn array_from(
        &mut self,
        len: usize,
        make: &mut dyn FnMut(&mut Self, Expr) -> Flow<Value>,
    ) -> Flow<Value> {
        let (mut array, start, first_variable) =
            (None, self.builder.block.len(), self.builder.variable_count);
        self.for_each_index(Expr::size(len), &mut |this, index| {
            let element = make(this, index.clone())?;
            let like = super::storage::blank(&Shape::Array(std::rc::Rc::new(element.shape.clone()), len));
            let place = array.insert(this.builder.cell("array", &like, false)).clone();
            this.builder.element(&place, index).and_then(|place| this.store(&place, element))
        })?;
        // A loop would give every element the same local array.
        let refers_to_local =
            array.iter().flat_map(|array| &array.leaves).any(|leaf| leads_to_local(&leaf.ty));
        if refers_to_local && !local_arrays::made_in(&self.builder.block[start..], first_variable).is_empty()
        {
            self.builder.block.truncate(start);
            let each = |index| make(self, Expr::size(index)).map(|element| self.builder.snapshot(element));
            let elements = (0..len).map(each).collect::<Flow<_>>()?;
            return self.array(elements);
        }
        array.map_or_else(|| self.array(Vec::new()), Ok)
    }
}

impl Builder {
    fn known_length(&self, len: &Value, function: Intrinsic) -> Flow<usize> {
        match len.as_leaf().and_then(Expr::as_whole) {
            Some(len) => Ok(len as usize),
            None => self.refuse(format_args!(
                "the length of a `{function}` must follow from constants and options alone"
            )),
        }
    }

    /// The arguments as single C values that may each be written several times.
    fn scalars(&mut self, args: &[Value]) -> Flow<Vec<Expr>> {
        let leaves = self.leaves(args)?;
        Ok(leaves.into_iter().map(|leaf| self.repeatable("value", leaf)).collect())
    }

    /// The arguments as single C values.
    fn leaves(&mut self, args: &[Value]) -> Flow<Vec<Expr>> {
        args.iter().map(|arg| self.peeled(arg.clone()).and_then(|arg| self.leaf(&arg))).collect()
    }
}

/// A call of a function whose result has the type of its first argument.
fn math(function: Math, args: &[Expr]) -> Expr {
    Expr::builtin(crate::ir::Builtin::Math(function), args.to_vec(), args[0].ty.clone())
}

/// The same bits as another type of the same size.
fn reinterpreted(value: Expr, ty: Type) -> Expr {
    match (value.as_number(), &ty) {
        (Some(number), Type::Scalar(scalar)) => Expr::number(crate::ir::Number { ty: *scalar, ..number }),
        _ if value.ty == ty => value,
        _ => Expr::new(Op::Builtin(crate::ir::Builtin::Reinterpret), vec![value], ty),
    }
}
