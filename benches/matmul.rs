//! `matmul` by device time, beside cuBLAS on NVIDIA's GPUs and CLBlast wherever that is installed.
//!
//!     cargo bench --bench matmul
//!     cargo bench --bench matmul -- f16:4096 f32:1000x3001x777 f16:8192:nt
//!
//! cuBLAS is timed by `benches/peers/cublas.py`, which needs PyTorch. `benches/peers/faer` times faer.

#[path = "../examples/gemm/clblast.rs"]
mod clblast;
#[path = "support/device_time.rs"]
mod device_time;

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use cl_numerics::prelude::*;
use cl_runtime::prelude::*;
use clap::Parser;

use crate::clblast::ClBlast;
use crate::device_time::Marks;

const ROUNDS: usize = 8;

/// A profile adds so much to a short product that it is also timed this many times in a row.
const IN_A_ROW: u32 = 40;
const SHORT: Duration = Duration::from_micros(200);

/// A GPU gets each of these types, with what follows its sizes, in each of these sizes.
const GPU_TYPES: [(&str, &str); 5] = [("f16", ""), ("bf16", ""), ("f32", ""), ("f32", ":tf32"), ("f64", "")];
const GPU_SIZES: [&str; 5] = ["1024", "4096", "8192", "1000x3001x777", "16x4096x4096"];
const FOR_CPUS: [&str; 4] = ["f32:1024", "f64:1024", "f32:1000x3001x777", "f32:16x4096x4096"];

#[derive(Parser)]
struct Arguments {
    /// Each is TYPE:SIDE or TYPE:MxNxK. Then may come `:nt` for a transposed B, `:tf32`, and `:` with the
    /// options of a method to take in place of the default.
    cases: Vec<String>,
    /// Leaves the other libraries out.
    #[arg(long)]
    alone: bool,
    /// Cargo passes it.
    #[arg(long, hide = true)]
    bench: bool,
}

struct Case {
    sizes: [usize; 3],
    transposes_b: bool,
    allows_tf32: bool,
    options: MatmulOptions,
}

impl Case {
    fn parse(text: &str) -> Result<Self> {
        let mut parts = text.split(':').skip(1);
        let sizes = parts.next().context("a case needs its sizes")?.split('x').map(str::parse);
        let sizes = match sizes.collect::<Result<Vec<usize>, _>>()?[..] {
            [side @ (1..)] => [side; 3],
            [m @ (1..), n @ (1..), k @ (1..)] => [m, n, k],
            _ => bail!("`{text}` needs one size or three, above 0"),
        };
        let plain =
            Self { sizes, transposes_b: false, allows_tf32: false, options: MatmulOptions::default() };
        parts.try_fold(plain, |case, part| {
            Ok(match part {
                "nt" => Self { transposes_b: true, options: case.options.transpose_b(), ..case },
                "tf32" => Self { allows_tf32: true, options: case.options.allow_tf32(), ..case },
                method => Self { options: case.options.method(method.parse()?), ..case },
            })
        })
    }
}

#[kernel]
fn fill_with_noise<T: Factor>(seed: u64, elements: &mut [T]) {
    let uniform = Rng::new(seed, global_id(0) as u64).uniform::<f32>();
    elements[global_id(0)] = T::from_sum(T::Sum::from_number(2.0 * uniform - 1.0));
}

fn noise<T: Factor>(queue: &Queue, seed: u64, len: usize) -> Result<Buffer<T>> {
    let mut elements = queue.zeros(len)?;
    fill_with_noise::<T>(queue, len, seed, &mut elements)?;
    Ok(elements)
}

