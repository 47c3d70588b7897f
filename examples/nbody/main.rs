//! Two galaxies pass each other, with every body pulling on every other. The kernels are in Rust.
//!
//! ```text
//! cargo run --release --example nbody
//! cargo run --release --example nbody -- --bodies 65536 --precision f64 --picture tails.png
//! ```
//!
//! Read `physics.rs`, `kernels.rs` and `simulation.rs`, in that order.

#![forbid(unsafe_code)]

#[path = "../device.rs"]
mod device;
mod galaxies;
mod kernels;
mod physics;
mod picture;
#[path = "../pictures.rs"]
mod pictures;
mod simulation;
#[cfg(test)]
mod tests;

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use cl_runtime::prelude::*;
use clap::{Parser, ValueEnum, value_parser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use kernels::Gravity;
use simulation::Simulation;

/// About a fortieth of the innermost stars' orbit.
const TIME_STEP: f64 = 0.015;
/// The run fails if its energy changes by more than this share of the starting kinetic energy.
const ENERGY_TOLERANCE: f64 = 0.01;
/// The device gets this many steps at a time. Waiting after each one would leave it idle in between.
const STEPS_PER_WAIT: u32 = 10;

/// Simulates an encounter of two galaxies, checks that it kept its energy, and draws the result.
#[derive(Parser)]
struct Args {
    /// How many bodies there are. The work grows with its square
    #[arg(long, default_value = "4096", value_parser = value_parser!(u32).range(2..=1 << 24))]
    bodies: u32,
    /// How many time steps to take
    #[arg(long, default_value = "500")]
    steps: u32,
    /// The type of the numbers
    #[arg(long, default_value = "f32")]
    precision: Precision,
    /// How long to search for the fastest kernel. The result is stored; 0 only looks it up
    #[arg(long, default_value = "10", value_name = "SECONDS")]
    tune: u32,
    /// Where to write the picture, as PNG
    #[arg(long, default_value = "nbody.png", value_name = "FILE")]
    picture: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Precision {
    F32,
    F64,
}

fn main() -> Result<()> {
    let (args, device) = (Args::parse(), device::choose()?);
    match args.precision {
        Precision::F32 => run::<f32>(&args, &device, &mut std::io::stdout()),
        Precision::F64 => run::<f64>(&args, &device, &mut std::io::stdout()),
    }
}

fn run<R: Real>(args: &Args, device: &Device, out: &mut impl Write) -> Result<()> {
    let cannot_write = || format!("cannot write {}", args.picture.display());
    pictures::check_writable(&args.picture).with_context(cannot_write)?;

    let count = args.bodies as usize;
    let start = galaxies::encounter::<R>(count);
    let mut simulation = Simulation::new(device, &start, galaxies::SOFTENING)?;
    let tuner = Tuner::new(device, Gravity::default(), count);
    if args.tune == 0 {
        simulation.gravity = tuner.lookup()?;
    } else {
        let bar = progress_bar("tuning", 100)?;
        let tuner = tuner.time_limit(Duration::from_secs(args.tune.into()));
        simulation
            .tune(tuner.on_progress(move |progress| bar.set_position((100.0 * progress.fraction) as u64)))?;
    }
    writeln!(out, "{count} bodies in f{} on {device}\n{}", R::BITS, simulation.gravity)?;

    let energy_before = simulation.energy()?;
    let seconds = advance(&mut simulation, args.steps)?.as_secs_f64();
    let pairs = count as f64 * count as f64 * f64::from(args.steps);
    writeln!(out, "{} steps in {seconds:.2} s: {:.2e} pairs a second", args.steps, pairs / seconds)?;

    let picture = picture::draw(&simulation.state()?.bodies);
    picture.save_with_format(&args.picture, image::ImageFormat::Png).with_context(cannot_write)?;
    writeln!(out, "the picture is in {}", args.picture.display())?;

    // The total is no yardstick: for galaxies that only just escape each other, it is near zero.
    let error = (simulation.energy()? - energy_before).abs() / start.kinetic_energy();
    writeln!(out, "the energy changed by {error:.1e} of the kinetic energy at the start")?;
    ensure!(
        error <= ENERGY_TOLERANCE,
        "that is more than {ENERGY_TOLERANCE}, so the result is not to be trusted"
    );
    Ok(())
}

/// Takes the steps behind a progress bar, and says how long they took.
fn advance<R: Real>(simulation: &mut Simulation<R>, steps: u32) -> Result<Duration> {
    // A step of no length moves nothing, and keeps compiling out of the timing.
    simulation.step(0.0)?;
    simulation.wait()?;
    let (bar, start) = (progress_bar("simulating", steps.into())?, Instant::now());
    for step in 1..=steps {
        simulation.step(TIME_STEP)?;
        if step % STEPS_PER_WAIT == 0 || step == steps {
            simulation.wait()?;
            bar.set_position(step.into());
        }
    }
    Ok(start.elapsed())
}

fn progress_bar(name: &'static str, length: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta}")?;
    let bar =
        ProgressBar::new(length).with_style(style).with_message(name).with_finish(ProgressFinish::AndClear);
    bar.tick();
    Ok(bar)
}
