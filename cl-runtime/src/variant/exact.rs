//! Integer arithmetic in attribute expressions.
//!
//! `#[require(tile * tile <= device.max_work_group_size)]` mixes integer types, and a product that wrapped
//! would pass it. So the macro wraps each operand: integers become [`Exact`], and all else stays as it is.
//! The choice is made by method lookup, which tries the inherent `widen` before the trait's.

#![allow(missing_docs, reason = "only the macros use these")]

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Rem, Sub};

use crate::error::{Error, Result};
use crate::types::Integer;
use crate::types::definition::{Definition, ToDefinition, integer_literal};

const NO_VALUE: &str = "it overflows or divides by zero";

/// An integer, or nothing after an overflow or a division by zero. Nothing compares false with everything.
#[derive(Clone, Copy)]
pub struct Exact(pub Option<i128>);

#[diagnostic::on_unimplemented(message = "`{Self}` is not an integer")]
pub trait Whole: Copy {
    fn exact(self) -> Exact;
}

impl<I: Integer> Whole for I {
    fn exact(self) -> Exact {
        Exact(Some(self.into()))
    }
}

impl Whole for usize {
    fn exact(self) -> Exact {
        Exact(self.try_into().ok())
    }
}

impl Whole for isize {
    fn exact(self) -> Exact {
        Exact(self.try_into().ok())
    }
}

impl Whole for Exact {
    fn exact(self) -> Exact {
        self
    }
}

/// An operand of `+`, `-`, `*`, `/` or `%`.
pub struct Operand<T>(pub T);
/// An operand of a comparison, which must not move it.
pub struct Compared<'a, T: ?Sized>(pub &'a T);

impl<T: Whole> Operand<T> {
    pub fn widen(self) -> Exact {
        self.0.exact()
    }
}

impl<T: Whole> Compared<'_, T> {
    pub fn widen(self) -> Exact {
        self.0.exact()
    }

    pub fn shown(self) -> Option<Exact> {
        Some(self.0.exact())
    }
}

pub trait Unchanged: Sized {
    type Output;

    fn widen(self) -> Self::Output;
    fn shown(self) -> Option<Exact> {
        None
    }
}

impl<T> Unchanged for Operand<T> {
    type Output = T;

    fn widen(self) -> T {
        self.0
    }
}

impl<'a, T: ?Sized> Unchanged for Compared<'a, T> {
    type Output = &'a T;

    fn widen(self) -> &'a T {
        self.0
    }
}

/// The end of a failed requirement's message: both sides of its comparison, if they are integers.
pub fn comparison_values(left: Option<Exact>, operator: &str, right: Option<Exact>) -> String {
    left.zip(right)
        .map(|(left, right)| format!(", which here is {left} {operator} {right}"))
        .unwrap_or_default()
}

pub fn work_group_size(size: impl Whole, kernel: &str) -> Result<usize> {
    let size = size.exact();
    let converted = size.0.and_then(|size| size.try_into().ok());
    converted.ok_or_else(|| {
        Error::declaration(format_args!("#[work_group] of `{kernel}`"), format_args!("its size is {size}"))
    })
}

macro_rules! operators {
    ($($Op:ident $op:ident $checked:ident)*) => {$(
        impl $Op for Exact {
            type Output = Self;

            fn $op(self, other: Self) -> Self {
                Self(self.0.zip(other.0).and_then(|(left, right)| left.$checked(right)))
            }
        }
    )*};
}
operators!(Add add checked_add Sub sub checked_sub Mul mul checked_mul Div div checked_div Rem rem checked_rem);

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
        Some(self.0?.cmp(&other.0?))
    }
}

impl ToDefinition for Exact {
    fn to_definition(&self) -> Result<Definition, String> {
        integer_literal(self.0.ok_or(NO_VALUE)?).map(Definition::of)
    }
}

impl fmt::Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(value) => value.fmt(f),
            None => write!(f, "({NO_VALUE})"),
        }
    }
}
