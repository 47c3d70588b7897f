//! Hides values from a driver's optimiser, where it would draw a wrong conclusion from them.
//!
//! ```text
//! x * 0.0   =>   concealed(x) * concealed(0.0)
//! ```
//!
//! The driver inlines and folds more than the translator does, so it may find a negation or a zero where the
//! IR has none. Each rule therefore covers every operation that could turn into the faulty pattern. No value
//! changes. The pass comes last, since other passes would not see through the result either.

use crate::ir::{BinaryOp, Builtin, Expr, Math, Number, Op, Program, Scalar, Stmt, UnaryOp};

/// What a driver must not see.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Secrets {
    /// That an integer whose sign is asked for is a negation.
    pub negations: bool,
    /// That arithmetic could be done in 16 bits.
    pub short_arithmetic: bool,
    /// That a number was widened from 8 bits.
    pub widened_bytes: bool,
    /// That a negation, or a mask of a sign, is part of an absolute value.
    pub absolute_values: bool,
    /// That an operand of float arithmetic is zero.
    pub float_zeros: bool,
    /// What bounds the result of an integer function, such as `clz`, has.
    pub ranges_of_functions: bool,
    /// That an argument of a maths function is huge, infinite or NaN.
    pub special_arguments: bool,
}

/// The maths functions that are one instruction, and no code of a library.
const INSTRUCTIONS: [Math; 4] = [Math::Abs, Math::Copysign, Math::Sqrt, Math::MulAdd];

/// A library may convert an argument to an `int`, and its optimiser takes one that does not fit for
/// unreachable.
const LARGEST_PLAIN_ARGUMENT: f64 = 1e6;

pub fn conceal(program: &mut Program, secrets: Secrets) {
    let secrets = Secrets { float_zeros: secrets.float_zeros && !program.is_fast_math, ..secrets };
    if secrets != Secrets::default() {
        program.all_functions_mut().for_each(|function| secrets.block(&mut function.body));
    }
}

fn concealed(value: Expr) -> Expr {
    let ty = value.ty.clone();
    Expr::builtin(Builtin::Concealed, vec![value], ty)
}

/// The number in every lane of a constant.
fn constant(expr: &Expr) -> Option<Number> {
    if let Op::Repeat = expr.op { expr.args[0].as_number() } else { expr.as_number() }
}

fn is_negation(expr: &Expr) -> bool {
    let is = |index: usize, value: i128| {
        constant(&expr.args[index]).is_some_and(|found| found == Number::wrapping(found.ty, value))
    };
    match expr.op {
        Op::Unary(UnaryOp::Negate) => true,
        Op::Binary(BinaryOp::Subtract) => is(0, 0),
        Op::Binary(BinaryOp::Multiply) => is(0, -1) || is(1, -1),
        _ => false,
    }
}

/// `x >> 31`, of an `i32`.
fn is_sign_mask(expr: &Expr, lane: Scalar) -> bool {
    matches!(expr.op, Op::Binary(BinaryOp::ShiftRight))
        && lane.is_signed()
        && constant(&expr.args[1]).is_some_and(|amount| amount.whole() == i128::from(lane.bits() - 1))
}

/// C also widens the branches of a `?:`, and so those of the conversion that saturates a float.
fn without_plain_widening(expr: &Expr) -> Option<Expr> {
    let byte = |expr: &Expr| expr.ty.lane().filter(|lane| lane.is_integer() && lane.bits() == 8);
    let widened = |value: &Expr| concealed(value.clone().cast(Scalar::I32));
    let (to, first) = (expr.ty.lane()?, expr.args.first()?);
    match expr.op {
        Op::Cast if byte(first).is_some() && to.is_integer() && to.bits() > 8 => {
            Some(concealed(expr.clone()))
        }
        Op::Cast if byte(first).is_some() && to.is_float() => Some(widened(first).cast(to)),
        Op::Cast if first.ty.lane()?.is_float() && byte(expr).is_some() => {
            let edge = |edge| match expr.ty.as_scalar() {
                Some(_) => Expr::whole(Scalar::I32, edge),
                None => Expr::new(
                    Op::Repeat,
                    vec![Expr::whole(Scalar::I32, edge)],
                    expr.ty.with_lane(Scalar::I32),
                ),
            };
            let whole = first.clone().cast(Scalar::I32);
            Some(whole.binary(BinaryOp::Max, edge(to.min())).binary(BinaryOp::Min, edge(to.max())).cast(to))
        }
        Op::Select if byte(expr).is_some() && expr.ty.as_scalar().is_some() => {
            Some(first.clone().select(widened(&expr.args[1]), widened(&expr.args[2])).cast(to))
        }
        _ => None,
    }
}

