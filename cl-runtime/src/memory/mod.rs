//! Memory of every kind, and the queue's methods that move it.

mod access;
pub(crate) mod allocation;
#[cfg(feature = "ndarray")]
mod arrays;
mod asynchronous;
mod buffer;
mod copies;
mod image;
mod mapping;
pub(crate) mod ordering;
mod pinned;
mod pixel;
mod sampler;
mod slice;

use std::marker::PhantomData;

pub(crate) use access::Access;
pub use asynchronous::{HostMemory, Rejected, Transfer};
pub use buffer::Buffer;
pub use image::{Image, Image1d, Image2d, Image3d};
pub use mapping::{Mapped, MappedMut};
pub use pinned::Pinned;
pub use pixel::{Normalized, Pixel};
pub use sampler::{Addressing, Filter, Sampler};
pub use slice::{DeviceSlice, View, ViewMut};

/// An array in each work-group's local memory: `__local T*` in the kernel. It starts uninitialised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local<T> {
    pub(crate) elements: usize,
    element: PhantomData<fn() -> T>,
}

impl<T> Local<T> {
    /// An array of this many elements, not bytes.
    pub const fn new(elements: usize) -> Self {
        Self { elements, element: PhantomData }
    }
}
