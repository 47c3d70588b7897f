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
    let medians = take_turns(rounds, N, |index| contenders[index]())?;
    Ok(std::array::from_fn(|index| medians[index]))
}

/// As [`race`], for `count` contenders that `run` knows by their index.
pub fn take_turns(rounds: usize, count: usize, mut run: impl FnMut(usize) -> Result<()>) -> Result<Vec<f64>> {
    let mut times = vec![Vec::new(); count];
    // The first round warms up.
    for _ in 0..=rounds {
        for (index, times) in times.iter_mut().enumerate() {
            let start = Instant::now();
            run(index)?;
            times.push(start.elapsed().as_secs_f64());
        }
    }
    let median = |mut times: Vec<f64>| {
        times[1..].sort_by(f64::total_cmp);
        times[1 + rounds / 2]
    };
    Ok(times.into_iter().map(median).collect())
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
