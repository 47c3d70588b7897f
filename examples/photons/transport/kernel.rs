//! The device's side of the simulation: its options and its one kernel.

use cl_runtime::prelude::*;

use super::phase::Phase;
use super::photon::{Layer, Photon};
use super::random::Random;
use super::tally::{Tally, deposit_on_map, own_map};

/// Photons are numbered, and each run of this many has its own random stream. So a result depends on the
/// seed, but not on how the runs are shared among work-items, launches, devices or machines.
pub const RUN: u64 = 32;
/// A photon that is still walking after this many steps is abandoned, so that every launch ends.
pub const MOST_STEPS: u32 = 10_000_000;

/// The photons of one launch.
#[derive(ClStruct, Clone, Copy, Debug)]
#[repr(C)]
pub struct Beam<R: Real> {
    pub seed: u64,
    pub first_run: u64,
    pub photons: u64,
    /// What specular reflection leaves of each.
    pub weight: R,
}

assert_cl_layout!(Beam<f32>, size = 32, align = 8, { photons: 16, weight: 24 });

#[device]
impl<R: Real> Beam<R> {
    /// How many photons one of its runs has, and their random numbers. A run past the end has none.
    fn run(self, number: u64) -> (u32, Random) {
        let photons = self.photons.saturating_sub(number * RUN).min(RUN);
        (photons as u32, Random::stream(self.seed, self.first_run + number))
    }
}

/// Whether the approximate functions are known to be both faster here and accurate enough for a simulation.
pub fn has_good_native_math(device: &DeviceInfo) -> bool {
    device.is_gpu() || device.vendor == Vendor::Intel
}

kernel_variant! {
    /// Photon transport through plane layers, in the precision `R`, scattering by the phase function `P`.
    #[require(R::BITS >= 32, group > 0, group <= device.max_work_group_size)]
    pub struct Transport<R: Real, P: Phase<R>> {
        /// Where the layer table lives.
        pub table: Space = Space::Auto,
        /// Whether to record absorption by radius and depth.
        pub map: bool = false,
        /// Whether to use fast math on the devices that gain from it.
        pub vendor_tweaks: bool = true,
        pub group: u32 = 64,
    }
}

#[device]
impl<R: Real, P: Phase<R>> Transport<R, P> {
    /// Follows the beam's photons to their ends, and adds what became of them to `tallies`. Any grid will do.
    ///
    /// With the option `map`, it also adds what they deposit to `cells`, which holds one or more whole maps.
    #[kernel(fast_math = self.vendor_tweaks && has_good_native_math(device))]
    #[work_group(self.group)]
    pub fn walk(
        &self,
        #[space(self.table)] layers: &[Layer<R, P>],
        beam: Beam<R>,
        tallies: &mut [Tally],
        cells: Option<&mut [u64]>,
        cells_per_cm: R,
    ) {
        let mut run = global_id(0) as u64;
        let (mut left_in_run, mut random) = beam.run(run);
        if left_in_run == 0 {
            return;
        }
        let mut map = if self.map { cells.and_then(|cells| own_map(cells)) } else { None };
        let (mut photon, mut tally) = (Photon::new(&layers[0], beam.weight), Tally::default());

        // One loop over steps, not one over photons around it: an item whose photon ends starts the next at
        // once, instead of waiting for the longest walk among its neighbours.
        while left_in_run > 0 {
            let interacts = photon.travel(&mut random);
            let chance = random.unit();
            let mut goes_on = true;
            if interacts {
                let (deposit, cosine) = (photon.absorb(), photon.layer.phase.cosine(chance));
                if self.map {
                    if let Some(map) = &mut map {
                        let (radius, depth) = photon.position();
                        deposit_on_map(map, radius * cells_per_cm, depth * cells_per_cm, deposit);
                    }
                    photon.scatter(cosine, &mut random);
                } else {
                    photon.scatter_in_depth(cosine, &mut random);
                }
                goes_on = photon.survives(&mut random);
            } else if photon.crosses_boundary(chance) && !photon.enters_next(layers) {
                // Adding a zero to one of them is quicker than a branch.
                let transmitted = if photon.goes_down() { photon.weight } else { R::ZERO };
                tally.transmitted.record(transmitted);
                tally.reflected.record(photon.weight - transmitted);
                goes_on = false;
            }
            photon.steps += 1;
            if goes_on && photon.steps < MOST_STEPS {
                continue;
            }

            tally.abandoned += goes_on as u64;
            tally.absorbed.record(photon.absorbed);
            photon = Photon::new(&layers[0], beam.weight);
            left_in_run -= 1;
            if left_in_run == 0 {
                run += global_size(0) as u64;
                (left_in_run, random) = beam.run(run);
            }
        }
        tallies[group_id(0) % tallies.len()].add_atomically(tally);
    }
}

impl<R: Real, P: Phase<R>> Transport<R, P> {
    /// Enough work-items to fill the device a few times over.
    pub fn grid(&self, device: &DeviceInfo) -> usize {
        device.compute_units as usize * if device.is_gpu() { 8192 } else { 4 * self.group as usize }
    }
}
