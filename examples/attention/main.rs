//! A transformer's attention as one kernel of safe Rust, on the matrix units if the device has any.
//!
//!     cargo run --release --example attention
//!     cargo run --release --example attention -- --heads 32 --positions 4096 --causal

#[path = "../device.rs"]
mod device;
mod kernel;
mod problem;

use std::num::NonZero;
use std::time::Duration;

use anyhow::{Result, ensure};
use cl_runtime::prelude::*;
use clap::Parser;

use crate::problem::Problem;

/// The results are up to 3, and the weights and the results are each rounded to `f16`.
const LARGEST_ERROR: f64 = 4e-3;

/// Times fused attention in f16, with heads of 64, and checks it against f64.
#[derive(Parser)]
struct Arguments {
    /// The heads, of all the sequences together.
    #[arg(long, default_value = "4")]
    heads: NonZero<usize>,
    /// The length of each sequence.
    #[arg(long, default_value = "1024")]
    positions: NonZero<usize>,
    /// Lets no query see a later key.
    #[arg(long)]
    causal: bool,
}

fn main() -> Result<()> {
    let Arguments { heads, positions, causal } = Arguments::parse();
    let device = device::choose()?;
    let units = if device.info().matrix_units().is_some() { "matrix units" } else { "plain arithmetic" };
    println!("{}, with {units}", device.info());

    let queue = device.profiling_queue()?;
    let mut problem = Problem::<f16>::new(&queue, heads.get(), positions.get(), causal)?;
    let mut best = Duration::MAX;
    for _ in 0..5 {
        queue.take_profile()?;
        problem.launch(&queue)?;
        best = best.min(queue.take_profile()?.entries().iter().map(|entry| entry.duration).sum());
    }
    let error = problem.largest_error(&queue, 16)?;
    let speed = problem.operations() / best.as_secs_f64() / 1e9;
    println!("{heads} heads of {positions} positions: {best:.2?}, {speed:.0} GFLOP/s");
    println!("the largest error in a sample is {error:.1e}");
    ensure!(error <= LARGEST_ERROR, "the result is wrong");
    Ok(())
}

#[cfg(test)]
#[path = "../../tests/support/mod.rs"]
mod support;

#[test]
fn it_agrees_with_doubles_at_any_length() -> Result<()> {
    let queue = support::queue();
    // A simulator takes seconds for each block.
    let is_slow = queue.device().info().vendor == Vendor::Oclgrind;
    let cases = [(1, 3, true), (2, 70, false), (1, 130, true), (1, 1, false)];
    for &(heads, positions, is_causal) in &cases[..if is_slow { 1 } else { cases.len() }] {
        let mut problem = Problem::<f16>::new(&queue, heads, positions, is_causal)?;
        assert!(problem.largest_error(&queue, 4)? > 0.1, "zeros are no answer");
        problem.launch(&queue)?;
        let error = problem.largest_error(&queue, usize::MAX)?;
        assert!(error <= LARGEST_ERROR, "{positions} positions are off by {error}");
    }
    Ok(())
}
