//! The methods of slices and arrays.
//!
//! ```text
//! xs.get(i)          an `Option` whose tag is `i < xs_len`, and which reads xs[i] only if that holds
//! xs.split_at(n)     check n <= xs_len;  (xs, n) and (xs + n, xs_len - n)
//! ```
//!
//! Invariant: a slice that is made here lies inside the one that it came from. Only `get_unchecked`, which is
//! unsafe, takes that on trust.

use super::{Intrinsic, Outcome, Request, shared_twin};
use crate::ir::{BinaryOp, Expr, Type};
use crate::translate::derived::Derivable;
use crate::translate::iterators::Adaptor;
use crate::translate::shape::{Shape, Value};
use crate::translate::state::{Flow, Translator};

impl Translator {
    pub(super) fn slice_method(&mut self, request: &Request) -> Outcome {
        let (name, is_mutable) = shared_twin(request.name).map_or((request.name, false), |twin| (twin, true));
        let place = self.builder.peeled(request.args[0].clone())?;
        let len = self.builder.len(&place)?;
        let slice = self.borrow(place.clone(), is_mutable)?;
        let (zero, one) = (Expr::size(0), Expr::size(1));
        Ok(Some(match (name, &request.args[1..]) {
            (Intrinsic::Len, []) => len.into(),
            (Intrinsic::IsEmpty, []) => len.equals(zero).into(),
            (Intrinsic::AsSlice, []) => slice,
            (Intrinsic::Iter, []) => self.iterator_over(slice)?,
            (Intrinsic::AsPtr, []) if slice.leaves.len() == 2 => slice.leaves[0].clone().into(),
            (Intrinsic::First | Intrinsic::Last, []) => {
                let index = if name == Intrinsic::First { zero.clone() } else { len.clone().minus(one) };
                let element = self
                    .builder
                    .element(&slice, index)
                    .and_then(|element| self.borrow(element, is_mutable))?;
                self.optional(zero.less_than(len), element)?
            }
            (Intrinsic::SplitFirst | Intrinsic::SplitLast, []) => {
                let has_items = zero.clone().less_than(len.clone());
                let split = &mut |this: &mut Self| {
                    let others = len.clone().minus(one.clone());
                    let (index, start) =
                        if name == Intrinsic::SplitFirst { (&zero, &one) } else { (&others, &zero) };
                    let end = this
                        .builder
                        .element(&slice, index.clone())
                        .and_then(|end| this.borrow(end, is_mutable))?;
                    let rest = this.builder.sub_slice(&slice, start.clone(), others);
                    this.standard("Some", vec![Value::tuple(vec![end, rest])], request.origin)
                };
                self.branch(has_items, split, &mut |this| this.standard("None", Vec::new(), request.origin))?
            }
            (Intrinsic::Get | Intrinsic::GetUnchecked, [index]) => {
                let (is_inside, part) = self.part_if_inside(&slice, index, is_mutable)?;
                if name == Intrinsic::Get { self.optional(is_inside, part)? } else { part }
            }
            (Intrinsic::SplitAt, [middle]) => {
                let middle = self.builder.scalars(std::slice::from_ref(middle))?.swap_remove(0);
                self.require(middle.clone().at_most(len.clone()), |_| "mid > len".to_owned())?;
                Value::tuple(vec![
                    self.builder.sub_slice(&slice, zero, middle.clone()),
                    self.builder.sub_slice(&slice, middle.clone(), len.minus(middle)),
                ])
            }
            (kind @ (Intrinsic::Chunks | Intrinsic::ChunksExact | Intrinsic::Windows), [size]) => {
                let size = self.builder.scalars(std::slice::from_ref(size))?.swap_remove(0);
                self.require(zero.less_than(size.clone()), |_| {
                    "the size of a chunk or window must be non-zero".to_owned()
                })?;
                let adaptor = match kind {
                    Intrinsic::Chunks => Adaptor::Chunks,
                    Intrinsic::ChunksExact => Adaptor::ChunksExact,
                    _ => Adaptor::Windows,
                };
                self.adapted(adaptor, vec![slice, size.into()], request.origin)?
            }
            (Intrinsic::Swap, [a, b]) => {
                let [a, b] = [a, b].map(|index| self.builder.snapshot(index.clone()));
                let (a, b) =
                    (self.checked_part(place.clone(), &a, true)?, self.checked_part(place, &b, true)?);
                self.swap(&a, &b)?
            }
            (Intrinsic::Reverse, []) => {
                let half = len.clone().binary(BinaryOp::Divide, Expr::size(2));
                self.for_each_index(half, &mut |this, index| {
                    let (a, b) = (
                        this.builder.element(&place, index.clone())?,
                        this.builder.element(&place, len.clone().minus(one.clone()).minus(index))?,
                    );
                    this.swap(&a, &b).map(drop)
                })?;
                Value::unit()
            }
            (Intrinsic::Fill, [value]) => {
                self.builder.require_derived(&value.shape, Derivable::Clone)?;
                let (value, place) =
                    (self.builder.pinned_value("value", value.clone()), self.builder.snapshot(place));
                self.for_each_index(len, &mut |this, index| {
                    this.builder.element(&place, index).and_then(|to| this.store(&to, value.clone()))
                })?;
                Value::unit()
            }
            (Intrinsic::CopyFromSlice, [source]) => {
                let source = self.builder.peeled(source.clone())?;
                let lengths = [self.builder.len(&source)?, len];
                self.check(
                    lengths[0].clone().equals(lengths[1].clone()),
                    crate::translate::message::SiteKind::Panic,
                    &lengths,
                    |shown| {
                        format!(
                            "source slice length ({}) does not match destination slice length ({})",
                            shown[0], shown[1]
                        )
                    },
                )?;
                self.copy_elements(&place, &source).map(|()| Value::unit())?
            }
            (Intrinsic::Contains, [wanted]) => {
                let wanted = self.builder.snapshot(wanted.clone());
                self.finds(&slice, request.origin, &mut |this, item| this.equal(item, wanted.clone()))?.into()
            }
            _ => return Ok(None),
        }))
    }

