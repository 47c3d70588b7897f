//! The kernels. Nearly all the time goes to `kick`, so only it has options to tune.

use cl_runtime::prelude::*;

use super::physics::{Body, energy_of};

kernel_variant! {
    /// The ways to sum the pull of every body on every other. All of them add in the same order.
    pub struct Gravity<R: Real> {
        /// The work-items in a group.
        #[values(32, 64, 128, 256)]
        pub group: usize = 64,
        /// The bodies that one item moves. It uses each body that it reads for all of them.
        #[values(1, 2, 4)]
        pub per_item: usize = 1,
        /// Whether a group first copies a tile of bodies to local memory. That helps a GPU, and hinders a
        /// CPU.
        pub tiled: bool = false,
    }
}

#[device]
impl<R: Real> Gravity<R> {
    /// Changes each velocity by what gravity does in `time`. It needs one item for every `per_item` bodies.
    #[kernel]
    #[work_group(self.group)]
    pub fn kick(&self, time: R, softening: R, bodies: &[Body<R>], velocities: &mut [Vector<R, 3>]) {
        let first = global_id(0) * self.per_item;
        let mut points = private_array(Vector::splat(R::ZERO), self.per_item);
        let mut pulls = private_array(Vector::splat(R::ZERO), self.per_item);
        // An item that has no body of its own cannot return: its group needs it to fill the tiles.
        #[unroll]
        for own in 0..self.per_item {
            if first + own < bodies.len() {
                points[own] = bodies[first + own].position;
            }
        }

        if self.tiled {
            let tile = local_array::<Body<R>>(self.group);
            for start in (0..bodies.len()).step_by(self.group) {
                let count = self.group.min(bodies.len() - start);
                if local_id(0) < count {
                    tile[local_id(0)] = bodies[start + local_id(0)];
                }
                barrier();
                self.add_pulls(&tile[..count], softening, &points, &mut pulls);
                barrier();
            }
        } else {
            self.add_pulls(bodies, softening, &points, &mut pulls);
        }

        #[unroll]
        for own in 0..self.per_item {
            if first + own < velocities.len() {
                velocities[first + own] += pulls[own] * time;
            }
        }
    }

    fn add_pulls(
        &self,
        bodies: &[Body<R>],
        softening: R,
        points: &[Vector<R, 3>],
        pulls: &mut [Vector<R, 3>],
    ) {
        for body in bodies {
            #[unroll]
            for own in 0..self.per_item {
                pulls[own] += body.pull_on(points[own], softening);
            }
        }
    }
}

/// Moves each body in a straight line for `time`.
#[kernel]
pub fn drift<R: Real>(time: R, velocities: &[Vector<R, 3>], bodies: &mut [Body<R>]) {
    let i = global_id(0);
    if i < bodies.len() {
        bodies[i].position += velocities[i] * time;
    }
}

/// Each body's share of the total energy.
#[kernel]
pub fn energies<R: Real>(softening: R, bodies: &[Body<R>], velocities: &[Vector<R, 3>], shares: &mut [R]) {
    let i = global_id(0);
    if i < shares.len() {
        shares[i] = energy_of(i, velocities[i], bodies, softening);
    }
}
