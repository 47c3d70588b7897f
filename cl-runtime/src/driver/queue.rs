//! In-order command queues, and how one waits for another.
//!
//! A launch makes no event, because events are slow. To wait for a launch, another queue has a numbered marker put
//! behind it, and later waits for the same launch share that marker.

use std::collections::VecDeque;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use opencl3::command_queue as cl;

use super::context::Context;
use super::event::{Event, QueueHandle};
use super::fork::check_not_forked;
use super::launch_set::LaunchSet;
use super::loader::Raw;
use super::log::{LogTurn, show};
use super::overdue::Overdue;
use super::probes::{Probes, Purpose, Watch};
use super::suspects::Suspects;
use crate::error::{Error, Result};
use crate::info::DriverQuirks;
use crate::source::Messages;
use crate::sync::lock;

/// How many markers a queue remembers. A wait for an older one uses the oldest that is left, which is safe but longer.
const KEPT_MARKERS: usize = 32;

/// The queues that may still have work, for the wait at exit.
static OPEN: Mutex<Vec<Weak<DriverQueue>>> = Mutex::new(Vec::new());

/// A `cl_command_queue`. The buffers that it used keep it alive, to order later work after it.
pub(crate) struct DriverQueue {
    handle: Arc<QueueHandle>,
    pub quirks: DriverQuirks,
    /// Its owner has finished it and let it go, so it will never have work again.
    is_retired: AtomicBool,
    /// The latest markers that other queues have waited for, by their numbers.
    markers: Mutex<VecDeque<(u64, Arc<Event>)>>,
    next_marker: AtomicU64,
    watch: Watch,
    overdue: Overdue,
}

/// How much of a queue's work to wait for. Waiting for more than is needed would serialise a pipeline.
#[derive(Clone)]
pub(crate) enum QueuePosition {
    /// All that it has been given by the time of the wait.
    End,
    /// All that came before the marker of this number, which may not exist yet. A launch has no event.
    BeforeMarker(u64),
    /// One command, and so all that came before it.
    Command(Arc<Event>),
}

impl DriverQueue {
    fn own(context: &Context, raw: Raw) -> Arc<Self> {
        let queue = Arc::new(Self {
            handle: Arc::new(QueueHandle::own(raw)),
            quirks: context.quirks,
            is_retired: AtomicBool::new(false),
            markers: Mutex::default(),
            next_marker: AtomicU64::new(0),
            watch: Watch::default(),
            overdue: Overdue::default(),
        });
        let mut open = lock(&OPEN);
        open.retain(|other| other.strong_count() > 0);
        open.push(Arc::downgrade(&queue));
        queue
    }

    /// Every queue of the process that is not retired.
    #[cfg(unix)]
    pub fn all_open() -> Vec<Arc<Self>> {
        lock(&OPEN).iter().filter_map(Weak::upgrade).collect()
    }

    pub fn new(context: &Context, profiles: bool) -> Result<Arc<Self>> {
        let properties = if profiles { cl::CL_QUEUE_PROFILING_ENABLE } else { 0 };
        create!(clCreateCommandQueue(context.raw(), context.id.device, properties))
            .map(|raw| Self::own(context, raw))
    }

    /// # Safety
    ///
    /// `raw` must be a valid `cl_command_queue`.
    pub unsafe fn retain(context: &Context, raw: Raw) -> Result<Arc<Self>> {
        let owner = |name| query!(usize, clGetCommandQueueInfo(raw, name)).map(|handle| handle as Raw);
        let properties = query!(u64, clGetCommandQueueInfo(raw, cl::CL_QUEUE_PROPERTIES))?;
        if owner(cl::CL_QUEUE_CONTEXT)? != context.raw() || owner(cl::CL_QUEUE_DEVICE)? != context.id.device {
            return Err(Error::argument("the raw queue", "it belongs to another context or device"));
        }
        if properties & cl::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0 {
            return Err(Error::argument(
                "the raw queue",
                "it runs commands out of order; it must be in-order",
            ));
        }
        call!(clRetainCommandQueue(raw)).map(|()| Self::own(context, raw))
    }

    #[inline]
    pub fn raw(&self) -> Raw {
        self.handle.raw()
    }

    pub fn flush(&self) -> Result<()> {
        call!(clFlush(self.raw()))
    }

    pub fn finish(&self) -> Result<()> {
        self.check_not_overdue()?;
        call!(clFinish(self.raw()))
    }

    /// Gives up with `error` after `patience`. So then does whatever would wait for this queue, until its work ends.
    pub fn finish_within(self: &Arc<Self>, patience: Duration, error: impl FnOnce() -> Error) -> Result<()> {
        let queue = self.clone();
        self.overdue.wait(move || queue.finish(), patience, error)
    }

    #[inline]
    pub fn check_not_overdue(&self) -> Result<()> {
        self.overdue.check()
    }

