//! The functions of `cl_intel_unified_shared_memory`.
//!
//! The loader exports none of them, so `opencl3`'s wrappers cannot work; each platform gives its own.

use std::ffi::{CStr, c_void};

use super::loader::{DeviceId, Raw};
use crate::info::DeviceInfo;

const EXTENSION: &str = "cl_intel_unified_shared_memory";
pub(super) const HOST_CAPABILITIES: u32 = 0x4190;
pub(super) const DEVICE_CAPABILITIES: u32 = 0x4191;
pub(super) const SHARED_CAPABILITIES: u32 = 0x4192;
pub(super) const ACCESS: u64 = 1;

type DeviceAlloc = unsafe extern "system" fn(Raw, Raw, *const u64, usize, u32, *mut i32) -> *mut c_void;

#[derive(Clone, Copy)]
pub(crate) struct Usm {
    pub(super) host_alloc: unsafe extern "system" fn(Raw, *const u64, usize, u32, *mut i32) -> *mut c_void,
    pub(super) device_alloc: DeviceAlloc,
    pub(super) shared_alloc: DeviceAlloc,
    pub(super) free: unsafe extern "system" fn(Raw, *mut c_void) -> i32,
    pub(super) set_argument: unsafe extern "system" fn(Raw, u32, *const c_void) -> i32,
    pub(super) copy: unsafe extern "system" fn(
        Raw,
        u32,
        *mut c_void,
        *const c_void,
        usize,
        u32,
        *const Raw,
        *mut Raw,
    ) -> i32,
    pub(super) fill: unsafe extern "system" fn(
        Raw,
        *mut c_void,
        *const c_void,
        usize,
        usize,
        u32,
        *const Raw,
        *mut Raw,
    ) -> i32,
}

impl Usm {
    pub(super) fn load(id: DeviceId, info: &DeviceInfo) -> Option<Self> {
        if !info.has_extension(EXTENSION) {
            return None;
        }
        // SAFETY: each field has the signature that the extension gives the function of that name.
        unsafe {
            Some(Self {
                host_alloc: function(id, c"clHostMemAllocINTEL")?,
                device_alloc: function(id, c"clDeviceMemAllocINTEL")?,
                shared_alloc: function(id, c"clSharedMemAllocINTEL")?,
                // The blocking free crashes PoCL 7 when other threads are using their queues.
                free: function(id, c"clMemFreeINTEL")?,
                set_argument: function(id, c"clSetKernelArgMemPointerINTEL")?,
                copy: function(id, c"clEnqueueMemcpyINTEL")?,
                fill: function(id, c"clEnqueueMemFillINTEL")?,
            })
        }
    }
}

/// # Safety
///
/// `F` must be the function pointer type of `name`.
unsafe fn function<F>(id: DeviceId, name: &CStr) -> Option<F> {
    let address = invoke!(clGetExtensionFunctionAddressForPlatform(id.platform, name.as_ptr())).ok()?;
    // SAFETY: the address is that function's, and the caller gives its type.
    (!address.is_null()).then(|| unsafe { std::mem::transmute_copy(&address) })
}
