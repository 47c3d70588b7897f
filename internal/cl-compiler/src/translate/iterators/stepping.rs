//! `next`, `next_back` and `nth`, on an iterator whose state is in variables.
//!
//! Each step gives the item itself, and jumps to an exit where std would give `None`:
//!
//! ```text
//! x.iter().filter(f).next()     loop { if x.len == 0 { break 'end }
//!                                      item = x[0];  x = x[1..];  if f(item) { break } }
//! ```
//!
//! Ranges and slices pass over any number of items at once, and `skip`, `take` and `step_by` hand the number
//! on to them. Most other adaptors make each item that they pass over.
//!
//! Invariant: the iterator's variables are left as std leaves its own, so a later step goes on from the same
//! item.

use super::effects::zips_by_length;
use super::{Adaptor, Walk, adaptor, is_iterator, number, origin_of_part};
use crate::ir::{BinaryOp, Expr, Scalar};
use crate::translate::aggregates::SUCCESS;
use crate::translate::shape::{Origin, RecordKind, Shape, Value};
use crate::translate::state::{Flow, Translator};

/// The depth of the exit that a step takes when there is no item.
type End = usize;

impl Translator {
    /// `nth` or `nth_back`, as an `Option`. The iterator is a new one, or a mutable reference to one.
    pub fn nth(&mut self, iterator: &Value, skipped: Expr, walk: Walk, origin: Origin) -> Flow<Value> {
        let iterator = self.iterator_over(iterator.clone())?;
        let passers = usize::from(skipped.as_whole() != Some(0));
        self.refuse_unspecified_order(&iterator, walk, (passers, false), origin)?;
        let state = self.with_state(iterator)?;
        self.leavable(None, &mut |this| {
            let found = this.scopes.innermost_exit();
            this.until_left(&mut |this, end| {
                let item = this.item_after(&state, skipped.clone(), walk, end, origin)?;
                this.standard("Some", vec![item], origin).and_then(|some| this.leave(found, some)).map(drop)
            })?;
            this.standard("None", Vec::new(), origin)
        })
    }

    /// The iterator, with all that a step changes in new variables. A reference leads to such variables
    /// already.
    pub(super) fn with_state(&mut self, iterator: Value) -> Flow<Value> {
        let Some((_, parts)) = adaptor(&iterator) else {
            let is_range = is_iterator(&iterator.shape);
            return if is_range {
                self.stored("range", iterator, true)
            } else {
                Ok(self.builder.snapshot(iterator))
            };
        };
        let mut leaves = Vec::new();
        for part in parts {
            leaves.extend(match &part.shape {
                Shape::Slice(..) | Shape::Leaf(_) | Shape::Enum(_) => {
                    self.stored("state", part, true)?.leaves
                }
                shape if matches!(shape.record_kind(), Some(RecordKind::Closure(_))) => part.leaves,
                _ => self.with_state(part)?.leaves,
            });
        }
        Ok(Value { leaves, ..iterator })
    }

    pub(super) fn next_item(
        &mut self,
        iterator: &Value,
        walk: Walk,
        end: End,
        origin: Origin,
    ) -> Flow<Value> {
        self.item_after(iterator, Expr::size(0), walk, end, origin)
    }

