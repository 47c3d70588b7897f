//! In-order command queues, and how one waits for another.
//!
//! A launch makes no event, because events are slow. To wait for a launch, another queue has a numbered marker put
//! behind it, and later waits for the same launch share that marker.

use std::collections::VecDeque;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use opencl3::command_queue as cl;

use super::context::Context;
use super::event::Event;
use super::loader::Raw;
use crate::error::{Error, Result};
use crate::info::Quirks;
use crate::sync::lock;

/// How many markers a queue remembers. A wait for an older one uses the oldest that is left, which is safe but longer.
const KEPT_MARKERS: usize = 32;

handle!(QueueHandle, clReleaseCommandQueue);

/// A `cl_command_queue`. The buffers that it used keep it alive, to order later work after it.
pub(crate) struct DriverQueue {
    handle: QueueHandle,
    pub(super) quirks: Quirks,
    /// Its owner has finished it and let it go, so it will never have work again.
    is_retired: AtomicBool,
    /// The latest markers that other queues have waited for, by their numbers.
    markers: Mutex<VecDeque<(u64, Arc<Event>)>>,
    next_marker: AtomicU64,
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
    fn own(context: &Context, raw: Raw) -> Self {
        Self {
            handle: QueueHandle(raw),
            quirks: context.quirks,
            is_retired: AtomicBool::new(false),
            markers: Mutex::default(),
            next_marker: AtomicU64::new(0),
        }
    }

    pub fn new(context: &Context, profiles: bool) -> Result<Self> {
        let properties = if profiles { cl::CL_QUEUE_PROFILING_ENABLE } else { 0 };
        create!(clCreateCommandQueue(context.raw(), context.id.device, properties))
            .map(|raw| Self::own(context, raw))
    }

    /// # Safety
    ///
    /// `raw` must be a valid `cl_command_queue`.
    pub unsafe fn retain(context: &Context, raw: Raw) -> Result<Self> {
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
        self.handle.0
    }

    pub fn flush(&self) -> Result<()> {
        call!(clFlush(self.raw()))
    }

    pub fn finish(&self) -> Result<()> {
        call!(clFinish(self.raw()))
    }

    /// Finishes a queue that will get no more work, so that nothing needs to wait for it again.
    pub fn retire(&self) -> Result<()> {
        self.finish().map(|()| self.is_retired.store(true, Ordering::Release))
    }

    pub fn is_retired(&self) -> bool {
        self.is_retired.load(Ordering::Acquire)
    }

    pub fn marker(&self) -> Result<Event> {
        Event::of(|event| call!(clEnqueueMarkerWithWaitList(self.raw(), 0, null(), event)))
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
        let event = other.event_at(position)?;
        // A queue that was never flushed may never start, and the wait would not end.
        other.flush()?;
        call!(clEnqueueBarrierWithWaitList(self.raw(), 1, [event.raw()].as_ptr(), null_mut()))
    }
}
