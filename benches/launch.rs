//! A warm launch beside hand-written `opencl3` and, with `--features ocl`, `ocl`; and finding a cached variant.

mod support;

use std::collections::HashMap;
use std::hint::black_box;
use std::ptr::null;
use std::sync::{Barrier, Mutex};
use std::time::Instant;

use anyhow::{Result, ensure};
use cl_runtime::prelude::*;
use opencl3::memory::ClMem;
use support::{ByHand, race};

const ITEMS: usize = 64;
const LAUNCHES: usize = 2000;
const ROUNDS: usize = 101;

const BY_HAND: &str = "__kernel __attribute__((reqd_work_group_size(64, 1, 1)))
    void axpy(float a, __global const float* x, __global float* y, ulong n) {
        size_t i = get_global_id(0);
        if (i < n) y[i] += a * x[i] + 1;
    }";

kernel_variant! {
    struct Axpy<R: Real> {
        #[values(0..10)] a_power: u32 = 0,
        #[values(0..10)] x_power: u32 = 0,
        #[values(1..=10)] offset: u32 = 1,
    }

    unsafe extern "OpenCL" {
        #[work_group(64)]
        safe fn axpy(a: R, x: &[R], y: &mut [R]) {
            r#"
            size_t i = get_global_id(0);
            if (i < x_len && i < y_len) y[i] += (a * (1 << A_POWER)) * (x[i] * (1 << X_POWER)) + OFFSET;
            "#
        }
    }
}

#[cfg(feature = "ocl")]
fn with_ocl(device: &Device) -> Result<impl FnMut() -> Result<()>> {
    let platform = opencl3::device::Device::new(device.raw_id()).platform()?;
    // SAFETY: both ids are the driver's own.
    let (platform, device) = unsafe {
        (
            ocl::core::PlatformId::from_raw(platform),
            ocl::Device::from(ocl::core::DeviceId::from_raw(device.raw_id())),
        )
    };
    let all =
        ocl::ProQue::builder().platform(platform.into()).device(device).src(BY_HAND).dims(ITEMS).build()?;
    let (x, y) = (all.create_buffer::<f32>()?, all.create_buffer::<f32>()?);
    let kernel =
        all.kernel_builder("axpy").local_work_size(64).arg(0f32).arg(&x).arg(&y).arg(0u64).build()?;
    Ok(move || {
        for _ in 0..LAUNCHES {
            kernel.set_arg(0, 2f32).and(kernel.set_arg(1, &x)).and(kernel.set_arg(2, &y))?;
            kernel.set_arg(3, ITEMS as u64)?;
            // SAFETY: the kernel stays within `ITEMS`.
            unsafe { kernel.enq() }?;
        }
        Ok(all.finish()?)
    })
}

#[cfg(not(feature = "ocl"))]
fn with_ocl(_: &Device) -> Result<impl FnMut() -> Result<()>> {
    Ok(|| Ok(()))
}

fn launches(device: &Device) -> Result<()> {
    let (queue, variant) = (device.queue()?, Axpy::<f32>::default());
    let (x, mut y) = (queue.zeros(ITEMS)?, queue.zeros(ITEMS)?);
    let mut ours = || {
        (0..LAUNCHES).try_for_each(|_| variant.axpy(&queue, ITEMS, 2.0, &x, &mut y))?;
        Ok(queue.finish()?)
    };
    // Storing the new program would compete for the processor.
    ours()?;
    device.flush_cache();
    let peer = ByHand::new(device)?;
    let (kernel, their_x, their_y) =
        (peer.kernel(BY_HAND, "axpy")?, peer.zeros::<f32>(ITEMS)?, peer.zeros::<f32>(ITEMS)?);
    let mut by_hand = || {
        for _ in 0..LAUNCHES {
            // SAFETY: the arguments match the kernel, which stays within `ITEMS`.
            unsafe {
                kernel.set_arg(0, &2f32)?;
                kernel.set_arg(1, &their_x.get())?;
                kernel.set_arg(2, &their_y.get())?;
                kernel.set_arg(3, &(ITEMS as u64))?;
                peer.queue.enqueue_nd_range_kernel(kernel.get(), 1, null(), &ITEMS, &64, &[])?;
            }
        }
        Ok(peer.queue.finish()?)
    };
    let times = race(ROUNDS, [&mut ours, &mut by_hand, &mut with_ocl(device)?])?;
    ensure!(queue.download(&y)? == [(LAUNCHES * (ROUNDS + 2)) as f32; ITEMS], "launches were lost");
    let names = ["cl-runtime", "opencl3", "ocl"].into_iter().take(if cfg!(feature = "ocl") { 3 } else { 2 });
    for (name, time) in names.zip(times) {
        println!(
            "warm launch, {name:<10} {:7.2} us  {:.2}x opencl3",
            time * 1e6 / LAUNCHES as f64,
            time / times[1]
        );
    }
    Ok(())
}

/// The nanoseconds that one call holds a core for, while `threads` make it at once.
fn per_call(threads: usize, calls: usize, call: impl Fn() + Sync) -> f64 {
    let (start_line, cores) =
        (Barrier::new(threads + 1), std::thread::available_parallelism().map_or(1, usize::from));
    let start = std::thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| {
                start_line.wait();
                (0..calls).for_each(|_| call());
            });
        }
        let start = Instant::now();
        start_line.wait();
        start
    });
    start.elapsed().as_secs_f64() * 1e9 * threads.min(cores) as f64 / (threads * calls) as f64
}

fn lookups(device: &Device) {
    let variant = Axpy::<f32>::default();
    // The usual cache by hand: programs by their flags, under a lock.
    let flags =
        |v: &Axpy<f32>| format!("-DA_POWER={} -DX_POWER={} -DOFFSET={}", v.a_power, v.x_power, v.offset);
    let programs = Mutex::new(HashMap::from([(flags(&variant), 0)]));
    for threads in [1, 16] {
        let best = |calls, call: &(dyn Fn() + Sync)| {
            (0..5).map(|_| per_call(threads, calls, call)).fold(f64::MAX, f64::min)
        };
        let ours = best(1_000_000, &|| black_box(&variant).compile(device).unwrap());
        let by_hand = best(50_000, &|| {
            let key = flags(black_box(&variant));
            black_box(programs.lock().unwrap()[&key]);
        });
        println!(
            "cached variant, {threads:2} threads {ours:6.1} ns  {:.2}x a map by flags ({by_hand:.0} ns)",
            ours / by_hand
        );
    }
}

fn main() -> Result<()> {
    let device = Device::best()?;
    let folder = tempfile::tempdir()?;
    device.configure_cache(|cache| cache.directory = Some(folder.path().into()));
    println!("{device}");
    launches(&device)?;
    lookups(&device);
    println!("{} variants, {} compiled", Axpy::<f32>::all().len(), device.cache_stats().compiles);
    Ok(())
}
