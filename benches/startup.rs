//! The time from an open device to the first result, in a new process, beside `opencl3` and PyOpenCL.
//!
//! ```text
//! cargo bench --bench startup -- [--rounds N] [photons] [flame]
//! ```
//!
//! Every contender builds the same OpenCL C, makes the same launches, and must get the same bytes. All caches
//! are in a temporary folder.

mod support;

mod startup {
    pub mod recipe;
    pub mod trial;
    pub mod workload;
}

#[allow(dead_code)]
#[path = "../examples/flame"]
mod flame {
    pub mod density;
    pub mod estimator;
    pub mod filters;
    pub mod genome;
    pub mod histogram;
    pub mod tiling;
    pub mod variations;
    pub mod walk;
}

#[allow(dead_code)]
#[path = "photons/in_c.rs"]
mod photons_in_c;
#[allow(dead_code)]
#[path = "../examples/photons/transport/mod.rs"]
mod transport;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cl_runtime::prelude::*;
use clap::{Parser, ValueEnum};

use startup::trial::Contender::{self, ClRuntime, Opencl3, PyOpenCl};
use startup::trial::DriverCache::{self, Empty, Warm};
use startup::trial::{Arena, check_pyopencl, finish};
use startup::workload::Workload;

#[derive(Parser)]
struct Args {
    /// Without any, all of them
    workloads: Vec<Workload>,
    /// Each figure is the best of this many processes, and for a disk hit, of three times as many
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..=1000))]
    rounds: u32,
    #[arg(long, hide = true)]
    trial: Option<Workload>,
    #[arg(long, hide = true)]
    opencl3: Option<PathBuf>,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    std::sync::LazyLock::force(&startup::trial::DRIVER_LIST);
    let (args, device) = (Args::parse(), Device::best()?);
    let trial = match (args.trial, &args.opencl3) {
        (Some(workload), _) => workload.run(&device.queue()?)?,
        (_, Some(recipe)) => startup::recipe::with_opencl3(recipe, &device)?,
        _ => return compare_all(&args, &device),
    };
    println!("{}", serde_json::to_string(&trial)?);
    Ok(())
}

fn compare_all(args: &Args, device: &Device) -> Result<()> {
    println!("{device}");
    let with_python = check_pyopencl(device.info())
        .inspect_err(|reason| println!("PyOpenCL (pip install pyopencl) is skipped: {reason:#}"))
        .is_ok();
    for &workload in if args.workloads.is_empty() { Workload::value_variants() } else { &args.workloads } {
        let arena = Arena::new(workload, device.info())?;
        let recipe = workload.recipe(device, &arena.new_folder()?)?;
        std::fs::write(arena.recipe_path(), serde_json::to_vec(&recipe)?)?;

        let cache = arena.new_folder()?;
        let checksum = arena.run(ClRuntime(&cache), Warm)?.checksum;
        ensure!(checksum != 0, "the result is all zeros");
        let race = Race { arena, cache, checksum, rounds: args.rounds };
        println!(
            "\n{:<38}{:>22}{:>22}",
            format!("{workload:?}, ms"),
            "driver's cache empty",
            "driver's cache warm"
        );
        race.against_peers(with_python)?;
        race.with_many_entries()?;
        race.all_at_once(recipe.programs.len())?;
    }
    Ok(())
}

struct Race<'a> {
    arena: Arena<'a>,
    /// A cache folder that holds the workload's programs.
    cache: PathBuf,
    checksum: u64,
    rounds: u32,
}

