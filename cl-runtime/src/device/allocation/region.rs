//! One allocation on a device, and ranges of it.
//!
//! Buffers, views and mapping guards all hold a [`Region`], so the memory is freed only when the last of them
//! is gone.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use super::sub_buffers::SubBuffers;
use super::usage::Usage;
use crate::backend::ops::*;
use crate::backend::{Storage, is_forked};
use crate::device::Device;
use crate::error::{Error, Result};
use crate::info::MemoryKind;
use crate::sync::lock;
use crate::types::ClType;

pub(crate) struct Allocation {
    /// No other allocation of the process ever has it.
    pub id: u64,
    /// Declared before the storage, so that they are released before it.
    sub_buffers: Mutex<SubBuffers>,
    pub storage: Storage,
    pub kind: MemoryKind,
    pub bytes: usize,
    pub(crate) usage: Mutex<Usage>,
    pub device: Device,
}

/// A range of bytes in an allocation.
#[derive(Clone)]
pub(crate) struct Region {
    pub allocation: Arc<Allocation>,
    pub range: Range<usize>,
}

impl Region {
    pub(crate) fn whole(device: &Device, kind: MemoryKind, storage: Storage, bytes: usize) -> Self {
        static ALLOCATIONS: AtomicU64 = AtomicU64::new(0);
        let id = ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        let allocation = Allocation {
            id,
            sub_buffers: Mutex::default(),
            storage,
            kind,
            bytes,
            usage: Mutex::default(),
            device: device.clone(),
        };
        Self { allocation: Arc::new(allocation), range: 0..bytes }
    }

    /// A new allocation, which the caller must fill before anything reads it.
    pub fn uninitialised(device: &Device, kind: MemoryKind, bytes: usize) -> Result<Self> {
        // OpenCL has no empty allocations.
        let storage = device.context()?.allocate(kind, bytes.max(1));
        let storage = storage.map_err(|error| error.during(format_args!("allocating {bytes} bytes")))?;
        Ok(Self::whole(device, kind, storage, bytes))
    }

    #[inline]
    pub fn storage(&self) -> &Storage {
        &self.allocation.storage
    }

    /// The range as a sub-buffer of its storage, which has no address. Call only inside `ordered`, and hold
    /// the result until the command is enqueued.
    pub fn sub_buffer(&self) -> Result<Arc<Storage>> {
        let (whole, quirks) = (self.storage(), self.allocation.device.info().driver_quirks());
        if quirks.crashes_on_kept_sub_buffers {
            return whole.sub_buffer(self.range.clone()).map(Arc::new);
        }
        let mut kept = lock(&self.allocation.sub_buffers);
        if quirks.frees_own_sub_buffers_early {
            kept.cover(whole, self.allocation.bytes)?;
        }
        kept.get(whole, &self.range)
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.range.len() == self.allocation.bytes
    }

    /// Whether the two have a byte in common.
    pub fn overlaps(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.allocation, &other.allocation)
            && self.range.start.max(other.range.start) < self.range.end.min(other.range.end)
    }

    pub fn check_device(&self, device: &Device, subject: impl FnOnce() -> String) -> Result<()> {
        let owner = &self.allocation.device;
        if owner == device {
            return Ok(());
        }
        Err(Error::argument(
            subject(),
            format_args!("it belongs to another device: {owner}, not this queue's {device}"),
        ))
    }
}

/// The bytes of `len` elements, if the device can allocate them.
pub(crate) fn checked_size<T: ClType>(device: &Device, len: usize) -> Result<usize> {
    let info = device.info();
    let subject = || format!("memory for {len} of `{}`", T::layout());
    if size_of::<T>() == 0 {
        return Err(Error::argument(subject(), "the type has no bytes"));
    }
    let bytes =
        len.checked_mul(size_of::<T>()).ok_or_else(|| Error::argument(subject(), "its size overflows"))?;
    let largest = info.max_mem_alloc_size.min(isize::MAX as u64);
    Error::check_limit(bytes as u64, ("the device's max_mem_alloc_size", largest), || {
        format!("{}, in bytes,", subject())
    })?;
    check_alignment::<T>(device).map(|()| bytes)
}

pub(crate) fn check_alignment<T: ClType>(device: &Device) -> Result<()> {
    // Every device aligns to its widest vector, and SVM and USM to no more.
    let allowed = device.info().buffer_alignment.min(128) as u64;
    Error::check_limit(T::CL_ALIGN as u64, ("the alignment of device memory", allowed), || {
        format!("the alignment of `{}`", T::layout())
    })
}

impl Allocation {
    fn release(&mut self) -> Result<()> {
        let mut usage = lock(&self.usage);
        usage.unmap_forgotten(&self.storage)?;
        // The driver keeps an object until its commands are done; a pointer has no such guard.
        if self.storage.address().is_none() {
            return Ok(());
        }
        // A kernel that may reach any USM is in no allocation's record.
        let unlisted = if self.kind.is_usm() {
            lock(&self.device.0.queues_reaching_any_usm).clone()
        } else {
            Vec::new()
        };
        usage
            .queues()
            .chain(&unlisted)
            .filter(|queue| !queue.is_retired())
            .try_for_each(|queue| queue.finish())?;
        // SAFETY: every queue that used the memory has finished, and this was the last reference to it.
        unsafe { self.device.context()?.free(&self.storage) }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if !is_forked()
            && let Err(error) = self.release()
        {
            tracing::warn!(%error, bytes = self.bytes, "device memory may still be in use, so it is leaked");
        }
    }
}
