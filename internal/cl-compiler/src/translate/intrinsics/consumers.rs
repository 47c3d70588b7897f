//! The methods of iterators. An adaptor only records its arguments; one that consumes the iterator is a loop.
//!
//! ```text
//! xs.iter().fold(0, f)     total = 0;  for i in 0..xs_len { total = f(total, xs[i]) }
//! ```
//!
//! Invariant: items are combined in the order of std, so a sum of floats rounds as it does on the host.

use super::{Intrinsic, Outcome, Request};
use crate::ir::{BinaryOp, Expr, Number, Op, Scalar, Type};
use crate::translate::aggregates::SUCCESS;
use crate::translate::derived::Derivable;
use crate::translate::iterators::{Adaptor, Walk};
use crate::translate::shape::{Origin, Value};
use crate::translate::state::{Flow, Translator};

type Step<'a> = &'a mut dyn FnMut(&mut Translator, Value, Value) -> Flow<Value>;

/// Whether an item passes, and what to give for it.
type Test<'a> = dyn FnMut(&mut Translator, Value) -> Flow<(Expr, Value)> + 'a;

fn adaptor_of(name: Intrinsic, arguments: usize) -> Option<Adaptor> {
    Some(match (name, arguments) {
        (Intrinsic::Rev, 0) => Adaptor::Rev,
        (Intrinsic::Enumerate, 0) => Adaptor::Enumerate,
        (Intrinsic::Copied, 0) => Adaptor::Copied,
        (Intrinsic::Cloned, 0) => Adaptor::Cloned,
        (Intrinsic::Zip, 1) => Adaptor::Zip,
        (Intrinsic::Chain, 1) => Adaptor::Chain,
        (Intrinsic::Take, 1) => Adaptor::Take,
        (Intrinsic::Skip, 1) => Adaptor::Skip,
        (Intrinsic::Map, 1) => Adaptor::Map,
        (Intrinsic::Filter, 1) => Adaptor::Filter,
        (Intrinsic::FilterMap, 1) => Adaptor::FilterMap,
        (Intrinsic::TakeWhile, 1) => Adaptor::TakeWhile,
        (Intrinsic::FlatMap, 1) => Adaptor::FlatMap,
        _ => return None,
    })
}

