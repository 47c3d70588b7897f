//! The OpenCL loader library, and the plain handles that it gives out.
//!
//! It is opened at the first call and not linked, so a program starts, and can say what to install, without
//! one.

use std::ffi::c_void;

use crate::backend::fork::check_not_forked;
use crate::error::{Error, Result};

/// An OpenCL handle as the C API has it.
pub(crate) type Raw = *mut c_void;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct DeviceId {
    pub(super) platform: Raw,
    pub(super) device: Raw,
}

impl DeviceId {
    pub fn raw(self) -> Raw {
        self.device
    }
}

// SAFETY: platform and device ids name objects that any thread may use.
unsafe impl Send for DeviceId {}
// SAFETY: as for `Send`.
unsafe impl Sync for DeviceId {}

#[inline]
pub(super) fn api() -> Result<&'static cl3::OpenClRuntime> {
    check_not_forked()?;
    cl3::load_library().as_ref().map_err(|error| {
        Error::no_driver(format!(
            "no OpenCL loader library could be opened ({error}); a driver's package brings one"
        ))
    })
}

/// Whether the loader has every function that SVM needs. One for OpenCL 1.2 has none, whatever the device
/// says.
pub(super) fn has_svm_functions() -> bool {
    api().is_ok_and(|api| {
        api.has_clSVMAlloc()
            && api.has_clSVMFree()
            && api.has_clSetKernelArgSVMPointer()
            && api.has_clSetKernelExecInfo()
            && api.has_clEnqueueSVMMemcpy()
            && api.has_clEnqueueSVMMemFill()
            && api.has_clEnqueueSVMMap()
            && api.has_clEnqueueSVMUnmap()
    })
}
