//! The options of the matrix product, and the part of their space that is worth searching.

use cl_runtime::prelude::*;

kernel_variant! {
    /// C = A B, for row-major matrices of any size.
    #[require(width == 1 || width == 2 || width == 4 || width == 8 || width == 16)]
    #[require(tile_m <= 256, tile_n <= 256, tile_k >= 1, tile_k <= 64, item_m * item_n <= 512)]
    #[require(tile_m >= item_m, tile_m % item_m == 0, tile_n >= item_n, tile_n % item_n == 0)]
    #[require(item_n % width == 0, item_m < width || item_m % width == 0)]
    #[require(tile_m / item_m * (tile_n / item_n) <= device.max_work_group_size)]
    #[require(stage || !double_buffer, !stage || (tile_m % width == 0 && tile_k % width == 0))]
    #[require(
        !stage
            || (1 + usize::from(double_buffer)) * tile_k * (tile_m + width + tile_n) * size_of::<R>()
                <= device.local_mem_size
    )]
    pub struct Gemm<R: Real> {
        /// The rows of C that one work-group computes.
        #[values(16, 32, 64, 128, 256)]
        pub tile_m: usize = 64,
        /// The columns of C that one work-group computes.
        #[values(16, 32, 64, 128, 256)]
        pub tile_n: usize = 64,
        /// The depth of the slabs of A and B in local memory.
        #[values(8, 16, 32)]
        pub tile_k: usize = 16,
        /// The rows of C that one work-item sums in registers.
        #[values(2, 4, 8, 16)]
        pub item_m: usize = 4,
        /// The columns of C that one work-item sums in registers.
        #[values(4, 8, 16, 32, 64)]
        pub item_n: usize = 4,
        /// The lanes of each load, store and multiply-add.
        #[values(1, 2, 4, 8, 16)]
        pub width: usize = 4,
        /// Whether A and B pass through local memory.
        pub stage: bool = true,
        /// Whether the next slabs are loaded while these are multiplied.
        pub double_buffer: bool = false,
    }
}

impl<R: Real> Gemm<R> {
    /// Leaves out what is valid but cannot be fast on this kind of device, or is very slow to compile for it.
    pub fn is_plausible(&self, device: &DeviceInfo) -> bool {
        let bytes_of_sums = self.item_m * self.item_n * size_of::<R>();
        let is_repeat = !self.stage && self.tile_k != Self::default().tile_k;
        let suits = match device.kind {
            // A CPU's local memory is only its cache, and its barriers are slow to compile.
            DeviceKind::Cpu => !self.stage && self.width >= 4 && self.item_m * self.item_n / self.width <= 32,
            _ => self.width <= 4 && (32..=512).contains(&self.group()) && bytes_of_sums <= 512,
        };
        *self == Self::default() || (suits && !is_repeat)
    }
}