impl Secrets {
    fn block(self, block: &mut [Stmt]) {
        for stmt in block {
            stmt.exprs_mut().into_iter().for_each(|expr| *expr = self.expr(expr));
            stmt.blocks_mut().for_each(|inner| self.block(inner));
        }
    }

    /// Whether the result of an operation on integers is a secret.
    fn hides_integer(self, expr: &Expr, lane: Scalar) -> bool {
        (self.negations || self.absolute_values) && is_negation(expr)
            || self.absolute_values && is_sign_mask(expr, lane)
            || self.ranges_of_functions && matches!(expr.op, Op::Builtin(Builtin::Math(_)))
    }

    fn expr(self, expr: &Expr) -> Expr {
        let args: Vec<Expr> = expr.args.iter().map(|arg| self.expr(arg)).collect();
        if self.widened_bytes
            && let Some(hidden) = without_plain_widening(&expr.with_args(args.clone()))
        {
            return hidden;
        }
        let Some(lane) = args.first().and_then(|first| first.ty.lane()) else { return expr.with_args(args) };
        let with_concealed = |is_secret: &dyn Fn(&Expr) -> bool| {
            expr.with_args(
                args.iter()
                    .map(|arg| if is_secret(arg) { concealed(arg.clone()) } else { arg.clone() })
                    .collect(),
            )
        };
        let is_wide_float = matches!(lane, Scalar::F32 | Scalar::F64);
        match expr.op {
            Op::Unary(UnaryOp::Negate)
            | Op::Binary(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply)
                if self.short_arithmetic && lane.is_integer() && lane.bits() == 16 =>
            {
                let wide = args.into_iter().map(|arg| arg.cast(Scalar::U32)).collect();
                concealed(Expr::new(expr.op.clone(), wide, expr.ty.with_lane(Scalar::U32))).cast(lane)
            }
            _ if lane.is_integer() && self.hides_integer(expr, lane) => concealed(expr.with_args(args)),
            // These ask for a sign. What is proved not to overflow is no negation of the smallest number.
            Op::Binary(op)
                if self.negations
                    && lane.is_signed()
                    && (op == BinaryOp::ShiftRight
                        || op.is_ordering() && args.iter().any(Expr::is_constant)) =>
            {
                with_concealed(&|arg| !arg.is_constant() && !matches!(arg.op, Op::Exact(_)))
            }
            Op::Binary(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide)
            | Op::Builtin(Builtin::Math(Math::MulAdd))
                if self.float_zeros && is_wide_float =>
            {
                with_concealed(&|arg| constant(arg).is_none_or(|number| number.real() == 0.0))
            }
            Op::Binary(BinaryOp::Remainder) | Op::Builtin(Builtin::Math(_))
                if self.special_arguments
                    && is_wide_float
                    && !matches!(expr.op, Op::Builtin(Builtin::Math(math)) if INSTRUCTIONS.contains(&math)) =>
            {
                with_concealed(&|arg| {
                    arg.ty.lane() == Some(lane)
                        && !constant(arg).is_some_and(|number| number.real().abs() < LARGEST_PLAIN_ARGUMENT)
                })
            }
            _ => expr.with_args(args),
        }
    }
}
