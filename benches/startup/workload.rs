//! The examples' kernels on inputs so small that starting them is all the work.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result};
use cl_runtime::prelude::*;

use super::recipe::{Argument, Recipe, bytes_of, value};
use super::trial::Trial;
use crate::flame::density::{BLOCK, Density, GROUP_WIDTH, halo};
use crate::flame::estimator::{self, Estimator};
use crate::flame::filters::{FilterTable, Settings};
use crate::flame::genome::{self, Gene};
use crate::flame::histogram::LogScale;
use crate::flame::variations::Variation;
use crate::flame::walk::{self, Walk};
use crate::photons_in_c::{InC, TransportInC};
use crate::transport::kernel::Beam;
use crate::transport::phase::HenyeyGreenstein;
use crate::transport::photon::Layer;
use crate::transport::published::Case;
use crate::transport::tally::Tally;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Workload {
    /// One program, with one kernel: the twin in C of the example's
    Photons,
    /// Two programs, with five kernels
    Flame,
}

const BEAM: Beam<f32> = Beam { seed: 0, first_run: 0, photons: 256, weight: 1.0 };
const WALKERS: usize = 64;

const SIZE: [usize; 2] = [32, 32];
const CELLS: usize = SIZE[0] * SIZE[1];
const SCALE: LogScale = LogScale { gain: 1.0, hit_scale: 0.1 };

impl Workload {
    /// Times cl-runtime from an open device to the result.
    pub fn run(self, queue: &Queue) -> Result<Trial> {
        let start = Instant::now();
        let (elapsed, result) = match self {
            Self::Photons => photons(queue).map(|result| (start.elapsed(), bytes_of(&result))),
            Self::Flame => flame(queue).map(|result| (start.elapsed(), bytes_of(&result))),
        }?;
        Ok(Trial::new(elapsed, &result?, queue.device().cache_stats().compiles))
    }

    /// The same work for the peers. cl-runtime does it once, to write its generated sources into `scratch`.
    pub fn recipe(self, device: &Device, scratch: &Path) -> Result<Recipe> {
        let queue = device.separate().queue()?;
        queue
            .device()
            .configure_cache(|cache| (cache.directory, cache.dump_directory) = (None, Some(scratch.into())));
        self.run(&queue)?;
        let mut recipe = Recipe::default();
        for file in std::fs::read_dir(scratch)? {
            recipe.programs.push(std::fs::read_to_string(file?.path())?);
        }
        match self {
            Self::Photons => photons_recipe(&mut recipe)?,
            Self::Flame => flame_recipe(&mut recipe, &queue)?,
        }
        Ok(recipe)
    }
}

fn slab() -> Vec<Layer<f32, InC<HenyeyGreenstein<f32>>>> {
    Case::Slab.stack().table(|layer| InC { data: HenyeyGreenstein::new(layer.anisotropy) })
}

fn photons(queue: &Queue) -> Result<Vec<Tally>> {
    let (layers, mut tallies) = (queue.upload(&slab())?, queue.zeros(1)?);
    TransportInC::default().walk(queue, WALKERS, &layers, BEAM, &mut tallies, None, None)?;
    Ok(queue.download(&tallies)?)
}

fn photons_recipe(recipe: &mut Recipe) -> Result<()> {
    let (layers, tallies) = (recipe.buffer(&slab())?, recipe.zeros::<Tally>(1)?);
    recipe.launch("clrt_walk", &[WALKERS], &[WALKERS], &[&layers, &[value(BEAM)?], &tallies])
}

/// The kernels of the example's default picture, with few filters, so that making their table takes no time.
fn flame_parts(device: &Device) -> Result<(Vec<Gene>, FilterTable, Density<f32>)> {
    let settings = Settings { supersample: 2, min_radius: 8.9, ..Settings::default() };
    let table = FilterTable::new(&settings)?.context("these settings have filters")?;
    let variant = Density::choose(Some(&table), device.info());
    Ok((genome::draw(&[Variation::Linear, Variation::Spherical], 2), table, variant))
}

fn flame(queue: &Queue) -> Result<Vec<Float4>> {
    let (genes, table, variant) = flame_parts(queue.device())?;
    let walk = Walk::<f32>::compile(queue.device(), &genes, 1)?;
    let histogram = walk.draw(queue, walk.aim(queue, SIZE, 1.0)?, 1, |_| ())?;
    let mut estimate = queue.zeros(CELLS)?;
    Estimator::new(queue, variant, Some(&table), SIZE)?.run(queue, &histogram, SCALE, &mut estimate)?;
    Ok(queue.download(&estimate)?)
}

/// The peers are spared the host's work: they are handed the camera and the filters.
fn flame_recipe(recipe: &mut Recipe, queue: &Queue) -> Result<()> {
    let (genes, table, variant) = flame_parts(queue.device())?;
    let camera = value(Walk::<f32>::compile(queue.device(), &genes, 1)?.aim(queue, SIZE, 1.0)?)?;
    let walker = [Argument::Bytes(walk::flame_record(&genes)?.as_bytes().to_vec()), value(0u64)?];
    let padded = |cells: usize, group| cells.next_multiple_of(group * BLOCK) + 2 * halo(variant.half_width);
    let (pitch, height) = (padded(SIZE[0], GROUP_WIDTH), variant.group_height);
    let padded_cells = pitch * padded(SIZE[1], height);
    let shape = [value(Int2::new(SIZE[0] as i32, SIZE[1] as i32))?, value(pitch as i32)?];
    let scale = [value(SCALE.gain as f32)?, value(SCALE.hit_scale as f32)?];

    let points = recipe.zeros::<Float2>(CELLS)?;
    let counts = recipe.zeros::<Uint4>(CELLS)?;
    let histogram = recipe.zeros::<Float4>(CELLS)?;
    let filters = recipe.buffer(&estimator::filters(&table))?;
    let weights = recipe.buffer(&estimator::weights::<f32>(&table))?;
    let values = recipe.zeros::<Float4>(padded_cells)?;
    let tags = recipe.zeros::<Uint4>(padded_cells / BLOCK)?;
    let widest = recipe.zeros::<Uint4>(padded_cells / BLOCK / BLOCK)?;
    let estimate = recipe.zeros::<Float4>(CELLS)?;

    let (line, blocks) = ([walk::GROUP], SIZE.map(|cells| cells / BLOCK));
    recipe.launch("survey", &[CELLS], &line, &[&walker, &points[..1]])?;
    recipe.launch("splat", &line, &line, &[&walker, &[camera], &counts[..1]])?;
    recipe.launch("clrt_add_batch", &[CELLS], &line, &[&counts, &histogram])?;
    let arguments = [&histogram[..], &shape, &scale, &filters, &values, &tags, &widest];
    recipe.launch(
        "clrt_classify",
        &[SIZE[0], blocks[1]],
        &[GROUP_WIDTH * BLOCK, height / BLOCK],
        &arguments,
    )?;
    let arguments = [&values[..], &tags, &widest, &shape, &weights, &estimate];
    recipe.launch("clrt_gather", &blocks, &[GROUP_WIDTH, height], &arguments)
}
