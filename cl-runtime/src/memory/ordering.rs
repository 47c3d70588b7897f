//! Makes `&` and `&mut` mean on the device what they mean in Rust.
//!
//! Each allocation records the queue that last wrote it and those that read it since. A command on another
//! queue is made to wait for them; on one queue, nothing is added.

use std::ops::Range;
use std::sync::{Arc, MutexGuard};

use smallvec::SmallVec;

use super::access::Access;
use super::allocation::{Allocation, Region};
use crate::device::Queue;
use crate::driver::{Point, Storage, Stream};
use crate::error::{Error, Result};
use crate::sync::lock;

/// Up to this many regions, a command allocates nothing.
pub(crate) const INLINE_USES: usize = 32;

pub(crate) type Use<'a> = (&'a Region, Access);

#[derive(Default)]
pub(super) struct Usage {
    writer: Option<User>,
    readers: Vec<User>,
    pub mappings: Vec<Mapping>,
}

struct User {
    stream: Arc<Stream>,
    /// Where its last use ends.
    end: Point,
}

/// A range that the host has mapped. It outlives a guard that is forgotten.
pub(super) struct Mapping {
    pub range: Range<usize>,
    pub access: Access,
    pub host: usize,
    pub stream: Arc<Stream>,
    /// The guards that share it.
    pub guards: usize,
}

impl Usage {
    pub fn streams(&self) -> impl Iterator<Item = &Arc<Stream>> {
        self.writer.iter().chain(&self.readers).map(|user| &user.stream)
    }

    /// Orders the stream's next command after those that it conflicts with, and records it.
    #[inline]
    pub fn admit(&mut self, stream: &Arc<Stream>, access: Access) -> Result<()> {
        let is_own = |user: &User| Arc::ptr_eq(&user.stream, stream);
        // The usual case: no other queue has touched it since this one wrote it.
        if let (Some(writer), []) = (&mut self.writer, &self.readers[..])
            && is_own(writer)
        {
            writer.end = Point::Tail;
            return Ok(());
        }
        self.admit_among_others(stream, access)
    }

    #[inline(never)]
    fn admit_among_others(&mut self, stream: &Arc<Stream>, access: Access) -> Result<()> {
        let is_own = |user: &User| Arc::ptr_eq(&user.stream, stream);
        let (is_writer, is_reader) = (self.writer.iter().any(is_own), self.readers.iter().any(is_own));
        let wait_for = |user: &User| stream.follow(&user.stream, &user.end);
        let newcomer = || User { stream: stream.clone(), end: Point::Tail };
        // A reader has waited for the write, but not for what the writer's queue has read since.
        if !(is_writer || is_reader && access == Access::Read) {
            self.writer.iter().try_for_each(wait_for)?;
        }
        if access == Access::Write {
            self.readers.iter().try_for_each(wait_for)?;
            self.readers.clear();
            if !is_writer {
                self.writer = Some(newcomer());
            }
        } else if !is_writer && !is_reader {
            self.readers.retain(|reader| !reader.stream.is_retired());
            self.readers.push(newcomer());
        }
        self.set_end(stream, Point::Tail);
        Ok(())
    }

    #[inline]
    fn set_end(&mut self, stream: &Arc<Stream>, end: Point) {
        let is_own = |user: &&mut User| Arc::ptr_eq(&user.stream, stream);
        if let Some(user) =
            self.writer.as_mut().filter(is_own).or_else(|| self.readers.iter_mut().find(is_own))
        {
            user.end = end;
        }
    }

    pub fn unmap(&mut self, index: usize, storage: &Storage, stream: &Arc<Stream>) -> Result<()> {
        self.admit(stream, self.mappings[index].access)?;
        // SAFETY: the mapping is of this storage, and its guards are gone.
        unsafe { stream.unmap(storage, self.mappings[index].host) }?;
        self.mappings.swap_remove(index);
        Ok(())
    }