    /// Hold it while enqueueing a kernel that can fault or print.
    #[inline]
    pub fn log_turn(&self, context: &Context, writer: &Arc<Messages>) -> Result<LogTurn<'_>> {
        Ok(self.watch.log(context, &self.handle)?.turn_of(writer))
    }

    /// Call before a wait that the user asked for, and collect them after it.
    pub fn probes(&self, purpose: Purpose, is_transfer: bool) -> Result<Probes> {
        check_not_forked()?;
        self.check_not_overdue()?;
        self.watch.probes(purpose, is_transfer)
    }

    /// Has waits here return the faults that spoil some memory which a command of this queue uses.
    #[inline]
    pub fn inherit(&self, used: &Suspects) {
        self.watch.inherit(used);
    }

    /// The launches whose outcome is not known yet.
    pub fn unexamined_launches(&self) -> Suspects {
        let mut suspects = Suspects::default();
        if let Some(log) = self.watch.log_if_any().filter(|log| log.examined() < log.launched()) {
            suspects.add_launches(log, LaunchSet::span(log.examined() + 1..=log.launched()));
        }
        suspects.unknown.retain(|(_, launches)| !launches.is_empty());
        suspects
    }

    /// Waits for all the work, keeps its faults for whoever is due to hear of them, and gives its prints.
    pub fn drain(&self) -> Result<String> {
        self.finish()?;
        self.watch.log_if_any().map_or(Ok(String::new()), |log| log.examine_all())
    }

    /// Waits for all the work, and keeps its faults from ever being returned or reported.
    pub fn dismiss_faults(&self) -> Result<()> {
        show(&self.drain()?);
        self.watch.log_if_any().inspect(|log| log.ledger.dismiss_all());
        Ok(())
    }

    /// Has each item of later launches fault after this many turns of its watched loops. 0 sets no limit.
    pub fn limit_turns(&self, context: &Context, most_turns: u64) -> Result<()> {
        show(&self.drain()?);
        self.watch.log(context, &self.handle)?.limit_turns(most_turns)
    }

    /// Enqueues a command that has an event.
    pub(super) fn command(&self, enqueue: impl FnOnce(*mut Raw) -> Result<()>) -> Result<Event> {
        // USM's functions do not go through the loader, which checks this for all the others.
        check_not_forked()?;
        self.check_not_overdue()?;
        Event::of(&self.handle, enqueue)
    }

    /// Finishes a queue that will get no more work, so that nothing needs to wait for it again.
    pub fn retire(&self) -> Result<()> {
        let printed = self.drain()?;
        self.is_retired.store(true, Ordering::Release);
        lock(&OPEN).retain(|other| !std::ptr::eq(other.as_ptr(), self));
        self.watch.log_if_any().inspect(|log| log.retire());
        show(&printed);
        Ok(())
    }

    pub fn is_retired(&self) -> bool {
        self.is_retired.load(Ordering::Acquire)
    }

    pub fn marker(&self) -> Result<Event> {
        self.command(|event| call!(clEnqueueMarkerWithWaitList(self.raw(), 0, null(), event)))
    }

    /// The end of the commands whose enqueues have returned.
    #[inline]
    pub fn now(&self) -> QueuePosition {
        QueuePosition::BeforeMarker(self.next_marker.load(Ordering::SeqCst))
    }

    fn event_at(&self, position: &QueuePosition) -> Result<Arc<Event>> {
        let earliest = match position {
            QueuePosition::Command(event) => return Ok(event.clone()),
            QueuePosition::BeforeMarker(number) => *number,
            QueuePosition::End => u64::MAX,
        };
        let mut markers = lock(&self.markers);
        if let Some((_, marker)) = markers.iter().find(|(number, _)| *number >= earliest) {
            return Ok(marker.clone());
        }
        // The number is taken before the marker is enqueued. So a launch that then calls `now` gets a higher
        // number, and is never taken to be covered by a marker that went into the queue before it.
        let number = self.next_marker.fetch_add(1, Ordering::SeqCst);
        let marker = Arc::new(self.marker()?);
        if markers.len() == KEPT_MARKERS {
            markers.pop_front();
        }
        markers.push_back((number, marker.clone()));
        Ok(marker)
    }

    /// Makes later commands here wait until `other` has reached `position`.
    pub fn follow(&self, other: &DriverQueue, position: &QueuePosition) -> Result<()> {
        if std::ptr::eq(self, other) || other.is_retired() {
            return Ok(());
        }
        other.check_not_overdue()?;
        // A probe that was started only by the wait which needs it would stand behind the other queue's later work.
        if let Some(log) = other.watch.log_if_any() {
            log.probe(log.launched())?;
        }
        let event = other.event_at(position)?;
        // A queue that was never flushed may never start, and the wait would not end.
        other.flush()?;
        call!(clEnqueueBarrierWithWaitList(self.raw(), 1, [event.raw()].as_ptr(), null_mut()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::driver::discovery::discover;

    #[test]
    fn an_event_keeps_its_queue_and_nothing_else_does() -> Result<()> {
        let (id, info) = &discover()?[0];
        let context = Context::new(*id, info)?;
        let queue = DriverQueue::new(&context, false)?;
        let handle = Arc::downgrade(&queue.handle);
        // A marker that the queue itself holds, too.
        let event = queue.event_at(&QueuePosition::End)?;
        queue.retire()?;
        drop(queue);
        assert!(handle.upgrade().is_some() && event.is_complete()?);
        drop(event);
        assert!(handle.upgrade().is_none());
        Ok(())
    }
}