/// The least time that the kernels of one product take together. The result is checked by a sample.
fn ours<T: Factor>(queue: &Queue, case: &Case) -> Result<Duration> {
    let [m, n, k] = case.sizes;
    let a = noise::<T>(queue, 1, m * k)?.into_shape([m, k])?;
    let b = noise::<T>(queue, 2, k * n)?.into_shape(if case.transposes_b { [n, k] } else { [k, n] })?;
    let mut c = queue.zeros::<T>(m * n)?.into_shape([m, n])?;
    let mut multiply = |queue: &Queue| {
        let round = device_fn!(|_: [usize; 2], sum: T::Sum| T::from_sum(sum));
        queue.matmul_with(&a, &b, &mut c, case.options.clone(), round)
    };
    multiply(queue)?;
    queue.take_profile()?;
    (0..ROUNDS).try_for_each(|_| multiply(queue))?;
    let profile = queue.take_profile()?;
    let rounds = profile.entries().chunks(profile.entries().len() / ROUNDS);
    let best = rounds.map(|kernels| kernels.iter().map(|kernel| kernel.duration).sum()).min();
    let (mut best, marks): (Duration, _) = (best.context("nothing was timed")?, Marks::new(queue)?);
    for _ in 0..if best < SHORT { ROUNDS } else { 0 } {
        best = best.min(marks.around(|plain| (0..IN_A_ROW).try_for_each(|_| multiply(plain)))? / IN_A_ROW);
    }
    let [a, b, c] = [&a, &b, &c].map(|array| queue.download(array.flat()));
    let (a, b, c, wide) = (a?, b?, c?, |element: T| element.to_sum().to_f64());
    let allowed = if size_of::<T>() == 2 || case.allows_tf32 { 1e-2 } else { 1e-5 } * (k as f64).sqrt();
    for (y, x) in (0..40).map(|sample| (m - 1 - sample * 997 % m, n - 1 - sample * 613 % n)) {
        let in_b = |i| b[if case.transposes_b { x * k + i } else { i * n + x }];
        let (found, sum) =
            (wide(c[y * n + x]), (0..k).map(|i| wide(a[y * k + i]) * wide(in_b(i))).sum::<f64>());
        ensure!((found - sum).abs() <= allowed, "{found} and not {sum} in row {y} and column {x}");
    }
    Ok(best)
}

/// By the wall clock, since its kernels are not in the profile.
fn clblast<R: Real + Factor>(queue: &Queue, sizes @ [m, n, k]: [usize; 3]) -> Result<Option<Duration>> {
    let Some(library) = ClBlast::<R>::load() else { return Ok(None) };
    let (a, b, mut c) = (noise(queue, 1, m * k)?, noise(queue, 2, k * n)?, queue.zeros(m * n)?);
    let mut best = Duration::MAX;
    for _ in 0..3 {
        let start = Instant::now();
        library.multiply(queue, sizes, &a, &b, &mut c)?;
        queue.finish()?;
        best = best.min(start.elapsed());
    }
    Ok(Some(best))
}

/// The script prints a line for each case, which ends with its microseconds.
fn cublas(cases: &[String]) -> Result<Vec<Duration>> {
    let output = Command::new("python3").arg("benches/peers/cublas.py").args(cases).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let time =
        |line: &str| Some(Duration::from_secs_f64(line.rsplit(' ').nth(1)?.parse::<f64>().ok()? / 1e6));
    Ok(String::from_utf8(output.stdout)?.lines().skip(1).filter_map(time).collect())
}

fn main() -> Result<()> {
    let Arguments { mut cases, alone, .. } = Arguments::parse();
    let device = Device::best()?;
    let (queue, info) = (device.profiling_queue()?, device.info());
    println!("{info}");
    if cases.is_empty() {
        let for_gpus = GPU_TYPES.map(|(ty, rest)| GPU_SIZES.map(|sizes| format!("{ty}:{sizes}{rest}")));
        cases = if info.is_cpu() { FOR_CPUS.map(str::to_owned).into() } else { for_gpus.concat() };
    }
    let of_cublas = (info.vendor == Vendor::Nvidia && !alone).then(|| cublas(&cases));
    let of_cublas =
        of_cublas.and_then(|times| times.inspect_err(|error| println!("no cuBLAS: {error}")).ok());
    for (index, text) in cases.iter().enumerate() {
        let (case, ty) = (Case::parse(text)?, text.split(':').next().unwrap_or_default());
        let time = match ty {
            "f16" => ours::<f16>(&queue, &case),
            "bf16" => ours::<bf16>(&queue, &case),
            "f32" => ours::<f32>(&queue, &case),
            "f64" => ours::<f64>(&queue, &case),
            _ => bail!("`{ty}` is not f16, bf16, f32 or f64"),
        }?;
        let peer = match (&of_cublas, ty) {
            (Some(times), _) => times.get(index).map(|time| ("cuBLAS", *time)),
            (_, "f32") if !alone => clblast::<f32>(&queue, case.sizes)?.map(|time| ("CLBlast", time)),
            (_, "f64") if !alone => clblast::<f64>(&queue, case.sizes)?.map(|time| ("CLBlast", time)),
            _ => None,
        };
        let speed = |time: Duration| 2e-9 * case.sizes.iter().product::<usize>() as f64 / time.as_secs_f64();
        let beside = peer.map_or(String::new(), |(name, other)| {
            format!("; {name} {:.0}, so {:.0}%", speed(other), 100.0 * speed(time) / speed(other))
        });
        println!("{text}: {time:.2?}, {:.0} GFLOP/s{beside}", speed(time));
    }
    Ok(())
}
