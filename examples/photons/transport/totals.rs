//! What became of the light, with standard errors.

use bytemuck::{Pod, Zeroable};

use super::tally::{Sums, Tally, WEIGHT_UNIT};

/// A share of the incident light.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub value: f64,
    /// The standard error; NaN after a single photon.
    pub error: f64,
}

/// Every field is a plain sum over photons, so results from devices or machines merge by adding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Totals {
    photons: f64,
    abandoned: f64,
    specular: f64,
    reflected: Moments,
    absorbed: Moments,
    transmitted: Moments,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Moments {
    weight: f64,
    weight_squared: f64,
}

impl Moments {
    fn add(&mut self, sums: Sums) {
        self.weight += sums.weight as f64 / f64::from(WEIGHT_UNIT);
        self.weight_squared += sums.weight_squared as f64 / f64::from(WEIGHT_UNIT);
    }
}

impl Totals {
    /// Adds the tallies of some photons, of which the share `specular` never entered.
    pub fn add(&mut self, tallies: &[Tally], photons: u64, specular: f64) {
        self.photons += photons as f64;
        self.specular += photons as f64 * specular;
        for tally in tallies {
            self.abandoned += tally.abandoned as f64;
            self.reflected.add(tally.reflected);
            self.absorbed.add(tally.absorbed);
            self.transmitted.add(tally.transmitted);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.sums_mut().iter_mut().zip(other.sums()).for_each(|(sum, more)| *sum += more);
    }

    pub fn sums(&self) -> &[f64] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub fn sums_mut(&mut self) -> &mut [f64] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    pub fn photons(&self) -> u64 {
        self.photons as u64
    }

    /// Photons that were still walking at the kernel's limit on steps. Their remaining weight is in no total.
    pub fn abandoned(&self) -> u64 {
        self.abandoned as u64
    }

    /// Specular reflection included.
    pub fn reflectance(&self) -> Estimate {
        let diffuse = self.estimate(self.reflected);
        Estimate { value: diffuse.value + self.specular / self.photons, ..diffuse }
    }

    pub fn absorptance(&self) -> Estimate {
        self.estimate(self.absorbed)
    }

    pub fn transmittance(&self) -> Estimate {
        self.estimate(self.transmitted)
    }

    fn estimate(&self, of: Moments) -> Estimate {
        let mean = of.weight / self.photons;
        let variance = (of.weight_squared / self.photons - mean * mean).max(0.0);
        let error = if self.photons > 1.0 { (variance / (self.photons - 1.0)).sqrt() } else { f64::NAN };
        Estimate { value: mean, error }
    }
}