    /// Passes over some items and gives the next, as a value that later steps leave alone.
    fn item_after(
        &mut self,
        iterator: &Value,
        skipped: Expr,
        walk: Walk,
        end: End,
        origin: Origin,
    ) -> Flow<Value> {
        let (iterator, skipped) =
            (self.builder.peeled(iterator.clone())?, self.builder.pinned("skipped", skipped));
        let Some((adaptor, parts)) = adaptor(&iterator) else {
            return self.step_range(&iterator, skipped, walk, end).map(Value::from);
        };
        let (inside, inner) = (walk.inside(adaptor), origin_of_part(origin, 0));
        let item = match adaptor {
            Adaptor::Slice | Adaptor::Chunks | Adaptor::ChunksExact | Adaptor::Windows => {
                self.step_slice(&iterator, adaptor, skipped, walk, end)?
            }
            Adaptor::Array => {
                let index = self.step_range(&parts[1], skipped, walk, end)?;
                self.builder.element(&parts[0], index)?
            }
            Adaptor::Rev => self.item_after(&parts[0], skipped, inside, end, inner)?,
            Adaptor::Copied | Adaptor::Cloned => self
                .item_after(&parts[0], skipped, inside, end, inner)
                .and_then(|item| self.copy_of(item, adaptor == Adaptor::Cloned))?,
            Adaptor::Enumerate => {
                let item = self.item_after(&parts[0], skipped.clone(), inside, end, inner)?;
                let before = if walk.is_backwards { self.item_count(&parts[0])? } else { skipped };
                let index = self.builder.temporary("index", number(&parts[1]).plus(before));
                if !walk.is_backwards {
                    self.store(&parts[1], index.clone().plus(Expr::size(1)).into())?;
                }
                Value::tuple(vec![index.into(), item])
            }
            _ if skipped.as_whole() == Some(0) => {
                self.step_once((adaptor, &parts), skipped, walk, end, origin)?
            }
            _ => {
                let left = self.stored("left", skipped.into(), true)?;
                self.search(&mut |this, found| {
                    let longest = this.longest_jump(adaptor, &parts, walk)?;
                    let jump = match longest {
                        Some(longest) => {
                            this.builder.temporary("jump", number(&left).binary(BinaryOp::Min, longest))
                        }
                        None => Expr::size(0),
                    };
                    let item = this.step_once((adaptor, &parts), jump.clone(), walk, end, origin)?;
                    this.leave_with_when(number(&left).equals(jump.clone()), found, item)?;
                    this.store(&left, number(&left).minus(jump).minus(Expr::size(1)).into())
                })?
            }
        };
        Ok(self.builder.snapshot(item))
    }

    fn step_range(&mut self, range: &Value, skipped: Expr, walk: Walk, end: End) -> Flow<Expr> {
        let (Some(&RecordKind::Range(is_inclusive)), Some(low)) =
            (range.shape.record_kind(), range.part("start"))
        else {
            return self.unsupported("a loop over this type");
        };
        let (start, scalar) =
            (self.builder.leaf(&low)?, number(&low).ty.as_scalar().unwrap_or(Scalar::Usize));
        let (steps, whole) = (skipped.clone().cast(scalar), |value| Expr::whole(scalar, value));
        let Some(high) = range.part("end") else {
            let item = self.builder.temporary("item", start.plus(steps));
            return self.store(&low, item.clone().plus(whole(1)).into()).map(|()| item);
        };
        let stop = number(&high);
        let is_below = if is_inclusive { Expr::at_most } else { Expr::less_than };
        let apart = stop.clone().minus(start.clone()).cast(scalar.unsigned()).cast(Scalar::U64);
        let reaches = is_below(start.clone(), stop.clone()).and(is_below(skipped.cast(Scalar::U64), apart));
        // An inclusive range has no flag here for having ended. It becomes `1..=0` instead.
        let exhaust = &mut |this: &mut Self| match (is_inclusive, walk.is_backwards) {
            (true, _) => this.store(&low, whole(1).into()).and_then(|()| this.store(&high, whole(0).into())),
            (_, false) => this.store(&low, start.clone().binary(BinaryOp::Max, stop.clone()).into()),
            (_, true) => this.store(&high, start.clone().binary(BinaryOp::Min, stop.clone()).into()),
        };
        self.when(reaches.negated(), &mut |this| {
            exhaust(this)?;
            this.leave(end, Value::unit()).map(drop)
        })?;
        let (item, far_end) = match walk.is_backwards {
            false => (start.clone().plus(steps), stop.clone()),
            true => (stop.clone().minus(whole((!is_inclusive).into())).minus(steps), start.clone()),
        };
        let item = self.builder.temporary("item", item);
        match walk.is_backwards {
            false => self.store(&low, item.clone().plus(whole(1)).into()),
            true => self.store(&high, item.clone().minus(whole(is_inclusive.into())).into()),
        }?;
        self.when(Expr::truth(is_inclusive).and(item.clone().equals(far_end)), exhaust).map(|()| item)
    }

    /// What is left of the slice is its state.
    fn step_slice(
        &mut self,
        iterator: &Value,
        adaptor: Adaptor,
        skipped: Expr,
        walk: Walk,
        end: End,
    ) -> Flow<Value> {
        let (parts, extent, one) = (iterator.parts(), self.extent(iterator)?, Expr::size(1));
        let (slice, size) = (&parts[0], parts.get(1).map_or(one.clone(), number));
        let len = self.builder.len(slice)?;
        self.when(extent.reaches(skipped.clone()).negated(), &mut |this| {
            this.store(&len.clone().into(), Expr::size(0).into())?;
            this.leave(end, Value::unit()).map(drop)
        })?;
        let position = self
            .builder
            .pinned("position", if walk.is_backwards { extent.last().minus(skipped) } else { skipped });
        let item = self.item_at(iterator, position.clone(), 0)?;
        let item = self.builder.snapshot(item);
        let stride = if adaptor == Adaptor::Windows { one } else { size.clone() };
        let start = self.builder.pinned("start", position.times(stride.clone()));
        if walk.is_backwards {
            return self.store(&len.into(), start.plus(size.minus(stride)).into()).map(|()| item);
        }
        let used = start.clone().plus(stride.binary(BinaryOp::Min, len.clone().minus(start)));
        let used = self.builder.temporary("used", used);
        self.store(slice, self.builder.sub_slice(slice, used.clone(), len.minus(used))).map(|()| item)
    }

