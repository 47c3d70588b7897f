//! Compares a density variant with the CPU reference.

use anyhow::Result;
use cl_runtime::Error;
use cl_runtime::prelude::*;

use super::density::{Density, Form};
use super::estimator::Estimator;
use super::filters::{FilterTable, Settings};
use super::histogram::{Histogram, LogScale};
use super::reference;
use super::tiling::largest_tiled_radius;

/// The relative error allowed in any lane of any cell.
pub fn tolerance<R: Real>() -> f64 {
    if R::BITS == 64 { 1e-12 } else { 1e-5 }
}

/// The default filters for a supersample, narrowed if they must fit in a tile.
pub fn table_for(form: Form, supersample: u32) -> Result<Option<FilterTable>> {
    let settings = Settings { supersample, ..Settings::default() };
    let max_radius = match form {
        Form::LogScale => 0.0,
        Form::Tiled => largest_tiled_radius(settings.max_radius, supersample),
        Form::Global => settings.max_radius,
    };
    FilterTable::new(&Settings { max_radius, ..settings })
}

/// Checks every variant of one precision, prints a line for each, and returns how many differ.
pub fn count_failures<R: Real>(queue: &Queue) -> Result<usize> {
    // More than one of the largest group each way, and no whole number of blocks.
    let histogram = sample([37, 70]);
    let mut failures = 0;
    for mut variant in Density::<R>::all() {
        let table = table_for(variant.form, variant.supersample)?;
        variant.half_width = table.as_ref().map_or(0, |table| table.half_width as u32);
        match variant.compile(queue.device()) {
            Err(Error::Requirement { .. }) => continue,
            Err(reason @ (Error::Limit { .. } | Error::Unsupported { .. })) => {
                println!("skipped: {reason}");
                continue;
            }
            outcome => outcome?,
        }
        let error = error_of(queue, &variant, table.as_ref(), &histogram)?;
        let agrees = error <= tolerance::<R>();
        let verdict = if agrees { "ok" } else { "DIFFERS" };
        println!("f{} {:58} error {error:.1e} {verdict}", R::BITS, variant.to_string());
        failures += usize::from(!agrees);
    }
    Ok(failures)
}

/// Lone hits on the left, and a crowd on the right, so that the widest and the narrowest filters are all
/// used.
pub fn sample([width, height]: [usize; 2]) -> Histogram {
    let mut rng = fastrand::Rng::with_seed(1);
    let cell = |index| {
        let crowding = (index % width + 1) as f64 / width as f64;
        let is_hit = rng.f64() < 0.04 + crowding.powi(3);
        let hits = if is_hit { 4000f64.powf(crowding * rng.f64()).floor() } else { 0.0 };
        // Whole sixty-fourths, which f32 holds exactly.
        let mut colour = || hits * f64::from(rng.u8(..=64)) / 64.0;
        [colour(), colour(), colour(), hits]
    };
    Histogram { width, height, cells: (0..width * height).map(cell).collect() }
}

/// The largest relative error of `variant` on `histogram`.
pub fn error_of<R: Real>(
    queue: &Queue,
    variant: &Density<R>,
    table: Option<&FilterTable>,
    histogram: &Histogram,
) -> Result<f64> {
    let scale = LogScale { gain: 1.5, hit_scale: 0.25 };
    // A cell that is not written stays wrong.
    let mut out = queue.upload(&vec![Vector::splat(R::MAX); histogram.cells.len()])?;
    let mut estimator = Estimator::new(queue, variant.clone(), table, histogram.size())?;
    estimator.run(queue, &histogram.upload(queue)?, scale, &mut out)?;
    let estimate = Histogram::download(queue, &out, histogram.size())?;
    Ok(estimate.error_against(&reference::estimate(histogram, scale, table)))
}
