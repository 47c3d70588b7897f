//! What can happen to one photon packet.

use std::f64::consts::PI;

use cl_runtime::prelude::*;

use super::random::Random;

/// One row of the layer table. Each layer has a phase function of its own.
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

/// The totals depend on depth alone. Without a map nothing reads the horizontal parts, so they are never
/// computed.
#[device]
pub struct Photon<'a, R: Real, P: ClType> {
    pub layer: &'a Layer<R, P>,
    layer_index: u32,
    /// The horizontal part of the direction.
    sideways: Vector<R, 2>,
    /// And its vertical part.
    down: R,
    /// From the beam, in cm.
    offset: Vector<R, 2>,
    /// Below the top of its layer, in mean free paths.
    depth: R,
    pub weight: R,
    pub absorbed: R,
    pub steps: u32,
}

#[device]
impl<'a, R: Real, P: ClType> Photon<'a, R, P> {
    /// One that has just entered the top layer.
    pub fn new(layer: &'a Layer<R, P>, weight: R) -> Self {
        Self {
            layer,
            layer_index: 0,
            sideways: Vector::splat(R::ZERO),
            down: R::ONE,
            offset: Vector::splat(R::ZERO),
            depth: R::ZERO,
            weight,
            absorbed: R::ZERO,
            steps: 0,
        }
    }

    pub fn goes_down(&self) -> bool {
        self.down > R::ZERO
    }

    /// Its distance from the beam and its depth, in cm.
    pub fn position(&self) -> (R, R) {
        (self.offset.length(), self.layer.top + self.depth * self.layer.free_path)
    }

    /// Moves it to its next interaction and returns true, or as far as the boundary that comes first.
    pub fn travel(&mut self, random: &mut Random) -> bool {
        // A path of zero would be an interaction even in a clear layer.
        let path = (-random.unit::<R>().ln()).max(R::from_f64(1e-8));
        let unhindered = self.depth + path * self.down;
        let depth = unhindered.max(R::ZERO).min(self.layer.thickness);
        let interacts = depth == unhindered;
        let path = if interacts { path } else { (depth - self.depth) * self.down.recip() };
        self.offset += self.sideways * (path * self.layer.free_path);
        self.depth = depth;
        interacts
    }

    /// Takes the layer's share of the weight, and returns it.
    pub fn absorb(&mut self) -> R {
        let deposit = self.weight * self.layer.absorbed_share;
        self.weight -= deposit;
        self.absorbed += deposit;
        deposit
    }

    /// Turns it through the angle whose cosine is given, towards a random side.
    pub fn scatter(&mut self, cosine: R, random: &mut Random) {
        // The turn as if from straight up or down, then rotated with the pole onto the direction. This form
        // has no special case near the poles.
        let azimuth: R = random_azimuth(random);
        let turn = vec2(azimuth.cos(), azimuth.sin()) * (R::ONE - cosine * cosine).abs().sqrt();
        let along = turn.dot(self.sideways);
        self.sideways = turn + self.sideways * (cosine - along * (R::ONE + self.down.abs()).recip());
        self.down = cosine * self.down - if self.down < R::ZERO { -along } else { along };
    }

    /// A quicker [`scatter`](Self::scatter), for when only the depth matters.
    pub fn scatter_in_depth(&mut self, cosine: R, random: &mut Random) {
        let sines = ((R::ONE - cosine * cosine) * (R::ONE - self.down * self.down)).abs().sqrt();
        self.down = cosine * self.down + sines * random_azimuth::<R>(random).cos();
    }

    /// Russian roulette: a faint photon goes on one time in ten, ten times as heavy.
    pub fn survives(&mut self, random: &mut Random) -> bool {
        if self.weight >= R::from_f64(1e-4) {
            return true;
        }
        self.weight *= R::from_f64(10.0);
        random.unit::<R>() <= R::from_f64(0.1)
    }

    /// Refracts it and returns true, or reflects it with Fresnel's probability. `chance` is a random number.
    pub fn crosses_boundary(&mut self, chance: R) -> bool {
        let ratio = if self.goes_down() { self.layer.ratio_below } else { self.layer.ratio_above };
        if ratio == R::ONE {
            return true;
        }
        let incident = self.down;
        let refracted_squared = R::ONE - ratio * ratio * (R::ONE - incident * incident);
        if refracted_squared > R::ZERO {
            let refracted = refracted_squared.sqrt().copysign(incident);
            let s = (ratio * incident - refracted) * (ratio * incident + refracted).recip();
            let p = (incident - ratio * refracted) * (incident + ratio * refracted).recip();
            if chance + chance > s * s + p * p {
                self.sideways *= ratio;
                self.down = refracted;
                return true;
            }
        }
        self.down = -incident;
        false
    }

    /// Moves it into the layer beyond the boundary that it has crossed, or returns false if there is only
    /// air.
    pub fn enters_next(&mut self, layers: &'a [Layer<R, P>]) -> bool {
        let index = if self.goes_down() { self.layer_index + 1 } else { self.layer_index.wrapping_sub(1) };
        if index as usize >= layers.len() {
            return false;
        }
        self.layer = &layers[index as usize];
        self.layer_index = index;
        self.depth = if self.goes_down() { R::ZERO } else { self.layer.thickness };
        true
    }
}

#[device]
fn random_azimuth<R: Real>(random: &mut Random) -> R {
    (R::from_f64(2.0) * random.unit::<R>() - R::ONE) * R::from_f64(PI)
}
