//! The `photons` simulation, split over MPI ranks. See `docs/clusters.md`.
//!
//! ```text
//! cargo build --release --manifest-path examples/cluster/Cargo.toml
//! mpirun -n 4 examples/cluster/target/release/cluster --photons 1e7
//! ```

#[allow(dead_code, reason = "the photons example uses the rest")]
#[path = "../../photons/transport/mod.rs"]
mod transport;

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cl_runtime::Device;
use clap::Parser;
use mpi::Threading;
use mpi::collective::SystemOperation;
use mpi::topology::SimpleCommunicator;
use mpi::traits::*;
use serde_json::{Value, json};

use transport::Experiment;
use transport::budget::{Budget, parse_photons};
use transport::published::Case;
use transport::report::Report;
use transport::stack::{Layer, Stack};
use transport::totals::Totals;

/// Simulates light in a stack of plane layers, on every rank that mpirun starts.
///
/// Without --layer it runs both published cases, and fails if a result disagrees with them.
#[derive(Parser)]
struct Flags {
    /// A layer; repeat from the top down. Refractive index, absorption and scattering per cm, anisotropy, and
    /// thickness in cm or inf
    #[arg(long, value_name = "n,mua,mus,g,d", allow_hyphen_values = true)]
    layer: Vec<Layer>,

    /// How many photons to simulate, between all ranks
    #[arg(
        long, value_name = "N", default_value = "1e6", value_parser = parse_photons,
        allow_negative_numbers = true
    )]
    photons: u64,

    /// The same seed and --photons give the same result with any number of ranks, on the same kind of device
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn main() -> ExitCode {
    // The drivers, the cache and the simulation all start threads, but only this one calls MPI.
    let (universe, _) =
        mpi::initialize_with_threading(Threading::Funneled).expect("MPI is started only here");
    let world = universe.world();
    let flags = match Flags::try_parse() {
        Ok(flags) => flags,
        Err(error) => {
            if world.rank() == 0 {
                _ = error.print();
            }
            return ExitCode::from(error.exit_code() as u8);
        }
    };
    if let Err(error) = run(&flags, &world) {
        eprintln!("error on rank {}: {error:#}", world.rank());
        // The other ranks would wait for this one for ever.
        world.abort(1);
    }
    ExitCode::SUCCESS
}

fn run(flags: &Flags, world: &SimpleCommunicator) -> Result<()> {
    let stacks = match flags.layer.is_empty() {
        true => Case::ALL.map(|case| (Some(case), case.stack())).to_vec(),
        false => vec![(None, Stack::new(flags.layer.clone())?)],
    };
    let device = device_of(world.split_shared(0).rank() as usize)?;
    let budget = Budget::share(flags.photons, world.rank() as u64, world.size() as u64);
    let host = mpi::environment::processor_name()?;
    let names = gather_text(world, &format!("{device}, rank {} on {host}", world.rank()));

    let mut reports = Vec::new();
    for (case, stack) in stacks {
        let experiment = Experiment { seed: flags.seed, ..Experiment::new(stack) };
        let own = experiment.run(std::slice::from_ref(&device), budget.clone(), &|_| ())?;

        let (mut totals, mut seconds, mut shares) = (Totals::default(), 0.0, vec![0; names.len()]);
        world.all_reduce_into(own.findings.totals.sums(), totals.sums_mut(), SystemOperation::sum());
        world.all_reduce_into(&own.elapsed.as_secs_f64(), &mut seconds, SystemOperation::max());
        world.all_gather_into(&own.findings.totals.photons(), &mut shares[..]);
        let shares = names.iter().cloned().zip(shares).collect();
        reports.push(Report { case, totals, elapsed: Duration::from_secs_f64(seconds), shares });
    }

    let (stats, mut counts) = (device.cache_stats(), [0; 2]);
    world.all_reduce_into(&[stats.compiles, stats.disk_hits], &mut counts, SystemOperation::sum());
    if world.rank() == 0 { conclude(&reports, counts, flags.json) } else { Ok(()) }
}

/// The ranks of one machine take its devices in turn: those that are like its best one, unless the user names
/// one.
fn device_of(local_rank: usize) -> Result<Device> {
    let best = Device::best()?;
    let wanted = std::env::var("CL_RUNTIME_DEVICE").unwrap_or_default().to_lowercase();
    if !["", "cpu", "gpu"].contains(&wanted.trim()) {
        return Ok(best);
    }
    let (mut devices, like) = (Device::all()?, best.info());
    devices.retain(|device| (device.info().kind, &device.info().platform) == (like.kind, &like.platform));
    devices.into_iter().cycle().nth(local_rank).context("the best device is not listed")
}

/// Every rank's text, cut to a fixed length.
fn gather_text(world: &SimpleCommunicator, text: &str) -> Vec<String> {
    const LENGTH: usize = 256;
    let (mut own, mut all) = (text.as_bytes().to_vec(), vec![0; LENGTH * world.size() as usize]);
    own.resize(LENGTH, b' ');
    world.all_gather_into(&own[..], &mut all[..]);
    all.chunks(LENGTH).map(|text| String::from_utf8_lossy(text).trim_end().to_owned()).collect()
}

fn conclude(reports: &[Report], [compiles, disk_hits]: [u64; 2], as_json: bool) -> Result<()> {
    let mut out = std::io::stdout();
    if as_json {
        let results: Value = reports.iter().map(Report::to_json).collect();
        writeln!(out, "{:#}", json!({ "results": results, "compiles": compiles, "disk_hits": disk_hits }))?;
    } else {
        reports.iter().try_for_each(|report| writeln!(out, "{report}"))?;
        writeln!(out, "between all ranks: {compiles} compiled, {disk_hits} loaded from the disk cache")?;
    }
    for (case, totals) in reports.iter().filter_map(|report| Some((report.case?, &report.totals))) {
        ensure!(case.agrees_with(totals), "the result for the {} is not the published one", case.name());
    }
    Ok(())
}
