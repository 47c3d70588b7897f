//! Phase functions: how far a photon turns when it scatters.
//!
//! Each is a component: a struct that brings its own C. As a type parameter of the kernel it is compiled in, so
//! choosing among them costs nothing on the device.

use cl_runtime::prelude::*;

use super::profile::Profile;

/// A component with the C function `R cosine(TABLE const Self *phase, R chance)`, which turns a random number
/// in (0, 1] into the cosine of a scattering angle. `TABLE` is the kernel's option for the layers' address space.
pub trait Phase: Component {}

/// The usual model of tissue, with `g` as the mean cosine.
#[derive(ClStruct, Clone, Copy, Debug)]
#[cl(component)]
#[repr(C)]
pub struct HenyeyGreenstein<R: Real> {
    g: R,
}

impl<R: Real> HenyeyGreenstein<R> {
    pub fn new(g: f64) -> Self {
        Self { g: R::from_f64(g) }
    }
}

impl<R: Real> Phase for HenyeyGreenstein<R> {}

// SAFETY: `cosine` only reads its own struct.
unsafe impl<R: Real> Component for HenyeyGreenstein<R> {
    fn contribute(source: Source, _: &DeviceInfo) -> Source {
        source.real::<R>("R").fragment(cl_source!(
            r#"
            #include "fast.cl"

            // The textbook formula, rearranged so that it does not divide by g.
            R SELF(cosine)(TABLE const Self *phase, R chance) {
                R g = phase->g, even = 2 * chance - 1;
                R skewed = (even + g) * reciprocal(1 + g * even);
                return skewed + R_LIT(0.5) * g * (1 - skewed * skewed);
            }
            "#
        ))
    }
}

/// Every direction alike.
#[derive(ClStruct, Clone, Copy, Debug, Default)]
#[cl(component)]
#[repr(C)]
pub struct Isotropic<R: Real> {
    /// C has no empty structs.
    unused: R,
}

impl<R: Real> Phase for Isotropic<R> {}

// SAFETY: `cosine` touches no memory.
unsafe impl<R: Real> Component for Isotropic<R> {
    fn contribute(source: Source, _: &DeviceInfo) -> Source {
        let code = cl_source!("R SELF(cosine)(TABLE const Self *phase, R chance) { return 2 * chance - 1; }");
        source.real::<R>("R").fragment(code)
    }
}

const INTERVALS: usize = 1024;

/// Any law at all, as the cosines that split the scattered light into equal shares.
#[derive(ClStruct, Clone, Copy, Debug)]
#[cl(component)]
#[repr(C)]
pub struct Tabulated<R: Real> {
    cosines: [R; INTERVALS + 1],
}

impl<R: Real> Tabulated<R> {
    pub fn new(profile: &Profile) -> Self {
        let cosines = profile.quantiles(INTERVALS);
        Self { cosines: std::array::from_fn(|i| R::from_f64(cosines[i])) }
    }
}

impl<R: Real> Phase for Tabulated<R> {}

// SAFETY: `cosine` only reads its own struct, at an index that it clamps.
unsafe impl<R: Real> Component for Tabulated<R> {
    fn contribute(source: Source, _: &DeviceInfo) -> Source {
        source.real::<R>("R").define("INTERVALS", INTERVALS).fragment(cl_source!(
            r#"
            R SELF(cosine)(TABLE const Self *phase, R chance) {
                R place = chance * INTERVALS;
                uint i = min((uint)place, INTERVALS - 1u);
                return mix(phase->cosines[i], phase->cosines[i + 1], place - i);
            }
            "#
        ))
    }
}
