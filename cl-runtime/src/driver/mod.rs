//! Every call into OpenCL, and the drivers' quirks.
//!
//! Calls go through `cl3`'s function table. `opencl3`'s wrappers make an event for every enqueue and panic
//! when a release fails, so they serve only for queries.

use std::ffi::c_void;

use crate::error::{Error, Result};

/// Calls an OpenCL function and gives its return value.
macro_rules! invoke {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::driver::api().and_then(|api| {
            let _turn = $crate::driver::turn();
            api.$function($($argument),*).ok_or_else(|| {
                $crate::driver::failure(stringify!($function), cl3::error_codes::DLOPEN_FUNCTION_NOT_AVAILABLE)
            })
        })
    };
}

/// Calls an OpenCL function that returns a status.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        invoke!($function($($argument),*)).and_then(|status| $crate::driver::check(stringify!($function), status))
    };
}

/// Calls an OpenCL function that returns an object, and takes a place for its status last.
macro_rules! create {
    ($function:ident($($argument:expr),* $(,)?)) => {{
        let mut status = 0;
        invoke!($function($($argument,)* &raw mut status))
            .and_then(|object| $crate::driver::check(stringify!($function), status).map(|()| object))
    }};
}

/// Asks a `clGet..Info` function for one value of a fixed size.
macro_rules! query {
    ($type:ty, $function:ident($($argument:expr),*)) => {{
        let mut value = <$type>::default();
        call!($function($($argument,)* size_of::<$type>(), (&raw mut value).cast(), std::ptr::null_mut()))
            .map(|()| value)
    }};
}

/// Declares the owner of one reference to an OpenCL object.
macro_rules! handle {
    ($name:ident, $release:ident) => {
        pub(crate) struct $name(*mut std::ffi::c_void);

        // SAFETY: OpenCL objects may be used from any thread. The one exception, setting a kernel's
        // arguments, takes `&mut`.
        unsafe impl Send for $name {}
        // SAFETY: as for `Send`.
        unsafe impl Sync for $name {}

        impl Drop for $name {
            fn drop(&mut self) {
                if let Err(error) = call!($release(self.0)) {
                    tracing::warn!(%error, "an OpenCL object could not be released");
                }
            }
        }
    };
}

mod context;
mod discovery;
mod image;
mod kernel;
mod oclgrind;
mod program;
mod storage;
mod stream;
mod usm;

pub(crate) use context::Context;
pub(crate) use discovery::{DeviceId, discover};
pub(crate) use image::{ImageFormat, Sampler};
pub(crate) use kernel::{Kernel, KernelFacts};
use oclgrind::turn;
pub(crate) use program::Program;
pub(crate) use storage::{Mem, Storage};
pub(crate) use stream::{Event, Point, Stream};

/// An OpenCL handle as the C API has it.
pub(crate) type Raw = *mut c_void;

#[inline]
fn api() -> Result<&'static cl3::OpenClRuntime> {
    cl3::load_library().as_ref().map_err(|error| Error::NoDriver {
        reason: format!("no OpenCL loader library could be opened ({error}); a driver's package brings one"),
    })
}

#[inline]
fn check(function: &str, status: i32) -> Result<()> {
    if status == 0 { Ok(()) } else { Err(failure(function, status)) }
}

#[cold]
fn failure(function: &str, code: i32) -> Error {
    Error::Driver { subject: function.to_owned(), code, name: cl3::error_codes::error_text(code).to_owned() }
}
