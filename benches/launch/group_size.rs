//! `saxpy` with no group size, on a round grid and on a prime one, beside the driver's own choice for the
//! same code in C.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use cl_runtime::prelude::*;

const ROUND: usize = 1 << 24;
const PRIME: usize = 16_777_259;
const NEW_SIZES: usize = 100;

kernel_variant! {
    struct InC {}

    unsafe extern "OpenCL" {
        safe fn saxpy(a: f32, x: &[f32], y: &mut [f32]) {
            r#"
            size_t i = get_global_id(0);
            if (i < x_len && i < y_len) y[i] = a * x[i] + y[i];
            "#
        }
    }
}

#[kernel]
fn saxpy(a: f32, x: &[f32], y: &mut [f32]) {
    let i = global_id(0);
    if i < y.len() {
        y[i] += a * x[i];
    }
}

pub fn report(device: &Device, rounds: usize) -> Result<()> {
    // A CPU takes a good part of a second for the prime grid in the driver's groups of one.
    let rounds = if device.info().is_gpu() { rounds } else { rounds.min(10) };
    let queue = device.profiling_queue()?;
    let (x, mut y) = (queue.upload(&vec![1.0; PRIME])?, queue.zeros(PRIME)?);
    let mut best = [[Duration::MAX; 2]; 2];
    for _ in 0..rounds {
        for (items, best) in [ROUND, PRIME].into_iter().zip(&mut best) {
            let (x, mut y) = (x.slice(..items)?, y.slice_mut(..items)?);
            queue.take_profile()?;
            saxpy(&queue, items, 1.0, &x, &mut y)?;
            InC {}.saxpy(&queue, items, 1.0, &x, &mut y)?;
            for (best, launch) in best.iter_mut().zip(queue.take_profile()?.entries()) {
                *best = launch.duration.min(*best);
            }
        }
    }
    let found = queue.download(&y)?;
    ensure!(
        [found[0], found[PRIME - 1]] == [4.0, 2.0].map(|each| each * rounds as f32),
        "launches were lost"
    );
    for (items, [ours, drivers]) in [ROUND, PRIME].into_iter().zip(best) {
        let (to_round, to_drivers) = (ours.div_duration_f64(best[0][0]), ours.div_duration_f64(drivers));
        let microseconds = ours.as_secs_f64() * 1e6;
        print!("saxpy with no group size, {items} items {microseconds:9.1} us");
        println!("  {to_round:.3}x 2^24 items  {to_drivers:.3}x the driver's choice");
    }

    let start = Instant::now();
    (0..NEW_SIZES).try_for_each(|size| saxpy(&queue, 100_000 + size, 1.0, &x, &mut y))?;
    queue.finish()?;
    println!("saxpy with no group size, {NEW_SIZES} new sizes {:.3} s", start.elapsed().as_secs_f64());
    Ok(())
}