    /// How many items the adaptor can pass over in its next step, before it ends or its inner iterator's
    /// count would overflow. `None` if it has to make each.
    fn longest_jump(&mut self, adaptor: Adaptor, parts: &[Value], walk: Walk) -> Flow<Option<Expr>> {
        let (most, one) = (Expr::size(usize::MAX), Expr::size(1));
        Ok(match adaptor {
            // These two wrap where nothing is left, but then the step ends before it jumps.
            Adaptor::Take => Some(number(&parts[1]).minus(one)),
            Adaptor::Skip if walk.is_backwards => {
                Some(self.item_count(&parts[0])?.minus(number(&parts[1])).minus(one))
            }
            Adaptor::Skip => Some(most.minus(number(&parts[1]))),
            // From either end, fewer items than one step come before the next that it gives.
            Adaptor::StepBy => Some(most.binary(BinaryOp::Divide, number(&parts[1])).minus(one)),
            _ => None,
        })
    }

    /// One step of an adaptor, after it has passed over `jump` items. That is at most its `longest_jump`, or
    /// else 0.
    fn step_once(
        &mut self,
        (adaptor, parts): (Adaptor, &[Value]),
        jump: Expr,
        walk: Walk,
        end: End,
        origin: Origin,
    ) -> Flow<Value> {
        let (zero, one) = (Expr::size(0), Expr::size(1));
        let inner_item = |this: &mut Self, skipped| {
            this.item_after(&parts[0], skipped, walk.inside(adaptor), end, origin_of_part(origin, 0))
        };
        match adaptor {
            Adaptor::Map => {
                let item = inner_item(self, zero)?;
                self.call_closure(&parts[1], vec![item], origin)
            }
            Adaptor::Filter => self.search(&mut |this, found| {
                let item = inner_item(this, zero.clone())?;
                this.keeps(&parts[1], &item, origin)
                    .and_then(|keeps| this.leave_with_when(keeps, found, item))
            }),
            Adaptor::FilterMap => self.search(&mut |this, found| {
                let item = inner_item(this, zero.clone())?;
                let made = this
                    .call_closure(&parts[1], vec![item], origin)
                    .map(|made| this.builder.snapshot(made))?;
                this.when(this.builder.is_variant(&made, SUCCESS), &mut |this| {
                    this.success_of(&made).and_then(|item| this.leave(found, item)).map(drop)
                })
            }),
            Adaptor::TakeWhile => {
                self.leave_when(number(&parts[2]), end)?;
                let item = inner_item(self, zero)?;
                let keeps = self.keeps(&parts[1], &item, origin)?;
                self.store(&parts[2], keeps.negated().into())?;
                self.leave_when(number(&parts[2]), end).map(|()| item)
            }
            Adaptor::Take => {
                let count = self.builder.temporary("count", number(&parts[1]));
                self.leave_when(count.clone().equals(zero.clone()), end)?;
                self.store(&parts[1], count.clone().minus(jump.clone()).minus(one).into())?;
                let len = if walk.is_backwards { self.item_count(&parts[0])? } else { zero };
                let beyond = len.binary(BinaryOp::Max, count.clone()).minus(count);
                inner_item(self, if walk.is_backwards { beyond.plus(jump) } else { jump })
            }
            Adaptor::Skip if walk.is_backwards => {
                let len = self.item_count(&parts[0])?;
                self.leave_when(len.at_most(number(&parts[1])), end).and_then(|()| inner_item(self, jump))
            }
            Adaptor::StepBy if walk.is_backwards => {
                let (len, lead) = (self.item_count(&parts[0])?, number(&parts[2]));
                let len = self.builder.pinned("len", len);
                let after_last = len.clone().minus(one).minus(lead.clone());
                let trailing = after_last.binary(BinaryOp::Remainder, number(&parts[1]));
                let passed = trailing.plus(jump.times(number(&parts[1])));
                inner_item(self, lead.less_than(len.clone()).select(passed, len))
            }
            Adaptor::Skip | Adaptor::StepBy => {
                let (lead, later, jumped) = match adaptor {
                    Adaptor::Skip => (&parts[1], zero, jump),
                    _ => (&parts[2], number(&parts[1]).minus(one), jump.times(number(&parts[1]))),
                };
                let skipped = self.builder.temporary("skipped", number(lead).plus(jumped));
                self.store(lead, later.into()).and_then(|()| inner_item(self, skipped))
            }
            Adaptor::Zip => self.step_zip(parts, walk, end, origin),
            Adaptor::Chain => self.step_chain(parts, walk, end, origin),
            _ => self.step_flat_map(parts, walk, end, origin),
        }
    }

