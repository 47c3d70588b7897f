//! A shaped array to read and write.

use std::ops::{Index, IndexMut, Range};

use cl_macros::device;

use super::parts::{axes_for, index_of_item, part_mut, place_of_row};
use super::shared::NdSlice;
use crate::memory::{Axes, OneAxisMore};

/// Elements with `N` axes, to read and write: the `&mut` form of an [`NdSlice`].
///
/// A kernel takes it by value, and its launcher then takes `&mut` of an [`NdBuffer`](crate::NdBuffer) or an
/// [`NdViewMut`](crate::NdViewMut). Over a [`local_array`](crate::local_array) it is a work-group's tile.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// #[kernel]
/// fn number(mut table: NdSliceMut<u32, 2>) {
///     let Some([y, x]) = table.own_index() else { return };
///     table[[y, x]] = (10 * y + x) as u32;
/// }
///
/// let queue = Device::best()?.queue()?;
/// let mut table = queue.zeros_shaped([2, 3])?;
/// number(&queue, table.grid(), &mut table)?;
/// assert_eq!(queue.download(table.flat())?, [0, 1, 2, 10, 11, 12]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
///
/// # Panics
///
/// Where an `NdSlice` does.
#[device(builtin)]
#[derive(Debug)]
pub struct NdSliceMut<'a, T, const N: usize> {
    pub(in crate::builtins) elements: &'a mut [T],
    pub(in crate::builtins) axes: Axes<N>,
}

#[device(builtin)]
impl<'a, T, const N: usize> NdSliceMut<'a, T, N> {
    /// As [`NdSlice::new`].
    #[track_caller]
    pub fn new(elements: &'a mut [T], shape: [usize; N]) -> Self {
        Self { axes: axes_for(elements.len(), shape), elements }
    }

    /// The same elements, to read. That has the read-only windows and transposes.
    pub fn view(&self) -> NdSlice<'_, T, N> {
        NdSlice { elements: self.elements, axes: self.axes }
    }

    /// The same elements, to pass on without giving this up.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// fn clear(mut table: NdSliceMut<u32, 2>) {
    ///     table.as_flat_mut().unwrap().fill(0);
    /// }
    ///
    /// let mut elements = [1; 4];
    /// let mut table = NdSliceMut::new(&mut elements, [2, 2]);
    /// clear(table.view_mut());
    /// table.row_mut(1).fill(7);
    /// assert_eq!(table.view().to_vec(), [0, 0, 7, 7]);
    /// ```
    pub fn view_mut(&mut self) -> NdSliceMut<'_, T, N> {
        NdSliceMut { elements: self.elements, axes: self.axes }
    }

    /// The length of each axis.
    pub fn shape(&self) -> [usize; N] {
        self.axes.shape
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.axes.len()
    }

    /// Whether an axis has length 0.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// As [`NdSlice::own_index`].
    #[track_caller]
    pub fn own_index(&self) -> Option<[usize; N]> {
        index_of_item(self.axes)
    }

    /// The element, or `None` if the index is out of bounds.
    pub fn get(&self, index: [usize; N]) -> Option<&T> {
        self.view().get(index)
    }

    /// Like [`get`](Self::get), to write.
    pub fn get_mut(&mut self, index: [usize; N]) -> Option<&mut T> {
        if self.axes.contains(index) {
            // SAFETY: the index is within the shape.
            Some(unsafe { self.elements.get_unchecked_mut(self.axes.offset(index)) })
        } else {
            None
        }
    }

    /// As [`NdSlice::as_flat`], to write.
    pub fn as_flat_mut(&mut self) -> Option<&mut [T]> {
        // SAFETY: these are all its elements, if it is packed.
        self.axes.is_packed().then_some(unsafe { part_mut(self.elements, 0..self.axes.len()) })
    }

    /// As [`NdSlice::window`], to write.
    #[track_caller]
    pub fn window_mut(&mut self, ranges: [Range<usize>; N]) -> NdSliceMut<'_, T, N> {
        let ((corner, axes), end) = (self.axes.window(ranges), self.elements.len());
        // SAFETY: the corner is an element, unless the window is empty.
        NdSliceMut { elements: unsafe { part_mut(self.elements, self.axes.offset(corner)..end) }, axes }
    }

    /// As [`NdSlice::index_axis`], to write.
    #[track_caller]
    pub fn index_axis_mut<const M: usize>(&mut self, axis: usize, index: usize) -> NdSliceMut<'_, T, M>
    where
        [usize; N]: OneAxisMore<M>,
    {
        let ((start, axes), end) = (self.axes.index_axis(axis, index), self.elements.len());
        // SAFETY: an element lies at the start, unless the array is empty.
        NdSliceMut { elements: unsafe { part_mut(self.elements, start..end) }, axes }
    }

    /// As [`NdSlice::transposed`].
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { elements: self.elements, axes: self.axes.reversed() }
    }

    /// As [`NdSlice::swapped_axes`].
    #[track_caller]
    #[must_use]
    pub fn swapped_axes(self, a: usize, b: usize) -> Self {
        Self { elements: self.elements, axes: self.axes.swapped(a, b) }
    }
}

#[device(builtin)]
impl<T> NdSliceMut<'_, T, 2> {
    /// As [`NdSlice::row`].
    #[track_caller]
    pub fn row(&self, row: usize) -> &[T] {
        self.view().row(row)
    }

    /// As [`NdSlice::row`], to write.
    #[track_caller]
    pub fn row_mut(&mut self, row: usize) -> &mut [T] {
        let (start, len) = place_of_row(self.axes, row);
        // SAFETY: these are the elements of a row that is within the shape.
        unsafe { part_mut(self.elements, start..start + len) }
    }
}

#[device(builtin)]
impl<T, const N: usize> Index<[usize; N]> for NdSliceMut<'_, T, N> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, index: [usize; N]) -> &T {
        // SAFETY: the index has been checked against the shape.
        unsafe { self.elements.get_unchecked(self.axes.checked_offset(index)) }
    }
}

#[device(builtin)]
impl<T, const N: usize> IndexMut<[usize; N]> for NdSliceMut<'_, T, N> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, index: [usize; N]) -> &mut T {
        // SAFETY: the index has been checked against the shape.
        unsafe { self.elements.get_unchecked_mut(self.axes.checked_offset(index)) }
    }
}
