//! Numbers that are known at translation, and Rust's arithmetic on them.

use half::f16;

use super::operators::{BinaryOp, UnaryOp};
use super::types::Scalar;

/// A value of a [`Scalar`] type, by its bits. Those above the type's width are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    pub ty: Scalar,
    pub bits: u64,
}

impl Number {
    /// Keeps the bits that the type has room for, as `as` does between integers.
    pub fn wrapping(ty: Scalar, value: i128) -> Self {
        Self { ty, bits: value as u64 & (u64::MAX >> (64 - ty.bits())) }
    }

    pub fn truth(value: bool) -> Self {
        Self::wrapping(Scalar::Bool, value.into())
    }

    /// The nearest value of a float type.
    pub fn rounded(ty: Scalar, value: f64) -> Self {
        let bits = match ty {
            Scalar::F16 => f16::from_f64(value).to_bits().into(),
            Scalar::F32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        };
        Self { ty, bits }
    }

    /// A literal, in decimal digits.
    pub fn parse(ty: Scalar, digits: &str) -> Option<Self> {
        match ty {
            // Going through `f64` would round twice.
            Scalar::F32 => digits.parse::<f32>().ok().map(|value| Self::rounded(ty, value.into())),
            _ if ty.is_float() => digits.parse().ok().map(|value| Self::rounded(ty, value)),
            _ => digits.parse().ok().map(|value| Self::wrapping(ty, value)),
        }
    }

    /// The value of an integer or `bool`.
    pub fn whole(self) -> i128 {
        let value = i128::from(self.bits);
        if value > self.ty.max() { value - (1 << self.ty.bits()) } else { value }
    }

    /// The value of a float.
    pub fn real(self) -> f64 {
        match self.ty {
            Scalar::F16 => f16::from_bits(self.bits as u16).into(),
            Scalar::F32 => f32::from_bits(self.bits as u32).into(),
            _ => f64::from_bits(self.bits),
        }
    }

    pub fn cast(self, to: Scalar) -> Self {
        match (self.ty.is_float(), to.is_float()) {
            (false, false) => Self::wrapping(to, self.whole()),
            // Going through `f64` would round twice.
            (false, true) if to == Scalar::F32 => Self::rounded(to, (self.whole() as f32).into()),
            (false, true) => Self::rounded(to, self.whole() as f64),
            (true, false) => Self::wrapping(to, (self.real() as i128).clamp(to.min(), to.max())),
            (true, true) => Self::rounded(to, self.real()),
        }
    }

    pub fn unary(self, op: UnaryOp) -> Self {
        match op {
            UnaryOp::Negate if self.ty.is_float() => {
                Self { bits: self.bits ^ (1 << (self.ty.bits() - 1)), ..self }
            }
            UnaryOp::Negate => Self::wrapping(self.ty, -self.whole()),
            UnaryOp::Not => Self::wrapping(self.ty, !self.whole()),
        }
    }

    /// `None` where Rust would panic, and for what floats cannot do.
    pub fn binary(self, op: BinaryOp, other: Self) -> Option<Self> {
        if self.ty.is_float() {
            return self.float_binary(op, other);
        }
        let (left, right) = (self.whole(), other.whole());
        let shift = (right & i128::from(self.ty.bits() - 1)) as u32;
        let value = match op {
            BinaryOp::Add => left + right,
            BinaryOp::Subtract => left - right,
            BinaryOp::Multiply => left.wrapping_mul(right),
            BinaryOp::Divide | BinaryOp::Remainder if left.checked_div(right)? > self.ty.max() => {
                return None;
            }
            BinaryOp::Divide => left / right,
            BinaryOp::Remainder => left % right,
            BinaryOp::And => left & right,
            BinaryOp::Or => left | right,
            BinaryOp::Xor => left ^ right,
            BinaryOp::ShiftLeft => left << shift,
            BinaryOp::ShiftRight => left >> shift,
            BinaryOp::Min => left.min(right),
            BinaryOp::Max => left.max(right),
            comparison => return Some(Self::truth(comparison.accepts(Some(left.cmp(&right))))),
        };
        Some(Self::wrapping(self.ty, value))
    }

    /// An `f64` has over twice the digits of an `f32`, so rounding its result again gives the right `f32`.
    fn float_binary(self, op: BinaryOp, other: Self) -> Option<Self> {
        let (left, right) = (self.real(), other.real());
        let value = match op {
            BinaryOp::Add => left + right,
            BinaryOp::Subtract => left - right,
            BinaryOp::Multiply => left * right,
            BinaryOp::Divide => left / right,
            BinaryOp::Remainder => left % right,
            BinaryOp::Min => left.min(right),
            BinaryOp::Max => left.max(right),
            _ => return op.is_comparison().then(|| Self::truth(op.accepts(left.partial_cmp(&right)))),
        };
        Some(Self::rounded(self.ty, value))
    }
}
