//! The contestant that is written with the `ocl` crate.

use anyhow::Result;
use ocl::{Buffer, Kernel, ProQue};

use crate::by_hand::SOURCE;
use crate::task::{ARGUMENTS, Case, Contestant, ITEMS, LAUNCHES};

pub struct Ocl {
    kernel: Kernel,
    buffers: Vec<(Buffer<f32>, Buffer<f32>)>,
    opened: ProQue,
}

impl Ocl {
    pub fn new(device: &cl_runtime::Device) -> Result<Self> {
        let platform = opencl3::device::Device::new(device.raw_id()).platform()?;
        // SAFETY: both ids are the driver's own.
        let (platform, device) = unsafe {
            (ocl::core::PlatformId::from_raw(platform), ocl::core::DeviceId::from_raw(device.raw_id()))
        };
        let opened = ProQue::builder()
            .platform(platform.into())
            .device(ocl::Device::from(device))
            .src(SOURCE)
            .dims(ITEMS)
            .build()?;
        let mut buffers = Vec::new();
        for set in ARGUMENTS {
            let filled = |value: f32| opened.buffer_builder().len(set.len).fill_val(value).build();
            buffers.push((filled(set.x)?, filled(0.0)?));
        }
        let (x, y) = &buffers[0];
        let kernel =
            opened.kernel_builder("axpy").local_work_size(ITEMS).arg(0f32).arg(x).arg(y).arg(0u64).build()?;
        Ok(Self { kernel, buffers, opened })
    }
}

impl Contestant for Ocl {
    fn run(&mut self, case: Case) -> Result<()> {
        for launch in 0..LAUNCHES {
            if case.needs_arguments(launch) {
                let set = case.set_for(launch);
                let (x, y) = &self.buffers[set];
                self.kernel.set_arg(0, ARGUMENTS[set].a)?;
                self.kernel.set_arg(1, x)?;
                self.kernel.set_arg(2, y)?;
                self.kernel.set_arg(3, ARGUMENTS[set].len as u64)?;
            }
            // SAFETY: the kernel stays within the buffers' length.
            unsafe { self.kernel.enq() }?;
        }
        Ok(self.opened.finish()?)
    }

    fn output(&self, set: usize) -> Result<Vec<f32>> {
        let mut y = vec![0.0; ARGUMENTS[set].len];
        self.buffers[set].1.read(&mut y).enq()?;
        Ok(y)
    }
}
