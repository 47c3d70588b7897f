//! Addresses in shared virtual or unified memory.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use super::layout::Shape;
use super::{ClType, Layout};

/// A `__global T*` inside a struct or buffer. On the host it is only a number.
///
/// Get one from [`DeviceSlice::device_ptr`](crate::DeviceSlice::device_ptr). Nothing ties it to the memory's
/// lifetime, so a kernel whose parameters hold one cannot be `safe`. Tell the driver what such a kernel
/// reaches with an [`Indirect`](crate::Indirect) parameter.
#[repr(transparent)]
pub struct DevicePtr<T> {
    address: u64,
    target: PhantomData<fn() -> T>,
}

impl<T> DevicePtr<T> {
    /// The null pointer, which is also the default.
    pub const NULL: Self = Self::from_address(0);

    pub(crate) const fn from_address(address: u64) -> Self {
        Self { address, target: PhantomData }
    }

    /// The address.
    pub const fn address(self) -> u64 {
        self.address
    }

    /// Whether it is null.
    pub const fn is_null(self) -> bool {
        self.address == 0
    }

    /// The pointer `elements` further on. It is not checked against the memory's end.
    #[must_use]
    pub const fn wrapping_add(self, elements: usize) -> Self {
        Self::from_address(self.address.wrapping_add((elements as u64).wrapping_mul(size_of::<T>() as u64)))
    }
}

// SAFETY: it is transparent over a `u64`, and programs that use it are refused on 32-bit devices.
#[diagnostic::do_not_recommend]
unsafe impl<T: ClType> ClType for DevicePtr<T> {
    const CL_ALIGN: usize = 8;
    const HOLDS_POINTER: bool = true;

    fn layout() -> Layout {
        Layout::new(Shape::Pointer(|| T::layout().0))
    }
}

impl<T> Clone for DevicePtr<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for DevicePtr<T> {}

impl<T> Default for DevicePtr<T> {
    fn default() -> Self {
        Self::NULL
    }
}

impl<T> PartialEq for DevicePtr<T> {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address
    }
}

impl<T> Eq for DevicePtr<T> {}

impl<T> Hash for DevicePtr<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.address.hash(state);
    }
}

impl<T> fmt::Debug for DevicePtr<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DevicePtr({:#x})", self.address)
    }
}
