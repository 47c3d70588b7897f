//! A context of one device.

use std::ptr::null_mut;

use cl3::context::CL_CONTEXT_PLATFORM;

use super::usm::Usm;
use super::{DeviceId, Raw, oclgrind};
use crate::error::Result;
use crate::info::DeviceInfo;

handle!(ContextHandle, clReleaseContext);

pub(crate) struct Context {
    handle: ContextHandle,
    pub(super) id: DeviceId,
    pub(super) usm: Option<Usm>,
}

impl Context {
    pub fn new(id: DeviceId, info: &DeviceInfo) -> Result<Self> {
        let properties = [CL_CONTEXT_PLATFORM, id.platform as isize, 0];
        let raw = create!(clCreateContext(properties.as_ptr(), 1, &raw const id.device, None, null_mut()))?;
        if oclgrind::is(id) {
            // Destroying it would close the pool of whichever thread did so.
            call!(clRetainContext(raw))?;
        }
        Ok(Self { handle: ContextHandle(raw), id, usm: Usm::load(id, info) })
    }

    /// # Safety
    ///
    /// `raw` must be a valid `cl_context` that holds the device.
    pub unsafe fn retain(raw: Raw, id: DeviceId, info: &DeviceInfo) -> Result<Self> {
        call!(clRetainContext(raw))?;
        Ok(Self { handle: ContextHandle(raw), id, usm: Usm::load(id, info) })
    }

    pub fn raw(&self) -> Raw {
        self.handle.0
    }
}
