//! Two cases with known answers, as the manual of MCML (Wang and Jacques) is commonly quoted.

use super::stack::Stack;
use super::totals::{Estimate, Totals};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Case {
    /// van de Hulst's thin slab, which scatters forwards
    Slab,
    /// Giovanelli's half-space, which scatters evenly under a reflecting surface
    HalfSpace,
}

impl Case {
    pub const ALL: [Self; 2] = [Self::Slab, Self::HalfSpace];

    pub fn name(self) -> &'static str {
        match self {
            Self::Slab => "van de Hulst slab",
            Self::HalfSpace => "Giovanelli half-space",
        }
    }

    pub fn stack(self) -> Stack {
        let layer = match self {
            Self::Slab => "1,10,90,0.75,0.02",
            Self::HalfSpace => "1.5,10,90,0,inf",
        };
        layer.parse().and_then(|layer| Stack::new(vec![layer])).expect("the published layers are valid")
    }

    /// Specular reflection included.
    pub fn reflectance(self) -> f64 {
        match self {
            Self::Slab => 0.09739,
            Self::HalfSpace => 0.2600,
        }
    }

    pub fn transmittance(self) -> f64 {
        match self {
            Self::Slab => 0.66096,
            Self::HalfSpace => 0.0,
        }
    }

    /// Whether a result is within four standard errors of this case's, plus what the tables leave uncertain.
    pub fn agrees_with(self, totals: &Totals) -> bool {
        let near =
            |found: Estimate, published: f64| (found.value - published).abs() <= 4.0 * found.error + 3e-4;
        near(totals.reflectance(), self.reflectance()) && near(totals.transmittance(), self.transmittance())
    }
}
