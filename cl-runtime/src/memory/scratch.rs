//! Temporary device memory that a queue lends out and takes back, so that a warm algorithm allocates nothing.
//!
//! A block is zeroed once, when it is allocated, so it is initialised for good whatever is written to it
//! later. It may be lent again while the device still uses it: its record orders the next use after the last,
//! as for any buffer.
//!
//! A request that no spare block can serve replaces one of them. So the pool never has more blocks than were
//! on loan at one time, and a program that repeats its requests soon stops allocating.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Weak};

use super::slice::DeviceSlice;
use crate::backend::{check_not_forked, is_forked};
use crate::device::allocation::{Pool, Region, checked_size};
use crate::device::{Queue, WatchMode};
use crate::error::Result;
use crate::info::MemoryKind;
use crate::sync::lock;
use crate::types::ClType;

const SMALLEST_BLOCK: usize = 256;

/// Device memory on loan from [`Queue::scratch`]. It is used as a buffer is, and dropping it gives it back.
pub struct Scratch<T> {
    /// The start of a block.
    region: Region,
    pool: Weak<Pool>,
    element: PhantomData<T>,
}

impl Queue {
    /// Lends memory for `len` elements, reusing what earlier loans gave back.
    ///
    /// The elements hold zeros, or whatever an earlier borrower left there, so write them before relying on
    /// them. On a queue that [watches](Self::watch) every launch they have all their bits set, which as
    /// floats is NaN. The loan may be dropped as soon as its last command is queued.
    ///
    /// ```no_run
    /// # let queue = cl_runtime::Device::best()?.queue()?;
    /// for _ in 0..100 {
    ///     let mut counts = queue.scratch::<u32>(4096)?; // allocates only the first time
    ///     queue.fill(&mut counts, 0)?;
    /// }
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Limit`](crate::Error::Limit) if it is larger than the device's largest allocation, and
    /// [`Error::Driver`](crate::Error::Driver) if the device has too little memory left.
    pub fn scratch<T: ClType>(&self, len: usize) -> Result<Scratch<T>> {
        check_not_forked()?;
        let (bytes, pool) = (checked_size::<T>(self.device(), len)?, self.scratch_pool());
        let block = pool.take(bytes).map_or_else(|| self.zeroed_block(bytes), Ok)?;
        // What an earlier borrower's fault has left there is of no concern to this one.
        lock(&block.allocation.usage).suspects = Default::default();
        let region = Region { range: 0..bytes, ..block };
        let mut loan = Scratch { region, pool: Arc::downgrade(pool), element: PhantomData };
        if self.watch_setting().mode() == WatchMode::On {
            self.fill(DeviceSlice::of_mut(&mut loan.region), u8::MAX)?;
        }
        Ok(loan)
    }

    /// Frees the scratch memory that is not on loan. Otherwise the queue keeps it for as long as it lives.
    pub fn release_scratch(&self) {
        if !is_forked() {
            self.scratch_pool().clear();
            self.shadow_pool().clear();
            lock(self.spare_board()).take();
        }
    }

    /// A new block of at least `bytes`. If memory is short, the spare ones make room.
    pub(super) fn zeroed_block(&self, bytes: usize) -> Result<Region> {
        let allocate = |bytes| {
            let block = Region::uninitialised(self.device(), MemoryKind::Buffer, bytes)?;
            self.clear(&block).map(|()| block)
        };
        allocate(with_room_to_grow(bytes, self.device().info().max_mem_alloc_size)).or_else(|_| {
            self.release_scratch();
            self.finish()?;
            allocate(bytes)
        })
    }
}

/// Up to a quarter more than `bytes`, so that a size that creeps up does not allocate each time.
fn with_room_to_grow(bytes: usize, largest: u64) -> usize {
    let step = (bytes.next_power_of_two() / 8).max(SMALLEST_BLOCK);
    (bytes.max(1).next_multiple_of(step) as u64).min(largest) as usize
}

impl<T> Drop for Scratch<T> {
    fn drop(&mut self) {
        if let Some(pool) = self.pool.upgrade().filter(|_| !is_forked()) {
            let allocation = self.region.allocation.clone();
            pool.put_back(Region { range: 0..allocation.bytes, allocation });
        }
    }
}

impl<T> Deref for Scratch<T> {
    type Target = DeviceSlice<T>;

    #[inline]
    fn deref(&self) -> &DeviceSlice<T> {
        DeviceSlice::of(&self.region)
    }
}

impl<T> DerefMut for Scratch<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut DeviceSlice<T> {
        DeviceSlice::of_mut(&mut self.region)
    }
}

impl<T: ClType> fmt::Debug for Scratch<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Scratch").field(&&**self).finish()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::device::Device;

    #[test]
    fn repeated_requests_stop_allocating_and_outgrown_blocks_are_freed() -> Result<()> {
        let queue = Device::best()?.queue()?;
        let round = |scale: usize| -> Result<BTreeSet<u64>> {
            let alone = queue.scratch::<u8>(50 * scale)?.region.allocation.id;
            let together = [queue.scratch::<u32>(scale)?, queue.scratch(100 * scale)?, queue.scratch(0)?];
            Ok(together.iter().map(|loan| loan.region.allocation.id).chain([alone]).collect())
        };
        for scale in [100, 1000, 10_000] {
            round(scale)?;
            let warm = round(scale)?;
            assert_eq!((round(scale)?, round(scale + 1)?), (warm.clone(), warm));
            assert_eq!(lock(&queue.scratch_pool().0).len(), 3);
        }
        queue.release_scratch();
        assert!(lock(&queue.scratch_pool().0).is_empty());
        Ok(())
    }
}
