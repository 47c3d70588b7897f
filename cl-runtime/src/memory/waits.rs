//! The end of a copy to or from the host, or of a mapping: it returns the faults that concern that memory.

use std::sync::{Arc, Weak};

use crate::device::Queue;
use crate::device::allocation::{Access, Allocation, Region};
use crate::error::Result;
use crate::queueing::{Probes, Purpose, Suspects};
use crate::sync::lock;

/// Start it after the command is enqueued, and collect it after the command has ended.
#[must_use]
pub(super) struct FaultCheck {
    probes: Probes,
    /// Present if the host reads all of a suspect allocation. A read of a part says nothing to whoever reads
    /// the rest.
    read_in_full: Option<Weak<Allocation>>,
}

impl FaultCheck {
    /// `access` is what the host does to the memory. `is_transfer` says that the caller does not wait at
    /// once.
    pub fn start(queue: &Queue, region: &Region, access: Access, is_transfer: bool) -> Result<Self> {
        crate::backend::check_not_forked()?;
        let suspects = match region.range.is_empty() {
            true => Suspects::default(),
            false => lock(&region.allocation.usage).suspects.clone(),
        };
        let purpose = if access == Access::Read { Purpose::Read(suspects) } else { Purpose::Write(suspects) };
        let probes = queue.driver_queue().probes(purpose, is_transfer)?;
        let is_read_in_full = probes.reads_suspect_memory() && region.is_whole();
        Ok(Self { probes, read_in_full: is_read_in_full.then(|| Arc::downgrade(&region.allocation)) })
    }

    pub fn is_done(&self) -> bool {
        self.probes.are_done()
    }

    pub fn collect(&self) -> Result<()> {
        let outcome = self.probes.collect();
        if let Some(allocation) = self.read_in_full.as_ref().and_then(Weak::upgrade) {
            self.probes.acquit(&mut lock(&allocation.usage).suspects);
        }
        outcome
    }
}
