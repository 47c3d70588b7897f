//! A shape with its strides, for the host and for device code.
//!
//! The translator writes out each loop over the axes, and the arrays here end as plain variables. So an index
//! costs one comparison for each axis, and a sum of products.

use std::ops::Range;

use cl_macros::device;

/// A shape of one axis more than `M`, which fixing an axis turns into one of `M`. Ranks go from 1 to 8.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// fn first<const N: usize, const M: usize>(array: NdSlice<'_, u32, N>) -> NdSlice<'_, u32, M>
/// where
///     [usize; N]: cl_runtime::OneAxisMore<M>,
/// {
///     array.index_axis(0, 0)
/// }
///
/// assert_eq!(first::<2, 1>(NdSlice::new(&[1, 2, 3, 4], [2, 2])).to_vec(), [1, 2]);
/// ```
#[diagnostic::on_unimplemented(
    message = "fixing an axis of the shape `{Self}` does not give an array of rank {M}",
    note = "the result has one axis fewer, and at least one; index an array of rank 1 with `[[i]]`"
)]
pub trait OneAxisMore<const M: usize>: Sealed {}

pub trait Sealed {}

macro_rules! ranks {
    ($($rank:literal)*) => {$(
        impl Sealed for [usize; $rank + 1] {}
        #[diagnostic::do_not_recommend]
        impl OneAxisMore<$rank> for [usize; $rank + 1] {}
    )*};
}
ranks!(1 2 3 4 5 6 7);

/// The length of each axis, and how many elements lie between two neighbours along it.
///
/// The product of the lengths that are not zero fits in a `usize`. A launch passes it as one array of words.
#[device(builtin)]
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Axes<const N: usize> {
    pub shape: [usize; N],
    pub strides: [usize; N],
}

#[device(builtin)]
impl<const N: usize> Axes<N> {
    /// Whether the lengths have a product. Zeros are left out of it, since the strides must fit as well.
    #[inline]
    pub fn can_count(shape: [usize; N]) -> bool {
        let (mut count, mut fits) = (1usize, true);
        for axis in 0..N {
            fits &= count <= usize::MAX / shape[axis].max(1);
            count = count.wrapping_mul(shape[axis].max(1));
        }
        fits
    }

    /// Those of an array with no gaps, whose last axis is contiguous. The shape must pass `can_count`.
    #[inline]
    pub fn packed(shape: [usize; N]) -> Self {
        const { assert!(N >= 1 && N <= 8, "a shaped array has from 1 to 8 axes") };
        let mut strides = [1; N];
        for axis in (1..N).rev() {
            strides[axis - 1] = strides[axis] * shape[axis];
        }
        Self { shape, strides }
    }

    #[inline]
    pub fn len(self) -> usize {
        let mut count = 1;
        for axis in 0..N {
            count *= self.shape[axis];
        }
        count
    }

    #[inline]
    pub fn contains(self, index: [usize; N]) -> bool {
        let mut is_inside = true;
        for axis in 0..N {
            is_inside &= index[axis] < self.shape[axis];
        }
        is_inside
    }

    /// Whether its elements follow each other with no gap, the last axis changing fastest.
    #[inline]
    pub fn is_packed(self) -> bool {
        let (packed, mut is_packed) = (Self::packed(self.shape), true);
        for axis in 0..N {
            is_packed &= self.strides[axis] == packed.strides[axis] || self.shape[axis] == 1;
        }
        is_packed || self.len() == 0
    }

    /// How far an element lies behind the first. Nothing checks the index.
    #[inline]
    pub fn offset(self, index: [usize; N]) -> usize {
        // One expression, where a loop would leave a running total in the generated code.
        // The corner of an empty window can lie beyond what a `usize` holds.
        let term = |axis: usize| if axis < N { index[axis].wrapping_mul(self.strides[axis]) } else { 0 };
        let add = |sum: usize, axis: usize| sum.wrapping_add(term(axis));
        add(add(add(add(add(add(add(term(0), 1), 2), 3), 4), 5), 6), 7)
    }

    #[inline]
    #[track_caller]
    pub fn check_index(self, axis: usize, index: usize) {
        let len = self.shape[axis];
        assert!(index < len, "index out of bounds: axis {axis} has length {len} but the index is {index}");
    }

    #[inline]
    #[track_caller]
    pub fn checked_offset(self, index: [usize; N]) -> usize {
        for axis in 0..N {
            self.check_index(axis, index[axis]);
        }
        self.offset(index)
    }

    /// The index of a window's first element, and the window's own axes.
    #[inline]
    #[track_caller]
    pub fn window(mut self, ranges: [Range<usize>; N]) -> ([usize; N], Self) {
        let mut corner = [0; N];
        for axis in 0..N {
            let (start, end, len) = (ranges[axis].start, ranges[axis].end, self.shape[axis]);
            assert!(
                start <= end && end <= len,
                "window out of bounds: axis {axis} has length {len} but the range is {start}..{end}"
            );
            corner[axis] = start;
            self.shape[axis] = end - start;
        }
        (corner, self)
    }

    /// The offset of the part that has `index` along `axis`, and the other axes. `M` must be `N - 1`.
    #[inline]
    #[track_caller]
    pub fn index_axis<const M: usize>(self, axis: usize, index: usize) -> (usize, Axes<M>) {
        Self::check_axis(axis);
        self.check_index(axis, index);
        let mut others = Axes { shape: [0; M], strides: [0; M] };
        for kept in 0..M {
            let old = if kept < axis { kept } else { kept + 1 };
            others.shape[kept] = self.shape[old];
            others.strides[kept] = self.strides[old];
        }
        (index * self.strides[axis], others)
    }

    /// The axes that count `unit` neighbours of a row as one, after whether the array consists of such units.
    #[inline]
    pub fn in_units_of(mut self, unit: usize) -> (bool, Self) {
        let mut fits = (self.strides[N - 1] == 1) & self.shape[N - 1].is_multiple_of(unit);
        self.shape[N - 1] /= unit;
        for axis in 0..N - 1 {
            fits &= self.strides[axis].is_multiple_of(unit);
            self.strides[axis] /= unit;
        }
        (fits, self)
    }

    #[inline]
    pub fn reversed(mut self) -> Self {
        self.shape.reverse();
        self.strides.reverse();
        self
    }

    #[inline]
    #[track_caller]
    pub fn swapped(mut self, a: usize, b: usize) -> Self {
        Self::check_axis(a);
        Self::check_axis(b);
        self.shape.swap(a, b);
        self.strides.swap(a, b);
        self
    }

    #[inline]
    #[track_caller]
    fn check_axis(axis: usize) {
        assert!(axis < N, "an array of rank {} has no axis {axis}", N);
    }

    /// The grid with one item for each element. The last axis lies along dimension 0, the one before it along
    /// dimension 1, and all the others share dimension 2.
    #[inline]
    pub fn grid_size(self) -> [usize; 3] {
        let mut size = [1; 3];
        for axis in 0..N {
            size[(N - 1 - axis).min(2)] *= self.shape[axis];
        }
        size
    }
}

impl<const N: usize> Axes<N> {
    /// How many elements lie from the first to the last, with those in the gaps.
    pub fn span(self) -> usize {
        if self.len() == 0 { 0 } else { self.offset(self.shape.map(|len| len - 1)) + 1 }
    }

    /// The index of the element that comes at this position, the last axis changing fastest.
    pub fn index_at(self, mut position: usize) -> [usize; N] {
        let mut index = [0; N];
        for axis in (0..N).rev() {
            (index[axis], position) = (position % self.shape[axis], position / self.shape[axis]);
        }
        index
    }
}
