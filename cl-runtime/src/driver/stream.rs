//! In-order command queues, and events.

use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, Ordering};

use opencl3::command_queue as cl;
use opencl3::event::{CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS};

use super::{Context, DeviceId, Raw, check};
use crate::error::{Error, Result};

handle!(QueueHandle, clReleaseCommandQueue);
handle!(Event, clReleaseEvent);

/// A `cl_command_queue`. The buffers that it used keep it alive, to order later work after it.
pub(crate) struct Stream {
    handle: QueueHandle,
    pub(super) id: DeviceId,
    is_retired: AtomicBool,
}

impl Stream {
    pub fn new(context: &Context, profiles: bool) -> Result<Self> {
        let properties = if profiles { cl::CL_QUEUE_PROFILING_ENABLE } else { 0 };
        let raw = create!(clCreateCommandQueue(context.raw(), context.id.device, properties))?;
        Ok(Self { handle: QueueHandle(raw), id: context.id, is_retired: AtomicBool::new(false) })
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
        call!(clRetainCommandQueue(raw))?;
        Ok(Self { handle: QueueHandle(raw), id: context.id, is_retired: AtomicBool::new(false) })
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

    /// Makes later commands here wait for all that `other` has been given so far.
    pub fn follow(&self, other: &Stream) -> Result<()> {
        if std::ptr::eq(self, other) || other.is_retired() {
            return Ok(());
        }
        let marker = other.marker()?;
        // A queue that was never flushed may never start, and the wait would not end.
        other.flush()?;
        call!(clEnqueueBarrierWithWaitList(self.raw(), 1, &raw const marker.0, null_mut()))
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
