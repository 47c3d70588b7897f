//! The contestants that are written by hand over `opencl3`'s objects.

use std::ptr::{null, null_mut};

use anyhow::{Result, anyhow, ensure};
use cl_runtime::Device;
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, ClMem};
use opencl3::types::CL_BLOCKING;

use crate::support::ByHand;
use crate::task::{ARGUMENTS, Case, Contestant, ITEMS, LAUNCHES};

pub const SOURCE: &str = "__kernel __attribute__((reqd_work_group_size(64, 1, 1)))
    void axpy(float a, __global const float* x, __global float* y, ulong n) {
        size_t i = get_global_id(0);
        if (i < n) y[i] += a * x[i] + 1;
    }";

#[derive(Clone, Copy)]
pub enum Enqueue {
    /// `clEnqueueNDRangeKernel` itself, asking for no event. Nothing can do less.
    Raw,
    /// `opencl3`'s method, which always makes an event.
    Opencl3,
}

pub struct Peer {
    enqueue: Enqueue,
    kernel: Kernel,
    buffers: Vec<(Buffer<f32>, Buffer<f32>)>,
    opened: ByHand,
}

impl Peer {
    pub fn new(device: &Device, enqueue: Enqueue) -> Result<Self> {
        let (opened, mut buffers) = (ByHand::new(device)?, Vec::new());
        for set in ARGUMENTS {
            let mut x = opened.zeros(set.len)?;
            // SAFETY: the write blocks, and is as long as the buffer.
            unsafe { opened.queue.enqueue_write_buffer(&mut x, CL_BLOCKING, 0, &vec![set.x; set.len], &[]) }?;
            buffers.push((x, opened.zeros(set.len)?));
        }
        Ok(Self { enqueue, kernel: opened.kernel(SOURCE, "axpy")?, buffers, opened })
    }

    fn set_arguments(&self, set: usize) -> Result<()> {
        let (x, y) = &self.buffers[set];
        // SAFETY: the types are those of the kernel's parameters.
        unsafe {
            self.kernel.set_arg(0, &ARGUMENTS[set].a)?;
            self.kernel.set_arg(1, &x.get())?;
            self.kernel.set_arg(2, &y.get())?;
            self.kernel.set_arg(3, &(ARGUMENTS[set].len as u64))?;
        }
        Ok(())
    }
}

impl Contestant for Peer {
    fn run(&mut self, case: Case) -> Result<()> {
        let driver = cl3::load_library().as_ref().map_err(|error| anyhow!("{error}"))?;
        let (queue, kernel) = (&self.opened.queue, self.kernel.get());
        for launch in 0..LAUNCHES {
            if case.needs_arguments(launch) {
                self.set_arguments(case.set_for(launch))?;
            }
            match self.enqueue {
                Enqueue::Raw => {
                    let status = driver.clEnqueueNDRangeKernel(
                        queue.get(),
                        kernel,
                        1,
                        null(),
                        &ITEMS,
                        &ITEMS,
                        0,
                        null(),
                        null_mut(),
                    );
                    ensure!(status == Some(0), "clEnqueueNDRangeKernel gave {status:?}");
                }
                Enqueue::Opencl3 => {
                    // SAFETY: the arguments are set, and the kernel stays within the buffers' length.
                    unsafe { queue.enqueue_nd_range_kernel(kernel, 1, null(), &ITEMS, &ITEMS, &[]) }?;
                }
            }
        }
        Ok(queue.finish()?)
    }

    fn output(&self, set: usize) -> Result<Vec<f32>> {
        let mut y = vec![0.0; ARGUMENTS[set].len];
        // SAFETY: the read blocks, and is as long as the buffer.
        unsafe { self.opened.queue.enqueue_read_buffer(&self.buffers[set].1, CL_BLOCKING, 0, &mut y, &[]) }?;
        Ok(y)
    }
}
