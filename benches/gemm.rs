//! Tunes the matrix product of `examples/gemm` from nothing, and races CLBlast with the winner.
//!
//! ```text
//! cargo bench --bench gemm -- [SIZE...]
//! ```
//!
//! The sizes are 1024 and, on a GPU, 4096. The driver has a cache of its own: for a cold tuning time, set
//! `CUDA_CACHE_DISABLE=1` or `POCL_KERNEL_CACHE=0`.

#[path = "../examples/gemm/clblast.rs"]
mod clblast;
#[path = "../examples/gemm/kernel.rs"]
mod kernel;
#[path = "../examples/gemm/problem.rs"]
mod problem;

use std::time::Instant;

use anyhow::Result;
use cl_runtime::prelude::*;
use clap::Parser;

use problem::{ODD_SIZES, Problem};

#[derive(Parser)]
struct Args {
    /// The sides of the square matrices
    #[arg(value_parser = clap::value_parser!(u16).range(1..))]
    sizes: Vec<u16>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let (Args { mut sizes, .. }, device) = (Args::parse(), Device::best()?);
    if sizes.is_empty() {
        sizes = if device.info().is_gpu() { vec![1024, 4096] } else { vec![1024] };
    }
    println!("{device}");
    for side in sizes {
        let (device, size) = (device.separate(), [side.into(); 3]);
        device.configure_cache(|cache| cache.directory = None);
        let mut problem = Problem::<f32>::new(&device, size)?;
        let start = Instant::now();
        let tuning = problem.tune(problem::tuner(&device, size))?;
        println!("{side}: {} trials in {:.1?} gave {}", tuning.trials.len(), start.elapsed(), tuning.winner);

        ODD_SIZES.into_iter().try_for_each(|size| Problem::new(&device, size)?.check(&tuning.winner))?;
        let speeds = problem.race(&tuning.winner)?;
        let peer = speeds.clblast.map_or("CLBlast is not installed".to_owned(), |peer| {
            format!("CLBlast {peer:.1}, ratio {:.2}", speeds.ours / peer)
        });
        println!("{side}: {:.1} GFLOP/s, {peer}", speeds.ours);
    }
    Ok(())
}
