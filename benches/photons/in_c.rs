//! The kernel of `examples/photons` in unchecked C, as its peer. It works on the same structs.

use cl_runtime::Fragment;
use cl_runtime::prelude::*;

use crate::transport::kernel::{Beam, MOST_STEPS, RUN, has_good_native_math};
use crate::transport::phase::{HenyeyGreenstein, INTERVALS, Isotropic, Tabulated};
use crate::transport::photon::Layer;
use crate::transport::tally::{MAP_SIDE, Tally, WEIGHT_UNIT, map_copies};

kernel_variant! {
    /// The example's `Transport`, with the same options.
    #[require(R::BITS >= 32, group > 0, group <= device.max_work_group_size)]
    #[define(WEIGHT_UNIT = WEIGHT_UNIT, RUN = RUN, MOST_STEPS = MOST_STEPS)]
    #[when(map, define(MAP_SIDE = MAP_SIDE, MAP_COPIES = map_copies(device)))]
    #[when(vendor_tweaks && R::BITS == 32 && has_good_native_math(device), define(NATIVE_FUNCTIONS = 1))]
    #[when(vendor_tweaks && device.has_extension("cl_khr_int64_base_atomics"), define(WIDE_ATOMICS = 1))]
    pub struct TransportInC<R: Real, P: Component> {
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

        /// Follows the beam's photons to their ends, and adds what became of them to `tallies`. Any grid will
        /// do.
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

            // One loop over steps, not one over photons around it: an item whose photon ends starts the next
            // at once, instead of waiting for the longest walk among its neighbours.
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

/// A phase function that has a twin in C.
pub trait Formula: ClType {
    /// Defines `cosine` for [`InC`].
    fn code() -> Fragment;
}

impl Formula for HenyeyGreenstein<f32> {
    fn code() -> Fragment {
        cl_source!(
            r#"
            #include "fast.cl"

            float SELF(cosine)(TABLE const Self *phase, float chance) {
                float g = phase->data.g, even = 2 * chance - 1;
                float skewed = (even + g) * reciprocal(1 + g * even);
                return skewed + 0.5f * g * (1 - skewed * skewed);
            }
            "#
        )
    }
}

impl Formula for Isotropic<f32> {
    fn code() -> Fragment {
        cl_source!("float SELF(cosine)(TABLE const Self *phase, float chance) { return 2 * chance - 1; }")
    }
}

impl Formula for Tabulated<f32> {
    fn code() -> Fragment {
        cl_source!(
            r#"
            float SELF(cosine)(TABLE const Self *phase, float chance) {
                float place = chance * INTERVALS;
                uint i = min((uint)place, INTERVALS - 1u);
                return mix(phase->data.cosines[i], phase->data.cosines[i + 1], place - i);
            }
            "#
        )
    }
}

/// A phase function's data, as a component that brings its C.
#[derive(ClStruct, Clone, Copy)]
#[cl(component)]
#[repr(C)]
pub struct InC<P: Formula> {
    pub data: P,
}

// SAFETY: each `cosine` only reads its own struct, and clamps any index.
unsafe impl<P: Formula> Component for InC<P> {
    fn contribute(source: Source, _: &DeviceInfo) -> Source {
        source.define("INTERVALS", INTERVALS).fragment(P::code())
    }
}
