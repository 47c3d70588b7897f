//! The starting state: two disc galaxies that are about to pass close by each other.

use std::f64::consts::TAU;

use cl_runtime::prelude::*;

use crate::physics::Body;
use crate::simulation::State;

pub const SOFTENING: f64 = 0.1;
/// A galaxy has a mass of 1. This much of it is one body at the centre, and its stars share the rest.
const CORE_MASS: f64 = 0.95;
const INNER_RADIUS: f64 = 0.12;
const OUTER_RADIUS: f64 = 1.0;

struct Galaxy {
    centre: Double3,
    velocity: Double3,
    /// The angle between its disc and the plane of the orbit.
    tilt: f64,
}

/// Both discs turn the way that the galaxies go round each other, which is what draws out long tails.
const GALAXIES: [Galaxy; 2] = [
    Galaxy { centre: vec3(-2.0, 0.0, 0.0), velocity: vec3(0.36, -0.3, 0.0), tilt: 0.1 },
    Galaxy { centre: vec3(2.0, 0.0, 0.0), velocity: vec3(-0.36, 0.3, 0.0), tilt: 0.7 },
];

/// The bodies take turns between the galaxies, and the first two are the cores.
pub fn galaxy_of(index: usize) -> usize {
    index % GALAXIES.len()
}

pub fn encounter<R: Real>(count: usize) -> State<R> {
    let mut random = fastrand::Rng::with_seed(1);
    let star_mass = 2.0 * (1.0 - CORE_MASS) / count as f64;
    let (bodies, velocities) = (0..count)
        .map(|index| {
            let galaxy = &GALAXIES[galaxy_of(index)];
            let (offset, velocity, mass) = if index < GALAXIES.len() {
                (Double3::default(), Double3::default(), CORE_MASS)
            } else {
                let (offset, velocity) = circular_orbit(galaxy.tilt, &mut random);
                (offset, velocity, star_mass)
            };
            let body = Body { position: (galaxy.centre + offset).cast(), mass: R::from_f64(mass) };
            (body, (galaxy.velocity + velocity).cast())
        })
        .unzip();
    State { bodies, velocities }
}

/// A random place in a disc around the origin, and the velocity that keeps a star on a circle there.
fn circular_orbit(tilt: f64, random: &mut fastrand::Rng) -> (Double3, Double3) {
    let (share_inside, angle) = (random.f64(), TAU * random.f64());
    let radius = INNER_RADIUS + (OUTER_RADIUS - INNER_RADIUS) * share_inside;
    let in_disc = |x: f64, y: f64| vec3(x, y * tilt.cos(), y * tilt.sin());
    let position = in_disc(angle.cos(), angle.sin()) * radius;

    let inside = Body { position: Double3::default(), mass: CORE_MASS + (1.0 - CORE_MASS) * share_inside };
    let speed = (inside.pull_on(position, SOFTENING).length() * radius).sqrt();
    (position, in_disc(-angle.sin(), angle.cos()) * speed)
}
