//! The loop over an iterator. The innermost part is a counted `for` if it can be, and adaptors such as
//! `filter` wrap its body.
//!
//! ```text
//! for x in xs.iter().filter(f) { body }     for i in 0..xs_len { x = xs[i];  if f(x) { body } }
//! ```
//!
//! Invariant: the iterator is copied before the loop, so nothing that the body changes can move its bounds.

use super::effects::has_random_access;
use super::{Adaptor, Walk, adaptor, number, origin_of_part};
use crate::ir::{BinaryOp, Expr, Scalar};
use crate::translate::aggregates::SUCCESS;
use crate::translate::shape::{Origin, RecordKind, Value};
use crate::translate::state::{Flow, Translator};

type Body<'a> = &'a mut dyn FnMut(&mut Translator, Value) -> Flow<()>;

/// Whether none of these flags, or tags of `Option`s, is set yet.
fn is_untouched(state: &[Value]) -> bool {
    state.iter().all(|part| number(part).as_truth() == Some(false))
}

/// The start, end and step of a range that C's own `for` can count through.
fn plain_range(range: &Value, step: &Expr) -> Option<[Expr; 3]> {
    let RecordKind::Range(is_inclusive) = range.shape.record_kind()? else { return None };
    let (start, mut end) = (range.part("start")?.as_leaf()?.clone(), range.part("end")?.as_leaf()?.clone());
    let scalar = start.ty.as_scalar()?;
    if *is_inclusive {
        end = Expr::whole(scalar, end.as_whole().filter(|end| *end < scalar.max())? + 1);
    }
    let fits =
        scalar.max() >= Scalar::Usize.max() || step.as_whole().is_some_and(|step| step <= scalar.max());
    fits.then(|| [start, end, step.clone().cast(scalar)])
}

impl Translator {
    /// Runs `body` with each item, first to last.
    pub fn iterate(&mut self, sequence: &Value, walk: Walk, origin: Origin, body: Body<'_>) -> Flow<()> {
        let iterator = self.iterator_over(sequence.clone())?;
        let iterator = self.frozen(iterator);
        self.refuse_unspecified_order(&iterator, walk, (0, false), origin)?;
        let (adaptor, parts) = adaptor(&iterator).unzip();
        let (parts, inner) = (parts.unwrap_or_default(), origin_of_part(origin, 0));
        let inside = adaptor.map_or(walk, |adaptor| walk.inside(adaptor));
        let bounds = match adaptor {
            None => plain_range(&iterator, &Expr::size(1)),
            Some(Adaptor::StepBy) if is_untouched(&parts[2..]) => plain_range(&parts[0], &number(&parts[1])),
            _ => None,
        };
        if let Some(bounds) = bounds {
            return self.count(bounds, &mut |this, number| body(this, number.into()));
        }
        match adaptor {
            Some(
                adaptor @ (Adaptor::Copied
                | Adaptor::Cloned
                | Adaptor::Map
                | Adaptor::Filter
                | Adaptor::FilterMap
                | Adaptor::TakeWhile
                | Adaptor::FlatMap),
            ) if is_untouched(parts.get(2..).unwrap_or_default()) => self.until_left(&mut |this, stop| {
                this.iterate(&parts[0], inside, inner, &mut |this, item| {
                    this.pass_on((adaptor, &parts), item, (inside, origin, stop), body)
                })
            }),
            Some(Adaptor::Chain) if is_untouched(&parts[2..]) => {
                self.iterate(&parts[0], walk, inner, body)?;
                self.iterate(&parts[1], walk, origin_of_part(origin, 1), body)
            }
            _ if self.can_count(&iterator, walk, origin)? => self.count_positions(&iterator, origin, body),
            Some(Adaptor::Enumerate) => {
                let next = self.stored("index", parts[1].clone(), true)?;
                self.iterate(&parts[0], inside, inner, &mut |this, item| {
                    let index = this.builder.snapshot(next.clone());
                    this.add_to(&next, 1)?;
                    body(this, Value::tuple(vec![index, item]))
                })
            }
            Some(Adaptor::Take) => self.take_counting(&parts, walk, inner, body),
            Some(Adaptor::Skip) => {
                let left = self.stored("left", parts[1].clone(), true)?;
                self.iterate(&parts[0], inside, inner, &mut |this, item| {
                    let keep = &mut |this: &mut Self| body(this, item.clone()).map(|()| Value::unit());
                    let drop_it = &mut |this: &mut Self| this.add_to(&left, -1).map(|()| Value::unit());
                    this.branch(number(&left).equals(Expr::size(0)), keep, drop_it).map(drop)
                })
            }
            _ => {
                let state = self.with_state(iterator)?;
                self.until_left(&mut |this, end| {
                    this.repeat(None, &mut |this| {
                        this.next_item(&state, walk, end, origin).and_then(|item| body(this, item))
                    })
                })
            }
        }
    }

