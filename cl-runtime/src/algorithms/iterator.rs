//! The public face of a chain: its adaptors and its ends.

use cl_runtime::Result;
use cl_runtime::prelude::*;

use super::chains::{Chain, Enumerate, Filter, IntoDeviceIterator, Map, Scanned, Zip};
use super::keys::SortKey;
use super::storable::{Storable, Summable};
use super::{ends, totals};

/// A lazy sequence of `Item`s on a device, which [`Algorithms`](cl_runtime::algorithms::Algorithms) starts.
/// Sealed.
///
/// Nothing runs until the chain is ended. Its closures are then fused into as few kernels as they allow, and
/// are called in no particular order. Those of `map` and `filter` may be called twice for an item.
///
/// ```no_run
/// use cl_runtime::prelude::*;
///
/// let queue = Device::best()?.queue()?;
/// let (counts, least) = (queue.upload(&[3u32, 0, 4, 2])?, 1);
/// let large = queue.iter(&counts).filter(device_fn!(|count| *count > least));
/// let starts = large.exclusive_scan(0, device_fn!(|a, b| a + b)).collect()?;
/// assert_eq!(queue.download(&starts)?, [0, 3, 7]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
///
/// # Errors
///
/// Every end gives [`Error::Argument`](cl_runtime::Error::Argument) if the sides of a `zip` differ in length,
/// and [`Error::Limit`](cl_runtime::Error::Limit) or [`Error::Driver`](cl_runtime::Error::Driver) if the
/// device has too little memory. It has then changed nothing. A closure that panics gives
/// [`Error::Fault`](cl_runtime::Error::Fault), from the end itself if that waits, and otherwise from the next
/// wait.
#[must_use = "a chain does nothing until it is ended"]
pub trait DeviceIterator: Chain + Sized {
    /// Turns each item into another.
    fn map<U, F: Fn(Self::Item) -> U>(self, f: DeviceFn<'_, F>) -> impl DeviceIterator<Item = U> {
        Map(self, f)
    }

    /// Pairs the items with those of another chain, or with the elements of device memory. There must be as
    /// many, and two shaped arrays must have one shape.
    fn zip<O: IntoDeviceIterator>(self, other: O) -> impl DeviceIterator<Item = (Self::Item, O::Item)> {
        let other = other.into_chain(self.facts().queue.clone());
        Zip(self, other)
    }

    /// Pairs each item with its number, which comes first.
    fn enumerate(self) -> impl DeviceIterator<Item = (usize, Self::Item)> {
        Enumerate(self)
    }

    /// Keeps the items for which `keeps` is true, in order.
    fn filter<F: Fn(&Self::Item) -> bool>(
        self,
        keeps: DeviceFn<'_, F>,
    ) -> impl DeviceIterator<Item = Self::Item> {
        Filter::new(self, keeps)
    }

