//! The device's side of the simulation: its types, its options and its one kernel.

use cl_runtime::prelude::*;

use super::phase::Phase;

/// A weight of 1, in the integers that the device sums.
pub const WEIGHT_UNIT: u32 = 1 << 30;
/// Photons are numbered, and each run of this many has its own random stream. So a result depends on the seed,
/// but not on how the runs are shared among work-items, launches, devices or machines.
pub const RUN: u64 = 32;
/// A photon that is still walking after this many steps is abandoned, so that every launch ends.
pub const MOST_STEPS: u32 = 10_000_000;
/// The rows and the rings of a map.
pub const MAP_SIDE: usize = 384;

/// One row of the layer table. A component can be a field, so each layer has a phase function of its own.
#[derive(ClStruct, Clone, Copy, Debug)]
#[repr(C)]
pub struct Layer<R: Real, P: ClType> {
    /// In mean free paths.
    pub thickness: R,
    /// Of a photon's weight, at each interaction.
    pub absorbed_share: R,
    /// This layer's refractive index over its neighbour's.
    pub ratio_above: R,
    pub ratio_below: R,
    /// The depth of its top, in cm.
    pub top: R,
    /// In cm.
    pub free_path: R,
    pub phase: P,
}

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

/// Sums over photons, in [`WEIGHT_UNIT`]s.
#[derive(ClStruct, Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Sums {
    pub weight: u64,
    pub weight_squared: u64,
}

/// What became of some photons.
#[derive(ClStruct, Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Tally {
    pub reflected: Sums,
    pub absorbed: Sums,
    pub transmitted: Sums,
    pub abandoned: u64,
}

/// Whether the `native_` functions are known to be both faster here and accurate enough for a simulation.
fn has_good_native_math(device: &DeviceInfo) -> bool {
    device.is_gpu() || device.vendor == Vendor::Intel
}

/// Most light lands in a few cells. Groups that add to separate copies of the map wait less for each other.
pub fn map_copies(device: &DeviceInfo) -> usize {
    (device.compute_units as usize).min(16)
}

kernel_variant! {
    /// Photon transport through plane layers, in the precision `R`, scattering by the phase function `P`.
    #[require(R::BITS >= 32, group > 0, group <= device.max_work_group_size)]
    #[define(WEIGHT_UNIT = WEIGHT_UNIT, RUN = RUN, MOST_STEPS = MOST_STEPS)]
    #[when(map, define(MAP_SIDE = MAP_SIDE, MAP_COPIES = map_copies(device)))]
    #[when(vendor_tweaks && R::BITS == 32 && has_good_native_math(device), define(NATIVE_FUNCTIONS = 1))]
    #[when(vendor_tweaks && device.has_extension("cl_khr_int64_base_atomics"), define(WIDE_ATOMICS = 1))]
    pub struct Transport<R: Real, P: Phase> {
        /// Where the layer table lives.
        pub table: Space = Space::Auto,
        /// Whether to record absorption by radius and depth.
        pub map: bool = false,
        /// Whether to use native math and 64-bit atomics, where the device has them.
        pub vendor_tweaks: bool = true,
        pub group: u32 = 64,
    }

    unsafe extern "OpenCL" {
        include!("photon.cl");
        include!("tally.cl");

        /// Follows the beam's photons to their ends, and adds what became of them to `tallies`. Any grid will do.
        #[work_group(group)]
        pub safe fn walk(
            #[space(table)] layers: &[Layer<R, P>],
            beam: Beam<R>,
            tallies: &mut [Tally],
            #[only_if(map)] cells: &mut [u64],
            #[only_if(map)] cells_per_cm: R,
        ) {
            r#"
            ulong run = get_global_id(0);
            if (run * RUN >= beam.photons || layers_len == 0 || tallies_len == 0) return;
            uint left_in_run = min(beam.photons - run * RUN, (ulong)RUN), last_layer = layers_len - 1;
            uint4 random = random_stream(beam.seed, beam.first_run + run);
            Photon photon = new_photon(beam.weight);
            Tally tally = {{0, 0}, {0, 0}, {0, 0}, 0};

            // One loop over steps, not one over photons around it: an item whose photon ends starts the next at
            // once, instead of waiting for the longest walk among its neighbours.
            while (left_in_run > 0) {
                TABLE const Layer *layer = &layers[photon.layer];
                bool interacts = travel(&photon, layer, &random), goes_on = true;
                R chance = random_unit(&random);
                if (interacts) {
                    R deposit = absorb(&photon, layer);
                    #if MAP
                    R depth = layer->top + photon.depth * layer->free_path;
                    deposit_on_map(cells, cells_len, cells_per_cm, photon.offset, depth, deposit);
                    #endif
                    scatter(&photon, P_cosine(&layer->phase, chance), &random);
                    goes_on = survives(&photon, &random);
                } else {
                    bool down = photon.down > 0;
                    if (cross_boundary(&photon, down ? layer->ratio_below : layer->ratio_above, chance)) {
                        goes_on = photon.layer != (down ? last_layer : 0);
                        if (goes_on) {
                            photon.layer += down ? 1 : -1;
                            photon.depth = down ? 0 : layers[photon.layer].thickness;
                        } else {
                            record(&tally.transmitted, down ? photon.weight : 0);
                            record(&tally.reflected, down ? 0 : photon.weight);
                        }
                    }
                }
                if (goes_on && ++photon.steps < MOST_STEPS) continue;

                tally.abandoned += goes_on;
                record(&tally.absorbed, photon.absorbed);
                photon = new_photon(beam.weight);
                if (--left_in_run == 0) {
                    run += get_global_size(0);
                    left_in_run = min(sub_sat(beam.photons, run * RUN), (ulong)RUN);
                    random = random_stream(beam.seed, beam.first_run + run);
                }
            }
            publish(&tallies[get_group_id(0) % tallies_len], &tally);
            "#
        }
    }
}

impl<R: Real, P: Phase> Transport<R, P> {
    /// Enough work-items to fill the device a few times over.
    pub fn grid(&self, device: &DeviceInfo) -> usize {
        device.compute_units as usize * if device.is_gpu() { 8192 } else { 4 * self.group as usize }
    }
}
