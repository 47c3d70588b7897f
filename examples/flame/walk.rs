//! The chaos game, as a program that is put together at run time from the variations that the user names.

use anyhow::{Result, ensure};
use cl_runtime::prelude::*;
use cl_runtime::{Arg, Fragment, Kernel, Layout, Param, Program, Records};

use super::genome::Gene;

/// The flame is passed by value, and a device need only take 1 KiB of arguments.
const MAX_TRANSFORMS: usize = 16;

/// Hits from each walker in a batch.
const STEPS: u32 = 256;

/// A batch is then 2^24 hits. Even if all fall in one cell, their 8-bit colours fit in its 32-bit sums.
const MAX_WALKERS: usize = 1 << 16;

pub const GROUP: usize = 64;

/// From the first transform's colour to the last one's.
const PALETTE: [Float3; 6] = [
    Float3::new(1.0, 0.62, 0.16),
    Float3::new(1.0, 0.27, 0.06),
    Float3::new(0.85, 0.1, 0.3),
    Float3::new(0.3, 0.14, 0.85),
    Float3::new(0.05, 0.4, 1.0),
    Float3::new(0.1, 0.9, 0.9),
];

#[derive(ClStruct, Clone, Copy, Debug)]
#[repr(C)]
struct Transform {
    spin: Float2,
    shift: Float2,
    size: f32,
    colour: f32,
    colour_speed: f32,
}

/// Maps the flame's plane onto the histogram.
#[derive(ClStruct, Clone, Copy, Debug)]
#[repr(C)]
pub struct Camera {
    corner: Float2,
    cells_per_unit: f32,
    width: u32,
    height: u32,
}

/// A compiled flame, which draws histograms of `R`.
pub struct Walk<R> {
    program: Program,
    flame: Records,
    precision: std::marker::PhantomData<R>,
}

impl<R: Real> Walk<R> {
    pub fn compile(device: &Device, genes: &[Gene], symmetry: u32) -> Result<Self> {
        let count = genes.len();
        ensure!(
            (2..=MAX_TRANSFORMS).contains(&count),
            "a flame takes 2 to {MAX_TRANSFORMS} variations, not {count}"
        );
        let flame = flame_record(genes)?;
        let walker = |name| {
            Kernel::existing(name)
                .param(Param::value("flame", flame.layout().clone()))
                .param(Param::value("seed", Layout::of::<u64>()))
        };
        let add_batch = cl_source!(
            r#"
            size_t i = get_global_id(0);
            if (i >= counts_len || i >= histogram_len) return;
            histogram[i] += convert_R4(counts[i]) / (R4)(256, 256, 256, 1);
            counts[i] = 0;
            "#
        );
        let source = Source::new("flame")
            .real::<R>("R")
            .define("TRANSFORMS", count as u32)
            .define("PALETTE_STOPS", PALETTE.len() as u32)
            .define("SYMMETRY", symmetry)
            .define("STEPS", STEPS)
            .fragment(cl_include!("walk.h"))
            .fragment(vary(genes))
            .fragment(cl_include!("walk.cl"))
            .kernel(walker("survey").param(Param::slice_mut("points", Layout::of::<Float2>())))
            .kernel(
                walker("splat")
                    .param(Param::value("camera", Layout::of::<Camera>()))
                    .param(Param::slice_mut("counts", Layout::of::<Uint4>())),
            )
            .kernel(
                Kernel::new("add_batch", add_batch)
                    .param(Param::slice_mut("counts", Layout::of::<Uint4>()))
                    .param(Param::slice_mut("histogram", Layout::of::<Vector<R, 4>>()))
                    .work_group([GROUP]),
            );
        Ok(Self { program: device.compile(&source)?, flame, precision: std::marker::PhantomData })
    }

