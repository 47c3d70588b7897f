//! How a shaped array lies in memory: its strides, its address, and its rows as vectors.

use cl_macros::device;

use super::mutable::NdSliceMut;
use super::shared::NdSlice;
use crate::builtins::Number;
use crate::types::{Lanes, Vector};

/// The slice, or else any. A device takes no branch for it, which would hide the slice from the proofs.
///
/// # Safety
///
/// If there is none, the result must not be used.
#[device(builtin)]
#[intrinsic(name = "unwrap_unchecked")]
unsafe fn or_any<S: Default>(slice: Option<S>) -> S {
    slice.unwrap_or_default()
}

#[device(builtin)]
impl<'a, T, const N: usize> NdSlice<'a, T, N> {
    /// How many elements lie between two neighbours along each axis.
    pub fn strides(self) -> [usize; N] {
        self.axes.strides
    }

    /// The address of the first element, from which the [`strides`](Self::strides) lead to the others.
    pub fn as_ptr(self) -> *const T {
        self.elements.as_ptr()
    }

    /// The same array with each `L` neighbours along the last axis as one vector, which a GPU moves with one
    /// instruction. `None` unless every row is contiguous, aligned, and a whole number of vectors.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// #[device]
    /// fn first_four(matrix: NdSlice<f32, 2>, row: usize) -> Float4 {
    ///     matrix.as_vectors().map_or_else(|| Float4::load(matrix.row(row), 0), |vectors| vectors[[row, 0]])
    /// }
    ///
    /// assert_eq!(first_four(NdSlice::new(&[1.0; 8], [2, 4]), 1), Float4::splat(1.0));
    /// ```
    pub fn as_vectors<const L: usize>(self) -> Option<NdSlice<'a, Vector<T, L>, N>>
    where
        T: Number + Lanes<L>,
    {
        let (vectors, (fits, axes)) = (Vector::<T, L>::cast_slice(self.elements), self.axes.in_units_of(L));
        // SAFETY: the array is dropped if there is no slice.
        (fits & vectors.is_some()).then_some(NdSlice { elements: unsafe { or_any(vectors) }, axes })
    }
}

#[device(builtin)]
impl<T, const N: usize> NdSliceMut<'_, T, N> {
    /// As [`NdSlice::strides`].
    pub fn strides(&self) -> [usize; N] {
        self.axes.strides
    }

    /// As [`NdSlice::as_ptr`], to write.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.elements.as_mut_ptr()
    }

    /// As [`NdSlice::as_vectors`], to write.
    ///
    /// ```
    /// use cl_runtime::prelude::*;
    ///
    /// let mut elements = [0u8; 6];
    /// let mut table = NdSliceMut::new(&mut elements, [2, 3]);
    /// assert!(table.as_vectors_mut::<2>().is_none()); // a row is a vector and a half
    /// assert_eq!(table.as_mut_ptr(), elements.as_mut_ptr());
    /// ```
    pub fn as_vectors_mut<const L: usize>(&mut self) -> Option<NdSliceMut<'_, Vector<T, L>, N>>
    where
        T: Number + Lanes<L>,
    {
        let (fits, axes) = self.axes.in_units_of(L);
        let vectors = Vector::<T, L>::cast_slice_mut(self.elements);
        // SAFETY: the array is dropped if there is no slice.
        (fits & vectors.is_some()).then_some(NdSliceMut { elements: unsafe { or_any(vectors) }, axes })
    }
}
