//! The methods of floats, as `std` defines them.

use std::f64::consts::PI;

use super::{Outcome, Request, math, reinterpreted};
use crate::ir::{BinaryOp, Builtin, Expr, Number, Scalar, Type};
use crate::translate::message::SiteKind;
use crate::translate::shape::Value;
use crate::translate::state::{Flow, Translator};

/// The OpenCL function that does what a method does, for scalars and for vectors.
pub(super) fn opencl_name(method: &str) -> Option<&'static str> {
    const SAME: [&str; 23] = [
        "sqrt", "cbrt", "floor", "ceil", "round", "trunc", "exp", "exp2", "log2", "log10", "sin", "cos",
        "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh",
    ];
    Some(match method {
        "abs" => "fabs",
        "round_ties_even" => "rint",
        "exp_m1" => "expm1",
        "ln" => "log",
        "ln_1p" => "log1p",
        "powf" => "pow",
        "mul_add" => "fma",
        "hypot" => "hypot",
        "copysign" => "copysign",
        "rsqrt" => "rsqrt",
        _ => return SAME.into_iter().find(|name| *name == method),
    })
}

impl Translator {
    pub(super) fn float_method(&mut self, request: &Request<'_>) -> Outcome {
        if let Some(name) = opencl_name(request.name) {
            return Ok(Some(math(name, &self.leaves(&request.args)?).into()));
        }
        if let "min" | "max" = request.name {
            let (args, op) = (
                self.leaves(&request.args)?,
                if request.name == "min" { BinaryOp::Min } else { BinaryOp::Max },
            );
            return Ok(Some(args[0].clone().binary(op, args[1].clone()).into()));
        }
        let args = self.scalars(&request.args)?;
        Ok(Some(match (request.name, &args[..]) {
            ("sin_cos", [x]) => {
                Value::tuple(vec![math("sin", &args).into(), math("cos", std::slice::from_ref(x)).into()])
            }
            ("total_cmp", [a, b]) => self.ordering(total_order_key(a), total_order_key(b))?,
            ("partial_cmp", [a, b]) => {
                let order = self.ordering(a.clone(), b.clone())?;
                self.optional(is_nan(a).or(is_nan(b)).negated(), order)?
            }
            _ => return Ok(self.float_number(request.name, &args)?.map(Value::from)),
        }))
    }

    /// The methods that give one number. The arguments may be written several times.
    pub(super) fn float_number(&mut self, name: &str, args: &[Expr]) -> Flow<Option<Expr>> {
        let Some(scalar) = args[0].ty.as_scalar() else { return Ok(None) };
        let number = |value: f64| Expr::number(Number::rounded(scalar, value));
        let magnitude = || math("fabs", &args[..1]);
        let over = |a: &Expr, b: &Expr| a.clone().binary(BinaryOp::Divide, b.clone());
        Ok(Some(match (name, args) {
            ("recip", [x]) => over(&number(1.0), x),
            ("fract", [x]) => x.clone().minus(math("trunc", args)),
            ("signum", [x]) => is_nan(x).select(x.clone(), math("copysign", &[number(1.0), x.clone()])),
            ("to_degrees", [x]) => x.clone().times(number(180.0 / PI)),
            ("to_radians", [x]) => x.clone().times(over(&number(PI), &number(180.0))),
            ("log", [x, base]) => {
                over(&math("log", std::slice::from_ref(x)), &math("log", std::slice::from_ref(base)))
            }
            ("powi", [x, exponent]) => self.whole_power(x, exponent),
            ("clamp", [x, low, high]) => {
                self.check(low.clone().at_most(high.clone()), SiteKind::Panic, &args[1..], |shown| {
                    format!("min > max, or either was NaN. min = {:?}, max = {:?}", shown[0], shown[1])
                })?;
                let capped = high.clone().less_than(x.clone()).select(high.clone(), x.clone());
                x.clone().less_than(low.clone()).select(low.clone(), capped)
            }
            ("rem_euclid", [x, y]) => {
                let rest = self.pinned("rest", x.clone().binary(BinaryOp::Remainder, y.clone()));
                rest.clone().less_than(number(0.0)).select(rest.clone().plus(math("fabs", &args[1..])), rest)
            }
            ("div_euclid", [x, y]) => {
                let whole = self.pinned("quotient", math("trunc", &[over(x, y)]));
                let moved = number(0.0)
                    .less_than(y.clone())
                    .select(whole.clone().minus(number(1.0)), whole.clone().plus(number(1.0)));
                x.clone().binary(BinaryOp::Remainder, y.clone()).less_than(number(0.0)).select(moved, whole)
            }
            ("is_nan", [x]) => is_nan(x),
            ("is_infinite", _) => magnitude().equals(number(f64::INFINITY)),
            ("is_finite", _) => magnitude().less_than(number(f64::INFINITY)),
            ("is_normal", _) => Expr::builtin(Builtin::Math("isnormal"), args.to_vec(), Type::BOOL),
            ("is_sign_negative", [x]) => signed_bits(x).less_than(Expr::whole(signed(scalar), 0)),
            ("is_sign_positive", [x]) => Expr::whole(signed(scalar), 0).at_most(signed_bits(x)),
            ("to_bits", [x]) => reinterpreted(x.clone(), Type::Scalar(scalar.unsigned())),
            _ => return Ok(None),
        }))
    }

    /// `powi`. A small constant exponent is multiplied out by squaring, as the host does.
    fn whole_power(&mut self, base: &Expr, exponent: &Expr) -> Expr {
        const LARGEST_MULTIPLIED_OUT: i128 = 64;
        let Some(known) = exponent.as_whole().filter(|known| known.abs() <= LARGEST_MULTIPLIED_OUT) else {
            return math("pown", &[base.clone(), exponent.clone()]);
        };
        let one = Expr::whole(base.ty.lane().unwrap_or(Scalar::F32), 1);
        let (mut product, mut square, mut left) = (None::<Expr>, base.clone(), known.abs());
        while left > 0 {
            if left % 2 == 1 {
                product = Some(product.map_or(square.clone(), |product| product.times(square.clone())));
            }
            left /= 2;
            if left > 0 {
                let squared = square.clone().times(square);
                square = if left > 1 { self.pinned("square", squared) } else { squared };
            }
        }
        let product = product.unwrap_or(one.clone());
        if known < 0 { one.binary(BinaryOp::Divide, product) } else { product }
    }
}

fn is_nan(x: &Expr) -> Expr {
    x.clone().binary(BinaryOp::NotEqual, x.clone())
}

fn signed(float: Scalar) -> Scalar {
    match float {
        Scalar::F16 => Scalar::I16,
        Scalar::F32 => Scalar::I32,
        _ => Scalar::I64,
    }
}

fn signed_bits(x: &Expr) -> Expr {
    reinterpreted(x.clone(), Type::Scalar(signed(x.ty.lane().unwrap_or(Scalar::F32))))
}

/// An integer that sorts as `total_cmp` sorts floats: the negative ones have all but their sign bit turned over.
fn total_order_key(x: &Expr) -> Expr {
    let (bits, scalar) = (signed_bits(x), signed(x.ty.lane().unwrap_or(Scalar::F32)));
    let turned = bits.clone().binary(BinaryOp::Xor, Expr::whole(scalar, scalar.max()));
    bits.clone().less_than(Expr::whole(scalar, 0)).select(turned, bits)
}
