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
use cl_runtime::prelude::*;
use opencl3::kernel::ExecuteKernel;

use support::{ByHand, race};
use transport::budget::Budget;
use transport::kernel::{Beam, Layer, Tally, Transport};
use transport::phase::{HenyeyGreenstein, Isotropic, Phase, Tabulated};
use transport::profile::Profile;
use transport::published::Case;
use transport::{Experiment, Scattering};

/// Where the kernel calls its component.
const CALL: &str = "scatter(&photon, P_cosine(&layer->phase, chance), &random);";
// The same phase functions, as one would write them into the kernel.
const HENYEY_GREENSTEIN: &str =
    "R g = layer->phase.g, x = 2 * chance - 1, t = (x + g) * reciprocal(1 + g * x);
    scatter(&photon, t + 0.5f * g * (1 - t * t), &random);";
const ISOTROPIC: &str = "scatter(&photon, 2 * chance - 1, &random);";
const TABLE: &str = "R place = chance * INTERVALS; uint i = min((uint)place, INTERVALS - 1u);
    scatter(&photon, mix(layer->phase.cosines[i], layer->phase.cosines[i + 1], place - i), &random);";

fn main() -> Result<()> {
    let device = Device::best()?;
    println!("{device}\nphotons a second, f32, totals only");
    for case in Case::ALL {
        let (stack, g) = (case.stack(), case.stack().layers()[0].anisotropy);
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
        compare(&device, case, Scattering::HenyeyGreenstein, &stack.table(|_| general), HENYEY_GREENSTEIN)?;
        compare(&device, case, Scattering::Table(None), &stack.table(|_| table), TABLE)?;
        if g == 0.0 {
            compare(
                &device,
                case,
                Scattering::Isotropic,
                &stack.table(|_| Isotropic::<f32>::default()),
                ISOTROPIC,
            )?;
        }
    }
    Ok(())
}

fn compare<P: Phase>(
    device: &Device,
    case: Case,
    scattering: Scattering,
    layers: &[Layer<f32, P>],
    written_in: &str,
) -> Result<()> {
    let name = format!("{scattering:?}").replace("(None)", "");
    let experiment = Experiment { scattering, ..Experiment::new(case.stack()) };
    let outcome =
        experiment.run(std::slice::from_ref(device), Budget::Time(Duration::from_secs(1)), &|_| ())?;
    ensure!(case.agrees_with(&outcome.findings.totals), "{name} misses the published answer: {outcome:?}");
    let whole_run = outcome.findings.totals.photons() as f64 / outcome.elapsed.as_secs_f64();

    let variant = Transport::<f32, P>::default().with_table(Space::Global);
    let source = variant.source(device.info())?;
    ensure!(source.contains(CALL), "the kernel no longer has the line `{CALL}`");
    let by_hand = ByHand::new(device)?;
    let peer = by_hand.kernel(&source.replace(CALL, written_in), "clrt_walk")?;

    // SAFETY: the context is live, and has this device. Sharing it lets both kernels use the same buffers.
    let queue = unsafe { Device::from_raw(by_hand.context.get(), device.raw_id()) }?.queue()?;
    let (layers, mut tallies) = (queue.upload(layers)?, queue.zeros::<Tally>(256)?);
    let spans = [0, layers.len() as u64, 0, tallies.len() as u64];
    let buffers = [queue.raw_buffer(&layers)?, queue.raw_buffer_mut(&mut tallies)?];
    let beam = Beam { seed: 0, first_run: 0, photons: (whole_run / 20.0) as u64, weight: 1.0 };
    let grid = variant.grid(device.info());
    let mut with_component = || {
        variant.walk(&queue, grid, &layers, beam, &mut tallies, None, None)?;
        Ok(queue.finish()?)
    };
    let mut without = || {
        let mut launch = ExecuteKernel::new(&peer);
        launch.set_global_work_size(grid).set_local_work_size(variant.group as usize);
        // SAFETY: this is a safe kernel with one call written out. The buffers' offsets and lengths come last.
        let event = unsafe {
            launch.set_arg(&buffers[0]).set_arg(&beam).set_arg(&buffers[1]).set_arg(&spans);
            launch.enqueue_nd_range(&by_hand.queue)?
        };
        Ok(event.wait()?)
    };
    let [component, written] =
        race(9, [&mut with_component, &mut without])?.map(|time| beam.photons as f64 / time);
    println!("  {name:<22}{whole_run:>12.2e}{component:>16.2e}{written:>16.2e}{:>8.3}", component / written);
    Ok(())
}
