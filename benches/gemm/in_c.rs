//! The kernel of `examples/gemm` in unchecked C, as its peer.

use cl_runtime::prelude::*;

use crate::options::Gemm;

kernel_variant! {
    /// The example's `Gemm`, with the same options and requirements.
    #[require(width == 1 || width == 2 || width == 4 || width == 8 || width == 16)]
    #[require(tile_m <= 256, tile_n <= 256, tile_k >= 1, tile_k <= 64, item_m * item_n <= 512)]
    #[require(tile_m >= item_m, tile_m % item_m == 0, tile_n >= item_n, tile_n % item_n == 0)]
    #[require(item_n % width == 0, item_m < width || item_m % width == 0)]
    #[require(tile_m / item_m * (tile_n / item_n) <= device.max_work_group_size)]
    #[require(stage || !double_buffer, !stage || (tile_m % width == 0 && tile_k % width == 0))]
    #[require(
        !stage
            || (1 + u32::from(double_buffer)) * tile_k * (tile_m + width + tile_n) * size_of::<R>()
                <= device.local_mem_size
    )]
    pub struct GemmInC<R: Real> {
        #[values(16, 32, 64, 128, 256)]
        pub tile_m: u32 = 64,
        #[values(16, 32, 64, 128, 256)]
        pub tile_n: u32 = 64,
        #[values(8, 16, 32)]
        pub tile_k: u32 = 16,
        #[values(2, 4, 8, 16)]
        pub item_m: u32 = 4,
        #[values(4, 8, 16, 32, 64)]
        pub item_n: u32 = 4,
        #[values(1, 2, 4, 8, 16)]
        pub width: u32 = 4,
        pub stage: bool = true,
        pub double_buffer: bool = false,
    }

    unsafe extern "OpenCL" {
        include!("gemm.cl");

        #[work_group(tile_m / item_m * (tile_n / item_n), 1)]
        unsafe fn product(m: i32, n: i32, k: i32, a: &[R], b: &[R], c: &mut [R]);
    }
}

impl<R: Real> GemmInC<R> {
    pub fn like(gemm: &Gemm<R>) -> Self {
        gemm.to_string().parse().expect("both have the same options")
    }

    pub fn in_rust(&self) -> Gemm<R> {
        self.to_string().parse().expect("both have the same options")
    }

    /// As [`Gemm::multiply`], for lengths that fit in an `int`.
    pub fn multiply(
        &self,
        queue: &Queue,
        [m, n, k]: [usize; 3],
        a: &DeviceSlice<R>,
        b: &DeviceSlice<R>,
        c: &mut DeviceSlice<R>,
    ) -> cl_runtime::Result<()> {
        let groups = [n.div_ceil(self.tile_n as usize), m.div_ceil(self.tile_m as usize)];
        let group = (self.tile_m / self.item_m * (self.tile_n / self.item_n)) as usize;
        assert!(a.len() >= m * k && b.len() >= k * n && c.len() >= m * n, "a matrix is too short");
        // SAFETY: the matrices are whole, and each group's tile starts inside C.
        unsafe { self.product(queue, [groups[0] * group, groups[1]], m as i32, n as i32, k as i32, a, b, c) }
    }
}
