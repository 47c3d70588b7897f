//! Rectangles: parts of an array of two or three dimensions that is stored flat.
//!
//! A rectangle is checked against its array when it is used, so the rows that reach a driver are in bounds.

use std::fmt;
use std::ops::Range;

use crate::backend::Rows;
use crate::error::{Error, Result};

/// A rectangle or a box of elements, within an array whose first axis, x, varies fastest.
///
/// ```
/// use cl_runtime::Rect;
///
/// let (width, height) = (640, 480);
/// let left_column = Rect::new([width, height], [0..1, 0..height]);
/// let packed = Rect::whole(left_column.size()); // the same elements, with nothing between the rows
/// assert_eq!(packed.size(), [1, 480]);
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Rect<const D: usize> {
    shape: [usize; D],
    start: [usize; D],
    end: [usize; D],
}

impl<const D: usize> Rect<D> {
    /// The elements in `ranges` of an array with this `shape`: its width, its height and perhaps its depth.
    pub fn new(shape: [usize; D], ranges: [Range<usize>; D]) -> Self {
        const { assert!(D == 2 || D == 3, "a rectangle has two or three dimensions") };
        Self { shape, start: ranges.clone().map(|range| range.start), end: ranges.map(|range| range.end) }
    }

    /// All of an array with this shape.
    pub fn whole(shape: [usize; D]) -> Self {
        Self::new(shape, shape.map(|extent| 0..extent))
    }

    /// How many elements it covers along each axis.
    pub fn size(&self) -> [usize; D] {
        std::array::from_fn(|axis| self.end[axis].saturating_sub(self.start[axis]))
    }

    /// How many elements it covers. Call only once it is checked.
    pub(super) fn len(&self) -> usize {
        self.size().iter().product()
    }

    /// Checks that it lies in its shape, and that the shape is that of `len` elements.
    pub(super) fn check(&self, len: usize, subject: impl fmt::Display) -> Result<()> {
        let elements = self.shape.iter().try_fold(1usize, |elements, extent| elements.checked_mul(*extent));
        let problem =
            if (0..D).any(|axis| self.start[axis] > self.end[axis] || self.end[axis] > self.shape[axis]) {
                format!("{self:?} does not lie within its shape")
            } else if elements != Some(len) {
                format!("it has {len} elements, which is not an array of shape {:?}", self.shape)
            } else {
                return Ok(());
            };
        Err(Error::argument(subject, problem))
    }

    /// Its rows, in an array of `T` that begins `array_start` bytes into its memory. Call only once it is
    /// checked.
    pub(super) fn rows<T>(&self, array_start: usize) -> Rows {
        let padded = |values: [usize; D], padding| {
            std::array::from_fn(|axis| values.get(axis).copied().unwrap_or(padding))
        };
        let ([x, y, z], [width, height, depth]): ([usize; 3], [usize; 3]) =
            (padded(self.start, 0), padded(self.size(), 1));
        let row_pitch = self.shape[0] * size_of::<T>();
        let layer_pitch = self.shape[1] * row_pitch;
        Rows {
            array_start,
            start: array_start + z * layer_pitch + y * row_pitch + x * size_of::<T>(),
            size: [width * size_of::<T>(), height, depth],
            row_pitch,
            layer_pitch,
        }
    }
}

impl<const D: usize> fmt::Debug for Rect<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges: [Range<usize>; D] = std::array::from_fn(|axis| self.start[axis]..self.end[axis]);
        write!(f, "{ranges:?} of {:?}", self.shape)
    }
}
