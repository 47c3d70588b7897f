//! A mixture separates into two phases: the Cahn-Hilliard equation, solved with Fourier transforms.
//!
//! The concentration `c` follows `dc/dt = L(c^3 - c - L c)`, where `L` is the Laplacian. In the spectrum that
//! is a factor of `-k^2`. So one division takes the stiff term implicitly, which allows long steps.

mod device;

use std::f32::consts::TAU;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use cl_numerics::prelude::*;
use cl_runtime::Result;
use cl_runtime::prelude::*;
use clap::Parser;

/// Draws a mixture that has separated.
#[derive(Parser)]
struct Arguments {
    #[arg(long, default_value_t = 960)]
    width: u16,
    #[arg(long, default_value_t = 540)]
    height: u16,
    #[arg(long, default_value_t = 2000)]
    steps: u32,
    /// The mean concentration, between -1 and 1. Near 0 the phases make a maze, and at 0.3 droplets
    #[arg(long, default_value_t = 0.0, allow_negative_numbers = true)]
    mean: f32,
    #[arg(long, default_value = "spinodal.png")]
    output: PathBuf,
}

const TIME_STEP: f32 = 1.0;

/// So much diffusion is added implicitly and taken away explicitly, which keeps the cubic term stable.
const DAMPING: f32 = 2.0;

#[kernel]
fn find_potential(mut field: NdSliceMut<f32, 2>) {
    let Some(index) = field.own_index() else { return };
    let c = field[index];
    field[index] = c * c * c - c;
}

#[kernel]
fn advance(width: usize, potential: NdSlice<Complex<f32>, 2>, mut spectrum: NdSliceMut<Complex<f32>, 2>) {
    let Some([y, x]) = spectrum.own_index() else { return };
    // The lower half of the rows has the negative frequencies. A real signal's columns have none.
    let [height, _] = spectrum.shape();
    let (down, across) = (y.min(height - y) as f32 / height as f32, x as f32 / width as f32);
    let k2 = TAU * TAU * (down * down + across * across);
    let kept = 1.0 + TIME_STEP * DAMPING * k2;
    spectrum[[y, x]] =
        (spectrum[[y, x]] * kept - potential[[y, x]] * (TIME_STEP * k2)) / (kept + TIME_STEP * k2 * k2);
}

fn separate(queue: &Queue, field: &mut NdBuffer<f32, 2>, steps: u32) -> Result<()> {
    let [height, width] = field.shape();
    let half = || queue.zeros_shaped([height, width / 2 + 1]);
    let (mut spectrum, mut potential) = (half()?, half()?);
    queue.rfft(field, &mut spectrum, [0, 1])?;
    for _ in 0..steps {
        find_potential(queue, field.grid(), field)?;
        queue.rfft(field, &mut potential, [0, 1])?;
        advance(queue, spectrum.grid(), width, &potential, &mut spectrum)?;
        queue.irfft(&spectrum, field, [0, 1])?;
    }
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let Arguments { width, height, steps, mean, output } = Arguments::parse();
    ensure!(mean.abs() < 1.0, "--mean must be between -1 and 1, not {mean}");
    let (device, shape) = (device::choose()?, [usize::from(height), usize::from(width)]);
    let queue = device.queue()?;
    let start: Vec<_> = (0..shape[0] * shape[1]).map(|_| mean + 0.1 * (fastrand::f32() - 0.5)).collect();
    let mut field = queue.upload(&start)?.into_shape(shape)?;
    separate(&queue, &mut field, steps)?;

    let greys: Vec<_> = queue.download(field.flat())?.iter().map(|c| (127.5 * (c + 1.0)) as u8).collect();
    image::save_buffer(&output, &greys, width.into(), height.into(), image::ColorType::L8)
        .with_context(|| format!("cannot write {}", output.display()))?;
    println!("wrote {}, after {steps} steps on {device}", output.display());
    Ok(())
}

#[cfg(test)]
#[path = "../tests/support/mod.rs"]
mod support;

#[test]
fn a_faint_wave_grows_as_the_linear_equation_says() -> Result<()> {
    let (queue, [height, width], steps) = (support::queue(), [10, 12], 5);
    let phase = |index: usize| TAU * ((index % width) as f32 / 12.0 - (index / width) as f32 / 10.0);
    let wave: Vec<_> = (0..height * width).map(|index| 1e-3 * phase(index).cos()).collect();
    let mut field = queue.upload(&wave)?.into_shape([height, width])?;
    separate(&queue, &mut field, steps)?;

    let k2 = (TAU / 12.0).powi(2) + (TAU / 10.0).powi(2);
    let growth = 1.0 + TIME_STEP * (k2 - k2 * k2) / (1.0 + TIME_STEP * (DAMPING * k2 + k2 * k2));
    for (found, start) in queue.download(field.flat())?.into_iter().zip(wave) {
        assert!((found - start * growth.powi(steps as i32)).abs() < 1e-7, "{start} has become {found}");
    }
    Ok(())
}
