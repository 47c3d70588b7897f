//! Events: the handle by which one command is waited for and timed.
//!
//! Each keeps its command queue alive. ROCm reaches the queue through the event, and does not retain it.

use std::ptr::null_mut;
use std::sync::Arc;

use opencl3::event::{CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS};

use super::loader::Raw;
use super::status::check;
use crate::backend::interface::Outcome;
use crate::error::Result;

handle!(EventHandle, clReleaseEvent);
handle!(QueueHandle, clReleaseCommandQueue);

pub(crate) struct Event {
    handle: EventHandle,
    /// Declared last, so that it is released last.
    _queue: Arc<QueueHandle>,
}

impl QueueHandle {
    pub(super) fn own(raw: Raw) -> Self {
        Self(raw)
    }

    #[inline]
    pub(super) fn raw(&self) -> Raw {
        self.0
    }
}

impl Event {
    /// The event of the command that `enqueue` puts on `queue`.
    pub(super) fn of(queue: &Arc<QueueHandle>, enqueue: impl FnOnce(*mut Raw) -> Result<()>) -> Result<Self> {
        let mut raw = null_mut();
        enqueue(&raw mut raw)?;
        Ok(Self { handle: EventHandle(raw), _queue: queue.clone() })
    }

    pub(super) fn raw(&self) -> Raw {
        self.handle.0
    }
}

impl Outcome for Event {
    fn wait(&self) -> Result<()> {
        call!(clWaitForEvents(1, &raw const self.handle.0))
    }

    fn is_complete(&self) -> Result<bool> {
        let status = query!(i32, clGetEventInfo(self.raw(), CL_EVENT_COMMAND_EXECUTION_STATUS))?;
        check("a command on the device", status.min(0)).map(|()| status == CL_COMPLETE)
    }

    fn times(&self) -> Result<(u64, u64)> {
        let time = |name| query!(u64, clGetEventProfilingInfo(self.raw(), name));
        Ok((
            time(opencl3::event::CL_PROFILING_COMMAND_START)?,
            time(opencl3::event::CL_PROFILING_COMMAND_END)?,
        ))
    }
}
