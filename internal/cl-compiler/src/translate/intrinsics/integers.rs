//! The methods of integers and of `bool`.
//!
//! ```text
//! a.checked_add(b), on `u32`s     an `Option` whose tag is `!(a + b < a)` and whose value is `a + b`
//! ```
//!
//! Invariant: the IR's integers wrap, so an overflow is found from the wrapped result and never happens in C.

use std::rc::Rc;

use cl_syntax::intrinsics::Intrinsic;

use super::request::{Outcome, Request, math};
use crate::ir::{BinaryOp, Expr, Math, Number, Scalar, UnaryOp};
use crate::translate::builder::Builder;
use crate::translate::definition::Outline;
use crate::translate::shape::Value;
use crate::translate::state::{Flow, Translator};

/// An operation on integers whose true result may not fit, or may not exist.
#[derive(Clone, Copy, PartialEq)]
enum Fallible {
    Add,
    /// A signed number is added to an unsigned one.
    AddSigned,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// The operation of a `checked_` method, with `true`, or of an `overflowing_` one.
fn reported_operation(method: Intrinsic) -> Option<(Fallible, bool)> {
    Some(match method {
        Intrinsic::CheckedAdd => (Fallible::Add, true),
        Intrinsic::CheckedAddSigned => (Fallible::AddSigned, true),
        Intrinsic::CheckedSub => (Fallible::Subtract, true),
        Intrinsic::CheckedMul => (Fallible::Multiply, true),
        Intrinsic::CheckedDiv => (Fallible::Divide, true),
        Intrinsic::CheckedRem => (Fallible::Remainder, true),
        Intrinsic::OverflowingAdd => (Fallible::Add, false),
        Intrinsic::OverflowingSub => (Fallible::Subtract, false),
        Intrinsic::OverflowingMul => (Fallible::Multiply, false),
        _ => return None,
    })
}

pub(super) fn integer_method(cx: &mut Translator, request: &Request) -> Outcome {
    let Request { name, args, origin, .. } = request;
    match (*name, &args[..]) {
        (Intrinsic::ThenSome, [condition, value]) => {
            return cx.optional(cx.builder.leaf(condition)?, value.clone()).map(Some);
        }
        (Intrinsic::Then, [condition, closure]) => {
            let some = &mut |cx: &mut Translator| {
                let value = cx.call_closure(closure, Vec::new(), *origin)?;
                cx.standard("Some", vec![value], *origin)
            };
            return cx
                .branch(cx.builder.leaf(condition)?, some, &mut |cx| cx.standard("None", Vec::new(), *origin))
                .map(Some);
        }
        _ => {}
    }
    let is_used_once = matches!(
        *name,
        Intrinsic::Min
            | Intrinsic::Max
            | Intrinsic::WrappingAdd
            | Intrinsic::WrappingSub
            | Intrinsic::WrappingMul
    );
    let args = if is_used_once { cx.builder.leaves(args)? } else { cx.builder.scalars(args)? };
    if let Some((operation, is_checked)) = reported_operation(*name) {
        let Some((result, overflows)) = cx.builder.overflowing(operation, &args) else {
            return Ok(None);
        };
        return match is_checked {
            true => cx.optional(overflows.negated(), result.into()).map(Some),
            false => Ok(Some(Value::tuple(vec![result.into(), overflows.into()]))),
        };
    }
    Ok(Some(match (*name, &args[..]) {
        (Intrinsic::Cmp, [a, b]) => ordering(cx, a.clone(), b.clone())?,
        (Intrinsic::PartialCmp, [a, b]) => {
            let order = ordering(cx, a.clone(), b.clone())?;
            cx.optional(Expr::truth(true), order)?
        }
        _ => return Ok(integer_number(cx, *name, &args)?.map(Value::from)),
    }))
}

/// The methods that give one number.
pub(super) fn integer_number(cx: &mut Translator, name: Intrinsic, args: &[Expr]) -> Flow<Option<Expr>> {
    let Some(scalar) = args[0].ty.as_scalar() else { return Ok(None) };
    let (number, unsigned) = (|value| Expr::whole(scalar, value), scalar.unsigned());
    let (x, y) = (args[0].clone(), args.get(1).unwrap_or(&args[0]).clone());
    let is_negative = |value: &Expr| {
        if scalar.is_signed() { value.clone().less_than(number(0)) } else { Expr::truth(false) }
    };
    let absolute =
        |value: &Expr| is_negative(value).select(value.clone().unary(UnaryOp::Negate), value.clone());
    let width = Expr::whole(Scalar::U32, scalar.bits().into());
    Ok(Some(match name {
        Intrinsic::Min => x.binary(BinaryOp::Min, y),
        Intrinsic::Max => x.binary(BinaryOp::Max, y),
        Intrinsic::Clamp => {
            cx.require(y.clone().at_most(args[2].clone()), |_| "assertion failed: min <= max".to_owned())?;
            x.binary(BinaryOp::Max, y).binary(BinaryOp::Min, args[2].clone())
        }
        Intrinsic::WrappingAdd => x.plus(y),
        Intrinsic::WrappingSub => x.minus(y),
        Intrinsic::WrappingAddSigned => x.plus(y.cast(scalar)),
        Intrinsic::WrappingMul => x.times(y),
        Intrinsic::WrappingNeg => x.unary(UnaryOp::Negate),
        Intrinsic::WrappingShl => x.binary(BinaryOp::ShiftLeft, y),
        Intrinsic::WrappingShr => x.binary(BinaryOp::ShiftRight, y),
        Intrinsic::WrappingDiv => cx.wrapping_division(BinaryOp::Divide, x, y)?,
        Intrinsic::WrappingRem => cx.wrapping_division(BinaryOp::Remainder, x, y)?,
        Intrinsic::Abs | Intrinsic::WrappingAbs => absolute(&x),
        Intrinsic::UnsignedAbs => absolute(&x).cast(unsigned),
        Intrinsic::AbsDiff => {
            x.clone().binary(BinaryOp::Max, y.clone()).minus(x.binary(BinaryOp::Min, y)).cast(unsigned)
        }
        Intrinsic::Midpoint => {
            let differences = x.clone().binary(BinaryOp::Xor, y.clone());
            let half = differences.clone().binary(BinaryOp::ShiftRight, Expr::whole(Scalar::U32, 1));
            let floor = cx.builder.pinned("middle", half.plus(x.and(y)));
            // It rounds towards zero.
            floor.clone().plus(is_negative(&floor).cast(scalar).and(differences))
        }
        Intrinsic::Signum => x.binary(BinaryOp::Max, number(-1)).binary(BinaryOp::Min, number(1)),
        Intrinsic::IsNegative => is_negative(&x),
        Intrinsic::IsPositive => number(0).less_than(x),
        Intrinsic::SaturatingSub if !scalar.is_signed() => x.binary(BinaryOp::Max, y.clone()).minus(y),
        Intrinsic::SaturatingAdd | Intrinsic::SaturatingSub | Intrinsic::SaturatingMul => {
            let operation = match name {
                Intrinsic::SaturatingAdd => Fallible::Add,
                Intrinsic::SaturatingSub => Fallible::Subtract,
                _ => Fallible::Multiply,
            };
            let Some((result, overflows)) = cx.builder.overflowing(operation, args) else {
                return Ok(None);
            };
            let is_below = if name == Intrinsic::SaturatingMul {
                is_negative(&x).binary(BinaryOp::NotEqual, is_negative(&y))
            } else {
                is_negative(&x)
            };
            overflows.select(is_below.select(number(scalar.min()), number(scalar.max())), result)
        }
        Intrinsic::Pow | Intrinsic::WrappingPow => integer_power(cx, [number(1), x], y)?,
        Intrinsic::CountOnes => count_bits(Math::CountOnes, x),
        Intrinsic::CountZeros => count_bits(Math::CountOnes, x.negated()),
        Intrinsic::LeadingZeros => count_bits(Math::LeadingZeros, x),
        Intrinsic::LeadingOnes => count_bits(Math::LeadingZeros, x.negated()),
        Intrinsic::TrailingZeros => count_bits(Math::CountOnes, x.clone().minus(number(1)).and(x.negated())),
        Intrinsic::TrailingOnes => count_bits(Math::CountOnes, x.clone().plus(number(1)).negated().and(x)),
        Intrinsic::RotateLeft | Intrinsic::RotateRight => {
            let left = if name == Intrinsic::RotateLeft { y } else { y.unary(UnaryOp::Negate) };
            // OpenCL takes any amount, but Mesa gets a large constant wrong.
            let mask = Expr::whole(unsigned, i128::from(unsigned.bits() - 1));
            let amount = left.cast(unsigned).binary(BinaryOp::And, mask);
            math(Math::RotateLeft, &[x.cast(unsigned), amount]).cast(scalar)
        }
        Intrinsic::SwapBytes | Intrinsic::ToBe => cx.builder.reversed(x, 8),
        Intrinsic::ReverseBits => cx.builder.reversed(x, 1),
        Intrinsic::ToLe => x,
        Intrinsic::CastSigned | Intrinsic::CastUnsigned => {
            x.cast(if scalar.is_signed() { unsigned } else { signed_twin(scalar) })
        }
        Intrinsic::IsPowerOfTwo => count_bits(Math::CountOnes, x).equals(Expr::whole(Scalar::U32, 1)),
        Intrinsic::NextPowerOfTwo => {
            let below = number(scalar.max())
                .binary(BinaryOp::ShiftRight, count_bits(Math::LeadingZeros, x.clone().minus(number(1))));
            x.at_most(number(1)).select(number(1), below.plus(number(1)))
        }
        Intrinsic::Ilog2 => {
            cx.require(number(0).less_than(x.clone()), |_| {
                "argument of integer logarithm must be positive".to_owned()
            })?;
            width.minus(Expr::whole(Scalar::U32, 1)).minus(count_bits(Math::LeadingZeros, x))
        }
        Intrinsic::IsMultipleOf => {
            let divides = x.clone().binary(BinaryOp::Remainder, y.clone()).equals(number(0));
            y.equals(number(0)).select(x.equals(number(0)), divides)
        }
        Intrinsic::DivCeil | Intrinsic::NextMultipleOf => {
            let whole = cx.arithmetic(BinaryOp::Divide, x.clone(), y.clone())?;
            let groups =
                whole.plus(x.binary(BinaryOp::Remainder, y.clone()).equals(number(0)).negated().cast(scalar));
            if name == Intrinsic::DivCeil { groups } else { groups.times(y) }
        }
        Intrinsic::RemEuclid => {
            let rest = cx.arithmetic(BinaryOp::Remainder, x, y.clone())?;
            // In a variable, so that the proofs see one remainder and not three.
            let rest = cx.builder.pinned("rest", rest);
            is_negative(&rest).select(rest.clone().plus(absolute(&y)), rest)
        }
        Intrinsic::DivEuclid => {
            let whole = cx.arithmetic(BinaryOp::Divide, x.clone(), y.clone())?;
            let whole = cx.builder.repeatable("quotient", whole);
            let moved = is_negative(&y).select(whole.clone().plus(number(1)), whole.clone().minus(number(1)));
            is_negative(&x.binary(BinaryOp::Remainder, y)).select(moved, whole)
        }
        // Of `ClBool`.
        Intrinsic::Get => x.equals(number(0)).negated(),
        _ => return Ok(None),
    }))
}

/// `pow`, by squaring, of an integer of any width.
pub(super) fn integer_power(cx: &mut Translator, [one, base]: [Expr; 2], exponent: Expr) -> Flow<Expr> {
    let times = |cx: &mut Translator, a: &Expr, b: &Expr| {
        cx.built_in(BinaryOp::Multiply, a.clone().into(), b.clone().into())
    };
    if let Some(known) =
        exponent.as_whole().filter(|known| *known <= 4 || base.is_constant() && *known <= 4096)
    {
        return (0..known).try_fold(one, |product, _| times(cx, &product, &base));
    }
    let [product, square] = [one, base].map(|start| cx.stored("power", start.into(), true));
    let (product, square, exponent) = (product?, square?, cx.builder.pinned("exponent", exponent));
    let bits = Expr::whole(Scalar::U32, 32).minus(count_bits(Math::LeadingZeros, exponent.clone()));
    cx.count([Expr::whole(Scalar::U32, 0), bits, Expr::whole(Scalar::U32, 1)], &mut |cx, bit| {
        let (so_far, factor) = (product.leaves[0].clone(), square.leaves[0].clone());
        let is_set = exponent
            .clone()
            .binary(BinaryOp::ShiftRight, bit)
            .and(Expr::whole(Scalar::U32, 1))
            .equals(Expr::whole(Scalar::U32, 1));
        let (larger, squared) = (times(cx, &so_far, &factor)?, times(cx, &factor, &factor)?);
        cx.store(&product, is_set.select(larger, so_far).into())?;
        cx.store(&square, squared.into())
    })?;
    Ok(product.leaves[0].clone())
}

/// The `Ordering` of two numbers.
pub(super) fn ordering(cx: &mut Translator, a: Expr, b: Expr) -> Flow<Value> {
    let mut order = cx.variant(&Rc::new(Outline::ordering()), 0, Vec::new(), 0)?;
    order.leaves[0] =
        b.clone().less_than(a.clone()).cast(Scalar::I32).minus(a.less_than(b).cast(Scalar::I32));
    Ok(order)
}

impl Builder {
    /// The wrapped result of an operation, and whether it is not the true one.
    fn overflowing(&mut self, operation: Fallible, args: &[Expr]) -> Option<(Expr, Expr)> {
        let ([x, y], scalar) = (args, args.first()?.ty.as_scalar()?) else { return None };
        let (x, y, zero) = (x.clone(), y.clone(), Expr::whole(scalar, 0));
        let differ = |a: &Expr, b: &Expr| a.clone().binary(BinaryOp::Xor, b.clone());
        Some(match operation {
            Fallible::Add | Fallible::Subtract => {
                let result = if operation == Fallible::Add {
                    x.clone().plus(y.clone())
                } else {
                    x.clone().minus(y.clone())
                };
                let overflows = match (operation, scalar.is_signed()) {
                    (Fallible::Add, false) => result.clone().less_than(x),
                    (_, false) => x.less_than(y),
                    (Fallible::Add, true) => differ(&x, &result).and(differ(&y, &result)).less_than(zero),
                    (_, true) => differ(&x, &y).and(differ(&x, &result)).less_than(zero),
                };
                (result, overflows)
            }
            Fallible::AddSigned => {
                let result = x.clone().plus(y.clone().cast(scalar));
                let is_down = y.clone().less_than(Expr::zero(&y.ty));
                (result.clone(), result.less_than(x).binary(BinaryOp::NotEqual, is_down))
            }
            // Intel's CPU compiler gets `mul_hi` wrong for these types if a factor is the constant -1.
            Fallible::Multiply if scalar.bits() < 32 => {
                let wide = if scalar.is_signed() { Scalar::I32 } else { Scalar::U32 };
                let product = self.pinned("product", x.cast(wide).times(y.cast(wide)));
                let low = product.clone().cast(scalar);
                (low.clone(), low.cast(wide).equals(product).negated())
            }
            Fallible::Multiply => {
                let low = self.pinned("product", x.clone().times(y.clone()));
                let sign = low
                    .clone()
                    .binary(BinaryOp::ShiftRight, Expr::whole(Scalar::U32, (scalar.bits() - 1).into()));
                (
                    low,
                    math(Math::HighProduct, &[x, y])
                        .equals(if scalar.is_signed() { sign } else { zero })
                        .negated(),
                )
            }
            Fallible::Divide | Fallible::Remainder => {
                let is_huge = x
                    .clone()
                    .equals(Expr::whole(scalar, scalar.min()))
                    .and(y.clone().equals(Expr::whole(scalar, -1)));
                let fails = y.clone().equals(zero).or(Expr::truth(scalar.is_signed()).and(is_huge));
                let divisor = fails.clone().select(Expr::whole(scalar, 1), y);
                (
                    x.binary(
                        if operation == Fallible::Divide { BinaryOp::Divide } else { BinaryOp::Remainder },
                        divisor,
                    ),
                    fails,
                )
            }
        })
    }

