//! Phase functions: how far a photon turns when it scatters.
//!
//! Each is a type parameter of the kernel and is compiled into it, so choosing among them costs nothing on
//! the device.

use cl_runtime::prelude::*;

use super::profile::Profile;

#[device]
pub trait Phase<R: Real>: ClType {
    /// Turns a random number in (0, 1] into the cosine of a scattering angle.
    fn cosine(&self, chance: R) -> R;
}

/// The usual model of tissue, with `g` as the mean cosine.
#[derive(ClStruct, Clone, Copy, Debug)]
#[repr(C)]
pub struct HenyeyGreenstein<R: Real> {
    g: R,
}

impl<R: Real> HenyeyGreenstein<R> {
    pub fn new(g: f64) -> Self {
        Self { g: R::from_f64(g) }
    }
}

#[device]
impl<R: Real> Phase<R> for HenyeyGreenstein<R> {
    /// The textbook formula, rearranged so that it does not divide by `g`.
    fn cosine(&self, chance: R) -> R {
        let (g, even) = (self.g, R::from_f64(2.0) * chance - R::ONE);
        let skewed = (even + g) * (R::ONE + g * even).recip();
        skewed + R::from_f64(0.5) * g * (R::ONE - skewed * skewed)
    }
}

/// Every direction alike.
#[derive(ClStruct, Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Isotropic<R: Real> {
    /// A struct in a buffer cannot be empty.
    unused: R,
}

#[device]
impl<R: Real> Phase<R> for Isotropic<R> {
    fn cosine(&self, chance: R) -> R {
        R::from_f64(2.0) * chance - R::ONE
    }
}

pub const INTERVALS: usize = 1024;

/// Any law at all, as the cosines that split the scattered light into equal shares.
#[derive(ClStruct, Clone, Copy, Debug)]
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

#[device]
impl<R: Real> Phase<R> for Tabulated<R> {
    fn cosine(&self, chance: R) -> R {
        let place = chance * R::from_f64(INTERVALS as f64);
        let i = u32::from_number(place).min(INTERVALS as u32 - 1);
        let (below, above) = (self.cosines[i as usize], self.cosines[i as usize + 1]);
        below + (above - below) * (place - R::from_number(i))
    }
}
