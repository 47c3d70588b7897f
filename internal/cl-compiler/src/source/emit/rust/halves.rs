//! `f16` where C would not give the host's results: on a device that can only store one, and when rounding a
//! double.
//!
//! An `f32` has more than twice the digits of an `f16`, so computing in it and rounding the result gives what
//! `f16` arithmetic would. The host does the same.

use half::f16;

use super::expressions::lane_count;
use super::unit::Unit;
use super::writer::Writer;
use crate::ir::{Builtin, Expr, Op, Scalar, Type};

/// What the host's `f16::from_f64` does, which depends on its processor.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum DoubleRounding {
    Direct,
    /// It rounds to `f32` first.
    ThroughSingle,
    /// It ignores the low 32 bits.
    HighWordOnly,
}

impl DoubleRounding {
    pub fn of_host() -> Self {
        // Halfway between 1 and the next `f16`. It rounds up only if the little that is added is seen.
        let rounds_up = |exponent| f16::from_f64(1.0 + 2f64.powi(-11) + 2f64.powi(exponent)) > f16::ONE;
        match (rounds_up(-40), rounds_up(-22)) {
            (true, _) => Self::Direct,
            (false, true) => Self::ThroughSingle,
            (false, false) => Self::HighWordOnly,
        }
    }
}

impl Unit<'_> {
    /// The same value in a form that the device can compute, if it has to do with halves that it can only
    /// store.
    pub fn without_half_arithmetic(&self, expr: &Expr) -> Option<Expr> {
        match expr.op {
            Op::Builtin(Builtin::LoadVector) if self.is_stored_half(&expr.ty) => {
                let Type::Vector(_, count) = expr.ty else { return None };
                let lanes = (0..count).map(|lane| expr.args[0].clone().index(Expr::size(lane)));
                Some(Expr::new(Op::Compose, lanes.collect(), expr.ty.clone()))
            }
            Op::Unary(_) | Op::Binary(_) | Op::Builtin(Builtin::Math(_))
                if self.is_stored_half(&expr.args.first()?.ty) =>
            {
                let widen = |arg: &Expr| match self.is_stored_half(&arg.ty) {
                    true => arg.clone().cast(Scalar::F32),
                    false => arg.clone(),
                };
                let is_half = self.is_stored_half(&expr.ty);
                let ty = if is_half { expr.ty.with_lane(Scalar::F32) } else { expr.ty.clone() };
                let wide = Expr::new(expr.op.clone(), expr.args.iter().map(widen).collect(), ty);
                Some(if is_half { wide.cast(Scalar::F16) } else { wide })
            }
            _ => None,
        }
    }
}

impl Writer<'_, '_> {
    /// Stores a vector, the first argument, through a pointer to its first lane.
    pub fn store_lanes(&mut self, args: &[Expr]) {
        let (vector, first) = (self.copied("lanes", &args[0]), self.copied("first", &args[1]));
        for lane in (0..lane_count(&vector.ty)).map(Expr::size) {
            self.assign(&first.clone().index(lane.clone()), &vector.clone().index(lane));
        }
    }
}
