//! Borrowed device memory with a shape.
//!
//! Invariants, on which kernels rely when they check an index against the shape alone:
//!
//! - Each index within the shape leads to an element of the region.
//! - The last stride is 1, and each other one is a multiple of the next.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use super::axes::{Axes, OneAxisMore};
use crate::device::Device;
use crate::device::allocation::Region;
use crate::error::{Error, Result};
use crate::memory::slice::DeviceSlice;
use crate::types::ClType;

/// A shaped array, without the type of its elements.
#[derive(Clone)]
pub(super) struct Shaped<const N: usize> {
    /// From the first element to the last.
    pub region: Region,
    /// The bytes of the array that it is a window of, or else its own.
    pub whole: Range<usize>,
    pub axes: Axes<N>,
}

impl<const N: usize> Shaped<N> {
    pub fn of<T: ClType>(flat: &DeviceSlice<T>, shape: [usize; N]) -> Result<Self> {
        let problem = match Axes::can_count(shape).then(|| Axes::packed(shape)) {
            Some(axes) if axes.len() == flat.len() => {
                return Ok(Self { region: flat.region().clone(), whole: flat.region().range.clone(), axes });
            }
            Some(axes) => format!("it has {} elements, but the buffer has {}", axes.len(), flat.len()),
            None => format!("the product of its lengths overflows; the buffer has {} elements", flat.len()),
        };
        Err(Error::argument(format_args!("the shape {shape:?}"), problem))
    }

    /// The part with these axes. `offset` gives its first element, and is not called if it has none.
    fn part<T, const M: usize>(&self, offset: impl FnOnce() -> usize, axes: Axes<M>) -> Shaped<M> {
        let start = self.region.range.start + if axes.len() == 0 { 0 } else { offset() * size_of::<T>() };
        let range = start..start + axes.span() * size_of::<T>();
        let region = Region { allocation: self.region.allocation.clone(), range };
        Shaped { region, whole: self.whole.clone(), axes }
    }
}

/// Device memory with a shape: to an [`NdBuffer`](super::NdBuffer) or an [`NdView`] what a [`DeviceSlice`] is
/// to a buffer.
///
/// Launchers take `&NdDeviceSlice<T, N>` for a kernel's [`NdSlice`](crate::NdSlice), and `&mut` of it for an
/// [`NdSliceMut`](crate::NdSliceMut). The last axis is contiguous.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// fn clear(queue: &Queue, table: &mut NdDeviceSlice<u32, 2>) -> cl_runtime::Result<()> {
///     queue.fill(table.as_flat_mut().expect("whole rows have no gaps"), 0)
/// }
///
/// let queue = Device::best()?.queue()?;
/// let mut table = queue.zeros_shaped([3, 2])?;
/// queue.fill(table.flat_mut(), 7)?;
/// clear(&queue, &mut *table.window_mut([1..3, 0..2])?)?;
/// assert_eq!(queue.download(table.flat())?, [7, 7, 0, 0, 0, 0]);
/// assert!(table.window([0..3, 0..1])?.as_flat().is_none());
/// # Ok::<(), cl_runtime::Error>(())
/// ```
// It is unsized so that `mem::swap` cannot move a view's range into something that owns it.
#[repr(transparent)]
pub struct NdDeviceSlice<T, const N: usize> {
    element: PhantomData<T>,
    shaped: [Shaped<N>],
}

impl<T, const N: usize> NdDeviceSlice<T, N> {
    #[inline]
    pub(super) fn of(shaped: &Shaped<N>) -> &Self {
        // SAFETY: the type is transparent over a slice of these.
        unsafe { &*(std::ptr::from_ref(std::slice::from_ref(shaped)) as *const Self) }
    }

    #[inline]
    pub(super) fn of_mut(shaped: &mut Shaped<N>) -> &mut Self {
        // SAFETY: as in `of`.
        unsafe { &mut *(std::ptr::from_mut(std::slice::from_mut(shaped)) as *mut Self) }
    }

    #[inline]
    pub(super) fn shaped(&self) -> &Shaped<N> {
        &self.shaped[0]
    }

    #[inline]
    pub(crate) fn axes(&self) -> &Axes<N> {
        &self.shaped().axes
    }

    /// The memory from its first element to its last, with any gaps between its rows.
    #[inline]
    pub(crate) fn span(&self) -> &DeviceSlice<T> {
        DeviceSlice::of(&self.shaped().region)
    }

