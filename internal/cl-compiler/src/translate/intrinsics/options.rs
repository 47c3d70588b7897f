//! The methods of `Option`, `Result` and `Ordering`.
//!
//! ```text
//! found.unwrap_or(0)     found_is_some ? found_some : 0
//! found.unwrap()         check found_is_some;  found_some
//! ```
//!
//! Invariant: variant 0 is `None` or `Err`, and variant 1 (`SUCCESS`) is `Some` or `Ok`, so one rule serves
//! both types.

use super::{Intrinsic, Outcome, Request};
use crate::ir::{BinaryOp, Expr, UnaryOp};
use crate::translate::aggregates::SUCCESS;
use crate::translate::message::SiteKind;
use crate::translate::shape::{Shape, Value};
use crate::translate::state::{Flow, Translator};

impl Translator {
    pub(super) fn option_method(&mut self, request: &Request) -> Outcome {
        let (Request { name, args, origin, .. }, subject) =
            (request, self.builder.peeled(request.args[0].clone())?);
        let Shape::Enum(shape) = subject.shape.clone() else { return Ok(None) };
        let (origin, kind) = (*origin, shape.outline.name);
        let some = |this: &mut Self, value| this.standard("Some", vec![value], origin);
        let none = |this: &mut Self| this.standard("None", Vec::new(), origin);
        match (*name, &args[1..]) {
            _ if kind == "Ordering" => return self.ordering_method(*name, subject, &args[1..]),
            (Intrinsic::Take, []) => {
                return none(self).and_then(|none| self.replace(&subject, none)).map(Some);
            }
            (Intrinsic::Replace, [value]) => {
                return some(self, value.clone()).and_then(|new| self.replace(&subject, new)).map(Some);
            }
            _ => {}
        }
        let subject = if *name == Intrinsic::AsMut { subject } else { self.builder.snapshot(subject) };
        let is_success = self.builder.is_variant(&subject, SUCCESS);
        let call = |this: &mut Self, closure: &Value, args| this.call_closure(closure, args, origin);
        // What a closure for the other case is given: nothing for `None`, and the error for `Err`.
        let failure = |this: &mut Self| subject.payload(0).map_or_else(|| this.unreachable(), Ok);
        let passed_on = |this: &mut Self| {
            failure(this).and_then(|fields| this.variant(&shape.outline, 0, fields, origin))
        };
        let either = |this: &mut Self,
                      success: &mut dyn FnMut(&mut Self, Value) -> Flow<Value>,
                      otherwise: &mut dyn FnMut(&mut Self) -> Flow<Value>| {
            this.branch(
                is_success.clone(),
                &mut |this| this.success_of(&subject).and_then(|value| success(this, value)),
                otherwise,
            )
        };
        let itself = &mut |_: &mut Self, value| Ok(value);
        Ok(Some(match (*name, &args[1..]) {
            (Intrinsic::IsSome | Intrinsic::IsOk, []) => is_success.clone().into(),
            (Intrinsic::IsNone | Intrinsic::IsErr, []) => is_success.clone().negated().into(),
            (Intrinsic::Unwrap, []) => {
                match kind {
                    "Option" => self.require(is_success.clone(), |_| {
                        "called `Option::unwrap()` on a `None` value".to_owned()
                    }),
                    _ => self.require(is_success.clone(), |_| {
                        "called `Result::unwrap()` on an `Err` value".to_owned()
                    }),
                }?;
                self.success_of(&subject)?
            }
            (Intrinsic::Expect, message) => {
                self.check_showing(is_success.clone(), SiteKind::Panic, message, |shown| {
                    shown[0].to_string()
                })?;
                self.success_of(&subject)?
            }
            (Intrinsic::UnwrapUnchecked, []) => self.success_of(&subject)?,
            (Intrinsic::UnwrapOr, [other]) => either(self, itself, &mut |_| Ok(other.clone()))?,
            (Intrinsic::UnwrapOrElse, [f]) => {
                either(self, itself, &mut |this| failure(this).and_then(|error| call(this, f, error)))?
            }
            (Intrinsic::Map, [f]) => {
                let mapped = &mut |this: &mut Self, value| {
                    call(this, f, vec![value])
                        .and_then(|new| this.variant(&shape.outline, SUCCESS, vec![new], origin))
                };
                either(self, mapped, &mut { passed_on })?
            }
            (Intrinsic::MapOr, [other, f]) => {
                let other = self.builder.snapshot(other.clone());
                either(self, &mut |this, value| call(this, f, vec![value]), &mut |_| Ok(other.clone()))?
            }
            (Intrinsic::MapOrElse, [other, f]) => {
                either(self, &mut |this, value| call(this, f, vec![value]), &mut |this| {
                    failure(this).and_then(|error| this.call_closure(other, error, !origin))
                })?
            }
            (Intrinsic::AndThen, [f]) => {
                either(self, &mut |this, value| call(this, f, vec![value]), &mut { passed_on })?
            }
            (Intrinsic::IsSomeAnd | Intrinsic::IsNoneOr, [f]) => {
                either(self, &mut |this, value| call(this, f, vec![value]), &mut |_| {
                    Ok(Expr::truth(*name == Intrinsic::IsNoneOr).into())
                })?
            }
            (Intrinsic::Filter, [f]) => {
                let keeps = self.and_then(is_success.clone(), &mut |this| {
                    let shown = this.success_of(&subject).and_then(|value| this.borrow(value, false))?;
                    call(this, f, vec![shown]).and_then(|keeps| this.builder.leaf(&keeps))
                })?;
                Value {
                    leaves: [keeps].into_iter().chain(subject.leaves[1..].iter().cloned()).collect(),
                    shape: subject.shape.clone(),
                }
            }
            (Intrinsic::Or, [other]) => {
                either(self, &mut |_, _| Ok(subject.clone()), &mut |_| Ok(other.clone()))?
            }
            (Intrinsic::OrElse, [f]) => {
                either(self, &mut |_, _| Ok(subject.clone()), &mut |this| call(this, f, Vec::new()))?
            }
            (Intrinsic::Zip, [other]) => {
                let other = self.builder.snapshot(other.clone());
                let has_both = is_success.clone().and(self.builder.is_variant(&other, SUCCESS));
                let both = &mut |this: &mut Self| {
                    let pair = vec![this.success_of(&subject)?, this.success_of(&other)?];
                    some(this, Value::tuple(pair))
                };
                self.branch(has_both, both, &mut { none })?
            }
            (Intrinsic::Ok, []) => either(self, &mut { some }, &mut { none })?,
            (Intrinsic::OkOr, [error]) => {
                either(self, &mut |this, value| this.standard("Ok", vec![value], origin), &mut |this| {
                    this.standard("Err", vec![error.clone()], origin)
                })?
            }
            (Intrinsic::Copied | Intrinsic::Cloned, []) => either(
                self,
                &mut |this, value| {
                    this.copy_of(value, *name == Intrinsic::Cloned).and_then(|value| some(this, value))
                },
                &mut { none },
            )?,
            (Intrinsic::AsRef | Intrinsic::AsMut, []) => either(
                self,
                &mut |this, value| {
                    this.borrow(value, *name == Intrinsic::AsMut).and_then(|value| some(this, value))
                },
                &mut { none },
            )?,
            _ => return Ok(None),
        }))
    }

    /// An `Ordering` is -1, 0 or 1.
    fn ordering_method(&mut self, name: Intrinsic, mut order: Value, args: &[Value]) -> Outcome {
        let number = self.builder.repeatable("order", order.leaves[0].clone());
        let is = |op| Ok(Some(number.clone().binary(op, Expr::zero(&number.ty)).into()));
        order.leaves[0] = match (name, args) {
            (Intrinsic::IsLt, _) => return is(BinaryOp::Less),
            (Intrinsic::IsLe, _) => return is(BinaryOp::LessOrEqual),
            (Intrinsic::IsEq, _) => return is(BinaryOp::Equal),
            (Intrinsic::IsNe, _) => return is(BinaryOp::NotEqual),
            (Intrinsic::IsGe, _) => return is(BinaryOp::GreaterOrEqual),
            (Intrinsic::IsGt, _) => return is(BinaryOp::Greater),
            (Intrinsic::Reverse, _) => number.unary(UnaryOp::Negate),
            (Intrinsic::Then, [other]) => {
                number.clone().equals(Expr::zero(&number.ty)).select(other.leaves[0].clone(), number)
            }
            _ => return Ok(None),
        };
        Ok(Some(order))
    }
}
