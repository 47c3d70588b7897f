//! The speed of `examples/photons` on the published cases, against the same kernel in unchecked C.
//!
//! ```text
//! cargo bench --bench photons
//! ```

mod in_c;
#[path = "../support/stopwatch.rs"]
mod stopwatch;
#[allow(dead_code)]
#[path = "../../examples/photons/transport/mod.rs"]
mod transport;

use std::time::Duration;

use anyhow::{Result, ensure};
use cl_runtime::prelude::*;

use in_c::{Formula, InC, TransportInC};
use stopwatch::busy_time;
use transport::budget::Budget;
use transport::kernel::{Beam, RUN, Transport};
use transport::phase::{HenyeyGreenstein, Isotropic, Phase, Tabulated};
use transport::profile::Profile;
use transport::published::Case;
use transport::tally::Tally;
use transport::totals::Totals;
use transport::{Experiment, Scattering};

const WHOLE_RUN: Duration = Duration::from_millis(500);
const LAUNCH_SECONDS: f64 = 0.02;
const ROUNDS: usize = 15;

fn main() -> Result<()> {
    let device = Device::best()?;
    println!("{device}\nphotons a second, f32, totals only");
    for case in Case::ALL {
        let g = case.stack().layers()[0].anisotropy;
        println!(
            "\n{:<24}{:>12}{:>12}{:>12}{:>24}",
            case.name(),
            "whole run",
            "in Rust",
            "in C",
            "Rust's time over C's"
        );
        compare(&device, case, Scattering::HenyeyGreenstein, HenyeyGreenstein::<f32>::new(g))?;
        compare(
            &device,
            case,
            Scattering::Table(None),
            Tabulated::<f32>::new(&Profile::henyey_greenstein(g)),
        )?;
        if g == 0.0 {
            compare(&device, case, Scattering::Isotropic, Isotropic::<f32>::default())?;
        }
    }
    Ok(())
}

fn compare<P: Phase<f32> + Formula>(
    device: &Device,
    case: Case,
    scattering: Scattering,
    phase: P,
) -> Result<()> {
    let name = format!("{scattering:?}").replace("(None)", "");
    let experiment = Experiment { scattering, ..Experiment::new(case.stack()) };
    let outcome = experiment.run(std::slice::from_ref(device), Budget::Time(WHOLE_RUN), &|_| ())?;
    ensure!(case.agrees_with(&outcome.findings.totals), "{name} misses the published answer: {outcome:?}");
    let whole_run = outcome.findings.totals.photons() as f64 / outcome.elapsed.as_secs_f64();

    // Each work-item gets the same number of whole runs.
    let each_gets_one = Transport::<f32, P>::default().grid(device.info()) as u64 * RUN;
    let photons = ((whole_run * LAUNCH_SECONDS) as u64).next_multiple_of(each_gets_one);
    let [rust, c] =
        race(&device.queue()?, case, phase, photons)?.map(|time| photons as f64 / time.as_secs_f64());
    println!("  {name:<22}{whole_run:>12.2e}{rust:>12.2e}{c:>12.2e}{:>24.3}", c / rust);
    Ok(())
}

/// The shortest time of each kernel for the same photons. They take turns, and each must get the published
/// answer.
fn race<P: Phase<f32> + Formula>(queue: &Queue, case: Case, phase: P, photons: u64) -> Result<[Duration; 2]> {
    let (stack, rust, c) =
        (case.stack(), Transport::<f32, P>::default(), TransportInC::<f32, InC<P>>::default());
    let layers = queue.upload(&stack.table(|_| phase))?;
    let layers_in_c = queue.upload(&stack.table(|_| InC { data: phase }))?;
    let beam = Beam { seed: 0, first_run: 0, photons, weight: 1.0 - stack.specular() as f32 };
    let (grid, mut tallies) = (rust.grid(queue.device().info()), queue.zeros::<Tally>(256)?);

    let mut shortest = [Duration::MAX; 2];
    for _ in 0..ROUNDS {
        for (language, shortest) in ["Rust", "C"].into_iter().zip(&mut shortest) {
            queue.fill(&mut tallies, Tally::default())?;
            let time = busy_time(queue, || match language {
                "Rust" => rust.walk(queue, grid, &layers, beam, &mut tallies, None, 0.0),
                _ => c.walk(queue, grid, &layers_in_c, beam, &mut tallies, None, None),
            })?;
            *shortest = time.min(*shortest);

            let mut totals = Totals::default();
            totals.add(&queue.download(&tallies)?, photons, stack.specular());
            ensure!(
                case.agrees_with(&totals),
                "the kernel in {language} misses the published answer: {totals:?}"
            );
        }
    }
    Ok(shortest)
}
