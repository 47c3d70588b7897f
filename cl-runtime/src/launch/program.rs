//! Programs built from a run-time description.
//!
//! No Rust signature vouches for the arguments here, so their kinds and types are checked at each launch.

use std::fmt;

use super::arg::Arg;
use super::checks;
use super::enqueue::launch;
use super::grid::IntoGrid;
use super::kernel_info::KernelInfo;
use crate::cache::{Bundle, Keep, SharedModule};
use crate::device::{Device, Queue};
use crate::error::{Error, Result};
use crate::source::{Reading, Source};

/// The compiled kernels of a [`Source`]. Keep it: a launch through it looks nothing up.
#[derive(Clone)]
pub struct Program {
    module: SharedModule,
    device: Device,
}

impl Device {
    /// Builds a program and creates its kernels, through the same cache as every variant.
    ///
    /// ```
    /// # let queue = cl_runtime::Device::best()?.queue()?;
    /// use cl_runtime::{Arg, Kernel, Layout, Param, Source, cl_source};
    ///
    /// let kernel = Kernel::new("answer", cl_source!("*out = 42;"))
    ///     .param(Param::slice_mut("out", Layout::of::<u32>()).single());
    /// let program = queue.device().compile(&Source::new("oracle").kernel(kernel))?;
    ///
    /// let mut out = queue.zeros::<u32>(1)?;
    /// // SAFETY: the kernel writes only its one element.
    /// unsafe { program.launch(&queue, "answer", 1, &[Arg::slice_mut(&mut out)]) }?;
    /// assert_eq!(queue.download(&out)?, [42]);
    /// # Ok::<(), cl_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Declaration`] if the description does not add up to a program, [`Error::Unsupported`] or
    /// [`Error::Limit`] if it needs more than the device has, and [`Error::Build`] with the compiler's
    /// messages.
    pub fn compile(&self, source: &Source) -> Result<Program> {
        let module = self.module_of(source.rendered(self.info(), Reading::Embedded)?, Keep::OnDisk)?;
        Ok(Program { module, device: self.clone() })
    }
}

impl Program {
    /// A kernel's limits, its use of memory and its raw handles.
    ///
    /// # Errors
    ///
    /// [`Error::Argument`] if the program declares no kernel of that name.
    pub fn kernel_info(&self, kernel: &str) -> Result<KernelInfo> {
        KernelInfo::new(&self.device, &self.module, kernel)
    }

    /// Enqueues a kernel. The arguments' count, kinds and types, and the device's limits, are checked first.
    ///
    /// # Errors
    ///
    /// [`Error::Argument`] if there is no such kernel, or an argument or the grid does not suit it.
    /// [`Error::Limit`] if the launch needs more than the device allows. Nothing is queued then.
    ///
    /// # Safety
    ///
    /// With this grid and these arguments the kernel must stay in bounds, write only through parameters that
    /// are declared mutable, and fit its private memory.
    pub unsafe fn launch(
        &self,
        queue: &Queue,
        kernel: &str,
        grid: impl IntoGrid,
        args: &[Arg<'_>],
    ) -> Result<()> {
        if *queue.device() != self.device {
            let problem = format!(
                "it was built for another device: {}, not this queue's {}",
                self.device,
                queue.device()
            );
            return Err(Error::argument(&self.module.label, problem));
        }
        let found = self.module.kernel(kernel)?;
        checks::types(&found.checked.expected, args)?;
        // SAFETY: the arguments were just checked, and the caller vouches for the kernel.
        unsafe { launch(queue, &self.module, found, grid.into_grid(), args) }
    }
}

impl Bundle {
    /// Adds the binary of a program from [`Device::compile`].
    pub fn add_program(&mut self, program: &Program) -> Result<()> {
        program.module.to_stored().map(|programs| self.merge(&Bundle { programs }))
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Program({} on {})", self.module.label, self.device)
    }
}
