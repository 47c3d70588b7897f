//! What a queue gains: the sources of chains, the sorts, and the work on axes.

use std::ops::Range;

use cl_runtime::prelude::*;
use cl_runtime::{Error, OneAxisMore, Result};

use super::axes;
use super::chains::{Elements, ElementsMut, Indices, ShapedElements, ShapedElementsMut, ShapedIndices};
use super::iterator::DeviceIterator;
use super::kernels::along_axis::unchanged;
use super::kernels::sort::sort;
use super::keys::SortKey;
use super::runner::Runner;
use super::sort_by_key::sort_by_key;
use super::storable::{Storable, Summable};

pub trait Sealed {}

impl Sealed for Queue {}

/// Iterators and sorts, as methods of a [`Queue`]. They take buffers and views of every kind of memory.
/// Sealed.
///
/// A sort is stable, and does not wait. It puts -0.0 before 0.0, and every NaN last, whatever its sign. It
/// borrows as much [scratch memory](Queue::scratch) as it sorts.
///
/// ```no_run
/// use cl_runtime::prelude::*;
///
/// let queue = Device::best()?.queue()?;
/// let (mut ages, mut names) = (queue.upload(&[40u32, 25, 40, 7])?, queue.upload(b"abcd")?);
/// queue.sort_pairs(&mut ages, &mut names)?;
/// assert_eq!(queue.download(&names)?, b"dbac");
/// assert_eq!(queue.iter(&ages).max()?, Some(40));
/// # Ok::<(), cl_runtime::Error>(())
/// ```
///
/// # Errors
///
/// A sort gives [`Error::Limit`] or [`Error::Driver`] if the device has too little memory, and then changes
/// nothing.
pub trait Algorithms: Sealed {
    /// The elements, by value.
    fn iter<'a, T: ClType>(
        &self,
        memory: &'a DeviceSlice<T>,
    ) -> impl DeviceIterator<Item = T> + use<'a, T, Self>;

    /// A mutable reference to each element.
    fn iter_mut<'a, T: ClType>(
        &self,
        memory: &'a mut DeviceSlice<T>,
    ) -> impl DeviceIterator<Item = &'a mut T> + use<'a, T, Self>;

    /// The numbers of a range, which take no memory.
    fn range(&self, range: Range<usize>) -> impl DeviceIterator<Item = usize> + use<Self>;

    /// The elements of a shaped array or a window, by value. The last axis changes fastest.
    fn iter_shaped<'a, T: ClType, const N: usize>(
        &self,
        array: &'a NdDeviceSlice<T, N>,
    ) -> impl DeviceIterator<Item = T> + use<'a, T, N, Self>;

    /// A mutable reference to each element of a shaped array or a window.
    fn iter_shaped_mut<'a, T: ClType, const N: usize>(
        &self,
        array: &'a mut NdDeviceSlice<T, N>,
    ) -> impl DeviceIterator<Item = &'a mut T> + use<'a, T, N, Self>;

    /// Each index of a shape, in the order of its elements. They take no memory.
    ///
    /// ```no_run
    /// # use cl_runtime::prelude::*;
    /// # let queue = Device::best()?.queue()?;
    /// let mut table = queue.zeros::<u32>(6)?.into_shape([2, 3])?;
    /// queue.indices([2, 3]).for_each(device_fn!(|[y, x]| table[[y, x]] = (10 * y + x) as u32))?;
    /// assert_eq!(queue.iter_shaped(&table.window([0..2, 1..3])?).sum()?, 26);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    fn indices<const N: usize>(
        &self,
        shape: [usize; N],
    ) -> impl DeviceIterator<Item = [usize; N]> + use<N, Self>;

    /// Sets each element of `to` to the sum of `from` along one axis. It does not wait.
    ///
    /// ```no_run
    /// # use cl_runtime::prelude::*;
    /// # let queue = Device::best()?.queue()?;
    /// let table = queue.upload(&[1, 2, 3, 4, 5, 6])?.into_shape([2, 3])?;
    /// let mut of_rows = queue.zeros_shaped([2])?;
    /// queue.sum_axis(&table, 1, &mut of_rows)?;
    /// assert_eq!(queue.download(of_rows.flat())?, [6, 15]);
    /// queue.reduce_axis(&table, 1, 0, device_fn!(|a: i32, b: i32| a.max(b)), &mut of_rows)?;
    /// assert_eq!(queue.download(of_rows.flat())?, [3, 6]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Argument`] if there is no such axis, or if `to` does not have the lengths of the others.
    fn sum_axis<T: ClType + Summable, const N: usize, const M: usize>(
        &self,
        from: &NdDeviceSlice<T, N>,
        axis: usize,
        to: &mut NdDeviceSlice<T, M>,
    ) -> Result<()>
    where
        [usize; N]: OneAxisMore<M>;

    /// Like [`sum_axis`](Self::sum_axis), but combines `first` and the elements in order by `op`, which must
    /// be associative.
    ///
    /// # Errors
    ///
    /// As for `sum_axis`.
    fn reduce_axis<T: ClType, const N: usize, const M: usize>(
        &self,
        from: &NdDeviceSlice<T, N>,
        axis: usize,
        first: T,
        op: DeviceFn<'_, impl Fn(T, T) -> T>,
        to: &mut NdDeviceSlice<T, M>,
    ) -> Result<()>
    where
        [usize; N]: OneAxisMore<M>;

    /// Copies `from` to `to` with its axes in reverse order. It does not wait.
    ///
    /// ```no_run
    /// # use cl_runtime::prelude::*;
    /// # let queue = Device::best()?.queue()?;
    /// let table = queue.upload(&[1, 2, 3, 4, 5, 6])?.into_shape([2, 3])?;
    /// let mut turned = queue.zeros_shaped([3, 2])?;
    /// queue.transpose(&table, &mut turned)?;
    /// queue.permute_axes(&table, [1, 0], &mut turned)?; // the same
    /// assert_eq!(queue.download(turned.flat())?, [1, 4, 2, 5, 3, 6]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Argument`] if `to` does not have the reversed shape.
    fn transpose<T: ClType, const N: usize>(
        &self,
        from: &NdDeviceSlice<T, N>,
        to: &mut NdDeviceSlice<T, N>,
    ) -> Result<()> {
        self.permute_axes(from, std::array::from_fn(|axis| N - 1 - axis), to)
    }

    /// Like [`transpose`](Self::transpose), but axis `i` of `to` is axis `order[i]` of `from`. With the axes
    /// in their own order, it copies one window to another.
    ///
    /// # Errors
    ///
    /// [`Error::Argument`] unless `order` names each axis once, and `to` has the shape that this gives.
    fn permute_axes<T: ClType, const N: usize>(
        &self,
        from: &NdDeviceSlice<T, N>,
        order: [usize; N],
        to: &mut NdDeviceSlice<T, N>,
    ) -> Result<()>;

    /// Sorts numbers, from the least.
    fn sort<K: Number>(&self, keys: &mut DeviceSlice<K>) -> Result<()>;

    /// Sorts `keys`, and moves each of `values` with its key.
    ///
    /// # Errors
    ///
    /// [`Error::Argument`] if they differ in length.
    fn sort_pairs<K: Number, V: ClType>(
        &self,
        keys: &mut DeviceSlice<K>,
        values: &mut DeviceSlice<V>,
    ) -> Result<()>;

    /// Sorts elements by a key, which is computed once for each. It is a number, a `usize`, a `bool`, a
    /// [`Reverse`](std::cmp::Reverse) of a key, or a tuple of up to four keys.
    ///
    /// If `key` faults, the elements are all still there, but in no particular order.
    fn sort_by_key<T, K, F>(&self, elements: &mut DeviceSlice<T>, key: DeviceFn<'_, F>) -> Result<()>
    where
        T: ClType,
        K: Storable<Stored: SortKey>,
        F: Fn(&T) -> K;
}

