//! Renders a fractal flame to a PNG.
//!
//! The kernel that draws it (`walk.rs`) is put together at run time from the variations that you name. Density
//! estimation (`density.rs`) is one `kernel_variant!`, chosen from the supersample, the filters and the device.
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
mod tiling;
mod variations;
mod walk;

use std::path::PathBuf;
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

fn render<R: Real>(queue: &Queue, args: &Args) -> Result<()> {
    let &Args { min_radius, mut max_radius, curve, supersample, .. } = args;
    if args.fit_tile && max_radius.is_finite() {
        max_radius = tiling::largest_tiled_radius(max_radius, supersample);
        println!("largest radius: {max_radius}");
    }
    let table = FilterTable::new(&Settings { min_radius, max_radius, curve, supersample })?;

    // Fail before the work, and leave an earlier picture alone until the new one is ready.
    let output = &args.output;
    let cannot_write = || format!("cannot write {}", output.display());
    ensure!(
        output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")),
        "{}: it must end in .png",
        cannot_write()
    );
    let folder = output.parent().filter(|folder| !folder.as_os_str().is_empty());
    ensure!(folder.is_none_or(|folder| folder.is_dir()), "{}: its folder does not exist", cannot_write());

    // The filters bring light in from outside the picture, so the histogram is a little larger.
    let gutter =
        table.as_ref().map_or(0, |table| (table.half_width as usize).div_ceil(supersample as usize) + 1);
    let size =
        [args.width, args.height].map(|pixels| (usize::from(pixels) + 2 * gutter) * supersample as usize);
    let cells = size[0] * size[1];
    let variant = Density::<R>::choose(table.as_ref(), queue.device().info());
    println!("density estimation: {variant}");
    variant.prefetch(queue.device());
    let mut estimator = Estimator::new(queue, variant, table.as_ref(), size)?;

    let walk = Walk::<R>::compile(queue.device(), &genome::draw(&args.variations, args.seed), args.symmetry)?;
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
    let mut failures = count_failures::<f32>(queue)?;
    if queue.device().info().fp64 {
        failures += count_failures::<f64>(queue)?;
    } else {
        println!("f64 skipped: the device does not have it");
    }
    ensure!(failures == 0, "{failures} variants differ from the CPU reference");
    Ok(())
}

fn count_failures<R: Real>(queue: &Queue) -> Result<usize> {
    // More than one of the largest group each way, and a multiple of none.
    let histogram = check::sample([71, 53]);
    let mut failures = 0;
    for variant in Density::<R>::all_for(queue.device().info()) {
        let error = check::error_of(queue, &variant, check::table_for(&variant)?.as_ref(), &histogram)?;
        let agrees = error <= check::tolerance::<R>();
        println!(
            "f{} {:45} error {error:.1e} {}",
            R::BITS,
            variant.to_string(),
            if agrees { "ok" } else { "DIFFERS" }
        );
        failures += usize::from(!agrees);
    }
    Ok(failures)
}
