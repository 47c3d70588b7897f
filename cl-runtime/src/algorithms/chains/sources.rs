//! Where chains start: memory, and ranges of numbers.

use std::ops::Range;

use cl_runtime::prelude::*;
use cl_runtime::{Result, Scratch, View, ViewMut};

use super::chain::{Chain, Facts};
use crate::algorithms::kernels::pieces::elements;
use crate::algorithms::runner::Runner;

pub struct Elements<'a, T>(pub Queue, pub &'a DeviceSlice<T>);

impl<T: ClType> Chain for Elements<'_, T> {
    type Item = T;

    fn facts(&self) -> Facts<'_> {
        Facts::of_source(&self.0)
    }

    fn length(&mut self, _: &Runner) -> Result<usize> {
        Ok(self.1.len())
    }

    fn numbered(&mut self, _: &Runner) -> Result<(usize, DeviceFn<'_, impl FnMut(usize) -> T>)> {
        Ok((self.1.len(), elements(self.1)))
    }
}

pub struct ElementsMut<'a, T>(pub Queue, pub &'a mut DeviceSlice<T>);

impl<'a, T: ClType> Chain for ElementsMut<'a, T> {
    type Item = &'a mut T;

    fn facts(&self) -> Facts<'_> {
        Facts { lends_items: true, ..Facts::of_source(&self.0) }
    }

    fn length(&mut self, _: &Runner) -> Result<usize> {
        Ok(self.1.len())
    }

    fn numbered(&mut self, _: &Runner) -> Result<(usize, DeviceFn<'_, impl FnMut(usize) -> &'a mut T>)> {
        let (len, memory) = (self.1.len(), &mut *self.1);
        // SAFETY: the index is below the length, and a launch gives each index to one work-item.
        Ok((len, device_fn!(move |index: usize| unsafe { &mut *memory.as_mut_ptr().add(index) })))
    }
}

pub struct Indices(pub Queue, pub Range<usize>);

impl Chain for Indices {
    type Item = usize;

    fn facts(&self) -> Facts<'_> {
        Facts::of_source(&self.0)
    }

    fn length(&mut self, _: &Runner) -> Result<usize> {
        Ok(self.1.len())
    }

    fn numbered(&mut self, _: &Runner) -> Result<(usize, DeviceFn<'_, impl FnMut(usize) -> usize>)> {
        let start = self.1.start;
        Ok((self.1.len(), device_fn!(move |index: usize| start + index)))
    }
}

/// What [`zip`](cl_runtime::algorithms::DeviceIterator::zip) takes: another chain, or a reference to device
/// memory.
///
/// A shared reference gives its elements by value, as `iter` does, and a mutable one is like `iter_mut`.
pub trait IntoDeviceIterator {
    /// What it gives.
    type Item;

    #[doc(hidden)]
    fn into_chain(self, queue: Queue) -> impl Chain<Item = Self::Item>;
}

impl<C: Chain> IntoDeviceIterator for C {
    type Item = C::Item;

    fn into_chain(self, _: Queue) -> impl Chain<Item = C::Item> {
        self
    }
}

macro_rules! memory {
    (shared: $($shared:ty),*; mutable: $($mutable:ty),*) => {
        $(impl<T: ClType> IntoDeviceIterator for &$shared {
            type Item = T;

            fn into_chain(self, queue: Queue) -> impl Chain<Item = T> {
                Elements::<T>(queue, self)
            }
        })*

        $(impl<'a, T: ClType> IntoDeviceIterator for &'a mut $mutable {
            type Item = &'a mut T;

            fn into_chain(self, queue: Queue) -> impl Chain<Item = &'a mut T> {
                ElementsMut::<T>(queue, self)
            }
        })*
    };
}

memory! {
    shared: DeviceSlice<T>, Buffer<T>, Scratch<T>, ViewMut<'_, T>, View<'_, T>;
    mutable: DeviceSlice<T>, Buffer<T>, Scratch<T>, ViewMut<'_, T>
}
