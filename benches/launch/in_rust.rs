//! What proving a Rust kernel's checks adds to a launch, beside the same kernel in C.

use anyhow::{Result, ensure};
use cl_runtime::prelude::*;

use crate::support::take_turns;

const ITEMS: usize = 64;

/// Short runs and many rounds, so that both meet the same noise.
const LAUNCHES: usize = 256;
const ROUNDS_PER_ROUND: usize = 8;

kernel_variant! {
    struct Count {}

    unsafe extern "OpenCL" {
        #[work_group(ITEMS)]
        safe fn in_c(a: u32, x: &[u32], y: &mut [u32]) {
            r#"
            size_t i = get_global_id(0);
            if (i < x_len && i < y_len) y[i] += a * x[i];
            "#
        }
    }
}

#[kernel]
#[work_group(ITEMS)]
fn in_rust(a: u32, x: &[u32], y: &mut [u32]) {
    let i = global_id(0);
    if i < y.len() {
        y[i] += a * x[i];
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Case {
    Unchanged,
    NewLength,
    WithDownload,
}

const CASES: [(Case, &str); 3] = [
    (Case::Unchanged, "unchanged arguments"),
    (Case::NewLength, "a new length each time"),
    (Case::WithDownload, "with a small download"),
];

pub fn report(device: &Device, rounds: usize) -> Result<()> {
    let (queue, rounds) = (device.queue()?, rounds * ROUNDS_PER_ROUND);
    let (x, mut y) = (queue.upload(&[1; ITEMS + LAUNCHES])?, queue.zeros(ITEMS + LAUNCHES)?);
    Count {}.in_c(&queue, ITEMS, 0, &x, &mut y)?;
    ensure!(queue.remaining_checks(|| in_rust(&queue, ITEMS, 0, &x, &mut y))?.is_empty(), "a check remains");
    queue.finish()?;
    device.flush_cache();

    let mut made = 0;
    for (case, name) in CASES {
        let (launches, mut host) =
            (if case == Case::WithDownload { LAUNCHES / 8 } else { LAUNCHES }, [0; ITEMS]);
        let times = take_turns(rounds, 2, |contestant| {
            for launch in 0..launches {
                let len = if case == Case::NewLength { ITEMS + launch } else { ITEMS };
                let (x, mut y) = (x.slice(..len)?, y.slice_mut(..len)?);
                match contestant {
                    0 => Count {}.in_c(&queue, ITEMS, 1, &x, &mut y)?,
                    _ => in_rust(&queue, ITEMS, 1, &x, &mut y)?,
                }
                if case == Case::WithDownload {
                    queue.read(&y, &mut host)?;
                }
            }
            made += launches as u32;
            Ok(queue.finish()?)
        })?;
        let (microseconds, ratio) = (times[1] * 1e6 / launches as f64, times[1] / times[0]);
        println!("a Rust kernel, {name:<22} {microseconds:6.2} us  {ratio:.3}x the C kernel");
    }
    ensure!(queue.download(&y)?[..ITEMS] == [made; ITEMS], "launches were lost");
    Ok(())
}
