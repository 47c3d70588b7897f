//! Iterators and ranges.

use std::cmp::Ordering;
use std::iter::{
    Chain, Cloned, Copied, Enumerate, Filter, FilterMap, FlatMap, Map, Product, Rev, Skip, StepBy, Sum, Take,
    TakeWhile, Zip,
};
use std::ops::{Range, RangeBounds, RangeInclusive};

use cl_macros::device;

use crate::language::twins::HasType;
use crate::types::operands::Ordered;

#[device(twins)]
pub trait IntoIteratorMethods: IntoIterator + Sized {
    fn into_iter(self) -> Self::IntoIter;
}

impl<I: IntoIterator> IntoIteratorMethods for I {}

#[device(twins)]
pub trait IteratorMethods: Iterator + Sized {
    fn rev(self) -> Rev<Self>;
    fn step_by(self, step: usize) -> StepBy<Self>;
    fn enumerate(self) -> Enumerate<Self>;
    fn take(self, count: usize) -> Take<Self>;
    fn skip(self, count: usize) -> Skip<Self>;
    fn zip<U: IntoIterator>(self, other: U) -> Zip<Self, U::IntoIter>;
    fn chain<U: IntoIterator<Item = Self::Item>>(self, other: U) -> Chain<Self, U::IntoIter>;
    fn copied<'a, T: Copy + 'a>(self) -> Copied<Self>
    where
        Self: Iterator<Item = &'a T>;
    fn cloned<'a, T: Copy + 'a>(self) -> Cloned<Self>
    where
        Self: Iterator<Item = &'a T>;
    fn map<B, F: FnMut(Self::Item) -> B>(self, f: F) -> Map<Self, F>;
    fn filter<P: FnMut(&Self::Item) -> bool>(self, keeps: P) -> Filter<Self, P>;
    fn take_while<P: FnMut(&Self::Item) -> bool>(self, goes_on: P) -> TakeWhile<Self, P>;
    fn filter_map<B, F: FnMut(Self::Item) -> Option<B>>(self, f: F) -> FilterMap<Self, F>;
    fn flat_map<U: IntoIterator, F: FnMut(Self::Item) -> U>(self, f: F) -> FlatMap<Self, U, F>;
    fn by_ref(&mut self) -> &mut Self;

    fn next(&mut self) -> Option<Self::Item>;
    fn next_back(&mut self) -> Option<Self::Item>;
    fn nth(&mut self, skipped: usize) -> Option<Self::Item>;
    fn len(&self) -> usize;
    fn count(self) -> usize;
    fn for_each<F: FnMut(Self::Item)>(self, f: F);
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, start: B, f: F) -> B;
    fn reduce<F: FnMut(Self::Item, Self::Item) -> Self::Item>(self, f: F) -> Option<Self::Item>;
    #[intrinsic(of = S)]
    fn sum<S: Sum<Self::Item> + HasType>(self) -> S;
    #[intrinsic(of = P)]
    fn product<P: Product<Self::Item> + HasType>(self) -> P;
    fn min(self) -> Option<Self::Item>
    where
        Self::Item: Ordered;
    fn max(self) -> Option<Self::Item>
    where
        Self::Item: Ordered;
    fn min_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(self, compare: F) -> Option<Self::Item>;
    fn max_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(self, compare: F) -> Option<Self::Item>;
    fn min_by_key<B: Ordered, F: FnMut(&Self::Item) -> B>(self, key: F) -> Option<Self::Item>;
    fn max_by_key<B: Ordered, F: FnMut(&Self::Item) -> B>(self, key: F) -> Option<Self::Item>;
    fn last(self) -> Option<Self::Item>;
    fn find_map<B, F: FnMut(Self::Item) -> Option<B>>(&mut self, f: F) -> Option<B>;
    fn any<F: FnMut(Self::Item) -> bool>(&mut self, test: F) -> bool;
    fn all<F: FnMut(Self::Item) -> bool>(&mut self, test: F) -> bool;
    fn position<P: FnMut(Self::Item) -> bool>(&mut self, test: P) -> Option<usize>;
    fn find<P: FnMut(&Self::Item) -> bool>(&mut self, test: P) -> Option<Self::Item>;
}

impl<I: Iterator> IteratorMethods for I {}

#[device(twins)]
pub trait RangeMethods<T> {
    fn contains(&self, value: &T) -> bool;
}

impl<T, R: RangeBounds<T>> RangeMethods<T> for R {}

/// Of the ranges that have both ends, which are not `Copy`.
#[device(twins)]
pub trait ClosedRangeMethods: Sized {
    fn is_empty(&self) -> bool;
    fn clone(&self) -> Self;
}

impl<T: Ordered + Copy> ClosedRangeMethods for Range<T> {}
impl<T: Ordered + Copy> ClosedRangeMethods for RangeInclusive<T> {}
