//! The speed of `examples/photons` on the published cases, and what it costs that phase functions are components.
//!
//! ```text
//! cargo bench --bench photons
//! ```

mod support;
#[allow(dead_code)]
#[path = "../examples/photons/transport/mod.rs"]
mod transport;

use std::time::Duration;

use anyhow::{Result, ensure};
use cl_runtime::Fragment;
use cl_runtime::prelude::*;

use support::race;
use transport::budget::Budget;
use transport::kernel::{Beam, Tally, Transport};
use transport::phase::{HenyeyGreenstein, Isotropic, Phase, Tabulated};
use transport::profile::Profile;
use transport::published::Case;
use transport::{Experiment, Scattering};

/// A phase function's formula, as a macro that takes the place of the kernel's call to its component.
trait Formula: Phase {
    const MACROS: &str;
}

impl Formula for HenyeyGreenstein<f32> {
    const MACROS: &str = "
        #define SKEWED(g, even) ((even + g) * reciprocal(1 + g * even))
        #define TURNED(g, skewed) (skewed + 0.5f * g * (1 - skewed * skewed))
        #define P_cosine(phase, chance) TURNED((phase)->data.g, SKEWED((phase)->data.g, (2 * chance - 1)))";
}

impl Formula for Isotropic<f32> {
    const MACROS: &str = "#define P_cosine(phase, chance) (2 * chance - 1)";
}

impl Formula for Tabulated<f32> {
    const MACROS: &str = "
        #define BETWEEN(cosines, i, place) mix(cosines[i], cosines[i + 1], place - i)
        #define AT(cosines, place) BETWEEN(cosines, min((uint)place, INTERVALS - 1u), place)
        #define P_cosine(phase, chance) AT((phase)->data.cosines, (chance * INTERVALS))";
}

/// The peer. It has the same data, but the compiler sees the formula in the kernel's own loop, with no call.
#[derive(ClStruct, Clone, Copy)]
#[cl(component)]
#[repr(C)]
struct WrittenIn<P: Formula> {
    data: P,
}

impl<P: Formula> Phase for WrittenIn<P> {}

// SAFETY: each formula reads what its component's function does.
unsafe impl<P: Formula> Component for WrittenIn<P> {
    fn contribute(source: Source, _: &DeviceInfo) -> Source {
        source.fragment(Fragment::new("the formula", P::MACROS))
    }
}

fn main() -> Result<()> {
    let device = Device::best()?;
    println!("{device}\nphotons a second, f32, totals only");
    for case in Case::ALL {
        let g = case.stack().layers()[0].anisotropy;
        let (general, table) =
            (HenyeyGreenstein::<f32>::new(g), Tabulated::<f32>::new(&Profile::henyey_greenstein(g)));
        println!(
            "\n{:<24}{:>12}{:>16}{:>16}{:>8}",
            case.name(),
            "whole run",
            "as a component",
            "written in",
            "ratio"
        );
        compare(&device, case, Scattering::HenyeyGreenstein, general)?;
        compare(&device, case, Scattering::Table(None), table)?;
        if g == 0.0 {
            compare(&device, case, Scattering::Isotropic, Isotropic::<f32>::default())?;
        }
    }
    Ok(())
}

fn compare<P: Formula>(device: &Device, case: Case, scattering: Scattering, phase: P) -> Result<()> {
    let name = format!("{scattering:?}").replace("(None)", "");
    let experiment = Experiment { scattering, ..Experiment::new(case.stack()) };
    let outcome =
        experiment.run(std::slice::from_ref(device), Budget::Time(Duration::from_secs(1)), &|_| ())?;
    ensure!(case.agrees_with(&outcome.findings.totals), "{name} misses the published answer: {outcome:?}");
    let whole_run = outcome.findings.totals.photons() as f64 / outcome.elapsed.as_secs_f64();

    let beam = Beam { seed: 0, first_run: 0, photons: (whole_run / 20.0) as u64, weight: 1.0 };
    let queue = device.queue()?;
    let mut with_component = walker(&queue, case, phase, beam)?;
    let mut without = walker(&queue, case, WrittenIn { data: phase }, beam)?;
    let [component, written] =
        race(9, [&mut with_component, &mut without])?.map(|time| beam.photons as f64 / time);
    println!("  {name:<22}{whole_run:>12.2e}{component:>16.2e}{written:>16.2e}{:>8.3}", component / written);
    Ok(())
}

/// A closure that follows the beam through the case's layers, and waits for it.
fn walker<P: Phase>(
    queue: &Queue,
    case: Case,
    phase: P,
    beam: Beam<f32>,
) -> Result<impl FnMut() -> Result<()>> {
    let variant = Transport::<f32, P>::default().with_table(Space::Global);
    let (layers, mut tallies) = (queue.upload(&case.stack().table(|_| phase))?, queue.zeros::<Tally>(256)?);
    let grid = variant.grid(queue.device().info());
    Ok(move || {
        variant.walk(queue, grid, &layers, beam, &mut tallies, None, None)?;
        Ok(queue.finish()?)
    })
}
