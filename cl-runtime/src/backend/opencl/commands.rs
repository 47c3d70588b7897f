//! The commands that read, write, copy, fill and map memory of every kind.

use std::ffi::c_void;
use std::ops::Range;
use std::ptr::{null, null_mut};

use opencl3::error_codes::CL_INVALID_OPERATION;
use opencl3::memory as cl;

use super::event::Event;
use super::queue::Queue;
use super::status::{check, failure};
use super::storage::{Mem, Storage, at};
use crate::backend::interface::{Memory, Submit, Transfers};
use crate::error::Result;

impl Queue {
    unsafe fn copy_pointers(
        &self,
        family: &Storage,
        from: *const c_void,
        to: *mut c_void,
        bytes: usize,
    ) -> Result<Event> {
        let Storage::Usm(_, usm) = family else {
            return enqueue!(self, clEnqueueSVMMemcpy(self.raw(), 0, to, from, bytes));
        };
        self.command(|event| {
            // SAFETY: the callers' promises cover both ranges.
            check("clEnqueueMemcpyINTEL", unsafe {
                (usm.copy)(self.raw(), 0, to, from, bytes, 0, null(), event)
            })
        })
    }

    /// Call after a write, copy or fill. Oclgrind forgets then that the rest of the buffer was ever written,
    /// and of a fill it remembers one element. Every buffer here starts initialised, and mapping it for
    /// writing says so.
    pub(super) fn mark_initialised(&self, mem: &Mem) {
        if !self.quirks.forgets_what_is_initialised {
            return;
        }
        let (queue, mem) = (self.raw(), mem.raw());
        // A failure costs no more than a false report.
        _ = query!(usize, clGetMemObjectInfo(mem, cl::CL_MEM_SIZE))
            .and_then(|size| {
                create!(clEnqueueMapBuffer(queue, mem, 0, cl::CL_MAP_WRITE, 0, size, 0, null(), null_mut()))
            })
            .and_then(|host| call!(clEnqueueUnmapMemObject(queue, mem, host, 0, null(), null_mut())));
    }
}

impl Transfers<Storage, Event> for Queue {
    unsafe fn read(&self, from: &Storage, range: Range<usize>, host: *mut c_void) -> Result<Event> {
        match from {
            Storage::Object(mem) => {
                enqueue!(self, clEnqueueReadBuffer(self.raw(), mem.raw(), 0, range.start, range.len(), host))
            }
            // SAFETY: the caller's promise.
            Storage::Svm(address) | Storage::Usm(address, _) => unsafe {
                self.copy_pointers(from, at(*address, range.start), host, range.len())
            },
        }
    }

    unsafe fn write(&self, to: &Storage, range: Range<usize>, host: *const c_void) -> Result<Event> {
        match to {
            Storage::Object(mem) => {
                enqueue!(self, clEnqueueWriteBuffer(self.raw(), mem.raw(), 0, range.start, range.len(), host))
                    .inspect(|_| self.mark_initialised(mem))
            }
            // SAFETY: the caller's promise.
            Storage::Svm(address) | Storage::Usm(address, _) => unsafe {
                self.copy_pointers(to, host, at(*address, range.start), range.len())
            },
        }
    }

    fn read_now(&self, from: &Storage, start: usize, host: &mut [u8]) -> Result<()> {
        let (mem, bytes, host) = (from.object()?.raw(), host.len(), host.as_mut_ptr().cast());
        call!(clEnqueueReadBuffer(self.raw(), mem, 1, start, bytes, host, 0, null(), null_mut()))
    }

    fn write_now(&self, to: &Storage, host: &[u8]) -> Result<()> {
        let (mem, bytes, host) = (to.object()?.raw(), host.len(), host.as_ptr().cast());
        call!(clEnqueueWriteBuffer(self.raw(), mem, 1, 0, bytes, host, 0, null(), null_mut()))
    }

    unsafe fn copy(&self, from: &Storage, range: Range<usize>, to: &Storage, start: usize) -> Result<Event> {
        match (from, to) {
            (Storage::Object(from), Storage::Object(to)) => {
                enqueue!(
                    self, clEnqueueCopyBuffer(
                        self.raw(), from.raw(), to.raw(), range.start, start, range.len()
                    )
                ).inspect(|_| self.mark_initialised(to))
            }
            (Storage::Svm(source), Storage::Svm(target))
            // SAFETY: the caller's promise.
            | (Storage::Usm(source, _), Storage::Usm(target, _)) => unsafe {
                self.copy_pointers(from, at(*source, range.start), at(*target, start), range.len())
            },
            _ => Err(failure("copying between families of memory", CL_INVALID_OPERATION)),
        }
    }

    unsafe fn fill(
        &self,
        to: &Storage,
        range: Range<usize>,
        pattern: *const c_void,
        size: usize,
    ) -> Result<Event> {
        let (queue, start, bytes) = (self.raw(), range.start, range.len());
        match to {
            Storage::Object(mem) => {
                enqueue!(self, clEnqueueFillBuffer(queue, mem.raw(), pattern, size, start, bytes))
                    .inspect(|_| self.mark_initialised(mem))
            }
            Storage::Svm(address) => {
                enqueue!(self, clEnqueueSVMMemFill(queue, at(*address, start), pattern, size, bytes))
            }
            Storage::Usm(address, usm) => self.command(|event| {
                // SAFETY: the caller's promise.
                let status =
                    unsafe { (usm.fill)(queue, at(*address, start), pattern, size, bytes, 0, null(), event) };
                check("clEnqueueMemFillINTEL", status)
            }),
        }
    }

    unsafe fn map(&self, storage: &Storage, range: Range<usize>, writes: bool) -> Result<(usize, Event)> {
        let (queue, start, bytes) = (self.raw(), range.start, range.len());
        let flags = cl::CL_MAP_READ | if writes { cl::CL_MAP_WRITE } else { 0 };
        let mut host = storage.address().map_or(0, |address| address + start);
        let event = match storage {
            Storage::Object(mem) => self.command(|event| {
                host =
                    create!(clEnqueueMapBuffer(queue, mem.raw(), 0, flags, start, bytes, 0, null(), event))?
                        as usize;
                Ok(())
            }),
            Storage::Svm(_) => enqueue!(self, clEnqueueSVMMap(queue, 0, flags, at(host, 0), bytes)),
            Storage::Usm(..) => self.marker(),
        };
        Ok((host, event?))
    }

    unsafe fn unmap(&self, storage: &Storage, host: usize) -> Result<()> {
        match storage {
            Storage::Object(mem) => {
                enqueue!(self, clEnqueueUnmapMemObject(self.raw(), mem.raw(), at(host, 0))).map(drop)
            }
            Storage::Svm(_) => enqueue!(self, clEnqueueSVMUnmap(self.raw(), at(host, 0))).map(drop),
            Storage::Usm(..) => Ok(()),
        }
    }
}
