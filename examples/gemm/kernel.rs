//! The matrix product, and the part of its space that is worth searching.

use cl_runtime::prelude::*;

kernel_variant! {
    /// C = A B, for row-major matrices of any size.
    #[require(width == 1 || width == 2 || width == 4 || width == 8 || width == 16)]
    #[require(tile_m <= 256, tile_n <= 256, tile_k >= 1, tile_k <= 64, item_m * item_n <= 512)]
    #[require(tile_m >= item_m, tile_m % item_m == 0, tile_n >= item_n, tile_n % item_n == 0)]
    #[require(item_n % width == 0, item_m < width || item_m % width == 0)]
    #[require(tile_m / item_m * (tile_n / item_n) <= device.max_work_group_size)]
    #[require(stage || !double_buffer, !stage || (tile_m % width == 0 && tile_k % width == 0))]
    #[require(!stage || (1 + u32::from(double_buffer)) * tile_k * (tile_m + width + tile_n) * size_of::<R>() <= device.local_mem_size)]
    pub struct Gemm<R: Real> {
        /// The rows of C that one work-group computes.
        #[values(16, 32, 64, 128, 256)]
        pub tile_m: u32 = 64,
        /// The columns of C that one work-group computes.
        #[values(16, 32, 64, 128, 256)]
        pub tile_n: u32 = 64,
        /// The depth of the slabs of A and B in local memory.
        #[values(8, 16, 32)]
        pub tile_k: u32 = 16,
        /// The rows of C that one work-item sums in registers.
        #[values(2, 4, 8, 16)]
        pub item_m: u32 = 4,
        /// The columns of C that one work-item sums in registers.
        #[values(4, 8, 16, 32, 64)]
        pub item_n: u32 = 4,
        /// The lanes of each load, store and multiply-add.
        #[values(1, 2, 4, 8, 16)]
        pub width: u32 = 4,
        /// Whether A and B pass through local memory.
        pub stage: bool = true,
        /// Whether the next slabs are loaded while these are multiplied.
        pub double_buffer: bool = false,
    }

    unsafe extern "OpenCL" {
        include!("gemm.cl");

        #[work_group(tile_m / item_m * (tile_n / item_n), 1)]
        safe fn product(m: i32, n: i32, k: i32, a: &[R], b: &[R], c: &mut [R]) {
            r#"
            __local Slabs slabs[1 + DOUBLE_BUFFER];
            ulong top = get_group_id(1) * (ulong)TILE_M, left = get_group_id(0) * (ulong)TILE_N;
            if (m <= 0 || n <= 0 || k < 0 || top >= m || left >= n) return;
            if ((ulong)m * k > a_len || (ulong)k * n > b_len || (ulong)m * n > c_len) return;
            multiply_tile((Block){ a, k, m, k }, (Block){ b, n, k, n }, (Block){ c, n, m, n }, top, left, slabs);
            "#
        }
    }
}

impl<R: Real> Gemm<R> {
    /// Sets the first `m * n` elements of `c` to the product of `a` (`m` by `k`) and `b` (`k` by `n`).
    ///
    /// # Panics
    ///
    /// If a matrix has too few elements, or a length is over `i32::MAX`.
    pub fn multiply(
        &self,
        queue: &Queue,
        [m, n, k]: [usize; 3],
        a: &DeviceSlice<R>,
        b: &DeviceSlice<R>,
        c: &mut DeviceSlice<R>,
    ) -> cl_runtime::Result<()> {
        let lengths = [m, n, k].map(|length| i32::try_from(length).expect("a length fits in an `int`"));
        assert!(a.len() >= m * k && b.len() >= k * n && c.len() >= m * n, "a matrix is too small");
        // The grid is sized from the options, so they are checked first.
        self.compile(queue.device())?;
        let groups = [n.div_ceil(self.tile_n as usize), m.div_ceil(self.tile_m as usize)];
        let grid = [groups[0] * self.group() as usize, groups[1]];
        self.product(queue, grid, lengths[0], lengths[1], lengths[2], a, b, c)
    }

    /// Leaves out what is valid but cannot be fast on this kind of device, or is very slow to compile for it.
    pub fn is_plausible(&self, device: &DeviceInfo) -> bool {
        let bytes_of_sums = (self.item_m * self.item_n) as usize * size_of::<R>();
        let is_repeat = !self.stage && self.tile_k != Self::default().tile_k;
        let suits = match device.kind {
            // A CPU's local memory is only its cache, and its barriers are slow to compile.
            DeviceKind::Cpu => !self.stage && self.width >= 4 && self.item_m * self.item_n / self.width <= 32,
            _ => self.width <= 4 && (32..=512).contains(&self.group()) && bytes_of_sums <= 512,
        };
        *self == Self::default() || (suits && !is_repeat)
    }

    fn group(&self) -> u32 {
        self.tile_m / self.item_m * (self.tile_n / self.item_n)
    }
}
