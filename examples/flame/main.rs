//! Renders a fractal flame to a PNG.
//!
//! The kernel that draws it (`walk.rs`) is put together at run time from the variations that you name.
//! Density estimation (`density.rs`) is one `kernel_variant!`, chosen from the supersample, the filters and
//! the device.
//!
//! ```text
//! cargo run --release --example flame -- --variations linear,spherical,bubble --seed 14
//! cargo run --release --example flame -- --check
//! ```

mod check;
mod density;
mod estimator;
mod filters;
mod genome;
mod histogram;
mod picture;
mod reference;
#[cfg(test)]
mod tests;
mod tiling;
mod variations;
mod walk;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cl_runtime::prelude::*;
use clap::{Parser, value_parser};
use indicatif::ProgressBar;

use density::Density;
use estimator::Estimator;
use filters::{FilterTable, Settings};
use histogram::{Histogram, LogScale};
use variations::Variation;
use walk::Walk;

/// Renders a fractal flame to a PNG. CL_RUNTIME_DEVICE picks the device.
#[derive(Parser)]
#[command(allow_negative_numbers = true)]
struct Args {
    /// The PNG file to write
    #[arg(short, long, default_value = "flame.png")]
    output: PathBuf,
    /// One for each of the flame's transforms, separated by commas
    #[arg(long, value_delimiter = ',', ignore_case = true, default_value = "linear,spherical")]
    variations: Vec<Variation>,
    /// Draws the transforms: each seed is another flame
    #[arg(long, default_value_t = 2)]
    seed: u64,
    /// Repeats the flame this many times around the origin
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..=64))]
    symmetry: u32,
    /// In pixels
    #[arg(long, default_value_t = 960, value_parser = value_parser!(u16).range(1..))]
    width: u16,
    /// In pixels
    #[arg(long, default_value_t = 540, value_parser = value_parser!(u16).range(1..))]
    height: u16,
    /// Above 1 moves closer
    #[arg(long, default_value_t = 1.0, value_parser = positive)]
    zoom: f32,
    /// Above 1 is brighter
    #[arg(long, default_value_t = 1.0, value_parser = positive)]
    brightness: f32,
    /// Points drawn for each pixel
    #[arg(long, default_value_t = 200, value_parser = value_parser!(u32).range(1..=1_000_000))]
    quality: u32,
    /// Histogram cells for each pixel, along each axis
    #[arg(long, default_value_t = 2, value_parser = value_parser!(u32).range(1..=8))]
    supersample: u32,
    /// The blur, in pixels, where hits are plenty
    #[arg(long, default_value_t = Settings::default().min_radius)]
    min_radius: f64,
    /// The blur, in pixels, of a lone hit; 0 turns the blur off
    #[arg(long, default_value_t = Settings::default().max_radius)]
    max_radius: f64,
    /// How fast the blur shrinks as the hits grow
    #[arg(long, default_value_t = Settings::default().curve)]
    curve: f64,
    /// Narrows the blur until it fits in a local-memory tile
    #[arg(long)]
    fit_tile: bool,
    /// Keeps and filters the histogram in f64
    #[arg(long)]
    double: bool,
    /// Instead of rendering, compares every density variant with the CPU reference
    #[arg(long, exclusive = true)]
    check: bool,
}

fn positive(text: &str) -> Result<f32> {
    text.parse()
        .ok()
        .filter(|value: &f32| value.is_finite() && *value > 0.0)
        .context("expected a number above 0")
}

fn main() -> ExitCode {
    let Err(error) = run(&Args::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run(args: &Args) -> Result<()> {
    let queue = Device::best()?.queue()?;
    println!("{}", queue.device());
    match (args.check, args.double) {
        (true, _) => check_all(&queue),
        (false, false) => render::<f32>(&queue, args),
        (false, true) => render::<f64>(&queue, args),
    }
}

fn filter_table(args: &Args) -> Result<Option<FilterTable>> {
    let &Args { min_radius, mut max_radius, curve, supersample, .. } = args;
    if args.fit_tile && max_radius.is_finite() && max_radius > 0.0 {
        max_radius = tiling::largest_tiled_radius(max_radius, supersample);
        ensure!(max_radius > 0.0, "no blur fits in a tile at supersample {supersample}");
        ensure!(
            max_radius >= min_radius,
            "the largest radius that fits in a tile is {max_radius}, under the minimum of {min_radius}"
        );
        println!("largest radius: {max_radius}");
    }
    FilterTable::new(&Settings { min_radius, max_radius, curve, supersample })
}

/// Finds what it can before the work is done, and leaves an earlier picture alone.
fn check_output(output: &Path) -> Result<()> {
    ensure!(
        output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")),
        "it must end in .png"
    );
    ensure!(!output.is_dir(), "it is a folder");
    let folder = output.parent().filter(|folder| !folder.as_os_str().is_empty());
    ensure!(folder.is_none_or(Path::is_dir), "its folder does not exist");
    Ok(())
}

fn render<R: Real>(queue: &Queue, args: &Args) -> Result<()> {
    let (output, supersample, table) = (&args.output, args.supersample, filter_table(args)?);
    let cannot_write = || format!("cannot write {}", output.display());
    check_output(output).with_context(cannot_write)?;
    let walk = Walk::<R>::compile(queue.device(), &genome::draw(&args.variations, args.seed), args.symmetry)?;

    // The filters bring light in from outside the picture, so the histogram is a little larger.
    let gutter =
        table.as_ref().map_or(0, |table| (table.half_width as usize).div_ceil(supersample as usize) + 1);
    let size =
        [args.width, args.height].map(|pixels| (usize::from(pixels) + 2 * gutter) * supersample as usize);
    let cells = size[0] * size[1];
    let variant = Density::<R>::choose(table.as_ref(), queue.device().info());
    println!("density estimation: {variant}");
    let mut estimator = Estimator::new(queue, variant.clone(), table.as_ref(), size)?;
    variant.prefetch(queue.device());

    let camera = walk.aim(queue, size, args.zoom)?;
    let samples = cells as u64 * u64::from(args.quality) / u64::from(supersample.pow(2));
    let (start, bar) = (Instant::now(), ProgressBar::new(samples));
    let histogram = walk.draw(queue, camera, samples, |added| bar.inc(added))?;
    bar.finish_and_clear();
    println!("drew {samples} points in {:.2?}", start.elapsed());

    let scale = LogScale { gain: args.brightness.into(), hit_scale: cells as f64 / samples as f64 };
    let mut estimate = queue.zeros(cells)?;
    estimator.run(queue, &histogram, scale, &mut estimate)?;
    let picture =
        picture::develop(&Histogram::download(queue, &estimate, size)?, supersample as usize, gutter);
    std::fs::write(output, picture::encode(&picture)?).with_context(cannot_write)?;
    println!("wrote {}", output.display());
    Ok(())
}

fn check_all(queue: &Queue) -> Result<()> {
    let failures = check::count_failures::<f32>(queue)? + check::count_failures::<f64>(queue)?;
    ensure!(failures == 0, "{failures} variants differ from the CPU reference");
    Ok(())
}
