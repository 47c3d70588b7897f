//! The density estimation kernels, and the choice of their variant.

use cl_runtime::prelude::*;

use super::filters::FilterTable;
use super::tiling::{MAX_TILED_HALF_WIDTH, widest_square_tile};

/// The device's search for a cell's filter covers this many. The widest table has fewer.
pub const MAX_FILTERS: u32 = 256;

/// A work item sums a square of this many cells each way. The kernels' vectors fix it.
pub const BLOCK: usize = 4;

/// In blocks.
pub const GROUP_WIDTH: usize = 8;

#[derive(ClEnum, Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Form {
    /// No filter.
    LogScale,
    /// Each group first copies the tags around it, which are read far more than the values, to local memory.
    Tiled,
    Global,
}

#[derive(ClStruct, Clone, Copy, Debug)]
#[repr(C)]
pub struct Filter {
    /// A cell takes the last filter for which its box has this many hits.
    pub min_hits: f32,
    /// The filter's index, under 16 bits that hold the first squared distance out of its reach. An empty
    /// cell's tag is 0, and reaches nothing.
    pub tag: u32,
}

/// The empty cells around the histogram: enough for the filters, in whole blocks.
pub fn halo(half_width: u32) -> usize {
    (half_width as usize).next_multiple_of(BLOCK)
}

/// A tile's elements are four tags each, which take the room of a `float4`.
fn tile_fits(half_width: u32, group_height: usize, device: &DeviceInfo) -> bool {
    let width = GROUP_WIDTH + 2 * halo(half_width) / BLOCK;
    let height = group_height * BLOCK + 2 * half_width as usize;
    half_width <= MAX_TILED_HALF_WIDTH
        && (width * height) as u64 <= widest_square_tile(device.local_mem_size).pow(2)
}

