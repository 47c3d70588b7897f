//! A path tracer, with glam's vectors, enums of shapes and materials, and a tree of boxes. The kernel is in
//! Rust, and the tests call the same functions on the host.
//!
//! ```text
//! cargo run --release --features raytrace --example raytrace
//! cargo run --release --features raytrace --example raytrace -- --width 1920 --height 1080 --samples 1000
//! ```
//!
//! Read `geometry.rs`, `material.rs`, `scene.rs` and `trace.rs`, in that order.

#![forbid(unsafe_code)]

#[path = "../device.rs"]
mod device;
mod geometry;
mod material;
#[path = "../pictures.rs"]
mod pictures;
mod scene;
mod still_life;
#[cfg(test)]
mod tests;
mod trace;

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use cl_runtime::prelude::*;
use clap::{Parser, value_parser};
use image::{ImageFormat, Rgb, RgbImage};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use scene::{Scene, build_tree};
use trace::Exposure;

/// Launches grow until they take this long. Much longer ones would freeze a screen that shares the GPU.
const SHORT_LAUNCH: Duration = Duration::from_millis(50);

/// Draws a still life by following paths of light.
#[derive(Parser)]
struct Args {
    /// The picture's width in pixels
    #[arg(long, default_value = "800", value_parser = value_parser!(u32).range(1..=1 << 14))]
    width: u32,
    /// Its height
    #[arg(long, default_value = "450", value_parser = value_parser!(u32).range(1..=1 << 14))]
    height: u32,
    /// How many paths each pixel follows. Four times as many halve the noise
    #[arg(long, default_value = "64", value_parser = value_parser!(u32).range(1..=1 << 20))]
    samples: u32,
    /// Chooses the small balls and the paths
    #[arg(long, default_value = "1")]
    seed: u64,
    /// Where to write the picture, as PNG
    #[arg(long, default_value = "raytrace.png", value_name = "FILE")]
    picture: PathBuf,
}

fn main() -> Result<()> {
    run(&Args::parse(), &device::choose()?, &mut std::io::stdout())
}

fn run(args: &Args, device: &Device, out: &mut impl Write) -> Result<()> {
    let cannot_write = || format!("cannot write {}", args.picture.display());
    pictures::check_writable(&args.picture).with_context(cannot_write)?;

    let mut objects = still_life::objects(args.seed);
    let tree = build_tree(&mut objects);
    writeln!(out, "{} objects in {} boxes, on {device}", objects.len(), tree.len())?;
    let (scene, shape) =
        (Scene { objects: &objects, tree: &tree }, [args.height as usize, args.width as usize]);
    let mut exposure = Exposure::new(device.queue()?, &scene, still_life::camera(), shape, args.seed)?;

    let seconds = expose(&mut exposure, args.samples)?.as_secs_f64();
    let paths = f64::from(args.width) * f64::from(args.height) * f64::from(args.samples);
    writeln!(out, "{paths:.2e} paths in {seconds:.2} s: {:.2e} a second", paths / seconds)?;

    let pixels = exposure.pixels()?;
    let colour = |x, y| Rgb(pixels[(y * args.width + x) as usize].developed().into());
    let picture = RgbImage::from_fn(args.width, args.height, colour);
    picture.save_with_format(&args.picture, ImageFormat::Png).with_context(cannot_write)?;
    writeln!(out, "the picture is in {}", args.picture.display())?;
    Ok(())
}

/// Takes the samples behind a progress bar, and says how long they took.
fn expose(exposure: &mut Exposure, samples: u32) -> Result<Duration> {
    let style = ProgressStyle::with_template("tracing {wide_bar} {percent:>3}% {eta}")?;
    let bar = ProgressBar::new(samples.into()).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.tick();
    // This keeps compiling out of the timing.
    exposure.add_samples(0)?;
    let (start, mut left, mut batch) = (Instant::now(), samples, 1);
    while left > 0 {
        let (launched, count) = (Instant::now(), left.min(batch));
        exposure.add_samples(count)?;
        bar.inc(count.into());
        left -= count;
        if launched.elapsed() < SHORT_LAUNCH {
            batch *= 2;
        }
    }
    Ok(start.elapsed())
}
