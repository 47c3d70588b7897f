//! Events: the handle by which one command is waited for and timed.

use std::ptr::null_mut;

use opencl3::event::{CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS};

use super::loader::Raw;
use super::status::check;
use crate::error::Result;

handle!(Event, clReleaseEvent);

impl Event {
    pub(super) fn of(enqueue: impl FnOnce(*mut Raw) -> Result<()>) -> Result<Self> {
        let mut raw = null_mut();
        enqueue(&raw mut raw).map(|()| Self(raw))
    }

    pub(super) fn raw(&self) -> Raw {
        self.0
    }

    pub fn wait(&self) -> Result<()> {
        call!(clWaitForEvents(1, &raw const self.0))
    }

    pub fn is_complete(&self) -> Result<bool> {
        let status = query!(i32, clGetEventInfo(self.0, CL_EVENT_COMMAND_EXECUTION_STATUS))?;
        check("a command on the device", status.min(0)).map(|()| status == CL_COMPLETE)
    }

    /// When a complete command of a profiling queue started and ended, in the device's nanoseconds.
    pub fn times(&self) -> Result<(u64, u64)> {
        let time = |name| query!(u64, clGetEventProfilingInfo(self.0, name));
        Ok((
            time(opencl3::event::CL_PROFILING_COMMAND_START)?,
            time(opencl3::event::CL_PROFILING_COMMAND_END)?,
        ))
    }
}