impl Translator {
    pub(super) fn iterator_method(&mut self, request: &Request) -> Outcome {
        let (Request { args, origin, ty, .. }, Some((iterator, rest))) =
            (request, request.args.split_first())
        else {
            return Ok(None);
        };
        let (name, origin) = (request.name, *origin);
        let call = |this: &mut Self, closure: &Value, args| this.call_closure(closure, args, !origin);
        let holds = |this: &mut Self, closure: &Value, item| {
            call(this, closure, vec![item]).and_then(|truth| this.builder.leaf(&truth))
        };
        if let Some(adaptor) = adaptor_of(name, rest.len()) {
            return self.adapted(adaptor, args.clone(), origin).map(Some);
        }
        Ok(Some(match (name, rest) {
            (Intrinsic::IntoIter | Intrinsic::ByRef, []) => self.iterator_over(iterator.clone())?,
            (Intrinsic::Next, []) => self.nth(iterator, Expr::size(0), Walk::NEXT, origin)?,
            (Intrinsic::NextBack, []) => self.nth(iterator, Expr::size(0), Walk::NEXT_BACK, origin)?,
            (Intrinsic::Nth, [skipped]) => {
                self.nth(iterator, self.builder.leaf(skipped)?, Walk::NEXT, origin)?
            }
            (Intrinsic::StepBy, [step]) => {
                let step = self.builder.scalars(std::slice::from_ref(step))?.swap_remove(0);
                self.require(Expr::size(0).less_than(step.clone()), |_| {
                    "assertion failed: step != 0".to_owned()
                })?;
                self.adapted(Adaptor::StepBy, vec![iterator.clone(), step.into()], origin)?
            }
            (Intrinsic::Len, []) => self.item_count(iterator)?.into(),
            (Intrinsic::ForEach, [f]) => self
                .iterate(iterator, Walk::FOLD, origin, &mut |this, item| call(this, f, vec![item]).map(drop))
                .map(|()| Value::unit())?,
            (Intrinsic::Fold, [start, f]) => {
                self.fold(iterator, start.clone(), origin, &mut |this, so_far, item| {
                    call(this, f, vec![so_far, item])
                })?
            }
            (Intrinsic::Count, []) => {
                self.fold(iterator, Expr::size(0).into(), origin, &mut |_, count, _| {
                    Ok(count.leaves[0].clone().plus(Expr::size(1)).into())
                })?
            }
            (Intrinsic::Sum | Intrinsic::Product, []) => self.total(name, iterator, ty.as_ref(), origin)?,
            (Intrinsic::Last, []) => self.reduce(iterator, origin, &mut |_, _, item| Ok(item))?,
            (Intrinsic::Reduce, [f]) => {
                self.reduce(iterator, origin, &mut |this, so_far, item| call(this, f, vec![so_far, item]))?
            }
            (Intrinsic::Min | Intrinsic::Max, []) => {
                self.reduce(iterator, origin, &mut |this, best, item| {
                    this.builder.require_derived(&item.shape, Derivable::Ord)?;
                    let is_below = this.built_in(BinaryOp::Less, item.clone(), best.clone())?;
                    this.extreme(name, is_below, best, item)
                })?
            }
            (Intrinsic::MinBy | Intrinsic::MaxBy, [f]) => {
                self.reduce(iterator, origin, &mut |this, best, item| {
                    let best = this.builder.snapshot(best);
                    let shown = vec![this.borrow(best.clone(), false)?, this.borrow(item.clone(), false)?];
                    let order = call(this, f, shown)?.leaves[0].clone();
                    this.extreme(name, Expr::zero(&order.ty).less_than(order), best, item)
                })?
            }
            (Intrinsic::MinByKey | Intrinsic::MaxByKey, [f]) => {
                self.extreme_by_key(name, iterator, f, origin)?
            }
            (Intrinsic::FindMap, [_]) => {
                let made = self.adapted(Adaptor::FilterMap, args.clone(), origin)?;
                self.first(&made, origin.rotate_left(3), &mut |_, item| Ok((Expr::truth(true), item)))?
            }
            (Intrinsic::Any, [f]) => {
                self.finds(iterator, origin, &mut |this, item| holds(this, f, item))?.into()
            }
            (Intrinsic::All, [f]) => self
                .finds(iterator, origin, &mut |this, item| holds(this, f, item).map(Expr::negated))?
                .negated()
                .into(),
            (Intrinsic::Position, [f]) => {
                let numbered = self.adapted(Adaptor::Enumerate, vec![iterator.clone()], origin)?;
                self.first(&numbered, origin, &mut |this, pair| {
                    Ok((holds(this, f, pair.parts().swap_remove(1))?, pair.parts().swap_remove(0)))
                })?
            }
            (Intrinsic::Find, [f]) => self.first(iterator, origin, &mut |this, item| {
                let shown = this.borrow(item.clone(), false)?;
                Ok((holds(this, f, shown)?, item))
            })?,
            _ => return Ok(None),
        }))
    }

    fn fold(&mut self, iterator: &Value, start: Value, origin: Origin, step: Step<'_>) -> Flow<Value> {
        let total = self.stored("total", start, true)?;
        self.iterate(iterator, Walk::FOLD, origin, &mut |this, item| {
            step(this, total.clone(), item).and_then(|next| this.store(&total, next))
        })?;
        Ok(total)
    }

    /// A `sum` or a `product`.
    fn total(&mut self, name: Intrinsic, iterator: &Value, ty: Option<&Type>, origin: Origin) -> Flow<Value> {
        // The host works out a total of halves in `f32`, and rounds it once.
        let is_half = ty == Some(&Type::Scalar(Scalar::F16));
        let ty = if is_half { Some(&Type::Scalar(Scalar::F32)) } else { ty };
        let Some(start) = ty.and_then(|ty| identity(name, ty)) else {
            return self
                .refuse(format_args!("a device has a `{name}` only of numbers and vectors; use `fold`"));
        };
        let op = if name == Intrinsic::Sum { BinaryOp::Add } else { BinaryOp::Multiply };
        let total = self.fold(iterator, start.into(), origin, &mut |this, so_far, item| {
            let item = if is_half {
                this.builder.leaves(&[item])?.swap_remove(0).cast(Scalar::F32).into()
            } else {
                item
            };
            this.built_in(op, so_far, item).map(Value::from)
        })?;
        Ok(if is_half { self.builder.leaf(&total)?.cast(Scalar::F16).into() } else { total })
    }