    /// A camera that has most of the flame in view, if `zoom` is 1.
    pub fn aim(&self, queue: &Queue, [width, height]: [usize; 2], zoom: f32) -> Result<Camera> {
        const POINTS: usize = 1024;
        let mut points = queue.zeros::<Float2>(POINTS)?;
        let args = [Arg::record(&self.flame), Arg::value(&0u64), Arg::slice_mut(&mut points)];
        // SAFETY: each work item writes its own point.
        unsafe { self.program.launch(queue, "survey", Grid::new(POINTS).local(GROUP), &args)? };

        // Some variations throw a few points very far, so leave the outermost out.
        let mut points = queue.download(&points)?;
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
            points.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
            [points[POINTS / 25][axis], points[POINTS - POINTS / 25][axis]]
        });
        ensure!((right - left).max(bottom - top) > 1e-5, "this flame shrinks to a point: try another seed");
        let size = Float2::new(width as f32, height as f32);
        let cells_per_unit = 0.8 * zoom * (size.x / (right - left)).min(size.y / (bottom - top));
        let corner = (Float2::new(left + right, top + bottom) - size / cells_per_unit) / 2.0;
        Ok(Camera { corner, cells_per_unit, width: width.try_into()?, height: height.try_into()? })
    }

    /// The histogram of about `samples` points. `progress` is told how many each batch has added.
    pub fn draw(
        &self,
        queue: &Queue,
        camera: Camera,
        samples: u64,
        mut progress: impl FnMut(u64),
    ) -> Result<Buffer<Vector<R, 4>>> {
        let cells = camera.width as usize * camera.height as usize;
        let (mut counts, mut histogram) = (queue.zeros::<Uint4>(cells)?, queue.zeros(cells)?);
        let all_walkers = samples.div_ceil(STEPS.into()).next_multiple_of(GROUP as u64);
        for first in (0..all_walkers).step_by(MAX_WALKERS) {
            let walkers = (all_walkers - first).min(MAX_WALKERS as u64);
            let grid = Grid::new(walkers as usize).local(GROUP);
            let args = [
                Arg::record(&self.flame),
                Arg::value(&first),
                Arg::value(&camera),
                Arg::slice_mut(&mut counts),
            ];
            // SAFETY: the kernel drops points outside the camera's view, and `counts` has that view's size.
            unsafe { self.program.launch(queue, "splat", grid, &args)? };
            let args = [Arg::slice_mut(&mut counts), Arg::slice_mut(&mut histogram)];
            // SAFETY: the kernel compares its index with both lengths.
            unsafe { self.program.launch(queue, "add_batch", cells, &args)? };
            queue.finish()?;
            progress(walkers * u64::from(STEPS));
        }
        Ok(histogram)
    }
}

/// The C struct `Flame`, whose arrays are as long as the user's list.
pub fn flame_record(genes: &[Gene]) -> Result<Records> {
    let layout = Layout::structure("Flame")
        .field("palette", Layout::of::<Float3>().array(PALETTE.len()))
        .field("transforms", Layout::of::<Transform>().array(genes.len()))
        .field("share_so_far", Layout::of::<f32>().array(genes.len()))
        .finish()?;
    let mut flame = Records::zeroed(&layout, 1)?;
    flame.set(0, "palette", PALETTE)?;
    let total_weight: f32 = genes.iter().map(|gene| gene.weight).sum();
    let mut share_so_far = 0.0;
    for (index, &Gene { spin, shift, size, colour, colour_speed, weight, .. }) in genes.iter().enumerate() {
        let transform = Transform { spin: spin.into(), shift: shift.into(), size, colour, colour_speed };
        share_so_far += weight / total_weight;
        flame.set(0, &format!("transforms[{index}]"), transform)?;
        flame.set(0, &format!("share_so_far[{index}]"), share_so_far)?;
    }
    Ok(flame)
}

/// The C function that applies each transform's variation.
fn vary(genes: &[Gene]) -> Fragment {
    let case =
        |(index, gene): (usize, &Gene)| format!("    case {index}: return {};\n", gene.variation.formula());
    let cases: String = genes.iter().enumerate().map(case).collect();
    let switch = format!("    switch (transform) {{\n{cases}    default: return p;\n    }}");
    Fragment::new("<variations>", format!("float2 vary(int transform, float2 p, Rng *rng) {{\n{switch}\n}}"))
}
