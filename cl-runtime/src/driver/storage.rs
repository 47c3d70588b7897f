//! Allocating memory of every kind, and the commands that move its bytes.

use std::ffi::c_void;
use std::ops::Range;
use std::ptr::{null, null_mut};
use std::sync::Mutex;

use opencl3::error_codes::{CL_INVALID_OPERATION, CL_MEM_OBJECT_ALLOCATION_FAILURE};
use opencl3::memory as cl;

use super::usm::Usm;
use super::{Context, Event, Raw, Stream, check, failure, oclgrind};
use crate::error::Result;
use crate::info::MemoryKind;
use crate::sync::lock;

/// The alignment of the widest vector, and the most that Intel's USM gives.
const POINTER_ALIGNMENT: u32 = 128;

/// On NVIDIA, an SVM allocation fails if another thread is freeing one.
static SVM_TURN: Mutex<()> = Mutex::new(());

handle!(Mem, clReleaseMemObject);

impl Mem {
    pub(super) fn own(raw: Raw) -> Self {
        Self(raw)
    }

    /// # Safety
    ///
    /// `raw` must be a valid `cl_mem`.
    pub unsafe fn retain(raw: Raw) -> Result<Self> {
        call!(clRetainMemObject(raw)).map(|()| Self(raw))
    }

    pub fn raw(&self) -> Raw {
        self.0
    }

    /// Its size, if it is a buffer of this context.
    pub fn buffer_size_in(&self, context: &Context) -> Result<Option<usize>> {
        let is_buffer = query!(u32, clGetMemObjectInfo(self.0, cl::CL_MEM_TYPE))? == cl::CL_MEM_OBJECT_BUFFER;
        let is_ours =
            query!(usize, clGetMemObjectInfo(self.0, cl::CL_MEM_CONTEXT))? == context.raw() as usize;
        query!(usize, clGetMemObjectInfo(self.0, cl::CL_MEM_SIZE))
            .map(|size| (is_buffer && is_ours).then_some(size))
    }

    pub fn sub_buffer(&self, range: Range<usize>) -> Result<Self> {
        let region = [range.start, range.len()];
        create!(clCreateSubBuffer(self.0, 0, cl::CL_BUFFER_CREATE_TYPE_REGION, region.as_ptr().cast()))
            .map(Self)
    }
}

pub(crate) enum Storage {
    Object(Mem),
    /// An address. It is freed only by [`Context::free`].
    Svm(usize),
    Usm(usize, Usm),
}

impl Storage {
    pub fn address(&self) -> Option<usize> {
        match self {
            Self::Object(_) => None,
            Self::Svm(address) | Self::Usm(address, _) => Some(*address),
        }
    }

    pub fn is_same_family(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }
}

pub(super) fn at(address: usize, offset: usize) -> *mut c_void {
    (address + offset) as *mut c_void
}

impl Context {
    /// Uninitialised memory. The device must support `kind`.
    pub fn allocate(&self, kind: MemoryKind, bytes: usize) -> Result<Storage> {
        let (context, device) = (self.raw(), self.id.device);
        let svm = |flags| {
            let _turn = lock(&SVM_TURN);
            match invoke!(clSVMAlloc(context, cl::CL_MEM_READ_WRITE | flags, bytes, POINTER_ALIGNMENT))? {
                address if address.is_null() => Err(failure("clSVMAlloc", CL_MEM_OBJECT_ALLOCATION_FAILURE)),
                address => Ok(Storage::Svm(address as usize)),
            }
        };
        let usm = match kind {
            MemoryKind::Buffer => return self.buffer(0, bytes),
            MemoryKind::SvmCoarse => return svm(0),
            MemoryKind::SvmFine => return svm(cl::CL_MEM_SVM_FINE_GRAIN_BUFFER),
            _ => self.usm.ok_or_else(|| failure("loading the USM functions", CL_INVALID_OPERATION))?,
        };
        let mut status = 0;
        // SAFETY: the handles are live, and there are no properties.
        let address = unsafe {
            match kind {
                MemoryKind::UsmHost => {
                    (usm.host_alloc)(context, null(), bytes, POINTER_ALIGNMENT, &mut status)
                }
                MemoryKind::UsmDevice => {
                    (usm.device_alloc)(context, device, null(), bytes, POINTER_ALIGNMENT, &mut status)
                }
                _ => (usm.shared_alloc)(context, device, null(), bytes, POINTER_ALIGNMENT, &mut status),
            }
        };
        let status = if status == 0 && address.is_null() { CL_MEM_OBJECT_ALLOCATION_FAILURE } else { status };
        check("allocating USM", status).map(|()| Storage::Usm(address as usize, usm))
    }