    /// Reverses the order of a number's parts of `unit` bits, by swapping halves, then quarters, and so on.
    fn reversed(&mut self, value: Expr, unit: u32) -> Expr {
        let scalar = value.ty.lane().unwrap_or(Scalar::U32);
        let (unsigned, mut bits, mut width) =
            (scalar.unsigned(), value.cast(scalar.unsigned()), scalar.bits() / 2);
        while width >= unit {
            let (mask, by) = (
                Expr::whole(unsigned, unsigned.max() / ((1 << width) + 1)),
                Expr::whole(Scalar::U32, width.into()),
            );
            let old = self.pinned("bits", bits);
            let up = old.clone().and(mask.clone()).binary(BinaryOp::ShiftLeft, by.clone());
            bits = up.or(old.binary(BinaryOp::ShiftRight, by).and(mask));
            width /= 2;
        }
        bits.cast(scalar)
    }
}

fn signed_twin(unsigned: Scalar) -> Scalar {
    let signed = [Scalar::I8, Scalar::I16, Scalar::I32, Scalar::I64, Scalar::Isize];
    signed.into_iter().find(|signed| signed.unsigned() == unsigned).unwrap_or(unsigned)
}

/// `CountOnes` or `LeadingZeros`, as a `u32`. Options often go through these, so constants are folded.
fn count_bits(function: Math, value: Expr) -> Expr {
    let scalar = value.ty.lane().unwrap_or(Scalar::U32);
    let Some(Number { bits, .. }) = value.as_number() else {
        return math(function, &[value.cast(scalar.unsigned())]).cast(Scalar::U32);
    };
    let count = if function == Math::LeadingZeros {
        bits.leading_zeros() - (64 - scalar.bits())
    } else {
        bits.count_ones()
    };
    Expr::fixed(Number::wrapping(Scalar::U32, count.into()))
}
