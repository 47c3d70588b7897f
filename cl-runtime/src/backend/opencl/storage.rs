//! Allocating and freeing memory of every kind.
//!
//! The driver keeps a `cl_mem` until its commands are done. SVM and USM are bare addresses with no such
//! guard, so freeing them is a separate, unsafe step.

use std::ffi::c_void;
use std::ops::Range;
use std::ptr::{null, null_mut};
use std::sync::Mutex;

use opencl3::error_codes::{CL_INVALID_OPERATION, CL_MEM_OBJECT_ALLOCATION_FAILURE};
use opencl3::memory as cl;

use super::context::Context;
use super::loader::Raw;
use super::status::{check, failure};
use super::usm::Usm;
use crate::backend::interface::{Allocate, Memory};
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

    pub(super) fn raw(&self) -> Raw {
        self.0
    }

    /// Its size, if it is a buffer of this context.
    fn buffer_size_in(&self, context: &Context) -> Result<Option<usize>> {
        let is_buffer = query!(u32, clGetMemObjectInfo(self.0, cl::CL_MEM_TYPE))? == cl::CL_MEM_OBJECT_BUFFER;
        let is_ours =
            query!(usize, clGetMemObjectInfo(self.0, cl::CL_MEM_CONTEXT))? == context.raw() as usize;
        query!(usize, clGetMemObjectInfo(self.0, cl::CL_MEM_SIZE))
            .map(|size| (is_buffer && is_ours).then_some(size))
    }
}

pub(crate) enum Storage {
    Object(Mem),
    /// An address. It is freed only by [`Allocate::free`].
    Svm(usize),
    Usm(usize, Usm),
}

impl Storage {
    /// Gives it with its size, or `None` if it is not a buffer of this context.
    ///
    /// # Safety
    ///
    /// `raw` must be a valid `cl_mem`.
    pub unsafe fn retain(context: &Context, raw: Raw) -> Result<Option<(Self, usize)>> {
        let mem = call!(clRetainMemObject(raw)).map(|()| Mem(raw))?;
        Ok(mem.buffer_size_in(context)?.map(|bytes| (Self::Object(mem), bytes)))
    }

    /// Its `cl_mem`, which SVM and USM lack.
    pub fn raw(&self) -> Option<Raw> {
        self.object().ok().map(Mem::raw)
    }

    pub(super) fn object(&self) -> Result<&Mem> {
        let Self::Object(mem) = self else {
            return Err(failure("using SVM or USM as a buffer", CL_INVALID_OPERATION));
        };
        Ok(mem)
    }
}

impl Memory for Storage {
    #[inline]
    fn address(&self) -> Option<usize> {
        match self {
            Self::Object(_) => None,
            Self::Svm(address) | Self::Usm(address, _) => Some(*address),
        }
    }

    fn is_same_family(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other)
    }

    fn is_mapped_in_place(&self) -> bool {
        matches!(self, Self::Usm(..))
    }

    fn sub_buffer(&self, range: Range<usize>) -> Result<Self> {
        let (whole, region) = (self.object()?.0, [range.start, range.len()]);
        create!(clCreateSubBuffer(whole, 0, cl::CL_BUFFER_CREATE_TYPE_REGION, region.as_ptr().cast()))
            .map(|part| Self::Object(Mem(part)))
    }

    fn is_shared(&self) -> bool {
        let count = |mem: &Mem| query!(u32, clGetMemObjectInfo(mem.0, cl::CL_MEM_REFERENCE_COUNT));
        self.object().and_then(count).is_ok_and(|count| count > 1)
    }
}

pub(super) fn at(address: usize, offset: usize) -> *mut c_void {
    (address + offset) as *mut c_void
}

impl Context {
    /// The flags for a new buffer or image that make a lack of memory show as an error.
    pub(super) fn placement(&self) -> u64 {
        if self.quirks.aborts_when_late_allocation_fails { cl::CL_MEM_ALLOC_HOST_PTR } else { 0 }
    }

    /// An ordinary buffer.
    fn allocate_object(&self, bytes: usize) -> Result<Mem> {
        self.buffer(self.placement(), bytes)
    }

    fn buffer(&self, flags: u64, bytes: usize) -> Result<Mem> {
        create!(clCreateBuffer(self.raw(), cl::CL_MEM_READ_WRITE | flags, bytes, null_mut())).map(Mem)
    }
}

impl Allocate<Storage> for Context {
    fn allocate(&self, kind: MemoryKind, bytes: usize) -> Result<Storage> {
        let (context, device) = (self.raw(), self.id.device);
        let svm = |flags| {
            let _turn = lock(&SVM_TURN);
            match invoke!(clSVMAlloc(context, cl::CL_MEM_READ_WRITE | flags, bytes, POINTER_ALIGNMENT))? {
                address if address.is_null() => Err(failure("clSVMAlloc", CL_MEM_OBJECT_ALLOCATION_FAILURE)),
                address => Ok(Storage::Svm(address as usize)),
            }
        };
        let usm = match kind {
            MemoryKind::Buffer => return self.allocate_object(bytes).map(Storage::Object),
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

    fn allocate_pinned(&self, bytes: usize) -> Result<Storage> {
        self.buffer(cl::CL_MEM_ALLOC_HOST_PTR, bytes).map(Storage::Object)
    }

    unsafe fn free(&self, storage: &Storage) -> Result<()> {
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
