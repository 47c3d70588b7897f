//! Remembers that a part of an expression had no value, so that the whole can be refused.
//!
//! Such a part may lie inside a closure, from which nothing can return early. So evaluation goes on with a
//! stand-in, and the result is thrown away.

use std::any::type_name;
use std::cell::Cell;

use super::number::{Exact, NoValue, Primitive, Whole};
use crate::error::{Error, Result};

#[derive(Default)]
pub struct Evaluation(Cell<Option<NoValue>>);

impl Evaluation {
    /// Keeps the first reason, unless that is a division by zero, which [`condition`](Self::condition) may
    /// excuse.
    pub(super) fn note(&self, reason: NoValue) {
        if matches!(self.0.get(), None | Some(NoValue::DivisionByZero)) {
            self.0.set(Some(reason));
        }
    }

    /// The number as a `T`, or a stand-in that is safe to divide by.
    pub(super) fn narrow<T: Primitive>(&self, number: Exact) -> T {
        let fit = |value: i128| T::try_from(value).map_err(|_| NoValue::DoesNotFit(value, type_name::<T>()));
        number.0.and_then(fit).inspect_err(|reason| self.note(*reason)).unwrap_or(T::ONE)
    }

    /// The operand of `as Target`. A number that fits its own Rust type is cut down as `as` does in Rust.
    pub fn cast_operand<Own: Primitive, Target: Primitive>(&self, _own: Option<Own>, number: Exact) -> i128 {
        match number.0 {
            Ok(value) if Own::try_from(value).is_ok() => value,
            _ => self.narrow::<Target>(number).exact().0.unwrap_or(1),
        }
    }

    /// How far to shift a mask such as `!0`, which keeps its Rust type and so must not be shifted by its
    /// whole width.
    pub fn mask_shift<T>(&self, _mask: &T, bits: impl Whole) -> u32 {
        let bits: u32 = self.narrow(bits.exact());
        if bits as usize >= 8 * size_of::<T>() {
            self.note(NoValue::DoesNotFit(bits.into(), "a shift of this mask"));
            return 0;
        }
        bits
    }

    pub fn peek(&self) -> Option<NoValue> {
        self.0.get()
    }

    pub fn take(&self) -> Option<NoValue> {
        self.0.take()
    }

    /// Finishes `left || right` once `left` was false. A `right` that holds makes up for a `left` with no
    /// value, as in `n % w == 0 || w == 0`.
    pub fn or_else(&self, before_left: Option<NoValue>, after_left: Option<NoValue>, right: bool) -> bool {
        let earlier = if right && self.peek().is_none() { before_left } else { after_left };
        earlier.into_iter().for_each(|reason| self.note(reason));
        right
    }

    /// Whether a `#[require]` holds.
    pub fn holds(&self, condition: bool) -> bool {
        condition && self.peek().is_none()
    }

    /// The condition of a `#[when]` or an `#[only_if]`. `n % w == 0` is simply false when `w` is 0.
    pub fn condition(&self, condition: bool, expression: &str) -> Result<bool> {
        if !condition && self.peek() == Some(NoValue::DivisionByZero) {
            self.take();
        }
        self.checked(condition, expression)
    }

    pub fn checked<T>(&self, value: T, expression: &str) -> Result<T> {
        match self.take() {
            None => Ok(value),
            Some(reason) => Err(Error::declaration(format_args!("`{expression}` has no value"), reason)),
        }
    }

    pub fn work_group_size(&self, size: impl Whole, kernel: &str) -> Result<usize> {
        let size = self.narrow(size.exact());
        match self.take() {
            None => Ok(size),
            Some(reason) => Err(Error::declaration(format_args!("#[work_group] of `{kernel}`"), reason)),
        }
    }
}
