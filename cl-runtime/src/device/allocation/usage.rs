//! One allocation's record: who wrote it last, who has read it since, and which ranges the host has mapped.
//!
//! Every reader has waited for the writer, and a new writer waits for them all. A queue is listed at most
//! once: the writer's later reads only move the end of its use. Work on one queue is in order already, and
//! waits for nothing.

use std::ops::Range;
use std::sync::Arc;

use super::access::Access;
use super::host_range::HostRange;
use crate::backend::Storage;
use crate::error::Result;
use crate::queueing::{DriverQueue, QueuePosition, Suspects};

#[derive(Default)]
pub(crate) struct Usage {
    writer: Option<User>,
    readers: Vec<User>,
    pub mappings: Vec<HostRange>,
    /// The launches whose faults would spoil the contents.
    pub suspects: Suspects,
}

struct User {
    queue: Arc<DriverQueue>,
    /// Where its last use ends.
    end: QueuePosition,
}

impl Usage {
    pub fn queues(&self) -> impl Iterator<Item = &Arc<DriverQueue>> {
        self.writer.iter().chain(&self.readers).map(|user| &user.queue)
    }

    /// Orders the queue's next command after those that it conflicts with, and records it.
    #[inline]
    pub fn admit(&mut self, queue: &Arc<DriverQueue>, access: Access) -> Result<()> {
        let is_own = |user: &User| Arc::ptr_eq(&user.queue, queue);
        // The usual case: no other queue has touched it since this one wrote it.
        if let (Some(writer), []) = (&mut self.writer, &self.readers[..])
            && is_own(writer)
        {
            writer.end = QueuePosition::End;
            return Ok(());
        }
        self.admit_among_others(queue, access)
    }

    #[inline(never)]
    fn admit_among_others(&mut self, queue: &Arc<DriverQueue>, access: Access) -> Result<()> {
        let is_own = |user: &User| Arc::ptr_eq(&user.queue, queue);
        let (is_writer, is_reader) = (self.writer.iter().any(is_own), self.readers.iter().any(is_own));
        let wait_for = |user: &User| queue.follow(&user.queue, &user.end);
        let newcomer = || User { queue: queue.clone(), end: QueuePosition::End };
        // A reader has waited for the write already. To write, it must also wait for what the writer's queue
        // has read since, which is part of the writer's use.
        let has_waited_for_writer = is_writer || (is_reader && access == Access::Read);
        if !has_waited_for_writer {
            self.writer.iter().try_for_each(wait_for)?;
        }
        if access == Access::Write {
            self.readers.iter().try_for_each(wait_for)?;
            self.readers.clear();
            if !is_writer {
                self.writer = Some(newcomer());
            }
        } else if !is_writer && !is_reader {
            self.readers.retain(|reader| !reader.queue.is_retired());
            self.readers.push(newcomer());
        }
        self.set_end(queue, QueuePosition::End);
        Ok(())
    }

    #[inline]
    pub fn set_end(&mut self, queue: &Arc<DriverQueue>, end: QueuePosition) {
        let is_own = |user: &&mut User| Arc::ptr_eq(&user.queue, queue);
        if let Some(user) =
            self.writer.as_mut().filter(is_own).or_else(|| self.readers.iter_mut().find(is_own))
        {
            user.end = end;
        }
    }

    pub fn unmap(&mut self, index: usize, storage: &Storage, queue: &Arc<DriverQueue>) -> Result<()> {
        self.admit(queue, self.mappings[index].access)?;
        // SAFETY: the mapping is of this storage, and its guards are gone.
        unsafe { self.mappings[index].end(storage, queue) }?;
        self.mappings.swap_remove(index);
        Ok(())
    }

    /// Ends the mappings of an allocation that nothing refers to any more.
    pub fn unmap_forgotten(&mut self, storage: &Storage) -> Result<()> {
        while let Some(queue) = self.mappings.first().map(|mapping| mapping.queue.clone()) {
            self.unmap(0, storage, &queue)?;
            queue.finish()?;
        }
        Ok(())
    }

    /// Ends the mappings that a use of `range` proves to have no guard.
    pub fn end_forgotten_mappings(
        &mut self,
        storage: &Storage,
        range: &Range<usize>,
        access: Access,
        queue: &Arc<DriverQueue>,
    ) -> Result<()> {
        let overlaps =
            |mapping: &HostRange| mapping.range.start < range.end && range.start < mapping.range.end;
        // The borrow checker allows this use only if the guard of such a mapping was forgotten.
        while let Some(index) =
            self.mappings.iter().position(|mapping| mapping.conflicts_with(access) && overlaps(mapping))
        {
            self.unmap(index, storage, queue)?;
        }
        Ok(())
    }
}