kernel_variant! {
    /// Log-scales a histogram, and blurs each cell the more, the fewer hits it has.
    #[require(form != Form::Tiled || tile_fits(half_width, group_height, device))]
    #[require(form != Form::LogScale || (supersample == 1 && group_height == 8))]
    #[define(HALO = halo(half_width) as u32, GROUP_WIDTH = GROUP_WIDTH as u32, MAX_FILTERS = MAX_FILTERS)]
    #[uses(Filter)]
    pub struct Density<R: Real> {
        pub form: Form = Form::LogScale,
        /// One, even and odd: a single cell, a box wider than the pixel, and the pixel itself.
        #[values(1, 2, 3)]
        pub supersample: u32 = 1,
        /// That of the filter table.
        pub half_width: u32 = 9,
        /// In blocks.
        #[values(8, 16)]
        pub group_height: usize = 8,
    }

    unsafe extern "OpenCL" {
        include!("density.cl");

        /// The grid has an item for every four cells.
        #[only_if(form == Form::LogScale)]
        pub safe fn log_scale(histogram: &[Vector<R, 4>], gain: R, hit_scale: R, out: &mut [Vector<R, 4>]) {
            r#"
            // A grid's width apart, so that neighbouring items touch neighbouring cells.
            ulong first = get_global_id(0), step = get_global_size(0), len = min(histogram_len, out_len);
            R4 cells[4];
            #pragma unroll
            for (int i = 0; i < 4; i++) cells[i] = first + i * step < len ? histogram[first + i * step] : 0;
            scale_four(cells, gain, hit_scale);
            #pragma unroll
            for (int i = 0; i < 4; i++)
                if (first + i * step < len) out[first + i * step] = cells[i];
            "#
        }

        /// Gives each cell its log-scaled value and the tag of its filter, and each column of each block the
        /// `widest` of its tags. The grid has an item for each such column.
        ///
        /// # Safety
        ///
        /// `histogram` has a cell for each of `size`, and there is a filter. The outputs have rows of `pitch`
        /// cells, and room for whole groups and a halo.
        #[only_if(form != Form::LogScale)]
        #[work_group(GROUP_WIDTH * BLOCK, group_height / BLOCK)]
        pub fn classify(
            #[cl(restrict)] histogram: &[Vector<R, 4>],
            size: Int2,
            pitch: i32,
            gain: R,
            hit_scale: R,
            #[cl(restrict)] filters: &[Filter],
            values: &mut [Vector<R, 4>],
            tags: &mut [Uint4],
            widest: &mut [Uint4],
        ) {
            r#"
            int x = get_global_id(0), top = get_global_id(1) * 4;
            if (x >= size.x || top >= size.y) return;
            R4 cells[4];
            uint chosen[4], most = 0;
            #pragma unroll
            for (int i = 0; i < 4; i++) cells[i] = histogram[min(top + i, size.y - 1) * size.x + x];
            #pragma unroll
            for (int i = 0; i < 4; i++) {
                int y = top + i, from_edge = min(min(x, size.x - 1 - x), min(y, size.y - 1 - y));
                bool spreads = cells[i].w != 0 && from_edge >= SUPERSAMPLE - 1;
                chosen[i] =
                    spreads ? choose_filter(histogram + y * size.x + x, size.x, filters, filters_len) : 0;
                most = max(most, chosen[i]);
            }
            scale_four(cells, gain, hit_scale);
            #pragma unroll
            for (int i = 0; i < 4; i++) {
                int at = (HALO + top + i) * pitch + HALO + x;
                values[at] = cells[i];
                ((__global uint *)tags)[at] = chosen[i];
            }
            ((__global uint *)widest)[(HALO + top) / 4 * pitch + HALO + x] = most;
            "#
        }

        /// Sums what `classify` left. The grid has an item for each block.
        ///
        /// # Safety
        ///
        /// `size`, `pitch` and the first three buffers are those of `classify`, `out` has a cell for each of
        /// `size`, and `weights` has a table for each tag's filter.
        #[only_if(form != Form::LogScale)]
        #[work_group(GROUP_WIDTH, group_height)]
        pub fn gather(
            #[cl(restrict)] values: &[Vector<R, 4>],
            #[cl(restrict)] tags: &[Uint4],
            #[cl(restrict)] widest: &[Uint4],
            size: Int2,
            pitch: i32,
            #[cl(restrict)] weights: &[Vector<R, 4>],
            #[cl(restrict)] out: &mut [Vector<R, 4>],
        ) {
            r#"
            int x = get_global_id(0) * 4, y = get_global_id(1) * 4, first = (HALO + y) * pitch + HALO + x;
            #if FORM == FORM_TILED
            enum { WIDTH = GROUP_WIDTH + HALO / 2, HEIGHT = 4 * GROUP_HEIGHT + 2 * HALF_WIDTH };
            __local uint4 tile[HEIGHT * WIDTH];
            int own_column = HALO / 4 + get_local_id(0), own_row = HALF_WIDTH + 4 * get_local_id(1);
            __global const uint4 *corner = tags + (first - own_row * pitch) / 4 - own_column;
            for (int column = get_local_id(0); column < WIDTH; column += GROUP_WIDTH)
                #pragma unroll 4
                for (int row = get_local_id(1); row < HEIGHT; row += GROUP_HEIGHT)
                    tile[row * WIDTH + column] = corner[row * (pitch / 4) + column];
            barrier(CLK_LOCAL_MEM_FENCE);
            __local const uint4 *own_tags = tile + own_row * WIDTH + own_column;
            int tag_pitch = 4 * WIDTH;
            #else
            __global const uint4 *own_tags = tags + first / 4;
            int tag_pitch = pitch;
            #endif
            if (x >= size.x || y >= size.y) return;
            widest += ((HALO + y) / 4 * pitch + HALO + x) / 4;
            Sums sums = sum_block(values + first, widest, pitch, own_tags, tag_pitch, weights);
            write_block(&sums, out + y * size.x + x, size.x, size - (int2)(x, y));
            "#
        }
    }
}

impl<R: Real> Density<R> {
    /// A tile if the filters and the device allow one, and the group that pays on this device.
    pub fn choose(table: Option<&FilterTable>, device: &DeviceInfo) -> Self {
        let Some(table) = table else { return Self::default() };
        let half_width = table.half_width as u32;
        let group_height = if device.vendor == Vendor::Nvidia { 16 } else { 8 };
        let form = if tile_fits(half_width, group_height, device) { Form::Tiled } else { Form::Global };
        Self { form, supersample: table.supersample, half_width, group_height, ..Self::default() }
    }
}