    /// Whether an index or a range lies in a slice, and a reference to that part, which is good only if it
    /// does.
    fn part_if_inside(&mut self, slice: &Value, index: &Value, is_mutable: bool) -> Flow<(Expr, Value)> {
        let len = self.builder.len(slice)?;
        if let Some(index) = index.as_leaf().filter(|index| index.ty == Type::USIZE) {
            let index = self.builder.repeatable("index", index.clone());
            let element = self.builder.element(slice, index.clone())?;
            return Ok((index.less_than(len), self.borrow(element, is_mutable)?));
        }
        let range = self.builder.bounds_of(index, &len)?;
        let is_inside = range
            .checks(&len)
            .into_iter()
            .map(|(condition, ..)| condition)
            .fold(Expr::truth(true), Expr::and);
        Ok((is_inside, self.builder.sub_slice(slice, range.start.clone(), range.count())))
    }

    /// Arrays are swapped an element at a time, which needs no room for a third.
    pub(super) fn swap(&mut self, a: &Value, b: &Value) -> Flow<Value> {
        if let Shape::Elements(..) | Shape::Array(..) = a.shape {
            let len = self.builder.len(a)?;
            // Only a `PrivateArray` can differ here, since its length is no part of its type.
            self.require(len.clone().equals(self.builder.len(b)?), |_| {
                "these arrays differ in length".to_owned()
            })?;
            let each = &mut |this: &mut Self, index: Expr| {
                let (a, b) = (this.builder.element(a, index.clone())?, this.builder.element(b, index)?);
                this.swap(&a, &b).map(drop)
            };
            return self.for_each_index(len, each).map(|()| Value::unit());
        }
        let old = self.replace(a, b.clone())?;
        self.store(b, old).map(|()| Value::unit())
    }
}
