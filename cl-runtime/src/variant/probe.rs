//! Declares a type parameter by what its bounds prove, which a macro cannot see through supertraits.
//!
//! Method lookup on `&&&Probe` finds the first of these traits whose bound holds.

#![allow(missing_docs, reason = "only the macros use these")]

use std::marker::PhantomData;

use crate::source::Source;
use crate::types::definition::OptionValue;
use crate::types::{ClType, Integer, Real};

pub struct Probe<T>(pub PhantomData<T>);

pub trait AsReal {
    fn declare(&self, source: Source, name: &str) -> Source;
}

pub trait AsInteger {
    fn declare(&self, source: Source, name: &str) -> Source;
}

pub trait AsAnyType {
    fn declare(&self, source: Source, name: &str) -> Source;
}

impl<R: Real> AsReal for &&Probe<R> {
    fn declare(&self, source: Source, name: &str) -> Source {
        source.real::<R>(name)
    }
}

impl<I: Integer> AsInteger for &Probe<I> {
    fn declare(&self, source: Source, name: &str) -> Source {
        source.integer::<I>(name)
    }
}

impl<T: ClType> AsAnyType for Probe<T> {
    fn declare(&self, source: Source, name: &str) -> Source {
        source.alias(name, T::layout())
    }
}

/// A literal for an option of a generic float type, rounded once.
pub fn real_literal<R: Real>(single: f32, double: f64) -> R {
    R::from_f64(if R::BITS == 32 { single.into() } else { double })
}

pub fn define_option<T: OptionValue>(source: Source, name: &str, value: &T) -> Source {
    source.define(name, value.clone())
}
