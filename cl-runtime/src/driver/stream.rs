//! In-order command queues, and events.

use std::collections::VecDeque;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use opencl3::command_queue as cl;
use opencl3::event::{CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS};

use super::{Context, DeviceId, Raw, check};
use crate::error::{Error, Result};
use crate::sync::lock;

/// A pipeline deeper than this waits for a later marker than it needs.
const KEPT_MARKERS: usize = 32;

handle!(QueueHandle, clReleaseCommandQueue);
handle!(Event, clReleaseEvent);

/// A `cl_command_queue`. The buffers that it used keep it alive, to order later work after it.
pub(crate) struct Stream {
    handle: QueueHandle,
    pub(super) id: DeviceId,
    is_retired: AtomicBool,
    /// The latest markers that other streams have waited for, by their numbers.
    markers: Mutex<VecDeque<(u64, Arc<Event>)>>,
    next_marker: AtomicU64,
}

/// How much of a stream's work to wait for. Waiting for more than is needed would serialise a pipeline.
#[derive(Clone)]
pub(crate) enum Point {
    /// All that it has been given by the time of the wait.
    Tail,
    /// All that came before the marker of this number, which may not exist yet. A launch has no event.
    BeforeMarker(u64),
    Command(Arc<Event>),
}

impl Stream {
    fn own(context: &Context, raw: Raw) -> Self {
        Self {
            handle: QueueHandle(raw),
            id: context.id,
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

    /// Finishes a stream that will get no more work, so that nothing needs to wait for it again.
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
    pub fn now(&self) -> Point {
        Point::BeforeMarker(self.next_marker.load(Ordering::SeqCst))
    }

    fn event_at(&self, point: &Point) -> Result<Arc<Event>> {
        let earliest = match point {
            Point::Command(event) => return Ok(event.clone()),
            Point::BeforeMarker(number) => *number,
            Point::Tail => u64::MAX,
        };
        let mut markers = lock(&self.markers);
        if let Some((_, marker)) = markers.iter().find(|(number, _)| *number >= earliest) {
            return Ok(marker.clone());
        }
        // Numbered before it is enqueued, so that `now` never names a marker that is ahead of a command.
        let number = self.next_marker.fetch_add(1, Ordering::SeqCst);
        let marker = Arc::new(self.marker()?);
        if markers.len() == KEPT_MARKERS {
            markers.pop_front();
        }
        markers.push_back((number, marker.clone()));
        Ok(marker)
    }

    /// Makes later commands here wait until `other` has reached `point`.
    pub fn follow(&self, other: &Stream, point: &Point) -> Result<()> {
        if std::ptr::eq(self, other) || other.is_retired() {
            return Ok(());
        }
        let event = other.event_at(point)?;
        // A queue that was never flushed may never start, and the wait would not end.
        other.flush()?;
        call!(clEnqueueBarrierWithWaitList(self.raw(), 1, &raw const event.0, null_mut()))
    }
}

impl Event {
    pub(super) fn of(enqueue: impl FnOnce(*mut Raw) -> Result<()>) -> Result<Self> {
        let mut raw = null_mut();
        enqueue(&raw mut raw).map(|()| Self(raw))
    }

    pub fn wait(&self) -> Result<()> {
        call!(clWaitForEvents(1, &raw const self.0))
    }

    pub fn is_complete(&self) -> Result<bool> {
        let status = query!(i32, clGetEventInfo(self.0, CL_EVENT_COMMAND_EXECUTION_STATUS))?;
        check("a command on the device", status.min(0)).map(|()| status == CL_COMPLETE)
    }

    /// When a complete command of a profiling stream started and ended, in the device's nanoseconds.
    pub fn times(&self) -> Result<(u64, u64)> {
        let time = |name| query!(u64, clGetEventProfilingInfo(self.0, name));
        Ok((
            time(opencl3::event::CL_PROFILING_COMMAND_START)?,
            time(opencl3::event::CL_PROFILING_COMMAND_END)?,
        ))
    }
}
