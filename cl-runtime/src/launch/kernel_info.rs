//! What the driver says about a built kernel, and its handles for other OpenCL code.
//!
//! The `cl_kernel` is made for the purpose. A launch skips the arguments that its own kernel object has
//! already, so that object is never handed out.

use std::ffi::c_void;
use std::fmt;
use std::sync::Arc;

use crate::backend;
use crate::backend::ops::*;
use crate::cache::module::Module;
use crate::device::Device;
use crate::error::Result;

/// The facts of one built kernel, from [`Variant::kernel_info`](crate::Variant::kernel_info) or
/// [`Program::kernel_info`](super::Program::kernel_info). Sizes of memory are in bytes.
pub struct KernelInfo {
    /// The most work-items that one of its groups can have. NVIDIA's figure may be lower than what runs.
    pub max_work_group_size: usize,
    /// Its groups run best when their size is a multiple of this.
    pub preferred_work_group_multiple: usize,
    /// The group size that its declaration or its code fixes.
    pub work_group: Option<[usize; 3]>,
    /// The local memory that it uses for each group, without its `Local` arguments.
    pub local_mem_size: u64,
    /// The private memory that it uses for each work-item. Some drivers give a fixed figure, whatever the
    /// kernel.
    pub private_mem_size: u64,
    kernel: backend::Kernel,
    program: Arc<backend::Program>,
}

impl KernelInfo {
    pub(crate) fn new(device: &Device, module: &Module, name: &str) -> Result<Self> {
        device.build_forms(module, None)?;
        let compiled = device.compiled(module, &module.kernel(name)?.checked)?;
        let program = &compiled.built.program;
        let kernel = backend::Kernel::new(program, &compiled.entry.symbol)?;
        Ok(Self {
            max_work_group_size: compiled.facts.max_work_group_size,
            preferred_work_group_multiple: kernel.preferred_multiple(program)?,
            work_group: compiled.work_group,
            local_mem_size: compiled.facts.local_mem_size,
            private_mem_size: kernel.private_mem_size(program)?,
            kernel,
            program: program.clone(),
        })
    }

    /// A `cl_kernel` of this value's own, which lives as long as it does. Its arguments do not affect any
    /// launcher.
    ///
    /// Launch only an existing kernel through it. A generated one has hidden parameters, which may change.
    pub fn raw_kernel(&self) -> *mut c_void {
        self.kernel.raw()
    }

    /// The kernel's `cl_program`, which lives at least as long as this value.
    pub fn raw_program(&self) -> *mut c_void {
        self.program.raw()
    }
}

impl fmt::Debug for KernelInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KernelInfo")
            .field("max_work_group_size", &self.max_work_group_size)
            .field("preferred_work_group_multiple", &self.preferred_work_group_multiple)
            .field("work_group", &self.work_group)
            .field("local_mem_size", &self.local_mem_size)
            .field("private_mem_size", &self.private_mem_size)
            .finish_non_exhaustive()
    }
}
