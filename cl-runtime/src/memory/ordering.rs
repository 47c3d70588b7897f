//! Makes `&` and `&mut` mean on the device what they mean in Rust.
//!
//! Each allocation records the queue that last wrote it and those that read it since. A command on another
//! queue is made to wait for them; on one queue, nothing is added.
//!
//! It also records the launches whose faults would spoil it, which pass from what a command uses to what it
//! writes.

use std::sync::{Arc, MutexGuard};

use smallvec::SmallVec;

use crate::backend::check_not_forked;
use crate::backend::ops::*;
use crate::device::Queue;
use crate::device::allocation::{Access, Allocation, Region, Usage};
use crate::error::{Error, Result};
use crate::queueing::{LoggedLaunch, QueuePosition};
use crate::sync::lock;

/// Up to this many regions, a command allocates nothing.
pub(crate) const INLINE_USES: usize = 32;

/// Memory that a command touches, and how.
pub(crate) type Use<'a> = (&'a Region, Access);

/// What the records must know of a command that has been enqueued.
pub(crate) struct Enqueued<'q> {
    pub end: QueuePosition,
    /// Present for a kernel that can fault or print.
    pub launch: Option<LoggedLaunch<'q>>,
    /// Whether it writes every byte of an allocation, so that no earlier fault shows there any more.
    pub replaces_contents: bool,
}

/// Runs `enqueue` with its command ordered after the earlier ones that conflict with `uses`.
///
/// The records stay locked until the command is in its queue, so that no other thread's marker can miss it.
/// They are locked in the order of their addresses, so that two threads cannot wait for each other.
#[inline]
pub(crate) fn ordered<'a, 'q, T>(
    queue: &Queue,
    uses: &mut [Use<'a>],
    enqueue: impl FnOnce() -> Result<(T, Enqueued<'q>)>,
) -> Result<T> {
    // An empty region of an object touches nothing, so it sorts last and is left out. One of SVM or USM
    // counts, since the driver holds its pointer until the command ends, and a free must wait for that.
    let is_idle = |region: &Region| region.range.is_empty() && region.storage().address().is_none();
    uses.sort_unstable_by_key(|(region, _)| (is_idle(region), Arc::as_ptr(&region.allocation)));
    let sorted = &uses[..uses.iter().filter(|(region, _)| !is_idle(region)).count()];
    let mut guards = SmallVec::<[MutexGuard<'a, Usage>; INLINE_USES]>::new();
    let by_allocation = sorted.chunk_by(|a, b| Arc::ptr_eq(&a.0.allocation, &b.0.allocation));
    for same in by_allocation.clone() {
        let usage = admit(queue, &same[0].0.allocation, same)?;
        if usage.mappings.iter().any(|mapping| mapping.conflicts_with(strongest_access(same))) {
            let problem = "another part of the same buffer is mapped on the host; drop that guard first";
            return Err(Error::argument("a buffer", problem));
        }
        guards.push(usage);
    }
    let (outcome, command) = enqueue()?;
    guards.iter_mut().for_each(|usage| usage.set_end(queue.driver_queue(), command.end.clone()));
    if command.launch.is_some() || guards.iter().any(|usage| !usage.suspects.is_empty()) {
        pass_on_suspects(queue, &command, guards.iter_mut().zip(by_allocation.map(strongest_access)));
    }
    Ok(outcome)
}

/// Gives all that a command writes the suspects of all that it uses, and the command itself if it can fault.
fn pass_on_suspects<'r, 'a: 'r>(
    queue: &Queue,
    command: &Enqueued<'_>,
    records: impl Iterator<Item = (&'r mut MutexGuard<'a, Usage>, Access)>,
) {
    let (mut read, mut written) = (SmallVec::<[_; INLINE_USES]>::new(), SmallVec::<[_; INLINE_USES]>::new());
    for (usage, access) in records {
        let suspects = &mut usage.suspects;
        if access == Access::Write && command.replaces_contents {
            *suspects = Default::default();
        }
        suspects.settle();
        queue.driver_queue().inherit(suspects);
        if access == Access::Write { written.push(suspects) } else { read.push(suspects) }
    }
    // They are gathered in the first output, and handed to the others from there.
    let Some((first, others)) = written.split_first_mut() else { return };
    read.iter().chain(others.iter()).for_each(|source| first.inherit(source));
    command.launch.iter().for_each(|launch| first.add_launch(launch));
    others.iter_mut().for_each(|other| other.inherit(first));
}

/// Locks an allocation's record, and makes `queue` wait for whatever conflicts with these uses of it.
#[inline]
pub(super) fn admit<'a>(
    queue: &Queue,
    allocation: &'a Allocation,
    uses: &[Use<'_>],
) -> Result<MutexGuard<'a, Usage>> {
    check_not_forked()?;
    let (mut usage, queue) = (lock(&allocation.usage), queue.driver_queue());
    if !usage.mappings.is_empty() {
        for (region, access) in uses {
            usage.end_forgotten_mappings(&allocation.storage, &region.range, *access, queue)?;
        }
    }
    if allocation.kind.is_usm() {
        for other in lock(&allocation.device.0.queues_reaching_any_usm).iter() {
            queue.follow(other, &QueuePosition::End)?;
            usage.suspects.inherit(&other.unexamined_launches());
        }
    }
    usage.admit(queue, strongest_access(uses))?;
    Ok(usage)
}

#[inline]
fn strongest_access(uses: &[Use<'_>]) -> Access {
    uses.iter().map(|(_, access)| *access).max().unwrap_or(Access::Read)
}
