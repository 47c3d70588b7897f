#[path = "../../tests/support/mod.rs"]
mod support;

use cl_runtime::prelude::*;
use clap::Parser;

use crate::exact::Flow;
use crate::lattice::Cell;
use crate::simulation::Simulation;
use crate::{Args, advance, run};

#[test]
fn an_equilibrium_has_the_density_and_the_velocity_of_its_cell() {
    let cell = Cell { density: 1.25, velocity: vec3(0.02, -0.05, 0.01) };
    let settled = Cell::of(|way| cell.equilibrium(way));
    assert!((settled.density - cell.density).abs() < 1e-6);
    assert!((settled.velocity - cell.velocity).length() < 1e-6);
}

#[test]
fn a_step_has_no_check_and_no_race() -> cl_runtime::Result<()> {
    let queue = Device::best()?.queue()?;
    queue.force_checks(false);
    let mut simulation = Simulation::new(queue.clone(), Flow { side: 8, viscosity: 0.1 })?;
    let remaining = queue.remaining_checks(|| simulation.step())?;
    assert!(remaining.is_empty(), "{remaining:?}");
    Ok(())
}

#[test]
fn the_error_falls_with_the_square_of_a_cell_and_another_viscosity_is_found_out() -> anyhow::Result<()> {
    let device = Device::best()?;
    if device.info().vendor == Vendor::Oclgrind || device.info().is_host() {
        support::skip("a fine grid is too slow without a compiler");
        return Ok(());
    }
    let errors = |side| -> anyhow::Result<_> {
        let flow = Flow { side, viscosity: 0.1 };
        let mut simulation = Simulation::new(device.queue()?, flow)?;
        advance(&mut simulation, flow.half_life() as u32)?;
        Ok((simulation.error(flow)?, simulation.error(Flow { viscosity: 0.12, ..flow })? / flow.tolerance()))
    };
    let ((coarse, _), (fine, with_wrong_viscosity)) = (errors(10)?, errors(20)?);
    assert!((3.0..5.5).contains(&(coarse / fine)), "{coarse} and then {fine}");
    assert!(with_wrong_viscosity > 1.0, "{with_wrong_viscosity}");
    Ok(())
}

#[test]
fn the_program_checks_itself_and_draws() -> anyhow::Result<()> {
    let (folder, mut printed) = (tempfile::tempdir()?, Vec::new());
    let picture = folder.path().join("a box.png");
    run(&Args { side: 8, viscosity: 0.25, picture: picture.clone() }, &Device::best()?, &mut printed)?;
    assert!(String::from_utf8(printed)?.contains("differ from the exact ones"));
    let colours: std::collections::HashSet<_> = image::open(picture)?.into_rgb8().pixels().copied().collect();
    assert!(colours.len() > 100, "{} colours", colours.len());
    Ok(())
}

#[test]
fn flags_are_checked() {
    for flag in ["--side=7", "--side=100000", "--viscosity=0", "--viscosity=nan"] {
        let kind = Args::try_parse_from(["fluid", flag]).err().map(|error| error.kind());
        assert_eq!(kind, Some(clap::error::ErrorKind::ValueValidation), "{flag}");
    }
}
