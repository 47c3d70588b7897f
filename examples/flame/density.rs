//! The density estimation kernels, and the choice of their variant.

use cl_runtime::Error;
use cl_runtime::prelude::*;

use super::filters::FilterTable;
use super::tiling::{MAX_TILED_HALF_WIDTH, widest_square_tile};

/// The device's search for a cell's filter covers this many. The widest table has fewer.
pub const MAX_FILTERS: u32 = 256;

#[derive(ClEnum, Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Form {
    /// No filter.
    LogScale,
    /// Each group first copies its sources to local memory.
    Tiled,
    Global,
}

impl Form {
    /// The cells that one work item sums. More of them share each load of a source, but a tile then has room
    /// for too few work items to keep a GPU busy.
    pub fn rows(self) -> usize {
        if self == Self::Tiled { 4 } else { 8 }
    }
}

#[derive(ClEnum, Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Group {
    Small,
    Medium,
    Large,
}

impl Group {
    pub fn size(self) -> [usize; 2] {
        [[8, 2], [16, 4], [32, 6]][self as usize]
    }

    /// The cells of a tile: the group's outputs, and a halo.
    pub fn tile_cells(self) -> usize {
        let ([width, height], halo) = (self.size(), 2 * MAX_TILED_HALF_WIDTH as usize);
        (width + halo) * (height * Form::Tiled.rows() + halo)
    }