    /// Gives for each item the total of those up to and including it. `op` must be associative.
    fn inclusive_scan<F>(self, op: DeviceFn<'_, F>) -> impl DeviceIterator<Item = Self::Item>
    where
        Self::Item: Storable,
        F: Fn(Self::Item, Self::Item) -> Self::Item,
    {
        Scanned::new(self, None, op)
    }

    /// Gives for each item the total of `first` and the items before it. `op` must be associative.
    fn exclusive_scan<F>(
        self,
        first: Self::Item,
        op: DeviceFn<'_, F>,
    ) -> impl DeviceIterator<Item = Self::Item>
    where
        Self::Item: Storable,
        F: Fn(Self::Item, Self::Item) -> Self::Item,
    {
        Scanned::new(self, Some(Storable::pack(first)), op)
    }

    /// Waits, and gives the items in a new buffer.
    fn collect(self) -> Result<Buffer<Self::Item>>
    where
        Self::Item: ClType,
    {
        ends::collect(self)
    }

    /// Writes the items to `target`, and gives their number.
    ///
    /// If a `filter` decides that number, the call waits for it, and the target may be longer. Otherwise it
    /// does not wait, and the target must be exactly as long.
    ///
    /// # Errors
    ///
    /// [`Error::Argument`](cl_runtime::Error::Argument) if the items do not fit. The target is then as it
    /// was.
    fn write_to(self, target: &mut DeviceSlice<Self::Item>) -> Result<usize>
    where
        Self::Item: ClType,
    {
        ends::write_to(self, target)
    }

    /// Calls `f` once with each item, without waiting. It may write to the buffers that it has captured.
    fn for_each<F: FnMut(Self::Item)>(self, f: DeviceFn<'_, F>) -> Result<()> {
        ends::for_each(self, f)
    }

    /// Waits, and gives the sum. Integers wrap, and floats give the same bits on every run on one device.
    /// `f16` and `bf16` are added as `f32`s, and the total is rounded once.
    ///
    /// Items are added in any order, together with one default value. For a `+` that is not commutative, use
    /// [`reduce`](Self::reduce).
    fn sum(self) -> Result<Self::Item>
    where
        Self::Item: Summable,
    {
        ends::fetched(self.facts().queue.clone(), |result| totals::sum_to(self, result))
    }

    /// Like [`sum`](Self::sum), but leaves the result in `target`, which has one element, and does not wait.
    fn sum_to<T>(self, target: &mut DeviceSlice<T>) -> Result<()>
    where
        Self: Chain<Item = T>,
        T: ClType + Summable<Stored = T>,
    {
        totals::sum_to(self, target)
    }

    /// Waits, and gives `first` and the items, combined in order by `op`, which must be associative.
    fn reduce<F>(self, first: Self::Item, op: DeviceFn<'_, F>) -> Result<Self::Item>
    where
        Self::Item: Storable,
        F: Fn(Self::Item, Self::Item) -> Self::Item,
    {
        ends::fetched(self.facts().queue.clone(), |result| {
            totals::reduce_to::<_, true>(self, (first, op), result)
        })
    }

    /// Like [`reduce`](Self::reduce), but leaves the result in `target`, which has one element, and does not
    /// wait.
    fn reduce_to<T, F>(self, first: T, op: DeviceFn<'_, F>, target: &mut DeviceSlice<T>) -> Result<()>
    where
        Self: Chain<Item = T>,
        T: ClType,
        F: Fn(T, T) -> T,
    {
        totals::reduce_to::<T, true>(self, (first, op), target)
    }

    /// Waits, and gives the number of items.
    fn count(self) -> Result<usize> {
        self.map(device_fn!(|_: Self::Item| 1usize)).sum()
    }

    /// Waits, and gives the least item. Every NaN is above infinity, and -0.0 is below 0.0.
    fn min(self) -> Result<Option<Self::Item>>
    where
        Self::Item: Storable<Stored: SortKey>,
    {
        self.min_by_key(device_fn!(|item: &Self::Item| *item))
    }

    /// Waits, and gives the greatest item. Every NaN is above infinity, and -0.0 is below 0.0.
    fn max(self) -> Result<Option<Self::Item>>
    where
        Self::Item: Storable<Stored: SortKey>,
    {
        self.max_by_key(device_fn!(|item: &Self::Item| *item))
    }

    /// Waits, and gives the first of the items with the least [key](SortKey).
    fn min_by_key<K, F>(self, key: DeviceFn<'_, F>) -> Result<Option<Self::Item>>
    where
        Self::Item: Storable,
        K: Storable<Stored: SortKey>,
        F: Fn(&Self::Item) -> K,
    {
        totals::extreme::<_, K, false>(self, key)
    }

    /// Waits, and gives the last of the items with the greatest key.
    fn max_by_key<K, F>(self, key: DeviceFn<'_, F>) -> Result<Option<Self::Item>>
    where
        Self::Item: Storable,
        K: Storable<Stored: SortKey>,
        F: Fn(&Self::Item) -> K,
    {
        totals::extreme::<_, K, true>(self, key)
    }

    /// Counts how often each of `0..bins` is among the items, without waiting. Any other item is a fault.
    fn histogram(self, bins: usize) -> Result<Buffer<u64>>
    where
        Self::Item: Storable<Stored: Integer>,
    {
        ends::histogram(self, bins)
    }
}

impl<C: Chain> DeviceIterator for C {}