    /// Of equal items, Rust keeps the first for `min` and its kin, and the last for `max`.
    fn extreme(&mut self, name: Intrinsic, is_item_below: Expr, best: Value, item: Value) -> Flow<Value> {
        let is_min = matches!(name, Intrinsic::Min | Intrinsic::MinBy | Intrinsic::MinByKey);
        let [below, not_below] = if is_min { [&item, &best] } else { [&best, &item] };
        self.branch(is_item_below, &mut |_| Ok(below.clone()), &mut |_| Ok(not_below.clone()))
    }

    /// The best item so far is kept with its key, so that each key is made once.
    fn extreme_by_key(
        &mut self,
        name: Intrinsic,
        iterator: &Value,
        key: &Value,
        origin: Origin,
    ) -> Flow<Value> {
        let (none, part) = (self.standard("None", Vec::new(), origin)?, |pair: &Value, index| {
            pair.parts().swap_remove(index)
        });
        let best = self.fold(iterator, none, origin, &mut |this, so_far, item| {
            let item = this.builder.pinned_value("item", item);
            let shown = this.borrow(item.clone(), false)?;
            let pair = Value::tuple(vec![this.call_closure(key, vec![shown], !origin)?, item]);
            this.merged(so_far, pair, origin, &mut |this, best, pair| {
                this.builder.require_derived(&part(&pair, 0).shape, Derivable::Ord)?;
                let is_below = this.built_in(BinaryOp::Less, part(&pair, 0), part(&best, 0))?;
                this.extreme(name, is_below, best, pair)
            })
        })?;
        let origin = origin.rotate_left(3);
        let item = &mut |this: &mut Self| {
            this.success_of(&best).and_then(|pair| this.standard("Some", vec![part(&pair, 1)], origin))
        };
        self.branch(self.builder.is_variant(&best, SUCCESS), item, &mut |this| {
            this.standard("None", Vec::new(), origin)
        })
    }

    fn reduce(&mut self, iterator: &Value, origin: Origin, step: Step<'_>) -> Flow<Value> {
        let none = self.standard("None", Vec::new(), origin)?;
        self.fold(iterator, none, origin, &mut |this, so_far, item| this.merged(so_far, item, origin, step))
    }

    /// One turn of a reduction, whose result so far is an `Option`.
    fn merged(&mut self, so_far: Value, item: Value, origin: Origin, step: Step<'_>) -> Flow<Value> {
        let item = self.builder.pinned_value("item", item);
        let later = &mut |this: &mut Self| {
            this.success_of(&so_far).and_then(|so_far| step(this, so_far, item.clone()))
        };
        let next =
            self.branch(self.builder.is_variant(&so_far, SUCCESS), later, &mut |_| Ok(item.clone()))?;
        self.standard("Some", vec![next], origin)
    }

    /// `Some` of what `test` gives for the first item that passes it.
    fn first(&mut self, iterator: &Value, origin: Origin, test: &mut Test<'_>) -> Flow<Value> {
        self.leavable(None, &mut |this| {
            let exit = this.scopes.innermost_exit();
            this.iterate(iterator, Walk::NEXT, origin, &mut |this, item| {
                let item = this.builder.snapshot(item);
                let (passes, found) = test(this, item)?;
                let stop = &mut |this: &mut Self| {
                    this.standard("Some", vec![found.clone()], origin)
                        .and_then(|found| this.leave(exit, found))
                };
                this.branch(passes, stop, &mut |_| Ok(Value::unit())).map(drop)
            })?;
            this.standard("None", Vec::new(), origin)
        })
    }

    /// Whether any item passes the test.
    pub(super) fn finds(
        &mut self,
        iterator: &Value,
        origin: Origin,
        test: &mut dyn FnMut(&mut Self, Value) -> Flow<Expr>,
    ) -> Flow<Expr> {
        let found = self.first(iterator, origin, &mut |this, item| Ok((test(this, item)?, Value::unit())))?;
        Ok(self.builder.is_variant(&found, SUCCESS))
    }
}

/// What an empty `sum` or `product` gives. For a float's sum, Rust has -0.0.
fn identity(name: Intrinsic, ty: &Type) -> Option<Expr> {
    Some(match (name, ty) {
        (Intrinsic::Sum, Type::Scalar(scalar)) if scalar.is_float() => {
            Expr::number(Number::rounded(*scalar, -0.0))
        }
        (Intrinsic::Sum, Type::Scalar(_) | Type::Vector(..)) => Expr::zero(ty),
        (_, Type::Scalar(scalar)) => Expr::whole(*scalar, 1),
        (_, Type::Vector(lane, _)) => Expr::new(Op::Repeat, vec![Expr::whole(*lane, 1)], ty.clone()),
        _ => return None,
    })
}
