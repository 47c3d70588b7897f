#[path = "../../tests/support/mod.rs"]
mod support;

use cl_runtime::Result;
use cl_runtime::prelude::*;

use crate::simulation::{Particle, Simulation};

#[test]
fn the_hash_finds_every_collision_that_trying_all_pairs_does() -> Result<()> {
    let (count, steps) =
        if support::device().info().vendor == Vendor::Oclgrind { (30, 12) } else { (400, 150) };
    let mut simulation = Simulation::new(&support::queue(), count, 1)?;
    (0..steps).try_for_each(|_| simulation.step())?;
    let before = simulation.download()?;
    simulation.step()?;
    let after = simulation.download()?;

    let force_on = |particle: &Particle| {
        before.iter().fold(Vector::splat(0.0), |force, other| force + particle.force_from(other))
    };
    assert!(before.iter().any(|particle| force_on(particle).length() > 10.0), "nothing collides");
    assert_eq!(after.len(), count);
    for particle in &before {
        let expected = simulation.world.advance(*particle, force_on(particle));
        let is_it = |found: &Particle| {
            (found.position - expected.position).length() + (found.velocity - expected.velocity).length()
                < 1e-3
        };
        assert!(after.iter().any(is_it), "no disc is at {expected:?}");
    }
    Ok(())
}
