//! Discs of diameter 1 and mass 1 that push each other apart where they overlap.
//!
//! A spatial hash finds the neighbours. Each step sorts the discs by the square cell that they are in, counts
//! the discs of each cell, and scans the counts to find where each cell's discs start.

use cl_runtime::Result;
use cl_runtime::prelude::*;

pub const TIME_STEP: f32 = 0.002;
const STIFFNESS: f32 = 40_000.0;
const DAMPING: f32 = 20.0;
/// A fall from the top ends at this speed, at which a disc still takes many steps to cross another.
const FALL_SPEED: f32 = 60.0;

#[derive(ClStruct, Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Particle {
    pub position: Vector<f32, 2>,
    pub velocity: Vector<f32, 2>,
}

#[device]
impl Particle {
    /// The push from another disc: a damped spring while they overlap.
    pub fn force_from(&self, other: &Self) -> Vector<f32, 2> {
        let apart = self.position - other.position;
        let distance = apart.length();
        if distance >= 1.0 || distance == 0.0 {
            return Vector::splat(0.0);
        }
        let normal = apart / distance;
        normal
            * (STIFFNESS * (1.0 - distance) - DAMPING * (self.velocity - other.velocity).dot(normal)).max(0.0)
    }
}

/// A square box, `side` cells wide. A cell is as wide as a disc.
#[derive(ClStruct, Clone, Copy)]
#[repr(C)]
pub struct World {
    pub side: u32,
}

#[device]
impl World {
    fn cell_of(&self, position: Vector<f32, 2>) -> u32 {
        let last = self.side - 1;
        (position.y as u32).min(last) * self.side + (position.x as u32).min(last)
    }

    /// `starts` has the index of each cell's first disc, and then their number.
    fn force_on(&self, particle: &Particle, sorted: &[Particle], starts: &[u32]) -> Vector<f32, 2> {
        let (cell, side) = (self.cell_of(particle.position) as usize, self.side as usize);
        let (x, y) = (cell % side, cell / side);
        let mut force = Vector::splat(0.0);
        // Neighbouring cells of a row are next to each other, and so are their discs.
        for row in y.saturating_sub(1)..side.min(y + 2) {
            let (first, end) =
                (starts[row * side + x.saturating_sub(1)], starts[row * side + side.min(x + 2)]);
            for other in &sorted[first as usize..end as usize] {
                force += particle.force_from(other);
            }
        }
        force
    }

    /// One step of time, with gravity and the walls.
    pub fn advance(&self, particle: Particle, force: Vector<f32, 2>) -> Particle {
        let (side, position) = (self.side as f32, particle.position);
        let inside = position.clamp(Vector::splat(0.5), Vector::splat(side - 0.5));
        let gravity = vec2(0.0, -FALL_SPEED * FALL_SPEED / (2.0 * side));
        let velocity = particle.velocity + (force + (inside - position) * STIFFNESS + gravity) * TIME_STEP;
        Particle { position: position + velocity * TIME_STEP, velocity }
    }
}

pub struct Simulation {
    queue: Queue,
    pub world: World,
    particles: Buffer<Particle>,
    moved: Buffer<Particle>,
    cells: Buffer<u32>,
    starts: Buffer<u32>,
}

impl Simulation {
    /// A column of discs against the left wall, a little out of line.
    pub fn new(queue: &Queue, count: usize, seed: u64) -> Result<Self> {
        let world = World { side: (2.0 * (count as f64).sqrt()).ceil() as u32 + 2 };
        let (side, columns) = (world.side as usize, (world.side as usize / 3).max(1));
        let place = device_fn!(|i: usize| {
            let mut random = Rng::new(seed, i as u64);
            let jitter = vec2(random.uniform::<f32>(), random.uniform::<f32>()) * 0.1;
            let position =
                vec2((i % columns) as f32, (i / columns) as f32) * 1.1 + Vector::splat(0.5) + jitter;
            Particle { position, velocity: vec2(random.normal::<f32>(), random.normal::<f32>()) }
        });
        let particles = queue.range(0..count).map(place).collect()?;
        let (moved, cells, starts) =
            (queue.zeros(count)?, queue.zeros(count)?, queue.zeros(side * side + 1)?);
        Ok(Self { queue: queue.clone(), world, particles, moved, cells, starts })
    }

    pub fn step(&mut self) -> Result<()> {
        let Self { queue, world, particles, moved, cells, starts } = self;
        let world = *world;
        queue.iter(particles).map(device_fn!(|particle| world.cell_of(particle.position))).write_to(cells)?;
        queue.sort_pairs(cells, particles)?;

        let counts = queue.iter(cells).histogram(starts.len())?;
        let counts = queue.iter(&counts).map(device_fn!(|count| count as u32));
        counts.exclusive_scan(0, device_fn!(|a, b| a + b)).write_to(starts)?;

        let advance = device_fn!(
            |particle: Particle| world.advance(particle, world.force_on(&particle, particles, starts))
        );
        queue.iter(particles).map(advance).write_to(moved)?;
        std::mem::swap(particles, moved);
        Ok(())
    }

    fn speeds(&self) -> impl DeviceIterator<Item = f32> {
        self.queue.iter(&self.particles).map(device_fn!(|particle| particle.velocity.length()))
    }

    pub fn kinetic_energy(&self) -> Result<f32> {
        self.speeds().map(device_fn!(|speed| speed * speed / 2.0)).sum()
    }

    pub fn top_speed(&self) -> Result<f32> {
        Ok(self.speeds().max()?.unwrap_or(0.0))
    }

    pub fn faster_than(&self, limit: f32) -> Result<usize> {
        self.speeds().filter(device_fn!(|speed| *speed > limit)).count()
    }

    pub fn download(&self) -> Result<Vec<Particle>> {
        self.queue.download(&self.particles)
    }
}
