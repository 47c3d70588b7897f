//! A context, used for one device even if it was imported with several.

use std::ptr::null_mut;

use cl3::context::CL_CONTEXT_PLATFORM;

use super::loader::{DeviceId, Raw};
use super::usm::Usm;
use crate::error::Result;
use crate::info::{DeviceInfo, Quirks};

handle!(ContextHandle, clReleaseContext);

pub(crate) struct Context {
    handle: ContextHandle,
    pub(super) id: DeviceId,
    pub(super) quirks: Quirks,
    pub(super) usm: Option<Usm>,
}

impl Context {
    pub fn new(id: DeviceId, info: &DeviceInfo) -> Result<Self> {
        let properties = [CL_CONTEXT_PLATFORM, id.platform as isize, 0];
        let raw = create!(clCreateContext(properties.as_ptr(), 1, &raw const id.device, None, null_mut()))?;
        if info.quirks().needs_one_call_at_a_time {
            // Never destroyed: that would close the pool that Oclgrind keeps for whichever thread did so.
            call!(clRetainContext(raw))?;
        }
        Ok(Self::own(raw, id, info))
    }

    /// # Safety
    ///
    /// `raw` must be a valid `cl_context` that holds the device.
    pub unsafe fn retain(raw: Raw, id: DeviceId, info: &DeviceInfo) -> Result<Self> {
        call!(clRetainContext(raw))?;
        Ok(Self::own(raw, id, info))
    }

    fn own(raw: Raw, id: DeviceId, info: &DeviceInfo) -> Self {
        Self { handle: ContextHandle(raw), id, quirks: info.quirks(), usm: Usm::load(id, info) }
    }

    pub fn raw(&self) -> Raw {
        self.handle.0
    }
}