    pub(crate) fn span_mut(&mut self) -> &mut DeviceSlice<T> {
        DeviceSlice::of_mut(&mut self.shaped[0].region)
    }
}

impl<T: ClType, const N: usize> NdDeviceSlice<T, N> {
    /// The length of each axis.
    #[inline]
    pub fn shape(&self) -> [usize; N] {
        self.axes().shape
    }

    /// How many elements lie between two neighbours along each axis. The last is always 1.
    pub fn strides(&self) -> [usize; N] {
        self.axes().strides
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.axes().len()
    }

    /// Whether an axis has length 0.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The device that it is on.
    pub fn device(&self) -> &Device {
        self.span().device()
    }

    /// Its elements without their shape, unless there are gaps between its rows.
    pub fn as_flat(&self) -> Option<&DeviceSlice<T>> {
        self.axes().is_packed().then(|| self.span())
    }

    /// Like [`as_flat`](Self::as_flat), to write.
    pub fn as_flat_mut(&mut self) -> Option<&mut DeviceSlice<T>> {
        self.axes().is_packed().then(|| self.span_mut())
    }

    /// A read-only view of a range along each axis. Nothing is copied.
    ///
    /// ```
    /// # let queue = cl_runtime::Device::best()?.queue()?;
    /// let table = queue.upload(&[1, 2, 3, 4, 5, 6])?.into_shape([2, 3])?;
    /// assert_eq!(queue.download_shaped(&table.window([0..2, 1..3])?)?, [2, 3, 5, 6]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Argument`] if a range is not within its axis.
    pub fn window(&self, ranges: [Range<usize>; N]) -> Result<NdView<'_, T, N>> {
        self.cut(ranges).map(NdView::new)
    }

    /// A writable view of a range along each axis.
    ///
    /// # Errors
    ///
    /// As for [`window`](Self::window).
    pub fn window_mut(&mut self, ranges: [Range<usize>; N]) -> Result<NdViewMut<'_, T, N>> {
        self.cut(ranges).map(NdViewMut::new)
    }

    /// A read-only view of the part that has `index` along `axis`, such as one image of a batch.
    ///
    /// ```
    /// # let queue = cl_runtime::Device::best()?.queue()?;
    /// let images = queue.zeros_shaped::<u8, 3>([10, 28, 28])?;
    /// assert_eq!(images.index_axis::<2>(0, 7)?.shape(), [28, 28]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Argument`] if the index is not within the axis, or if that is the last axis, which must stay
    /// contiguous. A window that is one element wide has the same elements.
    pub fn index_axis<const M: usize>(&self, axis: usize, index: usize) -> Result<NdView<'_, T, M>>
    where
        [usize; N]: OneAxisMore<M>,
    {
        self.fixed(axis, index).map(NdView::new)
    }

    /// A writable view of the part that has `index` along `axis`.
    ///
    /// # Errors
    ///
    /// As for [`index_axis`](Self::index_axis).
    pub fn index_axis_mut<const M: usize>(&mut self, axis: usize, index: usize) -> Result<NdViewMut<'_, T, M>>
    where
        [usize; N]: OneAxisMore<M>,
    {
        self.fixed(axis, index).map(NdViewMut::new)
    }

    /// The same elements with axes of length 1 in front, up to rank `M`. A lower rank does not compile.
    ///
    /// ```
    /// # let queue = cl_runtime::Device::best()?.queue()?;
    /// let mut matrix = queue.zeros::<f32>(6)?.into_shape([2, 3])?;
    /// assert_eq!(matrix.with_rank::<3>().shape(), [1, 2, 3]);
    /// assert_eq!(matrix.with_rank_mut::<3>().index_axis_mut::<2>(0, 0)?.shape(), [2, 3]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    pub fn with_rank<const M: usize>(&self) -> NdView<'_, T, M> {
        NdView::new(self.raised())
    }

    /// Like [`with_rank`](Self::with_rank), to write.
    pub fn with_rank_mut<const M: usize>(&mut self) -> NdViewMut<'_, T, M> {
        NdViewMut::new(self.raised())
    }

    fn raised<const M: usize>(&self) -> Shaped<M> {
        const { assert!(N <= M && M <= 8, "the new rank must be from the array's own to 8") };
        let old = self.axes();
        let mut axes = Axes { shape: [1; M], strides: [old.shape[0].saturating_mul(old.strides[0]); M] };
        axes.shape[M - N..].copy_from_slice(&old.shape);
        axes.strides[M - N..].copy_from_slice(&old.strides);
        self.shaped().part::<T, M>(|| 0, axes)
    }

    fn cut(&self, ranges: [Range<usize>; N]) -> Result<Shaped<N>> {
        let (axes, shape) = (*self.axes(), self.shape());
        let is_outside =
            |&axis: &usize| ranges[axis].start > ranges[axis].end || ranges[axis].end > shape[axis];
        if let Some(axis) = (0..N).find(is_outside) {
            let problem = format!("along axis {axis} it is not a range within the shape {shape:?}");
            return Err(Error::argument(format_args!("the window {ranges:?}"), problem));
        }
        let (corner, inner) = axes.window(ranges);
        Ok(self.shaped().part::<T, N>(|| axes.offset(corner), inner))
    }

    fn fixed<const M: usize>(&self, axis: usize, index: usize) -> Result<Shaped<M>> {
        let shape = self.shape();
        let problem = match shape.get(axis) {
            None => format!("the shape {shape:?} has no such axis"),
            Some(_) if axis == N - 1 => {
                "the last axis must stay contiguous; take a window that is one element wide".to_owned()
            }
            Some(len) if index >= *len => format!("it is not within the shape {shape:?}"),
            Some(_) => {
                let (offset, others) = self.axes().index_axis(axis, index);
                return Ok(self.shaped().part::<T, M>(|| offset, others));
            }
        };
        Err(Error::argument(format_args!("the index {index} along axis {axis}"), problem))
    }
}