    fn fits<R: Real>(self, form: Form, device: &DeviceInfo) -> bool {
        let ([width, height], [widest, highest, _]) = (self.size(), device.max_work_item_sizes);
        // A cell, with its tag, takes more room than a `float4`.
        let cell_bytes = (size_of::<Vector<R, 4>>() + size_of::<u32>()) as u64;
        let side = widest_square_tile(device.local_mem_size * size_of::<Float4>() as u64 / cell_bytes);
        (width <= widest && height <= highest && width * height <= device.max_work_group_size)
            && (form != Form::Tiled || self.tile_cells() as u64 <= side * side)
    }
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

kernel_variant! {
    /// Log-scales a histogram, and blurs each cell the more, the fewer hits it has.
    #[require(group.fits::<R>(form, device))]
    #[require(form != Form::LogScale || (supersample == 1 && group == Group::Small))]
    #[define(ROWS = form.rows() as u32, MAX_FILTERS = MAX_FILTERS, HALO = MAX_TILED_HALF_WIDTH)]
    #[define(GROUP_WIDTH = group.size()[0] as u32, GROUP_HEIGHT = group.size()[1] as u32)]
    #[uses(Filter)]
    pub struct Density<R: Real> {
        pub form: Form = Form::LogScale,
        /// One, even and odd: a single cell, a box wider than the pixel, and the pixel itself.
        #[values(1, 2, 3)]
        pub supersample: u32 = 1,
        pub group: Group = Group::Small,
    }

    unsafe extern "OpenCL" {
        include!("density.cl");

        #[only_if(form == Form::LogScale)]
        pub safe fn log_scale(histogram: &[Vector<R, 4>], gain: R, hit_scale: R, out: &mut [Vector<R, 4>]) {
            r#"
            size_t i = get_global_id(0);
            if (i < histogram_len && i < out_len) out[i] = log_scaled(histogram[i], gain, hit_scale);
            "#
        }

        /// Gives each cell its log-scaled value and the tag of its filter.
        ///
        /// # Safety
        ///
        /// `histogram`, `values` and `tags` have a cell for each of `size`, and there is a filter.
        #[only_if(form != Form::LogScale)]
        #[work_group(group.size()[0], group.size()[1])]
        pub fn classify(
            histogram: &[Vector<R, 4>],
            size: Int2,
            gain: R,
            hit_scale: R,
            filters: &[Filter],
            values: &mut [Vector<R, 4>],
            tags: &mut [u32],
        ) {
            r#"
            int x = get_global_id(0), y = get_global_id(1), i = y * size.x + x;
            if (x >= size.x || y >= size.y) return;
            int from_edge = min(min(x, size.x - 1 - x), min(y, size.y - 1 - y));
            uint tag = 0;
            if (histogram[i].w != 0 && from_edge >= SUPERSAMPLE - 1) {
                values[i] = log_scaled(histogram[i], gain, hit_scale);
                tag = choose_filter(histogram + i, size.x, filters, filters_len);
            }
            tags[i] = tag;
            "#
        }

        /// Sums what `classify` left. The grid has an item for each column of each strip.
        ///
        /// # Safety
        ///
        /// `values`, `tags` and `out` have a cell for each of `size`, and `weights` is a whole buffer with a
        /// strip for each tag's filter at each offset within `half_width`. A tile has `Group::tile_cells`,
        /// and needs a half-width that fits its halo.
        #[only_if(form != Form::LogScale)]
        #[work_group(group.size()[0], group.size()[1])]
        pub fn gather(
            values: &[Vector<R, 4>],
            tags: &[u32],
            size: Int2,
            half_width: i32,
            weights: &[R],
            #[only_if(form == Form::Tiled)] tile_values: Local<Vector<R, 4>>,
            #[only_if(form == Form::Tiled)] tile_tags: Local<u32>,
            out: &mut [Vector<R, 4>],
        ) {
            r#"
            int x = get_global_id(0), y = get_global_id(1) * ROWS;
            __global const Strip *strips = (__global const Strip *)weights;
            #if FORM == FORM_TILED
            int left = x - (int)get_local_id(0) - half_width, top = y - (int)get_local_id(1) * ROWS - half_width;
            int stride = GROUP_WIDTH + 2 * HALO, cells = stride * (GROUP_HEIGHT * ROWS + 2 * half_width);
            int item = get_local_id(1) * GROUP_WIDTH + get_local_id(0);
            #pragma unroll 4
            for (int i = item; i < cells; i += GROUP_WIDTH * GROUP_HEIGHT) {
                int from_x = left + i % stride, from_y = top + i / stride;
                if (from_x < 0 || from_y < 0 || from_x >= size.x || from_y >= size.y) continue;
                tile_values[i] = values[from_y * size.x + from_x];
                tile_tags[i] = tags[from_y * size.x + from_x];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            if (x >= size.x || y >= size.y) return;
            int origin = (y - top) * stride + x - left;
            gather_strip(x, y, size, half_width, tile_values, tile_tags, origin, stride, strips, out);
            #else
            if (x >= size.x || y >= size.y) return;
            gather_strip(x, y, size, half_width, values, tags, y * size.x + x, size.x, strips, out);
            #endif
            "#
        }
    }
}

impl<R: Real> Density<R> {
    /// A tile if the filters and the device allow one, and the largest group that pays on this device.
    pub fn choose(table: Option<&FilterTable>, device: &DeviceInfo) -> Self {
        let Some(table) = table else { return Self::default() };
        let tiled = Self::with_form_for(Form::Tiled, table.supersample, device)
            .filter(|_| table.half_width <= MAX_TILED_HALF_WIDTH as i32);
        tiled.or(Self::with_form_for(Form::Global, table.supersample, device)).unwrap_or(Self {
            form: Form::Global,
            supersample: table.supersample,
            ..Self::default()
        })
    }

    /// Every variant that meets its requirements on this device.
    pub fn all_for(device: &DeviceInfo) -> impl Iterator<Item = Self> {
        Self::all().filter(|variant| !matches!(variant.options(device), Err(Error::Requirement { .. })))
    }

    /// This form with the best group for the device, if any fits.
    pub fn with_form_for(form: Form, supersample: u32, device: &DeviceInfo) -> Option<Self> {
        let mut groups = [Group::Large, Group::Medium, Group::Small].into_iter();
        let group = groups.find(|&group| {
            (group != Group::Large || device.vendor == Vendor::Nvidia) && group.fits::<R>(form, device)
        })?;
        Some(Self { form, supersample, group, ..Self::default() })
    }
}
