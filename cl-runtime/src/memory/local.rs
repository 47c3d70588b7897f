//! Local memory, which the host only ever gives a size.

use std::marker::PhantomData;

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
