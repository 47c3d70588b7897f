//! The contestants that launch through cl-runtime.

use anyhow::Result;
use cl_runtime::prelude::*;

use crate::task::{ARGUMENTS, Case, Contestant, LAUNCHES};

kernel_variant! {
    pub struct Axpy<R: Real> {
        #[values(0..10)] pub a_power: u32 = 0,
        #[values(0..10)] pub x_power: u32 = 0,
        #[values(1..=10)] pub offset: u32 = 1,
    }

    unsafe extern "OpenCL" {
        #[work_group(64)]
        pub safe fn axpy(a: R, x: &[R], y: &mut [R]) {
            r#"
            size_t i = get_global_id(0);
            if (i < x_len && i < y_len) y[i] += (a * (1 << A_POWER)) * (x[i] * (1 << X_POWER)) + OFFSET;
            "#
        }
    }
}

/// A typed launcher. `launch` gets the queue, then `a`, `x` and `y`.
pub struct Launcher<F> {
    queue: Queue,
    buffers: Vec<(Buffer<f32>, Buffer<f32>)>,
    launch: F,
}

impl<F: Fn(&Queue, f32, &Buffer<f32>, &mut Buffer<f32>) -> cl_runtime::Result<()>> Launcher<F> {
    pub fn new(device: &Device, launch: F) -> Result<Self> {
        let (queue, mut buffers) = (device.queue()?, Vec::new());
        for set in ARGUMENTS {
            buffers.push((queue.upload(&vec![set.x; set.len])?, queue.zeros(set.len)?));
        }
        Ok(Self { queue, buffers, launch })
    }
}

impl<F: Fn(&Queue, f32, &Buffer<f32>, &mut Buffer<f32>) -> cl_runtime::Result<()>> Contestant
    for Launcher<F>
{
    fn run(&mut self, case: Case) -> Result<()> {
        for launch in 0..LAUNCHES {
            let set = case.set_for(launch);
            let (x, y) = &mut self.buffers[set];
            (self.launch)(&self.queue, ARGUMENTS[set].a, x, y)?;
        }
        Ok(self.queue.finish()?)
    }

    fn output(&self, set: usize) -> Result<Vec<f32>> {
        Ok(self.queue.download(&self.buffers[set].1)?)
    }
}
