//! Density filtering of a 3840 x 2160 histogram: each variant beside the CPU reference and the device's
//! limits.
//!
//! The limit of a case is the longer of two times, both measured in the same run: that of copying the
//! histogram, and that of four multiply-adds for each tap whose weight is not zero.

// The example's modules, of which this uses a part.
#[allow(dead_code)]
#[path = "../examples/flame"]
mod flame {
    pub mod check;
    pub mod density;
    pub mod estimator;
    pub mod filters;
    pub mod genome;
    pub mod histogram;
    pub mod reference;
    pub mod tiling;
    pub mod variations;
    pub mod walk;
}

use std::time::Instant;

use anyhow::{Result, ensure};
use cl_runtime::prelude::*;
use clap::{Parser, value_parser};
use flame::density::{Density, Form};
use flame::estimator::Estimator;
use flame::filters::FilterTable;
use flame::histogram::{Histogram, LogScale};
use flame::variations::Variation;
use flame::walk::Walk;
use flame::{check, genome, reference};

const SCALE: LogScale = LogScale { gain: 1.5, hit_scale: 0.25 };
const HITS_PER_CELL: u64 = 25;

/// Times density filtering. CL_RUNTIME_DEVICE picks the device.
#[derive(Parser)]
struct Args {
    /// In cells
    #[arg(long, default_value_t = 3840, value_parser = value_parser!(u16).range(64..))]
    width: u16,
    /// In cells
    #[arg(long, default_value_t = 2160, value_parser = value_parser!(u16).range(64..))]
    height: u16,
    /// The best of this many runs counts
    #[arg(long, default_value_t = 3, value_parser = value_parser!(u32).range(1..))]
    runs: u32,
    /// Cargo passes it
    #[arg(long, hide = true)]
    bench: bool,
}

kernel_variant! {
    /// What the device can do at best.
    struct Peak<R: Real> {}

    unsafe extern "OpenCL" {
        #[work_group(64)]
        safe fn copy(from: &[Vector<R, 4>], to: &mut [Vector<R, 4>]) {
            r#"
            size_t i = get_global_id(0);
            if (i < from_len && i < to_len) to[i] = from[i];
            "#
        }

        /// At each step a multiply-add on 512 bytes, in eight chains: enough to hide a CPU's latency.
        #[work_group(64)]
        safe fn multiply_add(steps: u32, factor: R, out: &mut [Vector<R, 16>]) {
            r#"
            size_t i = get_global_id(0);
            if (i >= out_len) return;
            enum { CHAINS = 512 / sizeof(R16) };
            R16 chains[CHAINS], sum = 0;
            #pragma unroll
            for (int chain = 0; chain < CHAINS; chain++) chains[chain] = out[i] + chain;
            #pragma unroll 2
            for (uint step = 0; step < steps; step++)
                #pragma unroll
                for (int chain = 0; chain < CHAINS; chain++)
                    chains[chain] = mad(chains[chain], factor, factor);
            #pragma unroll
            for (int chain = 0; chain < CHAINS; chain++) sum += chains[chain];
            out[i] = sum;
            "#
        }
    }
}

/// The device's seconds for what `work` enqueues, at best, after a run to warm up.
fn device_time(queue: &Queue, runs: u32, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    queue.take_profile()?;
    let mut time = || -> Result<f64> {
        work()?;
        Ok(queue.take_profile()?.entries().iter().map(|entry| entry.duration.as_secs_f64()).sum())
    };
    time()?;
    // Storing the new program would compete for the processor.
    queue.device().flush_cache();
    (0..runs).try_fold(f64::INFINITY, |best, _| Ok(time()?.min(best)))
}

/// The device's limits for one precision.
#[derive(Clone, Copy)]
struct Limits {
    copy_seconds: f64,
    flops: f64,
}

fn limits<R: Real>(queue: &Queue, cells: usize) -> Result<Limits> {
    let peak = Peak::<R>::default();
    let from = queue.upload(&vec![Vector::splat(R::from_f64(0.7)); cells])?;
    let mut to = queue.zeros(cells)?;
    let copy_seconds = device_time(queue, 5, || Ok(peak.copy(queue, cells, &from, &mut to)?))?;
    let (items, steps) = (queue.device().info().compute_units as usize * 6144, 2048);
    let (factor, mut out) = (R::from_f64(0.5), queue.zeros(items)?);
    let seconds = device_time(queue, 5, || Ok(peak.multiply_add(queue, items, steps, factor, &mut out)?))?;
    let flops = items as f64 * f64::from(steps) * (2 * 512 / size_of::<R>()) as f64 / seconds;
    let bandwidth = (2 * cells * size_of::<Vector<R, 4>>()) as f64 / copy_seconds;
    println!("f{} limits: {:.0} GB/s, {:.0} GFLOP/s", R::BITS, bandwidth / 1e9, flops / 1e9);
    Ok(Limits { copy_seconds, flops })
}

