//! A shaped array to read.

use std::ops::{Index, Range};

use cl_macros::device;

use super::parts::{axes_for, index_of_item, part, place_of_row};
use crate::memory::{Axes, OneAxisMore};

/// Elements with `N` axes, to read. It is to an array of several dimensions what `&[T]` is to one of one.
///
/// A kernel takes it by value, and its launcher then takes a reference to an [`NdBuffer`](crate::NdBuffer) or
/// an [`NdView`](crate::NdView). Each index is checked against its own axis.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// #[device]
/// fn trace(matrix: NdSlice<f32, 2>) -> f32 {
///     (0..matrix.shape()[0]).map(|i| matrix[[i, i]]).sum()
/// }
///
/// let matrix = NdSlice::new(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0], [2, 3]);
/// assert_eq!(trace(matrix), 6.0);
/// assert_eq!(trace(matrix.window([0..2, 1..3])), 8.0);
/// assert_eq!(matrix.transposed()[[2, 0]], 3.0);
/// assert_eq!(matrix.swapped_axes(0, 1).shape(), [3, 2]);
/// assert_eq!(matrix.index_axis::<1>(1, 2)[[1]], 6.0);
/// assert_eq!(matrix.row(1), [4.0, 5.0, 6.0]);
/// assert_eq!(matrix.transposed().to_vec(), [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
/// assert_eq!(matrix.transposed().as_flat(), None);
/// assert_eq!(matrix.as_ptr(), matrix.row(0).as_ptr());
/// assert!(matrix.window([0..2, 3..3]).is_empty());
/// ```
///
/// # Panics
///
/// If an index, a range or an axis is out of bounds. On a device that is a fault, which names the axis.
#[device(builtin)]
#[derive(Debug)]
pub struct NdSlice<'a, T, const N: usize> {
    pub(in crate::builtins) elements: &'a [T],
    pub(in crate::builtins) axes: Axes<N>,
}

impl<T, const N: usize> Clone for NdSlice<'_, T, N> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, const N: usize> Copy for NdSlice<'_, T, N> {}

#[device(builtin)]
impl<'a, T, const N: usize> NdSlice<'a, T, N> {
    /// The elements as an array of this shape, whose last axis is contiguous. Ranks go from 1 to 8.
    ///
    /// # Panics
    ///
    /// If the shape has another number of elements.
    #[track_caller]
    pub fn new(elements: &'a [T], shape: [usize; N]) -> Self {
        Self { axes: axes_for(elements.len(), shape), elements }
    }

    /// The length of each axis.
    pub fn shape(self) -> [usize; N] {
        self.axes.shape
    }

    /// The number of elements.
    pub fn len(self) -> usize {
        self.axes.len()
    }

    /// Whether an axis has length 0.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The index of the work-item's own element, or `None` for an item beyond the array.
    ///
    /// The last axis lies along the grid's dimension 0, the one before it along dimension 1, and all the
    /// others share dimension 2. [`grid`](crate::NdDeviceSlice::grid) gives such a grid.
    ///
    /// # Panics
    ///
    /// If the grid does not cover the array. The host is a grid of one item.
    #[track_caller]
    pub fn own_index(self) -> Option<[usize; N]> {
        index_of_item(self.axes)
    }

    /// The element, or `None` if the index is out of bounds.
    pub fn get(self, index: [usize; N]) -> Option<&'a T> {
        if self.axes.contains(index) {
            // SAFETY: the index is within the shape.
            Some(unsafe { self.elements.get_unchecked(self.axes.offset(index)) })
        } else {
            None
        }
    }

    /// The elements without their shape, if they lie in order with no gap.
    pub fn as_flat(self) -> Option<&'a [T]> {
        // SAFETY: these are all its elements, if it is packed.
        self.axes.is_packed().then_some(unsafe { part(self.elements, 0..self.len()) })
    }

    /// The elements in a range along each axis.
    #[track_caller]
    #[must_use]
    pub fn window(self, ranges: [Range<usize>; N]) -> Self {
        let (corner, axes) = self.axes.window(ranges);
        // SAFETY: the corner is an element, unless the window is empty.
        Self { elements: unsafe { part(self.elements, self.axes.offset(corner)..self.elements.len()) }, axes }
    }

    /// The elements that have `index` along `axis`, as an array of one axis fewer.
    #[track_caller]
    pub fn index_axis<const M: usize>(self, axis: usize, index: usize) -> NdSlice<'a, T, M>
    where
        [usize; N]: OneAxisMore<M>,
    {
        let (start, axes) = self.axes.index_axis(axis, index);
        // SAFETY: an element lies at the start, unless the array is empty.
        NdSlice { elements: unsafe { part(self.elements, start..self.elements.len()) }, axes }
    }

    /// The same elements with the axes in reverse order. Nothing moves.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { elements: self.elements, axes: self.axes.reversed() }
    }

    /// The same elements with two axes exchanged. Nothing moves.
    #[track_caller]
    #[must_use]
    pub fn swapped_axes(self, a: usize, b: usize) -> Self {
        Self { elements: self.elements, axes: self.axes.swapped(a, b) }
    }
}

#[device(builtin)]
impl<'a, T> NdSlice<'a, T, 2> {
    /// A row, as a plain slice. For a higher rank, fix the other axes first.
    ///
    /// # Panics
    ///
    /// Also if the row's elements are not side by side, as after a transpose.
    #[track_caller]
    pub fn row(self, row: usize) -> &'a [T] {
        let (start, len) = place_of_row(self.axes, row);
        // SAFETY: these are the elements of a row that is within the shape.
        unsafe { part(self.elements, start..start + len) }
    }
}

#[device(builtin)]
impl<T, const N: usize> Index<[usize; N]> for NdSlice<'_, T, N> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, index: [usize; N]) -> &T {
        // SAFETY: the index has been checked against the shape.
        unsafe { self.elements.get_unchecked(self.axes.checked_offset(index)) }
    }
}
