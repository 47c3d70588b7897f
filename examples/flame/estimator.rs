//! Runs density estimation on the device: the tables and scratch space of one variant, for one size.

use anyhow::{Context, Result, ensure};
use cl_runtime::prelude::*;

use super::density::{Density, Filter, Form, MAX_FILTERS};
use super::filters::FilterTable;
use super::histogram::LogScale;
use super::tiling::MAX_TILED_HALF_WIDTH;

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
    half_width: i32,
    filters: Buffer<Filter>,
    weights: Buffer<R>,
    values: Buffer<Vector<R, 4>>,
    tags: Buffer<u32>,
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
            "the histogram is {width} x {height}, and a side's limit is {MAX_SIDE}"
        );
        if variant.form == Form::LogScale {
            return Ok(Self { variant, size, blur: None });
        }
        let table = table.with_context(|| format!("the variant {variant} needs filters"))?;
        let (supersample, half_width) = (table.supersample, table.half_width);
        ensure!(
            supersample == variant.supersample,
            "the variant {variant} is not for supersample {supersample}"
        );
        ensure!(table.last < MAX_FILTERS as usize, "there are more than {MAX_FILTERS} filters");
        ensure!(
            variant.form != Form::Tiled || half_width <= MAX_TILED_HALF_WIDTH as i32,
            "the filters span {half_width} cells, and a tile's limit is {MAX_TILED_HALF_WIDTH}"
        );
        let blur = Blur {
            half_width,
            filters: queue.upload(&filters(table))?,
            weights: queue.upload(&strip_weights(table, variant.form.rows() as i32))?,
            values: queue.zeros(width * height)?,
            tags: queue.zeros(width * height)?,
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
        let Some(Blur { half_width, filters, weights, values, tags }) = &mut self.blur else {
            return Ok(variant.log_scale(queue, cells, histogram, gain, hit_scale, out)?);
        };

        let size = Int2::new(width as i32, height as i32);
        let strips = [width, height.div_ceil(variant.form.rows())];
        let tile = (variant.form == Form::Tiled).then(|| variant.group.tile_cells());
        let (tile_values, tile_tags) = (tile.map(Local::new), tile.map(Local::new));
        // SAFETY: the caller's buffers were just measured. `new` made the others for this size and from one
        // table, whose half-width it checked, and only `classify` writes the tags.
        unsafe {
            variant.classify(queue, self.size, histogram, size, gain, hit_scale, filters, values, tags)?;
            variant.gather(
                queue,
                strips,
                values,
                tags,
                size,
                *half_width,
                weights,
                tile_values,
                tile_tags,
                out,
            )?;
        }
        Ok(())
    }
}

fn filters(table: &FilterTable) -> Vec<Filter> {
    let filter = |index: usize| {
        let out_of_reach = (0..).take_while(|&squared| table.filters[index].weight(squared) > 0.0).count();
        Filter { min_hits: table.min_hits(index), tag: (out_of_reach << 16 | index) as u32 }
    };
    (0..=table.last).map(filter).collect()
}

/// For each filter, and each row and column at which a source can reach a strip: its weight in each of the
/// strip's `rows`. Repeating the weights so makes those of a source one aligned vector.
fn strip_weights<R: Real>(table: &FilterTable, rows: i32) -> Vec<R> {
    let mut weights = Vec::new();
    for filter in 0..=table.last {
        for dy in -table.half_width..table.half_width + rows {
            for dx in 0..=table.half_width {
                weights.extend((0..rows).map(|row| R::from_f64(table.weight(filter, dx, dy - row))));
            }
        }
    }
    weights
}
