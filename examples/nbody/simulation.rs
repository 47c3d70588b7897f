//! The host's side: it owns the device's memory, and launches the kernels in order.

use cl_runtime::prelude::*;
use cl_runtime::{Result, Tolerance};

use crate::kernels::{Gravity, drift, energies};
use crate::physics::Body;

/// Bodies and their velocities, on the host.
pub struct State<R: Real> {
    pub bodies: Vec<Body<R>>,
    pub velocities: Vec<Vector<R, 3>>,
}

impl<R: Real> State<R> {
    pub fn kinetic_energy(&self) -> f64 {
        let of_each = self.bodies.iter().zip(&self.velocities);
        of_each.map(|(body, velocity)| 0.5 * (body.mass * velocity.dot(*velocity)).to_f64()).sum()
    }
}

pub struct Simulation<R: Real> {
    pub gravity: Gravity<R>,
    queue: Queue,
    softening: R,
    bodies: Buffer<Body<R>>,
    velocities: Buffer<Vector<R, 3>>,
}

impl<R: Real> Simulation<R> {
    pub fn new(device: &Device, state: &State<R>, softening: f64) -> Result<Self> {
        let queue = device.queue()?;
        Ok(Self {
            gravity: Gravity::default(),
            softening: R::from_f64(softening),
            bodies: queue.upload(&state.bodies)?,
            velocities: queue.upload(&state.velocities)?,
            queue,
        })
    }

    /// Takes the fastest variant that `tuner` finds for these bodies. The tuner puts the velocities back
    /// afterwards.
    pub fn tune(&mut self, tuner: Tuner<'_, Gravity<R>, usize>) -> Result<()> {
        // Pulls from opposite sides cancel, so a relative tolerance alone would be too strict.
        let tuner = tuner.tolerance(Tolerance::relative(1e-4).plus_absolute(1e-4));
        let tuning = tuner.run(&mut self.velocities, |gravity, queue, count, velocities| {
            let (bodies, mut velocities) = (self.bodies.slice(..count)?, velocities.slice_mut(..count)?);
            gravity.kick(
                queue,
                count.div_ceil(gravity.per_item),
                R::ONE,
                self.softening,
                &bodies,
                &mut velocities,
            )
        })?;
        self.gravity = tuning.winner;
        Ok(())
    }

    /// Starts one leapfrog step, and returns without waiting for it.
    ///
    /// The kick comes between two half drifts. That makes the step reversible, so its error in energy stays
    /// small where a plain Euler step's would grow.
    pub fn step(&mut self, time: f64) -> Result<()> {
        let Self { gravity, queue, softening, bodies, velocities } = self;
        let (count, half) = (bodies.len(), R::from_f64(time / 2.0));
        drift(queue, count, half, velocities, bodies)?;
        gravity.kick(
            queue,
            count.div_ceil(gravity.per_item),
            R::from_f64(time),
            *softening,
            bodies,
            velocities,
        )?;
        drift(queue, count, half, velocities, bodies)
    }

    /// Waits for the steps that have been started.
    pub fn wait(&self) -> Result<()> {
        self.queue.finish()
    }

    /// The total energy. The shares are added in `f64`, so that the check is finer than what it checks.
    pub fn energy(&self) -> Result<f64> {
        let mut shares = self.queue.zeros(self.bodies.len())?;
        energies(
            &self.queue,
            self.bodies.len(),
            self.softening,
            &self.bodies,
            &self.velocities,
            &mut shares,
        )?;
        Ok(self.queue.download(&shares)?.into_iter().map(R::to_f64).sum())
    }

    pub fn state(&self) -> Result<State<R>> {
        Ok(State {
            bodies: self.queue.download(&self.bodies)?,
            velocities: self.queue.download(&self.velocities)?,
        })
    }
}
