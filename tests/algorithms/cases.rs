//! The strategies, lengths and element types that the tests share.

use cl_runtime::Result;
use cl_runtime::algorithms::with_strategy;
use cl_runtime::prelude::*;

use crate::support::{device, queue, strategies};

pub fn is_simulated() -> bool {
    device().info().vendor == Vendor::Oclgrind
}

pub struct Case {
    pub queue: Queue,
    pub random: fastrand::Rng,
}

impl Case {
    /// The edges of groups and tiles, and random lengths up to many tiles.
    pub fn lengths(&mut self) -> Vec<usize> {
        if is_simulated() {
            return vec![0, 1, self.random.usize(2100..2500)];
        }
        let mut lengths = vec![0, 1, 2, 33, 256, 1408, 2048, 2049, 4096, 7936, 8064, 8192];
        lengths.extend([1 << 8, 1 << 13, 1 << 17].map(|most| self.random.usize(most / 2..most)));
        lengths
    }

    /// More tiles than a group has items, so that look-back and the later levels of a reduction have work.
    pub fn long(&mut self) -> usize {
        let on_hardware = if device().info().is_gpu() { 5_000_000 } else { 600_000 };
        let least = if is_simulated() { 5000 } else { on_hardware };
        self.random.usize(least..least + least / 8)
    }

    pub fn values<T>(&mut self, len: usize, mut make: impl FnMut(&mut fastrand::Rng) -> T) -> Vec<T> {
        (0..len).map(|_| make(&mut self.random)).collect()
    }
}

/// Runs `test` with the device's own strategy. `CL_TEST_SEED` changes its numbers.
pub fn once(test: impl FnOnce(&mut Case) -> Result<()>) -> Result<()> {
    let seed = std::env::var("CL_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    test(&mut Case { queue: queue(), random: fastrand::Rng::with_seed(seed) })
}

pub fn with_each_strategy(test: impl Fn(&mut Case) -> Result<()>) -> Result<()> {
    strategies().into_iter().try_for_each(|strategy| {
        println!("with {strategy:?}");
        // SAFETY: the sub-groups of these devices have 32 consecutive items.
        unsafe { with_strategy(strategy, || once(&test)) }
    })
}

/// Like `assert_eq!`, but it prints only the first difference.
#[track_caller]
pub fn assert_same<T: PartialEq + std::fmt::Debug>(found: &[T], expected: &[T]) {
    assert_eq!(found.len(), expected.len(), "the lengths differ");
    if let Some(index) = found.iter().zip(expected).position(|(a, b)| a != b) {
        panic!("element {index} of {} is {:?}, not {:?}", found.len(), found[index], expected[index]);
    }
}

/// The map `x * scale + shift`. Composing these is associative, but not commutative.
#[derive(ClStruct, Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Affine {
    pub scale: u32,
    pub shift: u32,
}

impl Affine {
    pub const IDENTITY: Self = Self { scale: 1, shift: 0 };

    /// An odd scale forgets nothing, so every element shows in the result.
    pub fn random(random: &mut fastrand::Rng) -> Self {
        Self { scale: random.u32(..) | 1, shift: random.u32(..) }
    }
}

#[device]
impl Affine {
    pub fn then(self, next: Self) -> Self {
        let shift = self.shift.wrapping_mul(next.scale).wrapping_add(next.shift);
        Self { scale: self.scale.wrapping_mul(next.scale), shift }
    }
}
