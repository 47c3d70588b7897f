//! What the benchmarks share.

#![allow(dead_code, reason = "each benchmark uses a part")]

use std::time::Instant;

use anyhow::Result;
use cl_runtime::Device;
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::kernel::Kernel;
use opencl3::program::Program;

/// The median seconds of each contender. They take turns, so that noise falls on all alike.
pub fn race<const N: usize>(
    rounds: usize,
    mut contenders: [&mut dyn FnMut() -> Result<()>; N],
) -> Result<[f64; N]> {
    let mut times = [const { Vec::new() }; N];
    // The first round warms up.
    for _ in 0..=rounds {
        for (contender, times) in contenders.iter_mut().zip(&mut times) {
            let start = Instant::now();
            contender()?;
            times.push(start.elapsed().as_secs_f64());
        }
    }
    Ok(times.map(|mut times| {
        times[1..].sort_by(f64::total_cmp);
        times[1 + rounds / 2]
    }))
}

/// The same device, opened with `opencl3` alone.
pub struct ByHand {
    pub queue: CommandQueue,
    pub context: Context,
}

impl ByHand {
    pub fn new(device: &Device) -> Result<Self> {
        let context = Context::from_device(&device.raw_id().into())?;
        Ok(Self { queue: CommandQueue::create_default(&context, 0)?, context })
    }

    pub fn kernel(&self, source: &str, name: &str) -> Result<Kernel> {
        let program = Program::create_and_build_from_source(&self.context, source, "-cl-std=CL1.2");
        Ok(Kernel::create(&program.map_err(anyhow::Error::msg)?, name)?)
    }

    pub fn zeros<T: Copy + Default>(&self, len: usize) -> Result<opencl3::memory::Buffer<T>> {
        // SAFETY: there is no host pointer, and the fill covers the buffer exactly.
        unsafe {
            let mut buffer = opencl3::memory::Buffer::create(&self.context, 0, len, std::ptr::null_mut())?;
            self.queue
                .enqueue_fill_buffer(&mut buffer, &[T::default()], 0, len * size_of::<T>(), &[])?
                .wait()?;
            Ok(buffer)
        }
    }
}