impl Race<'_> {
    /// Lowers `best` to this trial's milliseconds.
    fn time(&self, best: &mut f64, contender: Contender, driver_cache: DriverCache) -> Result<u64> {
        let trial = self.arena.run(contender, driver_cache)?;
        ensure!(trial.checksum == self.checksum, "a contender got another result");
        *best = best.min(trial.seconds * 1e3);
        Ok(trial.compiles)
    }

    fn time_hits(&self, best: &mut f64, cache: &Path, driver_cache: DriverCache) -> Result<()> {
        for _ in 0..3 {
            ensure!(
                self.time(best, ClRuntime(cache), driver_cache)? == 0,
                "what should be a disk hit compiled"
            );
        }
        Ok(())
    }

    fn against_peers(&self, with_python: bool) -> Result<()> {
        // Each contender warms the driver's cache for itself, and PyOpenCL its own.
        let peers = if with_python { &[Opencl3, PyOpenCl][..] } else { &[Opencl3] };
        for &contender in peers.iter().chain([&ClRuntime(&self.cache)]) {
            self.arena.run(contender, Warm)?;
        }
        let [mut hit, mut miss, mut opencl3, mut python] = [[f64::INFINITY; 2]; 4];
        for (column, driver_cache) in (0..self.rounds).flat_map(|_| [(0, Empty), (1, Warm)]) {
            self.time_hits(&mut hit[column], &self.cache, driver_cache)?;
            self.time(&mut miss[column], ClRuntime(&self.arena.new_folder()?), driver_cache)?;
            for (&peer, best) in peers.iter().zip([&mut opencl3, &mut python]) {
                self.time(&mut best[column], peer, driver_cache)?;
            }
        }
        let row = |name: &str, [empty, warm]: [f64; 2]| println!("  {name:<36}{empty:>22.1}{warm:>22.1}");
        row("cl-runtime, disk hit", hit);
        row("cl-runtime, its own cache empty", miss);
        row("opencl3, from source", opencl3);
        row("  times the disk hit", [0, 1].map(|column| opencl3[column] / hit[column]));
        if with_python {
            row("PyOpenCL, its own caches warm", python);
            row("  times the disk hit", [0, 1].map(|column| python[column] / hit[column]));
        }
        Ok(())
    }

    fn with_many_entries(&self) -> Result<()> {
        let (few, many) = (self.padded_cache(10)?, self.padded_cache(10_000)?);
        let [mut with_few, mut with_many] = [f64::INFINITY; 2];
        for _ in 0..self.rounds {
            self.time_hits(&mut with_few, &few, Warm)?;
            self.time_hits(&mut with_many, &many, Warm)?;
        }
        let ratio = with_many / with_few;
        println!(
            "  a disk hit among 10,000 entries: {with_many:.2} ms, \
             {ratio:.2}x one among 10 (driver's cache warm)"
        );
        Ok(())
    }

    /// A copy of the cache in which its entries are also linked under other keys of the same programs.
    fn padded_cache(&self, entries: usize) -> Result<PathBuf> {
        let (folder, real) = (self.arena.new_folder()?, self.cache.join("programs"));
        let programs = folder.join("programs");
        std::fs::create_dir(&programs)?;
        std::fs::set_permissions(&programs, real.metadata()?.permissions())?;
        let names: Vec<_> = real.read_dir()?.map(|entry| Ok(entry?.file_name())).collect::<Result<_>>()?;
        for (index, name) in names.iter().cycle().take(entries).enumerate() {
            let (family, _) = name.to_str().and_then(|name| name.split_once('-')).context("an odd entry")?;
            let alias =
                if index < names.len() { name.clone() } else { format!("{family}-{index:032x}.bin").into() };
            std::fs::hard_link(real.join(name), programs.join(alias))?;
        }
        Ok(folder)
    }

    fn all_at_once(&self, programs: usize) -> Result<()> {
        let cache = self.arena.new_folder()?;
        let children =
            (0..8).map(|_| self.arena.start(ClRuntime(&cache), Empty)).collect::<Result<Vec<_>>>()?;
        let trials = children.into_iter().map(finish).collect::<Result<Vec<_>>>()?;
        ensure!(trials.iter().all(|trial| trial.checksum == self.checksum), "a process got another result");
        let compiles: u64 = trials.iter().map(|trial| trial.compiles).sum();
        let slowest = trials.iter().map(|trial| trial.seconds * 1e3).fold(0.0, f64::max);
        println!(
            "  8 processes at once, all caches empty: {compiles} compile(s) of {programs} program(s), \
             the last result after {slowest:.0} ms"
        );
        Ok(())
    }
}
