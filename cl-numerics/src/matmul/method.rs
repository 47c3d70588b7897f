//! The options of the kernels, and which suit a device and a size.
//!
//! Each kind of device has a short table of tiles. A large tile does more for each byte that it loads, but a
//! small product has too few of them to fill the device. So the choice is the least of an estimate:
//!
//! ```text
//! time = (tiles / compute units, rounded up) * the tile's area / its speed
//! ```

use cl_runtime::prelude::*;

use super::queue::MatmulOptions;

/// A part of the sums is at least so long, if they are split.
const SHORTEST_PART: usize = 256;

/// All that the choice of a method depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    /// `[batch, m, n, k]`.
    pub sizes: [usize; 4],
    /// The bytes of a factor's element.
    pub bytes: usize,
    pub transposes_a: bool,
    pub transposes_b: bool,
    pub allows_tf32: bool,
}

impl Problem {
    pub fn new<T: Factor>(sizes: [usize; 4], options: &MatmulOptions) -> Self {
        let (transposes_a, transposes_b, bytes) =
            (options.transposes_a, options.transposes_b, size_of::<T>());
        Self { sizes, bytes, transposes_a, transposes_b, allows_tf32: options.allows_tf32 && bytes == 4 }
    }
}

/// Which kernel multiplies.
#[derive(ClEnum, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Engine {
    Units,
    Groups,
    Items,
}

kernel_variant! {
    /// How a product is computed. Only the combinations in the tables below are valid.
    #[doc(hidden)]
    pub struct MatmulMethod {
        pub engine: Engine = Engine::Items,
        /// The sides of the tile of the result that one group computes.
        #[values(4, 6, 8, 16, 32, 64, 128)]
        pub rows: usize = 6,
        #[values(16, 32, 64, 128, 256)]
        pub columns: usize = 16,
        /// The depth of the factors' slabs in local memory.
        #[values(8, 16, 32, 64)]
        pub depth: usize = 8,
        /// For how many slabs of each there is room.
        #[values(2, 3, 4)]
        pub stages: usize = 2,
        /// Those of a group.
        #[values(1, 32, 64, 128, 256)]
        pub items: usize = 1,
        /// Into how many parts each sum is split, so that a small result has groups enough.
        #[cl(host)]
        #[values(1, 2, 4, 8, 16)]
        pub parts: usize = 1,
    }
}

/// `[rows, columns, depth, stages, items]`, and the speed in percent of the table's best.
type Row = ([usize; 5], usize);

const ASYNCHRONOUS_HALVES: &[Row] = &[
    ([128, 256, 64, 4, 256], 100),
    ([128, 128, 64, 3, 256], 82),
    ([64, 128, 64, 4, 128], 62),
    ([64, 64, 64, 4, 128], 45),
    ([16, 32, 64, 4, 128], 8),
];

/// Where a driver has too little local memory for one of these, the tile halves its depth.
const HALVES: &[Row] =
    &[([128, 128, 32, 3, 128], 100), ([64, 64, 64, 3, 128], 55), ([16, 64, 64, 4, 32], 20)];
const TF32: &[Row] = &[([128, 128, 32, 3, 128], 100), ([64, 64, 32, 3, 128], 65), ([16, 64, 32, 4, 32], 20)];
const DOUBLES: &[Row] = &[
    ([128, 128, 32, 3, 256], 100),
    ([64, 128, 16, 3, 128], 95),
    ([64, 64, 16, 3, 128], 87),
    ([16, 64, 16, 4, 32], 45),
];

/// For NVIDIA's 255 registers an item.
const LARGE_GROUPS: &[Row] =
    &[([128, 256, 8, 2, 256], 100), ([64, 128, 16, 2, 128], 97), ([16, 128, 16, 2, 128], 45)];
const GROUPS: &[Row] = &[([64, 64, 8, 2, 128], 100), ([16, 64, 8, 2, 64], 50)];

/// The first of each suits 16 registers of 32 bytes, and the others more or wider ones.
const FLOAT_ITEMS: &[Row] = &[([6, 16, 8, 2, 1], 100), ([8, 32, 8, 2, 1], 1), ([4, 64, 8, 2, 1], 1)];
const DOUBLE_ITEMS: &[Row] = &[([4, 16, 8, 2, 1], 100), ([8, 16, 8, 2, 1], 1), ([4, 32, 8, 2, 1], 1)];

fn table(device: &DeviceInfo, problem: Problem) -> (Engine, &'static [Row]) {
    match (device.matrix_units(), problem.bytes) {
        (Some(units), 2) => (Engine::Units, if units.asynchronous { ASYNCHRONOUS_HALVES } else { HALVES }),
        (Some(_), 4) if problem.allows_tf32 => (Engine::Units, TF32),
        (Some(units), 8) if units.fp64 => (Engine::Units, DOUBLES),
        _ if device.is_cpu() || device.max_work_group_size < 128 || device.local_mem_size < 32 << 10 => {
            (Engine::Items, if problem.bytes == 8 { DOUBLE_ITEMS } else { FLOAT_ITEMS })
        }
        (_, ..8) if device.vendor == Vendor::Nvidia => (Engine::Groups, LARGE_GROUPS),
        _ => (Engine::Groups, GROUPS),
    }
}

impl MatmulMethod {
    fn of(engine: Engine, [rows, columns, depth, stages, items]: [usize; 5]) -> Self {
        Self { engine, rows, columns, depth, stages, items, parts: 1 }
    }

    /// The method for a problem that has not been tuned.
    pub(super) fn suiting(device: &DeviceInfo, problem: Problem) -> Self {
        let (engine, rows) = table(device, problem);
        let units = device.compute_units.max(1) as usize;
        let time = |(sides, speed): &&Row| {
            let turns = Self::of(engine, *sides).tiles(problem).div_ceil(units);
            turns.saturating_mul(100 * sides[0] * sides[1]) / speed
        };
        let method = Self::of(engine, rows.iter().min_by_key(time).unwrap_or(&rows[0]).0);
        let tiles = method.tiles(problem).max(1);
        // Small groups share a compute unit, and hide each other's waits for memory.
        let wanted = if engine == Engine::Items || 2 * tiles > units { 1 } else { 4 * units / tiles };
        Self { parts: 1 << wanted.min(problem.sizes[3] / SHORTEST_PART).clamp(1, 16).ilog2(), ..method }
    }

    /// The methods that are worth timing.
    pub(super) fn candidates(device: &DeviceInfo, problem: Problem) -> Vec<Self> {
        let (engine, rows) = table(device, problem);
        // Another maker's GPU may have registers enough too.
        let more =
            if engine == Engine::Groups && rows == GROUPS && problem.bytes < 8 { LARGE_GROUPS } else { &[] };
        let split =
            |(sides, _): &Row| [1, 2, 4, 8, 16].map(|parts| Self { parts, ..Self::of(engine, *sides) });
        let is_useful = |method: &Self| {
            let is_busy = method.tiles(problem) > 2 * device.compute_units as usize;
            method.parts == 1 || !is_busy && method.parts * SHORTEST_PART <= problem.sizes[3]
        };
        rows.iter().chain(more).flat_map(split).filter(is_useful).collect()
    }

    fn tiles(&self, Problem { sizes: [batch, m, n, _], .. }: Problem) -> usize {
        batch.saturating_mul(m.div_ceil(self.rows)).saturating_mul(n.div_ceil(self.columns))
    }
}