    /// A buffer in page-locked host memory.
    pub fn allocate_pinned(&self, bytes: usize) -> Result<Storage> {
        self.buffer(cl::CL_MEM_ALLOC_HOST_PTR, bytes)
    }

    fn buffer(&self, flags: u64, bytes: usize) -> Result<Storage> {
        create!(clCreateBuffer(self.raw(), cl::CL_MEM_READ_WRITE | flags, bytes, null_mut()))
            .map(Mem)
            .map(Storage::Object)
    }

    /// # Safety
    ///
    /// `storage` must be of this context, no command may still use it, and nothing may use it afterwards.
    pub unsafe fn free(&self, storage: &Storage) -> Result<()> {
        match storage {
            Storage::Object(_) => Ok(()),
            Storage::Svm(address) => {
                let _turn = lock(&SVM_TURN);
                invoke!(clSVMFree(self.raw(), at(*address, 0)))
            }
            Storage::Usm(address, usm) => {
                // SAFETY: the caller's promise.
                check("clMemFreeINTEL", unsafe { (usm.free)(self.raw(), at(*address, 0)) })
            }
        }
    }
}

/// Enqueues a command whose last three parameters are a wait list and its event.
macro_rules! enqueue {
    ($function:ident($($argument:expr),*)) => {
        Event::of(|event| call!($function($($argument,)* 0, null(), event)))
    };
}

/// None of these commands blocks. Each needs a range that is not empty, and lies in storage of the stream's
/// context which outlives the command; that is the first part of every `# Safety` below.
impl Stream {
    /// # Safety
    ///
    /// `host` must be writable for the range's length, and unused, until the event completes.
    pub unsafe fn read(&self, from: &Storage, range: Range<usize>, host: *mut c_void) -> Result<Event> {
        match from {
            Storage::Object(mem) => {
                enqueue!(clEnqueueReadBuffer(self.raw(), mem.0, 0, range.start, range.len(), host))
            }
            // SAFETY: the caller's promise.
            Storage::Svm(address) | Storage::Usm(address, _) => unsafe {
                self.copy_pointers(from, at(*address, range.start), host, range.len())
            },
        }
    }

    /// # Safety
    ///
    /// `host` must be readable for the range's length, and unchanged, until the event completes.
    pub unsafe fn write(&self, to: &Storage, range: Range<usize>, host: *const c_void) -> Result<Event> {
        match to {
            Storage::Object(mem) => {
                enqueue!(clEnqueueWriteBuffer(self.raw(), mem.0, 0, range.start, range.len(), host))
                    .inspect(|_| oclgrind::mark_initialised(self, mem))
            }
            // SAFETY: the caller's promise.
            Storage::Svm(address) | Storage::Usm(address, _) => unsafe {
                self.copy_pointers(to, host, at(*address, range.start), range.len())
            },
        }
    }

