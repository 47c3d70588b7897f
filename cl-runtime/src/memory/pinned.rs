//! Page-locked host memory.
//!
//! OpenCL has no call for it. Drivers pin a buffer that is allocated on the host, so this is such a buffer,
//! kept mapped.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::mapping::Guard;
use crate::backend::ops::*;
use crate::device::Device;
use crate::device::allocation::{Access, Region, checked_size};
use crate::error::Result;
use crate::info::MemoryKind;
use crate::types::ClType;

/// A host slice that a GPU copies to and from at full speed, and while it computes.
///
/// Give it to [`Queue::read`](crate::Queue::read), [`Queue::write`](crate::Queue::write) or their
/// asynchronous forms. It is slow to allocate, so reuse it.
pub struct Pinned<T>(Guard<T>);

impl Device {
    /// Pinned host memory for `len` elements, whose bytes are all zero.
    pub fn pinned<T: ClType>(&self, len: usize) -> Result<Pinned<T>> {
        let bytes = checked_size::<T>(self, len)?;
        let storage = self.context()?.allocate_pinned(bytes.max(1));
        let storage = storage.map_err(|error| error.during(format_args!("pinning {bytes} bytes")))?;
        // A queue of its own, so that neither this nor the drop waits for the user's work.
        let guard = Guard::<T>::new(
            &self.queue()?,
            &Region::whole(self, MemoryKind::Buffer, storage, bytes),
            Access::Write,
        )?;
        // SAFETY: the memory is mapped for writing, and zeros are a valid `ClType`.
        unsafe { guard.as_ptr().cast::<T>().write_bytes(0, len) };
        Ok(Pinned(guard))
    }
}

impl<T: ClType> Deref for Pinned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the memory stays mapped for as long as `self`, which alone refers to it.
        unsafe { &*self.0.as_ptr() }
    }
}

impl<T: ClType> DerefMut for Pinned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`.
        unsafe { &mut *self.0.as_ptr() }
    }
}

impl<T: ClType + fmt::Debug> fmt::Debug for Pinned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}
