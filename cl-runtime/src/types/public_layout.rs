//! What users see of a type's layout.
//!
//! It wraps the compiler's own, which cannot name `ClType`, and whose insides a safe caller must not reach.

use std::fmt;

use super::layout::{self, Shape};

/// A type's size, alignment and fields on the device: that of a Rust type, or one put together at run time.
///
/// ```
/// use cl_runtime::{Float3, Layout};
///
/// let weights = 5; // known only at run time
/// let layout = Layout::structure("Transform")
///     .field("origin", Layout::of::<Float3>())
///     .field("weights", Layout::of::<f32>().array(weights))
///     .finish()?;
/// assert_eq!((layout.size(), layout.align()), (48, 16));
/// # Ok::<(), cl_runtime::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Layout(pub(crate) layout::Layout);

impl Layout {
    pub(crate) fn new(shape: Shape) -> Self {
        Self(layout::Layout(shape))
    }

    /// An array of `len` of this type.
    #[must_use]
    pub fn array(self, len: usize) -> Self {
        Self(self.0.array(len))
    }

    /// The size in bytes.
    #[inline]
    pub fn size(&self) -> usize {
        self.0.size()
    }

    /// The alignment in bytes.
    #[inline]
    pub fn align(&self) -> usize {
        self.0.align()
    }

    /// Whether it is a number, or a vector of numbers.
    ///
    /// ```
    /// use cl_runtime::Layout;
    /// use cl_runtime::prelude::*;
    ///
    /// assert!(Layout::of::<Float4>().is_numeric() && !Layout::of::<[f32; 4]>().is_numeric());
    /// ```
    pub fn is_numeric(&self) -> bool {
        self.0.is_numeric()
    }
}

impl fmt::Debug for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The type's name in OpenCL C.
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