    /// # Safety
    ///
    /// The target range must be in bounds too, and apart from the source.
    pub unsafe fn copy(
        &self,
        from: &Storage,
        range: Range<usize>,
        to: &Storage,
        start: usize,
    ) -> Result<Event> {
        match (from, to) {
            (Storage::Object(from), Storage::Object(to)) => {
                enqueue!(clEnqueueCopyBuffer(self.raw(), from.0, to.0, range.start, start, range.len())).inspect(|_| oclgrind::mark_initialised(self, to))
            }
            (Storage::Svm(source), Storage::Svm(target))
            // SAFETY: the caller's promise.
            | (Storage::Usm(source, _), Storage::Usm(target, _)) => unsafe {
                self.copy_pointers(from, at(*source, range.start), at(*target, start), range.len())
            },
            _ => Err(failure("copying between families of memory", CL_INVALID_OPERATION)),
        }
    }

    unsafe fn copy_pointers(
        &self,
        family: &Storage,
        from: *const c_void,
        to: *mut c_void,
        bytes: usize,
    ) -> Result<Event> {
        let Storage::Usm(_, usm) = family else {
            return enqueue!(clEnqueueSVMMemcpy(self.raw(), 0, to, from, bytes));
        };
        Event::of(|event| {
            // SAFETY: the callers' promises cover both ranges.
            check("clEnqueueMemcpyINTEL", unsafe {
                (usm.copy)(self.raw(), 0, to, from, bytes, 0, null(), event)
            })
        })
    }

    /// # Safety
    ///
    /// `pattern` must be readable for `size` bytes: a power of two up to 128 that divides both ends of the range.
    pub unsafe fn fill(
        &self,
        to: &Storage,
        range: Range<usize>,
        pattern: *const c_void,
        size: usize,
    ) -> Result<Event> {
        let (queue, start, bytes) = (self.raw(), range.start, range.len());
        match to {
            Storage::Object(mem) => enqueue!(clEnqueueFillBuffer(queue, mem.0, pattern, size, start, bytes))
                .inspect(|_| oclgrind::mark_initialised(self, mem)),
            Storage::Svm(address) => {
                enqueue!(clEnqueueSVMMemFill(queue, at(*address, start), pattern, size, bytes))
            }
            Storage::Usm(address, usm) => Event::of(|event| {
                // SAFETY: the caller's promise.
                let status =
                    unsafe { (usm.fill)(queue, at(*address, start), pattern, size, bytes, 0, null(), event) };
                check("clEnqueueMemFillINTEL", status)
            }),
        }
    }

    /// Gives the range's host address, which is usable once the event completes.
    ///
    /// # Safety
    ///
    /// The storage must not be device USM.
    pub unsafe fn map(&self, storage: &Storage, range: Range<usize>, writes: bool) -> Result<(usize, Event)> {
        let (queue, start, bytes) = (self.raw(), range.start, range.len());
        let flags = cl::CL_MAP_READ | if writes { cl::CL_MAP_WRITE } else { 0 };
        let mut host = storage.address().map_or(0, |address| address + start);
        let event = match storage {
            Storage::Object(mem) => Event::of(|event| {
                host = create!(clEnqueueMapBuffer(queue, mem.0, 0, flags, start, bytes, 0, null(), event))?
                    as usize;
                Ok(())
            }),
            Storage::Svm(_) => enqueue!(clEnqueueSVMMap(queue, 0, flags, at(host, 0), bytes)),
            Storage::Usm(..) => self.marker(),
        };
        Ok((host, event?))
    }

    /// # Safety
    ///
    /// `host` must have come from `map` on this storage, and must not be used again.
    pub unsafe fn unmap(&self, storage: &Storage, host: usize) -> Result<()> {
        match storage {
            Storage::Object(mem) => {
                enqueue!(clEnqueueUnmapMemObject(self.raw(), mem.0, at(host, 0))).map(drop)
            }
            Storage::Svm(_) => enqueue!(clEnqueueSVMUnmap(self.raw(), at(host, 0))).map(drop),
            Storage::Usm(..) => Ok(()),
        }
    }
}
