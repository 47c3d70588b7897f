//! CLBlast's product, for comparison. It is loaded at run time, so that building needs no CLBlast.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use anyhow::{Result, ensure};
use cl_runtime::prelude::*;
use libloading::Library;

const ROW_MAJOR: c_int = 101;
const NOT_TRANSPOSED: c_int = 111;

type Handle = *mut c_void;

/// `CLBlastSgemm` and `CLBlastDgemm`. Each matrix is a buffer, an offset and a row length.
#[rustfmt::skip]
type Function<R> = unsafe extern "C" fn(
    c_int, c_int, c_int, usize, usize, usize,
    R, Handle, usize, usize, Handle, usize, usize,
    R, Handle, usize, usize,
    *mut Handle, *mut Handle,
) -> c_int;

pub struct ClBlast<R>(Function<R>);

impl<R: Real> ClBlast<R> {
    /// `None` if the library is not installed.
    pub fn load() -> Option<Self> {
        let name = match R::BITS {
            32 => "CLBlastSgemm",
            64 => "CLBlastDgemm",
            _ => return None,
        };
        // SAFETY: the library's initialisers only set up its own tables.
        let library = unsafe { Library::new("libclblast.so.1") }.ok()?;
        // It keeps programs of ours in a cache of its own, so it is never unloaded.
        let library = Box::leak(Box::new(library));
        // SAFETY: clblast_c.h gives the function this signature.
        unsafe { library.get::<Function<R>>(name) }.ok().map(|function| Self(*function))
    }

    #[rustfmt::skip]
    pub fn multiply(
        &self, queue: &Queue, [m, n, k]: [usize; 3], a: &Buffer<R>, b: &Buffer<R>, c: &mut Buffer<R>
    ) -> Result<()> {
        let (a, b, c) = (queue.raw_buffer(a)?, queue.raw_buffer(b)?, queue.raw_buffer_mut(c)?);
        // SAFETY: the handles are alive and of one context, and CLBlast checks the buffers' sizes.
        let status = unsafe {
            (self.0)(
                ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, m, n, k,
                R::ONE, a, 0, k, b, 0, n,
                R::ZERO, c, 0, n,
                &mut queue.raw(), null_mut(),
            )
        };
        ensure!(status == 0, "CLBlast failed with status {status}");
        Ok(())
    }
}