impl Algorithms for Queue {
    fn iter<'a, T: ClType>(&self, memory: &'a DeviceSlice<T>) -> impl DeviceIterator<Item = T> + use<'a, T> {
        Elements(self.clone(), memory)
    }

    fn iter_mut<'a, T: ClType>(
        &self,
        memory: &'a mut DeviceSlice<T>,
    ) -> impl DeviceIterator<Item = &'a mut T> + use<'a, T> {
        ElementsMut(self.clone(), memory)
    }

    fn range(&self, range: Range<usize>) -> impl DeviceIterator<Item = usize> + use<> {
        Indices(self.clone(), range)
    }

    fn iter_shaped<'a, T: ClType, const N: usize>(
        &self,
        array: &'a NdDeviceSlice<T, N>,
    ) -> impl DeviceIterator<Item = T> + use<'a, T, N> {
        ShapedElements(self.clone(), array)
    }

    fn iter_shaped_mut<'a, T: ClType, const N: usize>(
        &self,
        array: &'a mut NdDeviceSlice<T, N>,
    ) -> impl DeviceIterator<Item = &'a mut T> + use<'a, T, N> {
        ShapedElementsMut(self.clone(), array)
    }

    fn indices<const N: usize>(&self, shape: [usize; N]) -> impl DeviceIterator<Item = [usize; N]> + use<N> {
        ShapedIndices(self.clone(), shape)
    }

    fn sum_axis<T: ClType + Summable, const N: usize, const M: usize>(
        &self,
        from: &NdDeviceSlice<T, N>,
        axis: usize,
        to: &mut NdDeviceSlice<T, M>,
    ) -> Result<()>
    where
        [usize; N]: OneAxisMore<M>,
    {
        axes::sum_axis(self, (from, axis), to)
    }

    fn reduce_axis<T: ClType, const N: usize, const M: usize>(
        &self,
        from: &NdDeviceSlice<T, N>,
        axis: usize,
        first: T,
        op: DeviceFn<'_, impl Fn(T, T) -> T>,
        to: &mut NdDeviceSlice<T, M>,
    ) -> Result<()>
    where
        [usize; N]: OneAxisMore<M>,
    {
        axes::reduce_axis(self, (from, axis), (unchanged(), unchanged()), (first, op), to)
    }

    fn permute_axes<T: ClType, const N: usize>(
        &self,
        from: &NdDeviceSlice<T, N>,
        order: [usize; N],
        to: &mut NdDeviceSlice<T, N>,
    ) -> Result<()> {
        axes::permute_axes(self, from, order, to)
    }

    fn sort<K: Number>(&self, keys: &mut DeviceSlice<K>) -> Result<()> {
        sort::<K, u8, false>(&Runner::new(self), size_of::<K>(), keys, &mut self.scratch(0)?)
    }

    fn sort_pairs<K: Number, V: ClType>(
        &self,
        keys: &mut DeviceSlice<K>,
        values: &mut DeviceSlice<V>,
    ) -> Result<()> {
        if keys.len() != values.len() {
            let problem = format!("there are {} keys, but {} values", keys.len(), values.len());
            return Err(Error::argument("`sort_pairs`", problem));
        }
        sort::<K, V, true>(&Runner::new(self), size_of::<K>(), keys, values)
    }

    fn sort_by_key<T, K, F>(&self, elements: &mut DeviceSlice<T>, key: DeviceFn<'_, F>) -> Result<()>
    where
        T: ClType,
        K: Storable<Stored: SortKey>,
        F: Fn(&T) -> K,
    {
        sort_by_key(self, elements, device_fn!(move |element: T| K::pack((key)(&element))))
    }
}