    fn step_zip(&mut self, both: &[Value], walk: Walk, end: End, origin: Origin) -> Flow<Value> {
        let step = |this: &mut Self, side: usize, skipped| {
            let origin = origin_of_part(origin, side as u32);
            this.item_after(&both[side], skipped, walk.inside(Adaptor::Zip), end, origin)
        };
        if zips_by_length(both, walk) {
            let has_both = self.has_next(&both[0])?.and(self.has_next(&both[1])?);
            self.leave_when(has_both.negated(), end)?;
        }
        if walk.is_backwards {
            let lengths = [self.item_count(&both[0])?, self.item_count(&both[1])?];
            let lengths = lengths.map(|len| self.builder.temporary("len", len));
            for side in [0, 1] {
                let (own, other) = (lengths[side].clone(), lengths[1 - side].clone());
                let surplus = own.clone().minus(other.clone()).minus(Expr::size(1));
                self.when(other.less_than(own), &mut |this| step(this, side, surplus.clone()).map(drop))?;
            }
        }
        Ok(Value::tuple(vec![step(self, 0, Expr::size(0))?, step(self, 1, Expr::size(0))?]))
    }

    fn step_chain(&mut self, parts: &[Value], walk: Walk, end: End, origin: Origin) -> Flow<Value> {
        let [near, far] = if walk.is_backwards { [1, 0] } else { [0, 1] };
        let step = |this: &mut Self, side: usize, end| {
            this.leave_when(number(&parts[2 + side]), end)?;
            this.next_item(&parts[side], walk, end, origin_of_part(origin, side as u32))
        };
        self.leavable(None, &mut |this| {
            let found = this.scopes.innermost_exit();
            this.until_left(&mut |this, ended| {
                step(this, near, ended).and_then(|item| this.leave(found, item)).map(drop)
            })?;
            this.store(&parts[2 + near], Expr::truth(true).into())?;
            step(this, far, end)
        })
    }

    fn step_flat_map(&mut self, parts: &[Value], walk: Walk, end: End, origin: Origin) -> Flow<Value> {
        let [near, far] = if walk.is_backwards { [&parts[3], &parts[2]] } else { [&parts[2], &parts[3]] };
        let go_on_with = |this: &mut Self, begun: &Value, found| {
            this.when(this.builder.is_variant(begun, SUCCESS), &mut |this| {
                this.until_left(&mut |this, ended| {
                    let iterator = this.success_of(begun)?;
                    let item = this.next_item(&iterator, walk, ended, origin_of_part(origin, 1))?;
                    this.leave(found, item).map(drop)
                })?;
                this.store(&number(begun).into(), Expr::truth(false).into())
            })
        };
        self.search(&mut |this, found| {
            go_on_with(this, near, found)?;
            this.until_left(&mut |this, has_begun| {
                this.until_left(&mut |this, ended| {
                    let item = this.next_item(&parts[0], walk, ended, origin_of_part(origin, 0))?;
                    let made = this.call_closure(&parts[1], vec![item], origin)?;
                    let made = this.iterator_over(made)?;
                    this.standard("Some", vec![made], origin).and_then(|some| this.store(near, some))?;
                    this.leave(has_begun, Value::unit()).map(drop)
                })?;
                go_on_with(this, far, found)?;
                this.leave(end, Value::unit()).map(drop)
            })
        })
    }

    /// Repeats `turn` until it leaves with a value, by the exit that it is given.
    fn search(&mut self, turn: &mut dyn FnMut(&mut Self, usize) -> Flow<()>) -> Flow<Value> {
        self.leavable(None, &mut |this| {
            let found = this.scopes.innermost_exit();
            this.repeat(None, &mut |this| turn(this, found)).map(|()| Value::unit())
        })
    }
}