    /// Ends the mappings of an allocation that nothing refers to any more.
    pub fn unmap_forgotten(&mut self, storage: &Storage) -> Result<()> {
        while let Some(stream) = self.mappings.first().map(|mapping| mapping.stream.clone()) {
            self.unmap(0, storage, &stream)?;
            stream.finish()?;
        }
        Ok(())
    }

    /// Deals with the mappings that conflict with a use. Returns whether one of them may still have a guard.
    fn clear_mappings(&mut self, (region, access): Use<'_>, stream: &Arc<Stream>) -> Result<bool> {
        let conflicts = |mapping: &Mapping| mapping.access.max(access) == Access::Write;
        let overlaps = |mapping: &Mapping| {
            mapping.range.start < region.range.end && region.range.start < mapping.range.end
        };
        // The borrow checker allows this use only if the guard of such a mapping was forgotten.
        while let Some(index) =
            self.mappings.iter().position(|mapping| conflicts(mapping) && overlaps(mapping))
        {
            self.unmap(index, region.storage(), stream)?;
        }
        Ok(self.mappings.iter().any(conflicts))
    }
}

/// Runs `enqueue` with its command ordered after the earlier ones that conflict with `uses`. `end` says
/// where that command ends.
///
/// The records stay locked until the command is in its queue, so that no other thread's marker can miss it.
/// They are locked in the order of their addresses, so that two threads cannot wait for each other.
#[inline]
pub(crate) fn ordered<'a, T>(
    queue: &Queue,
    uses: &mut [Use<'a>],
    enqueue: impl FnOnce() -> Result<T>,
    end: impl FnOnce(&T) -> Point,
) -> Result<T> {
    // An empty region of an object touches nothing, so it sorts last and is left out. One of SVM or USM counts,
    // since the driver holds its pointer until the command ends, and a free must wait for that.
    let is_idle = |region: &Region| region.range.is_empty() && region.storage().address().is_none();
    uses.sort_unstable_by_key(|(region, _)| (is_idle(region), Arc::as_ptr(&region.allocation)));
    let sorted = &uses[..uses.iter().filter(|(region, _)| !is_idle(region)).count()];
    let mut guards = SmallVec::<[MutexGuard<'a, Usage>; INLINE_USES]>::new();
    for same in sorted.chunk_by(|a, b| Arc::ptr_eq(&a.0.allocation, &b.0.allocation)) {
        let (usage, is_mapped) = admit(queue, &same[0].0.allocation, same)?;
        if is_mapped {
            let problem = "another part of the same buffer is mapped on the host; drop that guard first";
            return Err(Error::argument("a buffer", problem));
        }
        guards.push(usage);
    }
    let outcome = enqueue()?;
    let end = end(&outcome);
    guards.iter_mut().for_each(|usage| usage.set_end(queue.stream(), end.clone()));
    Ok(outcome)
}

/// Locks an allocation's record and admits its uses. Also says whether a mapping is in their way.
#[inline]
pub(super) fn admit<'a>(
    queue: &Queue,
    allocation: &'a Allocation,
    uses: &[Use<'_>],
) -> Result<(MutexGuard<'a, Usage>, bool)> {
    let (mut usage, stream) = (lock(&allocation.usage), queue.stream());
    let mut is_mapped = false;
    if !usage.mappings.is_empty() {
        // Twice, because a later use may show that a mapping which looked live was forgotten.
        uses.iter().try_for_each(|used| usage.clear_mappings(*used, stream).map(drop))?;
        uses.iter()
            .try_for_each(|used| usage.clear_mappings(*used, stream).map(|is_live| is_mapped |= is_live))?;
    }
    if allocation.kind.is_usm() {
        lock(&allocation.device.0.roaming_streams)
            .iter()
            .try_for_each(|roaming| stream.follow(roaming, &Point::Tail))?;
    }
    let access = uses.iter().map(|(_, access)| *access).max().unwrap_or(Access::Read);
    usage.admit(stream, access).map(|()| (usage, is_mapped))
}