    /// As on the host, no item is made after the last one that is wanted.
    fn take_counting(&mut self, parts: &[Value], walk: Walk, origin: Origin, body: Body<'_>) -> Flow<()> {
        let mut count = number(&parts[1]);
        // std then asks for the length first, so a `skip` past the end makes no item at all.
        if walk.is_fold && has_random_access(&parts[0]) {
            count = count.binary(BinaryOp::Min, self.item_count(&parts[0])?);
        }
        let left = self.stored("left", count.into(), true)?;
        self.until_left(&mut |this, stop| {
            let is_done = || number(&left).equals(Expr::size(0));
            this.leave_when(is_done(), stop)?;
            this.iterate(&parts[0], walk.inside(Adaptor::Take), origin, &mut |this, item| {
                body(this, item)?;
                this.add_to(&left, -1)?;
                this.leave_when(is_done(), stop)
            })
        })
    }

    pub(super) fn add_to(&mut self, counter: &Value, amount: i128) -> Flow<()> {
        let (old, size) = (number(counter), Expr::whole(Scalar::Usize, amount.abs()));
        self.store(counter, if amount < 0 { old.minus(size) } else { old.plus(size) }.into())
    }

    /// The iterator, safe from whatever the loop's body changes. Its closures keep their own state.
    fn frozen(&mut self, iterator: Value) -> Value {
        match iterator.shape.record_kind().cloned() {
            Some(RecordKind::Closure(_)) => iterator,
            Some(RecordKind::Iterator(_)) => {
                let leaves = iterator.parts().into_iter().flat_map(|part| self.frozen(part).leaves).collect();
                Value { leaves, ..iterator }
            }
            _ => {
                let mut hold = |leaf: Expr| {
                    if leaf.is_stable() {
                        self.builder.repeatable("bound", leaf)
                    } else {
                        self.builder.pinned("bound", leaf)
                    }
                };
                Value { leaves: iterator.leaves.into_iter().map(&mut hold).collect(), shape: iterator.shape }
            }
        }
    }

    /// Gives `body` what an adaptor makes of one item. `stop` is the exit that ends the loop.
    fn pass_on(
        &mut self,
        (adaptor, parts): (Adaptor, &[Value]),
        item: Value,
        (walk, origin, stop): (Walk, Origin, usize),
        body: Body<'_>,
    ) -> Flow<()> {
        if let Adaptor::Copied | Adaptor::Cloned = adaptor {
            return self.copy_of(item, adaptor == Adaptor::Cloned).and_then(|item| body(self, item));
        }
        if let Adaptor::Filter | Adaptor::TakeWhile = adaptor {
            let item = self.builder.snapshot(item);
            let keeps = self.keeps(&parts[1], &item, origin)?;
            if adaptor == Adaptor::Filter {
                return self.when(keeps, &mut |this| body(this, item.clone()));
            }
            return self.leave_when(keeps.negated(), stop).and_then(|()| body(self, item));
        }
        let made = self.call_closure(&parts[1], vec![item], origin)?;
        match adaptor {
            Adaptor::Map => body(self, made),
            Adaptor::FlatMap => self.iterate(&made, walk, origin_of_part(origin, 1), body),
            _ => {
                let made = self.builder.snapshot(made);
                self.when(self.builder.is_variant(&made, SUCCESS), &mut |this| {
                    this.success_of(&made).and_then(|item| body(this, item))
                })
            }
        }
    }

    fn count_positions(&mut self, iterator: &Value, origin: Origin, body: Body<'_>) -> Flow<()> {
        let extent = self.extent(iterator)?;
        self.when(extent.has_items.clone(), &mut |this| {
            this.count([Expr::size(0), extent.count(), Expr::size(1)], &mut |this, position| {
                this.item_at(iterator, position, origin).and_then(|item| body(this, item))
            })
        })
    }
}
