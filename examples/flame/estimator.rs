//! Runs density estimation on the device: the tables and scratch space of one variant, for one size.

use anyhow::{Context, Result, ensure};
use cl_runtime::prelude::*;

use super::density::{BLOCK, Density, Filter, Form, GROUP_WIDTH, MAX_FILTERS, halo};
use super::filters::FilterTable;
use super::histogram::LogScale;

/// The kernels index with `int`, also a little outside the histogram.
const MAX_SIDE: usize = 1 << 15;

type Cells<R> = DeviceSlice<Vector<R, 4>>;

pub struct Estimator<R: Real> {
    variant: Density<R>,
    size: [usize; 2],
    blur: Option<Blur<R>>,
}

/// What the forms that filter need.
struct Blur<R: Real> {
    pitch: i32,
    filters: Buffer<Filter>,
    weights: Buffer<Vector<R, 4>>,
    values: Buffer<Vector<R, 4>>,
    tags: Buffer<Uint4>,
    widest: Buffer<Uint4>,
}

impl<R: Real> Estimator<R> {
    pub fn new(
        queue: &Queue,
        variant: Density<R>,
        table: Option<&FilterTable>,
        size: [usize; 2],
    ) -> Result<Self> {
        let [width, height] = size;
        ensure!(
            width.max(height) <= MAX_SIDE,
            "the histogram is {width} x {height} cells, and a side's limit is {MAX_SIDE}"
        );
        if variant.form == Form::LogScale {
            return Ok(Self { variant, size, blur: None });
        }
        let table = table.with_context(|| format!("the variant {variant} needs filters"))?;
        let (supersample, half_width) = (table.supersample, table.half_width as u32);
        ensure!(
            (supersample, half_width) == (variant.supersample, variant.half_width),
            "the variant {variant} is not for supersample {supersample} and half-width {half_width}"
        );
        ensure!(table.last < MAX_FILTERS as usize, "there are more than {MAX_FILTERS} filters");
        let group_height = variant.group_height;
        ensure!(group_height > 0, "the variant {variant} has no work items in a group");

        let padded =
            |cells: usize, group: usize| cells.next_multiple_of(group * BLOCK) + 2 * halo(half_width);
        let pitch = padded(width, GROUP_WIDTH);
        let cells = pitch * padded(height, group_height);
        let blur = Blur {
            pitch: pitch as i32,
            filters: queue.upload(&filters(table))?,
            weights: queue.upload(&weights(table))?,
            values: queue.zeros(cells)?,
            tags: queue.zeros(cells / BLOCK)?,
            widest: queue.zeros(cells / BLOCK / BLOCK)?,
        };
        Ok(Self { variant, size, blur: Some(blur) })
    }

    /// Enqueues the estimate of `histogram`. Every cell of `out` is written.
    pub fn run(
        &mut self,
        queue: &Queue,
        histogram: &Cells<R>,
        scale: LogScale,
        out: &mut Cells<R>,
    ) -> Result<()> {
        let (variant, [width, height]) = (&self.variant, self.size);
        let cells = width * height;
        ensure!(
            [histogram.len(), out.len()] == [cells; 2],
            "the input and the output must have {cells} cells"
        );
        let (gain, hit_scale) = (R::from_f64(scale.gain), R::from_f64(scale.hit_scale));
        let Some(Blur { pitch, filters, weights, values, tags, widest }) = &mut self.blur else {
            return Ok(variant.log_scale(queue, cells.div_ceil(4), histogram, gain, hit_scale, out)?);
        };

        let size = Int2::new(width as i32, height as i32);
        let blocks = self.size.map(|cells| cells.div_ceil(BLOCK));
        let columns = [width, blocks[1]];
        // SAFETY: the caller's buffers were just measured. `new` made the others for this size and this
        // variant, from one table, and only `classify` writes the tags.
        unsafe {
            variant.classify(
                queue, columns, histogram, size, *pitch, gain, hit_scale, filters, values, tags, widest,
            )?;
            variant.gather(queue, blocks, values, tags, widest, size, *pitch, weights, out)?;
        }
        Ok(())
    }
}

pub fn filters(table: &FilterTable) -> Vec<Filter> {
    let filter = |index: usize| {
        let out_of_reach = (0..).take_while(|&squared| table.filters[index].weight(squared) > 0.0).count();
        Filter { min_hits: table.min_hits(index), tag: (out_of_reach << 16 | index) as u32 }
    };
    (0..=table.last).map(filter).collect()
}

/// For each filter, and each offset at which a source can be from the top of a block's column: its weights in
/// that column. Repeating the weights so makes those of a whole block sixteen neighbours.
pub fn weights<R: Real>(table: &FilterTable) -> Vec<Vector<R, 4>> {
    let (halo, block) = (halo(table.half_width as u32) as i32, BLOCK as i32);
    let mut weights = Vec::new();
    for filter in 0..=table.last {
        for dy in -halo..halo + block {
            weights.extend((-halo - block..halo + block).map(|dx| {
                Vector::from([0, 1, 2, 3].map(|row| R::from_f64(table.weight(filter, dx, dy - row))))
            }));
        }
    }
    weights
}
