//! Where the weight is recorded. It is summed as integers: exactly, and to the same total in any order.

use cl_runtime::prelude::*;

/// A weight of 1, in the integers that the device sums.
pub const WEIGHT_UNIT: u32 = 1 << 30;
/// The rows and the rings of a map.
pub const MAP_SIDE: usize = 384;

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

#[device]
impl Sums {
    pub fn record<R: Real>(&mut self, weight: R) {
        self.weight += to_units(weight);
        self.weight_squared += to_units(weight * weight);
    }

    fn add_atomically(&mut self, more: Self) {
        atomic_add(&mut self.weight, more.weight);
        atomic_add(&mut self.weight_squared, more.weight_squared);
    }
}

#[device]
impl Tally {
    /// Adds one work-item's tally to this one, which others share.
    pub fn add_atomically(&mut self, more: Self) {
        self.reflected.add_atomically(more.reflected);
        self.absorbed.add_atomically(more.absorbed);
        self.transmitted.add_atomically(more.transmitted);
        if more.abandoned > 0 {
            atomic_add(&mut self.abandoned, more.abandoned);
        }
    }
}

/// Most light lands in a few cells. Groups that add to separate copies of the map wait less for each other.
pub fn map_copies(device: &DeviceInfo) -> usize {
    (device.compute_units as usize).min(16)
}

/// The copy of the map that this work-group adds to, if `cells` has any.
#[device]
pub fn own_map(cells: &mut [u64]) -> Option<&mut [u64]> {
    const AREA: usize = MAP_SIDE * MAP_SIDE;
    let start = group_id(0) % (cells.len() / AREA).max(1) * AREA;
    cells.get_mut(start..start + AREA)
}

/// Adds a deposit to its cell of a map, unless it lies beyond the edge. The radius and depth are in cells.
#[device]
pub fn deposit_on_map<R: Real>(map: &mut [u64], radius: R, depth: R, deposit: R) {
    let (ring, row) = (u32::from_number(radius) as usize, u32::from_number(depth) as usize);
    if ring < MAP_SIDE && row < MAP_SIDE {
        atomic_add(&mut map[row * MAP_SIDE + ring], to_units(deposit));
    }
}

#[device]
fn to_units<R: Real>(weight: R) -> u64 {
    u32::from_number(weight * R::from_number(WEIGHT_UNIT) + R::from_f64(0.5)) as u64
}
