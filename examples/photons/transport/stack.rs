//! The tissue: a stack of plane layers with air above and below.

use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use cl_runtime::{ClType, Real};

use super::photon;

/// The refractive index above and below a stack.
const AIR: f64 = 1.0;

/// One layer, written `n,mua,mus,g,d`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    pub refractive_index: f64,
    /// In 1/cm.
    pub absorption: f64,
    /// In 1/cm.
    pub scattering: f64,
    /// The mean cosine of the scattering angle.
    pub anisotropy: f64,
    /// In cm; infinite for a half-space.
    pub thickness: f64,
}

impl Layer {
    /// Interactions per cm.
    ///
    /// A clear layer gets a rate too small ever to cause one, so the kernel needs no special case.
    fn attenuation(&self) -> f64 {
        (self.absorption + self.scattering).max(1e-25)
    }

    /// How fast light fades with depth, in 1/cm, by diffusion theory.
    fn fading(&self) -> f64 {
        (3.0 * self.absorption * (self.absorption + self.scattering * (1.0 - self.anisotropy))).sqrt()
    }
}

impl FromStr for Layer {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text
            .split(',')
            .map(|field| field.trim().parse().ok().with_context(|| format!("'{field}' is not a number")))
            .collect::<Result<Vec<f64>>>()?;
        let [n, mua, mus, g, d] = numbers[..] else {
            bail!("a layer is five numbers, n,mua,mus,g,d, but this has {}", numbers.len());
        };
        ensure!((0.1..=10.0).contains(&n), "the refractive index n must be from 0.1 to 10");
        ensure!((0.0..=1e9).contains(&mua), "the absorption mua must be from 0 to 1e9 per cm");
        ensure!((0.0..=1e9).contains(&mus), "the scattering mus must be from 0 to 1e9 per cm");
        ensure!(g.abs() <= 0.9999, "the anisotropy g must be from -0.9999 to 0.9999");
        ensure!(
            (1e-9..=1e9).contains(&d) || d == f64::INFINITY,
            "the thickness d must be from 1e-9 to 1e9 cm, or inf"
        );
        ensure!(
            d.is_finite() || mua >= 1e-9,
            "an infinite layer must absorb (mua from 1e-9), or walks in it never end"
        );
        Ok(Self { refractive_index: n, absorption: mua, scattering: mus, anisotropy: g, thickness: d })
    }
}

/// One or more layers, from the top down.
#[derive(Clone, Debug)]
pub struct Stack(Vec<Layer>);

impl Stack {
    pub fn new(layers: Vec<Layer>) -> Result<Self> {
        let (_, upper) = layers.split_last().context("a stack needs at least one layer")?;
        if let Some(index) = upper.iter().position(|layer| layer.thickness.is_infinite()) {
            bail!("layer {} of {} is infinite: only the last one may be", index + 1, layers.len());
        }
        Ok(Self(layers))
    }

    pub fn layers(&self) -> &[Layer] {
        &self.0
    }

    /// The share of the beam that the top surface reflects.
    pub fn specular(&self) -> f64 {
        let top = self.0[0].refractive_index;
        ((top - AIR) / (top + AIR)).powi(2)
    }

    /// The layers as the kernel reads them, each with the phase function that `phase` makes for it.
    pub fn table<R: Real, P: ClType>(&self, phase: impl Fn(&Layer) -> P) -> Vec<photon::Layer<R, P>> {
        let index =
            |at: Option<usize>| at.and_then(|at| self.0.get(at)).map_or(AIR, |layer| layer.refractive_index);
        let row = |(at, layer): (usize, &Layer)| photon::Layer {
            thickness: R::from_f64(layer.thickness * layer.attenuation()),
            absorbed_share: R::from_f64(layer.absorption / layer.attenuation()),
            ratio_above: R::from_f64(layer.refractive_index / index(at.checked_sub(1))),
            ratio_below: R::from_f64(layer.refractive_index / index(Some(at + 1))),
            top: R::from_f64(self.0[..at].iter().map(|above| above.thickness).sum()),
            free_path: R::from_f64(layer.attenuation().recip()),
            phase: phase(layer),
        };
        self.0.iter().enumerate().map(row).collect()
    }

    /// The depth in cm at which the light has faded to a few hundredths, or the bottom if that comes first.
    pub fn lit_depth(&self) -> f64 {
        let (mut depth, mut e_folds_left) = (0.0, 4.0);
        for layer in &self.0 {
            let e_folds = layer.fading() * layer.thickness;
            if e_folds >= e_folds_left {
                return depth + e_folds_left / layer.fading();
            }
            depth += layer.thickness;
            e_folds_left -= e_folds;
        }
        depth
    }
}
