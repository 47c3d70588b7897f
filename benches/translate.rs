//! The time to turn the `nbody` example's kernel from Rust into OpenCL C. It needs no driver.
//!
//! The yardstick is what the same variant then takes to build, which is measured if there is a device.

#[path = "../examples/nbody"]
#[allow(dead_code, reason = "nothing is launched")]
mod nbody {
    pub mod kernels;
    mod physics;
}

use std::hint::black_box;
use std::time::Instant;

use cl_runtime::Result;
use cl_runtime::prelude::*;

use nbody::kernels::Gravity;

fn main() -> Result<()> {
    let device = Device::best().ok();
    let info = device.as_ref().map_or_else(DeviceInfo::default, |device| device.info().clone());
    println!("for {}", info.name);
    for options in ["tiled=true,per_item=4,group=256", "tiled=false"] {
        let gravity: Gravity<f32> = options.parse()?;
        let translate = |_| {
            let start = Instant::now();
            black_box(gravity.source(&info)).map(|_| start.elapsed())
        };
        let mut times = (0..201).map(translate).collect::<Result<Vec<_>>>()?;
        let first = times[0];
        times.sort();
        println!("{gravity}: {} lines of C", gravity.source(&info)?.lines().count());
        println!("  translating: {first:.2?} the first time, and {:.2?} as a median", times[times.len() / 2]);
        if let Some(device) = &device {
            device.configure_cache(|cache| cache.directory = None);
            let start = Instant::now();
            gravity.compile(device)?;
            println!("  building:    {:.2?}", start.elapsed());
        }
    }
    Ok(())
}
