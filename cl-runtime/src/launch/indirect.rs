//! Memory that a kernel reaches through pointers.
//!
//! Neither the driver nor the ordering between queues can see such memory in the arguments, so the user names
//! it.

use std::fmt;
use std::sync::Arc;

use crate::backend::Kernel;
use crate::backend::ops::*;
use crate::device::allocation::Access;
use crate::device::{Device, Queue};
use crate::error::{Error, Result};
use crate::info::MemoryKind;
use crate::memory::DeviceSlice;
use crate::memory::ordering::Use;
use crate::sync::lock;
use crate::types::ClType;

/// The SVM and USM that a kernel reaches through [`DevicePtr`](crate::DevicePtr)s and not as an argument.
///
/// Declare it as a parameter, `reach: Indirect`; it has no counterpart in C. The driver is told of the listed
/// memory, and other queues, the host and a free wait for the launch as they would for an argument.
#[derive(Default)]
#[must_use]
pub struct Indirect<'a> {
    pub(super) listed: Vec<Use<'a>>,
    any: Vec<MemoryKind>,
}

impl<'a> Indirect<'a> {
    /// Nothing, so far.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds memory that the kernel reads.
    pub fn reads<T: ClType>(mut self, memory: &'a DeviceSlice<T>) -> Self {
        self.listed.push((memory.region(), Access::Read));
        self
    }

    /// Adds memory that the kernel may write.
    pub fn writes<T: ClType>(mut self, memory: &'a mut DeviceSlice<T>) -> Self {
        self.listed.push((memory.region(), Access::Write));
        self
    }

    /// Lets the kernel reach every USM allocation of this kind, without listing them.
    ///
    /// Later uses and frees of any USM wait for the launch. Earlier work on other queues is not waited for.
    pub fn any(mut self, kind: MemoryKind) -> Self {
        self.any.push(kind);
        self
    }

    pub(super) fn check(&self, device: &Device, subject: &dyn Fn() -> String) -> Result<()> {
        if self.listed.iter().any(|(region, _)| region.storage().address().is_none()) {
            return Err(Error::argument(
                subject(),
                "pointers cannot reach an ordinary buffer; use SVM or USM",
            ));
        }
        if self.any.iter().any(|kind| !kind.is_usm()) {
            return Err(Error::argument(
                subject(),
                "`any` is for kinds of USM; list SVM with `reads` or `writes`",
            ));
        }
        self.any.iter().try_for_each(|kind| device.info().require_memory(*kind))
    }

    pub(super) fn apply(all: &[&Self], kernel: &mut Kernel, queue: &Queue) -> Result<()> {
        let allocations =
            || all.iter().flat_map(|indirect| &indirect.listed).map(|(region, _)| &region.allocation);
        let addresses = |is_usm: bool| -> Vec<usize> {
            allocations()
                .filter(|memory| memory.kind.is_usm() == is_usm)
                .filter_map(|memory| memory.storage.address())
                .collect()
        };
        kernel.list_indirect(&addresses(false), &addresses(true))?;
        let any = || all.iter().flat_map(|indirect| &indirect.any);
        for kind in [MemoryKind::UsmHost, MemoryKind::UsmDevice, MemoryKind::UsmShared] {
            // Intel refuses the launch if listed memory lacks the flag for its kind.
            if any().any(|any| *any == kind) || allocations().any(|memory| memory.kind == kind) {
                kernel.allow_indirect(kind)?;
            }
        }
        if any().next().is_some() {
            let mut queues = lock(&queue.device().0.queues_reaching_any_usm);
            queues.retain(|other| !other.is_retired() && !Arc::ptr_eq(other, queue.driver_queue()));
            queues.push(queue.driver_queue().clone());
        }
        Ok(())
    }
}

impl fmt::Debug for Indirect<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Indirect").field("listed", &self.listed.len()).field("any", &self.any).finish()
    }
}
