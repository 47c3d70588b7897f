//! The physics, written once. Kernels call these functions on the device, and the tests call them on the
//! host.
//!
//! The units make the gravitational constant 1. Gravity is softened: each body acts as a small cloud, not as
//! a point, so that a close pass does not need a tiny time step.

use cl_runtime::prelude::*;

/// Velocities are kept apart from this, since working out the forces reads every body but no velocity.
#[derive(ClStruct, Clone, Copy, Debug)]
#[repr(C)]
pub struct Body<R: Real> {
    pub position: Vector<R, 3>,
    pub mass: R,
}

#[device]
impl<R: Real> Body<R> {
    /// The acceleration that this body gives to something at `point`. At its own position that is zero.
    pub fn pull_on(&self, point: Vector<R, 3>, softening: R) -> Vector<R, 3> {
        let apart = self.position - point;
        let nearness = nearness(apart, softening);
        apart * (self.mass * nearness * nearness * nearness)
    }

    /// The potential energy that a unit of mass at `point` has from this body.
    pub fn potential_at(&self, point: Vector<R, 3>, softening: R) -> R {
        -self.mass * nearness(self.position - point, softening)
    }
}

/// One over the softened distance.
#[device]
fn nearness<R: Real>(apart: Vector<R, 3>, softening: R) -> R {
    (apart.dot(apart) + softening * softening).rsqrt()
}

/// The kinetic energy of one body, and half of the potential energy of each pair that it is in.
#[device]
pub fn energy_of<R: Real>(index: usize, velocity: Vector<R, 3>, bodies: &[Body<R>], softening: R) -> R {
    let body = bodies[index];
    let mut potential = R::ZERO;
    for (other_index, other) in bodies.iter().enumerate() {
        if other_index != index {
            potential += other.potential_at(body.position, softening);
        }
    }
    R::from_f64(0.5) * body.mass * (velocity.dot(velocity) + potential)
}