/// One histogram and one filter table, with the right answer.
struct Case<'a> {
    histogram: &'a Histogram,
    table: Option<FilterTable>,
    expected: Histogram,
    reference_seconds: f64,
    taps: usize,
}

impl<'a> Case<'a> {
    fn new(histogram: &'a Histogram, table: Option<FilterTable>) -> Self {
        let start = Instant::now();
        let expected = reference::estimate(histogram, SCALE, table.as_ref());
        let reference_seconds = start.elapsed().as_secs_f64();
        let taps = table.as_ref().map_or(0, |table| {
            let stencils = reference::stencils(table);
            reference::sources(histogram, table).map(|(_, _, filter)| stencils[filter].len()).sum()
        });
        Self { histogram, table, expected, reference_seconds, taps }
    }

    /// Times the form that the example would choose, and the global one too if that is a tile.
    fn time<R: Real>(&self, queue: &Queue, limits: Limits, runs: u32) -> Result<()> {
        let (table, size) = (self.table.as_ref(), self.histogram.size());
        let chosen = Density::<R>::choose(table, queue.device().info());
        let untiled = (chosen.form == Form::Tiled).then(|| chosen.clone().with_form(Form::Global));
        let input = self.histogram.upload::<R>(queue)?;
        let arithmetic_seconds = 8.0 * self.taps as f64 / limits.flops;
        let limit = if arithmetic_seconds > limits.copy_seconds { "arithmetic" } else { "bandwidth" };
        for variant in [chosen].into_iter().chain(untiled) {
            let mut estimator = Estimator::new(queue, variant.clone(), table, size)?;
            let mut out = queue.zeros(input.len())?;
            let seconds = device_time(queue, runs, || estimator.run(queue, &input, SCALE, &mut out))?;
            let error = Histogram::download(queue, &out, size)?.error_against(&self.expected);
            println!(
                "  f{} {:9} {:9.3} ms {:8.1}x the reference {:4.0}% of the {limit} limit, error {error:.0e}",
                R::BITS,
                format!("{:?}", variant.form),
                seconds * 1e3,
                self.reference_seconds / seconds,
                100.0 * arithmetic_seconds.max(limits.copy_seconds) / seconds,
            );
            ensure!(error <= check::tolerance::<R>(), "{variant} differs from the CPU reference");
        }
        Ok(())
    }
}

/// The example's default flame.
fn draw_flame(queue: &Queue, size: [usize; 2]) -> Result<Histogram> {
    let genes = genome::draw(&[Variation::Linear, Variation::Spherical], 2);
    let walk = Walk::<f32>::compile(queue.device(), &genes, 1)?;
    let samples = (size[0] * size[1]) as u64 * HITS_PER_CELL;
    let cells = walk.draw(queue, walk.aim(queue, size, 1.0)?, samples, |_| {})?;
    Ok(Histogram::download(queue, &cells, size)?)
}

fn main() -> Result<()> {
    let args = Args::parse();
    let queue = Device::best()?.profiling_queue()?;
    let [width, height] = [args.width, args.height].map(usize::from);
    let cells = width * height;
    println!("{}\n{width} x {height} cells; the reference is f64, on one core", queue.device());
    let single = limits::<f32>(&queue, cells)?;
    let double = queue.device().info().fp64.then(|| limits::<f64>(&queue, cells)).transpose()?;

    let flame = draw_flame(&queue, [width, height])?;
    // The most work there can be: every cell takes the widest filter.
    let lone_hits = Histogram { width, height, cells: vec![[0.5, 0.25, 0.75, 1.0]; cells] };
    for (name, histogram, form, supersample) in [
        ("flame", &flame, Form::LogScale, 1),
        ("flame", &flame, Form::Tiled, 1),
        ("flame", &flame, Form::Tiled, 2),
        ("flame", &flame, Form::Tiled, 3),
        ("flame", &flame, Form::Global, 2),
        ("flame", &flame, Form::Global, 3),
        ("one hit in every cell", &lone_hits, Form::Tiled, 1),
    ] {
        let case = Case::new(histogram, check::table_for(form, supersample)?);
        println!(
            "{name}, supersample {supersample}, half-width {}: {:.0} taps a cell, reference {:.0} ms",
            case.table.as_ref().map_or(0, |table| table.half_width),
            case.taps as f64 / cells as f64,
            case.reference_seconds * 1e3,
        );
        case.time::<f32>(&queue, single, args.runs)?;
        double.iter().try_for_each(|&limits| case.time::<f64>(&queue, limits, args.runs))?;
    }
    Ok(())
}
