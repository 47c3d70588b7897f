//! Integers that never wrap.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Rem, Shl, Shr, Sub};

use crate::types::Integer;
use crate::types::definition::{Definition, ToDefinition, integer_literal};

/// Why an expression has no value.
#[derive(Clone, Copy, PartialEq)]
pub enum NoValue {
    Overflow,
    DivisionByZero,
    NegativeExponent,
    /// The number, and the Rust type that was needed.
    DoesNotFit(i128, &'static str),
}

impl fmt::Display for NoValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Overflow => f.write_str("it overflows even 128 bits"),
            Self::DivisionByZero => f.write_str("it divides by zero"),
            Self::NegativeExponent => f.write_str("it has a negative shift or exponent"),
            Self::DoesNotFit(value, name) => {
                write!(f, "a part of it is {value}, which does not fit in `{name}`")
            }
        }
    }
}

/// An integer, or why there is none. Without a value it compares false with everything.
#[derive(Clone, Copy)]
pub struct Exact(pub(super) Result<i128, NoValue>);

#[diagnostic::on_unimplemented(message = "`{Self}` is not an integer")]
pub trait Whole: Copy {
    fn exact(self) -> Exact;
}

/// An integer type that a result can be turned back into.
pub trait Primitive: Whole + TryFrom<i128> {
    const ONE: Self;
}

impl<I: Integer> Whole for I {
    fn exact(self) -> Exact {
        Exact::new(self.into())
    }
}

impl<I: Integer> Primitive for I {
    const ONE: Self = <I as Integer>::ONE;
}

macro_rules! host_integers {
    ($($integer:ty)*) => {$(
        impl Whole for $integer {
            fn exact(self) -> Exact {
                Exact(self.try_into().map_err(|_| NoValue::Overflow))
            }
        }

        impl Primitive for $integer {
            const ONE: Self = 1;
        }
    )*};
}
host_integers!(usize isize u128 i128);

// A closure's parameter is often a reference.
macro_rules! references {
    ($($integer:ty)*) => {$(
        impl Whole for &$integer {
            fn exact(self) -> Exact {
                (*self).exact()
            }
        }
    )*};
}
references!(i8 u8 i16 u16 i32 u32 i64 u64 i128 u128 isize usize);

impl Whole for Exact {
    fn exact(self) -> Exact {
        self
    }
}

/// The methods have the names and the meaning of those of Rust's integers.
impl Exact {
    pub fn new(value: i128) -> Self {
        Self(Ok(value))
    }

    /// `operation` gives `None` when it overflows.
    fn combine(self, other: Self, operation: impl FnOnce(i128, i128) -> Option<i128>) -> Self {
        Self(self.0.and_then(|left| operation(left, other.0?).ok_or(NoValue::Overflow)))
    }

    fn as_divisor(self) -> Self {
        Self(self.0.and_then(|value| if value == 0 { Err(NoValue::DivisionByZero) } else { Ok(value) }))
    }

    fn as_exponent(self) -> Self {
        Self(self.0.and_then(|value| if value < 0 { Err(NoValue::NegativeExponent) } else { Ok(value) }))
    }

    pub fn pow(self, exponent: Self) -> Self {
        self.combine(exponent.as_exponent(), |base, exponent| base.checked_pow(exponent.try_into().ok()?))
    }

    pub fn abs(self) -> Self {
        self.max(-self)
    }

    pub fn min(self, other: Self) -> Self {
        self.combine(other, |left, right| Some(left.min(right)))
    }

    pub fn max(self, other: Self) -> Self {
        self.combine(other, |left, right| Some(left.max(right)))
    }

    pub fn div_euclid(self, divisor: Self) -> Self {
        self.combine(divisor.as_divisor(), i128::checked_div_euclid)
    }

    pub fn rem_euclid(self, divisor: Self) -> Self {
        self.combine(divisor.as_divisor(), i128::checked_rem_euclid)
    }

    pub fn div_ceil(self, divisor: Self) -> Self {
        self.combine(divisor.as_divisor(), |left, right| {
            let was_rounded_down = left.checked_rem(right)? != 0 && (left < 0) == (right < 0);
            Some(left / right + i128::from(was_rounded_down))
        })
    }

    pub fn next_multiple_of(self, factor: Self) -> Self {
        self.div_ceil(factor) * factor
    }

    pub fn next_power_of_two(self) -> Self {
        self.combine(self, |value, _| {
            value.max(0).unsigned_abs().checked_next_power_of_two()?.try_into().ok()
        })
    }

    pub fn sum(terms: impl Iterator<Item: Whole>) -> Self {
        terms.fold(Self::new(0), |sum, term| sum + term.exact())
    }

    pub fn product(factors: impl Iterator<Item: Whole>) -> Self {
        factors.fold(Self::new(1), |product, factor| product * factor.exact())
    }
}

macro_rules! operators {
    ($($Operator:ident $method:ident: |$left:ident, $right:ident| $result:expr;)*) => {$(
        impl $Operator for Exact {
            type Output = Self;

            fn $method(self, $right: Self) -> Self {
                let $left = self;
                $result
            }
        }
    )*};
}

operators! {
    Add add: |left, right| left.combine(right, i128::checked_add);
    Sub sub: |left, right| left.combine(right, i128::checked_sub);
    Mul mul: |left, right| left.combine(right, i128::checked_mul);
    Div div: |left, right| left.combine(right.as_divisor(), i128::checked_div);
    Rem rem: |left, right| left.combine(right.as_divisor(), i128::checked_rem);
    Shl shl: |left, right| left.combine(Self::new(2).pow(right), i128::checked_mul);
    Shr shr: |left, right| left.combine(right.as_exponent(), |value, bits| Some(value >> bits.min(127)));
    BitAnd bitand: |left, right| left.combine(right, |left, right| Some(left & right));
    BitOr bitor: |left, right| left.combine(right, |left, right| Some(left | right));
    BitXor bitxor: |left, right| left.combine(right, |left, right| Some(left ^ right));
}

impl Neg for Exact {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(0) - self
    }
}

impl PartialEq for Exact {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }

    #[expect(clippy::partialeq_ne_impl, reason = "`n % 0 != 1` must not hold either")]
    fn ne(&self, other: &Self) -> bool {
        self.partial_cmp(other).is_some_and(Ordering::is_ne)
    }
}

impl PartialOrd for Exact {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.0.ok()?.cmp(&other.0.ok()?))
    }
}

impl ToDefinition for Exact {
    fn to_definition(&self) -> Result<Definition, String> {
        integer_literal(self.0.map_err(|reason| reason.to_string())?).map(Definition::of)
    }
}