impl<T: ClType> DeviceSlice<T> {
    /// A read-only view of the elements as an array of this shape, whose last axis is contiguous.
    ///
    /// # Errors
    ///
    /// [`Error::Argument`] if the shape has another number of elements.
    pub fn shaped<const N: usize>(&self, shape: [usize; N]) -> Result<NdView<'_, T, N>> {
        Shaped::of(self, shape).map(NdView::new)
    }

    /// A writable view of the elements as an array of this shape.
    ///
    /// # Errors
    ///
    /// As for [`shaped`](Self::shaped).
    pub fn shaped_mut<const N: usize>(&mut self, shape: [usize; N]) -> Result<NdViewMut<'_, T, N>> {
        Shaped::of(self, shape).map(NdViewMut::new)
    }
}

impl<T: ClType, const N: usize> fmt::Debug for NdDeviceSlice<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} of {} in {:?}", self.shape(), T::layout(), self.span().kind())
    }
}

/// A read-only view with a shape: of a whole buffer, or of a window of an array.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// let queue = Device::best()?.queue()?;
/// let values = queue.upload(&[1, 2, 3, 4, 5, 6])?;
/// let table = values.shaped([2, 3])?;
/// assert_eq!(queue.iter_shaped(&table.window([0..2, 1..2])?).sum()?, 2 + 5);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct NdView<'a, T, const N: usize> {
    shaped: Shaped<N>,
    borrow: PhantomData<&'a [T]>,
}

/// A writable view with a shape.
///
/// ```
/// use cl_runtime::prelude::*;
///
/// let queue = Device::best()?.queue()?;
/// let mut values = queue.zeros::<u32>(4)?;
/// let mut table = values.shaped_mut([2, 2])?;
/// queue.iter_shaped_mut(&mut table.window_mut([0..2, 1..2])?).for_each(device_fn!(|cell| *cell = 7))?;
/// assert_eq!(queue.download(&values)?, [0, 7, 0, 7]);
/// # Ok::<(), cl_runtime::Error>(())
/// ```
pub struct NdViewMut<'a, T, const N: usize> {
    shaped: Shaped<N>,
    borrow: PhantomData<&'a mut [T]>,
}

macro_rules! views {
    ($($view:ident)*) => {$(
        impl<T, const N: usize> $view<'_, T, N> {
            fn new(shaped: Shaped<N>) -> Self {
                Self { shaped, borrow: PhantomData }
            }
        }

        impl<T, const N: usize> Deref for $view<'_, T, N> {
            type Target = NdDeviceSlice<T, N>;

            fn deref(&self) -> &NdDeviceSlice<T, N> {
                NdDeviceSlice::of(&self.shaped)
            }
        }

        impl<T: ClType, const N: usize> fmt::Debug for $view<'_, T, N> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($view)).field(&&**self).finish()
            }
        }
    )*};
}
views!(NdView NdViewMut);

impl<T, const N: usize> DerefMut for NdViewMut<'_, T, N> {
    fn deref_mut(&mut self) -> &mut NdDeviceSlice<T, N> {
        NdDeviceSlice::of_mut(&mut self.shaped)
    }
}
