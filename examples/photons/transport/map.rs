//! Absorption by radius and depth.

use super::tally::{MAP_SIDE, WEIGHT_UNIT};

/// The weight absorbed in rings around the beam, whose cross-sections are the cells of a square grid.
#[derive(Clone, Debug)]
pub struct Map {
    /// The depth and the radius that it covers, in cm.
    pub extent: f64,
    /// Row by row from the surface, and outwards along each.
    pub weights: Vec<f64>,
}

impl Map {
    pub fn empty(extent: f64) -> Self {
        Self { extent, weights: vec![0.0; MAP_SIDE * MAP_SIDE] }
    }

    /// Adds the kernel's cells, which hold one or more copies of the map.
    pub fn add(&mut self, cells: &[u64]) {
        for copy in cells.chunks(self.weights.len()) {
            for (weight, &units) in self.weights.iter_mut().zip(copy) {
                *weight += units as f64 / f64::from(WEIGHT_UNIT);
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.weights.iter_mut().zip(&other.weights).for_each(|(weight, more)| *weight += more);
    }

    /// The weight absorbed per cm³ in one cell.
    pub fn density(&self, row: usize, ring: usize) -> f64 {
        let volume = std::f64::consts::PI * (2 * ring + 1) as f64 * (self.extent / MAP_SIDE as f64).powi(3);
        self.weights[row * MAP_SIDE + ring] / volume
    }
}
