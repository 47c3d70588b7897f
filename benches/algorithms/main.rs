//! Races the iterators and sorts against other libraries, on random `u32`, and checks their results.
//!
//! ```text
//! cargo bench --bench algorithms -- [--peers NAME,..] [POWER...]
//! ```
//!
//! On NVIDIA the peers are CUB and PyTorch, which need `nvcc` and `torch`. Elsewhere they are Boost.Compute,
//! which needs its headers and a C++ compiler, PyOpenCL, and on a CPU `rayon`.

#[path = "../support/device_time.rs"]
mod device_time;
mod peers;
mod tasks;

use std::path::PathBuf;

use anyhow::Result;
use cl_runtime::prelude::*;
use clap::{Parser, ValueEnum};

use peers::Peer;
use tasks::{Contender, Ours, Task};

#[derive(Parser)]
struct Args {
    /// The lengths, as powers of two [default: 26, 20 and 14 on a GPU, else 24]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=30))]
    powers: Vec<u32>,
    /// [default: those that suit the device]
    #[arg(long, value_delimiter = ',')]
    peers: Vec<Peer>,
    /// [default: all]
    #[arg(long, value_delimiter = ',')]
    tasks: Vec<Task>,
    /// How often the contenders take turns
    #[arg(long, default_value_t = 5)]
    rounds: usize,
    /// Prints the time of each of our commands too
    #[arg(long)]
    profile: bool,
    /// The folder of the peers' sources
    #[arg(long, default_value = "benches/peers")]
    sources: PathBuf,
    /// The folder for their compiled programs
    #[arg(long, default_value = env!("CARGO_TARGET_TMPDIR"))]
    built: PathBuf,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn or_default<T: Clone>(given: &[T], default: &[T]) -> Vec<T> {
    if given.is_empty() { default.to_vec() } else { given.to_vec() }
}

fn main() -> Result<()> {
    let (args, device) = (Args::parse(), Device::best()?);
    let is_gpu = device.info().is_gpu();
    let suited: &[Peer] = match device.info().vendor {
        Vendor::Nvidia => &[Peer::Cub, Peer::Pytorch],
        _ if is_gpu => &[Peer::Boost, Peer::Pyopencl],
        _ => &[Peer::Boost, Peer::Pyopencl, Peer::Rayon],
    };
    let mut peers = or_default(&args.peers, suited);
    peers.retain(|peer| !matches!(peer, Peer::None));
    println!("{device}");

    for power in or_default(&args.powers, if is_gpu { &[26, 20, 14] } else { &[24] }) {
        let mut random = fastrand::Rng::with_seed(1);
        let input: Vec<u32> = (0..1usize << power).map(|_| random.u32(..)).collect();
        let mut ours = Ours::new(&device, &input)?;
        let start = |peer: &Peer| peer.start(&device, &input, &args.sources, &args.built);
        let mut others = peers.iter().map(start).collect::<Result<Vec<_>>>()?;
        println!("2^{power} elements: the least milliseconds, and ours as a share of each peer's");

        for task in or_default(&args.tasks, Task::value_variants()) {
            ours.check(task, &input)?;
            let is_slow = !is_gpu && matches!(task, Task::Sort | Task::Pairs);
            let runs = if is_slow { 1 } else { 10 };
            let (mut our_time, mut times) = (f64::INFINITY, vec![f64::INFINITY; others.len()]);
            for _ in 0..args.rounds {
                our_time = our_time.min(ours.best_of(task, runs)?);
                for (other, time) in others.iter_mut().zip(&mut times) {
                    *time = time.min(other.best_of(task, runs)?);
                }
            }
            print!("{task:8} {our_time:9.4}");
            for (peer, time) in peers.iter().zip(times).filter(|(_, time)| time.is_finite()) {
                print!("  {peer:?} {time:.4} ({:.2})", our_time / time);
            }
            println!();
            if args.profile {
                let commands = ours.profile.entries().iter();
                let parts: Vec<_> =
                    commands.map(|command| format!("{} {:.1?}", command.name, command.duration)).collect();
                println!("{:8} {}", "", parts.join(", "));
            }
        }
    }
    Ok(())
}
