//! Kernel objects: their limits, their arguments and their launch.
//!
//! A kernel object keeps its arguments between launches, and only one thread may set them, so those methods
//! take `&mut`.

use std::ffi::{CString, c_void};
use std::ptr::{null, null_mut};

use opencl3::error_codes::CL_INVALID_KERNEL_NAME;
use opencl3::kernel as cl;

use super::event::Event;
use super::image::Sampler;
use super::loader::Raw;
use super::program::Program;
use super::queue::Queue;
use super::status::{check, failure};
use super::storage::{Storage, at};
use crate::backend::descriptions::KernelFacts;
use crate::backend::interface::{Arguments, Launch};
use crate::error::Result;
use crate::info::MemoryKind;

handle!(Kernel, clReleaseKernel);

impl Kernel {
    pub fn raw(&self) -> Raw {
        self.0
    }

    /// # Safety
    ///
    /// `handle` must be a live object of the parameter's kind.
    #[inline]
    unsafe fn set_handle(&mut self, index: u32, handle: Raw) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.set_value(index, size_of::<Raw>(), (&raw const handle).cast()) }
    }

    fn set_exec_info<T>(&mut self, (code, name): (u32, &str), values: &[T]) -> Result<()> {
        if !values.is_empty() {
            call!(clSetKernelExecInfo(self.0, code, size_of_val(values), values.as_ptr().cast()))?;
            tracing::trace!(name, values = values.len(), "clSetKernelExecInfo");
        }
        Ok(())
    }
}

impl Arguments<Storage, Sampler> for Kernel {
    #[inline]
    unsafe fn set_value(&mut self, index: u32, size: usize, value: *const c_void) -> Result<()> {
        call!(clSetKernelArg(self.0, index, size, value))
    }

    #[inline]
    unsafe fn set_local(&mut self, index: u32, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.set_value(index, bytes, null()) }
    }

    #[inline]
    unsafe fn set_storage(&mut self, index: u32, storage: &Storage, offset: usize) -> Result<()> {
        match storage {
            // SAFETY: the caller's promise.
            Storage::Object(mem) => unsafe { self.set_handle(index, mem.raw()) },
            Storage::Svm(address) => call!(clSetKernelArgSVMPointer(self.0, index, at(*address, offset))),
            Storage::Usm(address, usm) => {
                // SAFETY: the caller's promise.
                check("clSetKernelArgMemPointerINTEL", unsafe {
                    (usm.set_argument)(self.0, index, at(*address, offset))
                })
            }
        }
    }

    #[inline]
    unsafe fn set_null(&mut self, index: u32) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.set_handle(index, null_mut()) }
    }

    #[inline]
    unsafe fn set_sampler(&mut self, index: u32, sampler: &Sampler) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.set_handle(index, sampler.raw()) }
    }

    fn allow_indirect(&mut self, kind: MemoryKind) -> Result<()> {
        let name = match kind {
            MemoryKind::UsmHost => (0x4200, "CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL"),
            MemoryKind::UsmDevice => (0x4201, "CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL"),
            _ => (0x4202, "CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL"),
        };
        self.set_exec_info(name, &[1u32])
    }

    fn list_indirect(&mut self, svm: &[usize], usm: &[usize]) -> Result<()> {
        self.set_exec_info((cl::CL_KERNEL_EXEC_INFO_SVM_PTRS, "CL_KERNEL_EXEC_INFO_SVM_PTRS"), svm)?;
        self.set_exec_info((0x4203, "CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL"), usm)
    }
}

impl Launch<Program, Queue, Event> for Kernel {
    fn new(program: &Program, symbol: &str) -> Result<Self> {
        let name = CString::new(symbol).map_err(|_| failure("clCreateKernel", CL_INVALID_KERNEL_NAME))?;
        create!(clCreateKernel(program.raw(), name.as_ptr())).map(Self)
    }

    fn facts(&self, program: &Program) -> Result<KernelFacts> {
        let device = program.id.device;
        let required = query!(
            [usize; 3],
            clGetKernelWorkGroupInfo(self.0, device, cl::CL_KERNEL_COMPILE_WORK_GROUP_SIZE)
        )?;
        Ok(KernelFacts {
            max_work_group_size: query!(
                usize,
                clGetKernelWorkGroupInfo(self.0, device, cl::CL_KERNEL_WORK_GROUP_SIZE)
            )?,
            required_work_group: Some(required).filter(|size| !size.contains(&0)),
            local_mem_size: query!(
                u64,
                clGetKernelWorkGroupInfo(self.0, device, cl::CL_KERNEL_LOCAL_MEM_SIZE)
            )?,
        })
    }

    fn preferred_multiple(&self, program: &Program) -> Result<usize> {
        let name = cl::CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE;
        query!(usize, clGetKernelWorkGroupInfo(self.0, program.id.device, name))
    }

    fn private_mem_size(&self, program: &Program) -> Result<u64> {
        query!(u64, clGetKernelWorkGroupInfo(self.0, program.id.device, cl::CL_KERNEL_PRIVATE_MEM_SIZE))
    }

    #[inline]
    unsafe fn enqueue(
        &mut self,
        queue: &Queue,
        offset: Option<&[usize; 3]>,
        global: &[usize],
        local: Option<&[usize; 3]>,
        wants_event: bool,
    ) -> Result<Option<Event>> {
        let (dimensions, local) = (global.len() as u32, local.map_or(null(), |local| local.as_ptr()));
        let enqueue = |event| {
            call!(clEnqueueNDRangeKernel(
                queue.raw(),
                self.0,
                dimensions,
                offset.map_or(null(), |offset| offset.as_ptr()),
                global.as_ptr(),
                local,
                0,
                null(),
                event
            ))
        };
        // An event adds a third to the cost of a launch on NVIDIA.
        if wants_event { queue.command(enqueue).map(Some) } else { enqueue(null_mut()).map(|()| None) }
    }
}
